"""A sweep of a comparison as a figure."""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import islice

from boundcalc.comparing.crossings import place
from boundcalc.comparing.phrases import Phrases
from boundcalc.comparing.placing import Placing
from boundcalc.comparing.standings import WARNING, Crossing, SweptStandings
from boundcalc.numeric.digits import Side
from boundcalc.output.chart import MAX_LABELS, PlotLine
from boundcalc.output.figure import Figure
from boundcalc.output.spans import Text, joined
from boundcalc.statements.schema import SymbolSpec
from boundcalc.support.errors import InputError

_LONGEST_AXIS_TITLE = 30


def sweep_figure(sweep: SweptStandings, width: float) -> Figure:
    """The ranked upper bounds, the best lower bound, and an upright stroke at each crossing."""
    words, swept = Phrases(sweep), sweep.swept
    lines = _bounds(sweep)
    if not lines:
        raise InputError("there is nothing to plot: no ranked bound says anything here")
    labels = [each.label for each in lines]
    marked = [c for c in sweep.crossings if c.falls.label in labels and c.rises.label in labels]
    bottom = min(value for each in lines for _, value in each.points if value)
    for each in marked:
        x = place(swept, each.after)
        lines.append(PlotLine(each.falls.label, ((x, bottom), (x, each.falls.value)), "crossing"))
    about = sweep.setting.symbols.get(swept, SymbolSpec()).about
    title = about.capitalize() if len(about) <= _LONGEST_AXIS_TITLE else ""
    x_label = joined([title, words.labels.symbol(swept)], " ")
    notes = _notes(sweep, words, labels, marked)
    return Figure(x_label, words.quantity, tuple(lines), tuple(notes), width=width)


def _bounds(sweep: SweptStandings) -> list[PlotLine]:
    """As many lines as there are colours, of which the last is the lower bound's."""
    places = {place(sweep.swept, at): standings for at, standings in sweep.points.items()}
    known = [(x, row) for x, standings in places.items() for row in standings.everything]
    # The crossings are points too, so that the lines meet where the bounds do.
    for each in sweep.crossings:
        x = place(sweep.swept, each.after)
        known += [(x, each.falls), (x, each.rises)]
    uppers = [
        _line(row.label, "upper bound", {x: each for x, each in known if each.name == row.name})
        for row in sweep.everything
        if row.is_ranked_upper
    ]
    limit = _line("Best lower bound", "lower bound", {x: each.limit for x, each in places.items()})
    return [*islice(filter(_is_drawn, uppers), MAX_LABELS - 1), *filter(_is_drawn, [limit])]


def _line(label: str, style: str, rows: Mapping[Fraction, Placing | None]) -> PlotLine:
    points = ((x, None if row is None or row.vacuous else row.value) for x, row in rows.items())
    return PlotLine(label, tuple(sorted(points)), style)


def _is_drawn(line: PlotLine) -> bool:
    return any(value for _, value in line.points)


def _notes(
    sweep: SweptStandings, words: Phrases, labels: list[Text], marked: list[Crossing]
) -> list[Text]:
    points = sweep.points.values()
    limits = {each.limit.name: each.limit for each in points if each.limit}
    shown = [row for row in sweep.everything if row.label in labels] + [*limits.values()]
    notes = [words.caption(), *_shared_notes(words, shown)]
    notes += [words.crossing(sweep.swept, each) for each in marked]
    if any(each[row.name].vacuous for each in points for row in shown):
        notes.append("A bound is not drawn where it is vacuous.")
    uppers = [row.label for row in sweep.everything if row.side is Side.UPPER]
    if left_out := [label for label in uppers if label not in labels]:
        notes.append(f"Not drawn: {'; '.join(left_out)}. This sweep's table has them.")
    if any(each.contradicted for each in points):
        notes.append("An upper bound is below a lower one, so one of the two is wrong.")
    return [*notes, *words.quoted_notes(), WARNING]


def _shared_notes(words: Phrases, rows: Iterable[Placing]) -> Iterator[Text]:
    """Each source and conversion once, after the names of the bounds that it concerns."""
    concerned: dict[Text, list[str]] = {}
    for row in rows:
        for note in (words.source(row), *words.conversions(row)):
            concerned.setdefault(note, []).append(row.label)
    return (joined(["; ".join(labels), note], ". ") for note, labels in concerned.items())
