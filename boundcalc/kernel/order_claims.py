"""What a claim with O, Ω or Θ means: one or two inequalities, each up to an absolute constant."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import NamedTuple

from boundcalc.expr.nodes import (
    MIRRORED,
    Comparison,
    Node,
    add,
    call,
    factors_of,
    multiply,
    negate,
    terms_of,
)
from boundcalc.expr.order_signs import ORDER_SIGNS
from boundcalc.kernel.region import Region
from boundcalc.kernel.terms import InvalidError
from boundcalc.support.errors import InputError

# The variables that are only said to be large or small enough: each with itself or its reciprocal,
# whichever grows. How much is enough may depend on the variables that are not listed.
Limits = Mapping[str, Node]

_EXAMPLES = "write X <= O(Y), X >= Omega(Y), X == Theta(Y) or X <= Z + O(Y)"


class Order(NamedTuple):
    """That small ≤ C·large throughout, for some C > 0 that depends on no variable.

    With `hides_logs`, it is small ≤ C·large·Lᵖ for some such C and p, where L is 1 plus the sum of
    |ln |x|| over the variables x. So L ≥ 1, even where a logarithm is 0 or negative.
    """

    small: Node
    large: Node
    hides_logs: bool = False
    is_lower: bool = False  # it was written the other way round, as large ≥ Ω(small)
    kept: frozenset[str] = frozenset()  # variables that are left out of L
    is_remainder: bool = False  # it was written X = Z + O(Y)


def signs_in(node: Node, own: Collection[str]) -> set[str]:
    """The signs such as O that it uses. A function or a number of one's `own` is not one."""
    return set(node.calls.intersection(ORDER_SIGNS).difference(own))


def orders_of(link: Comparison, own: Collection[str] = ()) -> list[Order]:
    """X ≤ Z + a·O(Y) is X − Z ≤ C·a·Y, and X ≥ Z − O(Y) is Z − X ≤ C·Y.

    X = Z ± O(Y) is |X − Z| ≤ C·|Y|, once it has been through `by_sizes`.
    """
    plain, relation, rough = link.left, link.relation, link.right
    if signs_in(plain, own):
        plain, relation, rough = rough, MIRRORED[relation], plain
    exact = []  # the terms of Z
    scaled = []  # a·Y, for each term ±a·O(Y)
    signs, are_taken_away = set(), []  # of those terms
    for term in terms_of(rough):
        marked = [f for f in factors_of(term) if f.kind in signs_in(f, own) and len(f.parts) == 1]
        if len(marked) != 1:
            exact.append(term)
            continue
        signs.add(marked[0].kind)
        are_taken_away.append(is_negated(term))
        factors = factors_of(unsigned(term) if is_negated(term) else term)
        scaled.append(multiply(*(f.parts[0] if f == marked[0] else f for f in factors)))
    x = add(*terms_of(plain), *map(negate, exact))
    y = add(*scaled)
    if signs_in(x + y, own) or len(signs) != 1:
        raise InputError(f"an order must be a term of one side, and all of one kind: {_EXAMPLES}")
    name = signs.pop()
    is_upper, is_lower, hides_logs = ORDER_SIGNS[name]
    if relation == "==" and not is_lower:
        return [Order(call("abs", x), y, hides_logs, is_remainder=True)]

    if all(are_taken_away):  # X ≥ Z − O(Y) is Z − X ≤ O(Y)
        x = add(*exact, *map(negate, terms_of(plain)))
        relation = MIRRORED[relation]
    elif any(are_taken_away):
        raise InputError(f"in {name}(A) - {name}(B) each has its own constant: give one a value")
    if relation in ("<", "<=") and is_upper:
        is_lower = False
    elif relation in (">", ">=") and is_lower:
        is_upper = False
    elif relation != "==":
        said = f"{MIRRORED[relation]} Z - " if all(are_taken_away) else f"{relation} "
        raise InputError(f"X {said}{name}(Y) says nothing of X: {_EXAMPLES}")
    orders = []
    if is_upper:
        orders.append(Order(x, y, hides_logs))
    if is_lower:
        orders.append(Order(y, x, hides_logs, is_lower=True))
    return orders


def by_sizes(order: Order, region: Region) -> Order:
    """A remainder is held against |Y|, which is written Y where that is evidently the same."""

    def size(y: Node) -> Node:
        with suppress(InvalidError):
            if region.has_sign(y, ">="):
                return y
        return call("abs", y)

    return order._replace(large=size(order.large)) if order.is_remainder else order


def is_negated(term: Node) -> bool:
    coefficient = factors_of(term)[0]
    return coefficient.is_number and coefficient.value < 0


def unsigned(term: Node) -> Node:
    """Minus a term that `is_negated`."""
    coefficient, *rest = factors_of(term)
    return multiply(*rest) if coefficient.value == -1 else multiply(negate(coefficient), *rest)
