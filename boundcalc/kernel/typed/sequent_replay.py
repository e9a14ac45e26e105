"""Whether a proof proves a claim about sequences, vectors or matrices.

A proof is a list. Each premise that is neither evident nor proved already takes the next entry.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from boundcalc.expr import nodes
from boundcalc.expr.nodes import Node, number, symbol
from boundcalc.kernel.claim import Claim, Derivation
from boundcalc.kernel.replay import CheckedStep, as_a_proof, replay
from boundcalc.kernel.terms import check
from boundcalc.kernel.typed.sequent import Sequent, sequents_of
from boundcalc.kernel.typed.sequent_rules import SEQUENT_RULES
from boundcalc.kernel.typed_claim import TypedClaim


@dataclass(frozen=True, eq=False)
class CheckedSequent:
    sequent: Sequent
    rule: str
    arguments: tuple[Any, ...] = ()
    premises: tuple["CheckedSequent", ...] = ()
    numbers: tuple[tuple[Claim, tuple[CheckedStep, ...]], ...] = ()  # its claims about numbers


@as_a_proof()
def replay_sequents(
    claim: TypedClaim, proof: Derivation
) -> tuple[list[CheckedSequent], list[CheckedSequent]]:
    """Raises InvalidError, unless the claim is shown to be defined and true on its whole domain.

    That domain may still be empty. Returns the steps that show the one, and the other.
    """
    rule, _, entries = proof
    check(rule == "sequents")
    unused = list(entries)
    sequents: dict[Sequent, CheckedSequent] = {}
    claims: dict[Hashable, tuple[CheckedStep, ...]] = {}

    def of_numbers(premise: Claim) -> tuple[Claim, tuple[CheckedStep, ...]]:
        key = key_of(premise)
        if key not in claims:
            claims[key] = replay(premise, unused.pop(0))
        return premise, claims[key]

    def checked(sequent: Sequent) -> CheckedSequent:
        if sequent.is_evident:
            return CheckedSequent(sequent, "evident")
        if sequent not in sequents:
            rule, data, _ = unused.pop(0)
            arguments = tuple(map(from_plain, data))
            premises = SEQUENT_RULES[rule](sequent, *arguments)
            below = tuple(checked(each) for each in premises if isinstance(each, Sequent))
            numbers = tuple(of_numbers(each) for each in premises if isinstance(each, Claim))
            sequents[sequent] = CheckedSequent(sequent, rule, arguments, below, numbers)
        return sequents[sequent]

    is_defined, is_true = sequents_of(claim)
    defined = [checked(each) for each in is_defined]
    true = [checked(each) for each in is_true]
    check(not unused)
    return defined, true


def key_of(claim: Claim) -> Hashable:
    """Of a claim that has no definitions."""
    return claim.statement, claim.given, claim.integers, claim.declared


def to_plain(argument: Any) -> Any:
    """A rule's argument as data that JSON can hold."""
    if isinstance(argument, Node):
        inside = map(to_plain, argument.parts) if argument.parts else [str(argument.label)]
        return ("a node", argument.kind, *inside)
    return tuple(map(to_plain, argument)) if isinstance(argument, tuple) else argument


def from_plain(data: Any) -> Any:
    if not isinstance(data, tuple | list):
        check(type(data) in (int, str))
        return data
    if not data or data[0] != "a node":
        return tuple(map(from_plain, data))
    _, kind, *inside = data
    if kind in (nodes.NUMBER, nodes.SYMBOL):
        [label] = inside
        check(type(label) is str)
        return number(Fraction(label)) if kind == nodes.NUMBER else symbol(label)
    parts = tuple(map(from_plain, inside))
    check(type(kind) is str and parts and all(isinstance(part, Node) for part in parts))
    return Node(kind, parts)
