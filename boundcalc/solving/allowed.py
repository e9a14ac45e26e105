"""What conditions such as n <= 90 or x >= 0 say of the range of an unknown."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from boundcalc.compute.program import bound_on
from boundcalc.expr.nodes import MIRRORED, Comparison, Node, symbol
from boundcalc.expr.scope import Scope, reachable
from boundcalc.numeric.digits import Side
from boundcalc.solving.axis import Axis
from boundcalc.support.errors import BoundcalcError

_DIGITS = 40


def is_signed(varying: Sequence[str], links: Iterable[Comparison], scope: Scope) -> bool:
    """Whether a condition such as x >= 0 or x < -1 says that the unknown need not be positive."""
    for relation, limit in _limits(varying, links, scope):
        with suppress(BoundcalcError):
            value = bound_on(limit, scope)
            if value < 0 or (value == 0 and relation not in (">", "!=")):
                return True
    return False


def last_allowed(
    axis: Axis, varying: Sequence[str], links: Iterable[Comparison], scope: Scope
) -> int:
    """The step at which the conditions end the range, on the side away from the better values."""
    onward, inward = ("<", Side.LOWER) if axis.direction == "least" else (">", Side.UPPER)
    end = axis.end
    for relation, limit in _limits(varying, links, scope):
        if relation.startswith(onward):
            with suppress(BoundcalcError):
                value: Fraction = bound_on(limit, scope, _DIGITS, inward)
                step = axis.step(value)
                is_excluded = relation == onward and axis.value(step) == value
                end = min(end, step - 1 if is_excluded else step)
    return max(axis.start, end)


def _limits(
    varying: Sequence[str], links: Iterable[Comparison], scope: Scope
) -> Iterator[tuple[str, Node]]:
    """Each `unknown relation constant`. `varying` is the unknown, and all that moves with it."""
    unknown = symbol(varying[0])
    for link in links:
        readings = (
            (link.left, link.relation, link.right),
            (link.right, MIRRORED[link.relation], link.left),
        )
        for subject, relation, limit in readings:
            if subject == unknown and reachable(limit.names, scope).isdisjoint(varying):
                yield relation, limit
