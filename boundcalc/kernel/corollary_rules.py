"""The rules that a corollary needs, besides those of order_rules.py, whose notation this keeps."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import lru_cache

from flint import fmpq

from boundcalc.expr.functions import CONSTANTS
from boundcalc.expr.nodes import Comparison, Condition, Node, multiply, number, power, terms_of
from boundcalc.expr.substitution import substitute_in
from boundcalc.kernel.claim import Claim, Derivation
from boundcalc.kernel.order_rules import Estimate, OrderChecker, Reason
from boundcalc.kernel.region import Region
from boundcalc.kernel.replay import replay
from boundcalc.kernel.terms import check
from boundcalc.numeric.numbers import from_fmpq


class CorollaryChecker(OrderChecker):
    """`shown` has the inequalities, each `a <= b` or `a < b`, that later steps may cite."""

    def __init__(self, region: Region) -> None:
        super().__init__(region)
        self.shown: set[Comparison] = set()

    def _conclusion(self, reason: Reason) -> Estimate:
        if reason.rule in _RULES:
            return _RULES[reason.rule](self, *reason.arguments)
        return super()._conclusion(reason)

    def show(self, link: Comparison, reason: Reason) -> None:
        """Raises InvalidError, unless the reason shows the link."""
        found = self.estimate(reason)
        check((found.small, found.large) == (link.left, link.right))
        check(self.is_plain(found) and link.relation in ("<", "<="))
        if link.relation == "<":
            check(found.constant < 1 and self.region.has_sign(found.large, ">"))
        self.shown.add(link)

    def is_plain(self, found: Estimate) -> bool:
        """Whether it says at least that small ≤ large."""
        if found.supposed or found.constant > 1:
            return False
        return bool(found.constant == 1) or self.region.has_sign(found.large, ">=")

    def earlier(self, link: Comparison) -> Estimate:
        """A step before this one.

        ───────────    if a ≤ b or a < b has been shown
         ⊢ a ≤ 1·b
        """
        check(link in self.shown)
        return Estimate(link.left, link.right)

    def spread(self, x: Node, total: Node, p: fmpq, large: Node, *premises: Reason) -> Estimate:
        """A power of a sum, term by term, against a sum. Each yᵢ is made of some terms of y.

        ⊢ x·tᵢᵖ ≤ Cᵢ·yᵢ for each term tᵢ that counts
        ────────────────────────────────────────────    if p > 0, and x, each tᵢ, their sum and
              ⊢ x·(t₁ + … + tₙ)ᵖ ≤ K·C·y                each term of y are ≥ 0

        For p ≤ 1 the power of a sum is at most the sum of the powers, and K = 1. For p > 1,
        K = n^⌈p − 1⌉ by Jensen's inequality. C is the most that any term of y is used: the sum of
        the Cᵢ whose yᵢ have it, over the number of times that y has it.
        """
        exponent, terms = number(from_fmpq(p)), self.terms_that_count(total)
        check(p > 0 and len(terms) == len(premises) > 0)
        for each in (x, total, *terms, *terms_of(large)):
            check(self.region.has_sign(each, ">="))
        available = Counter(terms_of(large))
        used = dict.fromkeys(available, fmpq(0))
        for term, premise in zip(terms, premises, strict=True):
            found = self.estimate(premise)
            check(found.small == multiply(x, power(term, exponent)) and not found.supposed)
            for part in terms_of(found.large):
                check(part in available)
                used[part] += found.constant
        most = max(used[part] / count for part, count in available.items())
        jensen = fmpq(len(terms)) ** (p - 1).ceil()
        return Estimate(multiply(x, power(total, exponent)), large, jensen * most)

    def instance(
        self, lemma: Claim, proof: Derivation, values: Mapping[str, Node], *premises: Reason
    ) -> Estimate:
        """A claim about numbers that the kernel has proved, with formulas for its variables.

        A₁, …, Aₙ imply a ≤ b    each Aᵢ[values] is evident, or a premise
        ─────────────────────────────────────────────────────────────────    if the values are
                         ⊢ a[values] ≤ 1·b[values]                           defined
        """
        check(not lemma.scope and not lemma.integers and not lemma.declared)
        conditions = (lemma.statement, *lemma.given)
        names = {name for condition in conditions for name in condition.truth.symbols}
        check(set(values) == names and names.isdisjoint(CONSTANTS))
        _replayed(lemma.statement, lemma.given, proof)
        self.region.check_defined(*values.values())
        known = [self.estimate(premise) for premise in premises]
        check(all(map(self.is_plain, known)))
        links = {Comparison(each.small, "<=", each.large) for each in known}
        for condition in lemma.given:
            for link in substitute_in(condition, values).links:
                check(link in links or self.region.shows(link))
        [conclusion] = substitute_in(lemma.statement, values).links
        check(conclusion.relation == "<=")
        return Estimate(conclusion.left, conclusion.right)


_RULES: dict[str, Callable[..., Estimate]] = {
    "earlier": CorollaryChecker.earlier,
    "spread": CorollaryChecker.spread,
    "instance": CorollaryChecker.instance,
}


@lru_cache(maxsize=256)
def _replayed(statement: Condition, given: tuple[Condition, ...], proof: Derivation) -> None:
    replay(Claim(statement, given), proof)
