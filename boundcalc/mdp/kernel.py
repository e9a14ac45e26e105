"""One step of an MDP: what can follow each state and action, in exact rationals."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import accumulate, chain
from math import lcm
from numbers import Rational
from typing import NamedTuple

import numpy as np
from flint import fmpz_mat

from boundcalc.exact.errors import InputError
from boundcalc.exact.numbers import exact_text, to_fraction

_DENSE_FROM = 0.1  # the share of non-zero probabilities from which a matrix product is faster


class Outcome(NamedTuple):
    probability: Fraction
    reward: Fraction
    next_state: int


class Kernel:
    """`outcomes[s][a]` lists (probability, reward, next state). A next state may recur."""

    def __init__(self, outcomes: Iterable[Iterable[Iterable[tuple[object, object, int]]]]) -> None:
        table = [list(actions) for actions in outcomes]
        self.states, self.actions = len(table), len(table[0]) if table else 0
        if not self.actions or any(len(actions) != self.actions for actions in table):
            raise InputError("an MDP needs a state, and the same number of actions in every state")
        self.outcomes = tuple(
            tuple(self._row(s, a, row) for a, row in enumerate(actions))
            for s, actions in enumerate(table)
        )
        rows = [row for actions in self.outcomes for row in actions]

        # The same numbers as integers over one denominator, which is far faster than Fractions.
        self.denominator = scale = lcm(*{o.probability.denominator for row in rows for o in row})
        self._weights = [
            [p.numerator * (scale // p.denominator) for p, _, _ in row] for row in rows
        ]
        self._targets = [[o.next_state for o in row] for row in rows]
        for index, weights in enumerate(self._weights):
            if sum(weights) != scale:
                s, a = divmod(index, self.actions)
                total = exact_text(Fraction(sum(weights), scale))
                raise InputError(f"state {s}, action {a}: the probabilities sum to {total}, not 1")
        means = [_mean_reward(row) for row in rows]
        self.reward = tuple(
            tuple(means[s * self.actions : (s + 1) * self.actions]) for s in range(self.states)
        )
        self._matrix = None
        if self.states > 16 and sum(map(len, rows)) >= _DENSE_FROM * len(rows) * self.states:
            self._matrix = fmpz_mat([self._dense(index) for index in range(len(rows))])
        else:
            self._flat_weights = np.array([*chain(*self._weights)], dtype=object)
            self._flat_targets = np.array([*chain(*self._targets)])
            self._row_starts = np.array([0, *accumulate(map(len, rows[:-1]))])

    def expected(self, values: Sequence[int]) -> list[int]:
        """`denominator` times E[values[s']], for each state and action in order."""
        if self._matrix is not None:
            column = fmpz_mat(self.states, 1, list(values))
            return [int(entry) for entry in (self._matrix * column).entries()]
        # Arrays of Python integers: exact at any size, with the loops in C.
        products = self._flat_weights * np.array(values, dtype=object)[self._flat_targets]
        return list(np.add.reduceat(products, self._row_starts))

    def following(self, masses: Sequence[int], actions: Sequence[int]) -> list[int]:
        """`denominator` times the masses of s', where each state s takes `actions[s]`."""
        moved = [0] * self.states
        for s, mass in enumerate(masses):
            if mass:
                index = s * self.actions + actions[s]
                for weight, target in zip(self._weights[index], self._targets[index], strict=True):
                    moved[target] += mass * weight
        return moved

    def probabilities(self, s: int, a: int) -> tuple[Fraction, ...]:
        """P(· | s, a)."""
        return tuple(Fraction(w, self.denominator) for w in self._dense(s * self.actions + a))

    def _dense(self, index: int) -> list[int]:
        row = [0] * self.states
        for weight, target in zip(self._weights[index], self._targets[index], strict=True):
            row[target] += weight
        return row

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

    def __reduce__(self) -> tuple[type["Kernel"], tuple[object]]:
        return Kernel, (self.outcomes,)  # flint's matrices do not pickle

    def __repr__(self) -> str:
        return f"<Kernel: {self.states} states, {self.actions} actions>"


def exact(value: object) -> Fraction:
    """An int or a Fraction as a Fraction. A float is refused: rounding breaks identities."""
    if type(value) is Fraction and type(value.numerator) is int:
        return value
    if not isinstance(value, Rational):
        raise InputError(f"{value!r} is a {type(value).__name__}; use an int or a Fraction")
    return to_fraction(value)


def _mean_reward(row: Sequence[Outcome]) -> Fraction:
    first = row[0].reward
    if all(reward is first or reward == first for _, reward, _ in row):
        return first
    return sum((probability * reward for probability, reward, _ in row), Fraction(0))
