"""What the orders of growth say of the rows of one group: which contradict, and which is best."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from math import gcd, lcm

from flint import fmpq

from boundcalc.expr.nodes import Comparison, Node, call
from boundcalc.kernel.power_products import combined
from boundcalc.kernel.terms import InvalidError
from boundcalc.numeric.digits import Side
from boundcalc.orders.estimating import Estimator
from boundcalc.orders.leading_terms import Leading, Terms, formula_of
from boundcalc.publish.rate_rows import RatedRow
from boundcalc.publish.rate_scale import RateScale
from boundcalc.support.errors import InputError


@dataclass(frozen=True)
class Lead:
    """Where a row's rate is the least. With no condition and no rival that beats it, everywhere."""

    conditions: tuple[Comparison, ...] = ()  # each is to be read with ≲
    beaten_by: tuple[RatedRow, ...] = ()  # one of these is always at least as good
    is_decided: bool = True


def refuse_contradictions(rows: Sequence[RatedRow], scale: RateScale) -> None:
    uppers = [row for row in rows if row.side is Side.UPPER]
    lowers = [row for row in rows if row.side is Side.LOWER]
    for upper, lower in product(uppers, lowers):
        found = scale.judged(lower.rate, upper.rate)
        if found and found.verdict == "refuted":
            raise InputError(
                f"{upper.title} falls below the lower bound of {lower.title} "
                f"{found.evidence.removeprefix('fails ')}. If they are for different settings, "
                "give each a group; if they hold only under a condition, put that in given"
            )


def lead_of(row: RatedRow, uppers: Sequence[RatedRow], scale: RateScale) -> Lead:
    leaders = [each for each in uppers if not any(_beats(x.rate, each.rate, scale) for x in uppers)]
    if row not in leaders:
        better = next(x for x in (*leaders, *uppers) if _beats(x.rate, row.rate, scale))
        return Lead(beaten_by=(better,))
    rivals = [each for each in leaders if each is not row]
    rivals = [each for each in rivals if not scale.is_within(row.rate, each.rate)]
    if len(rivals) > 1 and _beats(call("min", *(each.rate for each in rivals)), row.rate, scale):
        return Lead(beaten_by=tuple(rivals))
    try:
        needed = [link for each in rivals for link in _at_most(row.rate, each.rate, scale)]
    except InvalidError:
        return Lead(is_decided=False)
    return Lead(conditions=_without_implied(needed, scale))


def _beats(first: Node, second: Node, scale: RateScale) -> bool:
    """It is never worse, and somewhere it is better by more than the hidden logarithms."""
    if first == second or not scale.is_within(first, second):
        return False
    converse = scale.judged(second, first)
    return converse is not None and converse.verdict == "refuted"


def _at_most(rate: Node, rival: Node, scale: RateScale) -> Iterator[Comparison]:
    """Conditions for rate ≲ rival: one for each of its terms that is not so anyway."""
    for term in _terms(rate, scale):
        mine = formula_of([term])
        if scale.is_within(mine, rival):
            continue
        theirs = _terms(rival, scale)
        helpful = [other for other in theirs if not scale.is_within(formula_of([other]), mine)]
        left, *right = _in_lowest_terms([term, *(helpful or theirs)])
        yield Comparison(
            formula_of([left], scale.variables), "<=", formula_of(right, scale.variables)
        )


def _terms(rate: Node, scale: RateScale) -> Terms:
    return Leading(Estimator(scale.region), scale.kept).terms(rate)


def _in_lowest_terms(terms: Terms) -> Terms:
    """Over their common factor. Two alone are also raised to a power, so √d ≲ H is d ≲ H²."""
    factors = {factor for term in terms for factor in term}
    common = {factor: min(term.get(factor, fmpq(0)) for term in terms) for factor in factors}
    terms = [combined([(term, fmpq(1)), (common, fmpq(-1))]) for term in terms]
    exponents = [p for term in terms for p in term.values()]
    if len(terms) > 2 or not exponents:
        return terms
    whole = fmpq(lcm(*(int(p.q) for p in exponents)), gcd(*(int(p.p) for p in exponents)))
    return [combined([(term, whole)]) for term in terms]


def _without_implied(conditions: list[Comparison], scale: RateScale) -> tuple[Comparison, ...]:
    kept = list(dict.fromkeys(conditions))
    for link in list(kept):
        others = [other for other in kept if other != link]
        if others and scale.is_within(link.left, link.right, *others):
            kept = others
    return tuple(kept)
