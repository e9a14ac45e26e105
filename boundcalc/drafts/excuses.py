"""What may save a link that fails, though no proof rests on it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from boundcalc.drafts import conventions, forms
from boundcalc.drafts.chain_steps import DraftPremise
from boundcalc.drafts.facts import numeric_bounds
from boundcalc.drafts.form_trials import THOROUGH, sampled
from boundcalc.drafts.forms import letter_of, quantities_in
from boundcalc.drafts.readings import ReadLink, condition_of
from boundcalc.drafts.scalar_forms import STATED, ScalarForm
from boundcalc.drafts.toy import fails_somewhere
from boundcalc.expr.nodes import MINUS_ONE, ONE, ZERO, Node, add, call, number, symbol
from boundcalc.expr.substitution import replaced
from boundcalc.tex.excerpt import UnreadableError

# The sets that a count lies in anyway, and then all sets of numbers.
_COUNTING = re.compile(r"\[[^,]*\]$|\\mathbb\W*[NZ]|\\\{\s*[01]\s*,.*dots")
_OF_NUMBERS = re.compile(
    rf"{_COUNTING.pattern}|(\\left)?(\\\{{|[(\[])\s*(-|\+|\\pm|\d)|\\mathbb\W*R.*[+>]|.*_\W*\\ge"
)


def counts_in(form: ScalarForm) -> frozenset[Node]:
    """A counterexample gives these whole values."""
    return frozenset(each for each in form.variables if letter_of(each) in conventions.COUNTS)


def cautions(form: ScalarForm) -> Iterator[Node]:
    """What an author may take for granted, though no proof here assumes it."""
    stated, within = form.bounded_by(STATED), set(form.statement.walk())
    for quantity in (each for each in form.variables if each not in stated):
        if quantity.kind != forms.DOT:
            yield call(">", quantity, ZERO)
        if conventions.has_complement(quantity, form.statement):
            yield call("<=", quantity, ONE)
        if quantity == symbol(r"\kappa"):  # a condition number
            yield call(">=", quantity, ONE)
        if forms.latex_of(quantity) in conventions.IDENTITIES:
            yield call("==", quantity, ONE)
        singular = {call("ln", quantity), call("log2", quantity), add(quantity, MINUS_ONE)}
        if letter_of(quantity) in conventions.COUNTS and within & singular:
            yield call(">=", quantity, number(3))


def is_excused(form: ScalarForm, said: Sequence[Node], granted: Sequence[Node] = ()) -> bool:
    """Whether it holds under one of these conditions or all, when they are of every index."""
    excuses = [
        each
        for condition in said
        for each in (condition, *_at_other_indices(condition, form))
        if any(quantity in form.variables for quantity in quantities_in(each))
    ]
    for chosen in [*([each] for each in excuses), *([excuses] if excuses[1:] else [])]:
        outcome = sampled(form.claim(*granted, *chosen, whole=counts_in(form)), THOROUGH)
        if outcome.met >= 5 and outcome.holds:
            return True
    return False


def _at_other_indices(condition: Node, form: ScalarForm) -> Iterator[Node]:
    """What is said of a_i, f(x) or f may be meant of a_j and f(y)."""
    for said in dict.fromkeys(quantities_in(condition)):
        for meant in form.variables:
            if meant != said and _are_akin(said, meant):
                other = replaced(condition, said, meant)
                if all(each in form.names for each in quantities_in(other)):
                    yield other


def _are_akin(said: Node, meant: Node) -> bool:
    if said.kind == meant.kind == forms.NORM:
        return _are_akin(said.parts[0], meant.parts[0])
    is_an_entry = _is_a_letter(meant) and not meant.is_symbol
    return is_an_entry and _is_a_letter(said) and subjects_of(said) == subjects_of(meant)


def _is_a_letter(node: Node) -> bool:
    """With any indices and arguments."""
    return node.is_symbol or forms.template_of(node).startswith(forms.HOLE)


def subjects_of(node: Node) -> set[str]:
    """The letters that stand for values, without those that are only indices or arguments."""
    if node.is_symbol:
        return {node.name}
    if node.kind in forms.OPERATORS:
        return subjects_of(node.parts[1])
    parts = node.parts[:1] if forms.kind_of(node) else node.parts
    return set[str]().union(*map(subjects_of, parts))


def unread_ranges(read: ReadLink) -> Iterator[DraftPremise]:
    """Those that put a letter of the link in a set such as {0, 1}, which a point here may miss."""
    intervals = {premise for premise, _ in read.premises if not _COUNTING.match(premise.right)}
    for premise in read.link.premises:
        is_a_set = premise.relation == r"\in" and _OF_NUMBERS.match(premise.right)
        if is_a_set and premise not in intervals:
            whole = conventions.COUNTS if _COUNTING.match(premise.right) else frozenset()
            if (_subjects_said(premise) - whole) & subjects_of(read.statement):
                yield premise


def holds_on_an_unread_range(read: ReadLink) -> bool:
    """In the toy world, at each member that is listed."""
    for premise in unread_ranges(read):
        members = re.findall(r"-?\d+", premise.right.partition("^")[0]) or ["1", "2", "3"]
        letters = _subjects_said(premise)
        at_members = (_set_to(read.statement, letters, number(int(each))) for each in members)
        if not any(fails_somewhere(each, (), is_signed=False) for each in at_members):
            return True
    return False


def _set_to(node: Node, letters: set[str], value: Node) -> Node:
    if _is_a_letter(node):
        return value if subjects_of(node) <= letters else node
    if node.kind in forms.OPERATORS:
        binder, body, *bound = node.parts
        return node.with_parts(binder, _set_to(body, letters, value), *bound)
    return node.with_parts(*(_set_to(part, letters, value) for part in node.parts))


def _subjects_said(premise: DraftPremise) -> set[str]:
    with suppress(UnreadableError):
        return subjects_of(condition_of(premise._replace(relation="=", right="0")))
    return set()


def denied_conventions(read: ReadLink) -> Iterator[str]:
    """The usual ranges that the text speaks against, as a verdict would list them."""
    for _, condition in read.premises:
        for quantity, is_upper, limit in numeric_bounds(condition):
            for usual in conventions.usual_range(quantity, read.statement):
                [(_, is_usual_upper, usual_limit)] = numeric_bounds(usual)
                is_beyond = limit <= usual_limit if is_upper else limit >= usual_limit
                if is_upper != is_usual_upper and is_beyond:
                    yield f"${forms.latex_of(usual)}$"


def has_a_range_nearby(read: ReadLink) -> bool:
    """Whether the text bounds one of its sequences, other than by a sign."""
    unknowns = (each for each in read.statement.walk() if forms.kind_of(each))
    sequences = set[str]().union(*(subjects_of(u) for u in unknowns if u.kind != forms.RANGE))
    return any(unread_ranges(read)) or any(
        subjects_of(condition) & sequences and ZERO not in condition.parts
        for premise, condition in read.premises
        if premise.role != "definition"
    )
