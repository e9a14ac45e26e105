"""Whether a proof by steps proves a claim about numbers.

Only the kernel may call anything proved. It does so here, and in boxes.py, typed/sequent_replay.py,
explicit_orders.py and corollaries.py, each for its own kind of proof.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from boundcalc.kernel.claim import Claim, Derivation
from boundcalc.kernel.claim_goals import premises_of
from boundcalc.kernel.context import Goal, Premise
from boundcalc.kernel.rules import RULES, Rules
from boundcalc.kernel.terms import InvalidError, Term, check, from_data


class CheckedStep(NamedTuple):
    """A step that was replayed, with the goal that it proves."""

    role: str
    goal: Goal
    rule: str
    arguments: tuple[Any, ...] = ()
    premises: tuple["CheckedStep", ...] = ()

    def steps(self) -> Iterator["CheckedStep"]:
        yield self
        for premise in self.premises:
            yield from premise.steps()


@contextmanager
def as_a_proof() -> Iterator[None]:
    """A proof is data from outside. Whatever error its form causes means that it is none."""
    slips = LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError
    try:
        yield
    except slips as error:
        raise InvalidError("it is not in the form of a proof") from error


@as_a_proof()
def replay(claim: Claim, proof: Derivation, rules: Rules = RULES) -> tuple[CheckedStep, ...]:
    """Raises InvalidError, unless the claim is shown to be defined and true on its whole domain.

    That domain may still be empty. Only further_rules.py has other `rules` to give.
    """
    rule, _, proofs = proof
    check(rule == "claim")
    return replayed(premises_of(claim), proofs, rules)


@as_a_proof()
def replayed(
    premises: Sequence[Premise], proofs: Sequence[Derivation], rules: Rules
) -> tuple[CheckedStep, ...]:
    """Each premise is evident, or else the next of the proofs must prove it."""
    unused, checked = list(proofs), []
    for role, goal in premises:
        if goal.is_evident:
            checked.append(CheckedStep(role, goal, "evident"))
            continue
        rule, data, proofs_below = unused.pop(0)
        arguments = tuple(map(decoded, data))
        premises_below = rules[rule](goal, *arguments)
        below = replayed(premises_below, proofs_below, rules)
        checked.append(CheckedStep(role, goal, rule, arguments, below))
    check(not unused)
    return tuple(checked)


def encoded(argument: Any) -> Any:
    """A rule's argument as plain data, which JSON can hold."""
    if isinstance(argument, Term):
        return ("term", *argument.data)
    if isinstance(argument, tuple):
        return tuple(map(encoded, argument))
    return argument


def decoded(data: Any) -> Any:
    if not isinstance(data, tuple | list):
        check(type(data) in (int, str))
        return data
    if data and data[0] == "term":
        return from_data(tuple(data[1:]))
    return tuple(map(decoded, data))
