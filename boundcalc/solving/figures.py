"""The numbers of an answer, as text."""

from decimal import ROUND_HALF_EVEN
from fractions import Fraction

from boundcalc.numeric.digits import Side, grouped, short_text, significant

RADIUS_DIGITS = 6  # of an R that may be chosen, and of one that is printed


def about(name: str, value: Fraction | int) -> str:
    sign = "=" if significant(value, RADIUS_DIGITS) == value else "≈"
    return f"{name} {sign} {short_text(value, RADIUS_DIGITS, ROUND_HALF_EVEN)}"


def bound_text(value: Fraction, side: Side) -> str:
    whole = value.denominator == 1 and abs(value) < 10**12
    return f"{side.sign} {grouped(int(value)) if whole else short_text(value, 6, side.rounding)}"


def value_text(value: int | Fraction) -> str:
    """In full, since a rounded value need not meet the goal."""
    is_count = abs(Fraction(value)) < (10**60 if isinstance(value, int) else 10**6)
    return grouped(int(value)) if is_count and value.denominator == 1 else short_text(value, 2000)
