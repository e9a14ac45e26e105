"""Numbers as spreadsheets write them: 0,25 and 25%, or 1,250.5 with a mark between thousands."""

import re
from collections.abc import Mapping
from typing import Any

from boundcalc.mdp.floats import is_masked
from boundcalc.numeric.digits import exact_text
from boundcalc.numeric.numbers import to_fraction
from boundcalc.support.array_files import read_decimal
from boundcalc.support.errors import InputError, shorten

_OTHER_MARK = {".": ",", ",": "."}
_EITHER_WAY = re.compile(r"[+−-]?[1-9]\d{0,2}[.,]\d{3} ?%?")  # 1,234 or 1.234
_IN_THOUSANDS = re.compile(
    r"[+−-]?[1-9]\d{0,2}(?P<mark>[.,'’ ])\d{3}(?:(?P=mark)\d{3})*(?:(?!(?P=mark))[.,]\d+)? ?%?"
)


def decimal_mark(lines: Mapping[str, int], delimiter: str) -> str:
    """A point or a comma, as the cells show it. `lines` has each cell's first line.

    1,234 alone could be either, so it is read only as the other cells of its file are written.
    """
    shown = {cell: _mark_shown(cell) for cell in lines if not _EITHER_WAY.fullmatch(cell)}
    marks = set(shown.values()) - {None}
    # Where semicolons part the cells, a point may group thousands.
    mark = "." if "." in marks or not (marks or delimiter == ";") else "," if marks else None
    grouping = {found["mark"] for cell in shown if (found := _IN_THOUSANDS.fullmatch(cell))}
    for cell, line in lines.items():
        if cell in shown:
            is_clear = shown[cell] in (None, mark)
        else:
            own = "." if "." in cell else ","
            is_clear = own == mark or own in grouping
        if not is_clear:
            raise InputError(
                f"line {line}: {shorten(cell)} is ambiguous; write every number with the same "
                "decimal mark, as in 1234.5, and no mark between thousands"
            )
    return mark or "."


def _mark_shown(cell: str) -> str | None:
    """The decimal mark that this cell has, or that its mark between thousands implies."""
    found = _IN_THOUSANDS.fullmatch(cell)
    if found and found["mark"] in _OTHER_MARK:
        return _OTHER_MARK[found["mark"]]
    return next((mark for mark in ",." if mark in cell), None)


def read_number(cell: str, mark: str) -> Any:
    """The cell as a JSON file would give it: a float if that loses nothing, or else text."""
    found = _IN_THOUSANDS.fullmatch(cell)
    if found and found["mark"] != mark:
        cell = cell.replace(found["mark"], "")
    text = cell.replace(mark, ".").replace("−", "-")
    if is_masked(text):
        return text
    digits = text.removesuffix("%").rstrip()
    try:
        value = to_fraction(digits)
    except InputError as error:
        raise InputError(f"{error}; write one such as 0.25, 1/4 or 25%") from None
    if digits != text:
        text = exact_text(value / 100)
    return text if "/" in text else read_decimal(text)
