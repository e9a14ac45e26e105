"""Whether a link that fails is a slip.

A draft's hypotheses live in its prose, so a counterexample alone shows little. A link is suspect
only if nothing that is usual or said nearby excuses it, and a small repair of it is proved.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from flint import fmpq

from boundcalc.drafts import conventions, forms
from boundcalc.drafts.conventions import Assumed
from boundcalc.drafts.excuses import cautions, counts_in, holds_on_an_unread_range, is_excused
from boundcalc.drafts.form_trials import (
    THOROUGH,
    LinkProof,
    consistent,
    counterexample,
    holds_at,
    is_snug,
    proof_of,
    sampled,
)
from boundcalc.drafts.forms import letter_of, quantities_in
from boundcalc.drafts.outcomes import LinkOutcome
from boundcalc.drafts.polynomials import Polynomial, polynomial_of
from boundcalc.drafts.readings import ReadLink
from boundcalc.drafts.repairs import Repair, mended
from boundcalc.drafts.scalar_forms import STATED, ScalarForm
from boundcalc.drafts.toy import fails_somewhere
from boundcalc.expr.nodes import ONE, ZERO, Node, add, call, terms_of
from boundcalc.expr.substitution import replaced
from boundcalc.kernel.claim import Claim
from boundcalc.kernel.domain import Point

_MOST_READINGS, _MOST_PROOFS = 16, 3  # of repairs
_HUGE = fmpq(10) ** 150
_KINDS = frozenset(["constant", "exponent", "sign"])
_NO_LETTERS = {forms.BLANK.name, forms.EUCLIDEAN.name, "e", r"\pi", "I"}


class _Doubts(NamedTuple):
    """The kinds of repair that would show no slip, since a usual hypothesis does as well."""

    always: frozenset[str] = frozenset()
    # Unless the repair makes a term on one side the same as one on the other, which is no chance.
    unless_it_cancels: frozenset[str] = frozenset()


def suspected(read: ReadLink, failing: Sequence[ScalarForm]) -> LinkOutcome | None:
    """`failing` are all the forms of the link."""
    if read.is_guess or not _may_be_mended(read, failing):
        return None
    form = failing[-1]  # it knows the most
    granted = list(cautions(form))
    claim = form.claim(*granted, whole=counts_in(form))
    points = sampled(claim, THOROUGH, enough=6).failures
    if not points or _is_pythagoras(read, form) or holds_on_an_unread_range(read):
        return None
    if any(is_excused(each, each.nearby, list(cautions(each))) for each in failing):
        return None
    is_an_equation = form.statement.kind == "=="
    doubts = _Doubts() if is_an_equation else _doubts(read, form, form.claim(*granted), points)
    if not (found := next(_proved_repairs(read, failing, doubts), None)):
        return None
    repair, proof = found
    values, failure = counterexample(form, claim, points[0])
    return LinkOutcome(
        "suspect",
        f"{failure}, and another {repair.kind} mends it",
        proof.assumes,
        proof.form.text,
        proof.form.legend,
        values,
        repair.link.text,
        proof.lines,
    )


# Links that no small repair could mend.


def _may_be_mended(read: ReadLink, failing: Sequence[ScalarForm]) -> bool:
    for side, other in (read.statement.parts, read.statement.parts[::-1]):
        if side.is_symbol and side not in failing[0].constants and side not in other.walk():
            return False  # it says what this symbol is
    versions = {read.statement, read.defined(read.definitions)[0]}
    if all(_has_lone_letters(each, read.stated) for each in versions):
        return False
    if not any(map(_shares_its_letters, failing)):
        return False
    # Where quantities are tied in ways that are not known here, a failure must be a real one.
    is_plain = all(each.is_symbol for each in failing[0].variables)
    return is_plain or _fails_in_the_toy(read, is_signed=True)


def _has_lone_letters(statement: Node, stated: Sequence[Node]) -> bool:
    """Those that occur once. An inequality may have some on one side, and an equation none."""

    def letters(node: Node) -> list[str]:
        return [n.name for n in node.walk() if n.is_symbol and n.name not in _NO_LETTERS]

    counts = Counter(letters(add(statement, *stated)))
    has_one = [any(counts[letter] == 1 for letter in letters(side)) for side in statement.parts]
    return any(has_one) if statement.kind == "==" else all(has_one)


def _shares_its_quantities(form: ScalarForm) -> bool:
    """If each side has a quantity of its own, then some hypothesis must tie the two."""
    left, right = _tied_sides(form)
    return left <= right or right <= left


def _shares_its_letters(form: ScalarForm) -> bool:
    """As much is needed of a link before its repair, since the slip may be within a quantity."""
    left, right = (
        {name for each in side for name in each.symbols - _NO_LETTERS if "_" not in name}
        for side in _tied_sides(form)
    )
    return left <= right or right <= left


def _tied_sides(form: ScalarForm) -> tuple[set[Node], set[Node]]:
    """The quantities of each side, and on both those that a condition ties to one another."""
    tied: set[Node] = set()
    for condition, kind in form.grounds:
        if kind in ("fact", *STATED) and len(quantities := set(quantities_in(condition))) > 1:
            tied |= quantities
    left, right = (set(quantities_in(side)) - form.constants for side in form.statement.parts)
    return left | tied, right | tied


def _fails_in_the_toy(read: ReadLink, is_signed: bool) -> bool:
    stated = [condition for condition in read.stated if condition.kind != "=="]
    versions = dict.fromkeys([read.statement, read.defined(read.definitions)[0]])
    return all(fails_somewhere(statement, stated, is_signed) for statement in versions)


# Excuses.


def _is_pythagoras(read: ReadLink, form: ScalarForm) -> bool:
    """Whether the square of a sum would be right, if its terms were orthogonal or independent."""
    powers = (each.parts[0] for each in read.statement.walk() if each.kind == "^")
    if form.statement.kind == "==" or not any(n.kind == "+" for p in powers for n in p.walk()):
        return False
    equation = whole = call("==", *form.statement.parts)
    for each in form.variables:
        if each.kind == forms.DOT or (each.kind == forms.EXPECTATION and each.parts[1].kind == "*"):
            equation = replaced(equation, each, ZERO)
    return equation != whole and sampled(replace(form, statement=equation).claim()).holds


def _doubts(read: ReadLink, form: ScalarForm, claim: Claim, points: list[Point]) -> _Doubts:
    """An inequality may be meant only for a step that is small enough, or the like."""

    def holds_beyond(quantities: Iterable[Node], extreme: fmpq) -> bool:
        """Once one of them, or each, is so far out, and not at the other extreme too."""
        names = [form.names[each] for each in quantities if form.names[each] in points[0]]
        return any(
            holds_at(replace(claim, given=()), points, dict.fromkeys(chosen, extreme))
            and not holds_at(claim, points, dict.fromkeys(chosen, 1 / extreme))
            for chosen in [*([name] for name in names), *([names] if names[1:] else [])]
        )

    def lettered(letters: frozenset[str]) -> list[Node]:
        return [each for each in form.variables if letter_of(each) in letters]

    left, right = (set(quantities_in(side)) for side in form.statement.parts)
    if any(map(_has_a_meaning, left ^ right)):
        return _Doubts(unless_it_cancels=_KINDS)
    unnamed = lettered(conventions.UNNAMED)
    if holds_beyond(unnamed, _HUGE) or holds_beyond(unnamed, 1 / _HUGE):
        return _Doubts(unless_it_cancels=_KINDS)
    shares = [each for each in form.variables if conventions.has_complement(each, form.statement)]
    if holds_beyond({*lettered(conventions.STEPS | conventions.FRACTIONS), *shares}, 1 / _HUGE):
        return _Doubts(frozenset(["exponent"]), _KINDS)
    if holds_beyond(lettered(conventions.COUNTS), _HUGE):  # a term of lower order was dropped
        is_a_threshold = read.link.has_large_sizes or not (left and right)
        kept = set() if is_a_threshold else {"constant"}
        return _Doubts(frozenset(["exponent"]), _KINDS - kept)
    if holds_beyond(lettered(conventions.DOUBTFUL_COUNTS), 1 / _HUGE):
        return _Doubts(frozenset(["sign"]))
    untied = set.symmetric_difference(*_tied_sides(form)) - form.bounded_by(STATED)
    one_sided = [each for each in form.variables if each in untied]
    if holds_beyond(one_sided, _HUGE) or holds_beyond(one_sided, 1 / _HUGE):
        return _Doubts(unless_it_cancels=_KINDS - {"sign"})
    return _Doubts()


def _has_a_meaning(quantity: Node) -> bool:
    """Such as an integral or a sine, which is an unknown here and yet cannot take any value."""
    if quantity.kind in forms.OPERATORS:
        return (
            not any(map(forms.kind_of, quantity.parts[1].walk()))
            and quantity.kind != forms.EXPECTATION
        )
    return forms.kind_of(quantity) == forms.UNKNOWN and forms.template_of(quantity)[0] != forms.HOLE


# Repairs.


def _proved_repairs(
    read: ReadLink, failing: Sequence[ScalarForm], doubts: _Doubts
) -> Iterator[tuple[Repair, LinkProof]]:
    cancelled = max(len(_shared_terms(form).terms) for form in failing[:2])
    looked_at = attempts = 0
    for repair, repaired in mended(read, _KINDS - doubts.always):
        if _fails_in_the_toy(repaired, is_signed=False):
            continue
        for form, outcome in map(consistent, filter(_shares_its_quantities, repaired.forms())):
            cancels = len(_shared_terms(form).terms) > cancelled
            is_doubted = repair.kind in doubts.unless_it_cancels and not cancels
            is_doubted &= not repair.is_of_a_norm
            if outcome.holds and not is_doubted and _is_a_mend(repair, repaired, form):
                attempts += 1
                if (proof := proof_of(form)) and _shares_its_quantities(proof.form):
                    yield repair, proof
        looked_at += 1
        if attempts >= _MOST_PROOFS or looked_at >= _MOST_READINGS:
            return


def _shared_terms(form: ScalarForm) -> Polynomial:
    """Those that stand on both sides, apart from a plain number."""
    left, right = (polynomial_of(side, Assumed()).terms.items() for side in form.statement.parts)
    return Polynomial(term for term in left & right if term[0])


def _is_a_mend(repair: Repair, repaired: ReadLink, form: ScalarForm) -> bool:
    """Any inequality can be made true by making it loose. That shows no slip."""
    if form.statement.kind == "==":
        return True
    if not sampled(form.claim(), THOROUGH).holds:
        return False
    left, right = _without_shared_terms(form.statement)
    if not (left.terms and right.terms):
        weights = list((left - right).terms.values())
        if len(weights) == 1:  # a term was dropped, which its sign allows
            return repair.kind == "sign" and ZERO not in repaired.statement.parts
        if weights and (min(weights) > 0 or max(weights) < 0):  # each term has the right sign
            return False
    if {ZERO, ONE} & set(repaired.statement.parts):  # the usual ranges alone may give such a bound
        defined = tuple(each for each in form.grounds if each.kind == "defined")
        return sampled(replace(form, grounds=defined).claim(), THOROUGH).holds
    if not (left.terms and right.terms):
        return True
    statement = call(form.statement.kind, left.node(), right.node())
    return is_snug(replace(form, statement=statement).claim(), 0.1 if repair.kind == "sign" else 1)


def _without_shared_terms(statement: Node) -> tuple[Polynomial, Polynomial]:
    """Those that are written alike, and then those that are alike once multiplied out."""
    one, other = (Counter(terms_of(side)) for side in statement.parts)
    left, right = (
        polynomial_of(add(*terms.elements()), Assumed()) for terms in (one - other, other - one)
    )
    shared = Polynomial(left.terms.items() & right.terms.items())
    return left - shared, right - shared
