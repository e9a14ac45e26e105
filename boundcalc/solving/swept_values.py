"""What a swept parameter is given: lists such as 0.1,0.05 and ranges such as 0.01..1:5."""

import re
from collections.abc import Iterable, Iterator
from decimal import MAX_EMAX, MIN_EMIN, ROUND_HALF_EVEN, Context, Decimal, localcontext
from itertools import pairwise
from numbers import Rational

from boundcalc.compute.program import bound_on
from boundcalc.expr.symbolic_input import as_text
from boundcalc.expr.syntax import parse
from boundcalc.numeric.digits import decimal_text, exact_text, significant
from boundcalc.numeric.numbers import to_fraction
from boundcalc.support.errors import InputError, blaming, shorten

MAX_POINTS = 10_000
_SHORT_RUN = 25  # a range of so few whole numbers has them all
_DIGITS = 40
_TOO_MANY = f"a parameter may have at most {MAX_POINTS:,} values"

# Two dots before a slash are a folder.
_DOTS = re.compile(r"\.\.(?![/\\])")
_RANGE = re.compile(r"([^:]+?)\.\.([^.:][^:]*)(?::\s*([0-9]{1,9}))?(?::\s*(log|lin|linear))?")


class Listed:
    """One parameter's values. Their number is known before a range's points are worked out."""

    def __init__(self, name: str, value: object, is_integer: bool, default_points: int) -> None:
        many = isinstance(value, Iterable) and not isinstance(value, str)
        self._parts: dict[str, str | _Range] = {}
        with blaming(name):
            for given in value if many else [value]:  # type: ignore[attr-defined]
                for item in _split(given) if isinstance(given, str) else [_value_text(given)]:
                    is_range = _DOTS.search(_outside_brackets(item))
                    self._parts[item] = (
                        _Range(item, is_integer, default_points) if is_range else item
                    )
                    if len(self._parts) > MAX_POINTS:
                        raise InputError(_TOO_MANY)
            self.size = sum(1 if isinstance(p, str) else p.size for p in self._parts.values())
            if not 0 < self.size <= MAX_POINTS:
                raise InputError(_TOO_MANY if self.size else "the list is empty")
        self.text = ", ".join(self._parts)

    def items(self) -> list[str]:
        """Each value as the text that is both shown and solved for, without repeats."""
        parts = (
            [part] if isinstance(part, str) else part.points() for part in self._parts.values()
        )
        return list(dict.fromkeys(item for part in parts for item in part))


def _outside_brackets(text: str) -> str:
    """With what brackets enclose blanked out: max(a, b) is one value."""
    depth, kept = 0, []
    for character in text:
        depth += (character in "([") - (character in ")]")
        kept.append(" " if depth > 0 else character)
    return "".join(kept)


def _value_text(value: object) -> str:
    if isinstance(formula := as_text(value), str):
        return formula
    number = to_fraction(value)
    return exact_text(number) if isinstance(value, Rational) else str(value)


def _split(text: str) -> Iterator[str]:
    commas = [comma.start() for comma in re.finditer(",", _outside_brackets(text))]
    for before, end in pairwise([-1, *commas, len(text)]):
        item = text[before + 1 : end].strip()
        if not item:
            raise InputError(f"{shorten(text)} has an empty item")
        if re.fullmatch("0[0-9][0-9]", item):
            raise InputError(f"commas separate values, so write {shorten(text)} without them")
        yield item


class _Range:
    def __init__(self, text: str, is_integer: bool, default_points: int) -> None:
        match = _RANGE.fullmatch(text)
        if not match or "..." in text or _DOTS.search(match[2]):
            raise InputError(
                f"{shorten(text)} is not a range such as 0.01..1, 0.01..1:5 or 0.1..0.5:5:linear"
            )
        self._ends, self._is_integer = (match[1].strip(), match[2].strip()), is_integer
        self._values = low, high = [bound_on(parse(end), {}, _DIGITS) for end in self._ends]
        self._is_log, self._count = match[4] in (None, "log"), int(match[3] or default_points)
        if is_integer and not match[3] and abs(high - low) < _SHORT_RUN:
            self._count, self._is_log = int(abs(high - low)) + 1, False
        if low != high and not 2 <= self._count <= MAX_POINTS:
            raise InputError(f"{shorten(text)}: a range has from 2 to {MAX_POINTS:,} points")
        if low != high and self._is_log and min(low, high) <= 0:
            raise InputError(f"{shorten(text)}: a logarithmic range is positive; add :linear")
        most = int(abs(high - low)) + 1 if is_integer or low == high else MAX_POINTS
        self.size = min(self._count, most)

    def points(self) -> list[str]:
        (first, last), (low, high) = self._ends, self._values
        if low == high:
            return [first]
        ends = start, stop = [significant(end, _DIGITS) for end in (low, high)]
        inner = _between(start, stop, self._count, self._is_log)
        if self._is_integer:
            whole = (point.to_integral_value(ROUND_HALF_EVEN) for point in inner)
            inner = [n for n in whole if min(ends) < n < max(ends)]
        return [first, *map(decimal_text, inner), last]


def _between(start: Decimal, stop: Decimal, count: int, is_log: bool) -> list[Decimal]:
    """The inner points, as short as their spacing allows. Decimal is the same on any machine."""
    with localcontext(Context(_DIGITS, Emin=MIN_EMIN, Emax=MAX_EMAX)) as context:
        if is_log:
            ratio = (stop / start) ** (Decimal(1) / (count - 1))
            points = [start * ratio**index for index in range(1, count - 1)]
            step = abs(ratio - 1)
        else:
            points = [start + (stop - start) * i / (count - 1) for i in range(1, count - 1)]
            step = abs(stop - start) / (count - 1) / max(abs(start), abs(stop))
        context.prec = max(3, 2 - step.adjusted()) if is_log else max(6, 3 - step.adjusted())
        return [point.normalize() for point in points]
