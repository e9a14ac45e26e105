"""Links that hold up to a constant: those with O, Õ, Ω, Θ or ≲."""

from dataclasses import replace

from boundcalc.drafts import conventions
from boundcalc.drafts.conventions import Assumed
from boundcalc.drafts.form_trials import assumptions
from boundcalc.drafts.forms import is_quantity, letter_of, quantities_in
from boundcalc.drafts.outcomes import LinkOutcome, LinkVerdict
from boundcalc.drafts.polynomials import polynomial_of
from boundcalc.drafts.readings import ReadLink
from boundcalc.drafts.repairs import mended
from boundcalc.drafts.scalar_forms import STATED, FormGround, ScalarForm
from boundcalc.expr.nodes import ZERO, Node, add, call, factors_of, multiply, negate, terms_of
from boundcalc.expr.order_signs import ORDER_SIGNS
from boundcalc.orders.order_verdicts import OrderJudgement, judge_order

_UNDECIDED = LinkOutcome("open", "it holds up to a constant, which was not found")
_MOST_REPAIRS = 30


def has_an_order(node: Node) -> bool:
    return not node.calls.isdisjoint(ORDER_SIGNS)


def order_outcome(read: ReadLink) -> LinkOutcome:
    for form in (forms := _forms(read)):
        if (judgement := judge_order(form.claim())).verdict == "proved":
            lines = _lines(judgement)
            return LinkOutcome("proved", "", assumptions(form), form.text, form.legend, proof=lines)
    if not forms:
        return _UNDECIDED
    undecided = replace(_UNDECIDED, reading=forms[0].text, unknowns=forms[0].legend)
    if read.is_guess or read.link.doubt or not all(each.is_symbol for each in forms[-1].variables):
        return undecided
    if read.link.is_complete and judgement.verdict == "refuted":
        return _flagged("refuted", forms[-1], judgement, assumptions(forms[-1]))
    return _suspected(read, forms[-1]) or undecided


def _forms(read: ReadLink) -> list[ScalarForm]:
    """Those with all their orders on one side, and with no quantity that only the smaller has."""
    found = []
    for form in read.forms():
        statement = _with_one_order(form.statement)
        if statement is not None and not form.is_termwise:
            left, right = (
                set(quantities_in(side)) | form.bounded_by(STATED) for side in statement.parts
            )
            grounds = tuple(each for each in form.grounds if _is_of_use(each))
            if (left <= right or right <= left) and not any(map(has_an_order, form.variables)):
                found.append(replace(form, statement=statement, grounds=grounds))
    return found


def _is_of_use(ground: FormGround) -> bool:
    """The prover shows for itself that a compound is defined."""
    is_compound = ground.kind == "defined" and not is_quantity(ground.condition.parts[0])
    return not (is_compound or has_an_order(ground.condition))


def _with_one_order(statement: Node) -> Node | None:
    """A + O(u) ≤ B + O(v) follows from |A − B| + |u| ≤ O(v), whatever the constant on the left."""
    left, right = statement.parts
    is_a_term = (
        len(_signs(term)) == sum(n.kind in ORDER_SIGNS for n in term.walk()) <= 1
        for side in (left, right)
        for term in terms_of(side)
    )
    signs = [
        {sign.kind for term in terms_of(side) for sign in _signs(term)} for side in (left, right)
    ]
    if not all(is_a_term) or len(signs[1]) != 1:
        return None
    [sign] = signs[1]
    if not signs[0]:
        is_upper, is_lower, _ = ORDER_SIGNS[sign]
        return statement if {"<": is_upper, ">": is_lower, "=": True}[statement.kind[0]] else None
    if statement.kind[0] == ">" or not (sign in ("O", "Otilde") and signs[0] <= {"O", sign}):
        return None
    exact = [add(*(term for term in terms_of(side) if not _signs(term))) for side in (left, right)]
    gap = polynomial_of(add(exact[0], negate(exact[1])), Assumed()).node()
    hidden = [
        multiply(*(f.parts[0] if f.kind in ORDER_SIGNS else f for f in factors_of(term)))
        for term in terms_of(left)
        if _signs(term)
    ]
    small = add(*(call("abs", each) for each in (gap, *hidden) if each != ZERO))
    return call("<=", small, add(*(term for term in terms_of(right) if _signs(term))))


def _signs(term: Node) -> list[Node]:
    return [factor for factor in factors_of(term) if factor.kind in ORDER_SIGNS]


def _suspected(read: ReadLink, form: ScalarForm) -> LinkOutcome | None:
    """An order may hide whatever is not on both its sides, and be meant for large samples only."""
    left, right = (set(quantities_in(side)) - form.constants for side in form.statement.parts)
    if left != right or any(map(is_quantity, form.statement.parts)) or form.nearby:
        return None
    large = [form.names[q] for q in form.variables if letter_of(q) in conventions.SAMPLE_SIZES]
    small = [
        form.names[q]
        for q in form.variables
        if letter_of(q) in conventions.FRACTIONS | conventions.STEPS
    ]
    if (failure := judge_order(form.claim(), large, small)).verdict != "refuted":
        return None
    for _, (repair, repaired) in zip(
        range(_MOST_REPAIRS), mended(read, {"exponent"}), strict=False
    ):
        for other in _forms(repaired):
            if (judgement := judge_order(other.claim())).verdict == "proved":
                outcome = _flagged("suspect", form, failure, assumptions(other))
                reason = f"{failure.evidence}, and another exponent mends it"
                return replace(
                    outcome,
                    reason=reason,
                    repair=repair.link.text,
                    proof=_lines(judgement),
                    reading=other.text,
                )
    return None


def _flagged(
    verdict: LinkVerdict, form: ScalarForm, failure: OrderJudgement, assumes: tuple[str, ...]
) -> LinkOutcome:
    return LinkOutcome(verdict, failure.evidence, assumes, form.text, form.legend)


def _lines(judgement: OrderJudgement) -> tuple[str, ...]:
    return tuple(f"{line.number}. {line.text}" for line in judgement.proof)
