"""The points that a search tries: random ones, their neighbours, and simpler ones."""

from collections.abc import Iterator
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN
from itertools import product
from random import Random
from typing import NamedTuple

from flint import fmpq

from boundcalc.kernel.domain import Domain, Extent, Point
from boundcalc.numeric.digits import significant
from boundcalc.numeric.numbers import from_fmpq, to_fmpq

# A point draws all its values within so many powers of ten of 1, or of an edge.
_SPREADS = (0, 1, 1, 2, 4, 8, 16, 40, 100)
_SHARES = (0, 0, 0.3, 0.7)  # of a point's values that are small integers, or on an edge
_TRIES = 20  # for a value within its limits
_DIGITS = 36
_LONGEST_BITS = 5000
_TEN = fmpq(10)
PLAIN = [
    fmpq(text)
    for text in "1 2 0 3 4 5 -1 -2 1/2 1/4 1/10 10 1/5 3/10 6 7 8 9 3/2 20 100 1/100".split()
]


class _Habits(NamedTuple):
    """How all the values of one point are drawn."""

    spread: int
    small: float  # the share of small integers
    on_edge: float


class Sampler:
    def __init__(self, domain: Domain, seed: int) -> None:
        self.domain = domain
        self.random = Random(seed)
        self._fixed = {
            name: domain.inner_range(name, {})
            for name in domain.variables
            if not domain.follows_others(name)
        }
        # x <= 1e300 fails only past its own number, wherever that lies.
        sides = [side for link in domain.claim.statement.links for side in (link.left, link.right)]
        numbers = {each.value for side in sides for each in side.walk() if each.is_number}
        self._landmarks = sorted(map(to_fmpq, numbers)) or PLAIN

    def fresh(self) -> Point:
        spread = self.random.choice(_SPREADS)
        habits = _Habits(spread, self.random.choice(_SHARES), self.random.choice(_SHARES))
        point: Point = {}
        for name in self.domain.order:
            point[name] = self._draw(name, self._range(name, point), habits)
        return point

    def moved(self, point: Point, name: str, value: fmpq) -> Point:
        """`point` with one value changed, and any that now passes a limit put on that limit."""
        moved: Point = {}
        for other in self.domain.order:
            wanted = value if other == name else point[other]
            moved[other] = _clamped(wanted, self._range(other, moved))
        return moved

    def stepped(self, point: Point, name: str, step: fmpq) -> Point:
        """`point` with one value larger or smaller in size, by a factor of 1 + |step|."""
        value = point[name]
        factor = 1 + step if step > 0 else 1 / (1 - step)
        target = value * factor if value else step
        if name in self.domain.claim.integers:
            target = fmpq(target.ceil() if target > value else target.floor())
        return self.moved(point, name, rounded_to(target, _DIGITS))

    def simplifications(self, point: Point, name: str) -> Iterator[Point]:
        """Points with a simpler `name`: alone, or with its product or ratio with another kept."""
        old = point[name]
        yield from (self.moved(point, name, value) for value in simpler(old))
        plain = self.moved(point, name, fmpq(1))
        if old and plain[name] not in (0, old):
            for other, power in product(self.domain.order, (1, -1)):
                if other != name:
                    value = point[other] * (old / plain[name]) ** power
                    yield self.moved(plain, other, rounded_to(value, 2))

    def _range(self, name: str, known: Point) -> Extent:
        if name in self._fixed:
            return self._fixed[name]
        low, high = self.domain.inner_range(name, known)
        return _usable(low), _usable(high)

    def _draw(self, name: str, limits: Extent, habits: _Habits) -> fmpq:
        is_whole = name in self.domain.claim.integers
        for _ in range(_TRIES):
            value = self._candidate(limits, habits, is_whole)
            if is_whole:
                value = fmpq(value.ceil())
            if value == _clamped(value, limits):
                break
        return _clamped(value, limits)

    def _candidate(self, limits: Extent, habits: _Habits, is_whole: bool) -> fmpq:
        """A value that may lie outside the limits."""
        random, (low, high) = self.random, limits
        edges = [(edge, inward) for edge, inward in ((low, 1), (high, -1)) if edge is not None]
        kind, two_digits = random.random(), random.randint(10, 99)
        size = two_digits * _TEN ** random.randint(-habits.spread - 2, habits.spread - 1)
        if edges and random.random() < habits.on_edge:
            edge, inward = random.choice(edges)
            # An edge may be open, so a point just inside it is tried as well.
            is_inside = random.randint(0, 1) == 1 and not is_whole
            return edge + inward * min(size, 1 / size) / 1000 if is_inside else edge
        if random.random() < habits.small:
            largest = random.choice((2, 4, 12))
            return fmpq(random.randint(-3, largest))
        if kind < 0.15:
            return random.choice(PLAIN)
        if kind < 0.22:
            return random.choice(self._landmarks) * (1 + size * random.randint(-1, 1))
        if kind < 0.5 or not edges:
            return size * random.choice((1, -1))
        if kind < 0.65 and low is not None and high is not None:
            return low + (high - low) * fmpq(random.randint(1, 9999), 10000)
        edge, inward = random.choice(edges)
        unit = abs(edge) if kind < 0.8 and edge else 1
        return edge + inward * size * unit


def complexity(value: fmpq) -> int:
    """Smaller for a value that is easier to read."""
    if value in PLAIN:
        return PLAIN.index(value)
    decimal = significant(from_fmpq(value), 200)
    digits = decimal.as_tuple().digits
    length = min(len(digits), (value.p * value.q).bit_length())
    return 30 * length + 10 * abs(decimal.adjusted()) + digits[0]


def simpler(value: fmpq) -> list[fmpq]:
    """Values that are easier to read than `value`, the easiest first."""
    if value in PLAIN:
        return PLAIN[: PLAIN.index(value)]
    power = significant(from_fmpq(value), 1).adjusted()
    # The powers of ten on the way from 1 to the value: the first few, and then eighths of the way.
    distances = {*range(min(abs(power), 12) + 1), *(abs(power) * k // 8 for k in range(9))}
    ten = _TEN if power > 0 else 1 / _TEN
    sign = 1 if value > 0 else -1
    scales = [sign * ten**distance for distance in distances]
    rounded = [
        rounded_to(value, digits, way)
        for digits in (*range(1, 21), 25, 30, 40, 60)
        for way in (ROUND_FLOOR, ROUND_CEILING)
    ]
    candidates = {*PLAIN, *rounded, *(k * scale for scale in scales for k in (1, 2, 5))}
    ranked = sorted((complexity(each), each) for each in candidates)
    own = complexity(value)
    return [each for rank, each in ranked if rank < own]


def rounded_to(value: fmpq, digits: int, way: str = ROUND_HALF_EVEN) -> fmpq:
    return fmpq(*significant(from_fmpq(value), digits, way).as_integer_ratio())


def _clamped(value: fmpq, limits: Extent) -> fmpq:
    low, high = limits
    if low is not None and value < low:
        return low
    return high if high is not None and value > high else value


def _usable(edge: fmpq | None) -> fmpq | None:
    return edge if edge is not None and edge.height_bits() < _LONGEST_BITS else None
