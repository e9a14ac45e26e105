"""The one search for a least value: where a goal first holds, and from where it holds for good.

A ceiling in a bound makes it jump now and then, and ln(m)/m is small at m = 1. So points only
propose an answer. A range is set aside only on the evidence of an interval evaluation over all of
it. The search sees integers, the steps of an `Axis`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import suppress
from math import isqrt
from typing import NamedTuple

from boundcalc.numeric.crossing import middle
from boundcalc.output.text import letter
from boundcalc.solving.axis import Axis
from boundcalc.solving.figures import value_text
from boundcalc.support.errors import UndecidedError

GAVE_UP = "the search ran out of effort before ruling all out"

_NARROW = 9  # a range is narrow if it is 2 to this power times smaller than its steps
_SHORT = 1000  # halving so few steps is as quick as any cleverer way
_HOPELESS = 24  # ranges 2 to this power times narrower than the way left can never cover it
_NEIGHBOURS = 8
_STRIDES = [4**power for power in range(1, 33)]

Span = tuple[int, int]  # the steps from one to the other, both included


class Searchable(ABC):
    """A goal, as a function of the step. `end` is the last step that its conditions allow."""

    axis: Axis
    end: int

    @abstractmethod
    def over(self, low: int, high: int) -> bool | None:
        """True if it holds at all these steps, False if at none, and None if that is not known."""

    @abstractmethod
    def attempts(self, step: int, onward: bool) -> Iterator[int]:
        """As many as the effort allows, for the steps before this one or for those `onward`."""

    def at(self, step: int) -> bool | None:
        return self.over(step, step)

    def proposal(self) -> int | None:
        """A step at which it holds, and before which it does not; found by points alone."""
        return turning_point(self.axis, self.at)

    def crossing(self, fails: int, holds: int) -> int:
        """The same, between two steps."""
        return _bisected(self.at, fails, holds)

    def spans(self, crossing: int, end: int) -> list[Span]:
        """What is left to check between a crossing and an end. The span at the end comes last."""
        if end > crossing:
            return [(crossing + 1, end)]
        spans = [(crossing - 1, crossing - 1), (end, crossing - 2)]
        return [(low, high) for low, high in spans if end <= low <= high]

    def reaches(self, low: int, high: int) -> bool:
        """Whether there is any hope of deciding so many steps."""
        return True

    def fills_gap(self, step: int) -> bool:
        """Whether its verdict at this step stands for the values up to the next step too."""
        return True


class Found(NamedTuple):
    """Steps. With no `step`, `is_least` says that every one was ruled out."""

    step: int | None
    is_least: bool  # no smaller step would do, in the sense that was asked
    first: int | None = None  # it holds here, and nowhere before
    threshold: int | None = None  # it holds from here to the end
    fails_at: int | None = None  # a later step than the answer that fails


def least(goal: Searchable, first: bool = False) -> Found:
    """The step from which the goal holds for good. With `first` or without one, where it starts."""
    crossing = goal.proposal()
    earliest, is_first = _earliest(goal, crossing)
    if earliest is None:
        return Found(None, is_first)
    if crossing is None or crossing > goal.end:
        crossing = earliest
    latest, is_lasting = _latest(goal, crossing)
    fails_at = None
    if not is_lasting:
        latest = latest if latest is None or latest == crossing else _past_ties(goal, latest)
        latest, fails_at = _by_points(goal, crossing if latest is None else latest, _onward)
    shown = {"first": earliest if is_first else None, "threshold": latest if is_lasting else None}
    if latest == earliest or latest is None:
        return Found(earliest, is_first, fails_at=fails_at, **shown)
    if first:
        return Found(earliest, is_first, fails_at=latest - 1, **shown)
    return Found(latest, goal.at(latest - 1) is False, **shown)


def onward_from(goal: Searchable, step: int) -> Found:
    """What can be said of the steps after one that holds, and that was chosen in another way."""
    latest, is_lasting = _latest(goal, step)
    if is_lasting and latest == step:
        return Found(step, is_least=False, threshold=step)
    if latest is None:
        return Found(step, is_least=False, fails_at=_by_points(goal, step, _onward)[1])
    return Found(step, is_least=False, fails_at=latest - 1 if latest > step else None)


def guessed(goal: Searchable, first: bool = False) -> Found:
    """By points alone, for when ranges would cost too much. They do see past a dip at the start."""
    crossing = goal.proposal()
    if crossing is None:
        return Found(None, is_least=False)
    latest: int | None = crossing
    fails_at = None
    if crossing <= _SHORT and not first:
        latest, fails_at = _by_points(goal, crossing, lambda m: [m << k for k in (1, 2, 4, 16, 64)])
    step = latest or crossing
    earliest = crossing if crossing == goal.axis.start else None
    return Found(step, step == earliest, earliest, fails_at=fails_at)


def caution(unknown: str, goal: Searchable, found: Found) -> list[str]:
    """Users round an answer, so they must be told where that is not safe."""
    if found.step == found.threshold:
        return []

    def shown(step: int) -> str:
        return value_text(goal.axis.value(step))

    unknown = letter(unknown)
    others = "larger" if goal.axis.direction == "least" else "smaller"
    why = f"the {others} ones could not all be checked"
    if found.fails_at is not None:
        why = f"{unknown} = {shown(found.fails_at)} fails the goal"
    note = f"Use exactly this {unknown}: {why}."
    if found.threshold is not None:
        note += f" It holds for good from {shown(found.threshold)}."
    return [note]


def turning_point(axis: Axis, holds: Callable[[int], bool | None]) -> int | None:
    """A step that holds while the one before does not, by a ladder of steps and then by halving."""
    best = next((step for step in axis.ladder if holds(step)), None)
    if best is None:
        return None
    for step in sorted((step for step in axis.ladder if step < best), reverse=True):
        if not holds(step):
            return _bisected(holds, step, best)
        best = step
    return best


def _bisected(holds: Callable[[int], bool | None], before: int, after: int) -> int:
    while after - before > 1:
        step = _middle(before + 1, after)
        before, after = (before, step) if holds(step) else (step, after)
    return after


def _earliest(goal: Searchable, crossing: int | None) -> tuple[int | None, bool]:
    """The first step that holds, from the start up; and whether all before it surely fail."""
    start, sure = goal.axis.start, True
    if crossing == start:
        return crossing, True
    if not goal.reaches(start, goal.axis.end if crossing is None else crossing):
        return crossing, False
    waiting = [(start, goal.axis.end)] if crossing is None else goal.spans(crossing, start)
    for _ in goal.attempts(crossing or 1, onward=False):
        if not waiting:
            break
        low, high = waiting.pop()
        holds = goal.over(low, high)
        if holds:
            return low, sure
        if low == high:
            sure &= holds is False and goal.fills_gap(low)
        elif holds is None and _is_narrow(low, high) and goal.at(high):
            crossing = goal.crossing(low - 1, high)
            waiting = goal.spans(crossing, low) if crossing > low else []
        elif holds is None:
            split = _split(low, high, crossing)
            waiting += [(split + 1, high), (low, split)]
    return crossing, sure and not waiting


def _latest(goal: Searchable, crossing: int) -> tuple[int | None, bool]:
    """The step after the last that fails, from the end down; and whether all after it surely hold.

    There is none if the goal still fails at the end.
    """
    if not goal.reaches(crossing, goal.end):
        return crossing, False
    waiting = goal.spans(crossing, goal.end) if crossing < goal.end else []
    latest, sure = crossing, True
    with suppress(UndecidedError):
        for _ in goal.attempts(crossing, onward=True):
            if not waiting:
                return latest, sure
            low, high = waiting.pop()
            holds = goal.over(low, high)
            if holds is False or (holds is None and _is_narrow(low, high) and not goal.at(low)):
                if goal.axis.is_at_a_cap(high) or (high == goal.end and not goal.at(high)):
                    return None, False
                latest = high + 1 if holds is False else goal.crossing(low, high + 1)
                waiting = goal.spans(latest, high) if latest < high else []
            elif low == high:
                sure &= holds is True and goal.fills_gap(low)
            elif holds is None and high - low <= (low - latest) >> _HOPELESS:
                break
            elif holds is None:
                split = _split(low, high, latest)
                waiting += [(low, split), (split + 1, high)]
    return latest, False


def _past_ties(goal: Searchable, step: int) -> int | None:
    """The step after a failure may be a tie that cannot be decided, and so is no answer."""
    near = range(step, min(step + _NEIGHBOURS, goal.end + 1))
    return next((each for each in near if goal.at(each)), None)


def _by_points(
    goal: Searchable, crossing: int, onward: Callable[[int], list[int]]
) -> tuple[int | None, int | None]:
    """A crossing after which no step that is tried fails; or else None, and a step that fails."""

    def tried(start: int) -> dict[int, bool | None]:
        steps = sorted({step for step in onward(start) if step < goal.end} | {goal.end} - {start})
        verdicts = {}
        with suppress(UndecidedError):
            for step, _ in zip(steps, goal.attempts(start, onward=True), strict=False):
                verdicts[step] = goal.at(step)
        return verdicts

    verdicts = tried(crossing)
    failing = [step for step, holds in verdicts.items() if holds is False]
    if not failing:
        return crossing, None
    holding = [step for step, holds in verdicts.items() if holds and step > failing[-1]]
    if holding:
        later = goal.crossing(failing[-1], holding[0])
        if False not in tried(later).values() and not goal.axis.is_at_a_cap(later):
            return later, None
    return None, failing[0]


def _onward(step: int) -> list[int]:
    return [step + distance for distance in (*range(1, _NEIGHBOURS), *_STRIDES)]


def _is_narrow(low: int, high: int) -> bool:
    """Such a range holds a tooth or two, whose edge points find faster than ranges would."""
    return _SHORT < high - low < abs(low) >> _NARROW


def _split(low: int, high: int, crossing: int | None) -> int:
    """Near a crossing, a range can be decided if it is not much wider than it is far from there."""
    if crossing is None or low <= crossing <= high:
        return _middle(low, high)
    near, far = sorted((abs(low - crossing), abs(high - crossing)))
    if far > abs(crossing):
        return _middle(low, high)
    distance = isqrt(near * far)
    return min(high - 1, crossing + distance if low > crossing else crossing - distance)


def _middle(low: int, high: int) -> int:
    """A step from low to high - 1: halfway in size while the range is wide, on either side of 0."""
    if low > 0:
        return middle(low, high)
    if high > 0:
        return 0
    return -middle(1 - high, 1 - low)
