"""Theorem B of docs/instance-bounds.md, in balls. Whatever plan it is given, the bound is true.

A step's law comes from the exact occupancies, the moments of Z from a power of a series, and
E exp(λU) from a backward recursion.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from math import factorial

from flint import arb, arb_poly, fmpq

from boundcalc.bilinear.runs.optimists import Optimists
from boundcalc.bilinear.runs.trials import Parameters
from boundcalc.numeric.digits import significant
from boundcalc.numeric.numbers import from_fmpq, to_fmpq
from boundcalc.output.display import Recorded
from boundcalc.output.json_form import Exact
from boundcalc.support.precision import precision

CAVEAT = "The analysis of this instance is boundcalc's own, and not peer reviewed."

_BITS = 256
_GRAIN = 2**200


@dataclass(frozen=True)
class Plan:
    """The parameters of a run, and the choices that the theorem leaves free."""

    parameters: Parameters
    theta: Fraction
    dropped: frozenset[int]  # policies that the first batch is to rule out
    orders: tuple[int, ...]  # q_h
    tilts: Mapping[tuple[int, int], tuple[int, float]]  # h and λ, against g in a batch of f
    contests: Mapping[int, float | None]  # λ for each bad policy, or None for its exact law


@dataclass(frozen=True)
class InstanceBound(Recorded):
    """At these parameters, BiLin-UCB fails with probability at most p1 + p2 + p3."""

    parameters: Parameters
    p1: Exact = Fraction(0)  # f* becomes infeasible
    p2: Exact = Fraction(0)  # a rival outlasts the batch that should rule it out
    p3: Exact = Fraction(0)  # a bad policy has the best mean return

    json_keys = ("failure", "p1", "p2", "p3", "caveat")

    @property
    def failure(self) -> Exact:
        return min(Fraction(1), self.p1 + self.p2 + self.p3)

    @property
    def caveat(self) -> str:
        return CAVEAT


def certify(instance: Optimists, plan: Plan) -> InstanceBound:
    m, T, R = plan.parameters.m, plan.parameters.T, plan.parameters.R
    theta = min(plan.theta, instance.epsilon)
    good = [f for f, loss in instance.loss.items() if loss <= theta]
    losing = [f for f in instance.loss if f not in good]
    dropped = [f for f in losing if f in plan.dropped and f not in instance.first]
    kept = [f for f in losing if f not in dropped]
    bad, k = [f for f in kept if instance.loss[f] > instance.epsilon], T - len(kept)
    if k < 1 or T < 2 or R <= 0:
        return InstanceBound(plan.parameters, p3=Fraction(1))

    def outlasts(f: int, g: int) -> arb:
        h, tilt = plan.tilts[f, g]
        p, errors = _law(instance, f, g, h)
        mean = _total(w * (arb(tilt) * x).exp() for w, x in zip(p, errors, strict=True))
        return (mean * (abs(arb(tilt)) * to_fmpq(R)).exp()) ** m

    with precision(_BITS):
        p1 = _total(_f_star_lost(instance, plan, h) for h in range(instance.mdp.horizon))
        p2 = _total(outlasts(f, g) for f in kept for g in instance.members(f)) + _total(
            _greatest(outlasts(first, g) for first in instance.first)
            for f in dropped
            for g in instance.members(f)
        )
        by_law = [f for f in bad if plan.contests[f] is None]
        p3 = _wins_by_law(instance, by_law, good, m, k) + _total(
            _wins_by_tilt(instance, f, good, m, k, arb(tilt))
            for f in bad
            if (tilt := plan.contests[f]) is not None
        )
        return InstanceBound(plan.parameters, *map(_rounded_up, (p1, p2, p3)))


def _f_star_lost(instance: Optimists, plan: Plan, h: int) -> arb:
    """E(Σ_i Z_i²)^q / R^(2q), where Z_i is batch i's mean of ℓ_h(f*)."""
    m, T, q = plan.parameters.m, plan.parameters.T, plan.orders[h]

    def even_moments(f: int) -> list[arb]:
        p, errors = _law(instance, f, instance.f_star, h)
        series, terms, shares = [arb(1)], p, [x / m for x in errors]
        for j in range(1, 2 * q + 1):
            terms = [term * x for term, x in zip(terms, shares, strict=True)]
            series.append(_total(terms) / factorial(j) if j > 1 else arb(0))  # ℓ(f*) has mean 0
        of_mean = _power(arb_poly(series), m, 2 * q)
        return [of_mean[2 * j] * factorial(2 * j) for j in range(q + 1)]

    moments = {f: even_moments(f) for f in (instance.loss if T > 2 else instance.first)}

    def worst(policies: Iterable[int]) -> arb_poly:
        columns = zip(*(moments[f] for f in policies), strict=True)
        return arb_poly([_greatest(column) / factorial(j) for j, column in enumerate(columns)])

    of_sum = worst(instance.first) * _power(worst(moments), T - 2, q)
    return of_sum[q] * factorial(q) / arb(to_fmpq(plan.parameters.R)) ** (2 * q)


def _wins_by_tilt(instance: Optimists, f: int, good: list[int], m: int, k: int, tilt: arb) -> arb:
    best_case = _greatest(_generating(instance, g, -abs(tilt) / k) for g in good)
    return (_generating(instance, f, abs(tilt)) * best_case**k) ** m


def _wins_by_law(instance: Optimists, bad: list[int], good: list[int], m: int, k: int) -> arb:
    """Σ_f Σ_x P(f's batch collects x)·max_g P(g's batch collects at most x)^k."""
    if not bad:
        return arb(0)

    def masses(f: int) -> list[arb]:
        law = arb_poly(instance.return_law(f).coeffs()) ** m
        return [law[x] for x in range(m * instance.lattice + 1)]

    at_most = [
        _greatest(xs) ** k for xs in zip(*(accumulate(masses(g)) for g in good), strict=True)
    ]
    return _total(p * chance for f in bad for p, chance in zip(masses(f), at_most, strict=True))


def _generating(instance: Optimists, f: int, tilt: arb) -> arb:
    """E exp(λU) for the return U of f's policy."""
    mdp = instance.mdp
    values: dict[int, arb] = {}
    for h, law in reversed(list(enumerate(instance.laws(f)))):
        values = {
            s: _total(
                (tilt * to_fmpq(r)).exp() * to_fmpq(p) * values.get(s_next, 1)
                for p, r, s_next in mdp.kernels[h].outcomes[s][a]
            )
            for s, a in set(zip(law.s.tolist(), law.a.tolist(), strict=True))
        }
    return _total(value * to_fmpq(mdp.start[s]) for s, value in values.items())


def _law(instance: Optimists, f: int, g: int, h: int) -> tuple[list[arb], list[arb]]:
    numerators, denominator = instance.errors(f, g, h)
    p = [arb(to_fmpq(each)) for each in instance.laws(f)[h].p]
    return p, [arb(fmpq(x, denominator)) for x in numerators]


def _power(series: arb_poly, n: int, degree: int) -> arb_poly:
    """`series` to the power n, up to x^degree."""
    result = arb_poly([1])
    for bit in f"{n:b}":
        result = (result * result).truncate(degree + 1)
        if bit == "1":
            result = (result * series).truncate(degree + 1)
    return result


def _total(terms: Iterable[arb]) -> arb:
    return sum(terms, arb(0))


def _greatest(balls: Iterable[arb]) -> arb:
    """An upper bound on them all. A ball that is not finite stays so."""
    ends = [ball.upper() for ball in balls]
    return max(ends) if all(end.is_finite() for end in ends) else arb("nan")


def _rounded_up(probability: arb) -> Fraction:
    if not probability < 1:
        return Fraction(1)
    grains = from_fmpq((probability * _GRAIN).upper().ceil().fmpq())
    return Fraction(significant(grains / _GRAIN, 8))
