"""An inequality solved for a variable that stands in it once, by undoing each operation."""

from boundcalc.expr.nodes import Comparison, Node, add, call, multiply, negate, reciprocal
from boundcalc.kernel.region import Region
from boundcalc.kernel.terms import InvalidError, check


def upper_limit(region: Region, low: Node, high: Node, name: str) -> Node:
    """A formula without the variable x, which x is at most wherever low ≤ high in the region.

    Both sides must be defined, and x must stand in `high` alone. Raises InvalidError otherwise.
    """
    check(name not in low.symbols)
    region.check_defined(low, high)
    link = Comparison(high, ">=", low)
    while not link.left.is_symbol:
        link = _undone(region, link, name)
        region.check_defined(link.right)
    check(link.relation == "<=" and link.left.name == name)
    return link.right


def _undone(region: Region, link: Comparison, name: str) -> Comparison:
    """f(a) R b gives a R g(b) if f rises and g is its inverse, and its mirror if f falls."""
    f, b = link.left, link.right
    moving = [part for part in f.parts if name in part.symbols]
    fixed = [part for part in f.parts if name not in part.symbols]
    check(len(moving) == 1)
    [a] = moving

    def then(inverse: Node, slope: Node | None = None) -> Comparison:
        """`slope` has the sign of the slope of f, if that may be negative."""
        if slope is None or region.has_sign(slope, ">"):
            return Comparison(a, link.relation, inverse)
        check(region.has_sign(slope, "<"))
        return Comparison(a, "<=" if link.relation == ">=" else ">=", inverse)

    match f.kind:
        case "+":
            return then(add(b, *map(negate, fixed)))
        case "*":
            return then(b / multiply(*fixed), slope=multiply(*fixed))
        case "ln":
            return then(call("exp", b))
        case "exp":
            return then(call("ln", b))
        case "sqrt":
            check(region.has_sign(b, ">"))
            return then(b**2)
        case "^" if a is f.parts[0]:
            check(region.has_sign(a, ">") and region.has_sign(b, ">"))
            return then(b ** reciprocal(f.parts[1]), slope=f.parts[1])
        case "^":
            return then(call("ln", b) / call("ln", f.parts[0]), slope=call("ln", f.parts[0]))
    raise InvalidError
