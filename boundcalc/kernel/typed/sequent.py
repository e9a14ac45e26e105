"""A goal with its hypotheses, and the goals that make up a claim.

Γ is the claim's conditions, and that each dimension is at least 1.

Γ ⊢ each obligation of the statement    Γ ⊢ the statement
─────────────────────────────────────────────────────────
       the claim is defined and true on its domain
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from boundcalc.expr import nodes
from boundcalc.expr.functions import CONSTANTS
from boundcalc.expr.lexing import NAME
from boundcalc.expr.nodes import ONE, Node, call, multiply, number, symbol
from boundcalc.expr.substitution import fresh
from boundcalc.expr.types import type_of, typed
from boundcalc.kernel import ranges
from boundcalc.kernel.context import SIGNS
from boundcalc.kernel.terms import InvalidError, check
from boundcalc.kernel.typed.normal_form import Algebra
from boundcalc.kernel.typed.obligations import obligations
from boundcalc.kernel.typed_claim import TypedClaim
from boundcalc.numeric.numbers import to_fmpq
from boundcalc.support.errors import InputError


@dataclass(frozen=True)
class Hypotheses:
    """Those of `outer`, and these `own` ones, which may speak of one new `index`."""

    algebra: Algebra
    own: tuple[Node, ...]
    outer: "Hypotheses | None" = None
    index: str | None = None

    @cached_property
    def all(self) -> tuple[Node, ...]:
        return (*self.outer.all, *self.own) if self.outer else self.own

    @cached_property
    def names(self) -> frozenset[str]:
        """All that a formula may use here."""
        known = self.outer.names if self.outer else frozenset({*self.algebra.types, *CONSTANTS})
        return known | {self.index} if self.index else known

    def assuming(self, *truths: Node, index: str | None = None) -> "Hypotheses":
        if index is not None:
            check(re.fullmatch(NAME, index) and index not in self.names)
        own = tuple(self.algebra.truth(link) for truth in truths for link in links_of(truth))
        return Hypotheses(self.algebra, own, self, index)

    def goals(self, *truths: Node) -> list["Sequent"]:
        links = [link for truth in truths for link in links_of(truth)]
        return [Sequent(self, self.algebra.truth(link), link) for link in links]

    def admitted(self, node: Node) -> Node:
        """An argument from the search, once its names are known and its types fit."""
        check(node.symbols <= self.names)
        try:
            return typed(node, self.algebra.types)
        except InputError:
            raise InvalidError from None


@dataclass(frozen=True)
class Sequent:
    """That `goal`, which is in normal form, is true wherever the hypotheses are."""

    hypotheses: Hypotheses
    goal: Node
    as_written: Node = field(compare=False)  # for whoever writes the proof out

    @property
    def is_evident(self) -> bool:
        goal = self.goal
        while goal.kind == nodes.FOR_ALL:
            goal = goal.parts[1]
        if goal.kind in SIGNS and goal.parts[0].is_number:
            value = ranges.point(to_fmpq(goal.parts[0].value))
            if value.signs <= SIGNS[goal.kind]:
                return True
        return self.goal in self.hypotheses.all


def links_of(truth: Node) -> Iterator[Node]:
    """Conditions without an `and`, which together say the same."""
    if truth.kind == nodes.AND:
        for part in truth.parts:
            yield from links_of(part)
    elif truth.kind == nodes.FOR_ALL:
        index, body, *ends = truth.parts
        yield from (truth.with_parts(index, link, *ends) for link in links_of(body))
    else:
        yield truth


def sequents_of(claim: TypedClaim) -> tuple[list[Sequent], list[Sequent]]:
    """Those which say that the claim is defined, and those which say that it is true."""
    given = [link for truth in claim.given for link in links_of(truth)]
    members = [link.parts for link in given if link.kind == nodes.MEMBER]
    definite = {A: cone.kind for A, cone in members if A.is_symbol and cone.kind in ("PD", "PSD")}
    algebra = Algebra(claim.types, claim.integers, definite)
    sizes = sorted(algebra.dimensions, key=repr)
    check("inf" not in claim.types and all(map(algebra.is_whole, sizes)))
    within = [node for truth in (claim.statement, *given) for node in truth.walk()]
    binders = {node.parts[0].name for node in within if node.binds}
    check(not any(size.symbols & binders for size in sizes))  # or a type would change its meaning

    own = [algebra.truth(call(">=", size, ONE)) for size in sizes]
    for link in given:
        with suppress(InvalidError):  # to leave a condition out only widens the domain
            own.append(algebra.truth(spelled_out(link)))
    hypotheses = Hypotheses(algebra, tuple(dict.fromkeys(own)))
    defined = map(spelled_out, obligations(claim.statement, algebra))
    return hypotheses.goals(*defined), hypotheses.goals(spelled_out(claim.statement))


def spelled_out(node: Node) -> Node:
    """With the same value wherever it is defined: ‖x‖² is x·x, and sum(x) has an index."""
    if not node.parts:
        return node
    node = node.with_parts(*map(spelled_out, node.parts))
    x, *others = node.parts
    is_of_a_vector = type_of(x).sort == "vector"
    if node.kind == "norm" and others == [number(2)]:
        return node.with_parts(x)
    if f"{node.kind} over" in nodes.LOOPS and is_of_a_vector:
        i = symbol(fresh("#i", x.symbols))
        return call(f"{node.kind} over", i, call(nodes.ENTRY, x, i), ONE, *type_of(x).shape)
    if node.kind == "^" and others == [number(2)] and x.kind == "abs":
        return node.with_parts(x.parts[0], *others)
    if node.kind == "^" and others == [number(2)] and x.kind == "norm":
        vector, *weight = x.parts
        if type_of(vector).sort == "vector" and all(type_of(each).shape for each in weight):
            return call("dot", vector, multiply(*weight, vector))
    return node
