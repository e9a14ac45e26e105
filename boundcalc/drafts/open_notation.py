"""The notation of a draft, in which nothing is declared and what is not known is an unknown."""

from contextlib import suppress
from dataclasses import replace

from boundcalc.drafts import conventions, forms, habits
from boundcalc.drafts.chains import RELATING
from boundcalc.drafts.forms import HOLE, unknown
from boundcalc.drafts.habits import TRANSPOSED, Usage, bracket_at, is_foreign, unraised
from boundcalc.drafts.open_operators import function_at, operator_at, reaching_terms
from boundcalc.drafts.polynomials import polynomial_of
from boundcalc.drafts.templates import Unknowns, is_letter, name_of
from boundcalc.expr.nodes import Node, call, power, symbol
from boundcalc.tex import ambiguity
from boundcalc.tex.excerpt import UnreadableError
from boundcalc.tex.grammar import Reader, Start
from boundcalc.tex.rows import BRACKETS, TIMES, Row, TexAtom, everything_in, heads, spelling, split

_ONLY_GROUPS = "no bracket stands for a floor or a fractional part"
_PAIRED = (*BRACKETS, r"\langle", ")", "]", r"\}", "}", r"\rangle")


class OpenNotation(Unknowns):
    def __init__(self, text: str, usage: Usage, log_base: int | None = None) -> None:
        super().__init__(Reader(text, self), is_foreign, log_base)
        self._called, self._bare, self._numbered = usage

    def side(self, row: Row) -> Node:
        """One side of a link. Unlike a part of one, it must at least be a formula."""
        for at, atom in enumerate(row):
            opens_cases = atom.head == r"\{" and heads(row[at + 1 : at + 2]) == [r"\begin{array}"]
            if atom.head in _PAIRED and not atom.parts and not opens_cases:
                raise UnreadableError(atom.start, f"a bracket {atom.head} has no partner")
        if self.reader.first(row[-1:]).head in ("+", "-", "/", *TIMES):
            raise UnreadableError(row[-1].start, f"a value is missing after {row[-1].head}")
        if heads(row) == ["["] and not (row[0].sub or row[0].sup):
            self.guess(_ONLY_GROUPS)
        return self.part(row)

    def doubt(self, error: UnreadableError) -> None:
        ambiguous = error.cause.partition(" has two readings")[0].rpartition("the page, so ")[2]
        self.guess(f"the usual reading of ${ambiguous}$")

    def built_in(self, atom: TexAtom, name: str) -> None:
        """A draft defines no function that could hide one."""

    def space(self, row: Row) -> Node | None:
        return None

    def terms(self, row: Row) -> list[Row]:
        for atom in row:
            if is_foreign(atom) and atom.head not in habits.TIGHT:
                raise self.reader.page.unexpected(atom)
        return reaching_terms(self, row)

    def raised(self, base: Node, exponent: Row) -> Node:
        key = spelling(exponent)
        if key in TRANSPOSED and not (key == "T" and conventions.is_scalar(base)):
            return call(forms.TRANSPOSE, base)
        if key == "T" and base.is_symbol and base != symbol(r"\gamma"):
            self.guess(f"${base.name}^T$ is a power")
        if base == symbol("e"):
            return call("exp", self.part(exponent))
        if heads(exponent) == ["("] or (value := self.piece(exponent)) is None:
            template = self.template()
            return unknown(f"({HOLE})^{{{template.filled(exponent)}}}", base, *template.arguments)
        return power(base, value)

    def start(self, row: Row) -> Start | None:
        is_derivative = ambiguity.is_derivative(row[0])
        is_derivative |= any(atom.head == r"\partial" for atom in everything_in(row[:1]))
        if is_derivative or any(map(is_foreign, row)):
            return self.opaque(row), ()
        found = operator_at(self, row) or function_at(self, row) or self._bracket(row)
        if not found and habits.starts_with_an_operator(row):
            return self.opaque(row), ()
        return found or self._symbol(row)

    def _bracket(self, row: Row) -> Start | None:
        atom, rest = row[0], row[1:]
        if atom.head not in habits.ARITHMETIC or not atom.parts:
            return None
        following = bracket_at(row, 1, ("(",))
        if (
            atom.head in ("(", "[")
            and not atom.sup
            and following
            and habits.are_arguments(following)
        ):
            applied = self.call(replace(atom, head="(", closer=")"), following)  # (f + g)(x)
            return self.reader.raised(applied, following.sup), rest[1:]
        if (value := self._enclosed(atom)) is not None:
            return self.reader.raised(value, atom.sup), rest
        inside = atom.parts[0]
        is_list = atom.head in ("[", "{") and (
            "," in heads(inside) or spelling(atom.sub) not in ("", "+")
        )
        is_set = atom.head == r"\{" and len(inside) == 1
        with suppress(UnreadableError):
            if not (is_list or is_set):
                start = self.reader.unnamed(atom, rest)
                if habits.may_be_rounding(atom):
                    self.guess(_ONLY_GROUPS)
                if atom.head == "|" and _may_be_no_number(inside):
                    self.assumed.add(r"$|\cdot|$ is the absolute value of a number")
                return start
        return self.reader.raised(self.opaque((replace(atom, sup=()),)), atom.sup), rest

    def _enclosed(self, atom: TexAtom) -> Node | None:
        """A norm, an inner product or the size of a set, without its power."""
        inside = atom.parts[0]
        if atom.head == r"\|" and not atom.marks:
            index = {"": forms.BLANK, "2": forms.EUCLIDEAN}.get(spelling(atom.sub))
            if index is None:
                index = self.part(atom.sub)
            if _is_below_one(index):  # then it is no norm
                return self.opaque((replace(atom, sup=()),), forms.NONNEGATIVE)
            if forms.letter_of(index) in ("p", "q", "r", r"\alpha"):
                self.assumed.add(rf"$\|\cdot\|_{{{forms.latex_of(index)}}}$ is a norm")
            return call(forms.NORM, self.part(inside), index)
        if atom.sub or atom.marks:
            return None
        if atom.head == r"\langle" and len(pair := split(inside, ",")[0]) == 2:
            return call(forms.DOT, *map(self.part, pair))
        if atom.head == "|" and heads(inside) == [r"\mathcal"]:
            return forms.size_of(self.part(inside))
        return self.part(inside) if atom.head == "{" and len(inside) == 1 else None

    def _symbol(self, row: Row) -> Start | None:
        atom, rest = row[0], row[1:]
        if atom.is_number and not (atom.sub or atom.marks):
            return None
        if atom.head in habits.ARITHMETIC or atom.head in RELATING:
            raise self.reader.page.unexpected(atom)
        bracket = bracket_at(row, 1, ("(", "["))
        if bracket and not bracket.spaced and self._is_call(atom, bracket):
            is_squared = spelling(atom.sup) == "2" and name_of(atom) not in conventions.SCALARS
            if is_squared and not bracket.sup and self._is_power(atom):  # f^2(x)
                self.assumed.add(f"${self.reader.page.written((atom,))}(\\dots)$ is a square")
                value = self.call(replace(atom, sup=()), bracket)
                return self.reader.raised(value, atom.sup), rest[1:]
            return self.reader.raised(self.call(atom, bracket), bracket.sup), rest[1:]
        exponent = atom.sup if self._is_power(atom) else ()
        own = replace(atom, sup=()) if exponent else atom
        is_plain = is_letter(own) and not (own.sub or own.sup)
        value = symbol(name_of(own)) if is_plain else self.opaque((own,))
        return self.reader.raised(value, exponent), rest

    def _is_call(self, atom: TexAtom, bracket: TexAtom) -> bool:
        """A call is the safer reading: it makes one unknown of whatever was meant."""
        letter, are_arguments = name_of(atom), habits.are_arguments(bracket)
        if bracket.head == "[" and (letter in conventions.POSITIVE or not are_arguments):
            return "," in heads(bracket.parts[0])
        if spelling(atom.sup) in TRANSPOSED and letter not in conventions.BASES:
            return "," in heads(bracket.parts[0])
        if unraised(atom) in self._called or letter in conventions.FUNCTIONS:
            return True
        if spelling(atom.sub) in ("min", "max") and _may_be_no_number(bracket.parts[0]):
            return True  # an eigenvalue
        is_number = (
            letter in conventions.SCALARS | conventions.COUNTS or unraised(atom) in self._bare
        )
        is_number |= letter in conventions.POSITIVE and spelling(atom.sup) == "2"
        is_number |= letter == "e" and bool(atom.sup)
        if is_number:
            # A product needs no bracket about one term, as in N(ε/2), unless that has a power.
            is_needed = bracket.sup or not habits.is_one_term(bracket.parts[0])
            note = self.assumed.add if is_needed or unraised(atom) in self._bare else self.guess
            note(f"${self.reader.page.written((atom,))}(\\dots)$ is a product")
        return not is_number

    def _is_power(self, atom: TexAtom) -> bool:
        """And not a label, which is the safer reading."""
        key, inner = spelling(atom.sup), heads(tuple(everything_in(atom.sup)))
        if name_of(atom) == "e" and not atom.sub and heads(atom.sup) != ["("]:
            return bool(key)
        if key in ("", "0", "1") or heads(atom.sup) == ["("]:
            return False
        if len(atom.sup) == 1 and atom.sup[0].is_number:
            return unraised(atom) not in self._numbered
        if key in TRANSPOSED:
            return True
        if atom.sup[-1].head in ("+", "-") or r"\pi" in inner or r"\top" in inner:
            return False
        if atom.sup[0].head == "-" or "/" in inner or r"\frac" in inner:
            return True
        has_a_word = any(
            head.isalpha() and len(head) > 1 and head not in ambiguity.OPERATOR_NAMES
            for head in inner
        )
        if atom.sub or has_a_word or name_of(atom) not in conventions.BASES:
            return False
        self.assumed.add(f"${self.reader.page.written((atom,))}$ is a power")
        return True


def _may_be_no_number(row: Row) -> bool:
    """A capital or bold letter may be a set, a matrix or a vector."""
    letters = (a for at, a in enumerate(row) if is_letter(a) and not bracket_at(row, at + 1))
    return any(
        atom.head in (r"\mathbf", r"\vec") or forms.is_matrix(symbol(name_of(atom)))
        for atom in letters
    )


def _is_below_one(index: Node) -> bool:
    value = polynomial_of(index, conventions.Assumed()).node()
    return value.is_number and value.value < 1
