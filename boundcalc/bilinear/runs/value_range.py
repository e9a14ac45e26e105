"""V_max: the least bound on every return, and on every Q of a class. In the mapped units."""

from fractions import Fraction
from math import lcm

import numpy as np

from boundcalc.mdp.process import MDP
from boundcalc.mdp.q_tables import Tables
from boundcalc.numeric.digits import short_text
from boundcalc.numeric.numbers import Value, to_fraction
from boundcalc.support.errors import InputError, blaming


def reward_unit(mdp: MDP) -> int:
    """A denominator that all the rewards share."""
    return lcm(*{r.denominator for k in mdp.distinct_kernels().values() for r in k.payoffs})


def greatest_return(mdp: MDP) -> Fraction:
    """The most that any policy collects from the start, with positive probability."""
    unit, kernels = reward_unit(mdp), mdp.distinct_kernels()
    paid = {
        key: [r.numerator * (unit // r.denominator) for r in k.payoffs]
        for key, k in kernels.items()
    }
    largest = mdp.horizon * max(abs(r) for payoffs in paid.values() for r in payoffs)
    kind = np.int64 if largest < 2**63 else object
    rewards = {key: np.array(paid[key], kind)[k.codes] for key, k in kernels.items()}
    best = np.zeros(mdp.states, kind)
    for kernel in reversed(mdp.kernels):
        totals = rewards[id(kernel)] + best[kernel.rows.targets]
        best = np.maximum.reduceat(totals, kernel.rows.starts[: -1 : mdp.actions])
    greatest = max(int(v) for v, p in zip(best, mdp.start, strict=True) if p)
    return mdp.units().mapped(Fraction(greatest, unit), mdp.horizon)


def value_range(mdp: MDP, tables: Tables | None = None) -> Fraction:
    tops = [Fraction(Q.max(), scale) for Q, scale in (tables.members if tables else ())]
    return max([greatest_return(mdp), *tops])


def checked_range(given: Value, least: Fraction, horizon: int) -> Fraction:
    """A user's V_max, if it is true of their MDP."""
    with blaming("V_max"):
        V = to_fraction(given)
    if not (V > 0 and least <= V <= horizon):
        raise InputError(
            f"V_max = {short_text(V, 6)}, but it must be positive, and lie between the greatest "
            f"value, {short_text(least, 6)} in the mapped units, and H = {horizon}"
        )
    return V
