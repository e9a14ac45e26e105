"""Definitions, and the one rule for what a name means."""

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache
from typing import NamedTuple

from boundcalc.expr.functions import CONSTANTS, FUNCTIONS, GREEK, OF_A_VECTOR, Function
from boundcalc.expr.nodes import BINDERS, Node, symbol
from boundcalc.expr.substitution import fresh, substitute
from boundcalc.numeric.intervals import Interval
from boundcalc.support.errors import InputError, run_together, suggestion

MAX_PARTS = 5000  # of a formula with its definitions written out


class Blank(str):
    """A number that is put in after compiling, under this name."""


class Definition(NamedTuple):
    """A named formula, or a function if it has parameters. Python may supply a function."""

    body: Node | Blank | Callable[..., Interval]
    parameters: tuple[str, ...] = ()


Scope = Mapping[str, Definition]


class Variable(NamedTuple):
    """A name whose value the caller has: an input, a parameter, or a binder's variable."""

    name: str


class TooLongError(InputError):
    """Definitions that use each other many times can be short, and yet vast when written out."""


def resolve(node: Node, scope: Scope, given: Collection[str]) -> Variable | Definition | Function:
    """What a symbol or a call stands for: a variable of `given`, a definition, or a built-in.

    The first of these wins. A symbol is never a function, and a call never a number, so one may
    have a number called `floor` and still write floor(x).
    """
    name, count = node.name, len(node.parts)
    if node.is_symbol and name in given:
        return Variable(name)
    own = scope.get(name)
    if own is not None and bool(own.parameters) == bool(count):
        if count != len(own.parameters):
            raise InputError(f"{name} takes the arguments ({', '.join(own.parameters)})")
        return own
    if count and name in GREEK and (own or name in given):  # gamma(1 - x) may be a product
        raise InputError(f"{name} is not a function here: write * to multiply, or rename yours")
    built_in = _built_in(name, count)
    if built_in is not None:
        return built_in
    if own is not None and own.parameters:
        raise InputError(f"{name} is a function: write {name}({', '.join(own.parameters)})")
    if own is not None:
        raise InputError(f"{name} is not a function: write * to multiply")
    known = [*scope, *given, *(("log", *FUNCTIONS) if count else ())]
    close = run_together(name, known) or suggestion(name, known)
    hint = f"; write {name}(1/k for k in 1..n)" if name in ("sum", "prod") else ""
    raise InputError(f"unknown {'function' if count else 'name'} {name}{close}{hint}")


def _built_in(name: str, count: int) -> Function | None:
    if not count:
        return CONSTANTS.get(name)
    record = FUNCTIONS.get(name)
    if record is None:
        return OF_A_VECTOR.get(name) if count == 1 else None
    if not record.variadic and count != len(record.parameters):
        listed = f"the arguments ({', '.join(record.parameters)})"
        raise InputError(f"{name} takes {listed if record.parameters[1:] else 'one argument'}")
    return record


def is_infinite(end: Node, side: int, taken: Collection[str]) -> bool:
    """Whether the end of a range is inf, for side 1, or -inf. A name that is taken is neither."""
    infinity = symbol("inf")
    return end == (infinity if side > 0 else -infinity) and "inf" not in taken


def own_names(node: Node) -> frozenset[str]:
    """The names in it that the language does not supply. A bare `ln` is such a name."""
    calls = node.calls.difference(FUNCTIONS, BINDERS, OF_A_VECTOR)
    return node.symbols.difference(CONSTANTS) | calls


def reachable(names: Iterable[str], scope: Scope) -> set[str]:
    """The names, and all that their definitions use in turn."""
    found, waiting = set[str](), list(names)
    while waiting:
        name = waiting.pop()
        definition = scope.get(name)
        if name not in found and definition and isinstance(definition.body, Node):
            waiting += definition.body.names.difference(definition.parameters)
        found.add(name)
    return found


def variables(formulas: Iterable[Node], scope: Scope) -> set[str]:
    """The symbols without a definition that the formulas use, with e and pi if they do."""
    formulas = list(formulas)
    found = set[str]().union(*(each.symbols for each in formulas))
    for name in reachable(set[str]().union(*(each.names for each in formulas)), scope):
        if name in scope and isinstance(body := scope[name].body, Node):
            found |= body.symbols.difference(scope[name].parameters)
    return found - set(scope)


def written_out(node: Node, scope: Scope) -> Node:
    """With the definitions put in. An argument that a function ignores is lost with it."""
    expanding: list[str] = []

    @cache
    def body_of(name: str, body: Node, parameters: tuple[str, ...]) -> tuple[Node, list[str]]:
        """A definition's body written out, and the names that its parameters have there."""
        if name in expanding:
            cycle = [*expanding[expanding.index(name) :], name]
            raise InputError(f"{name} refers to itself: {' → '.join(cycle)}")
        expanding.append(name)
        body, local = _apart(body, parameters, scope)
        body = walk(body)
        expanding.pop()
        return body, local

    def walk(node: Node) -> Node:
        if node.binds:
            variable, body, *over = node.parts
            body, [local] = _apart(body, [variable.name], scope)
            return node.with_parts(symbol(local), walk(body), *map(walk, over))
        parts = [walk(part) for part in node.parts]
        own = scope.get(node.name)
        is_used = own is not None and bool(own.parameters) == bool(parts)
        if not (is_used and own and isinstance(own.body, Node)):
            return node.with_parts(*parts) if parts else node
        resolve(node, scope, ())  # refuses a wrong count of arguments
        body, local_names = body_of(node.name, own.body, own.parameters)
        result = substitute(body, dict(zip(local_names, parts, strict=True)))
        if result.size > MAX_PARTS:
            raise TooLongError(f"written out, {node.name} has more than {MAX_PARTS:,} parts")
        return result

    return walk(node)


def _apart(body: Node, local: Collection[str], scope: Scope) -> tuple[Node, list[str]]:
    """With its local names changed, where they are also in the scope or in what the body uses."""
    outer = [symbol(name) for name in body.names.difference(local) if name in scope]
    taken = variables(outer, scope) | set(scope)
    renamed: list[str] = []
    for name in local:
        others = body.symbols.union(local, renamed) - {name}
        renamed.append(fresh(name, taken | others))
    changes = {old: symbol(new) for old, new in zip(local, renamed, strict=True) if old != new}
    return substitute(body, changes), renamed
