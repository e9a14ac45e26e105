"""Expansions in the limit, with exact coefficients and a remainder that is accounted for.

The limit is that of t → ∞. A second parameter u may go to ∞ first, for each t: then every
iterated logarithm of u outgrows every function of t. "Eventually" means for t from some value on,
and for u from some value on that may depend on t.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cmp_to_key, lru_cache
from math import factorial, prod
from typing import NamedTuple

from flint import fmpq

from boundcalc.kernel.context import context_of
from boundcalc.kernel.reader import TermReader
from boundcalc.kernel.terms import ONE, ZERO, Term, check, number

_MAX_TERMS, _TAYLOR_DEGREE, _MAX_DEPTH, _MAX_EXPANDED_POWER = 6, 3, 5, 6
_NO_FACTS = context_of(frozenset(), frozenset(), 0)

OF_U, OF_T = 0, 1  # the ranks of the two parameters


class Level(NamedTuple):
    """The parameter of this `rank`, under `depth` logarithms."""

    rank: int
    depth: int


@dataclass(frozen=True)
class Exponential:
    """exp(inner), where `inner` tends to ∞ and is not itself the logarithm of a Level."""

    inner: "Growth"


Scale = Level | Exponential
Growth = frozenset[tuple[Scale, Term]]  # a product of powers of scales, no exponent of which is 0

STEADY: Growth = frozenset()
SLOWEST_IN_U = Level(OF_U, _MAX_DEPTH - 1)
_SLOWEST: Growth = frozenset({(Level(OF_T, _MAX_DEPTH), ONE)})


def sign(constant: Term) -> int:
    """Raises InvalidError if it is not certain."""
    if constant == ZERO:
        return 0
    if constant.rational is not None:
        return 1 if constant.rational > 0 else -1
    signs = _NO_FACTS.signs(constant)
    check(signs in ({-1}, {1}))  # a 0 in disguise would pass for a leading coefficient
    return min(signs)


@lru_cache(maxsize=4096)
def value_of(function: str, *constants: Term) -> Term:
    reader = TermReader(_NO_FACTS)
    value = reader.apply(function, *constants)
    check(not reader.goals)
    return value


@lru_cache(maxsize=20_000)
def times(x: Growth, y: Growth, exponent: Term = ONE) -> Growth:
    """x·y^exponent."""
    powers = dict(x)
    for scale, p in y:
        powers[scale] = powers.get(scale, ZERO) + p * exponent
    return frozenset((scale, p) for scale, p in powers.items() if p != ZERO)


def logarithm_of(scale: Scale) -> Growth:
    if isinstance(scale, Exponential):
        return scale.inner
    check(scale.depth < _MAX_DEPTH)
    return frozenset({(Level(scale.rank, scale.depth + 1), ONE)})


def compare_scales(x: Scale, y: Scale) -> int:
    """1 if x outgrows every power of y, −1 if y outgrows every power of x, and 0 if x is y."""
    if isinstance(x, Exponential) or isinstance(y, Exponential):
        return compare(logarithm_of(x), logarithm_of(y))
    if x == y:
        return 0
    if x.rank != y.rank:  # every level of u outgrows every level of t
        return 1 if x.rank == OF_U else -1
    return 1 if x.depth < y.depth else -1


def fastest(growth: Growth) -> Scale:
    return max((scale for scale, _ in growth), key=cmp_to_key(compare_scales))


@lru_cache(maxsize=20_000)
def compare(x: Growth, y: Growth) -> int:
    """1 if x/y → ∞, −1 if x/y → 0, and 0 if x is y."""
    ratio = times(x, y, -ONE)
    if ratio == STEADY:
        return 0
    exponents = dict(ratio)
    return sign(exponents[fastest(ratio)])


_by_size = cmp_to_key(compare)


@dataclass(frozen=True)
class Expansion:
    """A function that is eventually Σ c·g over the `terms` (g, c), plus o(`remainder`).

    The largest term is first, and none is smaller than the remainder. With none, it is exact.
    """

    terms: tuple[tuple[Growth, Term], ...] = ()
    remainder: Growth | None = None

    @property
    def leading_growth(self) -> Growth:
        """That of its largest term, which it must have."""
        growth, _ = self.terms[0]
        return growth

    @property
    def leading_coefficient(self) -> Term:
        _, c = self.terms[0]
        return c

    @property
    def size(self) -> Growth | None:
        """The function is O of this. None if it is exactly 0."""
        return self.leading_growth if self.terms else self.remainder

    @property
    def sign(self) -> int:
        """Its eventual sign. Raises InvalidError if the remainder hides that."""
        check(self.terms or self.remainder is None)
        return sign(self.leading_coefficient) if self.terms else 0

    @property
    def constant(self) -> Term | None:
        """The number that it eventually is, if it is known to be one."""
        if self.remainder is not None or any(growth != STEADY for growth, _ in self.terms):
            return None
        return self.leading_coefficient if self.terms else ZERO

    @property
    def is_unbounded(self) -> bool:
        """Whether it is known to tend to ∞."""
        return bool(self.terms) and compare(self.leading_growth, STEADY) > 0 and self.sign > 0

    def __add__(self, other: "Expansion") -> "Expansion":
        return _collected(self.terms + other.terms, [self.remainder, other.remainder])

    def __neg__(self) -> "Expansion":
        return Expansion(tuple((growth, -c) for growth, c in self.terms), self.remainder)

    def __sub__(self, other: "Expansion") -> "Expansion":
        return self + -other

    def __mul__(self, other: "Expansion") -> "Expansion":
        """Each remainder is multiplied by the size of the other factor."""
        terms = [(times(g, h), c * d) for g, c in self.terms for h, d in other.terms]
        pairs = (self.size, other.remainder), (other.size, self.remainder)
        return _collected(terms, [times(g, h) for g, h in pairs if g is not None and h is not None])

    def power(self, p: Term) -> "Expansion":
        """(c·g·(1 + r))^p = c^p·g^p·(1 + p·r + …)."""
        is_whole = p.rational is not None and p.rational.q == 1
        if is_whole and 0 <= p.constant_part <= _MAX_EXPANDED_POWER:
            return prod([self] * int(p.constant_part), start=exactly(ONE))
        if self.sign == 0 and sign(p) > 0:
            return self
        check(self.sign > 0 or (is_whole and self.sign < 0))
        growth, c, rest = self._leading_apart()
        if is_whole and c != ONE:
            coefficient = c ** int(p.constant_part)
        else:
            coefficient = value_of("exp", p * value_of("ln", c))
        binomials = [ONE]
        for j in range(_TAYLOR_DEGREE):
            binomials.append(binomials[-1] * (p - j) / (j + 1))
        return exactly(coefficient, times(STEADY, growth, p)) * _taylor(binomials, rest)

    def ln(self) -> "Expansion":
        """ln(c·Π s^p·(1 + r)) = ln(c) + Σ p·ln(s) + r − r²/2 + …"""
        check(self.sign > 0)
        growth, c, rest = self._leading_apart()
        terms = [(STEADY, value_of("ln", c)), *((logarithm_of(s), p) for s, p in growth)]
        series = [number(fmpq((-1) ** (j + 1), j)) for j in range(1, _TAYLOR_DEGREE + 1)]
        return _collected(terms, []) + _taylor([ZERO, *series], rest)

    def exp(self) -> "Expansion":
        """exp(Σ p·g + c + r) = Π exp(g)^p·exp(c)·(1 + r + …), where each g → ∞ and r → 0."""
        large = [(growth, p) for growth, p in self.terms if compare(growth, STEADY) > 0]
        c = dict(self.terms).get(STEADY, ZERO)
        rest = self - _collected([*large, (STEADY, c)], [])
        growth = frozenset((_exponential_of(inner), p) for inner, p in large)
        series = [number(fmpq(1, factorial(j))) for j in range(_TAYLOR_DEGREE + 1)]
        return exactly(value_of("exp", c), growth) * _taylor(series, rest)

    def ceil(self) -> "Expansion":
        """It is within 1 of an unbounded function, and is constant near any other limit."""
        if self.size is not None and compare(self.size, STEADY) > 0:
            return self + BOUNDED
        limit = dict(self.terms).get(STEADY, ZERO)
        whole = value_of("ceil", limit)
        check(whole.rational is not None)
        is_limit_whole = sign(whole - limit) == 0
        if is_limit_whole and (self - exactly(limit)).sign > 0:  # it comes from above
            return exactly(whole + 1)
        return exactly(whole)

    def _leading_apart(self) -> tuple[Growth, Term, "Expansion"]:
        """g, c and r, such that it is c·g·(1 + r) and r → 0."""
        growth, c = self.terms[0]
        inverse = exactly(ONE / c, times(STEADY, growth, -ONE))
        return growth, c, Expansion(self.terms[1:], self.remainder) * inverse


def exactly(coefficient: Term, growth: Growth = STEADY) -> Expansion:
    return Expansion(((growth, coefficient),) if coefficient != ZERO else ())


BOUNDED = Expansion((), _SLOWEST)  # what is O(1) is o of anything that tends to ∞
NEARLY_ONE = Expansion(((STEADY, ONE),), STEADY)


def _collected(terms: Iterable[tuple[Growth, Term]], remainders: list[Growth | None]) -> Expansion:
    """The sum of the terms and remainders. What is dropped is o of the remainder that is kept."""
    total: dict[Growth, Term] = {}
    for growth, c in terms:
        total[growth] = total[growth] + c if growth in total else c
    remainder = max((each for each in remainders if each is not None), key=_by_size, default=None)
    kept = [
        growth
        for growth, c in total.items()
        if c != ZERO and (remainder is None or compare(growth, remainder) >= 0)
    ]
    kept.sort(key=_by_size, reverse=True)
    if len(kept) > _MAX_TERMS:
        kept, remainder = kept[:_MAX_TERMS], kept[_MAX_TERMS - 1]
    return Expansion(tuple((growth, total[growth]) for growth in kept), remainder)


def _exponential_of(growth: Growth) -> Scale:
    """exp(growth), where exp(ln(s)) is s."""
    if len(growth) == 1:
        [(scale, p)] = growth
        if isinstance(scale, Level) and scale.depth > 0 and p == ONE:
            return Level(scale.rank, scale.depth - 1)
    return Exponential(growth)


def _horner(coefficients: Sequence[Term], x: Expansion) -> Expansion:
    total = Expansion()
    for c in reversed(coefficients):
        total = total * x + exactly(c)
    return total


def _taylor(coefficients: Sequence[Term], r: Expansion) -> Expansion:
    """An analytic function of r → 0, from its coefficients up to rⁿ. The rest is o(rⁿ)."""
    if r.size is None:
        return exactly(coefficients[0])
    against_one = compare(r.size, STEADY)
    check(against_one < 0 or (against_one == 0 and not r.terms))  # r → 0, as o(1) does
    left_out = times(STEADY, r.size, number(len(coefficients) - 1))
    return _horner(coefficients, r) + Expansion((), left_out)
