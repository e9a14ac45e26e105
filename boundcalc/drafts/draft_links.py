"""The links of a draft, each as text that stands alone: its sides, and what is said near it."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from boundcalc.drafts.chain_steps import ChainStep, DraftPremise, SteppedFormula
from boundcalc.drafts.chains import EXACT, SUPPOSED, UNCHECKED, UP_TO_CONSTANTS
from boundcalc.drafts.conventions import UNNAMED
from boundcalc.drafts.document import Directive, DraftFormula, Stretch
from boundcalc.drafts.surroundings import Surroundings

_LABEL = re.compile(r"\\label\s*\{([^{}]*)\}")
_UNNUMBERED = re.compile(r"\\(nonumber|notag)")
_SUPPOSING = re.compile(
    r"\b(assum\w*|suppos\w*|if|provided|whenever|such that|conditions?|long as|needs?|suffices|"
    r"requir\w*|unless|ensure\w*|solv\w*|contradict\w*|satisf\w*|wrong|false|not|so that|when|"
    r"equivalent\w*|rearrang\w*|with(?=\s*$))\b[^.$]{0,40}$",
    re.IGNORECASE,
)
_QUANTIFIER = re.compile(r"for (all|any|each|every)\s+\$(\s*(,|and)\s*\$)*")
_DENYING = re.compile(r"contradict|absurd|impossible|is false|\{\s*[?!]\s*\}", re.IGNORECASE)
_STIPULATING = ("def", "assum", "asm", "cond", "hyp")  # how the names of such environments start
_MODULO = re.compile(r"\bmod(ulo)?\b|\bin[\s}$]+\\mathbb\W*[FZ]")


@dataclass(frozen=True)
class DraftLink:
    """All that a verdict depends on."""

    left: str
    relation: str
    right: str
    premises: tuple[DraftPremise, ...] = ()
    is_complete: bool = False  # nothing else is assumed
    doubt: str = ""  # why it may not be claimed as it is read, so that a failure shows no slip
    has_large_sizes: bool = False  # the text speaks of sizes that are large enough
    fault: str = ""  # why it is skipped

    @property
    def text(self) -> str:
        return DraftPremise("nearby", self.left, self.relation, self.right).text


class PlacedLink(NamedTuple):
    link: DraftLink
    file: str
    line: int
    label: str | None
    outer_labels: tuple[str, ...]  # of the theorem that it states or proves, or of its section
    is_accepted: bool


def links_in(
    formulas: Sequence[DraftFormula], givens: Callable[[Sequence[Directive]], list[DraftPremise]]
) -> Iterator[PlacedLink]:
    """`givens` reads the conditions in an author's comments."""
    stepped = [SteppedFormula(formula) for formula in formulas]
    surroundings = Surroundings(stepped)
    for each in stepped:
        formula, previous = each.formula, 0
        if formula.is_display and each.fault:
            text = " ".join(formula.text.split())[:200]
            yield _placed(DraftLink(text, "", "", fault=each.fault), each, None, is_accepted=False)
        for step in filter(_is_a_link, each.steps if formula.is_display else ()):
            directives = [*formula.directives, *formula.within]
            link = DraftLink(
                step.sides[0],
                step.sign.head,
                step.sides[1],
                premises=(*givens(directives), *surroundings.premises(step)),
                is_complete=any(directive.word == "complete" for directive in directives),
                doubt=step.chain.doubt or _doubt(each, step),
                has_large_sizes=_has_large_sizes(each.around),
                fault=UNCHECKED.get(step.sign.head, ""),
            )
            yield _placed(link, each, step, _is_accepted(formula, step, previous))
            previous = step.sign.start
        surroundings.move_on()


def _doubt(source: SteppedFormula, step: ChainStep) -> str:
    formula = source.formula
    # In a longer chain, only the first link is supposed, and the others work it out.
    is_stipulated = formula.stretch.name.lower().startswith(_STIPULATING) or _SUPPOSING.search(
        _QUANTIFIER.sub("", formula.prose)
    )
    if is_stipulated and (step.is_first or len(step.chain.relations) == 2):
        return SUPPOSED
    if _DENYING.search(formula.text + formula.sequel):
        return SUPPOSED
    if _MODULO.search(formula.text):
        return "it may be meant in another arithmetic"
    has_constants = bool(step.side_symbols[0] & step.side_symbols[1] & UNNAMED)
    if has_constants and any(each.has_changing_constants for each in source.around):
        return "its constants may change from line to line"
    return ""


def _has_large_sizes(around: list[Stretch]) -> bool:
    """A section's prose does not speak for the proof of a theorem, which has its own conditions."""
    near = [*around[:2], *(each for each in around if each.name != "section")]
    return any(each.has_large_sizes for each in near)


def _is_a_link(step: ChainStep) -> bool:
    return step.chain.is_asserted and step.sign.head in (*EXACT, *UP_TO_CONSTANTS, *UNCHECKED)


def _placed(
    link: DraftLink, source: SteppedFormula, step: ChainStep | None, is_accepted: bool
) -> PlacedLink:
    start, end = (step.sign.start, step.end) if step else (0, len(source.formula.text))
    outer = tuple(label for stretch in source.around for label in stretch.labels)
    file, line = source.formula.place(start)
    return PlacedLink(link, file, line, _label(source.formula, start, end), outer, is_accepted)


def _label(formula: DraftFormula, start: int, end: int) -> str | None:
    """That of the next number of the display, which is the one that a reader would cite."""
    labels = list(_LABEL.finditer(formula.text))
    if formula.numbers_its_rows:
        first = formula.text.rfind("\\\\", 0, start) + 1
        last = formula.text.find("\\\\", end) % (len(formula.text) + 1)
        while last < len(formula.text) and _UNNUMBERED.search(
            formula.text[first:last].rpartition("\\\\")[2]
        ):
            last = formula.text.find("\\\\", last + 2) % (len(formula.text) + 1)
        labels = [each for each in labels if first <= each.start() < last]
    return labels[0][1].strip() if labels else None


def _is_accepted(formula: DraftFormula, step: ChainStep, previous: int) -> bool:
    """By a comment before the display, or at the end of a line of the link, or just above it."""
    if any(directive.word == "accept" for directive in formula.directives):
        return True
    first, last = formula.place(step.sign.start)[1], formula.place(step.end - 1)[1]
    for directive in formula.within:
        if directive.word == "accept":
            ends_a_line = (
                formula.place(len(formula.text[: directive.offset].rstrip()) - 1)[1]
                == directive.line
            )
            if first <= directive.line <= last or (
                not ends_a_line and previous < directive.offset <= step.sign.start
            ):
                return True
    return False
