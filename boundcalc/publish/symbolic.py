"""Tables without numbers: the catalogue's formulas and rates, and what the paper quotes."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Literal

from boundcalc.deriving.corollary import Corollary
from boundcalc.deriving.derive import all_rates, derived_from
from boundcalc.expr.nodes import Condition, Node
from boundcalc.expr.printing import to_text
from boundcalc.expr.scope import reachable
from boundcalc.expr.syntax import parse
from boundcalc.output.grid import Cell, Column
from boundcalc.output.order_text import OrderSign, order_text
from boundcalc.output.spans import Text, formula
from boundcalc.output.tabular import Table
from boundcalc.publish.corollary_rows import corollary_notes, corollary_rows, displayed
from boundcalc.publish.listed_rates import listed_rates_table
from boundcalc.publish.rate_notes import grounds_of_rates, hidden_logs
from boundcalc.publish.rate_rows import RatesSpec
from boundcalc.publish.rate_scale import RateScale, in_logs, keeping_logs, marked_logs
from boundcalc.publish.sweep import Selection, selected
from boundcalc.statements.catalogue import PAPER, is_path
from boundcalc.statements.labels import Labels
from boundcalc.statements.listing import catalogue
from boundcalc.statements.outline import equations, order_sign
from boundcalc.statements.statement import Method, Statement
from boundcalc.support.errors import InputError
from boundcalc.support.files import Schema, read_toml, validate

_MARKS = {"yes": "✓", "no": "✗", "actions": "✓!", "impossible": "—"}
_NO_RATE = "No rate follows from its formulas."
_CLASS_SIZE = "N"  # in the quoted rates


class _Quote(Schema):
    source: str
    rate: str
    order: OrderSign
    quoted_from: str
    model: str | None = None  # the statement beside which it stands
    setting: str = ""  # what it is about, if that is no statement
    remark: str = ""


class _Quotes(Schema):
    rates: tuple[_Quote, ...]


class _Matrix(Schema):
    caption: str
    headings: tuple[str, ...]
    notes: dict[str, str] = {}
    remarks: dict[str, str] = {}
    rows: dict[str, tuple[Literal["yes", "no", "actions", "impossible"], ...]]


def rates_table(spec: RatesSpec) -> Table:
    """The author's own rows, or else the statements' rates with those that the paper quotes."""
    if spec.rows:
        return listed_rates_table(spec)
    if needless := sorted(spec.model_fields_set - set(Selection.model_fields)):
        raise InputError(f"a table of rates takes {needless[0]} only with rows")
    chosen, labels = _chosen(spec)
    every = [method for _, methods in chosen.values() for method in methods]
    growing = [method for method in every if method.grows]
    sized = [method.roles for method in every if not method.grows or method.is_solvable]
    quantities = [name for method in growing for name in method.outputs]
    quantities += [name for roles in sized for name in (roles.size, roles.iterations, roles.cost)]
    quantities = list(dict.fromkeys(quantities))
    blank = [""] * (len(quantities) - 1)
    rows: list[tuple[Cell | Text, ...]] = []
    for name, (statement, methods) in chosen.items():
        model = _model(name, labels)
        derived = [(method, _rates(method)) for method in methods]
        # A method without a rate is listed only if it was asked for, or its model was.
        listed = [(method, found) for method, found in derived if found or spec.method]
        for method, found in listed or (derived if spec.names else []):
            cells = [_rate_cell(method, found, quantity) for quantity in quantities]
            rows.append((model, _source(method, methods, labels), *cells))
        rows += [(model, q.source, *blank, _quoted(q)) for q in _beside(name, statement)]
    if not spec.names:
        rows += [(q.setting, q.source, *blank, _quoted(q)) for q in _quotes() if q.model is None]
    columns = [Column(key, labels.heading(key), wraps=True) for key in quantities]
    limits = [f"{roles.target} tends to 0" for roles in sized]
    limits += [f"{method.grows} grows" for method in growing]
    caption = f"Rates as {' or '.join(dict.fromkeys(limits))}.{_numbering(labels)}"
    policy = hidden_logs(marked_logs(every), labels.notation)
    columns = [*_leading_columns(labels), *columns]
    return Table(tuple(columns), tuple(rows), labels.sentence(caption), (policy,))


def _rate_cell(method: Method, found: Mapping[str, Node], quantity: str) -> Cell | Text:
    if not found:
        return Cell("—", (_absence(method) if method.unavailable else _NO_RATE,), "")
    if quantity not in found:
        return ""
    return order_text(order_sign(method, quantity)[0], found[quantity], method.notation)


def formulas_table(spec: Selection) -> Table:
    """m, T, R and the trajectories, then what they refer to, then the rates."""
    chosen, labels = _chosen(spec)
    rows: list[tuple[Cell | Text, ...]] = []
    for name, (statement, methods) in chosen.items():
        model = _model(name, labels)
        for method in methods:
            source = _source(method, methods, labels)
            if corollary := _corollary(method):
                notes = dict.fromkeys((*source.notes, *corollary_notes(corollary, method)))
                source = replace(source, notes=tuple(notes))
            rows += [(model, source, *row) for row in _definitions(method, labels)]
        rows += [(model, q.source, "rate", _quoted(q)) for q in _beside(name, statement)]
    columns = (Column("quantity", "Quantity"), Column("formula", "Formula"))
    caption = (
        "The batch size m, iterations T and radius R, under each statement's own conditions. "
        f"Each rate is that of the trajectories as epsilon tends to 0.{_numbering(labels)}"
    )
    if not any(method.is_solvable for _, methods in chosen.values() for method in methods):
        caption = f"Formulas, under each statement's own conditions.{_numbering(labels)}"
    return Table((*_leading_columns(labels), *columns), tuple(rows), labels.sentence(caption))


def paper_table(name: Literal["frameworks", "coverage"]) -> Table:
    """Table 1 or Table 2 of the paper."""
    path = PAPER / "quoted" / f"{name}.toml"
    data = validate(_Matrix, read_toml(path), path)

    def noted(key: str, notes: dict[str, str]) -> tuple[str, ...]:
        return (notes[key],) if key in notes else ()

    first, *others = data.headings
    columns = [Column(first, first, wraps=True), *(Column(h, h, "center", True) for h in others)]
    rows = (
        (
            Cell(label, noted(label, data.remarks)),
            *(Cell(_MARKS[mark], noted(mark, data.notes), mark) for mark in marks),
        )
        for label, marks in data.rows.items()
    )
    return Table(tuple(columns), tuple(rows), data.caption)


def _chosen(spec: Selection) -> tuple[dict[str, tuple[Statement, list[Method]]], Labels]:
    models = tuple(entry.name for entry in catalogue() if entry.group == "Models")
    found = selected(spec.model_copy(update={"names": spec.names or models}))
    chosen = {
        name: (statement, [statement.methods[m] for m in methods if m in statement.methods])
        for name, (statement, methods) in found.items()
    }
    every = [method for _, methods in chosen.values() for method in methods]
    # A rate that would otherwise not grow at all keeps a logarithm unasked.
    kept = marked_logs(every).union(*(in_logs(r) for m in every for r in _rates(m).values()))
    chosen = {
        name: (statement, [keeping_logs(method, kept) for method in methods])
        for name, (statement, methods) in chosen.items()
    }
    statements = {name: statement for name, (statement, _) in found.items()}
    return chosen, Labels(statements, spec.rename, ["m", "T", "R"])


def _leading_columns(labels: Labels) -> tuple[Column, Column]:
    return (
        Column("model", labels.heading("model"), wraps=True, groups=True),
        Column("source", "Source", wraps=True, groups=True),
    )


def _numbering(labels: Labels) -> str:
    paper, *others = {statement.numbering for statement in labels.statements.values()}
    return f" Numbering follows {paper}." if paper and not others else ""


def _model(name: str, labels: Labels) -> Cell:
    cases = labels.statements[name].cases[:1]
    return Cell(
        labels.model(name), tuple(f"In the case that {case} is given." for case in cases), name
    )


def _source(method: Method, beside: list[Method], labels: Labels) -> Cell:
    source = method.source[:1].upper() + method.source[1:]
    is_ambiguous = sum(other.source == method.source for other in beside) > 1
    name = f" ({labels.method(method.name)})" if is_ambiguous else ""
    notes = [method.caveat, *grounds_of_rates(method, method.notation)]
    return Cell(source + name, tuple(filter(None, notes)))


def _absence(method: Method) -> str:
    return f"No answer: {method.unavailable}."


def _rates(method: Method) -> dict[str, Node]:
    return {name: rate.formula for name, rate in all_rates(method).items()}


def _corollary(method: Method) -> Corollary | None:
    """Of a method whose size is solved for, and so has no formula of its own."""
    if method.unavailable or method.has_closed_form or not method.is_solvable:
        return None
    derived = derived_from(method)
    return derived if derived.reason is None else None


def _definitions(method: Method, labels: Labels) -> list[tuple[Text, Cell | Text]]:
    if method.unavailable:
        return [(labels.symbol(method.roles.size), Cell("—", (_absence(method),), ""))]
    corollary = _corollary(method)
    rows = corollary_rows(corollary, method) if corollary else _as_stated(method, labels)
    for name, rate in _rates(method).items():
        if name in (method.roles.cost, *method.outputs):
            label = "rate" if name == method.roles.cost else labels.sentence(f"rate of {name}")
            rows.append((label, order_text(order_sign(method, name)[0], rate, method.notation)))
    return rows


def _as_stated(method: Method, labels: Labels) -> list[tuple[Text, Cell | Text]]:
    m, T, R, bound, cost = method.roles.computed.values()
    rows: list[tuple[Text, Cell | Text]] = []
    roots = [m, T, R, cost, *method.outputs]
    if method.is_solvable and not method.has_closed_form:
        goal = to_text(Condition((method.roles.goal,)))
        rows.append((labels.symbol(m), labels.sentence(f"from which {goal}")))
        roots.append(bound)
    used = reachable(roots, method.scope) if method.is_solvable else method.used
    free = [name for name, spec in method.open_symbols.items() if spec.free and name in used]
    rows += [(labels.symbol(name), "free, and optimised") for name in free]
    for left, right in equations(method):
        if left.name in used:
            written = displayed(formula(right, method.notation))
            rows.append((formula(left, method.notation), written))
    return rows


def _quotes() -> tuple[_Quote, ...]:
    path = PAPER / "quoted" / "rates.toml"
    return validate(_Quotes, read_toml(path), path).rates


def _beside(name: str, statement: Statement) -> list[_Quote]:
    return [quote for quote in _quotes() if not is_path(name) and quote.model == statement.name]


def _quoted(quote: _Quote) -> Cell:
    """Only ever printed: its constants are unknown, so it has no value."""
    notes = [
        f"Quoted from {quote.quoted_from}: a sample complexity without constants, not a count."
    ]
    if quote.order == "Ω":
        notes.append("A lower bound.")
    if quote.remark:
        notes.append(quote.remark)
    typed = parse(quote.rate)
    rate = replace(RateScale.of([typed]), kept=frozenset({_CLASS_SIZE})).shown(typed)
    return Cell(order_text(quote.order, rate), tuple(notes))
