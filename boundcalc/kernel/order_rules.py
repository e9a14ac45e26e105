"""The rules for inequalities up to a constant, which the rules themselves work out.

A proof is a `Reason`, and `OrderChecker.estimate` replays it, from its leaves up, to what it shows.

    Δ ⊢ a ≤ C·b    a and b are defined throughout the region, and a ≤ C·b wherever the suppositions
                   Δ hold too. C is a positive rational number, so it depends on no variable.

A rule's conclusion keeps the suppositions of its premises, and only `cases` discharges any.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import lcm, prod
from typing import Any, NamedTuple

from flint import arb, fmpq

from boundcalc.expr.functions import CONSTANTS, FUNCTIONS
from boundcalc.expr.nodes import Comparison, Node, add, call, factors_of, number, terms_of
from boundcalc.kernel.power_products import PowerReader, Powers, combined
from boundcalc.kernel.ranges import BITS
from boundcalc.kernel.region import Region, instance, parsed_condition, rational
from boundcalc.kernel.terms import InvalidError, check
from boundcalc.numeric.numbers import from_fmpq
from boundcalc.support.precision import precision

_ONE = fmpq(1)
_DIGITS = 4  # of a constant that is rounded up
_DIGITS_PER_BIT = fmpq(3, 10)  # about log₁₀(2)
_MAX_EXACT_ROOT, _MAX_EXACT_POWER, _MAX_EXACT_BITS = 12, 1000, 24

# Each is (condition, what then holds). The functions' own facts may be cited in the same way.
_WHOLE = "n >= 1 and n == ceil(n)"
LEMMAS = {
    "logarithm below a power": ("x > 0 and p > 0", "ln(x) <= x^p/p"),
    "logarithm near 1": ("x >= 0 and u == 1 + x", "x/u <= ln(u) <= x"),
    "ceiling": ("", "x <= ceil(x) <= x + 1"),
    "floor": ("", "floor(x) <= x <= floor(x) + 1"),
    "absolute value": ("", "max(x, -x) == abs(x)"),
    "exponential above a power": ("x >= 0 and p > 0", "(x/p)^p <= exp(x)"),
    "growth above a power": ("a >= 1 and x >= 0 and p > 0", "(x*ln(a)/p)^p <= a^x"),
    "decay below a power": ("0 < a <= 1 and x >= 0 and p > 0", "(x*ln(1/a)/p)^p <= 1/a^x"),
    "exponential near 0": ("x >= 0 and u == 1 - exp(-x)", "x/(1 + x) <= u <= x"),
    "larger base": ("0 < a <= b and x >= 0", "a^x <= b^x"),
    "larger exponent": ("a >= 1 and x <= y", "a^x <= a^y"),
    "gamma below a power": ("x >= 1", "gamma(x) <= x^x"),
    "sum of rising powers": (
        f"{_WHOLE} and p >= 0",
        "n^(p + 1)/(p + 1) <= sum(k^p for k in 1..n) <= n^(p + 1)",
    ),
    "sum of falling powers": (
        f"{_WHOLE} and -1 < p <= 0",
        "n^(p + 1) <= sum(k^p for k in 1..n) <= n^(p + 1)/(p + 1)",
    ),
    "harmonic sum": (f"{_WHOLE} and p == -1", "ln(1 + n) <= sum(k^p for k in 1..n) <= 1 + ln(n)"),
    "convergent sum": (f"{_WHOLE} and p < -1", "1 <= sum(k^p for k in 1..n) <= p/(p + 1)"),
    "tail of a sum": ("a >= 1 and p < -1", "sum(k^p for k in a..n) <= a^(p + 1)*p/(p + 1)"),
    "whole part": ("", "sum(k^p for k in a..n) == sum(k^p for k in a..floor(n))"),
    "shifted sum": (
        "a == ceil(a) and c == ceil(c) and b == a + c and m == n + c",
        "sum((k + c)^p for k in a..n) == sum(k^p for k in b..m)",
    ),
    "shorter sum": ("a >= 1 and b <= n", "sum(k^p for k in a..b) <= sum(k^p for k in 1..n)"),
    "falling geometric sum": ("0 < r < 1", "sum(r^k for k in a..n) <= r^a/(1 - r)"),
    "rising geometric sum": ("r > 1", "sum(r^k for k in a..n) <= r^(n + 1)/(r - 1)"),
    "last term": ("r > 0 and a <= n and n == ceil(n)", "r^n <= sum(r^k for k in a..n)"),
} | {
    f"{name} {index + 1}": fact
    for name in ("factorial", "binomial")
    for index, fact in enumerate(FUNCTIONS[name].facts)
}


@dataclass(frozen=True, eq=False)
class Reason:
    """A rule and its arguments, among which are the reasons for its premises."""

    rule: str
    arguments: tuple[Any, ...]


class Estimate(NamedTuple):
    """That small ≤ constant·large, wherever the estimates in `supposed` hold."""

    small: Node
    large: Node
    constant: fmpq = _ONE
    supposed: frozenset["Estimate"] = frozenset()


class OrderChecker:
    def __init__(self, region: Region) -> None:
        self.region, self.powers = region, PowerReader(region).powers
        self._estimates: dict[Reason, Estimate] = {}

    def estimate(self, reason: Reason) -> Estimate:
        """Raises InvalidError if some step does not follow."""
        if reason not in self._estimates:
            found = self._conclusion(reason)
            self.region.check_defined(found.small, found.large)
            check(found.constant > 0)
            self._estimates[reason] = found
        return self._estimates[reason]

    def _conclusion(self, reason: Reason) -> Estimate:
        return RULES[reason.rule](self, *reason.arguments)

    def given(self, link: Comparison, is_mirrored: bool) -> Estimate:
        """One of the region's conditions.

        ───────────    if a ≤ b, a < b or a = b is given
         ⊢ a ≤ 1·b
        """
        check(link in self.region.given)
        return _of_link(link, is_mirrored)

    def evident(self, small: Node, large: Node) -> Estimate:
        """What ranges show, or exact algebra.

        ───────────    if a ≤ b is evident
         ⊢ a ≤ 1·b
        """
        check(self.region.shows(Comparison(small, "<=", large)))
        return Estimate(small, large)

    def lemma(self, name: str, values: dict[str, Node], index: int, is_mirrored: bool) -> Estimate:
        """A link of one of the LEMMAS, with formulas put in for its letters.

        ───────────    if its condition is evident
         ⊢ a ≤ 1·b
        """
        condition, conclusion = LEMMAS[name]
        constants = parsed_condition(conclusion).names.intersection(CONSTANTS)
        check(constants.isdisjoint(self.region.variables))  # its e is 2.718…, and so must ours be
        check(constants.isdisjoint(values))  # nor is e a letter to put anything in for
        self.region.demand(condition, **values)
        return _of_link(instance(conclusion, values)[index], is_mirrored)

    def part(self, whole: Node, index: int) -> Estimate:
        """One part of a minimum, of a maximum, or of a sum whose other terms are not negative.

        ───────────────────    ───────────────────    ─────────────
        ⊢ min(a, …) ≤ 1·a      ⊢ a ≤ 1·max(a, …)      ⊢ a ≤ 1·(a + …)
        """
        others = list(whole.parts)
        chosen = others.pop(index)
        if whole.kind == "min":
            return Estimate(whole, chosen)
        is_sum = whole.kind == "+" and all(self.region.has_sign(each, ">=") for each in others)
        check(is_sum or whole.kind == "max")
        return Estimate(chosen, whole)

    def suppose(self, small: Node, large: Node, constant: fmpq) -> Estimate:
        """A supposition, for `cases` to discharge.

        ─────────────────
        a ≤ C·b ⊢ a ≤ C·b
        """
        return Estimate(small, large, constant, frozenset({Estimate(small, large, constant)}))

    def cases(self, split: Reason, *branches: Reason) -> Estimate:
        """One of the `alternatives` A₁, …, Aₙ of an estimate A holds.

        ⊢ A    Aᵢ ⊢ x ≤ Cᵢ·y for each i
        ───────────────────────────────    if y ≥ 0
              ⊢ x ≤ max(Cᵢ)·y
        """
        premise, found = self.estimate(split), [self.estimate(each) for each in branches]
        small, large = found[0].small, found[0].large
        alternatives = self.alternatives(premise)
        check(len(found) == len(alternatives) and self.region.has_sign(large, ">="))
        supposed = premise.supposed
        for alternative, branch in zip(alternatives, found, strict=True):
            check((branch.small, branch.large) == (small, large))
            supposed |= branch.supposed - {alternative}
        return Estimate(small, large, max(branch.constant for branch in found), supposed)

    def alternatives(self, estimate: Estimate) -> list[Estimate]:
        """A minimum or a maximum is one of its parts. A sum is at most n times its largest term."""
        small, large, constant, _ = estimate
        if small.kind == "min":
            return [Estimate(part, large, constant) for part in small.parts]
        if large.kind == "max":
            return [Estimate(small, part, constant) for part in large.parts]
        terms = self.terms_that_count(large)
        return [Estimate(small, term, constant * len(terms)) for term in terms]

    def terms_that_count(self, total: Node) -> list[Node]:
        """Those of a sum that may be positive. Without the others it is no smaller."""
        return [term for term in terms_of(total) if not self.region.has_sign(term, "<=")]

    def total(self, small: Node, *terms: Reason) -> Estimate:
        """A sum, by its terms that count.

           ⊢ aᵢ ≤ Cᵢ·y for each i
        ─────────────────────────────
        ⊢ a₁ + … + aₙ ≤ (Σ Cᵢ)·y
        """
        found = [self.estimate(each) for each in terms]
        check([each.small for each in found] == self.terms_that_count(small))
        check(len({each.large for each in found}) == 1)
        constant = sum((each.constant for each in found), fmpq(0))
        return Estimate(small, found[0].large, constant, _supposed_in(found))

    def product(self, small: Node, large: Node, *weighted: tuple[Reason, fmpq]) -> Estimate:
        """Estimates are raised to weights wᵢ ≥ 0 and multiplied. This is the dual of the programme.

        ⊢ aᵢ ≤ Cᵢ·bᵢ for each i
        ───────────────────────    if y ≥ 0, and x/y = c·Π (aᵢ/bᵢ)^wᵢ for a number c
         ⊢ x ≤ c·Π Cᵢ^wᵢ·y

        Only the points where x > 0 matter. There, every factor must be positive, so that nothing
        is divided by 0. The factors of x are, and those of bᵢ are once those of aᵢ are.
        """
        check(self.region.has_sign(large, ">="))
        positive = self.positive_with(small, set())
        found = [(self.estimate(reason), weight) for reason, weight in weighted]
        # The constant is x/y·Π (Cᵢ·bᵢ/aᵢ)^wᵢ, in which all but numbers must cancel.
        parts = [(self.powers(small), _ONE), (self.powers(large), -_ONE)]
        for (a, b, constant, _), weight in found:
            check(weight >= 0 and self.is_positive(a, positive))
            positive |= self.positive_with(b, positive)
            check(self.is_positive(b, positive))
            scale = self.powers(number(from_fmpq(constant)))
            parts += [(self.powers(a), -weight), (self.powers(b), weight), (scale, weight)]
        check(self.is_positive(small, positive) and self.is_positive(large, positive))
        constant = _at_least(combined(parts))
        return Estimate(small, large, constant, _supposed_in([each for each, _ in found]))

    def is_positive(self, node: Node, positive: set[Node]) -> bool:
        """Whether each of its factors is among these, or is positive everywhere."""
        return all(f in positive or self.region.has_sign(f, ">") for f in self.powers(node))

    def positive_with(self, node: Node, positive: set[Node]) -> set[Node]:
        """The factors that are positive where the formula is, and these factors are.

        No factor of a positive product is 0. So those that are never negative are positive, and so
        is one more if it stands to the power ±1, since it has the sign of the product.
        """
        powers = self.powers(node)
        doubtful = [f for f in powers if f not in positive and not self.region.has_sign(f, ">=")]
        if len(doubtful) > 1 or any(abs(powers[factor]) != 1 for factor in doubtful):
            return set()
        return {factor for factor in powers if not factor.is_number}

    def logarithm(self, premise: Reason) -> Estimate:
        """The logarithms of both sides. The term c ≥ ln(C) is left out if C ≤ 1.

            ⊢ u ≤ C·v₁^k₁·…·vₙ^kₙ
        ───────────────────────────────
        ⊢ ln(u) ≤ 1·(c + Σ kᵢ·ln(vᵢ))
        """
        u, large, constant, supposed = self.estimate(premise)
        terms = []
        for factor in factors_of(large):
            check(factor.kind == "^")
            v, k = factor.parts
            terms.append(k * call("ln", v))
        if constant > 1:
            with precision(BITS):
                terms.append(number(from_fmpq(_rounded_up(arb(constant).log()))))
        return Estimate(call("ln", u), add(*terms), _ONE, supposed)

    def termwise(self, k: Node, first: Node, last: Node, premise: Reason) -> Estimate:
        """Two sums, term by term. The premise may suppose nothing.

        ⊢ a(k) ≤ C·b(k), in the region with a whole k from `first` to `last`
        ────────────────────────────────────────────────────────────────────
                            ⊢ Σ a(k) ≤ C·Σ b(k)
        """
        inner = self.region.inside(call("sum over", k, k, first, last))
        a, b, constant, supposed = OrderChecker(inner).estimate(premise)
        check(not supposed)
        small, large = (call("sum over", k, body, first, last) for body in (a, b))
        return Estimate(small, large, constant)

    def distributed(self, total: Node) -> Estimate:
        """A sum whose body is a sum.

        ───────────────────────────────────
        ⊢ Σ (a + b + …) ≤ 1·(Σ a + Σ b + …)
        """
        check(total.kind == "sum over")
        k, body, first, last = total.parts
        sums = [total.with_parts(k, term, first, last) for term in terms_of(body)]
        return Estimate(total, add(*sums))


RULES: dict[str, Callable[..., Estimate]] = {
    "given": OrderChecker.given,
    "evident": OrderChecker.evident,
    "lemma": OrderChecker.lemma,
    "part": OrderChecker.part,
    "suppose": OrderChecker.suppose,
    "cases": OrderChecker.cases,
    "total": OrderChecker.total,
    "product": OrderChecker.product,
    "logarithm": OrderChecker.logarithm,
    "termwise": OrderChecker.termwise,
    "distributed": OrderChecker.distributed,
}


def _of_link(link: Comparison, is_mirrored: bool) -> Estimate:
    if is_mirrored:
        check(link.relation in (">", ">=", "=="))
        return Estimate(link.right, link.left)
    check(link.relation in ("<", "<=", "=="))
    return Estimate(link.left, link.right)


def _supposed_in(estimates: Sequence[Estimate]) -> frozenset[Estimate]:
    return frozenset[Estimate]().union(*(each.supposed for each in estimates))


def _at_least(powers: Powers) -> fmpq:
    """A product of powers of positive whole numbers: exactly if that is easy, or rounded up."""
    pairs = []
    for factor, p in powers.items():
        value = rational(factor)
        if value is None or value <= 0 or value.denominator != 1:
            raise InvalidError
        pairs.append((fmpq(value.numerator), p))
    degree = lcm(*(int(p.q) for _, p in pairs))
    if degree <= _MAX_EXACT_ROOT and all(abs(p) <= _MAX_EXACT_POWER for _, p in pairs):
        raised = prod((base ** (p * degree).p for base, p in pairs), start=_ONE)
        root = fmpq(raised.p.root(degree), raised.q.root(degree))
        if root**degree == raised and root.height_bits() <= _MAX_EXACT_BITS:
            return root
    with precision(BITS):
        return _rounded_up(prod((arb(base) ** arb(p) for base, p in pairs), start=arb(1)))


def _rounded_up(value: arb) -> fmpq:
    """A short decimal that is at least this positive number."""
    check(value.is_finite() and 0 < value < arb(10) ** 1000)
    high = value.upper().fmpq()
    # The result is at least `high` whatever the unit is. So a rough unit only changes its length.
    rough_log2 = high.p.bit_length() - high.q.bit_length()
    rough_log10 = (rough_log2 * _DIGITS_PER_BIT).floor()
    unit = fmpq(10) ** (rough_log10 - _DIGITS + 1)
    return (high / unit).ceil() * unit
