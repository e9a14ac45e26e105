"""A finite-horizon MDP, solved by exact dynamic programming.

Steps are h = 0 … H - 1, and V_H = 0. Where actions tie, the one with the lowest index is taken.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from typing import NamedTuple

from boundcalc.exact.errors import InputError
from boundcalc.exact.numbers import exact_text
from boundcalc.mdp.kernel import Kernel, exact

Distribution = tuple[Fraction, ...]
QTable = tuple[tuple[tuple[Fraction, ...], ...], ...]  # [h][s][a]
Policy = tuple[tuple[int, ...], ...]  # [h][s]


class Transition(NamedTuple):
    """The paper's o_h = (r_h, s_h, a_h, s_{h+1})."""

    r: Fraction
    s: int
    a: int
    s_next: int


def greedy(Q: Sequence[Sequence[Sequence[Fraction]]]) -> Policy:
    return tuple(tuple(row.index(max(row)) for row in step) for step in Q)


@dataclass(frozen=True)
class MDP:
    """A kernel for each step, and the distribution of the first state."""

    kernels: tuple[Kernel, ...]
    start: Distribution

    def __post_init__(self) -> None:
        object.__setattr__(self, "kernels", tuple(self.kernels))
        object.__setattr__(self, "start", tuple(map(exact, self.start)))
        if len({(kernel.states, kernel.actions) for kernel in self.kernels}) != 1:
            raise InputError("an MDP needs a step, and the same states and actions at every step")
        if len(self.start) != self.states:
            raise InputError(f"start has {len(self.start)} entries for {self.states} states")
        if min(self.start) < 0 or sum(self.start) != 1:
            low, total = exact_text(min(self.start)), exact_text(sum(self.start, Fraction(0)))
            raise InputError(f"start is no distribution: its least entry is {low}, its sum {total}")

    @property
    def horizon(self) -> int:
        return len(self.kernels)

    @property
    def states(self) -> int:
        return self.kernels[0].states

    @property
    def actions(self) -> int:
        return self.kernels[0].actions

    def optimal_value(self) -> Fraction:
        """V* from the start distribution."""
        return self._value(None)

    def policy_value(self, policy: Policy) -> Fraction:
        return self._value(policy)

    def optimal_q(self) -> QTable:
        A = self.actions
        return tuple(
            tuple(
                tuple(Fraction(q, scale) for q in flat[s * A : (s + 1) * A])
                for s in range(self.states)
            )
            for flat, _, scale in reversed(list(self._backward(None)))
        )

    def occupancies(self, policy: Policy) -> tuple[Distribution, ...]:
        """The distribution of s_h under the policy, for h = 0 … H."""
        found = [self.start]
        for kernel, actions in zip(self.kernels, policy, strict=True):
            following = [Fraction(0)] * self.states
            for s, mass in enumerate(found[-1]):
                for probability, _, s_next in kernel.outcomes[s][actions[s]] if mass else ():
                    following[s_next] += mass * probability
            found.append(tuple(following))
        return tuple(found)

    def transitions(
        self, h: int, states: Distribution, actions: Sequence[int] | None
    ) -> list[tuple[Fraction, Transition]]:
        """The law of o_h when s_h follows `states` and a_h is `actions[s]` (None: uniform)."""
        share = Fraction(1, self.actions) if actions is None else 1
        return [
            (mass * share * probability, Transition(reward, s, a, s_next))
            for s, mass in enumerate(states)
            if mass
            for a in (range(self.actions) if actions is None else (actions[s],))
            for probability, reward, s_next in self.kernels[h].outcomes[s][a]
        ]

    def expect(
        self,
        function: Callable[[Transition], Fraction],
        h: int,
        states: Distribution,
        actions: Sequence[int] | None,
    ) -> Fraction:
        """E[function(o_h)] under `transitions(h, states, actions)`."""
        law = self.transitions(h, states, actions)
        return sum((probability * function(o) for probability, o in law), Fraction(0))

    def _value(self, policy: Policy | None) -> Fraction:
        [(_, values, scale)] = deque(self._backward(policy), maxlen=1)
        return (
            sum((p * v for p, v in zip(self.start, values, strict=True) if p), Fraction(0)) / scale
        )

    def _backward(self, policy: Policy | None) -> Iterator[tuple[list[int], list[int], int]]:
        """Q (flat) and V as integers over a common scale, for h = H - 1 … 0."""
        distinct = {id(kernel): kernel for kernel in self.kernels}
        means = {key: [r for row in k.reward for r in row] for key, k in distinct.items()}
        unit = lcm(*{r.denominator for row in means.values() for r in row})
        rewards = {
            k: [r.numerator * (unit // r.denominator) for r in row] for k, row in means.items()
        }
        A, values, growth = self.actions, [0] * self.states, 1
        for h in reversed(range(self.horizon)):
            kernel = self.kernels[h]
            growth *= kernel.denominator
            pairs = zip(rewards[id(kernel)], kernel.expected(values), strict=True)
            Q = [reward * growth + future for reward, future in pairs]
            if policy is None:
                values = [max(Q[first : first + A]) for first in range(0, len(Q), A)]
            else:
                values = [Q[s * A + a] for s, a in enumerate(policy[h])]
            yield Q, values, unit * growth
