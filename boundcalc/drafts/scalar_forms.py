"""A link as a claim on real variables, which the prover can take."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Final, Literal, NamedTuple

from boundcalc.drafts.conventions import Assumed, has_complement
from boundcalc.drafts.facts import numeric_bounds, operations
from boundcalc.drafts.forms import is_quantity, latex_of, letter_of, quantities_in
from boundcalc.drafts.polynomials import polynomial_of
from boundcalc.expr import nodes
from boundcalc.expr.nodes import Condition, Node, symbol
from boundcalc.expr.printing import to_text
from boundcalc.expr.substitution import fresh
from boundcalc.kernel.claim import Claim

_CONSTANTS = frozenset([symbol("e"), symbol(r"\pi")])
STATED: Final = ("given", "hypothesis")


class FormGround(NamedTuple):
    """A condition, and why it may be used. A `fact` is so under any reading."""

    condition: Node
    kind: Literal["given", "hypothesis", "usual", "defined", "fact"]


@dataclass(frozen=True)
class ScalarForm:
    """If `statement` holds on its `grounds`, then so does the link."""

    statement: Node
    grounds: tuple[FormGround, ...]
    definitions: tuple[str, ...]  # that were put in
    assumes: tuple[str, ...]  # about the notation
    nearby: tuple[Node, ...] = ()
    remarks: tuple[Node, ...] = ()  # those of them that are surely meant of this link
    is_termwise: bool = False

    @cached_property
    def names(self) -> Mapping[Node, str]:
        """A plain name for each quantity."""
        parts = (self.statement, *self.conditions, *self.nearby)
        names: dict[Node, str] = {}
        for quantity in dict.fromkeys(each for part in parts for each in quantities_in(part)):
            name = re.sub(r"[\\{} ]", "", latex_of(quantity))
            is_plain = letter_of(quantity) and re.fullmatch(r"[A-Za-z]{1,7}(_[A-Za-z0-9]+)?", name)
            if not is_plain or name.startswith("u_"):
                name = f"u_{1 + sum(other.startswith('u_') for other in names.values())}"
            names[quantity] = fresh(name, names.values())
        return names

    @property
    def conditions(self) -> list[Node]:
        return [each.condition for each in self.grounds]

    def bounded_by(self, kinds: Iterable[str]) -> set[Node]:
        conditions = (each.condition for each in self.grounds if each.kind in kinds)
        return {quantity for condition in conditions for quantity in quantities_in(condition)}

    @cached_property
    def constants(self) -> frozenset[Node]:
        """e and π, unless one has a condition on it, or is treated as a probability."""
        subjects = {
            side for each in self.grounds if each.kind in STATED for side in each.condition.parts
        }
        subjects |= {side for each in self.nearby for side, _, _ in numeric_bounds(each)}
        sides = set(self.statement.parts)
        values = (polynomial_of(side, Assumed()).node() for side in sides if not side.symbols)
        if any(value.is_number and 0 <= value.value <= 1 for value in values):
            subjects |= sides
        return frozenset(c for c in _CONSTANTS - subjects if not has_complement(c, self.statement))

    @cached_property
    def variables(self) -> list[Node]:
        return [q for q in dict.fromkeys(quantities_in(self.statement)) if q not in self.constants]

    @cached_property
    def whole(self) -> frozenset[Node]:
        """What the ends of its sums are made of."""
        sums = (each for each in operations(self.statement) if each.kind in nodes.LOOPS)
        ends = (end for each in sums for end in each.parts[2:])
        return frozenset(q for end in ends for q in quantities_in(end)) & set(self.variables)

    @property
    def text(self) -> str:
        text = to_text(self._plain(self.statement))
        return f"term by term, {text}" if self.is_termwise else text

    @property
    def legend(self) -> dict[str, str]:
        return {self.names[each]: latex_of(each) for each in self.variables}

    def claim(self, *more: Node, whole: frozenset[Node] = frozenset()) -> Claim:
        """On its grounds, and on any more conditions."""
        conditions = [*self.conditions, *more]
        used = {each for part in (self.statement, *conditions) for each in quantities_in(part)}
        return Claim(
            Condition.of(self._plain(self.statement)),
            tuple(Condition.of(self._plain(each)) for each in conditions),
            integers=frozenset(self.names[each] for each in (self.whole | whole) & used),
            declared=frozenset(self.names[each] for each in used - self.constants),
        )

    def _plain(self, node: Node) -> Node:
        if node in self.names:
            return symbol(self.names[node])
        if is_quantity(node):  # the index of a sum
            depth = int(re.sub(r"\D", "", latex_of(node)) or 0)
            return symbol(fresh({1: "k", 2: "j"}.get(depth, f"k{depth}"), self.names.values()))
        return node.with_parts(*map(self._plain, node.parts))
