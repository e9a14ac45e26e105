"""Notation with holes in it, from which an unknown is made."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from boundcalc.drafts.chains import RELATING
from boundcalc.drafts.conventions import Assumed
from boundcalc.drafts.forms import HOLE, UNKNOWN, unknown
from boundcalc.expr.functions import GREEK
from boundcalc.expr.nodes import Node, symbol
from boundcalc.tex.excerpt import UnreadableError
from boundcalc.tex.grammar import Reader
from boundcalc.tex.rows import ACCENTS, Row, TexAtom, heads

_LETTERS = {
    f"\\{name}"
    for name in (
        *GREEK,
        *"varepsilon vartheta varphi varrho varsigma varpi ell imath jmath".split(),
    )
}
_SEPARATORS = (
    *RELATING,
    ",",
    ";",
    ":",
    "|",
    r"\|",
    "and",
    "or",
    r"\quad",
    "&",
    "\\\\",
    r"\cup",
    r"\cap",
)
_SHOWN = {"<=": r"\le", ">=": r"\ge", "!=": r"\ne", ":": r"\mid", "|": r"\mid", "*": r"\ast"}


def is_letter(atom: TexAtom) -> bool:
    """With any accent or font."""
    if atom.head in ACCENTS:
        return (
            len(atom.parts[0]) == 1
            and is_letter(inner := atom.parts[0][0])
            and not (inner.sub or inner.sup)
        )
    return atom.head in _LETTERS or (len(atom.head) == 1 and atom.head.isalpha())


def is_symbol(atom: TexAtom) -> bool:
    """A letter, an upright word, or anything under an accent."""
    is_word = bool(re.fullmatch(r"[^\W\d]\w*|\\text\{.*|\\infty", atom.head))
    return is_letter(atom) or atom.head in ACCENTS or (is_word and atom.head not in ("and", "or"))


def name_of(atom: TexAtom) -> str:
    """A letter's LaTeX with its accents and primes, and without its scripts."""
    stem = (
        f"{atom.head}{{{name_of(atom.parts[0][0])}}}"
        if atom.parts and is_letter(atom)
        else atom.head
    )
    return stem.replace(r"\varepsilon", r"\epsilon") + _marks(atom)


def _marks(atom: TexAtom) -> str:
    return (
        atom.marks.replace("*", "{}^*")
        if "*" in atom.marks and (atom.sup or "'" in atom.marks)
        else atom.marks.replace("*", "^*")
    )


class Template:
    """Every letter becomes an argument, alone or in a formula, so none is overlooked."""

    def __init__(self, read: Callable[[Row], Node | None]) -> None:
        self.read = read  # None where a row is no formula
        self.arguments: list[Node] = []

    def hole(self, argument: Node) -> str:
        self.arguments.append(argument)
        return HOLE

    def filled(self, row: Row, is_script: bool = False) -> str:
        """With a hole for each formula between commas, bars and relations."""
        shown, start = "", 0
        ends = [at for at, atom in enumerate(row) if atom.head in _SEPARATORS and not atom.parts]
        for end in (*ends, len(row)):
            piece = row[start:end]
            formula = self.read(piece) if piece and not (is_script and _is_a_list(piece)) else None
            shown += self.verbatim(piece) if formula is None else self.hole(formula)
            shown += (
                f" {self.verbatim(row[end : end + 1])}".replace(" ,", ",") if end < len(row) else ""
            )
            start = end + 1
        return shown

    def verbatim(self, row: Row) -> str:
        shown = " ".join(self.nucleus(atom) + self.scripts(atom) for atom in row)
        return shown.replace(" (", "(")

    def nucleus(self, atom: TexAtom) -> str:
        if is_letter(atom):
            return self.hole(symbol(name_of(atom)))
        if atom.closer or atom.head == "{":
            return f"{atom.head} {self.filled(atom.parts[0])} {atom.closer or '}'} ".replace(
                "( ", "("
            ).replace(" ) ", ")")
        if atom.parts:
            parts = (
                [self.filled(part) for part in atom.parts]
                if atom.head not in ACCENTS
                else [self.verbatim(atom.parts[0])]
            )
            if atom.head == r"\sqrt" and len(parts) == 2:
                return f"({parts[0]})^{{1/({parts[1]})}}"
            return atom.head + "".join(f"{{{part}}}" for part in parts)
        if atom.head.isalpha():
            return rf"\mathrm{{{atom.head}}}"
        return _SHOWN.get(atom.head, atom.head.replace(HOLE, r"\square")) + " "

    def scripts(self, atom: TexAtom) -> str:
        shown = "" if is_letter(atom) else _marks(atom)
        shown += f"_{{{self.filled(atom.sub, is_script=True)}}}" if atom.sub else ""
        if heads(atom.sup) == ["("]:  # x^{(i)} is not x^i
            return shown + f"^{{{self.verbatim(atom.sup)}}}"
        return shown + (f"^{{{self.filled(atom.sup, is_script=True)}}}" if atom.sup else "")


def _is_a_list(script: Row) -> bool:
    """Indices side by side, as in A_{ij} and A_{1j}, are no product."""
    are_indices = (is_symbol(atom) or atom.is_number or atom.head == "(" for atom in script)
    return any(map(all, pairwise(are_indices)))


class Unknowns:
    """It makes unknowns of what a reader cannot read, and keeps what was assumed on the way."""

    def __init__(
        self, reader: Reader, is_foreign: Callable[[TexAtom], bool], log_base: int | None
    ) -> None:
        self.reader, self._is_foreign = reader, is_foreign
        self.log_base = log_base  # of a log that has none
        self.assumed = Assumed()
        self.is_guess = False  # a reading was no more than the likelier of two
        self._pieces: dict[Row, Node | None] = {}

    def guess(self, sentence: str) -> None:
        self.assumed.add(sentence)
        self.is_guess = True

    def template(self) -> Template:
        return Template(self.piece)

    def piece(self, row: Row) -> Node | None:
        """An argument or an index, if it is a formula."""
        if row not in self._pieces:  # a row that fails is met again in each unknown around it
            self._pieces[row] = None
            with suppress(UnreadableError):
                if not any(map(self._is_foreign, row)):
                    self._pieces[row] = self.reader.formula(row)
        return self._pieces[row]

    def part(self, row: Row) -> Node:
        try:
            return self.reader.formula(row)
        except UnreadableError:
            return self.opaque(row)

    def opaque(self, row: Row, kind: str = UNKNOWN) -> Node:
        template = self.template()
        return unknown(template.verbatim(row), *template.arguments, kind=kind)

    def call(self, function: TexAtom, bracket: TexAtom, kind: str = UNKNOWN) -> Node:
        """Without a power after the bracket, whose shape makes no difference."""
        return self.opaque((function, replace(bracket, head="(", closer=")", sup=())), kind)
