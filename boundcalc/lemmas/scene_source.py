"""MDPs as a source of points for the search, and what that has seen of a lemma on the way."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from math import prod
from random import Random
from statistics import fmean
from typing import Any, Literal, NamedTuple

from flint import arb, fmpq

from boundcalc.lemmas.anchors import settled
from boundcalc.lemmas.comparisons import Relation
from boundcalc.lemmas.lemma import Lemma, SceneTrial
from boundcalc.lemmas.repair import repaired_trial
from boundcalc.lemmas.scene_draws import DISCOUNTS, draw_scene
from boundcalc.lemmas.scene_moves import neighbour, places, plainer, smaller
from boundcalc.lemmas.scenes import Scene, Shape
from boundcalc.numeric.numbers import to_fmpq
from boundcalc.refute.source_search import Trial

USUAL = Shape(H=8, S=5, A=4)
_MOST_KEPT = 3000

SizeLimits = tuple[int | None, int | None, int | None]  # the most steps, states and actions


class Aim(NamedTuple):
    """What a climb brings down to 0: the gap of one inequality, as a share of some size.

    The easiest way to close the gap itself is to make everything alike, as in p = q.
    """

    relation: Relation
    size: int | Literal["sides", "slack"]  # one of its terms, both sides, or the conditions' slack

    def gap(self, tried: SceneTrial) -> float | None:
        """A tie is passed over: it is mostly a trivial one, and would hide the others."""
        gaps = []
        for each in tried.compared:
            if each.relation is self.relation and each.holds and each.left != each.right:
                if isinstance(self.size, int):
                    size = abs(each.terms[self.size])
                else:
                    size = tried.slack if self.size == "slack" else abs(each.left) + abs(each.right)
                if size > 0:
                    gaps.append(float(arb(abs(each.left - each.right)) / size))
        return min(gaps, default=None)


class SceneSource:
    """Its points are sketches: scenes whose anchors are not settled, nor their conditions met."""

    def __init__(self, lemma: Lemma, limits: SizeLimits) -> None:
        self.lemma = lemma
        self.most = most_of(limits)
        self._named = [to_fmpq(x) for x in sorted(lemma.numbers_named) if 0 < x < 1]
        self.discounts = [*DISCOUNTS, *self._named] if lemma.is_discounted else []
        self.shapes = list(filter(lemma.allows, self._every_shape()))
        self._weights = [_weight(shape, limits) for shape in self.shapes]
        self.aim: Aim | None = None  # there is none while it draws
        self.held: list[tuple[Scene, SceneTrial]] = []  # the first of the random ones that held
        self.met = 0  # the random ones in which the claim held
        self._tested = Counter[Relation]()  # those of them that compared it, with room to fail
        self.strict_tie: Relation | None = None  # one whose sides seemed equal in some scene
        self.too_close = 0  # those in which irrational sides could not be told apart
        self._fullest = max(map(_fullness, self.shapes), default=0)
        self.ratios: dict[Relation, fmpq] = {}  # the largest of its smaller side to its larger
        self._resume = 0

    @property
    def work(self) -> int:
        return self.lemma.work

    @property
    def least_tested(self) -> tuple[Relation, int]:
        """An `if` or an `or` can keep one comparison of a claim from ever being made."""
        relation = min(self.lemma.claim.all, key=self._tested.__getitem__)
        return relation, self._tested[relation]

    @property
    def telling(self) -> int:
        return self.least_tested[1]

    @property
    def mean_size(self) -> float:
        """The entries of a random scene's kernel."""
        return fmean([prod(shape.sizes) * shape.S for shape in self.shapes], self._weights)

    def prefer_tiny(self) -> None:
        """From now on, draw the least shapes: they are cheap, and there a coincidence is likely."""
        self._weights = [
            prod(shape.sizes) ** -2.0 * (1 if shape.A == 1 else 6) for shape in self.shapes
        ]

    def fresh(self, random: Random, count: int) -> Scene:
        [shape] = random.choices(self.shapes, self._weights)
        sketch = draw_scene(random, shape, self.lemma.slots, self.lemma.whole, self._named)
        self.lemma.meter.work += sum(array.size for array in sketch.arrays.values()) // 2
        is_seldom_met = 0 < 2 * self.met < count
        if is_seldom_met and random.random() < 0.5:
            like, _ = random.choice(self.held)  # make it in a way that has met the conditions
            return replace(sketch, anchors=like.anchors, leeway=like.leeway)
        return sketch

    def nudged(self, point: Scene, random: Random) -> Scene:
        while True:
            moved = neighbour(random, point, self.discounts, self.lemma.whole)
            if all(
                size <= most for size, most in zip(moved.shape.sizes, self.most.sizes, strict=True)
            ):
                return moved

    def simpler(self, point: Scene) -> Iterator[Scene]:
        """Smaller ones, and then plainer entries, from the entry that was last made so."""
        yield from smaller(point)
        every = list(places(point))
        for position in [*range(self._resume, len(every)), *range(min(self._resume, len(every)))]:
            self._resume = position
            for candidate in plainer(point, *every[position]):
                if candidate.complexity < point.complexity:
                    yield candidate
        for gamma in self.discounts:
            if point.with_discount(gamma).complexity < point.complexity:
                yield point.with_discount(gamma)

    def family(self, point: Scene) -> Shape:
        return point.shape

    def trial(self, point: Scene) -> Trial:
        tried = self.tried(point)
        if tried.status != "holds":
            return Trial(tried.status)
        self._note_ratios(tried)
        for each in tried.compared:
            if each.is_strict_tie:
                self.strict_tie = each.relation
        if self.aim is None:
            self.met += 1
            if _fullness(point.shape) == self._fullest:
                self._tested.update({each.relation for each in tried.compared})
            self.too_close += any(each.holds is None for each in tried.compared)
            if len(self.held) < _MOST_KEPT:
                self.held.append((point, tried))
        return Trial("holds", self.aim and self.aim.gap(tried))

    def tried(self, sketch: Scene) -> SceneTrial:
        self.lemma.meter.work += 30 + len(sketch.anchors) * (20 + 4 * prod(sketch.shape.sizes))
        return repaired_trial(self.lemma, settled(sketch))

    def aims(self) -> Iterator[Aim]:
        for relation in self.lemma.claim.all:
            terms = len(relation.left) + len(relation.right)
            if relation.direction:
                yield Aim(relation, "sides")
                yield from (Aim(relation, place) for place in range(terms) if terms > 2)
                if self.lemma.conditions.all:
                    yield Aim(relation, "slack")

    def _every_shape(self) -> Iterator[Shape]:
        H, S, A, _ = self.most
        steps = [1] if self.lemma.is_discounted else range(1, H + 1)
        discounts: list[Any] = self.discounts or [None]
        return map(Shape._make, product(steps, range(1, S + 1), range(1, A + 1), discounts))

    def _note_ratios(self, tried: SceneTrial) -> None:
        for each in tried.compared:
            relation = each.relation
            is_upper = relation.direction == 1
            low, high = (each.left, each.right) if is_upper else (each.right, each.left)
            if relation.direction and low > 0 and high > 0:
                ratio = fmpq(1) * low / high
                ratio = ratio.lower().fmpq() if isinstance(ratio, arb) else ratio
                self.ratios[relation] = max(ratio, self.ratios.get(relation, ratio))


def most_of(limits: SizeLimits) -> Shape:
    H, S, A = limits
    return Shape(H or USUAL.H, S or USUAL.S, A or USUAL.A)


def _fullness(shape: Shape) -> int:
    """With one state, action or step, few slips can show."""
    return sum(size > 1 for size in shape.sizes)


def _weight(shape: Shape, limits: SizeLimits) -> float:
    """Mostly 2 of each, since most slips show there, and soon. A raised size is drawn more."""
    weight = 1.0
    for size, raised, at_three in zip(shape.sizes, limits, (0.8, 0.45, 0.35), strict=True):
        if size <= 3:
            weight *= {1: 0.35, 2: 1, 3: at_three}[size]
        else:
            weight *= 1 / (raised - 3) if raised else at_three / (5 * (size - 3))
    return weight
