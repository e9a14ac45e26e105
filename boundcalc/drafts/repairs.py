"""Small changes to a link's own LaTeX: of a constant, an exponent or a sign."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from boundcalc.drafts.draft_links import DraftLink
from boundcalc.drafts.forms import latex_of
from boundcalc.drafts.readings import ReadLink, row_of
from boundcalc.drafts.templates import is_letter, is_symbol
from boundcalc.expr.nodes import ONE, Node, factors_of, multiply
from boundcalc.numeric.digits import exact_text
from boundcalc.tex.excerpt import UnreadableError
from boundcalc.tex.rows import Row, TexAtom, heads, split, terms

_MOST_CHARACTERS = 40_000  # of all the repairs of one link that are read
_REVERSED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_HOLDING = ("(", "[", "|", r"\|", r"\{", r"\langle")
_APART = (",", ";", "|", ":", "=", "<", ">", "<=", ">=")
_HALF = r"\frac{1}{2}"


class Repair(NamedTuple):
    link: DraftLink
    kind: str  # "constant", "exponent" or "sign"
    is_of_a_norm: bool = False  # an exponent, which no hypothesis on other letters could explain


class _Edit(NamedTuple):
    cost: int  # the likelier slips are tried first
    kind: str
    start: int
    end: int
    instead: str
    is_of_a_norm: bool = False


def mended(read: ReadLink, kinds: Collection[str]) -> Iterator[tuple[Repair, ReadLink]]:
    """Each repair of these kinds that has one reading and still says something."""
    chosen = [each for each in _repairs(read.link) if each.kind in kinds or each.is_of_a_norm]
    for repair in chosen[: _MOST_CHARACTERS // len(read.link.text)]:
        try:
            repaired = ReadLink(repair.link)
        except UnreadableError:
            continue
        left, right = map(_tidied, repaired.statement.parts)
        if not repaired.is_guess and left != right:  # nobody meant to write a = a
            yield repair, repaired


def _tidied(node: Node) -> Node:
    parts = [_tidied(part) for part in node.parts]
    if node.kind == "^" and ONE in parts:
        return parts[0]
    if node.kind == "*":
        factors = (factor for part in parts for factor in factors_of(part) if factor != ONE)
        return multiply(*sorted(factors, key=latex_of))
    return node.with_parts(*parts)


def _repairs(link: DraftLink) -> list[Repair]:
    found: list[tuple[int, Repair]] = []
    for is_left, text in ((False, link.right), (True, link.left)):
        edits = list(_edits(row_of(text), text))
        if len(terms(row_of(text))) > 1:
            edits += [_Edit(4, "constant", 0, len(text), f"{c}({text})") for c in ("2", _HALF)]
        if link.relation != "=":
            edits = [edit for edit in edits if not _only_loosens(edit, text)]
        for edit in edits:
            side = " ".join((text[: edit.start] + edit.instead + text[edit.end :]).split())
            changed = replace(link, left=side) if is_left else replace(link, right=side)
            found.append((edit.cost, Repair(changed, edit.kind, edit.is_of_a_norm)))
    if link.relation in _REVERSED:
        found.append((4, Repair(replace(link, relation=_REVERSED[link.relation]), "sign")))
    return list(dict.fromkeys(repair for _, repair in sorted(found, key=lambda each: each[0])))


def _only_loosens(edit: _Edit, text: str) -> bool:
    """A minus where no sign stood makes almost any inequality true, except in an exponent."""
    is_new_minus = edit.instead == "-" and edit.start == edit.end
    return is_new_minus and not re.search(
        r"(\\exp[^A-Za-z]*(\\[a-z]+)?\W*|\^\s*\{)$", text[: edit.start]
    )


def _edits(row: Row, text: str, is_argument: bool = False) -> Iterator[_Edit]:
    """Subscripts are left alone: another index is another quantity."""
    has_room = not is_argument or text[: row[0].start].rstrip().endswith("{")
    for term in terms(row):
        yield from _term_edits(term, has_room, is_first=term[0] is row[0])
    for at, atom in enumerate(row):
        if atom.is_number:
            yield from _number_edits(atom, text, needs_braces=not has_room)
        is_called = heads(row[at + 1 : at + 2]) == ["("]
        if not atom.sup and (atom.head in _HOLDING or (is_letter(atom) and not is_called)):
            yield (
                _Edit(3, "exponent", atom.end, atom.end, "^2", atom.head == r"\|")
                if has_room
                else _Edit(
                    3, "exponent", atom.start, atom.end, f"{{{text[atom.start : atom.end]}^2}}"
                )
            )
        for part in () if is_symbol(atom) else atom.parts:
            apart = [each for each in part if each.head in _APART and not each.parts]
            for piece in filter(None, split(part, heads(tuple(apart)))[0]):
                yield from _edits(piece, text, is_argument=not atom.closer)
        if atom.sup and heads(atom.sup) != ["("]:
            is_a_limit = atom.head in (r"\sum", r"\prod", r"\int")
            for edit in _edits(atom.sup, text, is_argument=True):
                if not is_a_limit:
                    kind = "sign" if edit.kind == "sign" else "exponent"
                    yield edit._replace(kind=kind, is_of_a_norm=atom.head == r"\|")
                elif edit.end > edit.start and edit.kind != "exponent":
                    yield edit._replace(cost=edit.cost + 2)


def _term_edits(term: Row, has_room: bool, is_first: bool) -> Iterator[_Edit]:
    sign = term[0] if term[0].head in ("+", "-") else None
    if sign:
        other = "-" if sign.head == "+" else "" if is_first else "+"
        yield _Edit(1, "sign", sign.start, sign.end, other)
    elif has_room:
        yield _Edit(3, "sign", term[0].start, term[0].start, "-")
    for first in term[bool(sign) :][:1]:
        if has_room and not first.is_number:
            dot = r" \cdot " if first.head == r"\frac" else ""
            for cost, factor in ((3, "2"), (4, _HALF), (6, "4"), (6, "3")):
                yield _Edit(cost, "constant", first.start, first.start, factor + dot)


def _number_edits(atom: TexAtom, text: str, needs_braces: bool) -> Iterator[_Edit]:
    value, end = Fraction(atom.head), atom.start + len(atom.head)
    if text[atom.start : end] != atom.head or len(atom.head) > 12:
        return
    near = [value + 1, value - 1, value * 2, value / 2]
    further = [value + 2, value - 2, value * 3, value / 3, value * 4, value / 4, value * value]
    further += [value * 10, value / 10, *map(Fraction, range(1, 9 if value > 2 else 5))]
    unit = Fraction(1, 10**6) if "." in atom.head else 1
    for cost, others in ((2, near), (5, further)):
        for other in others:
            if other > 0 and other != value and other % unit == 0:
                shown = exact_text(other)
                shown = f"{{{shown}}}" if needs_braces and len(shown) > 1 else shown
                yield _Edit(cost, "constant", atom.start, end, shown)
