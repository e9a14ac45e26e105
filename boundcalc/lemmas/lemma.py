"""A claim about every MDP, with its conditions, ready to be tried on a scene."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from boundcalc.compute.steps import NoValueError
from boundcalc.expr import nodes
from boundcalc.expr.functions import CONSTANTS
from boundcalc.expr.nodes import ONE, ZERO, Node, call, symbol
from boundcalc.expr.printing import to_text
from boundcalc.expr.scope import Definition, Scope, variables
from boundcalc.lemmas.comparisons import ComparedSides, Relation, Relations
from boundcalc.lemmas.lowering import Lowering
from boundcalc.lemmas.moments import OUTCOMES, without_moments
from boundcalc.lemmas.quantities import SIZES, Meter, World
from boundcalc.lemmas.scenes import Scene, Shape, Slot, Sort
from boundcalc.numeric.intervals import UndefinedError, UnenclosedError
from boundcalc.refute.source_search import Status
from boundcalc.support.errors import InputError, shorten, suggestion

MAX_NAMES = 12
MAX_TERMS = 10**6  # in one scene, past which it is left undecided

_SORTS: dict[str, Sort] = {"policies": "policy", "tables": "table", "mdps": "P", "kernels": "P"}
_RANGES = {"states": "S", "actions": "A", "steps": "H"}
_NOT_NUMBERS = {"optimal", "uniform", "start", "r", OUTCOMES.name, *CONSTANTS}
_NOT_NUMBERS |= {*SIZES, *SIZES.values()}

# What stops a formula from having a value.
NO_VALUE = (NoValueError, UndefinedError, UnenclosedError)


class Obstacle(NamedTuple):
    error: Exception
    relation: Relation | None  # None if it lies in the range or the `if` of a `for`
    indices: dict[str, Any]


class SceneTrial(NamedTuple):
    """A claim in one scene. It is undecided if the scene is too large, or the balls too wide."""

    scene: Scene
    status: Status
    compared: Sequence[ComparedSides] = ()
    obstacle: Obstacle | None = None  # where it is undefined
    slack: Any = 0  # of the conditions, in all


class Lemma:
    """`slots` are the arrays of its scenes, and `whole` those of its numbers that are integers."""

    def __init__(
        self,
        claim: Node,
        given: Sequence[Node],
        scope: Scope,
        integers: Sequence[str],
        is_discounted: bool,
    ) -> None:
        self.is_discounted, self.whole = is_discounted, set(integers)
        self.ranges: dict[str, str] = {}  # of a number that is a state, an action or a step
        self._declared: dict[str, Slot] = {}
        self._rewarded: list[str] = []
        claim, declarations = _without_declarations(claim)
        given = [*declarations, *given]
        conditions = [each for part in _conjuncts(given) for each in self._declare(part)]
        self._declare_numbers(conditions, scope)
        self.slots = self._slots()
        self.lowering = Lowering(self._declared, self.whole, self.ranges, scope, is_discounted)
        self.claim = Relations([claim], self.lowering)
        on_sizes = list(filter(self._is_on_sizes, conditions))
        self._on_sizes = Relations(on_sizes, self.lowering)
        self.conditions = Relations([c for c in conditions if c not in on_sizes], self.lowering)
        self.numbers_named = {
            number for condition in conditions for number in _numbers_in(condition)
        }
        self.meter = Meter()

    @property
    def work(self) -> int:
        return self.meter.work + self.lowering.interpreter.terms // 4

    def world(self, scene: Scene) -> World:
        self.lowering.interpreter.most_terms = self.lowering.interpreter.terms + MAX_TERMS
        return World(scene, self.lowering.quantities, self.meter)

    def allows(self, shape: Shape) -> bool:
        """Whether these sizes meet the conditions that speak of nothing else."""
        return not self._on_sizes.all or _meets(self._on_sizes, self.world(Scene(shape, {})))

    def meets_conditions(self, world: World) -> bool:
        return self.allows(world.scene.shape) and _meets(self.conditions, world)

    def tried(self, world: World) -> SceneTrial:
        """The claim, in a world that meets the conditions."""
        compared, obstacles = list[ComparedSides](), list[Obstacle]()
        try:
            for relation, indices in self.claim.at(world.point):
                try:
                    compared.append(relation.at(world.point, indices))
                except NO_VALUE as error:  # it may still fail at other indices
                    obstacles.append(Obstacle(error, relation, indices))
        except NO_VALUE as error:
            obstacles.append(Obstacle(error, None, {}))
        self.meter.work += 6 * len(compared)
        if any(each.holds is False for each in compared):
            return SceneTrial(world.scene, "fails", compared)
        for obstacle in obstacles:
            if not isinstance(obstacle.error, UnenclosedError):
                return SceneTrial(world.scene, "undefined", obstacle=obstacle)
        return SceneTrial(world.scene, "undecided" if obstacles else "holds", compared)

    def _is_on_sizes(self, condition: Node) -> bool:
        names = self.lowering.lowered(condition).names
        return names.isdisjoint([*self.lowering.quantities, *self._declared])

    def _declare(self, condition: Node) -> list[Node]:
        """Takes in a name that the condition declares. What is left of it to test is returned."""
        left = condition.parts[0]
        is_whole = condition.kind == "==" and left == call("floor", condition.parts[1])
        if is_whole and condition.parts[1].is_symbol:  # k in 1..n
            self.whole.add(condition.parts[1].name)
        if condition.kind != nodes.MEMBER:
            return [condition]
        collection = to_text(condition.parts[1])
        known = [*_SORTS, *_RANGES, "R"]
        if not left.is_symbol or collection not in known:
            hint = suggestion(collection, known) or f"; a name may be in {', '.join(known)}"
            raise InputError(f"cannot use {shorten(to_text(condition))}{hint}")
        if left.name in self._declared:
            raise InputError(f"{left.name} is declared twice")
        self._declared[left.name] = Slot(_SORTS.get(collection, "number"), left.name)
        if collection == "mdps":
            self._rewarded.append(left.name)
        if collection not in _RANGES:
            return []
        if collection == "steps" and self.is_discounted:
            raise InputError("a discounted claim has no steps, but gamma; leave out every h")
        self.whole.add(left.name)
        self.ranges[left.name] = collection
        last = symbol(SIZES[_RANGES[collection]]) - ONE
        return [call("<=", ZERO, left), call("<=", left, last)]

    def _declare_numbers(self, conditions: Sequence[Node], scope: Scope) -> None:
        """Any other name in a condition. One that is only in the claim is more likely a slip."""
        for name in {*self._declared, *SIZES}.intersection(scope):
            if name in self._declared or not scope[name].parameters:
                raise InputError(f"{name} has a meaning already; define another name")
        plain = {
            name: Definition(without_moments(each.body), each.parameters)
            for name, each in scope.items()
            if isinstance(each.body, Node)
        }
        names = variables(map(without_moments, conditions), plain) | self.whole
        for name in sorted(names - _NOT_NUMBERS - set(self._declared)):
            self._declared[name] = Slot("number", name)
        self.whole &= {name for name, slot in self._declared.items() if slot.sort == "number"}
        if len(self._declared) > MAX_NAMES:
            raise InputError(f"a claim may have at most {MAX_NAMES} policies, tables and the like")

    def _slots(self) -> list[Slot]:
        """In the order in which they are settled."""
        declared = list(self._declared.values())
        slots = [Slot("start"), Slot("P"), Slot("r")]
        slots += [slot for slot in declared if slot.sort == "P"]
        slots += [Slot("r", name) for name in self._rewarded]
        for sort in ("policy", "table", "number"):
            slots += [slot for slot in declared if slot.sort == sort]
        return slots


def _without_declarations(claim: Node) -> tuple[Node, list[Node]]:
    """`… for p in policies` is the claim, given `p in policies`."""
    if claim.kind != nodes.FOR_ALL:
        return claim, []
    variable, body, *over = claim.parts
    body, declarations = _without_declarations(body)
    if len(over) == 1 and over[0].is_symbol and over[0].name in _SORTS:
        return body, [call(nodes.MEMBER, variable, over[0]), *declarations]
    return claim.with_parts(variable, body, *over), declarations


def _conjuncts(truths: Sequence[Node]) -> Iterator[Node]:
    for truth in truths:
        yield from _conjuncts(truth.parts) if truth.kind == nodes.AND else [truth]


def _numbers_in(node: Node) -> Iterator[Fraction]:
    """Those that are written as a decimal, or as a fraction."""
    for each in node.walk():
        match each.kind, each.parts:
            case nodes.NUMBER, _:
                yield each.value
            case "*", (top, Node("^", (bottom, nodes.MINUS_ONE))):
                if top.is_number and bottom.is_number and bottom.value:
                    yield top.value / bottom.value


def _meets(conditions: Relations, world: World) -> bool:
    point = world.point
    try:
        return all(relation.at(point, indices).holds for relation, indices in conditions.at(point))
    except NO_VALUE:
        return False
