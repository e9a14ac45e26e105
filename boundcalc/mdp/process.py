"""An MDP with a horizon or a discount, solved exactly.

Steps are h = 0 … H - 1, and V_H = 0. Where actions tie, the one with the lowest index is taken.
"""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from os import PathLike
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from boundcalc.mdp import discounted, limits
from boundcalc.mdp.arrays import ArrayForm, as_array, from_arrays
from boundcalc.mdp.backward import Backup, backward, contenders, every_row
from boundcalc.mdp.dynamics import ByAction, Dynamics, certain, mean
from boundcalc.mdp.endings import check_every_policy_ends, final_states
from boundcalc.mdp.floats import FloatReader
from boundcalc.mdp.gym import from_gym
from boundcalc.mdp.kernel import Kernel, exact
from boundcalc.mdp.loading import from_file
from boundcalc.mdp.origin import Origin, Units
from boundcalc.mdp.sheet_cells import Columns
from boundcalc.mdp.sparse_rows import Array
from boundcalc.numeric.digits import exact_text
from boundcalc.numeric.numbers import Value, from_fmpq, to_fmpq
from boundcalc.support.errors import InputError, blaming

Distribution = tuple[Fraction, ...]
QTable = tuple[tuple[tuple[Fraction, ...], ...], ...]  # [h][s][a]
Policy = tuple[tuple[int, ...], ...]  # [h][s]
AnyPolicy = Sequence[Any] | Array  # actions or their probabilities, as `MDP.policy_value` says


class Transition(NamedTuple):
    """The paper's o_h = (r_h, s_h, a_h, s_{h+1}). In an `MDP`, states and actions are indices."""

    r: Fraction
    s: Any
    a: Any
    s_next: Any


def greedy(Q: Sequence[Sequence[Sequence[Fraction]]]) -> Policy:
    return tuple(tuple(row.index(max(row)) for row in step) for step in Q)


def _as_objects(table: Any) -> Array:
    try:
        return np.array(table, dtype=object)
    except ValueError:
        raise InputError("a policy is a rectangular table, but its rows differ in length") from None


@dataclass(frozen=True)
class MDP:
    """A kernel for each step, and the distribution of the first state.

    With a `discount` there is one kernel, which serves for ever, and no `horizon`.

    Examples:
        >>> boundcalc.MDP.from_arrays([[[1]]], [[0.5]], horizon=3, layout="SAS").optimal_value()
        Fraction(3, 2)
        >>> boundcalc.MDP.from_arrays([[[1]]], [[0.5]], discount=0.9, layout="SAS").optimal_value()
        Fraction(5, 1)
    """

    kernels: tuple[Kernel, ...]
    start: Distribution
    origin: Origin = field(default=Origin(), compare=False)
    discount: Fraction | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "kernels", tuple(self.kernels))
        object.__setattr__(self, "start", tuple(map(exact, self.start)))
        if len({(kernel.states, kernel.actions) for kernel in self.kernels}) != 1:
            raise InputError("an MDP needs a step, and the same states and actions at every step")
        if len(self.start) != self.states:
            raise InputError(f"start has {len(self.start)} entries for {self.states} states")
        masses = [p for p in self.start if p]
        if sum(masses) != 1 or min(masses) < 0:
            low, total = exact_text(min(self.start)), exact_text(sum(self.start, Fraction(0)))
            raise InputError(f"start is no distribution: its least entry is {low}, its sum {total}")
        if self.discount is not None:
            with blaming("discount"):
                object.__setattr__(self, "discount", limits.discount(exact(self.discount)))
            if len(self.kernels) > 1:
                raise InputError("a discounted MDP has one kernel, which serves every step")
            if self.discount == 1:
                check_every_policy_ends(self.kernels[0], self.origin)

    @staticmethod
    def from_arrays(
        transitions: Any,
        rewards: Any,
        *,
        horizon: int | None = None,
        discount: Value | None = None,
        layout: str,
        start: Any = None,
        s_indices: Any = None,
        a_indices: Any = None,
    ) -> "MDP":
        """`layout` is SAS, ASS, HSAS, HASS or pairs; `start` is a state or a distribution."""
        given = dict(transitions=transitions, rewards=rewards, layout=str(layout), start=start)
        form = ArrayForm(**given, s_indices=s_indices, a_indices=a_indices)
        return MDP(*from_arrays(form, horizon, discount))

    @staticmethod
    def from_file(
        path: str | PathLike[str],
        *,
        horizon: int | None = None,
        discount: Value | None = None,
        start: Any = None,
        columns: Columns = None,
    ) -> "MDP":
        """A .csv or .tsv of transitions, or a .json or .npz with the arrays of `from_arrays`.

        `columns` gives a spreadsheet's own headings, as in {"state": "from", "next_state": "to"}.
        """
        return MDP(*from_file(path, horizon, discount, start, columns))

    @staticmethod
    def from_gym(
        environment: Any,
        *,
        horizon: int | None = None,
        discount: Value | None = None,
        **arguments: Any,
    ) -> "MDP":
        """A Gymnasium environment that has a transition table, or its ID and arguments."""
        return MDP(*from_gym(environment, horizon, discount, None, arguments))

    def __repr__(self) -> str:
        gamma = self.discount
        length = f"horizon {self.horizon}" if gamma is None else f"discount {exact_text(gamma)}"
        return f"<MDP: {self.states} states, {self.actions} actions, {length}>"

    @property
    def horizon(self) -> int:
        if self.discount is not None:
            raise InputError("this needs a horizon, but the MDP is discounted; give H, as in H=20")
        return len(self.kernels)

    @property
    def states(self) -> int:
        return self.kernels[0].states

    @property
    def actions(self) -> int:
        return self.kernels[0].actions

    def distinct_kernels(self) -> dict[int, Kernel]:
        """The kernels by `id`, since steps usually share one."""
        return {id(kernel): kernel for kernel in self.kernels}

    def units(self) -> Units:
        """The map that takes the rewards into [0, 1]: the identity, if they lie there."""
        return self._units

    @cached_property
    def _units(self) -> Units:
        rewards = [r for kernel in self.distinct_kernels().values() for r in kernel.payoffs]
        low, high = min(rewards), max(rewards)
        return Units() if low >= 0 and high <= 1 else Units(low, high - low or Fraction(1))

    def normalised(self) -> "MDP":
        """This MDP with its rewards mapped by `units`, as the paper's results need."""
        if (units := self.units()) == Units():
            return self
        mapped = {
            key: Kernel.of(kernel.rows, [units.mapped(r) for r in kernel.payoffs], kernel.codes)
            for key, kernel in self.distinct_kernels().items()
        }
        return replace(self, kernels=tuple(mapped[id(kernel)] for kernel in self.kernels))

    def optimal_value(self) -> Fraction:
        """V* from the start distribution, in the units of the rewards as they were given."""
        [first] = deque(self._optimal(), maxlen=1)
        return self._from_start(first.V, first.scale)

    def optimal_policy(self) -> Any:
        """An optimal action that the source allows: [h][s], or with a discount [s]."""
        steps = [step.greedy(self.actions) for step in self._optimal()]
        policy = self.origin.unmasked(tuple(reversed(steps)))
        return policy if self.discount is None else policy[0]

    def optimal_values(self) -> Any:
        """V* of every state: [h][s], or with a discount [s]."""
        steps = [tuple(Fraction(v, step.scale) for v in step.V) for step in self._optimal()]
        return tuple(reversed(steps)) if self.discount is None else steps[0]

    def policy_value(self, policy: AnyPolicy) -> Fraction:
        """The value from the start of a policy: actions [h][s], or their probabilities [h][s][a].

        With a discount there is no [h], here and in the three methods below.
        """
        if self._is_stochastic(policy):
            V = self._dynamics.values(self._chances(policy)).V[0]
            return from_fmpq(mean(self._dynamics.start, V))
        rows = np.arange(self.states) * self.actions + self._checked(policy)
        if self.discount is not None:
            return self._from_start(*discounted.evaluate(self.kernels[0], self.discount, rows))
        [first] = deque(backward(self.kernels, rows[::-1]), maxlen=1)
        return self._from_start(first.V, first.scale)

    def policy_values(self, policy: AnyPolicy) -> Any:
        """V^π[h][s]."""
        return self._as_fractions(self._dynamics.values(self._chances(policy)).V)

    def policy_q(self, policy: AnyPolicy) -> Any:
        """Q^π[h][s][a]."""
        return self._as_fractions(self._dynamics.values(self._chances(policy)).Q)

    def occupancies(self, policy: AnyPolicy) -> Any:
        """The law [h][s] of s_h, for h = 0 … H; or with a discount (1 − γ)·Σ γᵗ·P(s_t = s)."""
        if self.discount == 1:
            raise InputError("an occupancy needs a horizon, or a discount below 1")
        return self._as_fractions(self._dynamics.occupancies(self._chances(policy)))

    def optimal_q(self) -> QTable:
        return tuple(
            kernel.by_state([Fraction(q, scale) for q in Q.tolist()])
            for kernel, (_, Q, _, scale) in zip(self.kernels, self._every_q(), strict=True)
        )

    def scaled_optimal_q(self) -> tuple[list[list[int]], int]:
        """Q*[h][s·A + a] as integers, and the denominator that they share."""
        steps = self._every_q()
        common = steps[0].scale
        return [(step.Q * (common // step.scale)).tolist() for step in steps], common

    def transitions(
        self, h: int, states: Distribution, actions: Sequence[int] | None
    ) -> list[tuple[Fraction, Transition]]:
        """The law of o_h when s_h follows `states` and a_h is `actions[s]` (None: uniform)."""
        if actions is not None:
            actions = self._checked_actions(actions, (self.states,)).tolist()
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

    @cached_property
    def _dynamics(self) -> Dynamics:
        moves, r = {}, {}
        for key, kernel in self.distinct_kernels().items():
            rows = [
                [(t, fmpq(w, kernel.denominator)) for w, t in row] for row in kernel.rows.listed
            ]
            numerators, unit = kernel.scaled_reward
            moves[key] = kernel.by_state(rows)
            r[key] = kernel.by_state([fmpq(numerator, unit) for numerator in numerators])
        steps, start = list(map(id, self.kernels)), list(map(to_fmpq, self.start))
        dynamics = Dynamics(start, [moves[key] for key in steps], [r[key] for key in steps])
        if self.discount is None:
            return dynamics
        return replace(
            dynamics,
            discount=to_fmpq(self.discount),
            final=frozenset(final_states(self.kernels[0]) if self.discount == 1 else ()),
            digits=discounted.value_digits(self.kernels[0], self.discount),
        )

    def _as_fractions(self, steps: Sequence[Any]) -> Any:
        def converted(table: Any) -> Any:
            return from_fmpq(table) if isinstance(table, fmpq) else tuple(map(converted, table))

        return converted(steps if self.discount is None else steps[0])

    @property
    def _policy_shape(self) -> tuple[int, ...]:
        return (self.horizon, self.states) if self.discount is None else (self.states,)

    def _is_stochastic(self, policy: AnyPolicy) -> bool:
        return _as_objects(policy).shape == (*self._policy_shape, self.actions)

    def _chances(self, policy: AnyPolicy) -> ByAction:
        """The probabilities [h][s][a]. Floats are read as those of a kernel are."""
        if not self._is_stochastic(policy):
            steps = self._checked(policy).reshape(-1, self.states).tolist()
            return [[certain(a, self.actions) for a in step] for step in steps]
        given = as_array("the policy", policy).reshape(-1, self.states, self.actions)
        reader, chances = FloatReader(), np.empty(given.shape, dtype=object)
        for h, s in np.ndindex(given.shape[:2]):
            step = f"step {h}, " if self.discount is None else ""
            with blaming(f"the policy at {step}state {s}"):
                chances[h, s] = list(map(to_fmpq, reader.distribution(list(given[h, s]))))
        return list(chances.tolist())

    def _checked(self, policy: Any) -> Array:
        return self._checked_actions(policy, self._policy_shape)

    def _checked_actions(self, given: Any, shape: tuple[int, ...]) -> Array:
        actions = _as_objects(given)
        if actions.shape != shape or not all(a in range(self.actions) for a in actions.flat):
            raise InputError(
                f"a policy has shape {shape}, and actions 0 … {self.actions - 1}; or it has their "
                f"probabilities, in the shape {(*shape, self.actions)}"
            )
        return actions.astype(np.intp)

    @property
    def _steps(self) -> tuple[Kernel, ...]:
        """The kernels, for what needs a horizon."""
        return self.kernels[: self.horizon]

    def _every_q(self) -> list[Backup]:
        return list(backward(self._steps, every_row(self.kernels)))[::-1]

    def _optimal(self) -> Iterable[Backup]:
        """From the last step to the first."""
        if self.discount is None:
            return backward(self.kernels, contenders(self.kernels))
        return [self._stationary]

    @cached_property
    def _stationary(self) -> Backup:
        assert self.discount is not None
        return discounted.optimal(self.kernels[0], self.discount)

    def _from_start(self, V: Array, scale: int) -> Fraction:
        return sum((p * v for p, v in zip(self.start, V, strict=True) if p), Fraction(0)) / scale
