"""A table for a terminal of 80 columns."""

import textwrap
from itertools import zip_longest

from boundcalc.render import markup
from boundcalc.render.layout import Layout, Shown, fitted, lay_out, natural_widths
from boundcalc.render.tabular import Table
from boundcalc.render.text import WIDTH, wrap

_GAP = "  "
_NARROWEST = 14
_ALIGN = {"left": str.ljust, "center": str.center, "right": str.rjust}


def table_text(table: Table) -> str:
    layout = lay_out(table)
    natural = natural_widths(layout, lambda cell: len(_text(cell)))
    longest_words = natural_widths(layout, lambda c: max(map(len, _text(c).split()), default=0))
    least = [
        max(_NARROWEST, min(word, WIDTH // 3)) if column.wraps else width
        for column, width, word in zip(layout.columns, natural, longest_words, strict=True)
    ]
    room = WIDTH - len(_GAP) * (len(natural) - 1)
    widths = [int(width) for width in fitted(natural, least, room)]
    body = _grid(layout, widths) if sum(widths) <= room else _records(layout)
    notes = [wrap(markup.text(n.content), f"[{n.marks}] " * bool(n.marks)) for n in layout.notes]
    blocks = [wrap(markup.text(table.caption)), body, "\n".join(notes)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _text(cell: Shown) -> str:
    return markup.text(cell.content) + f" [{cell.marks}]" * bool(cell.marks)


def _grid(layout: Layout, widths: list[int]) -> str:
    def lines(row: list[Shown]) -> list[str]:
        wrapped = (
            [text] if len(text) <= width else textwrap.wrap(text, width, break_on_hyphens=False)
            for text, width in zip(map(_text, row), widths, strict=True)
        )
        return [
            _GAP.join(
                _ALIGN[column.align](text, width)
                for column, text, width in zip(layout.columns, line, widths, strict=True)
            ).rstrip()
            for line in zip_longest(*wrapped, fillvalue="")
        ]

    heading = lines([Shown(column.heading) for column in layout.columns])
    rule = _GAP.join("─" * width for width in widths)
    body = (line for index in range(len(layout.rows)) for line in lines(layout.row(index)))
    return "\n".join([*heading, rule, *body])


def _records(layout: Layout) -> str:
    """A block for each row, where the columns will not fit side by side."""
    headings = [markup.text(column.heading) for column in layout.columns]
    width = min(WIDTH // 3, max(map(len, headings)))
    return "\n\n".join(
        "\n".join(
            textwrap.fill(f"{heading:{width}}  {text}", WIDTH, subsequent_indent=" " * (width + 2))
            for heading, text in zip(headings, map(_text, row), strict=True)
            if text
        )
        for row in layout.rows
    )
