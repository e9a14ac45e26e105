"""From a proof by the rules for orders to the order itself: its logarithm, and its burn-in."""

from collections.abc import Iterable
from fractions import Fraction
from math import inf

from boundcalc.expr.nodes import (
    ONE,
    ZERO,
    Comparison,
    Node,
    add,
    call,
    factors_of,
    multiply,
    number,
    power,
    reciprocal,
)
from boundcalc.kernel.order_claims import Limits, Order
from boundcalc.kernel.order_rules import OrderChecker, Reason
from boundcalc.kernel.region import Region
from boundcalc.kernel.terms import check
from boundcalc.numeric.numbers import from_fmpq


def replay_order(
    region: Region, order: Order, logarithm: Node, log_power: Fraction, proof: Reason
) -> Fraction:
    """A constant C such that small ≤ C·large·logarithm^log_power throughout the region.

    Raises InvalidError if the proof does not show that.
    """
    check(order.hides_logs or not log_power)
    check(not log_power or logarithm.symbols.isdisjoint(order.kept))
    found = OrderChecker(region).estimate(proof)
    large = times_powers(order.large, {logarithm: log_power})
    check((found.small, found.large) == (order.small, large) and not found.supposed)
    return from_fmpq(found.constant)


def times_powers(node: Node, powers: dict[Node, Fraction]) -> Node:
    """node·Π base^p, written without a leading 1 and without the powers whose p is 0."""
    raised = [power(base, number(p)) for base, p in powers.items() if p != 0]
    if node == ONE:
        return multiply(*raised)
    return multiply(*factors_of(node), *raised)


def hidden_logarithm(hidden: Iterable[Node], region: Region) -> Node:
    """L = ln(3·…), with a factor for each quantity x that is at least 1 and at most 3·max(x, 1/x).

    So L ≥ 1, and L is at most a constant times 1 + Σ |ln |x||.
    """
    factors = [_far_out(x, region) for x in hidden]
    return call("ln", multiply(number(3), *(factor for factor in factors if factor is not None)))


def _far_out(x: Node, region: Region) -> Node | None:
    """The factor for x: it is large where x is large or near 0. None if x needs no factor."""
    within = region.range(x)
    if within.signs != {1}:  # nothing is divided by an x that may be 0
        size = x if region.has_sign(x, ">=") else call("abs", x)
        return add(ONE, size) if region.range(size).high == inf else None
    may_be_large, may_be_small = within.high == inf, within.low == 0
    if may_be_large and may_be_small:
        return add(ONE, x, reciprocal(x))
    if may_be_large:
        return x if within.low >= 1 else add(ONE, x)
    if may_be_small:
        return reciprocal(x) if within.high <= 1 else add(ONE, reciprocal(x))
    return None


def past_burn_in(region: Region, limits: Limits, thresholds: Iterable[Comparison]) -> Region:
    """The part of the region where K ≥ a and 0 < ε ≤ b, for each large K and each small ε.

    Each a and b has a value and is free of those variables, and each b is positive.
    """
    added = []
    for link in thresholds:
        x, threshold = link.left, link.right
        check(x.is_symbol and threshold.symbols.isdisjoint(limits))
        is_large = limits[x.name].is_symbol  # that which grows is x itself, and not 1/x
        if is_large:
            check(link.relation == ">=" and region.has_sign(threshold, ">="))
            added.append(link)
        else:
            check(link.relation == "<=" and region.has_sign(threshold, ">"))
            added += [link, Comparison(x, ">", ZERO)]
    return Region(region.variables, [*region.given, *added], region.integers)
