"""The table of a sweep: a row for each case, or with one of its dimensions across the page."""

from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import Annotated

from pydantic import Field, StrictBool, StrictInt

from boundcalc.numeric.digits import Side, exact_text, short_text, significant
from boundcalc.output.grid import Cell, Column
from boundcalc.output.spans import Math, Number, Text, count, joined, rounded, spans
from boundcalc.output.tabular import Table
from boundcalc.publish.captions import caveats, fixed_values, question, sources, subject
from boundcalc.publish.short_sizes import Abridged, abridged, can_be_rechecked, with_rounded_m
from boundcalc.publish.sweep import Sweep, SweepSpec, WordList, plan
from boundcalc.publish.sweep_cases import SweepCase
from boundcalc.publish.working import answers
from boundcalc.solving.answer import Answer
from boundcalc.solving.figures import RADIUS_DIGITS
from boundcalc.statements.inputs import input_name
from boundcalc.statements.labels import Labels
from boundcalc.statements.schema import Roles
from boundcalc.support.errors import InputError, shorten
from boundcalc.support.parallel import Progress

DEFAULT_POINTS = 5
_DASH = "—"
_LOWER = "A lower bound, rounded down."


class CountsSpec(SweepSpec):
    columns: WordList = ()
    across: str | None = None
    digits: Annotated[StrictInt, Field(ge=1, le=12)] = 3
    round_m: StrictBool = False
    full_m: StrictBool = False


def counts_table(spec: CountsSpec, jobs: int = 1, progress: Progress | None = None) -> Table:
    sweep = plan(spec, DEFAULT_POINTS, spec.columns)
    labels = Labels(sweep.statements, spec.rename, [*sweep.axes, *sweep.outputs])
    dimensions = ["model", *sweep.axes, "method"]
    across = spec.across and input_name(spec.across)
    if across == "statement" and across not in dimensions:
        across = "model"  # the column's key
    if across is not None and across not in dimensions:
        raise InputError(f"across = {shorten(across)}, but it is one of {', '.join(dimensions)}")
    if spec.round_m and not (sweep.is_sized and sweep.has_target):
        raise InputError("m can be rounded only for a target epsilon")
    if spec.round_m and spec.full_m:
        raise InputError("give either round_m or full_m")

    shortened = partial(with_rounded_m if spec.round_m else abridged, digits=spec.digits)
    may_show_m = not sweep.wanted or sweep.roles.size in sweep.wanted
    is_shortened = spec.round_m or (may_show_m and not spec.full_m)
    results = answers(sweep, jobs, progress, shortened if is_shortened else None)
    outputs = list(sweep.wanted) or default_outputs(sweep, results, bool(across))
    down = [key for key in dimensions if key != across]
    grid: dict[tuple[str | None, ...], dict[str | None, Answer]] = {}
    for case, result in zip(sweep.cases, results, strict=True):
        row = grid.setdefault(tuple(_coordinate(case, key) for key in down), {})
        row[_coordinate(case, across) if across else None] = result
    spread: list[str | None] = [*_items(sweep, across)] if across else [None]

    def name_cell(key: str, item: str | None) -> Cell:
        if item is None:
            return Cell("")
        if key in ("model", "method"):
            return Cell(labels.model(item) if key == "model" else labels.method(item), key=item)
        return Cell(labels.value(item))

    def output_column(item: str | None, key: str) -> Column:
        if not across or item is None:
            return Column(key, labels.heading(key), "right")
        is_value = across in sweep.axes
        top = labels.setting(across, item) if is_value else name_cell(across, item).content
        heading = joined([top, labels.heading(key) if len(outputs) > 1 else ""], ": ")
        return Column(f"{key} ({across}={item})", heading, "right", wraps=not is_value)

    columns = [_name_column(sweep, labels, key, key in outputs) for key in down]
    columns += [output_column(item, key) for item in spread for key in outputs]
    names = {(key, item): name_cell(key, item) for key in down for item in _items(sweep, key)}
    rows = []
    for place, found in grid.items():
        cells = [names.get((k, item or ""), Cell("")) for k, item in zip(down, place, strict=True)]
        for item in spread:
            # A statement that does not take the parameter has the same result all the way across.
            cells += _result_cells(
                found.get(item) or found.get(None), outputs, spec, labels, sweep.roles
            )
        rows.append(tuple(cells))
    caption = [
        _subject(sweep, labels, outputs, spec),
        question(sweep, results, labels),
        fixed_values(sweep, labels),
        _rounding(outputs, results, spec, labels, sweep.roles),
        sources(sweep, results, labels),
    ]
    notes, answered = tuple(caveats(results, labels)), any(r.reason is None for r in results)
    return Table(tuple(columns), tuple(rows), joined(caption, " "), notes, answered)


def default_outputs(sweep: Sweep, results: list[Answer], only_one: bool) -> list[str]:
    if sweep.unknown:
        return [sweep.unknown]
    m, T, R, bound, cost = sweep.roles.computed.values()
    usual = (
        [m, T, R, cost]
        if sweep.has_target
        else [k for k in (m, T, cost, bound) if k not in sweep.axes]
    )
    found = [
        key for key in usual if sweep.is_sized and any(key in each.numbers for each in results)
    ]
    if only_one:
        found = [key for key in found if key in (bound, cost)][-1:] or found[:1]
    own = (name for method in sweep.evaluated for name in method.outputs[: 1 if only_one else None])
    return list(dict.fromkeys([*found, *own])) or usual[: 1 if only_one else None]


def _coordinate(case: SweepCase, key: str) -> str | None:
    return {"model": case.name, "method": case.method}.get(key) or case.values.get(key)


def _items(sweep: Sweep, key: str) -> list[str]:
    if key == "method":
        return list(dict.fromkeys(case.method for case in sweep.cases))
    return (
        list(dict.fromkeys(case.name for case in sweep.cases))
        if key == "model"
        else sweep.axes[key]
    )


def _name_column(sweep: Sweep, labels: Labels, key: str, is_also_output: bool) -> Column:
    """What never varies is in the caption, and is a column only in CSV and JSON."""
    heading: Text = labels.heading(key)
    if key == sweep.roles.cost:
        heading = "Budget"
    elif is_also_output:
        heading = ("Given ", labels.heading(key))
    is_fixed = len(_items(sweep, key)) == 1
    only_labels = all(len(_items(sweep, k)) == 1 for k in (*sweep.axes, "method"))
    return Column(
        f"given {key}" if is_also_output else key,
        heading,
        "right" if key in sweep.axes else "left",
        wraps=key == "model",
        groups=True,
        data_only=is_fixed and not (key == "model" and only_labels and bool(sweep.statements)),
    )


def _result_cells(
    result: Answer | None, outputs: list[str], spec: CountsSpec, labels: Labels, roles: Roles
) -> list[Cell]:
    if result is None or result.reason is not None:
        reason = result.reason if result else "the statement has no such method"
        return [Cell(_DASH, (labels.message(f"No answer: {reason}."),), "")] * len(outputs)
    cells = []
    for index, key in enumerate(outputs):
        notes = tuple(map(labels.message, result.notes)) if index == 0 else ()
        value, side = result.numbers.get(key), result.side(key)
        if value is None:
            cells.append(Cell(_DASH, notes, ""))
        elif key == roles.size and isinstance(result, Abridged):
            short = rounded(result.short_m, result.short_digits)
            if not can_be_rechecked(result) and result.short_m != value:
                notes += (labels.sentence(f"{key} is a closed form: to run it, use every digit."),)
            cells.append(Cell(Number(short.text, exact_text(value)), notes))
        elif side is Side.LOWER:
            number = rounded(value, spec.digits, side.rounding)
            cells.append(Cell((Math("≥", r"\ge"), " ", number), (*notes, _LOWER), number.exact))
        else:
            cells.append(Cell(shown_number(key, value, side, spec, roles), notes))
    return cells


def shown_number(
    key: str, value: Fraction | int, side: Side | None, spec: CountsSpec, roles: Roles
) -> Number:
    """Totals and bounds round up. m, T, the free parameters and an R that was fixed are exact."""
    if key == roles.radius and significant(value, RADIUS_DIGITS) == value:
        return Number(short_text(value, RADIUS_DIGITS), exact_text(value))
    is_short = (
        key == roles.size and spec.round_m and significant(value, spec.digits) == value >= 10**6
    )
    if side or is_short or (key == roles.iterations and value.denominator != 1 and not spec.goal):
        return rounded(value, spec.digits, (side or Side.UPPER).rounding)
    if value.denominator == 1:
        return count(int(value))
    if "/" in (text := exact_text(value)):
        return Number(text, text)
    return Number(short_text(value, len(Decimal(text).as_tuple().digits)), text)


def _subject(sweep: Sweep, labels: Labels, outputs: list[str], spec: CountsSpec) -> Text:
    model = labels.model(spec.names[0]) + ": " if len(sweep.statements) == 1 else ""
    lone = spec.across and len(outputs) == 1 and outputs[0]  # then no heading names it
    roles, named = sweep.roles, None
    words: list[Text] = ["certified bounds"]
    if sweep.unknown:
        words, named = list(spans(subject(sweep, labels))), sweep.unknown
    elif sweep.is_sized and sweep.has_target:
        what, named = roles.cost if lone == roles.cost else "sample sizes", roles.cost
        words = [f"{what} that suffice", " for accuracy ", labels.symbol(roles.target)]
    elif sweep.is_sized:
        words = ["the certified bound", " within a budget" if roles.cost in sweep.axes else ""]
        named = roles.bound
    if lone and lone != named:
        words += ["; the cells hold ", labels.heading(lone)]
    return joined([model, words[0] if model else str(words[0]).capitalize(), *words[1:], "."])


def _rounding(
    outputs: list[str], results: list[Answer], spec: CountsSpec, labels: Labels, roles: Roles
) -> Text:
    words = {roles.radius: "radii", roles.bound: "bounds", roles.cost: "totals"}
    up = {key for each in results for key in outputs if each.side(key) is Side.UPPER}
    kinds = [word for key, word in words.items() if key in up]
    kinds += ["upper bounds"] if up - set(words) else []
    listed = " and ".join(filter(None, [", ".join(kinds[:-1]), *kinds[-1:]])).capitalize()
    sentences = [f"{listed} are rounded up."] if kinds else []
    if spec.round_m:
        m = roles.size
        sentences.append(
            f"Each {m} is rounded up and rechecked, and the rest is computed at that {m}."
        )
    elif roles.size in outputs and any(isinstance(each, Abridged) for each in results):
        sentences.append(f"A long {roles.size} is rounded to where its row still holds.")
    return labels.sentence(" ".join(sentences))
