"""The table that a paper's introduction has: a row for each result, with its rate."""

from collections.abc import Sequence
from dataclasses import replace

from boundcalc.numeric.digits import Side
from boundcalc.output.grid import Cell, Column
from boundcalc.output.order_text import in_line, order_text
from boundcalc.output.spans import Latex, Math, Text, joined
from boundcalc.output.tabular import Table
from boundcalc.publish.rate_checks import Lead, lead_of, refuse_contradictions
from boundcalc.publish.rate_notes import grounds_of_rates, hidden_logs, listed_conditions
from boundcalc.publish.rate_rows import LATEX_KEY, RatedRow, RatedRows, RatesSpec, read_rows
from boundcalc.support.errors import InputError, blaming, shorten, suggestion

_HEADINGS = {
    "group": "Setting",
    "name": "Result",
    "cite": "Source",
    "assumes": "Assumptions",
    "rate": "Rate",
    "best": "Best when",
}
_ROWS_ON_ONE_PAGE = 20
_TICKS = {True: Cell("✓", key="yes"), False: Cell("✗", key="no")}


def listed_rates_table(spec: RatesSpec) -> Table:
    """Each group's upper bounds in the author's order, and under a line its lower bounds."""
    if spec.names or spec.method:
        raise InputError("with rows, each row names its own statement and method, by from")
    found = read_rows(spec)
    groups = list(dict.fromkeys(row.spec.group for row in found.rows))

    def block(row: RatedRow) -> tuple[int, bool]:
        return groups.index(row.spec.group), row.side is Side.LOWER

    rows = sorted(found.rows, key=block)
    keys = _column_keys(spec, rows)
    leads: dict[int, Cell] = {}
    for group in groups:
        members = [row for row in rows if row.spec.group == group]
        refuse_contradictions(members, found.scale)
        if "best" in keys:
            leads |= _leads(members, found)
    cells: list[tuple[Cell | Text, ...]] = []
    for row in rows:
        with blaming(f"row {row.number}"):
            lead = leads.get(row.number, Cell(""))
            own = [lead if key == "best" else _cell(key, row, keys, found) for key in keys]
            cells.append((*_with_remarks(own, keys, _remarks(row, found)), str(row.side)))
    columns = [_column(key, spec, rows) for key in keys]
    return Table(
        columns=(*columns, Column("side", "Side", data_only=True)),
        rows=tuple(cells),
        notes=(_policy(found), *([_comparison(found)] if leads else [])),
        is_one_page=len(rows) <= _ROWS_ON_ONE_PAGE,
        rules=tuple(i for i in range(1, len(rows)) if block(rows[i]) != block(rows[i - 1])),
    )


def _column_keys(spec: RatesSpec, rows: Sequence[RatedRow]) -> list[str]:
    """Every key of a row must have its column, or a misspelt one would be lost in silence."""
    usual = ["group", "name", "assumes"]
    filled = [key for key in usual if key == "name" or any(_is_filled(r, key) for r in rows)]
    keys = list(dict.fromkeys(spec.columns or [*filled, "rate"]))
    for row in rows:
        for key in row.spec.own_keys:
            if key.removeprefix(LATEX_KEY) not in (*keys, *usual, "note"):
                hint = suggestion(key, [*keys, *_HEADINGS, "bold", "side", "from", "note"])
                raise InputError(
                    f"row {row.number}: unknown key {shorten(key)}{hint}; "
                    "a column of your own must be listed in columns"
                )
    own = {key.removeprefix(LATEX_KEY) for row in rows for key in row.spec.own_keys}
    for key in keys:
        if key not in {*_HEADINGS, *own}:
            raise InputError(
                f"columns: no row has {shorten(key)}{suggestion(key, [*_HEADINGS, *own])}"
            )
    for key in spec.rename:
        if key not in keys:
            raise InputError(f"rename: no column is called {shorten(key)}{suggestion(key, keys)}")
    return keys


def _is_filled(row: RatedRow, key: str) -> bool:
    return getattr(row.spec, key) is not None or LATEX_KEY + key in row.spec.own_keys


def _column(key: str, spec: RatesSpec, rows: Sequence[RatedRow]) -> Column:
    heading = _HEADINGS.get(key, key)
    quantity = next((row.quantity for row in rows if row.quantity), spec.quantity)
    if key == "rate" and quantity and len(quantity) > 2:
        heading = quantity.replace("_", " ").capitalize()
    has_ticks = any(isinstance(dict(row.spec).get(key), bool) for row in rows)
    return Column(
        key,
        spec.rename.get(key, heading),
        "center" if has_ticks else "left",
        wraps=key != "rate",
        groups=key == "group",
        titles=key == "group",
    )


def _cell(key: str, row: RatedRow, keys: Sequence[str], found: RatedRows) -> Cell:
    is_bold = row.spec.bold and key != "group"
    content: Text | bool
    if key == "rate":
        content = order_text(row.sign, row.rate, found.notation)
    elif key == "cite":
        content = _citation(row, "citet")
    else:
        content = row.spec.cell(key)
    if isinstance(content, bool):
        return _TICKS[content]
    if key == "name":
        content = _name(row, content, is_cited="cite" not in keys)
    return Cell(content, is_bold=is_bold)


def _with_remarks(cells: list[Cell], keys: list[str], remarks: tuple[Text, ...]) -> list[Cell]:
    """On the name, since after a formula a note's letter would look like an exponent."""
    noted = keys.index("name") if "name" in keys else len(keys) - 1
    return [replace(cell, notes=remarks) if i == noted else cell for i, cell in enumerate(cells)]


def _leads(members: Sequence[RatedRow], found: RatedRows) -> dict[int, Cell]:
    uppers = [row for row in members if row.side is Side.UPPER]
    if len(uppers) < 2:
        return {}
    return {row.number: _lead_cell(lead_of(row, uppers, found.scale), found) for row in uppers}


def _lead_cell(lead: Lead, found: RatedRows) -> Cell:
    if not lead.is_decided:
        return Cell("not decided")
    if lead.beaten_by:
        names = [_short_name(row) for row in lead.beaten_by]
        return Cell(("dominated by ", *joined(names, " and ")))
    conditions = []
    for link in lead.conditions:
        left, right = in_line(link.left, found.notation), in_line(link.right, found.notation)
        conditions.append(
            Math(f"{left.text} ≲ {right.text}", rf"{left.latex} \lesssim {right.latex}")
        )
    return Cell(joined(conditions, ", ") or "always")


def _name(row: RatedRow, written: Text, is_cited: bool) -> Text:
    if written:
        return joined([written, _citation(row, "citep") if is_cited else ""], " ")
    if row.spec.cite:
        return _citation(row, "citet") if is_cited else ""
    if row.statement and row.method:
        return row.method.standing.algorithm or row.statement.title
    raise InputError("give a name, or a cite")


def _short_name(row: RatedRow) -> Text:
    written = row.spec.cell("name")
    return written if written and not isinstance(written, bool) else _name(row, "", is_cited=True)


def _citation(row: RatedRow, command: str) -> Text:
    """Formats other than LaTeX have no bibliography, and show the keys."""
    keys = row.spec.cite
    return Latex(f"[{', '.join(keys)}]", rf"\{command}{{{','.join(keys)}}}") if keys else ""


def _remarks(row: RatedRow, found: RatedRows) -> tuple[Text, ...]:
    note = row.spec.cell("note")
    remarks: list[Text | None] = [None if isinstance(note, bool) else note]
    if row.statement and row.method:
        remarks += [f"In the case that {case} is given." for case in row.statement.cases[:1]]
        remarks += [row.method.caveat, *grounds_of_rates(row.method, found.notation)]
    return tuple(filter(None, remarks))


def _policy(found: RatedRows) -> Text:
    shown = frozenset[str]().union(*(row.rate.symbols for row in found.rows))
    return hidden_logs(found.scale.kept & shown, found.notation)


def _comparison(found: RatedRows) -> Text:
    conditions = listed_conditions(found.scale.conditions, found.notation)
    return joined(["Rows are compared by their rates alone, for ", conditions, "."])
