"""A draft's formulas in their order, each with its place and the environments around it."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from boundcalc.support.errors import InputError, shorten
from boundcalc.tex.pieces import DIRECTIVE, Piece, spaced
from boundcalc.tex.trimmings import DISPLAYS

_THEOREMS = re.compile(
    r"(th[em]|lem|prop|cor|claim|fact|assum|asm|obs|conj|restatable|exercise|problem)",
    re.IGNORECASE,
)
_HEADINGS = (r"\part", r"\chapter", r"\section", r"\subsection", r"\appendix")
_PICTURES = ("tikzpicture", "picture", "pgfpicture", "axis", "thebibliography")
_BRACED = re.compile(r"\{([^{}]*)\}")
_NAMES_A_RESULT = re.compile(r"ref\b|\bof\b|theorem|lemma|proposition|corollary", re.IGNORECASE)
_CLOSERS = {r"\[": r"\]", r"\(": r"\)", "$": "$", "$$": "$$"}
_LARGE = ("sufficiently", "enough", "large", "asymptotically")
_GROWING = re.compile(r"\\gg\b|\\(to|rightarrow)\s*\+?\\infty")
_PROSE_KEPT = 120  # characters before a formula, and after it


@dataclass(eq=False)
class Stretch:
    """A section or an environment. What is said in it holds to its end."""

    name: str
    outer: "Stretch | None" = None
    proves: "Stretch | None" = None  # the theorem, if this is a proof or a section with one
    labels: list[str] = field(default_factory=list)
    has_large_sizes: bool = False  # its prose says "for large enough n", or the like
    has_changing_constants: bool = False  # its prose says that they do so "from line to line"

    @property
    def is_theorem(self) -> bool:
        return bool(_THEOREMS.match(self.name))

    @property
    def is_proof(self) -> bool:
        return "proof" in self.name.lower()

    @property
    def theorem(self) -> "Stretch | None":
        """The one of whose statement it is a part."""
        if self.is_theorem:
            return self
        return self.outer.theorem if self.outer and not self.is_proof else None

    def enclosing(self) -> Iterator["Stretch"]:
        """Itself, and all that it lies in or proves."""
        yield self
        yield from [self.proves] if self.proves else []
        yield from self.outer.enclosing() if self.outer else []


@dataclass(frozen=True)
class Directive:
    """A comment that starts with `% boundcalc:`."""

    word: str  # given, complete or accept
    rest: str
    file: str
    line: int
    stretch: Stretch
    offset: int = 0  # in the text of its display, if it is in one


@dataclass
class DraftFormula:
    """A display or an inline formula, with its macros expanded."""

    is_display: bool
    stretch: Stretch
    prose: str  # the words just before it
    directives: tuple[Directive, ...]  # those in force where it starts
    numbers_its_rows: bool = False
    sequel: str = ""  # the words just after it
    text: str = ""
    within: list[Directive] = field(default_factory=list)
    fault: str = ""  # why it cannot be read
    _places: list[tuple[int, str, int]] = field(default_factory=list)

    def add(self, piece: Piece) -> None:
        if not self._places or self._places[-1][1:] != (piece.file, piece.line):
            self._places.append((len(self.text), piece.file, piece.line))
        self.text += spaced(piece)

    def place(self, offset: int) -> tuple[str, int]:
        return self._places[bisect_right(self._places, offset, key=lambda each: each[0]) - 1][1:]


def formulas_in(pieces: Iterable[Piece]) -> list[DraftFormula]:
    return _Walk(list(pieces)).formulas()


class _Walk:
    def __init__(self, pieces: list[Piece]) -> None:
        self.pieces, self.position = pieces, 0
        self.document = Stretch("document")
        self.stretch = Stretch("section", self.document)
        self.found: list[DraftFormula] = []
        self.directives: list[Directive] = []
        self.prose, self.has_begun = "", False
        self.theorems: dict[str, Stretch] = {}  # by label
        self.last_theorem: Stretch | None = None

    def formulas(self) -> list[DraftFormula]:
        while self.position < len(self.pieces):
            piece = self.pieces[self.position]
            self.position += 1
            if piece.text[0] == "%":
                self.obey(_directive(piece, self.outside_sections()))
            elif piece.text in _CLOSERS:
                opener = "$$" if piece.text == "$" and self.take("$") else piece.text
                self.formula(piece, _CLOSERS[opener], is_display=opener in ("$$", r"\["))
            elif piece.text == r"\begin":
                self.begin(piece, self.group())
            elif piece.text == r"\end":
                self.end(self.group())
            elif piece.text in _HEADINGS and self.stretch.name == "section":
                self.heading()
            elif piece.text == r"\label":
                self.stretch.labels.append(label := self.group())
                self.theorems.setdefault(label, self.stretch)
            else:
                self.word(piece.text)
        return self.found

    def word(self, text: str) -> None:
        self.prose = (self.prose + text)[-_PROSE_KEPT:]
        self.stretch.has_large_sizes |= text.lower() in _LARGE
        self.document.has_changing_constants |= self.prose.endswith("line to line")
        if self.found and len(self.found[-1].sequel) < _PROSE_KEPT:
            self.found[-1].sequel += text

    def heading(self) -> None:
        self.stretch, self.last_theorem = Stretch("section", self.document), None
        title = self.title()
        if "proof" in title.lower():
            self.stretch.proves = self.last_theorem = self.theorem_named(title)

    def title(self) -> str:
        """The arguments that come next. They are left to be read as prose."""
        text, depth = "", 0
        for piece in self.pieces[self.position : self.position + _PROSE_KEPT]:
            if not depth and piece.text not in (" ", "*", "[", "{"):
                break
            depth += {"[": 1, "{": 1, "]": -1, "}": -1}.get(piece.text, 0)
            text += piece.text
        return text

    def theorem_named(self, title: str) -> Stretch | None:
        """By a reference to it, or by its label alone."""
        labelled = (self.theorems.get(label) for label in _BRACED.findall(title))
        return next((each.theorem for each in labelled if each and each.theorem), None)

    def outside_sections(self) -> Stretch:
        return self.document if self.stretch.name == "section" else self.stretch

    def obey(self, directive: Directive) -> None:
        """An `accept` that ends the line of a display is for that display."""
        last = next((each for each in self.found[:-4:-1] if each.is_display), None)
        place = (directive.file, directive.line)
        if directive.word == "accept" and last and last.place(len(last.text)) == place:
            last.directives += (directive,)
        else:
            self.directives.append(directive)

    def take(self, text: str) -> bool:
        is_next = [each.text for each in self.pieces[self.position : self.position + 1]] == [text]
        self.position += is_next
        return is_next

    def group(self, brackets: str = "{}") -> str:
        """The text between these brackets, if they come next."""
        text = ""
        if self.take(brackets[0]):
            while self.position < len(self.pieces) and not self.take(brackets[1]):
                text += self.pieces[self.position].text
                self.position += 1
        return text

    def begin(self, piece: Piece, name: str) -> None:
        if name.rstrip("*") in (*DISPLAYS, "math", "empheq"):
            if name.startswith("empheq"):
                self.group("[]"), self.group()
            elif name.rstrip("*").endswith(("at", "Eeqnarray")):
                self.group()
            self.formula(piece, rf"\end{{{name}}}", is_display=name != "math")
        elif name == "document":
            # What looks like a formula in the preamble is an argument of some setting.
            self.found, self.has_begun = self.found if self.has_begun else [], True
        elif sum(1 for _ in self.stretch.enclosing()) < 50:
            self.stretch, self.prose = Stretch(name, self.stretch), ""
            if self.stretch.is_proof:
                title = self.title()
                unnamed = None if _NAMES_A_RESULT.search(title) else self.last_theorem
                self.stretch.proves = self.theorem_named(title) or unnamed

    def end(self, name: str) -> None:
        stretch: Stretch | None = self.stretch
        while stretch and stretch.name != name:
            stretch = stretch.outer
        if stretch and stretch.outer and stretch.name != "section":
            self.stretch, self.prose = stretch.outer, ""
            self.last_theorem = stretch if stretch.is_theorem else self.last_theorem
            self.last_theorem = None if stretch.is_proof else self.last_theorem

    def formula(self, opener: Piece, closer: str, is_display: bool) -> None:
        around = list(self.stretch.enclosing())
        directives = tuple(each for each in self.directives if each.stretch in around)
        formula = DraftFormula(is_display, self.stretch, self.prose, directives)
        formula.numbers_its_rows = bool(re.search("align|gather|eqnarray", closer))
        formula.add(opener._replace(text=" "))
        start = self.position
        if not self.fill(formula, closer):
            self.position, formula.fault = start, f"its {closer} was not found"
            formula.text = " "
        self.stretch.has_large_sizes |= not is_display and bool(_GROWING.search(formula.text))
        if is_display:
            self.directives = [each for each in self.directives if each.word != "accept"]
        if not any(each.name in _PICTURES for each in around):
            self.found.append(formula)
        self.prose = (self.prose + " $ ")[-_PROSE_KEPT:]

    def fill(self, formula: DraftFormula, closer: str) -> bool:
        """Up to the closer. It gives up where text must have begun again."""
        depth = inner = 0
        while self.position < len(self.pieces) and len(formula.text) < 50_000:
            piece = self.pieces[self.position]
            self.position += 1
            text = piece.text
            if text[0] == "%":
                formula.within.append(_directive(piece, self.stretch, len(formula.text)))
                continue
            if text in (r"\begin", r"\end"):
                text += f"{{{self.group()}}}"
                inner += 1 if piece.text == r"\begin" else -1
            elif text == "$" and closer == "$$" and depth <= 0 and self.take("$"):
                text = "$$"
            if text == closer and (depth <= 0 or closer[0] != "$"):
                formula.add(piece._replace(text=" "))
                return True
            opens_a_display = text.removeprefix(r"\begin{").rstrip("*}") in DISPLAYS and inner > 0
            if (
                inner < 0
                or (opens_a_display and closer == "$")
                or text in (*_HEADINGS, r"\[", r"\item")
            ):
                return False
            depth += {"{": 1, "}": -1}.get(text, 0)
            formula.add(piece._replace(text=text))
        return False


def _directive(piece: Piece, stretch: Stretch, offset: int = 0) -> Directive:
    said = DIRECTIVE.sub(r"\1", piece.text).strip()
    match = re.fullmatch(r"(given|complete|accept)(?:ed)?\b[\s:,]*(.*)", said)
    if not match or (match[1] == "given" and not match[2]):
        raise InputError(
            f'{piece.file}:{piece.line}: cannot follow "{shorten(said)}"; '
            "after boundcalc: write given CONDITION, complete or accept"
        )
    return Directive(match[1], match[2], piece.file, piece.line, stretch, offset)
