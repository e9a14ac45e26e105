"""From our inert trees to expressions on which SymPy may do algebra."""

import sympy

from boundcalc.formula.compiler import Scope
from boundcalc.formula.functions import CONSTANTS, FUNCTIONS, safe_power
from boundcalc.formula.syntax import call, function_name


def written_out(expression: sympy.Expr, scope: Scope) -> sympy.Expr:
    """With the definitions put in, and sums, products and powers tidied. Functions stay inert.

    The scope must have compiled, which rules out cycles and bounds the work.
    """

    def walk(node: sympy.Expr, bound: dict[str, sympy.Expr]) -> sympy.Expr:
        if node.is_Symbol and node.name in bound:
            return bound[node.name]
        parts = [walk(part, bound) for part in node.args]
        if node.is_Symbol or node.is_Function:
            definition = scope.get(node.name if node.is_Symbol else function_name(node))
            if definition and isinstance(definition.body, sympy.Expr):
                return walk(definition.body, dict(zip(definition.parameters, parts, strict=True)))
        return safe_power(*parts) if node.is_Pow else node.func(*parts) if parts else node

    return walk(expression, {})


def to_sympy(expression: sympy.Expr, symbols: dict[str, sympy.Symbol] | None = None) -> sympy.Expr:
    """With SymPy's own log, exp and so on. Rounding, min, max and abs stay inert.

    `symbols` supplies symbols that carry assumptions. Domain conditions are lost: x/x becomes 1.
    """
    if expression.is_Symbol:
        constant = CONSTANTS.get(expression.name)
        fallback = constant.symbolic() if constant and constant.symbolic else expression
        return (symbols or {}).get(expression.name, fallback)
    parts = [to_sympy(part, symbols) for part in expression.args]
    if expression.is_Function:
        operation = FUNCTIONS.get(function_name(expression))
        live = operation.symbolic if operation else None
        return live(*parts) if live else call(function_name(expression), *parts)
    if expression.is_Pow:
        return safe_power(*parts)
    return expression.func(*parts) if parts else expression
