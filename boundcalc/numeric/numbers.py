"""Exact numbers from users' values."""

import re
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real

from flint import fmpq

from boundcalc.support.errors import InputError, shorten

Value = int | float | Fraction | Decimal | str

MAX_DIMENSION = 50  # of a vector or a matrix in a claim
MAX_DIGITS = 20_000
MAX_MAGNITUDE_BITS = (10**MAX_DIGITS).bit_length()
SIZE_LIMIT = f"numbers must lie between 1e-{MAX_DIGITS} and 1e{MAX_DIGITS} in size"

DECIMAL = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
_NUMBER = re.compile(rf"\s*([+-]?{DECIMAL})\s*(?:/\s*({DECIMAL})\s*)?")


def to_fraction(value: object) -> Fraction:
    """The number that was meant: a float counts as the decimal it prints as, so 0.1 is 1/10."""
    if isinstance(value, Rational) and not isinstance(value, bool):
        # int() first: NumPy's integers would wrap around.
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, Real | Decimal | str) and (match := _NUMBER.fullmatch(str(value))):
        numerator, denominator = (_decimal(part) for part in match.groups("1"))
        if denominator:
            return numerator / denominator
    # A container may be too deep, or hold too long an integer, for repr.
    shown = f"a {type(value).__name__}" if isinstance(value, list | dict) else shorten(repr(value))
    raise InputError(f"{shown} is not a finite number")


def _decimal(text: str) -> Fraction:
    if text.isdigit() and len(text) < 100:  # the usual case
        return Fraction(int(text))
    exponent = text.lower().partition("e")[2].lstrip("+-0")
    if (
        len(text) > 2 * MAX_DIGITS
        or len(exponent) > 6
        or abs(Decimal(text).adjusted()) > MAX_DIGITS
    ):
        raise InputError(f"{shorten(text, 30)} is out of range: {SIZE_LIMIT}")
    return Fraction(Decimal(text))


def to_fmpq(value: Fraction | int) -> fmpq:
    return fmpq(value) if type(value) is int else fmpq(value.numerator, value.denominator)


def from_fmpq(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))
