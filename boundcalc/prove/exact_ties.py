"""A strict claim fails where its sides are equal. Balls never show that of a series; steps may."""

from contextlib import suppress
from dataclasses import replace

from boundcalc.expr.nodes import Comparison, Condition, number
from boundcalc.expr.scope import Definition
from boundcalc.kernel.claim import Claim
from boundcalc.kernel.claim_goals import premises_of
from boundcalc.kernel.further_rules import WITH_LIMITS
from boundcalc.kernel.limit_rules import limits_in
from boundcalc.kernel.replay import replay
from boundcalc.kernel.terms import InvalidError
from boundcalc.prove.attempt import Attempt
from boundcalc.refute.coverage import Witness

_SHARE = 0.1


def failure_by_a_tie(claim: Claim, point: Witness) -> str | None:
    """How the claim fails at this point of its domain, if the kernel proves that it does."""
    scope = {**claim.scope, **{name: Definition(number(x)) for name, x in point.items()}}
    links = claim.statement.links
    for place, link in enumerate(links, 1):
        if link.relation not in ("<", ">", "!="):
            continue
        tie = Condition((Comparison(link.left, "==", link.right),))
        if _is_proved(replace(claim, statement=tie, given=(), scope=scope)):
            which = f"link {place}: " if len(links) > 1 else ""
            return f"{which}the two sides are exactly equal, so {link.relation} is false"
    return None


def _is_proved(tie: Claim) -> bool:
    with suppress(InvalidError):
        has_limits = any(limits_in(goal) for _, goal in premises_of(tie))
        if has_limits and (proof := Attempt(tie).run(_SHARE)):
            replay(tie, proof, WITH_LIMITS)
            return True
    return False
