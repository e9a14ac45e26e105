"""A condition at one point, as its single comparisons: one for each value of each `for`."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import ROUND_HALF_EVEN
from typing import Any, NamedTuple

from flint import arb

from boundcalc.compute.interpreter import Interpreter, Run, Values, compares, whole_numbers
from boundcalc.compute.steps import NoValueError
from boundcalc.expr import nodes
from boundcalc.expr.nodes import Node, symbol
from boundcalc.expr.substitution import substitute
from boundcalc.expr.types import type_of
from boundcalc.numeric import intervals
from boundcalc.numeric.digits import short_text
from boundcalc.numeric.intervals import UnenclosedError
from boundcalc.numeric.scalars import Scalar
from boundcalc.refute.source_search import Trial

_FEWEST_DIGITS = 4
_LOCAL = "#"  # ends the key of a variable of `for`, which so hides no name of the point


@dataclass(frozen=True, eq=False)
class Link:
    """`left relation right`. What is no comparison of numbers says that its truth value is 1."""

    node: Node
    local: tuple[str, ...]  # the keys of the variables of the `for`s around it
    relation: str
    left: Run
    right: Run

    @property
    def compares_numbers(self) -> bool:
        return _compares_numbers(self.node)

    @property
    def as_written(self) -> Node:
        return substitute(self.node, {key: symbol(key.rstrip(_LOCAL)) for key in self.local})


def _compares_numbers(truth: Node) -> bool:
    return truth.kind in nodes.RELATIONS and not any(type_of(x).shape for x in truth.parts)


class LinkAt(NamedTuple):
    link: Link
    indices: Mapping[str, Any]  # by key

    def sides(self, values: Values) -> tuple[Any, Any]:
        values.update(self.indices)
        return self.link.left(values), self.link.right(values)

    @property
    def named_indices(self) -> dict[str, Any]:
        return {key.rstrip(_LOCAL): value for key, value in self.indices.items()}


class Links:
    def __init__(self, truths: Iterable[Node], interpreter: Interpreter) -> None:
        self._interpreter = interpreter
        self.all: list[Link] = []
        self._parts = [self._spread(truth, ()) for truth in truths]

    def at(self, values: Values) -> Iterator[LinkAt]:
        for part in self._parts:
            yield from part(values, {})

    def _spread(self, truth: Node, local: tuple[str, ...]) -> Any:
        """A function of the point and of the indices so far, which yields the links."""
        if truth.kind == nodes.AND:
            parts = [self._spread(part, local) for part in truth.parts]
            return lambda values, indices: (x for part in parts for x in part(values, indices))
        if truth.kind == nodes.CASE and truth.parts[2] == nodes.ONE:  # for … if
            test, inner = self._compiled(truth.parts[0], local), self._spread(truth.parts[1], local)
            return lambda values, at: inner(values, at) if test(_with(values, at)) else ()
        if truth.kind == nodes.FOR_ALL:
            return self._for_all(truth, local)
        link = self._link(truth, local)
        self.all.append(link)
        return lambda _, indices: [LinkAt(link, indices)]

    def _for_all(self, truth: Node, local: tuple[str, ...]) -> Any:
        variable, body, *over = truth.parts
        key = variable.name + _LOCAL * (len(local) + 1)
        inner = self._spread(substitute(body, {variable.name: symbol(key)}), (*local, key))
        ends = [self._compiled(part, local) for part in over]

        def links(values: Values, indices: Mapping[str, Any]) -> Iterator[LinkAt]:
            found = [end(_with(values, indices)) for end in ends]
            for item in whole_numbers(*found) if found[1:] else found[0]:
                yield from inner(values, {**indices, key: item})

        return links

    def _link(self, truth: Node, local: tuple[str, ...]) -> Link:
        if _compares_numbers(truth):
            (left, right), relation = truth.parts, truth.kind
        else:
            left, relation, right = truth, "==", nodes.ONE
        return Link(truth, local, relation, *(self._compiled(x, local) for x in (left, right)))

    def _compiled(self, node: Node, local: tuple[str, ...]) -> Run:
        return self._interpreter.compiled(node, local)


def _with(values: Values, indices: Mapping[str, Any]) -> Values:
    values.update(indices)
    return values


def try_claim(links: Links, values: Values) -> tuple[Trial, LinkAt | None]:
    """How a claim fares at a point of its domain, and the link that fails or is nearest to it."""
    nearest, gap, is_undecided = None, None, False
    try:
        for each in links.at(values):
            left, right = each.sides(values)
            try:
                if not compares(left, each.link.relation, right):
                    return Trial("fails"), each
            except UnenclosedError:
                is_undecided = True
                continue
            own = relative_gap(left, right)
            if own and (gap is None or own < gap):  # around a tie, all is often flat
                nearest, gap = each, own
    except NoValueError as error:
        return Trial("undefined", cause=str(error)), None
    except UnenclosedError:
        return Trial("undecided"), None
    return Trial("undecided" if is_undecided else "holds", gap), nearest


def relative_gap(left: Scalar, right: Scalar) -> float:
    """From 0 to 1. It only steers a search."""
    total = abs(arb(left).mid()) + abs(arb(right).mid())
    return float(abs(arb(left - right).mid()) / total) if total > 0 else 0.0


def false_comparison(left: Scalar, relation: str, right: Scalar, gap: Scalar | None = None) -> str:
    """Such as "5.9 <= 4.9 is false", with the digits that it takes to see that.

    `gap` is the difference of the sides, if that is known better than they are.
    """
    tell_apart = (
        n for n in range(_FEWEST_DIGITS, 13) if decimal_text(left, n) != decimal_text(right, n)
    )
    digits = next(tell_apart, None)
    left_text, right_text = (decimal_text(side, digits or _FEWEST_DIGITS) for side in (left, right))
    text = f"{left_text} {relation} {right_text} is false"
    gap = left - right if gap is None else gap
    if digits is None and (gap > 0 or gap < 0):
        return f"{text}, by {decimal_text(gap if gap > 0 else -gap, 2)}"
    return text


def decimal_text(value: Scalar, digits: int) -> str:
    try:
        low, high = intervals.lower((value, value)), intervals.upper((value, value))
    except UnenclosedError:  # too large or too small to write out as a fraction
        return str(arb(value).mid().str(digits, radius=False))
    return short_text((low + high) / 2, digits, ROUND_HALF_EVEN)
