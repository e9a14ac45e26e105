"""`plot`: a certified quantity against one parameter, with a line for each model and method."""

import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Annotated

from pydantic import Field

from boundcalc.compute.program import bound_on
from boundcalc.expr.nodes import symbol
from boundcalc.expr.scope import Definition, reachable
from boundcalc.expr.syntax import parse
from boundcalc.numeric.digits import Side
from boundcalc.numeric.numbers import Value
from boundcalc.output.chart import MAX_LABELS, WIDTH, PlotLine
from boundcalc.output.figure import Figure
from boundcalc.output.spans import Text, joined
from boundcalc.output.wording import Wording
from boundcalc.publish.captions import caveats, fixed_values, question, sources, subject
from boundcalc.publish.counts import default_outputs
from boundcalc.publish.sweep import Sweep, SweepSpec, plan
from boundcalc.publish.sweep_cases import SweepCase
from boundcalc.publish.working import answers
from boundcalc.solving.answer import Answer
from boundcalc.solving.asking import stated_goal
from boundcalc.solving.request import first_or_value
from boundcalc.statements.inputs import input_name
from boundcalc.statements.labels import Labels
from boundcalc.support.errors import InputError, blaming, shorten
from boundcalc.support.files import FilePath, validate
from boundcalc.support.parallel import Progress

DEFAULT_POINTS = 25
_MEANINGS = {"epsilon": "Accuracy", "m": "Batch size"}


class PlotSpec(SweepSpec):
    x: str | None = None
    y: str | None = None
    width: Annotated[float, Field(ge=2.5, le=20)] | None = None


def plot(
    *names: FilePath,
    method: str | Iterable[str] = (),
    x: str | None = None,
    y: str | None = None,
    rename: Mapping[str, str] | None = None,
    caption: str | None = None,
    latex_rename: Mapping[str, str] | None = None,
    latex_caption: str | None = None,
    auto_caption: bool = True,
    width: float | None = None,
    least: str | None = None,
    greatest: str | None = None,
    such_that: str | Sequence[str] = (),
    integer: bool | str = False,
    first: bool | Value | Iterable[Value] = False,
    jobs: int = 1,
    progress: Progress | None = None,
    **values: Value | Iterable[Value],
) -> Figure:
    """A figure on log axes. Drawing it needs the extra [plot].

    Args:
        names, method, first, rename, caption, jobs, progress, values: As for `table`.
        least, greatest, such_that, integer: As for `solve`, to plot a solved value.
        latex_rename, latex_caption, auto_caption: The same; only $formulas$ are typeset.
        x: By default, the parameter with the most values.
        y: One or more outputs; by default the trajectories, the bound, or each first output.
        width: In inches.

    Returns:
        A `Figure`.

    Examples:
        >>> boundcalc.plot("lem-F.1", epsilon="0.01..1:3", delta=0.05, B=1)
        <Figure: Trajectories against Accuracy ε>
    """
    words = {"caption": caption, "latex_caption": latex_caption, "auto_caption": auto_caption}
    labels = {"rename": rename or {}, "latex_rename": latex_rename or {}}
    wording = validate(Wording, {**words, **labels}, "plot")
    keys: dict[str, object] = {
        "method": method or (),
        "x": x,
        "y": y,
        "rename": wording.labels,
        "width": width,
    }
    keys["first"], values = first_or_value(first, values)
    such_that, integer = stated_goal(such_that, least or greatest, integer)
    goal = {"least": least, "greatest": greatest, "such_that": such_that, "integer": integer}
    spec = validate(PlotSpec, {"names": names, "values": values, **keys, **goal}, "plot")
    return wording.applied(sweep_figure(spec, jobs, progress))


def sweep_figure(spec: PlotSpec, jobs: int = 1, progress: Progress | None = None) -> Figure:
    sweep = plan(spec, DEFAULT_POINTS, re.findall(r"[^,\s]+", spec.y or ""))
    if not sweep.axes:
        raise InputError("give a parameter a range, such as K=10..1e6")
    labels = Labels(sweep.statements, spec.rename, [*sweep.axes, *sweep.outputs])
    x = input_name(spec.x) if spec.x else max(sweep.axes, key=lambda key: len(sweep.axes[key]))
    if x not in sweep.swept:
        raise InputError(f"give {shorten(x)}, or another parameter, a range such as 0.01..1")

    def label(case: SweepCase) -> Text:
        others = [key for key in sweep.swept if key != x and key in case.values]
        model = labels.model(case.name) if len(sweep.statements) > 1 or not others else ""
        return joined([model, *(labels.setting(key, case.values[key]) for key in others)], ", ")

    names = list(map(label, sweep.cases))
    if (colours := len(set(names))) > MAX_LABELS:
        raise InputError(
            f"this plot needs {colours:,} colours, and a reader can tell {MAX_LABELS} apart; "
            f"give fewer statements, or fewer values of the parameters other than {x}"
        )
    places = [_place(case, x) if x in case.values else None for case in sweep.cases]
    results = answers(sweep, jobs, progress)
    ys = sweep.wanted or default_outputs(sweep, results, only_one=True)
    lines, remarks = _lines(ys, list(zip(names, places, results, strict=True)), labels)
    if not lines:
        raise InputError(
            f"there is nothing to plot: {results[0].reason or f'no {ys[0]} is positive'}"
        )
    only = len(sweep.statements) == 1 and labels.model(spec.names[0]) + "."
    asked = joined(["Shown is ", subject(sweep, labels), "."]) if sweep.unknown else ""
    notes: list[Text] = [
        joined(
            [
                only or "",
                asked,
                question(sweep, results, labels),
                fixed_values(sweep, labels),
                sources(sweep, results, labels),
            ],
            " ",
        ),
        *caveats(results, labels),
        *(joined([joined(line, ", "), labels.message(why)], ": ") for line, why in remarks.items()),
    ]
    titles = (
        _axis(sweep, labels, x, True),
        joined([_axis(sweep, labels, y, False) for y in ys], ", "),
    )
    return Figure(*titles, lines, (*notes,), width=spec.width or WIDTH)


def _lines(
    ys: Sequence[str], cases: list[tuple[Text, Fraction | None, Answer]], labels: Labels
) -> tuple[tuple[PlotLine, ...], dict[tuple[Text, str], str]]:
    """From each case's label, place and answer: the lines, and what must be said of each."""
    everywhere = {place for _, place, _ in cases if place is not None}
    # Where there is nothing to choose, the method's name would only be noise.
    is_plain = {each.method for *_, each in cases} == {"solved"} and (
        labels.outputs or not labels.statements
    )
    lower = {
        (name, each.method, y) for name, _, each in cases for y in ys if each.side(y) is Side.LOWER
    }
    had = {(name, each.method, y) for name, _, each in cases for y in ys if y in each.numbers}
    points: dict[tuple[Text, str], dict[Fraction, Fraction | int | None]] = {}
    remarks: dict[tuple[Text, str], str] = {}
    for name, place, result in cases:
        for y in [y for y in ys if (name, result.method, y) in had] or ys[:1]:
            style = ["" if is_plain else labels.method(result.method), y if ys[1:] else ""]
            style.append("lower bound" if (name, result.method, y) in lower else "")
            line, value = (name, ", ".join(filter(None, style))), result.numbers.get(y)
            # A statement that does not take x is a level line.
            points.setdefault(line, {}).update(
                dict.fromkeys([place] if place else everywhere, value)
            )
            if value is None:
                remarks.setdefault(line, f"missing points ({result.reason or f'it has no {y}'}).")
            elif value <= 0:
                remarks.setdefault(line, "points that are not positive cannot go on a log axis.")
            elif result.notes:
                remarks.setdefault(line, f"at some points: {' '.join(result.notes)}")
    drawn = {
        line: found for line, found in points.items() if any(y and y > 0 for y in found.values())
    }
    return tuple(
        PlotLine(n, tuple(sorted(found.items())), style) for (n, style), found in drawn.items()
    ), remarks


def _place(case: SweepCase, x: str) -> Fraction:
    with blaming(f"{x} = {shorten(case.values[x])} cannot go on an axis"):
        scope: dict[str, Definition] = {}  # only what x needs: other values need not be formulas
        while missing := reachable([x], scope).intersection(case.values).difference(scope):
            scope |= {key: Definition(parse(case.values[key])) for key in missing}
        place = bound_on(symbol(x), scope)
    if place <= 0:
        raise InputError(f"{x} = {shorten(case.values[x])}, but a log axis needs it positive")
    return place


def _axis(sweep: Sweep, labels: Labels, key: str, is_given: bool) -> Text:
    """Such as: Horizon H. A long description would not fit, and is left out."""
    if key in {*labels.rename, *labels.outputs, sweep.roles.bound, sweep.roles.cost}:
        return f"Budget of {key}" if is_given and key == sweep.roles.cost else labels.heading(key)
    methods = (method for each in sweep.statements.values() for method in each.methods.values())
    about = {method.symbols[key].about for method in methods if key in method.symbols} - {""}
    words = about.pop() if len(about) == 1 else _MEANINGS.get(key, "") if sweep.is_sized else ""
    fitting = words[:1].upper() + words[1:] if len(words) <= 30 else ""
    return joined([fitting, labels.symbol(key)], " ")
