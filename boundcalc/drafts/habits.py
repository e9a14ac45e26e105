"""How authors write: what the look of a row of atoms says about its meaning."""

import re
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from boundcalc.drafts import conventions, forms
from boundcalc.drafts.chains import RELATING
from boundcalc.drafts.templates import is_letter, is_symbol, name_of
from boundcalc.tex.ambiguity import OPERATOR_NAMES
from boundcalc.tex.rows import (
    BRACKETS,
    LATTICE,
    TIMES,
    Row,
    TexAtom,
    everything_in,
    heads,
    spelling,
    split,
    terms,
)
from boundcalc.tex.symbol_names import PATTERNS, spelt

ARITHMETIC = {*BRACKETS, *PATTERNS, *TIMES, *LATTICE, *r"{ \frac + - / ! \| \langle".split()}
EXTREMA = dict.fromkeys(("max", r"\sup", "sup"), forms.SUPREMUM)
EXTREMA |= dict.fromkeys(("min", r"\inf", "inf"), forms.INFIMUM)
# Each of these applies to the rest of its term.
REACHING = r"""\sum \int \prod \lim \limsup \liminf \arg \argmin \argmax argmin argmax \oint \iint
\bigcup \bigcap \bigotimes \bigoplus \partial""".split()
# Each of these applies to the next factor.
PREFIXES = r"""\nabla \sin \cos \tan \sinh \cosh \arccos \arcsin \arctan \det \dim \lg \angle tr Tr
trace det rank diag sign sgn Var Cov""".split()
# These bind more tightly than a sum. Of any other unknown sign, not even that is known.
TIGHT = r"\circ \otimes \odot \bullet \# \% \dagger |".split()
TRANSPOSED = {spelt(each) for each in (r"\top", "T", r"\mathsf{T}")}
EXPECTATIONS = {"E", *(spelt(rf"\math{font}{{E}}") for font in ("bb", "bf", "sf"))}

_OF_EVENTS = (*RELATING, "|", ":", *r"\cup \cap \bigcup \bigcap \exists \forall".split())
_UNSLASHED = "log exp min max arg sup inf sin cos det Var".split()
_PAIRING = ("<", "<=", ">", ">=", "!=")
_ORDER = re.compile(r"(\\(?:tilde|mathcal|mathscr)\{)*(O|\\Omega |\\Theta )\}*")


def unraised(atom: TexAtom) -> str:
    return spelling((replace(atom, sup=()),))


def unscripted(atom: TexAtom) -> str:
    return spelling((replace(atom, sub=(), sup=()),))


def bracket_at(row: Row, at: int, shapes: tuple[str, ...] = BRACKETS) -> TexAtom | None:
    return row[at] if row[at:] and row[at].head in shapes and row[at].parts else None


def order_of(atom: TexAtom) -> str | None:
    r"""Such as Otilde, for \tilde{\mathcal{O}}."""
    if not (match := _ORDER.fullmatch(spelling((atom,)))):
        return None
    return match[2].strip("\\ ") + ("tilde" if "tilde" in match[0] else "")


def is_foreign(atom: TexAtom) -> bool:
    """A sign or a command of which it is not known how it binds."""
    if atom.head in ("|", r"\|", r"\langle", *BRACKETS):
        return not atom.parts
    is_known = atom.head in (*ARITHMETIC, *EXTREMA, *REACHING, *PREFIXES, r"\Pr")
    return not (is_known or atom.is_number or atom.parts or is_symbol(atom))


def starts_with_an_operator(row: Row) -> bool:
    r"""A word before an operand, as in \mathrm{diam} X, or a function without its backslash."""
    first, following = row[0].head, heads(row[1:2])
    if len(first) > 1 and first.isalpha() and first not in (*OPERATOR_NAMES, *EXTREMA, *PREFIXES):
        return bool(following) and following[0] not in (*BRACKETS, *TIMES, "/", "!")
    is_tight = all(one.end == other.start for one, other in pairwise(row[:3]))
    return is_tight and "".join(heads(row[:3])) in _UNSLASHED


def is_one_term(row: Row) -> bool:
    return {"+", "-"}.isdisjoint(heads(row))


def are_arguments(bracket: TexAtom) -> bool:
    """Whether a product would have no use for this bracket."""
    inside = bracket.parts[0]
    if any(atom.head in (",", ";", ":", "|", r"\|") and not atom.parts for atom in inside):
        return True
    if not inside or not is_one_term(inside) or not {"/", *TIMES}.isdisjoint(heads(inside)):
        return False
    return is_symbol(inside[0]) and not (
        bracket.sup and (inside[0].sup or (inside[1:] and heads(inside[1:]) != ["("]))
    )


class Usage(NamedTuple):
    """What the rest of a link shows of its symbols."""

    called: frozenset[str] = frozenset()  # plainly functions
    bare: frozenset[str] = frozenset()  # somewhere without a bracket
    numbered: frozenset[str] = frozenset()  # beside x^1, x^2 is no square

    def beside(self, other: "Usage") -> "Usage":
        return Usage(
            self.called | other.called, self.bare | other.bare, self.numbered | other.numbered
        )


def usage_in(row: Row) -> Usage:
    called, bare, numbered, rows = set(), set(), set(), [row]
    while rows:
        for at, atom in enumerate(row := rows.pop()):
            bracket = bracket_at(row, at + 1, ("(",))
            if is_symbol(atom) and not bracket:
                bare.add(unraised(atom))
            elif is_symbol(atom) and bracket and are_arguments(bracket):
                called.add(unraised(atom))
            if is_symbol(atom) and spelling(atom.sup) in ("0", "1"):
                numbered.add(unraised(atom))
            rows += [*atom.parts, atom.sup]
    return Usage(frozenset(called), frozenset(bare), frozenset(numbered))


def may_be_rounding(bracket: TexAtom) -> bool:
    r"""[n/2] may be a floor and \{n/2\} a fractional part, as a product has no use for them."""
    inside = bracket.parts[0]
    has_an_operator = any(
        atom.head in (*REACHING, *EXTREMA) or is_expectation(inside[at:])
        for at, atom in enumerate(inside)
    )
    is_bare = bracket.head in ("[", r"\{") and not (bracket.sub or bracket.sup)
    return is_bare and is_one_term(inside[1:]) and not has_an_operator


def is_event(bracket: TexAtom | None) -> bool:
    inside = bracket.parts[0] if bracket else ()
    has_words = any(atom.head.startswith(r"\text{") for atom in everything_in(inside))
    return has_words or any(atom.head in _OF_EVENTS and not atom.parts for atom in inside)


def is_expectation(row: Row) -> bool:
    """A plain E is one only before a square bracket."""
    sign = spelling(row[0].parts[0]) if row[0].head == r"\hat" else unscripted(row[0])
    return len(row) > 1 and sign in EXPECTATIONS and (sign != "E" or row[1].head == "[")


def bound_letters(operator: TexAtom) -> list[str]:
    r"""In \sum_{s \in S, a}, they are s and a. More would be safe, and fewer would not."""
    below = operator.sub[1].parts[0] if heads(operator.sub) == [r"\substack", "{"] else operator.sub
    pairing = (*_PAIRING, r"\sim") if operator.head == r"\sum" else _PAIRING
    found: list[str] = []
    for clause in split(below, (",", ":", "\\\\"))[0]:
        sides, signs = split(clause, RELATING)
        subjects = sides[1:-1] if len(sides) > 2 else sides[:1]
        if len(sides) == 2 and not any(map(is_letter, everything_in(sides[0]))):
            subjects = sides[1:]
        found += [letter for side in subjects for letter in _letters(side)]
        for sign, pair in zip(signs, pairwise(sides), strict=True):
            if sign.head in pairing:
                found += _paired_indices(*pair)
    return list(dict.fromkeys(found))


def _paired_indices(left: Row, right: Row) -> list[str]:
    """Both letters of i < j, which may run over pairs. In i < n, a size only ends the range."""
    if not all(len(side) == 1 and is_letter(side[0]) for side in (left, right)):
        return []
    pair = [name_of(left[0]), name_of(right[0])]
    indices = [name for name in pair if name.islower() and name not in conventions.ENDS]
    return pair if set(pair) <= set("mn") else indices


def _letters(row: Row) -> list[str]:
    found = []
    for atom in row:
        found += [name_of(atom)] if is_letter(atom) else []
        for inner in (*(() if is_letter(atom) else atom.parts), atom.sub, atom.sup):
            found += _letters(inner)
    return found


def has_free(term: Row, letters: list[str]) -> bool:
    """Whether one of the letters stands in the term, outside any operator that binds it anew."""
    for at, atom in enumerate(term):
        if atom.head in (*REACHING, *EXTREMA) or is_expectation(term[at:]):
            letters = [letter for letter in letters if letter not in bound_letters(atom)]
            continue
        if is_letter(atom) and name_of(atom) in letters:
            return True
        inner = (*(() if is_letter(atom) else atom.parts), atom.sub, atom.sup)
        if letters and any(has_free(each, letters) for row in inner if row for each in terms(row)):
            return True
    return False
