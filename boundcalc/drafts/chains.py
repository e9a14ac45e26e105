"""A display cut into chains of relations, and the side conditions that go with them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from boundcalc.drafts.outcomes import INEXACT, OF_MATRICES
from boundcalc.tex.atoms import atoms, on_one_line
from boundcalc.tex.rows import LATTICE, TIMES, Row, TexAtom, heads, split, without_punctuation
from boundcalc.tex.tokens import GAP
from boundcalc.tex.trimmings import without_trimmings

EXACT = ("<", "<=", "=", ">=", ">")
UP_TO_CONSTANTS = (r"\lesssim", r"\gtrsim", r"\asymp")
_APPROXIMATE = r"\approx \simeq \cong \ll \gg \propto \lessapprox \gtrapprox".split()
_LOEWNER = r"\preceq \succeq \prec \succ \preccurlyeq \succcurlyeq".split()
# A link with one of these is counted, and skipped for this reason.
UNCHECKED = dict.fromkeys(_APPROXIMATE, INEXACT)
UNCHECKED |= dict.fromkeys(_LOEWNER, OF_MATRICES)
DEFINING = (":=", "=:", r"\equiv")
# These compare no quantities, so they make no link.
_OTHERS = r"""!= \in \notin \ni \sim \to \rightarrow \longrightarrow \leftarrow \gets \mapsto
\subset \subseteq \supset \supseteq \xrightarrow \rightsquigarrow \perp \longmapsto \uparrow
\downarrow""".split()
RELATING = (*EXACT, *UP_TO_CONSTANTS, *UNCHECKED, *DEFINING, *_OTHERS)

_JOINING = (*RELATING, *TIMES, *LATTICE, "+", "-", "/", r"\pm")
_CONSEQUENCES = r"""\implies \Rightarrow \Longrightarrow \iff \Leftrightarrow \Longleftrightarrow
\impliedby \Leftarrow \Longleftarrow""".split()
_CONDITIONING = re.compile(
    r"\W*(for|forall|if|when|whenever|where|with|since|because|as|by|provided|given|s\.?t|such|"
    r"subject|using|use|from|exists|unless|assuming|under|on|due|w\.?p|otherwise|else|recall)\b",
    re.IGNORECASE,
)
_CONNECTING = re.compile(
    r"\W*(and|or|so|then|thus|hence|therefore|but|while|which|that|is|are|we|i\.?e|a\.?s|vs|"
    r"implies|iff|holds|almost|in|w\.?h\.?p)\b",
    re.IGNORECASE,
)
# After these words, a condition is not one under which the statement beside it is claimed.
_RESERVING = re.compile(r"\W*(unless|exists|for some|s\.?t\b|such|subject)", re.IGNORECASE)

# Why a chain that fails may be no slip.
SUPPOSED = "the text may only suppose it"
_MISCUT = "its display may be cut into statements in another way"
_IN_OTHER_TERMS = "the words after it may give it another meaning"


@dataclass(eq=False)
class Chain:
    """Such as a = b <= c, over any number of lines."""

    atoms: list[TexAtom] = field(default_factory=list)
    is_asserted: bool = True  # and not a side condition, such as one after "for all"
    doubt: str = ""  # why it may not be claimed as it is read
    beside: list["Chain"] = field(default_factory=list)  # of a side condition: those on its line

    @property
    def relations(self) -> list[TexAtom]:
        return [atom for atom in self.atoms if atom.head in RELATING]

    @property
    def length(self) -> int:
        return self.atoms[-1].end - self.atoms[0].start

    @property
    def is_a_range(self) -> bool:
        """Such as t >= 1, which after a formula says where that holds."""
        kinds = sorted(
            "number" if atom.is_number else "sign" if atom.head in EXACT else "symbol"
            for atom in self.atoms
        )
        return kinds == ["number", "sign", "symbol"] and not any(
            a.parts or a.sub for a in self.atoms
        )

    def steps(self) -> Iterator[tuple[Row, TexAtom, Row]]:
        sides, signs = split(tuple(self.atoms), RELATING)
        rows = [without_punctuation(on_one_line(side)) for side in sides]
        for (left, right), sign in zip(pairwise(rows), signs, strict=True):
            yield left, sign, right


def chains_in(display: str) -> tuple[str, list[Chain]]:
    """The display without its trimmings, to which the atoms' places refer, and its chains."""
    text = _with_double_bars(without_trimmings(display))
    chains: list[Chain] = []
    mains: dict[int, Chain] = {}  # the one in each column that the next line may continue
    row = _opened(atoms(text, as_printed=True))
    for line in split(row, ["\\\\"])[0]:
        clauses = list(_clauses(line))
        new, going_on = list[Chain](), list[Chain]()
        for clause in clauses:
            is_first = clause is clauses[0]
            otherwise = list(mains.values())[-1:] if is_first else [*going_on, *new][-1:]
            main = mains.get(_column(clause, line)) or next(iter(otherwise), None)
            may_go_on = is_first or (clause.atoms[0].head in RELATING and _column(clause, line))
            if main and may_go_on and _continues(main, clause, line):
                main.doubt = main.doubt or clause.doubt or _doubt_of_joining(main, clause)
                main.atoms += clause.atoms
                going_on.append(main)
            else:
                new.append(clause)
        stated = [each for each in new if each.is_asserted and each.relations]
        for clause in new:
            clause.beside = [] if clause.is_asserted else [*going_on, *stated]
        chains += new
        # Beside a chain that has gone on, a second one on its line is an aside.
        fresh = [] if going_on else stated or [each for each in clauses[:1] if each.is_asserted]
        if fresh:
            mains = {_column(each, line): each for each in sorted(fresh, key=lambda c: c.length)}
    for one, other in pairwise(chains):
        if _may_be_one(one, other, text):
            one.doubt = other.doubt = _MISCUT
    if any(atom.head in _CONSEQUENCES or _RESERVING.match(_words(atom)) for atom in row):
        for chain in chains:
            chain.doubt = SUPPOSED
    return text, [chain for chain in chains if chain.relations]


def _column(clause: Chain, line: Row) -> int:
    """A column has two cells, or in an eqnarray three, and its relations start the second."""
    sign = (clause.relations or clause.atoms)[0]
    return max(0, sum(atom.head == "&" and atom.start < sign.start for atom in line) - 1) // 2


def _may_be_one(one: Chain, other: Chain, text: str) -> bool:
    """Only space parts them, and the second starts with a sign and is not aligned as a new one."""
    first, sign = other.atoms[0], (other.relations or other.atoms)[0]
    is_unmarked = re.fullmatch(r"(\\q?quad|[\s&\\])*", text[one.atoms[-1].end : first.start])
    return first.head == "-" and bool(is_unmarked) and "&" not in text[first.start : sign.start]


def _doubt_of_joining(main: Chain, clause: Chain) -> str:
    """A line such as -c = d may be a statement of its own."""
    may_stand_alone = clause.atoms[0].head in ("+", "-") and clause.relations and main.relations
    return _MISCUT if may_stand_alone and main.atoms[-1].head not in _JOINING else ""


def _with_double_bars(text: str) -> str:
    """||x|| is a norm, and |S||A| is not."""
    is_in_single = False

    def bars(match: re.Match[str]) -> str:
        nonlocal is_in_single
        if match[0] == "||" and not is_in_single:
            return r"\|"
        is_in_single = match[0] != "=" and is_in_single != (match[0] == "|")
        return match[0]

    return re.sub(r"\\\||\|\|?|=", bars, text) if text.count("||") > 1 else text


def _opened(row: Row) -> Row:
    """Without the braces or the array around whole relations."""
    found: list[TexAtom] = []
    for atom in row:
        is_wrapper = atom.head in ("{", r"\begin{array}") and not (atom.sub or atom.sup)
        if is_wrapper and atom.parts and set(heads(atom.parts[0])) & set(EXACT):
            is_array = atom.head != "{"
            if is_array and len(without_punctuation(row)) > 1:
                found.append(atom)
            else:
                found += _opened(atom.parts[0][is_array:])
        else:
            found.append(atom)
    return tuple(found)


def _words(atom: TexAtom) -> str:
    """What it says, if it may be prose."""
    if atom.head.startswith(r"\text{"):
        return atom.head[6:-1] or " "
    if atom.head in (r"\forall", r"\exists", r"\because"):
        return atom.head[1:]
    return atom.head if atom.head.isalpha() and len(atom.head) > 1 and not atom.sub else ""


def _is_remark(atom: TexAtom, before: TexAtom | None, after: TexAtom | None) -> bool:
    """Words are a name, as in \\text{test error} <= …, where they stand as an operand would."""
    if atom.head == "(" and atom.parts and before and before.head not in _JOINING and not after:
        inside = [_words(each) for each in atom.parts[0]]
        return any(" " in words or _CONDITIONING.match(words) for words in inside) or (
            atom.spaced and len(inside) == 1
        )
    words = _words(atom)
    if not words or (words.isalpha() and len(words) < 3 and words not in ("if", "or", "as", "by")):
        return False
    if before and before.head in _JOINING:
        return False
    if _CONDITIONING.match(words) or _CONNECTING.match(words) or not words.strip(" .,;"):
        return bool(before) or not after or after.head not in RELATING or " " in words
    is_operand = not before or (after is not None and after.head in (*_JOINING, "("))
    return not words.isalpha() and not is_operand


def _clauses(line: Row) -> Iterator[Chain]:
    """Those after "for" or "if" are side conditions, up to the line's own statement."""
    is_asserted, has_stated = True, False
    pieces = [*_pieces(line), ("", ())]
    for (words, row), (following, _) in pairwise(pieces):
        if _CONDITIONING.match(words):
            is_asserted = False
        if row:
            clause = Chain(list(row), is_asserted, _doubt_of(words, row, following))
            clause.is_asserted &= not (has_stated and clause.is_a_range and not words)
            yield clause
            has_stated |= is_asserted and (bool(clause.relations) or row[0].head in _JOINING)
            is_asserted |= not has_stated


def _doubt_of(before: str, row: Row, after: str) -> str:
    """Of a clause, between these words."""
    if "or" in (before.strip(), after.strip()):
        return SUPPOSED
    if any(set(heads(side)) & set(LATTICE) for side in split(row, RELATING)[0][1:-1]):
        return _MISCUT  # as in a < b ∧ c < d
    signs = heads(tuple(split(row, RELATING)[1]))
    if {r"\to", r"\rightarrow", r"\longrightarrow"} & set(signs[1:-1]):
        return SUPPOSED  # the arrow may be an implication
    is_a_reason = _CONDITIONING.match(after) or _CONNECTING.match(after)
    is_a_unit = row[-1].is_number and after.lstrip()[:1].islower() and not is_a_reason
    return _IN_OTHER_TERMS if is_a_unit else ""


def _pieces(line: Row) -> Iterator[tuple[str, Row]]:
    """A line is cut at words, commas, gaps and columns, unless a sign reaches over them. Each
    piece comes with the words before it."""
    solid = [atom for atom in line if atom.head not in ("&", GAP)]
    following = dict(zip((atom.start for atom in solid), [*solid[1:], None], strict=False))
    words, piece, is_apart = "", list[TexAtom](), False
    for atom in line:
        if atom.head in ("&", GAP):
            has_sign = any(each.head in RELATING for each in piece) or (
                piece and piece[0].head in _JOINING
            )
            is_apart |= atom.head == GAP or bool(has_sign or words)
            continue
        before, after = piece[-1] if piece else None, following[atom.start]
        is_remark = _is_remark(atom, before, after)
        is_cut = is_remark or _is_punctuation(atom, before, after)
        is_bridged = not before or before.head in _JOINING or atom.head in _JOINING
        if is_apart and atom.head == "-" and piece and piece[-1].head not in _JOINING:
            rest = tuple(each for each in solid if each.start > atom.start)
            is_bridged = not all(set(heads(row)) & set(EXACT) for row in (tuple(piece), rest))
        if atom.head in RELATING and before and before.head not in _JOINING:
            between = [each for each in line if before.start < each.start < atom.start]
            is_bridged = heads(tuple(between)).count("&") < 2  # or else it is in the next column
        if is_cut or (is_apart and not is_bridged):
            yield words, tuple(piece)
            words, piece = _words(atom) if is_remark else "", []
        if not is_cut:
            piece.append(atom)
        is_apart = False
    yield words, tuple(piece)


def _is_punctuation(atom: TexAtom, before: TexAtom | None, after: TexAtom | None) -> bool:
    r"""It may be part of a number, as in 5,500 and 0.\overline{3}, or of a ratio."""
    if before and after and before.is_number:
        is_tight = before.end == atom.start and atom.end == after.start
        is_within = {",": is_tight and after.is_number, ".": is_tight, ":": after.is_number}
        if is_within.get(atom.head):
            return False
    return atom.head in (",", ";", ".", ":", *_CONSEQUENCES)


def _continues(main: Chain, clause: Chain, line: Row) -> bool:
    first = clause.atoms[0].head
    if not clause.is_asserted or any(atom.head in _CONSEQUENCES for atom in line[:3]):
        return False
    if first in RELATING or main.atoms[-1].head in _JOINING:
        return True
    if first in ("+", "-") and clause.relations and main.relations:  # it may be a new statement
        is_aligned = any(a.head == "&" and a.start < clause.relations[0].start for a in line)
        return line[0].head in ("&", GAP) or (first == "+" and not is_aligned)
    if first in _JOINING:
        return True
    is_cut_off = line[-1].head != "," and not _words(clause.atoms[0])
    return not clause.relations and is_cut_off
