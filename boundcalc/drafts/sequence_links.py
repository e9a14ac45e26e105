"""Inequalities between sums that do not hold term by term, such as that of Cauchy and Schwarz.

Here an unknown under a sum is an entry of a sequence, and the link goes to the prover for those.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from boundcalc.drafts import forms
from boundcalc.drafts.conventions import usual_range
from boundcalc.drafts.excuses import has_a_range_nearby
from boundcalc.drafts.forms import latex_of, letters_in
from boundcalc.drafts.outcomes import LinkOutcome
from boundcalc.drafts.readings import ReadLink
from boundcalc.drafts.repairs import mended
from boundcalc.drafts.toy import fails_somewhere, is_tight_somewhere
from boundcalc.expr import nodes
from boundcalc.expr.nodes import HALF, ONE, ZERO, Condition, Node, call, symbol
from boundcalc.expr.printing import to_text
from boundcalc.expr.substitution import substitute
from boundcalc.kernel.claim import Claim
from boundcalc.kernel.terms import InvalidError
from boundcalc.kernel.typed.sequent_replay import replay_sequents
from boundcalc.kernel.typed_claim import typed_claim
from boundcalc.numeric.digits import exact_text
from boundcalc.prove.typed_attempt import TypedAttempt
from boundcalc.prove.typed_writing import written_sequents
from boundcalc.refute.typed_search import TypedSearch
from boundcalc.support.errors import BoundcalcError

_POINTS, _EFFORT, _MOST_REPAIRS, _LARGEST = 40, 0.1, 3, 150

Ranges = tuple[tuple[Node, Node, Node], ...]  # each index around, and its ends in plain names


class _Sequences:
    def __init__(self, link: Node) -> None:
        self._link = link
        self._names: dict[Node, Node] = {}
        self._given: dict[Node, str] = {}  # with its sentence, unless it is so under any reading
        self._whole: set[str] = set()
        self.legend: dict[str, str] = {}
        self.statement = self._plain(link, (), sign="")

    @property
    def assumes(self) -> tuple[str, ...]:
        whole = (f"${self.legend[name]}$ is a whole number" for name in sorted(self._whole))
        return (*dict.fromkeys(filter(None, self._given.values())), *whole)

    def _plain(self, node: Node, ranges: Ranges, sign: str) -> Node:
        """`sign` is what a root, a logarithm or a division around it asks of its quantities."""
        if _is_a_range_sum(node):
            index, *ends = node.parts[0].parts
            first, last = (self._plain(end, ranges, "") for end in ends)
            self._whole |= (first.symbols | last.symbols) & self.legend.keys()
            body = self._plain(node.parts[1], (*ranges, (index, first, last)), sign)
            return call("sum over", symbol(f"k{len(ranges) + 1}"), body, first, last)
        if forms.is_quantity(node) or node.kind == forms.TRANSPOSE:
            return self._quantity(node, ranges, sign)
        if node.kind == "^":
            base, exponent = node.parts
            is_plain = exponent.is_whole_number and exponent.value > 0
            asked = "" if is_plain else ">" if sign == ">" or exponent != HALF else ">="
            return call("^", self._plain(base, ranges, asked), self._plain(exponent, ranges, ""))
        sign = ">" if node.kind in ("ln", "log2") else sign if node.kind in "+*" else ""
        return node.with_parts(*(self._plain(part, ranges, sign) for part in node.parts))

    def _quantity(self, node: Node, ranges: Ranges, sign: str) -> Node:
        plain = {index.name: symbol(f"k{n}") for n, (index, _, _) in enumerate(ranges, 1)}
        if node.is_symbol and node.name in plain:
            return plain[node.name]
        used = [name for name in plain if forms.stem(name) in letters_in(node)]
        key = substitute(node, {name: symbol(f"#{n}") for n, name in enumerate(used)})
        name = self._names.setdefault(key, symbol(f"u_{len(self._names) + 1}"))
        self.legend.setdefault(name.name, latex_of(node))
        value = call(nodes.ENTRY, name, *(plain[each] for each in used)) if used else name
        for condition, is_assumed in _conditions(node, sign, self._link):
            truth = condition.with_parts(value, condition.parts[1])
            for n, (_, first, last) in reversed(list(enumerate(ranges, 1))) if used else ():
                truth = call(nodes.FOR_ALL, symbol(f"k{n}"), truth, first, last)
            self._given[truth] = f"${latex_of(condition)}$" if is_assumed else ""
        return value

    def _shown(self, entry: str) -> str:
        name, bracket, indices = entry.partition("[")
        return self.legend.get(name, name) + bracket + indices

    def outcome(self) -> LinkOutcome | None:
        """`proved`, or `suspect` for one that fails."""
        given = tuple(map(Condition.of, self._given))
        claim = typed_claim(Claim(Condition.of(self.statement), given, frozenset(self._whole)))
        if claim is None:
            return None
        shown = LinkOutcome("proved", "", self.assumes, to_text(self.statement), self.legend)
        search = TypedSearch(claim, 0)
        search.scatter(_POINTS)
        if search.refuted:
            values, failure = search.counterexample()
            point = {self._shown(name): exact_text(value) for name, value in values.items()}
            return replace(shown, verdict="suspect", reason=failure, counterexample=point)
        if search.met_domain and (derivation := TypedAttempt(claim, 0).run(_EFFORT)):
            lines = written_sequents(*replay_sequents(claim, derivation))
            return replace(shown, proof=tuple(f"{line.number}. {line.text}" for line in lines))
        return None


def _conditions(quantity: Node, sign: str, link: Node) -> Iterator[tuple[Node, bool]]:
    """Each, and whether it is assumed."""
    usual = list(usual_range(quantity, link))
    yield from ((each, True) for each in usual)
    if forms.is_nonnegative(quantity):
        yield call(">=", quantity, ZERO), False
    if forms.kind_of(quantity) == forms.CHANCE:
        yield call("<=", quantity, ONE), False
    if sign and not usual and not (sign == ">=" and forms.is_nonnegative(quantity)):
        yield call(sign, quantity, ZERO), True


def _is_a_range_sum(node: Node) -> bool:
    return (
        node.kind == forms.SUM
        and node.parts[0].kind == forms.RANGE
        and r"\infty" not in latex_of(node.parts[0])
    )


def _unknowns_in(side: Node) -> set[tuple[str, Node]]:
    """Each by its shape and its letter, whatever its indices."""
    return {(n.kind, n.parts[0]) for n in side.walk() if forms.kind_of(n) and n.kind != forms.RANGE}


def _judged(read: ReadLink) -> LinkOutcome | None:
    with suppress(InvalidError, BoundcalcError):
        if outcome := _Sequences(read.statement).outcome():
            return replace(outcome, assumes=(*outcome.assumes, *read.assumes))
    return None


def sequence_outcome(read: ReadLink) -> LinkOutcome | None:
    """For an inequality whose sides speak of the same sequences."""
    statement = read.statement
    left, right = map(_unknowns_in, statement.parts)
    has_sums = any(map(_is_a_range_sum, forms.quantities_in(statement)))
    if (
        statement.kind == "=="
        or statement.size > _LARGEST
        or not (has_sums and left and left == right)
    ):
        return None
    if not fails_somewhere(statement, (), is_signed=False):
        outcome = _judged(read)
        return outcome if outcome and outcome.verdict == "proved" else None
    # Any hypothesis on the entries might excuse it, so only a constant or a sign is mended.
    if read.is_guess or read.link.doubt or read.stated or has_a_range_nearby(read):
        return None
    holding = (
        (repair, repaired)
        for repair, repaired in mended(read, {"constant", "sign"})
        if not fails_somewhere(repaired.statement, (), is_signed=False)
        and is_tight_somewhere(repaired.statement)
    )
    for repair, repaired in islice(holding, _MOST_REPAIRS):
        proved = _judged(repaired)
        failed = _judged(read) if proved and proved.verdict == "proved" else None
        if proved and failed and failed.verdict == "suspect":
            reason = f"{failed.reason}, and another {repair.kind} mends it"
            return replace(failed, reason=reason, repair=repair.link.text, proof=proved.proof)
    return None
