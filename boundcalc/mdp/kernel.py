"""One step of an MDP: what can follow each state and action, in exact rationals."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, pairwise
from math import gcd, lcm
from numbers import Rational
from typing import Any, NamedTuple

import numpy as np

from boundcalc.mdp.sparse_rows import Array, SparseRows
from boundcalc.numeric.digits import exact_text
from boundcalc.numeric.numbers import to_fraction
from boundcalc.support.errors import InputError


class Outcome(NamedTuple):
    probability: Fraction
    reward: Fraction
    next_state: int


class Kernel:
    """`outcomes[s][a]` lists (probability, reward, next state). A next state may recur.

    It is held as integers, which are far faster than Fractions: `rows` has a row s·A + a for each
    state and action, and its entry j pays `payoffs[codes[j]]`.
    """

    def __init__(self, outcomes: Iterable[Iterable[Iterable[tuple[object, object, int]]]]) -> None:
        table = [list(actions) for actions in outcomes]
        self.states, self.actions = len(table), len(table[0]) if table else 0
        if not self.actions or any(len(actions) != self.actions for actions in table):
            raise InputError("an MDP needs a state, and the same number of actions in every state")
        rows = [self._row(s, a, row) for s in range(self.states) for a, row in enumerate(table[s])]
        self.outcomes = self.by_state(rows)
        flat = [outcome for row in rows for outcome in row]
        scale = lcm(*{p.denominator for p, _, _ in flat})
        weights = [p.numerator * (scale // p.denominator) for p, _, _ in flat]
        starts = [0, *accumulate(map(len, rows))]
        for index, (first, end) in enumerate(pairwise(starts)):
            if (total := sum(weights[first:end])) != scale:
                s, a = divmod(index, self.actions)
                shown = exact_text(Fraction(total, scale))
                raise InputError(f"state {s}, action {a}: the probabilities sum to {shown}, not 1")
        targets = np.array([o.next_state for o in flat], dtype=np.intp)
        self.rows = SparseRows(
            np.array(starts), targets, np.array(weights, object), scale, self.states
        )
        self.payoffs: Sequence[Fraction] = [o.reward for o in flat]
        self.codes: Array = np.arange(len(flat))

    @staticmethod
    def of(rows: SparseRows, payoffs: Sequence[Fraction], codes: Array) -> "Kernel":
        """From parts that are already checked."""
        kernel = Kernel.__new__(Kernel)
        kernel.states, kernel.actions = rows.shape[1], rows.shape[0] // rows.shape[1]
        kernel.rows, kernel.payoffs, kernel.codes = rows, payoffs, codes
        return kernel

    @property
    def denominator(self) -> int:
        """The least that the probabilities share."""
        return self.rows.total

    @cached_property
    def outcomes(self) -> tuple[tuple[tuple[Outcome, ...], ...], ...]:
        chance = {w: Fraction(w, self.denominator) for w in set(self.rows.weights.tolist())}
        paid = (self.payoffs[code] for code in self.codes.tolist())
        rows = [
            tuple(Outcome(chance[w], next(paid), t) for w, t in row) for row in self.rows.listed
        ]
        return self.by_state(rows)

    @cached_property
    def scaled_reward(self) -> tuple[Array, int]:
        """The mean reward of each row as an integer, and the least denominator that they share."""
        unit = lcm(*{r.denominator for r in self.payoffs})
        paid = np.array([r.numerator * (unit // r.denominator) for r in self.payoffs], dtype=object)
        totals = np.add.reduceat(self.rows.weights * paid[self.codes], self.rows.starts[:-1])
        common = gcd(unit * self.denominator, *totals)
        return totals // common, unit * self.denominator // common

    @cached_property
    def reward(self) -> tuple[tuple[Fraction, ...], ...]:
        """The mean reward, [s][a]."""
        numerators, unit = self.scaled_reward
        return self.by_state([Fraction(r, unit) for r in numerators])

    def expected(self, values: Sequence[int]) -> list[int]:
        """`denominator` times E[values[s']], for each state and action in order."""
        return list(self.rows.times(np.array(values, dtype=object)))

    def following(self, masses: Sequence[int], actions: Sequence[int]) -> list[int]:
        """`denominator` times the masses of s', where each state s takes `actions[s]`."""
        moved, rows = [0] * self.states, self.rows.listed
        for s, mass in enumerate(masses):
            for weight, target in rows[s * self.actions + actions[s]] if mass else ():
                moved[target] += mass * weight
        return moved

    def probabilities(self, s: int, a: int) -> tuple[Fraction, ...]:
        """P(· | s, a)."""
        moved = self.following([int(t == s) for t in range(self.states)], [a] * self.states)
        return tuple(Fraction(weight, self.denominator) for weight in moved)

    def by_state(self, rows: Sequence[Any]) -> tuple[tuple[Any, ...], ...]:
        """What is listed by row, as [s][a]."""
        A = self.actions
        return tuple(tuple(rows[first : first + A]) for first in range(0, len(rows), A))

    def _row(
        self, s: int, a: int, row: Iterable[tuple[object, object, int]]
    ) -> tuple[Outcome, ...]:
        try:
            outcomes = [Outcome(exact(p), exact(r), target) for p, r, target in row]
            for probability, _, target in outcomes:
                if probability.numerator < 0:
                    raise InputError(f"the probability {exact_text(probability)} is negative")
                if not isinstance(target, int) or not 0 <= target < self.states:
                    raise InputError(f"the next state {target} is not in 0 … {self.states - 1}")
        except InputError as error:
            raise InputError(f"state {s}, action {a}: {error}") from None
        return tuple(outcome for outcome in outcomes if outcome.probability)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Kernel) and self.outcomes == other.outcomes

    def __hash__(self) -> int:
        return hash(self.outcomes)

    def __repr__(self) -> str:
        return f"<Kernel: {self.states} states, {self.actions} actions>"


def exact(value: object) -> Fraction:
    """An int or a Fraction as a Fraction. A float is refused: rounding breaks identities."""
    if type(value) is Fraction and type(value.numerator) is int:
        return value
    if not isinstance(value, Rational):
        raise InputError(f"{value!r} is a {type(value).__name__}; use an int or a Fraction")
    return to_fraction(value)
