"""A formula as a product of rational powers. What is not taken apart is a *factor*.

Numbers are factors too, so √(2·d)/ε is {2: 1/2, d: 1/2, ε: −1}.
"""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from math import prod

from flint import fmpq

from boundcalc.expr.nodes import (
    HALF,
    MINUS_ONE,
    ONE,
    Node,
    call,
    multiply,
    number,
    power,
    reciprocal,
    symbol,
    terms_of,
)
from boundcalc.expr.substitution import fresh, substitute
from boundcalc.kernel.region import Region, rational
from boundcalc.numeric.numbers import from_fmpq, to_fmpq

Powers = Mapping[Node, fmpq]

_ONE = fmpq(1)


class PowerReader:
    """At every point of the region, a formula equals the product that `powers` gives."""

    def __init__(self, region: Region) -> None:
        self.region = region
        self._known: dict[Node, Powers] = {}

    def powers(self, node: Node) -> Powers:
        if node not in self._known:
            self.region.check_defined(node)
            self._known[node] = self._taken_apart(node)
        return self._known[node]

    def _taken_apart(self, node: Node) -> Powers:
        value = rational(node)
        if value is not None:
            return _of_number(value)
        match node.kind:
            case "*":
                return combined((self.powers(part), _ONE) for part in node.parts)
            case "sqrt":
                return self._of_power(node.parts[0], HALF)
            case "^":
                return self._of_power(*node.parts)
            case "exp":  # exp(Σ c·x) = Π exp(x)^c
                parts = self._terms_apart(node.parts[0])
                return combined(({call("exp", rest): _ONE}, c) for c, rest in parts)
            case "ln":
                return self._of_logarithm(node.parts[0])
            case "log2" | "log10":
                base = number(int(node.kind.removeprefix("log")))
                return self.powers(call("ln", *node.parts) / call("ln", base))
            case "sum over":
                return self._of_sum(node)
        return {node: _ONE}

    def _of_power(self, base: Node, exponent: Node) -> Powers:
        """(a·b)^p = a^p·b^p for a whole p, or if a, b ≥ 0; and a^(c·x + y) = (a^x)^c·a^y."""
        inner, p = self.powers(base), rational(exponent)
        if p is not None:
            if p.denominator == 1 or all(self.region.has_sign(f, ">=") for f in inner):
                return combined([(inner, to_fmpq(p))])
            return combined([({base: _ONE}, to_fmpq(p))])
        if not all(self.region.has_sign(factor, ">") for factor in inner):
            return {power(base, exponent): _ONE}
        weighted = []
        for factor, k in inner.items():
            for c, x in self._terms_apart(exponent):  # (factor^k)^(c·x) is (factor^x)^(k·c)
                raised = factor if x == ONE else power(factor, x)
                weighted.append(({raised: k}, c))
        return combined(weighted)

    def _of_logarithm(self, x: Node) -> Powers:
        """ln(exp(a)) = a; ln(a^b) = b·ln(a); and for x ≤ 1, ln(x) = −ln(1/x)."""
        whole = call("ln", x)
        if x.kind == "exp":
            return self.powers(x.parts[0])
        if x.kind == "^" and rational(x.parts[1]) is None:
            return self.powers(x.parts[1] * call("ln", x.parts[0]))
        if self.region.has_sign(whole, "<=") and not self.region.has_sign(whole, "=="):
            return {MINUS_ONE: _ONE, call("ln", reciprocal(x)): _ONE}
        return {whole: _ONE}

    def _of_sum(self, total: Node) -> Powers:
        """Σ a·b(k) = a·Σ b(k), where a is defined even if the sum is empty."""
        binder, body, first, last = total.parts
        inner = PowerReader(self.region.inside(total)).powers(body)
        moving = {f: p for f, p in inner.items() if binder.name in f.symbols}
        fixed = {f: p for f, p in inner.items() if f not in moving}
        k = symbol(fresh("k", self.region.variables))
        body = substitute(product_of(moving), {binder.name: k})
        rest = call("sum over", k, body, first, last)
        return combined([(self.powers(product_of(fixed)), _ONE), ({rest: _ONE}, _ONE)])

    def _terms_apart(self, total: Node) -> Iterator[tuple[fmpq, Node]]:
        """Pairs (c, x) of a rational number and a product, such that the total is Σ c·x."""
        for term in terms_of(total):
            powers = self.powers(term)
            numbers = {f: p for f, p in powers.items() if f.is_number and abs(p) == 1}
            c = prod((to_fmpq(f.value) ** int(p) for f, p in numbers.items()), start=_ONE)
            rest = product_of({f: p for f, p in powers.items() if f not in numbers})
            if rest.kind == "+" and rest != total:
                yield from ((c * inner, x) for inner, x in self._terms_apart(rest))
            else:
                yield c, rest


def combined(weighted: Iterable[tuple[Powers, fmpq]]) -> dict[Node, fmpq]:
    """The product of products, each raised to its weight."""
    total: dict[Node, fmpq] = {}
    for powers, weight in weighted:
        for factor, p in powers.items():
            total[factor] = total.get(factor, 0) + p * weight
    if MINUS_ONE in total and total[MINUS_ONE].q == 1:  # (−1)² is 1
        total[MINUS_ONE] = fmpq(total[MINUS_ONE].p % 2)
    return {factor: p for factor, p in total.items() if p}


def product_of(powers: Powers) -> Node:
    ordered = sorted(powers.items(), key=lambda item: repr(item[0]))
    return multiply(*(f if p == 1 else power(f, number(from_fmpq(p))) for f, p in ordered))


def _of_number(value: Fraction) -> Powers:
    """−a/b is {a: 1, b: −1, −1: 1}. A factor 1 is left out."""
    a, b = abs(value.numerator), value.denominator
    powers = {}
    if a != 1:
        powers[number(a)] = _ONE
    if b != 1:
        powers[number(b)] = -_ONE
    if value < 0:
        powers[MINUS_ONE] = _ONE
    return powers
