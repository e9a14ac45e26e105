"""Each formula of a draft as its steps: two sides, and the relation between them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Literal, NamedTuple

from boundcalc.drafts.chains import DEFINING, Chain, chains_in
from boundcalc.drafts.document import DraftFormula
from boundcalc.drafts.templates import is_symbol
from boundcalc.tex.atoms import atoms
from boundcalc.tex.excerpt import UnreadableError
from boundcalc.tex.lexemes import group_end
from boundcalc.tex.rows import Row, TexAtom, everything_in, heads, spelling
from boundcalc.tex.tokens import GAP

_HAS_RELATION = re.compile(
    r"[=<>≤≥]|\\(le|ge|in|ne|colon|triangleq|doteq|equiv|[lg]t|to|rightarrow)"
)
_NEEDLESS_SPACE = re.compile(
    r"(\\[A-Za-z]+) (?=[{}_^)\],'])|(\\(?:left|right|[bB]igg?[lr]?)) (?![A-Za-z])"
)
_QUOTED = re.compile(r"\$([^$]+)\$|\\\((.+?)\\\)")
_CAPTION = re.compile(r"\\(?:overset|underset|stackrel)\s*(?=\{)")
_SIGNS = {"<=": r"\le", ">=": r"\ge", "!=": r"\ne"}

PremiseRole = Literal["given", "hypothesis", "definition", "remark", "nearby"]


class DraftPremise(NamedTuple):
    """The author has `given` it to us, or it is a hypothesis of the theorem or a definition. A
    `remark` in the display, or what is only said `nearby`, may excuse a link and never proves one.
    """

    role: PremiseRole
    left: str
    relation: str = ""
    right: str = ""

    @property
    def text(self) -> str:
        return f"{self.left} {_SIGNS.get(self.relation, self.relation)} {self.right}".strip()


@dataclass(frozen=True)
class ChainStep:
    left: Row
    sign: TexAtom
    right: Row
    text: str  # of the formula, to which the atoms' places refer
    chain: Chain
    is_first: bool

    @cached_property
    def sides(self) -> tuple[str, str]:
        return _written(self.left, self.text), _written(self.right, self.text)

    @cached_property
    def side_symbols(self) -> tuple[frozenset[str], frozenset[str]]:
        return symbols_of(self.left), symbols_of(self.right)

    @property
    def end(self) -> int:
        return (self.right or (self.sign,))[-1].end

    @property
    def symbols(self) -> frozenset[str]:
        return self.side_symbols[0] | self.side_symbols[1]

    @cached_property
    def letters(self) -> frozenset[str]:
        """Without their indices."""
        return frozenset(key.partition("_")[0] for key in self.symbols)

    @cached_property
    def bounded(self) -> str | None:
        r"""The letter whose range it gives, as in n ≥ 4, |x_i| ≤ 1 or f(x) \in [0, 1]."""
        if self.sign.head not in ("<", "<=", ">", ">=", r"\in"):
            return None
        for side, other in ((self.left, self.right), (self.right, self.left)):
            side = side[0].parts[0] if heads(side) in (["|"], [r"\|"]) and side[0].parts else side
            has_a_number = any(atom.is_number for atom in everything_in(other))
            if _is_one_symbol(side) and has_a_number and symbols_of(other) <= {r"\infty "}:
                return _key(side[0]).partition("_")[0]
        return None

    @cached_property
    def defined(self) -> str | None:
        """The symbol that stands alone on the left of an equation, and not on its right."""
        left, right = (self.right, self.left) if self.sign.head == "=:" else (self.left, self.right)
        if self.sign.head in ("=", *DEFINING) and right and _is_one_symbol(left):
            return None if _key(left[0]) in symbols_of(right) and len(left) == 1 else _key(left[0])
        return None

    def premise(self, role: PremiseRole) -> DraftPremise:
        left, right = self.sides[::-1] if self.sign.head == "=:" else self.sides
        is_definition = role == "definition" or self.sign.head in DEFINING
        return DraftPremise(role, left, "=" if is_definition else self.sign.head, right)


def _is_one_symbol(row: Row) -> bool:
    """With any arguments."""
    return bool(row) and is_symbol(row[0]) and heads(row[1:]) in ([], ["("])


def _key(atom: TexAtom) -> str:
    return spelling((replace(atom, sup=()),))


def symbols_of(row: Row) -> frozenset[str]:
    return frozenset(_key(atom) for atom in everything_in(row) if is_symbol(atom))


def _written(row: Row, text: str) -> str:
    """On one line, and without the remarks that stood between its atoms."""
    shown, end = "", None
    for atom in row:
        if atom.head not in (GAP, "\\\\"):
            source = text[atom.start : atom.end]
            source = source if r"\begin" in source else re.sub(r"\\\\|(?<!\\)&", " ", source)
            shown += (r"\," if atom.spaced and shown else "" if atom.start == end else " ") + source
            end = atom.end
    return _NEEDLESS_SPACE.sub(r"\1\2", " ".join(shown.split()))


class SteppedFormula:
    def __init__(self, formula: DraftFormula) -> None:
        self.formula, self.fault = formula, formula.fault
        self.steps: list[ChainStep] = []
        self.remarks: list[ChainStep] = []  # the relations in a display's reasons and captions
        self.around = list(formula.stretch.enclosing())
        if not (formula.is_display or _HAS_RELATION.search(formula.text)):
            return
        try:
            text, chains = chains_in(formula.text)
        except (UnreadableError, RecursionError) as error:
            self.fault = getattr(error, "cause", "it nests too deep")
            return
        self.steps = _steps(text, chains)
        if not formula.is_display:
            self.steps += _shared(text, chains) + _values(text, self.steps)
            return
        with suppress(UnreadableError, RecursionError):
            for remark in _remarks(formula.text, text):
                self.remarks += _steps(*chains_in(remark))

    @property
    def subject(self) -> str:
        """The symbol with which it starts."""
        with suppress(UnreadableError, RecursionError, IndexError):
            return _key(atoms(self.formula.text, as_printed=True)[0])
        return ""


def _steps(text: str, chains: list[Chain]) -> list[ChainStep]:
    return [
        ChainStep(*step, text, chain, is_first=not at)
        for chain in chains
        for at, step in enumerate(chain.steps())
    ]


def _remarks(display: str, trimmed: str) -> Iterator[str]:
    r"""The formulas within words, over signs, and in brackets such as \quad (n \ge 4)."""
    yield from (match[1] or match[2] for match in _QUOTED.finditer(display))
    for match in _CAPTION.finditer(display):
        yield display[match.end() : group_end(display, match.end())]
    for before, atom in pairwise(atoms(trimmed, as_printed=True)):
        is_apart = atom.spaced or before.head in (GAP, "&", ",")
        if atom.head == "(" and atom.parts and atom.parts[0] and is_apart:
            yield trimmed[atom.parts[0][0].start : atom.parts[0][-1].end]


def _values(text: str, steps: list[ChainStep]) -> list[ChainStep]:
    r"""Of f: X \to [0, 1], that f \in [0, 1]."""
    arrows = [step for step in steps if step.sign.head in (r"\to", r"\rightarrow")]
    row = atoms(text, as_printed=True) if arrows else ()
    if heads(row[1:2]) != [":"]:
        return []
    values = (replace(step, left=row[:1], sign=replace(step.sign, head=r"\in")) for step in arrows)
    return [step for step in values if step.bounded]


def _shared(text: str, chains: list[Chain]) -> list[ChainStep]:
    r"""The other symbols of "a, b, c > 0"."""
    listed = re.match(r"\s*((?:(?:\\[A-Za-z]+|[A-Za-z])\s*,\s*)+)", text)
    if not listed or len(chains) != 1 or len(chains[0].relations) != 1:
        return []
    [(_, sign, right)] = chains[0].steps()
    places = re.finditer(r"\\[A-Za-z]+|[A-Za-z]", text[: listed.end()])
    return [
        ChainStep((TexAtom(m[0], *m.span()),), sign, right, text, chains[0], False) for m in places
    ]
