"""A table as LaTeX, Markdown, HTML, CSV, JSON or terminal text."""

import csv
import io
import re
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from jinja2 import PackageLoader, StrictUndefined, Template, TemplateSyntaxError
from jinja2.sandbox import SandboxedEnvironment

from boundcalc.output import escape, markup
from boundcalc.output.display import Recorded
from boundcalc.output.grid import Cell, Environment, Format, Grid, as_cell
from boundcalc.output.layout import Shown, lay_out
from boundcalc.output.markup import WrittenText
from boundcalc.output.pages import latex_variables
from boundcalc.output.spans import Number
from boundcalc.output.terminal import table_text
from boundcalc.support.errors import InputError, shorten
from boundcalc.support.files import FilePath, read_text

FORMATS: dict[str, Format] = {
    ".tex": "latex",
    ".md": "markdown",
    ".csv": "csv",
    ".html": "html",
    ".txt": "text",
}
MAX_TEMPLATE_BYTES = 10**6

_TEMPLATED = {
    "latex": ("table.tex", markup.latex),
    "markdown": ("table.md", markup.markdown),
    "html": ("table.html", markup.html),
}
_BOLD = {"markdown": "**%s**", "html": "<b>%s</b>"}
# Jinja's own delimiters, {{ and {%, are everyday LaTeX.
_JINJA = SandboxedEnvironment(
    loader=PackageLoader("boundcalc.output"),
    block_start_string="<@",
    block_end_string="@>",
    variable_start_string="<@=",
    variable_end_string="@>",
    comment_start_string="<@#",
    comment_end_string="#@>",
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
    undefined=StrictUndefined,
)


def format_of(path: FilePath) -> Format:
    if (suffix := Path(path).suffix.lower()) not in FORMATS:
        raise InputError(f"{path}: a table's file name ends in one of {', '.join(FORMATS)}")
    return FORMATS[suffix]


def check_options(
    format: Format, environment: Environment, label: str | None, template: FilePath | None
) -> Template | None:
    """Refuses a bad option. Gives the user's template, if there is one."""
    for value, kind in ((format, Format), (environment, Environment)):
        if value not in get_args(kind):
            raise InputError(f"{shorten(str(value))} is not one of {', '.join(get_args(kind))}")
    if label is not None and not re.fullmatch(r"[A-Za-z0-9:._/-]+", label):
        raise InputError(f"label = {shorten(label)}, but it may hold only A-Z a-z 0-9 : . _ / -")
    if template is None:
        return None
    if format not in _TEMPLATED:
        raise InputError(f"a template applies to {', '.join(_TEMPLATED)}, and not to {format}")
    try:
        return _JINJA.from_string(read_text(Path(template), MAX_TEMPLATE_BYTES))
    except TemplateSyntaxError as error:
        raise InputError(f"{template}, line {error.lineno}: {error.message}") from None
    except (RecursionError, SyntaxError):  # Python's own compiler limits nested blocks
        raise InputError(f"{template} nests too deeply") from None


def rendered(
    table: Grid,
    format: Format,
    environment: Environment,
    label: str | None,
    template: FilePath | None,
) -> str:
    own = check_options(format, environment, label, template)
    if format not in _TEMPLATED:
        return _table_csv(table) if format == "csv" else table_text(table)
    layout, (built_in, marked_up) = lay_out(table), _TEMPLATED[format]

    def cell(shown: Shown) -> str:
        text = marked_up(shown.content)
        text = _BOLD[format] % text if shown.is_bold and text else text
        return text + (f"<sup>({shown.marks})</sup>" if shown.marks else "")

    # All text that a template sees is already escaped for the format.
    variables: dict[str, object] = {
        "caption": marked_up(table.caption),
        "label": label,
        "environment": environment,
        "aligns": [column.align for column in layout.columns],
        "notes": [{"mark": note.marks, "text": marked_up(note.content)} for note in layout.notes],
    }
    if format == "latex":
        variables |= latex_variables(layout, environment, table.caption, is_measured=own is None)
    else:
        variables["headings"] = [*map(cell, layout.headings)]
        variables["rows"] = [
            {
                "cells": [*map(cell, layout.row(index))],
                "starts_group": layout.starts_group(index),
                "rule": index in layout.rules,
            }
            for index in range(len(layout.rows))
        ]
    if own is None:
        return _JINJA.get_template(built_in).render(variables)
    try:
        return own.render(variables)
    except Exception as error:  # a template's expressions can fail in any way
        raise InputError(f"{template}: {shorten(str(error), 120)}") from None


@dataclass(frozen=True)
class TableData(Recorded):
    """A table for a program. A row has each column's exact value, and its own `notes`."""

    caption: WrittenText
    columns: list[str]
    rows: list[dict[str, str | list[str]]]
    notes: tuple[WrittenText, ...]

    @staticmethod
    def of(table: Grid) -> "TableData":
        keys = [column.key for column in table.columns]
        rows: list[dict[str, str | list[str]]] = []
        for row in table.rows:
            cells = [as_cell(item) for item in row]
            values = dict(zip(keys, map(_datum, cells), strict=True))
            rows.append({**values, "notes": _notes(cells)})
        return TableData(table.caption, keys, rows, table.notes)


def _table_csv(table: Grid) -> str:
    """Exact values, one header row, and each row's notes in a last column."""

    def field(cell: Cell) -> str:
        datum = _datum(cell)
        return datum if isinstance(cell.content, Number) else escape.spreadsheet(datum)

    shared = [markup.text(note) for note in table.notes]
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow([*(escape.spreadsheet(column.key) for column in table.columns), "notes"])
    for row in table.rows:
        cells = [as_cell(item) for item in row]
        writer.writerow([*map(field, cells), escape.spreadsheet(" ".join(_notes(cells) + shared))])
    return output.getvalue()


def _datum(cell: Cell) -> str:
    if cell.key is not None:
        return cell.key
    return cell.content.exact if isinstance(cell.content, Number) else markup.text(cell.content)


def _notes(cells: list[Cell]) -> list[str]:
    return list(dict.fromkeys(markup.text(note) for cell in cells for note in cell.notes))
