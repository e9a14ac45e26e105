"""Where a derivation stands: its region, its steps so far, and how two monomials compare there."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR
from fractions import Fraction
from functools import cache
from itertools import permutations
from math import inf
from typing import Literal, NamedTuple

from boundcalc.deriving.monomials import Exponent, Monomial, from_powers, total
from boundcalc.expr.nodes import ONE, Comparison, Node, number
from boundcalc.expr.syntax import parse_condition
from boundcalc.kernel.claim import Claim, Derivation
from boundcalc.kernel.corollaries import ProofStep, upright
from boundcalc.kernel.corollary_rules import CorollaryChecker
from boundcalc.kernel.order_rules import Reason
from boundcalc.kernel.region import Region
from boundcalc.kernel.terms import InvalidError
from boundcalc.numeric.digits import significant
from boundcalc.numeric.numbers import from_fmpq, to_fmpq
from boundcalc.orders.programme import CostedColumn, Ray, Vector, cheapest_weights
from boundcalc.prove.attempt import Attempt

Purpose = Literal[
    "definition",
    "argument",
    "logarithm",
    "crossing",
    "dominance",
    "condition",
    "goal",
    "cost",
    "closed form",
]

_COST_OF_A_STEP = 0.01
_ROOM = Fraction(1002, 1000)  # the kernel rounds each share up
_MAX_GATHERED = 3  # a term is put into another only if that grows by at most so many times its size


class NoCorollaryError(Exception):
    """The derivation cannot go past this term, and `why` completes a sentence about it."""

    def __init__(self, term: Node, why: str) -> None:
        self.term, self.why = term, why


class NeedsConditionError(Exception):
    """It can go on, if the corollary asks this of the inputs."""

    def __init__(self, link: Comparison) -> None:
        self.link = link


@dataclass
class PlannedStep:
    """It is cited as soon as it is planned. Its reason may come later, or in the next pass."""

    link: Comparison
    purpose: Purpose
    reason: Reason | None


class Above(NamedTuple):
    """Monomials, and why their sum is at least some formula."""

    terms: list[Monomial]
    reason: Reason

    @property
    def node(self) -> Node:
        return total(self.terms)


class Ground:
    def __init__(self, region: Region) -> None:
        self.region, self.checker = region, CorollaryChecker(region)
        self.steps: list[PlannedStep] = []
        self._facts: dict[Node, list[Reason]] = {}
        self.monomial, self._ratio = cache(self._monomial), cache(self._ratio_of)
        self._column = cache(self._column_of)
        self._given = [each for link in region.given for each in self._of_given(link)]

    def plan(self, link: Comparison, purpose: Purpose, reason: Reason | None) -> PlannedStep:
        self.steps.append(step := PlannedStep(link, purpose, reason))
        self.checker.shown.add(link)
        return step

    def _monomial(self, node: Node) -> Monomial:
        return from_powers(self.checker.powers(node))

    def constant_of(self, reason: Reason) -> Fraction:
        return from_fmpq(self.checker.estimate(reason).constant)

    def below(self, small: Monomial, large: Monomial) -> Reason | None:
        """That small ≤ C·large for some C, from the ranges and the conditions."""
        ratio = (small / large).shape
        if not ratio.powers:
            return product(small.node, large.node)
        facts = list(self._given)
        met = [*ratio.factors, *(f for each in facts for f in self._ratio(each).factors)]
        for factor in met:
            new = self._facts_of(factor)
            facts += [each for each in new if each not in facts]
            met += [f for each in new for f in self._ratio(each).factors if f not in met]
        weights = cheapest_weights(list(map(self._column, facts)), _vector(ratio))
        if isinstance(weights, Ray):
            return self._below_by_terms(small, large)
        weighted = [(facts[place], from_fmpq(weight)) for place, weight in weights.items()]
        return product(small.node, large.node, *weighted)

    def _below_by_terms(self, small: Monomial, large: Monomial) -> Reason | None:
        whole, parts = _sum_in(small), self.distributed(small)
        if whole is None or len(parts) == 1:
            return None
        rest, premises = small.without(whole).node, []
        for term, part in zip(whole.parts, parts, strict=True):
            if (reason := self.below(part, large)) is None:
                return None
            premises.append(chained(spread_term(rest, term, Fraction(1)), large.node, reason))
        spread = Reason("spread", (rest, whole, to_fmpq(1), large.node, *premises))
        return chained(small.node, large.node, spread)

    def distributed(self, term: Monomial) -> list[Monomial]:
        """x·(a + b) as x·a and x·b, for the first sum of positive terms that it has."""
        whole = _sum_in(term)
        if whole is None or not all(self.region.has_sign(part, ">") for part in whole.parts):
            return [term]
        return [term.without(whole) * self.monomial(part) for part in whole.parts]

    def surely_below(self, small: Monomial, large: Monomial) -> Reason:
        reason = self.below(small, large)
        if reason is None:
            raise InvalidError
        return reason

    def ratio_at_most(self, small: Monomial, large: Monomial) -> Fraction | None:
        reason = self.below(small, large)
        return self.constant_of(reason) if reason else None

    def least_value(self, term: Monomial) -> Fraction:
        """A number that it is never below."""
        reciprocal = self.ratio_at_most(Monomial(), term)
        return 1 / reciprocal if reciprocal else Fraction(0)

    def floors(self, *terms: Monomial) -> tuple[ProofStep, ...]:
        """That each is at least its least value, where its range does not say so."""
        return tuple(step for term in terms for step in self._floor(term, term.node))

    def floor_of(self, product: Node) -> list[ProofStep]:
        """The same, for a product as it is written."""
        return self._floor(self.monomial(product), product)

    def _floor(self, term: Monomial, node: Node) -> list[ProofStep]:
        least = self.least_value(term)
        if least <= self.region.range(node).low:
            return []
        reason = chained(number(least), node, self.surely_below(Monomial(), term))
        return [ProofStep(Comparison(number(least), "<=", node), reason)]

    def gathered(self, found: Above, kind: Callable[[Monomial], object]) -> Above:
        """With each term put into another of its kind that can take it at little cost."""
        terms, hosts = found.terms, self.hosts(found.terms, kind)
        if len(set(hosts)) == len(terms):
            return found
        sizes = dict.fromkeys(hosts, Fraction(0))
        for term, host in zip(terms, hosts, strict=True):
            sizes[host] += self.ratio_at_most(term, terms[host]) or 0
        for room in (1, _ROOM):
            kept = {host: terms[host] * size * room for host, size in sizes.items()}
            kept |= {host: terms[host] for host in kept if hosts.count(host) == 1}
            fewer = self.raised(found, [kept[host] for host in hosts], list(kept.values()))
            if self.constant_of(fewer.reason) <= 1:
                break
        return fewer

    def raised(
        self, found: Above, each: Sequence[Monomial], terms: list[Monomial] | None = None
    ) -> Above:
        """With each term raised to its counterpart. `terms` are those without repeats."""
        terms = terms or list(each)
        reasons = [self.surely_below(*pair) for pair in zip(found.terms, each, strict=True)]
        step = termwise(found.node, total(terms), reasons)
        small = self.checker.estimate(found.reason).small
        return Above(terms, chained(small, total(terms), found.reason, step))

    def hosts(self, terms: Sequence[Monomial], kind: Callable[[Monomial], object]) -> list[int]:
        """For each term, the place of one that can take it in; or else its own."""
        hosts = list(range(len(terms)))
        for (i, term), (j, other) in permutations(enumerate(terms), 2):
            if hosts[i] == i and hosts[j] == j and kind(term) == kind(other):
                ratio = self.ratio_at_most(term, other)
                if ratio is not None and (ratio <= _MAX_GATHERED or term.shape == other.shape):
                    hosts = [j if host == i else host for host in hosts]
        return hosts

    def _of_given(self, link: Comparison) -> Iterator[Reason]:
        """The conditions between two products of variables, such as epsilon < H."""
        with suppress(InvalidError):
            sides = [self.monomial(side) for side in (link.left, link.right)]
            is_plain = all(f.is_symbol for side in sides for f in side.factors)
            is_positive = all(self.region.has_sign(side.node, ">") for side in sides)
            is_a_range = len((sides[0] / sides[1]).factors) < 2
            if link.relation[0] in "<>" and is_plain and is_positive and not is_a_range:
                yield given(link)

    def _facts_of(self, factor: Node) -> list[Reason]:
        """The ends of its range, and that a sum is no less than its terms."""
        if factor not in self._facts:
            within, facts = self.region.range(factor), []
            if within.low > 0:
                facts.append(evident(number(short(within.low, ROUND_FLOOR)), factor))
            if 0 < within.high < inf and within.signs == {1}:
                facts.append(evident(factor, number(short(within.high, ROUND_CEILING))))
            if factor.kind == "+" and all(self.region.has_sign(t, ">") for t in factor.parts):
                facts += [Reason("part", (factor, i)) for i in range(len(factor.parts))]
            self._facts[factor] = facts
        return self._facts[factor]

    def _ratio_of(self, fact: Reason) -> Monomial:
        small, large, *_ = self.checker.estimate(fact)
        return self.monomial(small) / self.monomial(large)

    def _column_of(self, fact: Reason) -> CostedColumn:
        ratio = self._ratio(fact)
        return CostedColumn(_vector(ratio), max(-ratio.log_coefficient, 0) + _COST_OF_A_STEP)


def in_order(roots: Sequence[Reason], steps: Sequence[PlannedStep]) -> list[PlannedStep]:
    """The steps that these reasons rest on, each after those that it cites."""
    by_link = {step.link: step for step in reversed(steps)}
    found: list[PlannedStep] = []
    seen: set[Reason | Comparison] = set()

    def visit(item: object) -> None:
        if isinstance(item, Reason) and item not in seen:
            seen.add(item)
            if item.rule != "earlier":
                visit(item.arguments)
            elif (link := item.arguments[0]) not in seen:
                seen.add(link)
                visit(by_link[link].reason)
                found.append(by_link[link])
        elif isinstance(item, tuple | list):
            for part in item:
                visit(part)

    visit(roots)
    return found


def _sum_in(term: Monomial) -> Node | None:
    return next(
        (factor for factor in term.factors if factor.kind == "+" and term[factor] == 1), None
    )


def _vector(monomial: Monomial) -> Vector:
    return {factor: to_fmpq(p) for factor, p in monomial.shape.powers}


def short(value: Fraction | float, rounding: str) -> Fraction:
    exact = Fraction(value)
    return exact if exact.denominator < 1000 else Fraction(significant(exact, 3, rounding))


def evident(small: Node, large: Node) -> Reason:
    return Reason("evident", (small, large))


def given(link: Comparison, is_mirrored: bool | None = None) -> Reason:
    return Reason("given", (link, upright(link) != link if is_mirrored is None else is_mirrored))


def earlier(step: PlannedStep) -> Reason:
    return Reason("earlier", (step.link,))


def product(small: Node, large: Node, *weighted: tuple[Reason, Exponent]) -> Reason:
    return Reason("product", (small, large, *((r, to_fmpq(w)) for r, w in weighted if w)))


def chained(small: Node, large: Node, *reasons: Reason | None) -> Reason:
    return product(small, large, *((each, 1) for each in reasons if each))


def termwise(small: Node, large: Node, reasons: Sequence[Reason]) -> Reason:
    """Of a sum whose terms all count: each is below a multiple of some terms of `large`."""
    terms = small.parts if len(reasons) > 1 else [small]
    premises = [
        chained(spread_term(ONE, term, Fraction(1)), each.arguments[1], each)
        for term, each in zip(terms, reasons, strict=True)
    ]
    return chained(small, large, Reason("spread", (ONE, small, to_fmpq(1), large, *premises)))


def spread_term(x: Node, term: Node, p: Fraction) -> Node:
    """As the kernel's rule writes a premise."""
    return Node("*", (x, term**p))


def lemma(claim: str, conditions: str, values: Mapping[str, Node], *premises: Reason) -> Reason:
    """A small claim about numbers, which is proved on the spot, at these values."""
    return Reason("instance", (*_proved(claim, conditions), values, *premises))


@cache
def _proved(statement: str, conditions: str) -> tuple[Claim, Derivation]:
    claim = Claim(parse_condition(statement), (parse_condition(conditions),) if conditions else ())
    proof = Attempt(claim).run()
    if proof is None:
        raise InvalidError(f"no proof was found that {statement}")
    return claim, proof
