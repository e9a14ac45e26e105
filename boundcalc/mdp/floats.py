"""The rationals that floats stand for. Every reading is within a few roundings of its float."""

from collections.abc import Iterator, Sequence
from decimal import ROUND_UP, Decimal
from fractions import Fraction
from functools import lru_cache
from math import inf, isfinite, isqrt, lcm
from typing import Any, NamedTuple

import numpy as np

from boundcalc.numeric.digits import exact_text, short_text
from boundcalc.numeric.numbers import to_fraction
from boundcalc.support.array_files import Written
from boundcalc.support.errors import InputError, shorten

GRID = 10**15  # the common denominator of rows that have no simple reading


class _Format(NamedTuple):
    kind: type
    digits: int  # a decimal this short was typed, not computed
    error: Fraction  # what a little arithmetic leaves on a number of size 1
    row_denominator: int  # the largest that counts as simple, where the row's sum confirms it
    lone_denominator: int  # and where nothing does
    slack: Fraction  # how far from 1 rounding can take a row's sum


_DOUBLE = _Format(float, 12, Fraction(1, 2**51), 10**6, 10**4, Fraction(1, 10**9))
_SINGLE = _Format(np.float32, 6, Fraction(1, 2**23), 1000, 100, Fraction(1, 10**5))
_FLOATS = (float, np.floating)
_INEXACT = (*_FLOATS, Written)
_LONGEST_PRINT = 21  # digits that a program may give a double, as with %.17g or %.20f


def is_masked(value: Any) -> bool:
    """Whether this is QuantEcon's mark of an infeasible action."""
    if isinstance(value, str):
        return value.strip().lower() in ("-inf", "-infinity")
    return isinstance(value, _FLOATS) and bool(value == -inf)


def as_typed(value: Any) -> Fraction | None:
    """The probability, if it needs no reading in a row that sums to 1."""
    if isinstance(value, _INEXACT) and not _is_short(value):
        return None
    try:
        exact = _printed(value) if isinstance(value, _FLOATS) else to_fraction(value)
    except InputError:
        return None
    return exact if 0 <= exact.numerator <= exact.denominator else None


class FloatReader:
    """Reads numbers and rows of probabilities, and keeps account of what it changed."""

    def __init__(self) -> None:
        self._simplified: dict[str, tuple[Fraction, str]] = {}  # the largest change of each kind
        self._rounded_rows, self._rounded_by = 0, Fraction(0)

    def number(self, value: Any, kind: str) -> Fraction:
        """The decimal that a float prints as, unless it is a rounding of a simple fraction."""
        if not isinstance(value, _INEXACT):
            return to_fraction(value)
        printed, meant = _long(value) if isinstance(value, Written) else _lone(value)
        if meant is not printed:
            self._note(kind, value, printed, meant)
        return meant

    def distribution(self, row: Sequence[Any], times: int = 1) -> list[Fraction]:
        """Probabilities that sum to exactly 1, for a row that occurs so many times."""
        printed = [_printed(p) if isinstance(p, _FLOATS) else to_fraction(p) for p in row]
        for value in printed:
            if value.numerator < 0:
                raise InputError(f"the probability {_shown(value)} is negative")
        weights, scale = _over_one_scale(printed)
        total = Fraction(sum(weights), scale)
        if total == 1 and all(_is_short(p) for p in row if isinstance(p, _FLOATS)):
            return printed
        floats = [float(p) for p in row if isinstance(p, _INEXACT)]
        # Single precision is told by the values, since it survives conversion to a list or to JSON.
        single = total < 2 and all(float(np.float32(p)) == p for p in floats)
        formats = [_DOUBLE, _SINGLE] if single else [_DOUBLE]
        if not floats or abs(total - 1) > formats[-1].slack:
            listed = ", ".join(map(_shown, printed[:4])) + (", …" if len(row) > 4 else "")
            raise InputError(f"the probabilities [{listed}] sum to {_shown(total)}, not 1")
        for reading in _readings(row, formats):
            if sum(reading) == 1:
                for given, before, after in zip(row, printed, reading, strict=True):
                    if before != after:
                        self._note("probabilities", given, before, after)
                return reading
        rounded = _on_grid(weights)
        change = max(
            abs(new * scale - old * GRID) for old, new in zip(weights, rounded, strict=True)
        )
        self._rounded_rows += times if change else 0
        self._rounded_by = max(self._rounded_by, Fraction(change, scale * GRID))
        return [Fraction(weight, GRID) for weight in rounded]

    def changes(self) -> list[str]:
        lines = [
            f"Float {kind} were read as simple fractions; the largest change is "
            f"{short_text(change, 2)} ({example})."
            for kind, (change, example) in self._simplified.items()
        ]
        if self._rounded_rows:
            lines.append(
                f"Rows of probabilities ({self._rounded_rows:,}) were rounded to multiples of "
                f"1e-15 that sum to 1; the largest change is {short_text(self._rounded_by, 2)}."
            )
        return lines

    def _note(self, kind: str, given: Any, printed: Fraction, meant: Fraction) -> None:
        change = abs(meant - printed)
        if kind not in self._simplified or change > self._simplified[kind][0]:
            self._simplified[kind] = change, f"{shorten(str(given))} as {exact_text(meant)}"


def _shown(value: Fraction) -> str:
    exact = exact_text(value)
    return exact if len(exact) <= 20 else short_text(value, 17, ROUND_UP)


def _format(value: Any) -> _Format:
    return _SINGLE if isinstance(value, np.float32) else _DOUBLE


@lru_cache(4096, typed=True)
def _printed(value: Any) -> Fraction:
    if not isfinite(value):
        raise InputError(f"{value} is not a finite number")
    return Fraction(Decimal(str(value)))


def _is_short(value: Any) -> bool:
    digits = str(value).partition("e")[0].replace(".", "").strip("-0")
    return len(digits) <= _format(value).digits


@lru_cache(4096, typed=True)
def _lone(value: Any) -> tuple[Fraction, Fraction]:
    """What the float prints as, and what it means."""
    printed, form = _printed(value), _format(value)
    if _is_short(value) or printed.denominator == 1:
        return printed, printed
    # Large floats are coarse, and lie near fractions by chance.
    limit = isqrt(form.lone_denominator**2 // (int(abs(printed)) + 1))
    simple = printed.limit_denominator(max(limit, 1))
    close = 0 < abs(simple - printed) <= form.error * abs(printed)
    return printed, simple if close else printed


def _long(value: Written) -> tuple[Fraction, Fraction]:
    """As `_lone`. It means what is written, unless it spells out a simple number's double."""
    written, double, digits = to_fraction(value), float(value), len(value.as_tuple().digits)
    if digits <= _LONGEST_PRINT and value == Decimal(f"{double:.{digits - 1}e}"):
        printed, meant = _lone(double)
        if meant is not printed or (_is_short(double) and printed.denominator > 1):
            return written, meant
    return written, written


def _readings(row: Sequence[Any], formats: Sequence[_Format]) -> Iterator[list[Fraction]]:
    """The row as short decimals and as simple fractions, at each precision that it may have."""
    for form in formats:
        for read in (_short_decimal, _simple_fraction):
            reading = []
            for p in row:
                value = read(float(p), form) if isinstance(p, _INEXACT) else to_fraction(p)
                if value is None:
                    break
                reading.append(value)
            else:
                yield reading


def _short_decimal(p: float, form: _Format) -> Fraction | None:
    return _printed(form.kind(p)) if _is_short(form.kind(p)) else None


@lru_cache(4096)
def _simple_fraction(p: float, form: _Format) -> Fraction | None:
    simple = Fraction(p).limit_denominator(form.row_denominator)
    # A small probability is not noise, unless even double precision cannot tell it from 0.
    return simple if abs(simple - Fraction(p)) <= (form if simple else _DOUBLE).error else None


def _over_one_scale(row: Sequence[Fraction]) -> tuple[list[int], int]:
    scale = lcm(*{p.denominator for p in row})
    return [p.numerator * (scale // p.denominator) for p in row], scale


def _on_grid(weights: Sequence[int]) -> list[int]:
    """Weights that sum to GRID: round down, then give what is left to those that lost most."""
    total = sum(weights)
    rounded = [weight * GRID // total for weight in weights]
    by_loss = sorted(range(len(weights)), key=lambda i: -(weights[i] * GRID % total))
    for i in by_loss[: GRID - sum(rounded)]:
        rounded[i] += 1
    return rounded
