"""What LaTeX cannot decide for itself with so few packages: where text wraps and pages break.

Widths are estimates, in ems, so that they shrink with the type when a table is set smaller.
"""

import re
from math import ceil

from boundcalc.render import markup
from boundcalc.render.layout import Layout, Shown, fitted, natural_widths
from boundcalc.render.tabular import Environment, Math, Number, spans

# The room on a page of the standard classes, in small type: one column, and both of two.
_ROOM = {"table": 37, "tabular": 34, "table*": 50, "standalone": 50}
_GAP = 1.3
_NARROWEST = 8
_LINES_ON_A_PAGE = 42


def typeset(layout: Layout, environment: Environment) -> dict[str, object]:
    """The headings, the rows page by page, and the table's width, for the LaTeX template."""
    natural = natural_widths(layout, _ems)
    words = natural_widths(layout, _longest_word)
    least = [
        max(_NARROWEST, word) if column.wraps or _is_long(layout, index) else natural[index]
        for index, (column, word) in enumerate(zip(layout.columns, words, strict=True))
    ]
    gaps = _GAP * (len(natural) - 1)
    widths = fitted(natural, least, _ROOM[environment] - gaps)

    def cells(row: list[Shown]) -> list[str]:
        made = []
        for column, cell, width, wanted in zip(layout.columns, row, widths, natural, strict=True):
            source = markup.latex(cell.content)
            source += rf"\textsuperscript{{({cell.marks})}}" * bool(cell.marks)
            if width < wanted and _ems(cell) > 0.8 * width:
                side = {"left": "raggedright", "center": "centering", "right": "raggedleft"}
                source = rf"\parbox[t]{{{width:.1f}em}}{{\{side[column.align]} {source}\strut}}"
            made.append(source)
        return made

    pages: list[list[dict[str, object]]] = [[]]
    used = 0.0
    for index in range(len(layout.rows)):
        row = layout.row(index)
        lines = max(
            ceil(_ems(cell) / (width or 1)) for cell, width in zip(row, widths, strict=True)
        )
        is_tall = _is_tall(row)
        spaced = layout.starts_group(index) or is_tall or _is_tall(layout.rows[max(0, index - 1)])
        height = max(2 if is_tall else 1, lines) + 0.5 * spaced
        if pages[-1] and used + height > _LINES_ON_A_PAGE and environment != "tabular":
            pages.append([])
            row, used = layout.row(index, whole=True), 0
        used += height
        spaced &= bool(pages[-1])
        marks = {mark for cell in row for mark in cell.marks.split(",")}
        pages[-1].append({"cells": cells(row), "starts_group": spaced, "marks": sorted(marks)})
    return {
        "headings": cells([Shown(column.heading) for column in layout.columns]),
        "rows": [row for page in pages for row in page],
        "pages": pages,
        "width": round(sum(widths) + gaps),
    }


def _is_tall(row: list[Shown]) -> bool:
    """Whether it has a displayed fraction, which would touch the next row."""
    formulas = (span for cell in row for span in spans(cell.content) if isinstance(span, Math))
    return any(math.latex.startswith(r"\displaystyle") for math in formulas)


def _is_long(layout: Layout, column: int) -> bool:
    contents = (row[column].content for row in layout.rows)
    return any(isinstance(c, Number) and len(c.text) > markup.LONG_NUMBER for c in contents)


def _longest_word(cell: Shown) -> float:
    """Of a formula, LaTeX can break only the outermost sums and relations."""
    pieces: list[Shown] = []
    for span in spans(cell.content):
        if isinstance(span, Math):
            terms = re.split(r" [-+<>=]=? ", span.text)
            while any(term.count("(") != term.count(")") for term in terms[:-1]):
                at = next(i for i, t in enumerate(terms) if t.count("(") != t.count(")"))
                terms[at : at + 2] = [" + ".join(terms[at : at + 2])]
            pieces += [Shown(Math(term + " + ", span.latex)) for term in terms]
        elif isinstance(span, str):
            pieces += [Shown(word) for word in span.split()]
        elif len(span.text) <= markup.LONG_NUMBER:
            pieces.append(Shown(span))
    return max(map(_ems, pieces), default=0) + 0.5 * len(cell.marks)


def _ems(cell: Shown) -> float:
    width = 0.4 * len(cell.marks) + 0.7 * bool(cell.marks)
    for span in spans(cell.content):
        text = span if isinstance(span, str) else span.text
        if isinstance(span, Math):
            text = re.sub(r"\^|_|sqrt|ceil|floor", "", text).replace("*", " ")
        elif isinstance(span, Number):
            text = text.replace("e", "×10")
        width += sum(
            0.3 if c in " ,.;:'()[]fijlt" else 0.53 if c.islower() or c.isdigit() else 0.8
            for c in text
        )
    return width
