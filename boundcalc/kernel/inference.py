"""What a rule is: a function from a goal to premises that together imply it.

Each rule is stated above its code, with the premises over a line and the goal under it.

    Γ ⊢ t ≥ 0    t ≥ 0 at every point of the context Γ. In a goal, t is known to be defined there.
    ≻            the goal's own relation, which must be > or ≥
    R            the goal's own relation, whichever it is
    t[x := a]    t with a put in for x

A rule's arguments come from the search, so nothing is assumed of them. Each term among them goes
through `rebuild`, which adds the premises that show it to be defined. The statements leave those
premises out.

To add a rule, write it under `@rule` and list it in rules.py or further_rules.py. Then give it a
move in prove/, and its wording in prove/writing.py.
"""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec

from boundcalc.kernel.context import SIGNS, Context, Goal, Premise
from boundcalc.kernel.reader import TermReader
from boundcalc.kernel.terms import Atom, InvalidError, Term, check

Arguments = ParamSpec("Arguments")


class Inference(TermReader):
    """One use of a rule. It builds terms in the context of the goal, and collects the premises."""

    def __init__(self, context: Context, granted: bool = False) -> None:
        super().__init__(context, granted)
        self.premises: list[Premise] = []

    def need(self, role: str, term: Term, relation: str, within: TermReader | None = None) -> None:
        """Add the premise `term relation 0`, in this context or in that of another reader."""
        reader = within or self
        self.need_defined(self)
        self.need_defined(reader)
        self.premises.append(Premise(role, Goal.of(reader.context, term, SIGNS[relation])))

    def need_defined(self, reader: TermReader) -> None:
        """Add the premises which show that what the reader has built is defined."""
        self.premises += [Premise("defined", goal) for goal in reader.goals]
        reader.goals = []


def rule(
    body: Callable[Concatenate[Inference, Goal, Arguments], None],
) -> Callable[Concatenate[Goal, Arguments], list[Premise]]:
    """Turn `body(step, goal, …)` into a function from the goal and the rest to the premises."""

    @wraps(body)
    def applied(goal: Goal, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> list[Premise]:
        step = Inference(goal.context)
        body(step, goal, *args, **kwargs)
        step.need_defined(step)
        return step.premises

    return applied


def inequality(goal: Goal) -> str:
    """The goal's relation, for a rule that holds of > and ≥ alone."""
    check(goal.relation in (">", ">="))
    return goal.relation


def as_atom(term: Term) -> Atom:
    """The atom that an argument has to be."""
    if term.atom is None:
        raise InvalidError
    return term.atom
