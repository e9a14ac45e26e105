"""What letters usually mean in learning theory. A verdict lists each one that it relies on."""

from collections.abc import Iterator

from boundcalc.drafts import forms
from boundcalc.drafts.forms import SIZE, kind_of, latex_of, letter_of, value_of
from boundcalc.expr.nodes import Node, call, number


def _letters(latin: str, greek: str = "") -> frozenset[str]:
    return frozenset([*latin, *(f"\\{name}" for name in greek.split())])


SAMPLE_SIZES = _letters("nmNTKkt")
COUNTS = SAMPLE_SIZES | _letters("HdSA")  # at least 1
DOUBTFUL_COUNTS = _letters("dSA")  # these often stand for other things, which may be small
FRACTIONS = _letters("", "delta epsilon varepsilon")  # between 0 and 1
STEPS = _letters("", "eta alpha beta gamma lambda tau rho kappa mu nu iota zeta")
POSITIVE = COUNTS | FRACTIONS | STEPS | _letters("LGDRBCcMpqr", "sigma Delta")
ENDS = POSITIVE - _letters("ktpq")  # of a range, and seldom its index
# Beside a vector, these are numbers and not matrices. Under an expectation, they are not random.
SCALARS = SAMPLE_SIZES | FRACTIONS | STEPS | _letters("dLc")
NOT_RANDOM = (POSITIVE - _letters("ARr")) | _letters("e")
# A letter in the superscript of one of these is a power, and of any other it is a label.
BASES = (STEPS | FRACTIONS | _letters("nmdHKTNLSpqc")) - _letters("", "mu nu tau")
MATRICES = _letters("ABMS")
UNNAMED = _letters("cC")  # constants that the author is free to choose
IDENTITIES = frozenset(["I", r"\mathbf{I}"])
FIXED = IDENTITIES | _letters("i", "Gamma Phi")  # each may have a meaning, and so not any value
FUNCTIONS = _letters("fghF", "ell phi psi varphi Phi Psi pi")


def usual_range(quantity: Node, link: Node) -> Iterator[Node]:
    """Conditions on the quantity. The link may show more, as 1 - p does of p."""
    letter, is_bare = letter_of(quantity), quantity.is_symbol
    if kind_of(quantity) == SIZE or (is_bare and letter in COUNTS):
        yield call(">=", quantity, number(1))
    elif letter in POSITIVE - _letters("" if is_bare else "ASdr", "" if is_bare else "sigma delta"):
        yield call(">", quantity, number(0))
        if (is_bare and letter in FRACTIONS) or has_complement(quantity, link):
            yield call("<", quantity, number(1))


def has_complement(quantity: Node, link: Node) -> bool:
    for node in link.walk():
        if node.kind == "+" and len(node.parts) == 2 and value_of(node.parts[0]) == 1:
            taken = node.parts[1]
            if taken.kind == "*" and taken.parts == (number(-1), quantity):
                return True
    return False


def is_scalar(node: Node) -> bool:
    """Whether it is a number and no vector, by its form or by the usual meaning of its letters."""
    if node.kind in (forms.NORM, forms.DOT, "ln", "exp", "abs", "min", "max"):
        return True
    if node.kind in forms.OPERATORS:
        return is_scalar(node.parts[1])
    if forms.is_quantity(node):
        is_a_mean = letter_of(node) in _letters("", "mu nu") and not node.is_symbol
        return kind_of(node) in forms.RANGED or (letter_of(node) in SCALARS and not is_a_mean)
    if node.kind == "^":
        return letter_of(node.parts[0]) in POSITIVE - MATRICES or is_scalar(node.parts[0])
    return node.kind != forms.TRANSPOSE and all(map(is_scalar, node.parts))


def is_parameter(quantity: Node) -> bool:
    """Whether it is usually not random."""
    letters = NOT_RANDOM if quantity.is_symbol else _letters("", "eta alpha gamma")
    return kind_of(quantity) == SIZE or letter_of(quantity) in letters


class Assumed:
    """What a reading takes for granted, in sentences with LaTeX between dollar signs."""

    def __init__(self) -> None:
        self.sentences: dict[str, None] = {}

    def add(self, sentence: str) -> None:
        self.sentences[sentence] = None

    def is_nonnegative(self, node: Node) -> bool:
        """Where that is only usual, it is assumed."""
        if forms.is_nonnegative(node):
            return True
        usual = next(usual_range(node, node), None)
        if usual is not None:
            self.add(f"${latex_of(usual)}$")
        return usual is not None
