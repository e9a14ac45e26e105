"""From a claim to the goals that make it up.

Γ is the claim's conditions. Where a formula such as |x| has two forms, the claim is split:

Γ, C ⊢ each link is defined and holds    Γ, not C ⊢ the same
────────────────────────────────────────────────────────────
        the claim is defined and true on its domain
"""

from boundcalc.expr.nodes import Comparison
from boundcalc.kernel.claim import Claim, variables_of
from boundcalc.kernel.context import OPPOSITE, SIGNS, Goal, Premise, context_of
from boundcalc.kernel.reader import Names, TermReader, UndecidedCaseError
from boundcalc.kernel.terms import InvalidError, variable

MAX_CASES = 64


def premises_of(claim: Claim) -> list[Premise]:
    """Goals that together say that the claim is defined and true."""
    given = [link for condition in claim.given for link in condition.links]
    names = variables_of((link.difference for link in (*claim.statement.links, *given)), claim)
    free = {name: variable(name) for name in names}
    given.sort(key=lambda link: link.difference.size)  # short ones help to read the long ones

    premises: list[Premise] = []
    cases = [(context_of(frozenset(), claim.integers, 0), given)]  # each with what is left to read
    for _ in range(2 * MAX_CASES):
        context, unread = cases.pop()
        reader = TermReader(context, granted=True)  # on the domain, a condition is defined
        goals: list[Goal] = []
        try:
            while unread and not reader.context.is_empty:
                _assume(reader, unread[0], claim, free)
                unread = unread[1:]
            reader.granted = False  # that the statement is defined has to be proved
            goals = _goals(reader, claim, free)
        except UndecidedCaseError as case:
            if case.builder is not reader:  # it depends on the variable of a sum
                raise
            for relation in (OPPOSITE[case.relation], case.relation):
                cases.append((reader.context.assuming(case.term, SIGNS[relation]), unread))
        except InvalidError:
            if not reader.context.is_empty:
                raise
        premises += [Premise("defined", goal) for goal in reader.goals]
        premises += [Premise("claim", goal) for goal in goals]
        if not cases:
            return premises
    raise InvalidError


def _assume(reader: TermReader, link: Comparison, claim: Claim, free: Names) -> None:
    """A condition that cannot be read is left out, which only widens the domain."""
    context, goals = reader.context, list(reader.goals)
    try:
        reader.assume(reader.read(link.difference, {}, claim.scope, free), link.relation)
    except InvalidError as error:
        if isinstance(error, UndecidedCaseError) and error.builder is reader:
            raise
        if not reader.context.is_empty:
            reader.context, reader.goals = context, goals


def _goals(reader: TermReader, claim: Claim, free: Names) -> list[Goal]:
    if reader.context.is_empty:
        return []
    links = claim.statement.links
    terms = [reader.read(link.difference, {}, claim.scope, free) for link in links]
    return [
        Goal.of(reader.context, term, SIGNS[link.relation])
        for term, link in zip(terms, links, strict=True)
    ]
