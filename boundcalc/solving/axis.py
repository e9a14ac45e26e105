"""The values that an unknown may take, numbered so that one search over integers serves all."""

from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR
from fractions import Fraction
from functools import cached_property, lru_cache
from math import floor

from boundcalc.numeric.digits import significant
from boundcalc.output.text import letter
from boundcalc.solving.figures import value_text
from boundcalc.solving.question import Direction

MAX_M_DIGITS = 1000
MAX_M = 10**MAX_M_DIGITS
DIGITS = 12  # of a real value

_TINY = Fraction(1, MAX_M)
_LEAST_MANTISSA = 10 ** (DIGITS - 1)
_PER_DECADE = 9 * _LEAST_MANTISSA
_POWERS = [10**2**k for k in range(10)]


@dataclass(frozen=True)
class Axis:
    """Whole numbers, or reals of 12 digits, from 1e-1000 to 1e1000 in size; 0 too if `signed`.

    Each value has a *step*, an integer. Neighbours have consecutive steps, and the better value has
    the smaller step, so that the greatest value is sought as the least step.
    """

    direction: Direction = "least"
    whole: bool = True
    signed: bool = False

    def value(self, step: int) -> int | Fraction:
        number = step if self.direction == "least" else -step
        if self.whole:
            return number
        if number == 0:
            return Fraction(0)
        decade, offset = divmod(abs(number) - 1, _PER_DECADE)
        size = Fraction((_LEAST_MANTISSA + offset) * 10**decade, _LEAST_MANTISSA * MAX_M)
        return size if number > 0 else -size

    def step(self, value: int | Fraction) -> int:
        """That of the value, or else of the nearest better one."""
        number = Fraction(value if self.direction == "least" else -value)
        if self.whole:
            return floor(number)
        if abs(number) < _TINY:
            return 0 if number >= 0 else -1
        size = significant(abs(number), DIGITS, ROUND_FLOOR if number > 0 else ROUND_CEILING)
        mantissa = int(Fraction(size) / Fraction(10) ** size.adjusted() * _LEAST_MANTISSA)
        step: int = (size.adjusted() + MAX_M_DIGITS) * _PER_DECADE + mantissa - _LEAST_MANTISSA + 1
        return step if number > 0 else -step

    @cached_property
    def ladder(self) -> list[int]:
        """The steps of a few values that span it, the plainest value first."""
        sizes: list[int | Fraction] = []
        for size in (1, 2, 4, *_POWERS, MAX_M):
            sizes += [size] if self.whole or size == 1 else [size, Fraction(1, size)]
        signs = (1, -1) if self.signed else (1,)
        values = [sign * size for size in sizes for sign in signs]
        return [self.step(value) for value in ([0, *values] if self.signed else values)]

    @cached_property
    def start(self) -> int:
        return min(self.ladder)

    @cached_property
    def end(self) -> int:
        return max(self.ladder)

    def is_open_end(self, step: int) -> bool:
        """Whether the values that are better than this one lie past the limits on size."""
        better = -1 if self.direction == "least" else 1
        return self.value(step) in (better * MAX_M, -better * _TINY)

    def is_at_a_cap(self, step: int) -> bool:
        """Whether its value is within a factor of 10 of the limits on size, which nobody chose."""
        size = abs(Fraction(self.value(step)))
        return size * 10 > MAX_M or 0 < size < 10 * _TINY


SIZES = Axis()  # those of m


@lru_cache
def described(axis: Axis, unknown: str, end: int) -> str:
    """Its values up to a step, such as: whole n from 1 to 1e1000."""
    low, high = sorted(map(axis.value, (axis.start, end)))
    kind = "whole" if axis.whole else "real"
    return f"{kind} {letter(unknown)} from {value_text(low)} to {value_text(high)}"
