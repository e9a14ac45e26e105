"""What the text around a link says: hypotheses, definitions, and whatever else is near it."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from functools import lru_cache

from boundcalc.drafts.chain_steps import (
    ChainStep,
    DraftPremise,
    PremiseRole,
    SteppedFormula,
    symbols_of,
)
from boundcalc.drafts.chains import EXACT
from boundcalc.drafts.document import Stretch
from boundcalc.tex.rows import spelling

_BEFORE, _AFTER, _DEFINED_BEFORE = 14, 5, 40  # how many formulas from a link are near it
_MOST_DEFINITIONS, _MOST_CONDITIONS, _RANGES_KEPT = 4, 12, 20
_INDICES = frozenset("ijkths")  # "t = 1" is a case, and defines nothing
_MARKED = (":=", "=:")
# The words that introduce a hypothesis or a definition, for a whole sentence or up to a comma, and
# then those that introduce a conclusion.
_CUE = re.compile(
    r"\b(?:(?P<sentence>let|suppos\w*|assum\w*|where|fix|choos\w*|set\w*|defin\w*|denot\w*|"
    r"tak\w*|pick\w*|recall\w*)|(?P<clause>if|for|with|when\w*|given|provided|satisf\w*|long as)"
    r"|then|have|holds|impl\w*|exists?|get|obtain|show\w*|thus|hence|therefore|so)\b",
    re.IGNORECASE,
)
_NEW_SENTENCE, _NEW_CLAUSE = re.compile(r"\.\s+[A-Z]"), re.compile(r",(?!\s*and\b)")

Said = tuple[PremiseRole, ChainStep]


class Surroundings:
    """It is told of the formulas in their order."""

    def __init__(self, formulas: Sequence[SteppedFormula]) -> None:
        self._formulas, self._at = formulas, 0
        self._theorems: dict[Stretch, list[SteppedFormula]] = {}
        self._marked: dict[str, tuple[Stretch, ChainStep]] = {}  # the latest := of each symbol
        self._ranges: dict[str, deque[tuple[Stretch, ChainStep]]] = {}  # the latest of each letter

    def move_on(self) -> None:
        passed, self._at = self._formulas[self._at], self._at + 1
        stretch = passed.formula.stretch
        if stretch.theorem:
            self._theorems.setdefault(stretch.theorem, []).append(passed)
        if passed.formula.prose.lower().rstrip().endswith("let"):  # the letter gets a new meaning
            self._marked.pop(passed.subject, None)
        for step in passed.steps:
            if step.defined and step.sign.head in _MARKED:
                self._marked[step.defined] = stretch, step
            if step.bounded and not (passed.formula.is_display and len(step.chain.relations) > 2):
                latest = self._ranges.setdefault(step.bounded, deque(maxlen=_RANGES_KEPT))
                latest.appendleft((stretch, step))

    def premises(self, link: ChainStep) -> list[DraftPremise]:
        """Those that bear on a link of the present formula."""
        said = [*self._beside(link), *self._after(), *self._before(), *self._standing()]
        definitions, symbols = _definitions(link, [s for role, s in said if role == "definition"])
        conditions = [
            step.premise(role)
            for role, step in said
            if role != "definition" and step.sides != link.sides and _is_about(step, symbols)
        ]
        conditions.sort(key=lambda premise: premise.role == "nearby")
        nearest = list(dict.fromkeys(conditions))[:_MOST_CONDITIONS]
        ranges = (step.premise("nearby") for step in self._ranges_of(link))
        return [*definitions, *dict.fromkeys([*nearest, *ranges])]

    def _ranges_of(self, link: ChainStep) -> Iterator[ChainStep]:
        """For each of its letters, the last formula to bound it, however long ago that was."""
        around = self._formulas[self._at].around
        for letter in sorted(link.letters):
            said = [step for at, step in self._ranges.get(letter, ()) if _reaches(at, around)]
            yield from (step for step in said if step.text == said[0].text)

    def _beside(self, link: ChainStep) -> Iterator[Said]:
        own = self._formulas[self._at]
        yield from (("remark", step) for step in own.remarks)
        for step in own.steps:
            if not step.chain.is_asserted:
                is_a_range = step.sign.head == "=" and step.right[:1] and step.right[0].is_number
                is_of_another = step.chain.beside and link.chain not in step.chain.beside
                if step.defined in _INDICES or is_a_range:  # as in t = 1, …, T
                    yield "remark", step
                elif is_of_another or step.chain.doubt:
                    yield "nearby", step
                else:
                    yield "definition" if step.defined else "hypothesis", step
            elif step.chain is not link.chain and step.sign.start < link.sign.start:
                yield _role(own, step, is_adjacent=True), step

    def _after(self) -> Iterator[Said]:
        """The rest of the sentence may define a symbol, as in "where c = …"."""
        stretch, is_same_sentence = self._formulas[self._at].formula.stretch, True
        for other in self._formulas[self._at + 1 : self._at + 1 + _AFTER]:
            formula = other.formula
            if formula.is_display or _NEW_SENTENCE.search(formula.prose[-30:]):
                is_same_sentence = False
            if formula.stretch is stretch and not formula.is_display:
                for step in other.steps:
                    yield _role(other, step) if is_same_sentence else "nearby", step

    def _before(self) -> Iterator[Said]:
        around = self._formulas[self._at].around
        earlier = reversed(self._formulas[max(0, self._at - _DEFINED_BEFORE) : self._at])
        for distance, other in enumerate(earlier, 1):
            for step in other.steps if other.formula.stretch in around else ():
                role = _role(other, step, is_adjacent=distance == 1)
                is_a_derivation = other.formula.is_display and len(step.chain.relations) > 1
                if role == "definition" or (distance <= _BEFORE and not is_a_derivation):
                    yield role, step

    def _standing(self) -> Iterator[Said]:
        """What the theorem says, and every := that is not in another proof."""
        around = self._formulas[self._at].around
        for other in (each for stretch in around for each in self._theorems.get(stretch, ())):
            is_introduced = _is_introduced(other.formula.prose, is_of_a_theorem=True)
            for step in other.steps:
                if not other.formula.is_display or step.defined or is_introduced:
                    yield _role(other, step), step
        for stretch, step in self._marked.values():
            if _reaches(stretch, around):
                yield "definition", step


def _reaches(stretch: Stretch, around: list[Stretch]) -> bool:
    """What is said in a proof ends with it."""
    return all(each in around for each in stretch.enclosing() if each.is_proof)


def _role(source: SteppedFormula, step: ChainStep, is_adjacent: bool = False) -> PremiseRole:
    formula = source.formula
    is_introduced = _is_introduced(formula.prose, bool(formula.stretch.theorem))
    # A list in a theorem may be one of cases, whose conditions are not the whole theorem's.
    is_hypothesis = is_introduced and formula.stretch.is_theorem and not formula.is_display
    if step.defined and step.is_first and not step.chain.doubt:
        if step.sign.head in _MARKED:
            return "definition"
        is_a_case = len(step.right) == 1 and step.right[0].is_number and not is_adjacent
        is_lasting = step.defined not in _INDICES and (is_hypothesis or not is_a_case)
        # What a theorem only concludes is not to be used in its proof.
        if is_lasting and (is_introduced or (formula.is_display and not formula.stretch.theorem)):
            return "definition"
    return "hypothesis" if is_hypothesis and step.defined not in _INDICES else "nearby"


@lru_cache(maxsize=256)
def _is_introduced(prose: str, is_of_a_theorem: bool) -> bool:
    """A theorem's conclusion may follow with no word of its own, as in "If a, b"."""
    cues = list(_CUE.finditer(prose))
    if not (cues and cues[-1].lastgroup):
        return False
    rest = prose[cues[-1].end() :]
    has_ended = _NEW_SENTENCE.search(rest) or (cues[-1]["clause"] and _NEW_CLAUSE.search(rest))
    return not (is_of_a_theorem and has_ended)


def _definitions(link: ChainStep, steps: list[ChainStep]) -> tuple[list[DraftPremise], set[str]]:
    """The nearest for each symbol, and all the symbols that the link then has.

    A symbol that is a whole side keeps its name: such a link may well define it anew.
    """
    symbols, found = set(link.symbols), dict[str, DraftPremise]()
    whole_sides = {spelling(link.left), spelling(link.right)}
    for step in steps * 2:
        if step.defined in symbols and len(found) < _MOST_DEFINITIONS:
            name = step.right if step.sign.head == "=:" else step.left
            if spelling(name) not in {*whole_sides, *found} and symbols_of(name) <= symbols:
                found[spelling(name)] = step.premise("definition")
                symbols |= step.symbols
    return list(found.values()), symbols


def _is_about(step: ChainStep, symbols: set[str]) -> bool:
    is_a_condition = step.left and step.right and step.sign.head in (*EXACT, r"\in", "!=")
    if step.bounded in {key.partition("_")[0] for key in symbols}:  # a_i ≤ 1 bears on a_j
        return True
    return bool(is_a_condition) and any(side and side <= symbols for side in step.side_symbols)
