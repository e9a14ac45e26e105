"""The slips that a theorem file may hold, such as an unknown name, each reported with its key."""

from collections.abc import Sequence

from boundcalc.compute.compiler import Compiler
from boundcalc.compute.program import Program
from boundcalc.expr.functions import CONSTANTS, FUNCTIONS
from boundcalc.expr.nodes import VECTOR, Node, symbol
from boundcalc.expr.scope import Definition, reachable
from boundcalc.expr.syntax import parse, parse_condition
from boundcalc.statements.merging import Layer
from boundcalc.statements.printed_orders import check_side
from boundcalc.statements.reading import (
    formulas_of,
    parameters_in,
)
from boundcalc.statements.schema import Part, signature
from boundcalc.statements.statement import Method
from boundcalc.support.errors import InputError, blaming, suggestion


def check_for_slips(method: Method, layers: Sequence[Layer]) -> None:
    _check_shadowing(layers)
    _check_formulas(method, layers)
    _check_outputs(method, layers[-1].where)


def _check_outputs(method: Method, where: str) -> None:
    for name in method.lower - {*method.scope, *method.symbols}:
        raise InputError(f"{where}lower: {name} is not defined{suggestion(name, method.scope)}")
    for name in method.outputs if method.signs else ():
        if name in method.scope and isinstance(body := method.scope[name].body, Node):
            with blaming(f"{where}define.{name}"):
                check_side(name, body, method.signs, name in method.lower)
    if method.grows and method.grows not in {*method.open_symbols, method.roles.size}:
        raise InputError(f"{where}grows: {method.grows} is not one of its symbols")
    for name in sorted(method.answers.union(set(method.outputs) - method.lower)):
        if used := method.lower & reachable([name], method.scope):
            raise InputError(
                f"{where}define.{name}: a guarantee may not rest on the lower bound {min(used)}; "
                "use an upper bound, or list this under lower too and use `evaluate`"
            )


def _check_shadowing(layers: Sequence[Layer]) -> None:
    """A file may have an e of its own, but not where that would change another file's formulas."""
    for index, layer in enumerate(layers):
        others = [other for i, other in enumerate(layers) if i < index or other.is_built_in]
        for table, keys in (("symbols", layer.part.symbols), ("define", layer.part.define)):
            for key in keys:
                name, parameters = signature(key)
                if name in CONSTANTS and not parameters:
                    users = [other for other in others if name not in other.part.symbols]
                elif name in FUNCTIONS and parameters:
                    users = [other for other in others if other.is_built_in]
                else:
                    continue
                formulas = [each for other in users for _, each, _ in _formulas(other.part)]
                if any(name in (each.calls if parameters else each.symbols) for each in formulas):
                    raise InputError(
                        f"{layer.where}{table}.{key}: what this applies uses the built-in {name}; "
                        "choose another name"
                    )


def _check_formulas(method: Method, layers: Sequence[Layer]) -> None:
    """Compile each formula, so that an unknown name or a cycle is reported with its key."""
    unknowns = {
        name: Definition(symbol(parameters[0]), parameters)
        for name in method.open_symbols
        if (parameters := method.signatures[name])
    }
    scope = {**unknowns, **method.scope}
    inputs = [name for name in {*method.roles.reserved, *method.open_symbols} if name not in scope]
    formulas = [
        (layer.where + key, expression, parameters)
        for layer in layers
        for key, expression, parameters in _formulas(layer.part)
    ]
    # Each formula alone comes first, or a slip would be blamed on a formula that only uses it.
    for written_out in (False, True):
        known = scope if written_out else {name: _stub(each) for name, each in scope.items()}
        compiler = Compiler(known, inputs, checking=True)
        for key, expression, parameters in formulas:
            with blaming(key):
                compiler.slot(expression, dict.fromkeys(parameters, compiler.slot(parse("1"), {})))
    for key, expression, _ in formulas:
        table, _, name = key.rpartition("define.")
        if not table or signature(name)[0] in method.used:
            with blaming(key):
                _check_numbers(expression, set(scope))


def _check_numbers(node: Node, own: set[str]) -> None:
    """Such as 1/0, which is a slip whatever the values. In a case or a sum it may never be met."""
    if node.parts and node.kind != VECTOR and not node.symbols and not node.calls & own:
        Program({}, [node])
    elif node.kind in ("+", "*", "^") or node.kind.isidentifier():
        for part in node.parts:
            _check_numbers(part, own)


def _stub(definition: Definition) -> Definition:
    return Definition(parse("1"), definition.parameters)


def _formulas(part: Part) -> list[tuple[str, Node, tuple[str, ...]]]:
    texts = formulas_of(part)
    parameters, found = parameters_in(texts), [("outputs", parse(n), ()) for n in part.outputs]
    return [
        (key, expression, parameters.get(key, ()))
        for key, text in texts.items()
        for expression in (
            [link.difference for link in parse_condition(text).links]
            if key.startswith("requires")
            else [parse(text)]
        )
    ] + found
