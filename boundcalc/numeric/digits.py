"""Exact numbers as text, in full or rounded to one side."""

from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from enum import StrEnum
from fractions import Fraction

from flint import fmpz


class Side(StrEnum):
    """What kind of bound a number is, and so which way it may be rounded."""

    UPPER = "upper"
    LOWER = "lower"

    @property
    def rounding(self) -> str:
        return ROUND_CEILING if self is Side.UPPER else ROUND_FLOOR

    @property
    def sign(self) -> str:
        return "≤" if self is Side.UPPER else "≥"


def exact_text(value: Fraction | int) -> str:
    """A terminating decimal if there is one, else p/q. Python's limit on digits does not apply."""
    numerator, denominator = value.numerator, value.denominator
    twos = (denominator & -denominator).bit_length() - 1
    fives = round((denominator >> twos).bit_length() / 2.321928 - 0.3)
    if denominator != 5**fives << twos:
        return f"{fmpz(numerator)}/{fmpz(denominator)}"
    places = max(twos, fives)
    return format(Decimal(f"{fmpz(numerator * 10**places // denominator)}e-{places}"), "f")


def significant(value: Fraction | int, digits: int, rounding: str = ROUND_CEILING) -> Decimal:
    """`value` to so many significant digits; rounded up unless told otherwise."""
    context = Context(prec=digits, rounding=rounding, Emin=MIN_EMIN, Emax=MAX_EMAX)
    quotient = context.divide(Decimal(value.numerator), Decimal(value.denominator))
    return quotient.normalize(context)


def short_text(value: Fraction | int, digits: int = 3, rounding: str = ROUND_CEILING) -> str:
    """`significant` as text: 0.00167, 19600 or 6.71e24."""
    return decimal_text(significant(value, digits, rounding))


def decimal_text(number: Decimal) -> str:
    plain = -5 < number.adjusted() < 6
    return format(number, "f") if plain else format(number, "e").replace("e+", "e")


def grouped(count: int) -> str:
    """An integer in full, with thousands separators."""
    return format(Decimal(count), ",")
