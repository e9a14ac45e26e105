"""How large an imported MDP may be. docs/mdps.md states the main limits."""

from collections.abc import Iterable
from fractions import Fraction
from math import lcm

from boundcalc.numeric.digits import short_text
from boundcalc.numeric.numbers import to_fraction
from boundcalc.support.errors import InputError, blaming, shorten

MAX_HORIZON = 10_000
MAX_ENTRIES = 10**7  # of one array
MAX_OUTCOMES = 500_000  # non-zero probabilities
MAX_VALUE_DIGITS = 100_000
MAX_WORK = 10**8  # outcomes × H × (1 + digits/500)
MAX_TABLE_DIGITS = 2 * 10**8  # of a discounted Q*
MAX_EVALUATION = 2 * 10**10  # (states left after the sparse eliminations)² × digits

HORIZON = "give a horizon in place of the discount"


def at_most(what: str, size: int, limit: int, remedy: str = "") -> None:
    if size > limit:
        shown = f"{size:,}" if size < 10**15 else short_text(size)
        advice = f"; {remedy}" if remedy else ""
        raise InputError(f"{what} is {shown}, above the limit of {limit:,}{advice}")


def whole(name: str, value: object, least: int, most: int | None = None) -> int:
    """A user's value as an integer within its range."""
    if type(value) is int and value >= least and most is None:
        return value
    with blaming(name):
        number = to_fraction(value)
    if number.denominator != 1 or number < least:
        shown = shorten(short_text(number, 20))
        raise InputError(f"{name} = {shown}, but it must be a whole number, at least {least}")
    if most is not None:
        at_most(name, int(number), most)
    return int(number)


def read_horizon(value: object) -> int:
    if value is None:
        raise InputError("the horizon is missing; give it as in H=20")
    return whole("H", value, 1, MAX_HORIZON)


def discount(value: Fraction) -> Fraction:
    if not 0 <= value <= 1:
        raise InputError(f"it is {short_text(value, 20)}, but it must lie in [0, 1]")
    return value


def common_denominator(values: Iterable[Fraction]) -> int:
    """Stops as soon as it is too long, where `lcm` of them all could take hours."""
    common = 1
    for denominator in {value.denominator for value in values}:
        common = lcm(common, denominator)
        at_most("the number of digits in a common denominator", digits(common), 5000)
    return common


def digits(number: int) -> int:
    return number.bit_length() * 30103 // 100_000 + 1
