"""From a link to one of the five verdicts."""

import re
from dataclasses import replace
from fractions import Fraction

from boundcalc.drafts import conventions, forms
from boundcalc.drafts.chain_steps import DraftPremise
from boundcalc.drafts.draft_links import DraftLink
from boundcalc.drafts.excuses import (
    counts_in,
    denied_conventions,
    is_excused,
    subjects_of,
    unread_ranges,
)
from boundcalc.drafts.form_trials import (
    THOROUGH,
    LinkProof,
    assumptions,
    consistent,
    counterexample,
    proof_of,
    sampled,
)
from boundcalc.drafts.order_links import has_an_order, order_outcome
from boundcalc.drafts.outcomes import LinkOutcome
from boundcalc.drafts.polynomials import TooManyMonomialsError
from boundcalc.drafts.readings import ReadLink, row_of
from boundcalc.drafts.scalar_forms import ScalarForm
from boundcalc.drafts.sequence_links import sequence_outcome
from boundcalc.drafts.suspicion import suspected
from boundcalc.expr.nodes import ONE, Node, call, number, symbol
from boundcalc.support.errors import BoundcalcError
from boundcalc.tex.excerpt import UnreadableError
from boundcalc.tex.rows import everything_in

MAX_LINK = 3000  # characters
INTERNAL_FAULT = "boundcalc has a fault here"


def examined(link: DraftLink) -> LinkOutcome:
    if link.fault:
        return LinkOutcome("skipped", link.fault)
    if len(link.text) > MAX_LINK:
        return LinkOutcome("skipped", f"a link may have at most {MAX_LINK:,} characters")
    try:
        read = ReadLink(link)
        if letter := _redefined_constant(read):
            return LinkOutcome("open", f"the text gives ${letter}$ a meaning of its own")
        outcome = order_outcome(read) if has_an_order(read.statement) else _exact_outcome(read)
        return _unless_denied(read, outcome)
    except UnreadableError as error:
        return LinkOutcome("skipped", error.cause)
    except RecursionError:
        return LinkOutcome("skipped", "it nests too deep")
    except TooManyMonomialsError:
        return LinkOutcome("open", "it is too long to multiply out")
    except (BoundcalcError, ArithmeticError) as error:
        return LinkOutcome("open", str(error))
    except Exception as error:  # notation has no end, and one link must not cost the whole audit
        return LinkOutcome("skipped", f"{INTERNAL_FAULT}: {error!r}")


def _unless_denied(read: ReadLink, outcome: LinkOutcome) -> LinkOutcome:
    """The text overrules a convention."""
    stated = {f"${forms.latex_of(each)}$" for each in read.stated}
    for sentence in denied_conventions(read) if outcome.assumes else ():
        if sentence in outcome.assumes and sentence not in stated:
            reason = f"the text speaks against the usual {sentence}"
            return LinkOutcome("open", reason, reading=outcome.reading, unknowns=outcome.unknowns)
    return outcome


def _exact_outcome(read: ReadLink) -> LinkOutcome:
    if any(forms.latex_of(each) == r"\infty" for each in forms.quantities_in(read.statement)):
        return LinkOutcome("open", "it has ∞ as a value")
    if not (every := list(read.forms())):
        raise TooManyMonomialsError

    def undecided(reason: str) -> LinkOutcome:
        return LinkOutcome("open", reason, reading=every[0].text, unknowns=every[0].legend)

    may_be_a_claim = read.link.is_complete and read.statement.kind != "=="
    if _is_a_condition(read, every[0]) and not may_be_a_claim:
        return undecided("it is a definition, a condition or a result of its own")
    failing = []
    for form, outcome in map(consistent, every):
        if outcome.holds and (proof := proof_of(form)):
            proof = _with_fewer_definitions(read, proof)
            form = proof.form
            assumes = (*proof.assumes, *_base_assumed(read))
            return LinkOutcome("proved", "", assumes, form.text, form.legend, proof=proof.lines)
        if outcome.failures or sampled(form.claim(), THOROUGH).failures:
            failing.append(form)
    if (of_sequences := sequence_outcome(read)) and of_sequences.verdict == "proved":
        return replace(of_sequences, assumes=(*of_sequences.assumes, *_base_assumed(read)))
    if len(failing) < len(every):
        return undecided("neither a proof nor a counterexample was found")
    if read.link.doubt:
        return undecided(read.link.doubt)
    if _may_be_rounded(read, failing[-1]):
        return undecided("it holds if the decimal is rounded")
    flagged = _refuted(read, failing[-1]) or suspected(read, failing) or of_sequences
    for base in (2, 10) if flagged else ():
        if (base == 2 or not every[0].variables) and _holds_in_base(read, base):
            return undecided(f"it holds if the logarithm has the base {base}")
    return flagged or undecided("it needs something that is not written in it")


def _redefined_constant(read: ReadLink) -> str | None:
    """An e or a π that would be read as the constant, though the text makes it a variable."""
    link = read.link
    said = [DraftPremise("nearby", link.left, link.relation, link.right), *link.premises]
    # A decimal is a value of the constant, and may well be a wrong one.
    defined = {each.left for each in said if each.relation == "=" and "." not in each.right}
    defined |= {each.left for each in link.premises if each.role == "definition"}
    for letter in ("e", r"\pi"):
        if letter in defined and symbol(letter) in forms.quantities_in(read.statement):
            return letter
    ranged = {
        each.left for each in link.premises if each.relation == r"\in" or each.right.isdigit()
    }
    atoms = (*everything_in(row_of(link.left)), *everything_in(row_of(link.right)))
    is_raised = any(atom.head == "e" and atom.sup and not atom.sub for atom in atoms)
    return "e" if is_raised and "e" in defined | ranged else None


def _with_fewer_definitions(read: ReadLink, proof: LinkProof) -> LinkProof:
    for spare in proof.form.definitions if proof.form.definitions[1:] else ():
        kept = [
            each for each in read.definitions if each[0] in set(proof.form.definitions) - {spare}
        ]
        holding = (form for form, outcome in map(consistent, read.forms(kept)) if outcome.holds)
        proof = next(filter(None, map(proof_of, holding)), proof)
    return proof


def _is_a_condition(read: ReadLink, form: ScalarForm) -> bool:
    """A symbol on one side that the other does not mention, as in n ≥ 2 or in x = a + b."""
    for side, other in (read.statement.parts, read.statement.parts[::-1]):
        is_a_symbol = side.is_symbol or forms.kind_of(side) == forms.UNKNOWN
        if is_a_symbol and side not in form.constants and side not in other.walk():
            return other.is_number or not (read.stated or read.definitions)
    return False


def _may_be_rounded(read: ReadLink, form: ScalarForm) -> bool:
    places = [len(digits) for digits in re.findall(r"\.(\d+)", read.link.text)]
    if form.statement.kind != "==" or not places or form.variables:
        return False
    left, right = form.statement.parts
    scale = call("abs", right) if "^" in read.link.right else ONE  # as in 1.2 \cdot 10^6
    near = call("<=", call("abs", left - right), number(Fraction(1, 10 ** min(places))) * scale)
    return sampled(replace(form, statement=near).claim()).holds


def _base_assumed(read: ReadLink) -> list[str]:
    binary = ReadLink(read.link, log_base=2)
    is_needed = binary.statement != read.statement and not _holds_somehow(binary)
    return [r"$\log$ is the natural logarithm"] if is_needed else []


def _holds_in_base(read: ReadLink, base: int) -> bool:
    other = ReadLink(read.link, log_base=base)
    return other.statement != read.statement and _holds_somehow(other)


def _holds_somehow(read: ReadLink) -> bool:
    return any(
        sampled(form.claim(), THOROUGH).holds or _may_be_rounded(read, form)
        for form in read.forms()
    )


def _refuted(read: ReadLink, form: ScalarForm) -> LinkOutcome | None:
    """Only where nothing unsaid can save it, and every quantity is free to take any value."""
    quantities = {*forms.quantities_in(read.statement), *form.variables}
    has_variables = not form.constants.issuperset(quantities)
    if read.is_guess or (has_variables and not read.link.is_complete):
        return None
    if not all(map(_is_free, forms.quantities_in(read.statement))) and not all(
        q.is_symbol for q in form.variables
    ):
        return None
    if any(subjects_of(each) & conventions.FIXED for each in form.variables):
        return None
    if any(each.role != "nearby" for each in unread_ranges(read)) or is_excused(form, form.remarks):
        return None
    claim = form.claim(whole=counts_in(form))
    if not (failures := sampled(claim, THOROUGH).failures):
        return None
    values, failure = counterexample(form, claim, failures[0])
    return LinkOutcome("refuted", failure, assumptions(form), form.text, form.legend, values)


def _is_free(quantity: Node) -> bool:
    r"""A letter with indices or arguments. \operatorname{tr}(A) has a meaning that is not known."""
    if not (quantity.is_symbol or forms.kind_of(quantity) == forms.UNKNOWN):
        return False
    return not any(re.search(r"\\(?!mid)|^[^□]", forms.template_of(n)) for n in quantity.walk())
