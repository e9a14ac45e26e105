"""`table`: certified counts over a sweep, or one of the symbolic tables."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from boundcalc.numeric.numbers import Value
from boundcalc.output.tabular import Table
from boundcalc.output.wording import Wording
from boundcalc.publish.counts import CountsSpec, counts_table
from boundcalc.publish.rate_rows import RatesSpec
from boundcalc.publish.sweep import Selection
from boundcalc.publish.symbolic import formulas_table, paper_table, rates_table
from boundcalc.solving.asking import stated_goal
from boundcalc.solving.request import first_or_value
from boundcalc.support.errors import InputError, shorten, suggestion
from boundcalc.support.files import FilePath, Schema, validate
from boundcalc.support.parallel import Progress

Built = TypeVar("Built", covariant=True)


class Kind(NamedTuple, Generic[Built]):
    """The keys that a kind of output takes, and what builds it from (those, jobs, progress)."""

    spec: type[Schema]
    build: Callable[[Any, int, Progress | None], Built]


TABLES: dict[str, Kind[Table]] = {
    "counts": Kind(CountsSpec, counts_table),
    "formulas": Kind(Selection, lambda spec, *_: formulas_table(spec)),
    "rates": Kind(RatesSpec, lambda spec, *_: rates_table(spec)),
    "frameworks": Kind(Schema, lambda *_: paper_table("frameworks")),
    "coverage": Kind(Schema, lambda *_: paper_table("coverage")),
}


def table(
    *names: FilePath,
    kind: str = "counts",
    method: str | Iterable[str] | None = None,
    columns: str | Iterable[str] | None = None,
    across: str | None = None,
    digits: int | None = None,
    round_m: bool = False,
    full_m: bool = False,
    rename: Mapping[str, str] | None = None,
    caption: str | None = None,
    latex_rename: Mapping[str, str] | None = None,
    latex_caption: str | None = None,
    auto_caption: bool = True,
    least: str | None = None,
    greatest: str | None = None,
    such_that: str | Sequence[str] = (),
    integer: bool | str = False,
    first: bool | Value | Iterable[Value] = False,
    jobs: int = 1,
    progress: Progress | None = None,
    **values: Value | Iterable[Value],
) -> Table:
    """A table of certified counts over a sweep, or of formulas.

    Args:
        *names: Built-in statements, or the paths of theorem files.
        kind: counts; or formulas, rates, frameworks or coverage, which take no values.
        method, columns: The methods and the quantities to keep.
        across: Set "method", "statement" (or "model") or a parameter side by side.
        digits: Significant digits.
        round_m, full_m: Whether every m is rounded to so many, in the data too; or none is.
        rename, caption: Your labels, and the start of the caption. They stay text.
        latex_rename, latex_caption: The same in LaTeX, which is written as it is.
        auto_caption: Whether the fixed values and the sources follow your caption.
        least, greatest, such_that, integer: As for `solve`, to sweep a solved value.
        first: As for `samples` and `solve`.
        jobs, progress: Processes to work with; a function to call with (done, total).
        **values: As for `samples`, or lists, or ranges such as "0.01..1:5". For rates:
            `rows`, a list of dictionaries, and the keys that go with it in a report.

    Returns:
        A `Table`.

    Examples:
        >>> "738" in str(boundcalc.table("lem-F.1", epsilon=[0.1, 0.2], delta=0.05, B=1))
        True
    """
    words = {"caption": caption, "latex_caption": latex_caption, "auto_caption": auto_caption}
    labels = {"rename": rename or {}, "latex_rename": latex_rename or {}}
    wording = validate(Wording, {**words, **labels}, "table")
    is_first, values = first_or_value(first, values)
    such_that, integer = stated_goal(such_that, least or greatest, integer)
    keys: dict[str, object] = {
        "names": names or None,
        "method": method,
        "columns": columns,
        "across": across,
        "digits": digits,
        "round_m": round_m or None,
        "full_m": full_m or None,
        "rename": wording.labels or None,
        "values": values or None,
        "least": least,
        "greatest": greatest,
        "such_that": such_that or None,
        "integer": integer or None,
        "first": is_first or None,
    }
    spec, build = kind_of(kind, TABLES)
    if kind == "rates":  # it has no values, so no symbol can be mistaken for one of its keys
        keys |= {key: value for key, value in values.items() if key in spec.model_fields}
        keys["values"] = {k: v for k, v in values.items() if k not in spec.model_fields} or None
    given = {key: value for key, value in keys.items() if value is not None}
    if unused := [key for key in given if key not in spec.model_fields]:
        raise InputError(f"a table of {kind} takes no {unused[0]}")
    return wording.applied(build(validate(spec, given, "table"), jobs, progress))


def kind_of(name: str, kinds: Mapping[str, Kind[Built]]) -> Kind[Built]:
    if name not in kinds:
        raise InputError(
            f"unknown kind {shorten(name)}{suggestion(name, kinds)}; there are {', '.join(kinds)}"
        )
    return kinds[name]
