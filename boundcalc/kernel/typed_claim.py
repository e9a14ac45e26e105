"""A claim about sequences, vectors or matrices: written out, and with a type on every node."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from boundcalc.expr import nodes
from boundcalc.expr.functions import CONSTANTS
from boundcalc.expr.nodes import Node, Type
from boundcalc.expr.scope import written_out
from boundcalc.expr.types import REAL, SETS, SIGNATURES, declarations, typed
from boundcalc.kernel.claim import Claim


@dataclass(frozen=True)
class TypedClaim:
    """`statement` is defined and true wherever all of `given` are defined and hold.

    A family has a real value at every whole index. A dimension is a whole number from 1 on.
    """

    statement: Node
    given: tuple[Node, ...]
    types: Mapping[str, Type]  # of every variable; any other name is a built-in constant
    integers: frozenset[str]  # those that were declared so, and the sizes
    sizes: frozenset[str]  # variables that are dimensions, indices or the ends of ranges


def typed_claim(claim: Claim) -> TypedClaim | None:
    """None for a claim about numbers alone. Raises InputError if its types do not fit."""
    truths = [claim.statement.truth, *(link.truth for each in claim.given for link in each.links)]
    bodies = [claim.scope[name].body for name in claim.names if name in claim.scope]
    if not any(_may_be_typed(each) for each in (*truths, *bodies) if isinstance(each, Node)):
        return None
    truths = [written_out(truth, claim.scope) for truth in truths]
    statement, *given = truths
    declared = declarations(given, [statement])
    if not declared and not any(_is_typed(node) for truth in truths for node in truth.walk()):
        return None
    names = frozenset[str]().union(*(truth.symbols for truth in truths))
    constants = set(CONSTANTS).difference(claim.declared, declared)
    names -= constants
    sizes = names & {name for truth in truths for name in _sizes(truth) & truth.symbols}
    return TypedClaim(
        typed(statement, declared),
        tuple(typed(truth, declared) for truth in given),
        {name: declared.get(name, REAL) for name in sorted(names)},
        claim.integers | sizes,
        sizes,
    )


def _is_typed(node: Node) -> bool:
    return node.kind in (nodes.MEMBER, nodes.FOR_ALL, *SIGNATURES)


def _may_be_typed(formula: Node) -> bool:
    return any(_is_typed(node) or node.kind == nodes.ENTRY for node in formula.walk())


def _sizes(truth: Node) -> set[str]:
    """Such as the n of 1..n - 1, of x[2*n] and of R^n; but not the x of 1..ceil(1/x)."""
    return {name for count in _counts(truth) for name in _whole_unknowns(count)}


def _counts(truth: Node) -> Iterator[Node]:
    for node in truth.walk():
        if node.kind == nodes.ENTRY:
            yield from node.parts[1:]
        elif node.kind in (nodes.SPACE, "I", *SETS):
            yield from node.parts
        elif node.kind in (*nodes.LOOPS, nodes.FOR_ALL) and len(node.parts) == 4:
            yield from node.parts[2:]


def _whole_unknowns(count: Node) -> frozenset[str]:
    """The symbols of a polynomial with whole coefficients."""
    is_polynomial = all(
        node.is_symbol or node.is_whole_number or node.kind in ("+", "*") for node in count.walk()
    )
    return count.symbols if is_polynomial else frozenset()
