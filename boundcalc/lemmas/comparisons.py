"""A lemma's conditions and claim as single comparisons, with the value of each term of each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from flint import arb

from boundcalc.compute.interpreter import Run, Values
from boundcalc.expr import nodes
from boundcalc.expr.nodes import ONE, Node, call, joined, opposite, terms_of
from boundcalc.lemmas.lowering import Lowering
from boundcalc.numeric.intervals import UnenclosedError
from boundcalc.numeric.scalars import holds
from boundcalc.refute.links import Links

_NARROW = 2.0**-100  # sides that are known less well than this are not said to agree
_DIGITS = range(12, 85, 12)


@dataclass(frozen=True, eq=False)
class Relation:
    """One comparison, and the `for`s around it, as they were written."""

    written: Node
    binders: tuple[Node, ...]
    left: Sequence[Run]  # its terms
    right: Sequence[Run]
    names: frozenset[str]  # that it uses, with the definitions written out

    @property
    def direction(self) -> int:
        """1 if the left side is to be the smaller, −1 if the right is, and else 0."""
        return {"<": 1, "<=": 1, ">": -1, ">=": -1}.get(self.written.kind, 0)

    def at(self, point: Values, indices: dict[str, Any]) -> "ComparedSides":
        point.update(indices)
        lefts, rights = [term(point) for term in self.left], [term(point) for term in self.right]
        left, right = sum(lefts[1:], lefts[0]), sum(rights[1:], rights[0])
        try:
            verdict = holds(left, self.written.kind, right)
        except UnenclosedError:
            if not arb(left - right).rad() < _NARROW:
                raise
            verdict = None
        return ComparedSides(self, indices, left, right, lefts + rights, verdict)


class ComparedSides(NamedTuple):
    relation: Relation
    indices: dict[str, Any]  # the values of the relation's binders, in their order
    left: Any
    right: Any
    terms: list[Any]
    holds: bool | None  # None if the sides are irrational, and too close for balls to tell apart

    def again(self, point: Values) -> "ComparedSides":
        return self.relation.at(point, self.indices)

    @property
    def is_strict_tie(self) -> bool:
        """That sides seem to agree speaks for ≤, but against <."""
        return self.holds is None and self.relation.written.kind in ("<", ">", "!=")

    @property
    def digits(self) -> int:
        """Enough to print irrational sides apart, if they differ."""

        def printed(side: Any, digits: int) -> arb:
            return arb(side.str(digits)) if isinstance(side, arb) else arb(side)

        apart = (n for n in _DIGITS if not printed(self.left, n).overlaps(printed(self.right, n)))
        return next(apart, _DIGITS[-1])

    @property
    def bindings(self) -> list[tuple[Node, Any]]:
        return list(zip(self.relation.binders, self.indices.values(), strict=True))


class Relations:
    def __init__(self, truths: Sequence[Node], lowering: Lowering) -> None:
        truths = [_without_or(truth) for truth in truths]
        self._links = Links(map(lowering.lowered, truths), lowering.interpreter)
        written = [leaf for truth in truths for leaf in _leaves(truth, ())]
        self._of_link = {}
        for link, (leaf, binders) in zip(self._links.all, written, strict=True):
            left, right = (
                [lowering.compiled(term, link.local) for term in terms_of(side)]
                for side in link.node.parts
            )
            self._of_link[link] = Relation(
                leaf, binders, left, right, lowering.symbols_in(link.node)
            )
        self.all = list(self._of_link.values())

    def at(self, point: Values) -> list[tuple[Relation, dict[str, Any]]]:
        """Each relation with each value of its indices."""
        return [(self._of_link[link], dict(indices)) for link, indices in self._links.at(point)]


def _without_or(truth: Node) -> Node:
    """`a or b` is b wherever a fails, so that b has sides to climb on and to show."""
    if truth.kind == nodes.OR:
        *others, last = truth.parts
        return call(nodes.CASE, opposite(joined(nodes.OR, others)), _without_or(last), ONE)
    if truth.kind == nodes.AND:
        return truth.with_parts(*map(_without_or, truth.parts))
    if truth.kind in (nodes.FOR_ALL, nodes.CASE):
        first, body, *rest = truth.parts
        return truth.with_parts(first, _without_or(body), *rest)
    return truth


def _leaves(truth: Node, binders: tuple[Node, ...]) -> Iterator[tuple[Node, tuple[Node, ...]]]:
    """The comparisons, in the order of `Links`."""
    if truth.kind == nodes.AND:
        for part in truth.parts:
            yield from _leaves(part, binders)
    elif truth.kind == nodes.CASE:
        yield from _leaves(truth.parts[1], binders)
    elif truth.kind == nodes.FOR_ALL:
        yield from _leaves(truth.parts[1], (*binders, truth))
    else:
        yield truth, binders
