"""The adaptive learner, fed from a user's own simulator."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from math import lcm
from typing import Any, NamedTuple

import numpy as np

from boundcalc.bilinear.runs.adaptive import (
    CAVEAT,
    DEFAULT_CAP,
    AdaptiveGoal,
    EliminationRounds,
    LearnerStatus,
    nothing_certified,
)
from boundcalc.bilinear.runs.given_numbers import integer, number
from boundcalc.bilinear.runs.simulator import Batch
from boundcalc.mdp.classes import read_tables
from boundcalc.mdp.floats import FloatReader
from boundcalc.mdp.limits import whole
from boundcalc.mdp.process import Policy, Transition
from boundcalc.mdp.q_tables import ScaledQ, Tables
from boundcalc.numeric.digits import short_text
from boundcalc.numeric.numbers import Value
from boundcalc.output.display import Displayed
from boundcalc.output.json_form import Count, json_of
from boundcalc.output.text import wrap
from boundcalc.support.errors import InputError, blaming


class Wanted(NamedTuple):
    policy: Policy  # the action at [h][s]
    trajectories: int


class AdaptiveLearner(Displayed):
    """Samples from your simulator until its data certify an ε-optimal policy. Not BiLin-UCB.

    Rewards must lie in [0, 1], and the class must hold Q*. If so, it certifies a policy that is
    not ε-optimal with probability at most δ. The analysis is not peer reviewed.

    Args:
        hypotheses: An array Q[g][h][s][a], or a file.
        start: The first state, or its distribution.
        epsilon, delta: The accuracy, and the probability of failure.
        V_max: A bound on every return; by default H.
        trajectories: The cap, at which it stops and certifies nothing.

    Examples:
        >>> learner = boundcalc.AdaptiveLearner(
        ...     [[[[0.9, 0.5]]], [[[0, 0.5]]]], start=0, epsilon=0.1, delta=0.05
        ... )
        >>> while wanted := learner.ask():
        ...     a = wanted.policy[0][0]
        ...     learner.tell([[(0, a, a / 2, None)]] * wanted.trajectories)
        >>> learner.status, learner.policy
        ('certified', ((1,),))
    """

    def __init__(
        self,
        hypotheses: Any,
        *,
        start: Any,
        epsilon: Value,
        delta: Value,
        V_max: Value | None = None,
        trajectories: Value = DEFAULT_CAP,
    ) -> None:
        members = read_tables(hypotheses)
        self._horizon, self._states, _ = members[0].numerators.shape
        self._goal = AdaptiveGoal(
            _between("epsilon", epsilon, self._horizon),
            _between("delta", delta, 1),
            Fraction(self._horizon) if V_max is None else _bound_on_returns(V_max),
            integer("trajectories", trajectories, 1),
        )
        self._start = _distribution(start, self._states)
        # An episode that ends goes to an added last state, where every Q is 0.
        self._tables = Tables(
            ScaledQ(np.concatenate([Q, np.zeros_like(Q[:, :1])], axis=1), scale)
            for Q, scale in members
        )
        self._run = EliminationRounds(self._tables, [*self._start, Fraction(0)], self._goal)

    @property
    def status(self) -> LearnerStatus:
        """One of running, certified, refuted (no hypothesis is left) and capped."""
        return self._run.status

    @property
    def policy(self) -> tuple[tuple[Count, ...], ...] | None:
        """The certified policy, once there is one."""
        return None if self._run.returned is None else self._policy(self._run.returned)

    @property
    def trajectories(self) -> Count:
        return self._run.trajectories

    @property
    def survivors(self) -> tuple[Count, ...]:
        return tuple(sorted(self._run.survivors))

    def ask(self) -> Wanted | None:
        """The policy to play next and how often, or None when it is time to stop."""
        if self.status != "running":
            return None
        return Wanted(self._policy(self._run.leader), self._run.wanted)

    def tell(self, trajectories: Iterable[Iterable[tuple[int, int, Value, int | None]]]) -> None:
        """Take any number of fresh trajectories of the policy asked for, leaving none out.

        Each lists (state, action, reward, next state) for H steps, or up to the end of the
        episode, where the next state is None. A batch that is refused changes nothing.
        """
        if (wanted := self.ask()) is None:
            raise InputError(f"the learner has stopped ({self.status}), and takes no more data")
        counts: list[Counter[Transition]] = [Counter() for _ in range(self._horizon)]
        reader, n = FloatReader(), 0
        for n, steps in enumerate(_listed(trajectories, "a list of trajectories"), 1):
            with blaming(f"trajectory {n - 1}"):
                for h, o in enumerate(self._checked(steps, wanted.policy, reader)):
                    counts[h][o] += 1
        if not n:
            raise InputError("the batch holds no trajectory")
        unit = lcm(*{o.r.denominator for step in counts for o in step})
        self._run.add([_batch(step, unit) for step in counts if step], unit, n)

    def __str__(self) -> str:
        goal = f"ε = {short_text(self._goal.epsilon, 6)}, δ = {short_text(self._goal.delta, 6)}"
        used, returned = f"{goal}, after {self.trajectories:,} trajectories", self._run.returned
        if self.status == "running":
            state = f"Not yet certified for {used}. Hypotheses left: {len(self.survivors):,}."
        elif self.status == "certified":
            state = f"Certified the policy of hypothesis {returned} for {used}."
        else:
            state = nothing_certified(self.status, self.trajectories)
        return wrap(f"{state} {CAVEAT}", rest="  ")

    def to_json(self) -> dict[str, object]:
        learned = json_of(self, ("status", "trajectories", "survivors", "policy"))
        return {**learned, **self._goal.to_json(), "caveat": CAVEAT}

    def _policy(self, g: int) -> Policy:
        return tuple(step[:-1] for step in self._tables.policy(g))

    def _checked(self, steps: Any, policy: Policy, reader: FloatReader) -> list[Transition]:
        H, ended = self._horizon, self._states
        path: list[Transition] = []
        for h, step in enumerate(_listed(steps, "a list of steps")):
            if h == H or (path and path[-1].s_next == ended):
                raise InputError(f"it goes on after its end, at step {h}; H is {H}")
            with blaming(f"step {h}"):
                o = self._transition(step, reader)
                if path and o.s != path[-1].s_next:
                    raise InputError(f"the state is {o.s}, but it was led to {path[-1].s_next}")
                if not path and not self._start[o.s]:
                    raise InputError(f"start gives state {o.s} no probability")
                if o.a != policy[h][o.s]:
                    raise InputError(f"the action is {o.a}, but the policy's is {policy[h][o.s]}")
            path.append(o)
        if len(path) < H and not (path and path[-1].s_next == ended):
            raise InputError(
                f"it has {len(path)} of {H} steps; where an episode ends, the next state is None"
            )
        if (total := sum(o.r for o in path)) > self._goal.V_max:
            raise InputError(f"its return, {short_text(total, 20)}, is above V_max")
        return path

    def _transition(self, step: Any, reader: FloatReader) -> Transition:
        entries = _listed(step, "(state, action, reward, next state)")
        if len(entries) != 4:
            raise InputError(f"{len(entries)} entries are not (state, action, reward, next state)")
        s, a, reward, s_next = entries
        r = reader.number(reward, "rewards")
        if not 0 <= r <= 1:
            raise InputError(f"the reward {short_text(r, 20)} is not in [0, 1]")
        last = self._states - 1
        following = self._states if s_next is None else whole("the next state", s_next, 0, last)
        return Transition(r, whole("the state", s, 0, last), whole("the action", a, 0), following)


def _listed(given: Any, what: str) -> list[Any]:
    if isinstance(given, str | dict) or not np.iterable(given):
        raise InputError(f"expected {what}, but got a value of type {type(given).__name__}")
    return list(given)


def _between(name: str, value: Value, top: int) -> Fraction:
    exact = number(name, value)
    if not 0 < exact < top:
        raise InputError(f"{name} = {short_text(exact, 6)}, but it must lie between 0 and {top}")
    return exact


def _bound_on_returns(value: Value) -> Fraction:
    with blaming("V_max"):
        if (V := FloatReader().number(value, "V_max")) <= 0:
            raise InputError("it must be positive")
    return V


def _distribution(start: Any, states: int) -> list[Fraction]:
    if isinstance(start, str) or not np.iterable(start):
        first = whole("start", start, 0, states - 1)
        return [Fraction(s == first) for s in range(states)]
    with blaming("start"):
        masses = FloatReader().distribution(list(start))
    if len(masses) != states:
        raise InputError(f"start has {len(masses)} entries for {states} states")
    return masses


def _batch(counts: Counter[Transition], unit: int) -> Batch:
    r, s, a, s_next = zip(*counts, strict=True)
    rewards = np.array([int(each * unit) for each in r], dtype=object)
    return Batch(rewards, np.array(s), np.array(a), np.array(s_next), np.array([*counts.values()]))
