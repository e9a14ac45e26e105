"""One method of a statement with the user's values put in, and its side conditions checked."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from boundcalc.compute.program import Program, decide
from boundcalc.expr.functions import FUNCTIONS
from boundcalc.expr.nodes import VECTOR, Comparison, Condition, Node, call, symbol
from boundcalc.expr.printing import to_text
from boundcalc.expr.scope import Definition, Scope, own_names, reachable
from boundcalc.expr.syntax import parse
from boundcalc.numeric import intervals
from boundcalc.statements.inputs import Given
from boundcalc.statements.schema import Roles
from boundcalc.statements.statement import Method, Requirement, Statement
from boundcalc.support.errors import (
    BoundcalcError,
    InputError,
    blaming,
    run_together,
    shorten,
    suggestion,
)


class NoAnswerError(BoundcalcError):
    """This method has no answer here, and the message says why. Other methods still may."""


class MissingValueError(NoAnswerError):
    def __init__(self, names: Iterable[str]) -> None:
        self.names = list(names)
        super().__init__(f"it needs a value for {', '.join(self.names)}")


@dataclass(frozen=True, eq=False, repr=False)
class Problem:
    """Each is itself alone, so that what was solved for one can be remembered."""

    method: Method
    given: Mapping[str, Given]
    scope: Scope
    free: tuple[str, ...]  # the parameters that the user left to be optimised
    targeted: bool = False  # the target is being tried, so conditions on it were not yet checked

    @property
    def roles(self) -> Roles:
        return self.method.roles

    @cached_property
    def varying(self) -> list[Requirement]:
        """The conditions that wait for m or a free parameter."""
        return [r for r in self.method.requires if self.targeted or self.waits(r.condition.names)]

    @property
    def varying_links(self) -> list[Comparison]:
        return [link for requirement in self.varying for link in requirement.condition.links]

    def waits(self, names: Iterable[str]) -> bool:
        size = self.roles.size
        unknown = self.free if size in self.given else (size, *self.free)
        return not reachable(names, self.scope).isdisjoint(unknown)

    def formula(self, name: str) -> Node:
        """The definition of a name that is no function."""
        body = self.scope[name].body
        assert isinstance(body, Node)
        return body

    def with_definitions(self, definitions: Scope) -> "Problem":
        """`free` is kept, so that conditions on those parameters are still checked with m."""
        return replace(self, scope={**self.scope, **definitions})

    def check(self) -> None:
        """Decide each condition that the inputs settle. A bad input outranks a method's limits."""
        for name, value in self.given.items():
            self._check_value(name, value)
        settled = [r for r in self.method.requires if not any(r is other for other in self.varying)]
        with suppress(BoundcalcError):  # all at once is quicker, and usually all hold
            if decide(Condition(tuple(k for r in settled for k in r.condition.links)), self.scope):
                return
        for requirement in sorted(settled, key=lambda each: not each.is_domain):
            if not decide(requirement.condition, self.scope):
                error = InputError if requirement.is_domain else NoAnswerError
                raise error(self.explain(requirement))

    def explain(self, requirement: Requirement) -> str:
        """Such as: delta = 0.5, but Theorem 5.1 needs 0 < delta < 1/3."""
        names = requirement.condition.names
        causes = names & set(self.given) or reachable(names, self.scope)
        values = [f"{n} = {shorten(v.text, 30)}" for n, v in self.given.items() if n in causes]
        needs = f"{requirement.source} needs {to_text(requirement.condition)}"
        return f"{', '.join(values)}, but {needs}" if values else needs

    def _check_value(self, name: str, value: Given) -> None:
        spec = self.method.symbols.get(name)
        if name not in self.scope or self.scope[name].parameters:
            return
        if value.expression.kind == VECTOR or (spec and spec.vector):
            self._check_vector(name, value)
            return
        waits, size = self.waits([name]), self.roles.size
        if waits and spec and not spec.depends_on_m and size in reachable([name], self.scope):
            raise InputError(f"{name} = {shorten(value.text)}, but it may not depend on {size}")
        with blaming(name):
            if not waits and not value.expression.is_number:
                Program(self.scope, [symbol(name)])
        if spec and spec.integer and (waits or not is_whole(name, self.scope)):
            raise InputError(f"{name} = {shorten(value.text)}, but it must be a whole number")

    def _check_vector(self, name: str, value: Given) -> None:
        spec, entry = self.method.symbols.get(name), symbol("an entry")
        if spec and not spec.vector:
            cause = "it takes one number; a list for `table` has no square brackets"
            raise InputError(f"{name} = {shorten(value.text)}, but {cause}")
        if self.waits([name]):
            return
        with blaming(name):
            fractions = call("max over", entry, entry - call("floor", entry), symbol(name))
            program = Program(self.scope, [fractions])
        if spec and spec.integer and not program.settle(lambda x: intervals.holds(x[0], "==")):
            raise InputError(f"{name} = {shorten(value.text)}, but it must hold whole numbers")


def bind(
    method: Method,
    given: Mapping[str, Given],
    wanted: Iterable[str] = (),
    is_symbolic: bool = False,
) -> Problem:
    """`given` may hold values that only other methods take. By default `wanted` is its answers.

    If the problem `is_symbolic`, a number that has no value is left open, among the `free` ones.
    """
    if method.unavailable:
        raise NoAnswerError(method.unavailable)
    own = {name: value for name, value in given.items() if name not in method.definitions}
    scope = dict(method.scope)
    for name, value in own.items():
        scope[name] = Definition(value.expression, method.signatures.get(name, ()))
    _check_references(method, own, scope)
    _check_independence(method, own, scope)
    _check_renaming(method, own, scope)
    used = reachable(method.with_conditions(wanted or method.answers or method.roots), scope)
    unset = {n: s for n, s in method.open_symbols.items() if n in used and n not in scope}
    reserved = method.roles.reserved
    free = [name for name, spec in unset.items() if spec.free]
    if is_symbolic:
        numbers = [n for n, s in unset.items() if not (s.depends_on_m or method.signatures[n])]
        free = [name for name in dict.fromkeys([*numbers, *reserved]) if name not in scope]
    if missing := [name for name in unset if name not in free and name not in reserved]:
        raise MissingValueError(missing)
    return Problem(method, own, scope, tuple(free))


def _check_references(method: Method, own: Mapping[str, Given], scope: Scope) -> None:
    """What a value may refer to. A name that the user forgot must not pick up the theorem's."""
    functions = [name for name, definition in scope.items() if definition.parameters]
    visible = {*own, *method.open_symbols, *functions, *method.roles.reserved}
    for name, value in own.items():
        spec = method.symbols.get(name)
        # A choice within the proof, such as R = 2*radius, may use the proof's names.
        inner = scope if spec and (spec.free or spec.default) else ()
        if unknown := own_names(value.expression).difference(
            visible, inner, scope[name].parameters
        ):
            hint = run_together(min(unknown), visible) or suggestion(
                min(unknown), ["log", *FUNCTIONS, *sorted(visible)]
            )
            raise InputError(
                f"{name} = {shorten(value.text)}, but {min(unknown)} has no value{hint}"
            )


def _check_independence(method: Method, own: Mapping[str, Given], scope: Scope) -> None:
    """A name of the user's own counts as the symbol that it feeds: p is delta in delta=p."""
    at_any_m = {name: each for name, each in scope.items() if name != method.roles.size}
    undeclared = set(own) - set(method.symbols)
    for name, spec in method.symbols.items():
        for other in spec.independent_of:
            barred = {other} | (reachable([other], at_any_m) & undeclared)
            if barred & reachable([name], at_any_m):
                way = ", except through its argument" if method.signatures[name] else ""
                raise InputError(f"{name} may not depend on {other}{way} ({name}: {spec.about})")


def _check_renaming(method: Method, own: Mapping[str, Given], scope: Scope) -> None:
    """A conversion may need a theorem at delta/3, and L = ln(1/delta) would stay too small."""
    values = {name: scope[name] for name in own}
    for old in sorted(method.renamed):
        barred = {old} | (reachable([old], values) - set(method.symbols))
        for name in (name for name in own if name in method.symbols and name != old):
            if barred & reachable([name], values):
                raise InputError(
                    f"{name} is given in terms of {old}, but a conversion takes the theorem at "
                    f"another {old}; define {name} in the theorem's file, where it can follow"
                )


def missing_message(statement: Statement, names: list[str]) -> str:
    """A name is explained if it is the only one missing, or stands for a whole formula in m."""

    def described(name: str) -> str:
        spec = statement.parameters.get(name)
        if spec and spec.absolute:
            return f"{name} (a constant that its source leaves unnamed, so only you can give it)"
        explained = spec and spec.about and (len(names) == 1 or spec.depends_on_m)
        return f"{name} ({spec.about})" if spec and explained else name

    return f"{statement.name} needs a value for {', '.join(map(described, names))}"


def constants_given(method: Method, given: Mapping[str, Given]) -> tuple[str, ...]:
    """A note for each constant whose value is the user's, and not the theorem's."""
    return tuple(
        f"{name} = {shorten(given[name].text)} is your value for a constant that the source leaves "
        "unnamed, so this number is not the source's."
        for name, spec in method.open_symbols.items()
        if spec.absolute and name in given and name in method.used
    )


def is_whole(name: str, scope: Scope) -> bool:
    body = scope[name].body
    if isinstance(body, Node) and body.is_number:
        return body.is_whole_number
    return decide(Condition.of(call("==", call("floor", symbol(name)), symbol(name))), scope)


def whole_value(formula: str, scope: Scope) -> int:
    """The value of a formula that rounds to an integer, such as ceil(m)."""
    program = Program(scope, [parse(formula)])
    return int(program.settle(lambda values: intervals.exactly(values[0])).p)
