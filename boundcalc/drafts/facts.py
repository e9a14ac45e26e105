"""What is so of a link's quantities under any reading, and what its operations need."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations, product

from boundcalc.drafts import forms
from boundcalc.drafts.conventions import Assumed
from boundcalc.drafts.polynomials import Polynomial, polynomial_of
from boundcalc.drafts.vector_forms import Combination
from boundcalc.expr import nodes
from boundcalc.expr.nodes import ONE, ZERO, Node, add, call, multiply, negate

_MOST_NORMS = 6  # among which triangles are looked for


def ranges(quantities: Sequence[Node]) -> Iterator[Node]:
    for quantity in quantities:
        if forms.is_nonnegative(quantity):
            yield call(">=", quantity, ZERO)
        if forms.kind_of(quantity) == forms.CHANCE:
            yield call("<=", quantity, ONE)


def cauchy_schwarz(quantities: Sequence[Node]) -> Iterator[Node]:
    norms = (each for each in quantities if each.kind == forms.NORM)
    lengths = {each.parts[0]: each for each in norms if each.parts[1] == forms.EUCLIDEAN}
    for dot in quantities:
        if dot.kind == forms.DOT and all(vector in lengths for vector in dot.parts):
            bound = multiply(*(lengths[vector] for vector in dot.parts))
            yield call("<=", dot, bound)
            yield call(">=", dot, negate(bound))


def triangles(quantities: Sequence[Node], norms: Mapping[Node, Combination]) -> Iterator[Node]:
    for three in combinations([each for each in quantities if each in norms][:_MOST_NORMS], 3):
        if len({each.parts[1] for each in three}) == 1 and _close_up([norms[n] for n in three]):
            for longest in three:
                yield call("<=", longest, add(*(each for each in three if each != longest)))


def _close_up(vectors: Sequence[Combination]) -> bool:
    """Whether they add up to zero, with some choice of signs."""
    words = {word for vector in vectors for word in vector}
    for signs in product((1,), (1, -1), (1, -1)):
        signed = list(zip(vectors, map(Polynomial.constant, signs), strict=True))
        totals = (Polynomial.total(v[word] * s for v, s in signed if word in v) for word in words)
        if not any(total.terms for total in totals):
            return True
    return False


def numeric_bounds(condition: Node) -> Iterator[tuple[Node, bool, Fraction]]:
    """Each thing that it compares with a number, whether that is an upper bound, and the number."""
    for relation in condition.parts if condition.kind == nodes.AND else [condition]:
        if relation.kind in ("<", "<=", ">", ">="):
            low, high = relation.parts if relation.kind[0] == "<" else relation.parts[::-1]
            for side, is_upper, other in ((low, True, high), (high, False, low)):
                if (limit := polynomial_of(other, Assumed()).node()).is_number:
                    yield side, is_upper, limit.value


def operations(node: Node) -> Iterator[Node]:
    """All that lies outside the quantities and the terms of sums."""
    if not forms.is_quantity(node):
        yield node
        for part in node.parts[2:] if node.kind in nodes.LOOPS else node.parts:
            yield from operations(part)


def domains(statement: Node) -> Iterator[Node]:
    """What must hold for each operation to have a value."""
    for node in operations(statement):
        if node.kind in ("^", "ln", "log2", "log10") and node.parts[0].symbols - {"e", r"\pi"}:
            exponent = polynomial_of(node.parts[1], Assumed()).node() if node.kind == "^" else node
            if not exponent.is_whole_number:
                may_be_zero = exponent.is_number and exponent.value > 0
                yield call(">=" if may_be_zero else ">", node.parts[0], ZERO)
            elif exponent.value < 0:
                yield call("!=", node.parts[0], ZERO)
