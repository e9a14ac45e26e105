"""How a lemma's effort is spent: on random scenes, on tiny ones, on climbs, and on shrinking.

Floats only steer this. Whether a claim fails is decided exactly.
"""

from collections import Counter
from math import prod
from operator import attrgetter
from typing import NamedTuple

from boundcalc.lemmas.lemma import Lemma, SceneTrial
from boundcalc.lemmas.scene_moves import longer, smaller
from boundcalc.lemmas.scene_source import Aim, SceneSource, SizeLimits
from boundcalc.lemmas.scenes import Scene
from boundcalc.refute.source_search import SourceSearch, Status

# The work that is allowed for each example that is asked for, on scenes of the usual size.
_DRAWING, _TINY, _CLIMBING = 550, 400, 1550
_USUAL_SIZE = 45
_SHRINKING = 300_000
_STRETCH = 50  # steps in which a climb must make a real gain, if it is to go on
_TIGHT = 1e-3  # a climb that comes this near without failing has found where the claim is tight


class Miss(NamedTuple):
    gap: float
    sketch: Scene


class LemmaSearch:
    """`drawn` counts the random scenes by status, and `climbed` the further ones."""

    def __init__(self, lemma: Lemma, limits: SizeLimits, seed: int) -> None:
        self.source = SceneSource(lemma, limits)
        self.search = SourceSearch(self.source, seed)
        self.drawn, self.climbed = Counter[Status](), 0

    def run(self, examples: int) -> SceneTrial | None:
        """A scene at which the claim fails, or else one at which it is undefined, shrunk."""
        source, search = self.source, self.search
        if not source.shapes:
            return None
        unit = round(examples * max(1, source.mean_size / _USUAL_SIZE))
        self._draw(examples, unit)
        self.drawn = search.counts.copy()
        limit = unit * (_DRAWING + _TINY + _CLIMBING)
        limit = max(limit, source.work + unit * (_TINY + _CLIMBING) // 3)
        source.prefer_tiny()
        search.scatter(4 * examples, unit * _TINY)
        self._climb_all(limit)
        if source.lemma.conditions.all and source.aim is None:
            # There was nothing to climb, and conditions often make a failure rare.
            search.scatter(8 * examples, limit - source.work)
        self.climbed = search.counts["holds"] - self.drawn["holds"]
        found = search.failure or (search.undefined and search.undefined[0])
        if found is None:
            return None
        # First with its anchors, which keep it failing as it changes, and then entry by entry.
        sketch = search.shrunk(found, _SHRINKING)
        return source.tried(search.shrunk(source.tried(sketch).scene, _SHRINKING))

    def _draw(self, examples: int, unit: int) -> None:
        source, search = self.source, self.search
        while source.met < examples and search.failure is None:
            is_short = (
                source.telling < examples // 8 and not search.undefined
            )  # slow, or seldom met
            if source.work > unit * (_DRAWING + _CLIMBING if is_short else _DRAWING):
                return
            search.scatter(1, unit * _DRAWING)

    def _climb_all(self, limit: int) -> None:
        source, random = self.source, self.search.random
        starts = {aim: misses for aim in source.aims() if (misses := self._misses(aim))}
        # An aim that random scenes already bring near 0 tells little of where a failure lies.
        weights = [0.05 + min(_lowest_decile(misses), 0.5) for misses in starts.values()]
        summits: dict[Aim, list[Miss]] = {aim: [] for aim in starts}
        while starts and self.search.failure is None and source.work < limit:
            [aim] = random.choices(list(starts), weights)
            source.aim = aim
            # The best of a few, so that the climbs start in different places. Small scenes are
            # quick and have few wrong turns, so they get more of the climbs.
            among = starts[aim][: 1 + len(starts[aim]) // random.choice([1, 1, 3, 8])]
            few = random.choices(among, k=random.choice([3, 10, 30]))
            if summits[aim] and random.random() < 0.25:
                few = random.choices(summits[aim], k=3)
            summit = self._climb(min(few, key=attrgetter("gap")), limit)
            if summit.gap > _TIGHT:
                summits[aim].append(summit)

    def _misses(self, aim: Aim) -> list[Miss]:
        """The smallest first."""
        held = sorted(self.source.held, key=lambda each: prod(each[0].shape.sizes))
        gaps = ((aim.gap(tried), sketch) for sketch, tried in held)
        return [Miss(gap, sketch) for gap, sketch in gaps if gap is not None]

    def _climb(self, here: Miss, limit: int) -> Miss:
        """It sheds what it can do without, wanders nearer, and tries long horizons if stuck."""
        source, search = self.source, self.search

        def moves_to(sketch: Scene) -> bool:
            nonlocal here
            gap = search.visit(sketch).gap if search.failure is None else None
            is_larger = sum(sketch.shape.sizes) > sum(here.sketch.shape.sizes)
            if gap is None or gap > here.gap or (gap == here.gap and is_larger):
                return False
            here = Miss(gap, sketch)
            return True

        while any(map(moves_to, smaller(here.sketch))):
            pass
        idle, milestone = 0, here.gap
        while idle < _STRETCH and search.failure is None and source.work < limit:
            moves_to(source.nudged(here.sketch, search.random))
            idle += 1
            if idle == _STRETCH:
                for sketch in longer(here.sketch, source.most.H, source.discounts):
                    moves_to(sketch)
            has_gained = here.gap < 0.95 * milestone or 0 < 1.25 * (1 - milestone) < 1 - here.gap
            if has_gained and here.gap > _TIGHT:
                idle, milestone = 0, here.gap
        return here


def _lowest_decile(misses: list[Miss]) -> float:
    return sorted(miss.gap for miss in misses)[len(misses) // 10]
