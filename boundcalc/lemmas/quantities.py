"""What a lemma's names stand for in one scene: its arrays, and the V, Q and d that they imply."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeVar, cast

from flint import arb, fmpq

from boundcalc.compute.interpreter import Run, Values
from boundcalc.lemmas.scenes import FIRST, Scene, Slot
from boundcalc.mdp.dynamics import ONE, ZERO, ByAction, Dynamics, PolicyValues, greedy_policy, mean
from boundcalc.numeric.intervals import UndefinedError, UnenclosedError
from boundcalc.numeric.scalars import whole
from boundcalc.support.errors import InputError

MAX_TRAJECTORIES = 150

# What a lowered formula calls the sizes, the ranges, and the arguments of a table. Each has a
# space in it, so that no name of a user's hides it.
SIZES = {name: f"the {name}" for name in ("S", "A", "H", "gamma", "states", "actions", "steps")}
ARGUMENTS = ("a step", "a state", "an action")
CHANCE, STATE_AT, ACTION_AT = "the chance of", "the state of", "the action of"
TOTAL_WEIGHT = "the total weight"  # (sum, least) of the weights of a mean, which it checks

Known = TypeVar("Known")

_NOUNS = {"h": "step", "s": "state", "t": "state", "a": "action"}


@dataclass(frozen=True, eq=False)
class PolicyRule:
    """How a policy comes about. `formula` gives its probabilities, or a greedy one's table."""

    kind: Literal["named", "optimal", "uniform", "greedy", "formula"]
    text: str  # as it was written
    name: str = FIRST  # of the policy, or of the MDP for which it is optimal
    formula: Run | None = None


class Quantity(NamedTuple):
    """A function of steps, states and actions, such as M.V(p, ·, ·)."""

    kind: str  # a sort of slot; or V, Q, J, d, "d of states", "chances" or "trajectories"
    axes: str
    name: str = FIRST  # of its slot, or of its MDP
    policy: PolicyRule | None = None


class Remembered(NamedTuple):
    """A sum or maximum that does not depend on every index around it, and so would be repeated."""

    run: Run
    indices: tuple[str, ...]  # those that it does depend on


class Trajectory(NamedTuple):
    chance: fmpq
    states: tuple[int, ...]
    actions: tuple[int, ...]


@dataclass
class Meter:
    """Effort without a clock, so that a seed gives one result. Reading an entry costs 1."""

    work: int = 0


Read = tuple[Quantity, tuple[int, ...], Any]  # an entry: where it is, and its value
_Key = tuple[str, PolicyRule | None, str]  # an MDP, a policy, and what is known of them


class World:
    """`point` is what the interpreter runs on. Each table is worked out when it is first read."""

    def __init__(
        self,
        scene: Scene,
        quantities: Mapping[str, Quantity | Remembered],
        meter: Meter,
    ) -> None:
        self.scene, self._quantities, self.meter = scene, quantities, meter
        meter.work += 8 + len(quantities)
        self._reads: list[Read] | None = None
        self._known: dict[_Key, Any] = {}
        H, S, A, gamma = scene.shape
        sizes = fmpq(S), fmpq(A), fmpq(H), gamma, range(S), range(A), range(H)
        self.point: Values = dict(zip(SIZES.values(), sizes, strict=True))
        for key, each in quantities.items():
            self.point[key] = self._reader(each) if isinstance(each, Quantity) else self._memo(each)
        self.point |= OF_A_MEAN
        for slot, array in scene.arrays.items():
            if slot.sort == "number":
                self.point[slot.name] = array[()]

    def with_entry(self, slot: Slot, place: tuple[int, ...], value: Any) -> "World":
        """With one entry, or one row, replaced. What does not depend on that is kept."""
        changed = World(self.scene.with_entry(slot, place, value), self._quantities, self.meter)
        if slot.sort in ("table", "number"):
            changed._known = {
                (model, rule, what): known
                for (model, rule, what), known in self._known.items()
                if rule is None or rule.formula is None
            }
        return changed

    def entries_read(self, work: Callable[[Values], object]) -> list[Read]:
        """What some work on the point reads, in order."""
        reads: list[Read] = []
        self._reads = reads
        try:
            work(self.point)
        finally:
            self._reads = None
        return reads

    def chances(self, rule: PolicyRule) -> ByAction:
        """The policy's probabilities [h][s][a]."""
        return self._once((FIRST, rule, "chances"), lambda: self._chances(rule))

    def _reader(self, quantity: Quantity) -> Callable[..., Any]:
        table, axes, meter = None, quantity.axes, self.meter

        def read(*indices: Any) -> Any:
            nonlocal table
            if table is None:
                table = self._table(quantity)
            value = table
            meter.work += 1
            for axis, index in zip(axes, indices):  # noqa: B905 (J is given a spare index)
                if type(index) is not int:
                    index = whole(index, "an index")
                    meter.work += 1
                if not 0 <= index < len(value):
                    raise UndefinedError(f"there is no {_NOUNS[axis]} {index}")
                value = value[index]
            if self._reads is not None:
                self._reads.append((quantity, tuple(map(int, indices[: len(axes)])), value))
            return value

        return read

    def _memo(self, loop: Remembered) -> Callable[..., Any]:
        known: dict[tuple[Any, ...], Any] = {}

        def value(*indices: Any) -> Any:
            self.meter.work += 2
            if indices not in known or self._reads is not None:
                known[indices] = loop.run(
                    self.point | dict(zip(loop.indices, indices, strict=True))
                )
            return known[indices]

        return value

    def _once(self, key: _Key, work: Callable[[], Known]) -> Known:
        if key not in self._known:
            H, S, A, gamma = self.scene.shape
            self.meter.work += 2 * H * S * A + (5 if gamma is None else 4 * S * A + 25)
            self._known[key] = work()
        return cast(Known, self._known[key])

    def _dynamics(self, model: str) -> Dynamics:
        return self._once((model, None, "dynamics"), lambda: self.scene.dynamics(model))

    def _values(self, model: str, rule: PolicyRule | None) -> PolicyValues:
        """Of the policy, or the optimal ones."""
        dynamics = self._dynamics(model)
        if rule is None or (rule.kind, rule.name) == ("optimal", model):
            return self._once((model, None, "values"), dynamics.optimal_values)
        return self._once((model, rule, "values"), lambda: dynamics.values(self.chances(rule)))

    def _table(self, quantity: Quantity) -> Any:
        kind, _, name, rule = quantity
        H, S, A, _ = self.scene.shape
        ended = [[[ZERO] * A] * S]  # at h = H
        if kind == "r":
            return self.scene.rewards(name).tolist()
        if rule is None:
            table = self.scene.arrays[Slot(kind, name)].tolist()  # type: ignore[arg-type]
            return table + ended if kind == "table" else table
        if kind == "chances":
            return self.chances(rule)
        dynamics = self._dynamics(name)
        if kind == "J":
            return mean(dynamics.start, self._values(name, rule).V[0])
        if kind == "V":
            return [*self._values(name, rule).V, [ZERO] * S]
        if kind == "Q":
            return [*self._values(name, rule).Q, *ended]
        policy = self.chances(rule)
        if kind == "trajectories":
            return _trajectories(dynamics, policy)
        laws = self._once((name, rule, "d"), lambda: dynamics.occupancies(policy))
        if kind == "d of states":
            return laws
        return [[[laws[h][s] * p for p in policy[h][s]] for s in range(S)] for h in range(H)]

    def _chances(self, rule: PolicyRule) -> ByAction:
        H, S, A, _ = self.scene.shape
        if rule.kind == "named":
            return list(self.scene.arrays[Slot("policy", rule.name)].tolist())
        if rule.kind == "optimal":
            return greedy_policy(self._values(rule.name, None).Q)
        if rule.kind == "uniform":
            return [[[fmpq(1, A)] * A] * S] * H
        table = self._tabulated(rule)
        if rule.kind == "greedy":
            return greedy_policy(table)
        if any(min(row) < 0 or sum(row) != 1 for step in table for row in step):
            raise UndefinedError(f"the probabilities of {rule.text} are not a distribution")
        return table

    def _tabulated(self, rule: PolicyRule) -> ByAction:
        H, S, A, _ = self.scene.shape
        formula, point, reads = rule.formula, dict(self.point), self._reads
        assert formula is not None

        def entry(*place: int) -> fmpq:
            point.update(zip(ARGUMENTS, place, strict=True))
            value = formula(point)
            if not isinstance(value, int | fmpq):
                raise InputError(f"the policy {rule.text} must be made from rational numbers")
            return fmpq(value)

        self._reads = None
        try:
            return [[[entry(h, s, a) for a in range(A)] for s in range(S)] for h in range(H)]
        finally:
            self._reads = reads


class TooManyTrajectoriesError(UnenclosedError):
    """The scene is left out, as one that cannot be decided is."""


def _trajectories(dynamics: Dynamics, policy: ByAction) -> list[Trajectory]:
    found = [Trajectory(p, (s,), ()) for s, p in enumerate(dynamics.start) if p]
    for chances, moves in zip(policy, dynamics.moves, strict=True):
        found = [
            Trajectory(so_far * chance * p, (*states, t), (*actions, a))
            for so_far, states, actions in found
            for a, chance in enumerate(chances[states[-1]])
            if chance
            for t, p in moves[states[-1]][a]
        ]
        if len(found) > MAX_TRAJECTORIES:
            raise TooManyTrajectoriesError
    return found


def _at(visited: Sequence[int], step: Any) -> int:
    h = whole(step, "the step")
    if not 0 <= h < len(visited):
        raise UndefinedError(f"there is no step {h}")
    return visited[h]


def _total_weight(total: Any, least: Any) -> fmpq:
    is_one = total.contains(1) if isinstance(total, arb) else total == 1
    if least < 0 or not is_one:
        raise UndefinedError("its weights are not a distribution")
    return ONE


OF_A_MEAN: dict[str, Callable[..., Any]] = {
    TOTAL_WEIGHT: _total_weight,
    CHANCE: lambda trajectory: trajectory.chance,
    STATE_AT: lambda trajectory, h: _at(trajectory.states, h),
    ACTION_AT: lambda trajectory, h: _at(trajectory.actions, h),
}
