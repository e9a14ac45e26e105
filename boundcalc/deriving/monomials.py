"""Products of rational powers, with their constants kept exact, and written as an author would."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR
from fractions import Fraction
from functools import cached_property, lru_cache
from math import ceil, lcm, log, prod

from flint import arb, fmpq, fmpz

from boundcalc.expr.nodes import ONE, Node, add, multiply, number, power, reciprocal
from boundcalc.numeric import intervals
from boundcalc.numeric.digits import significant
from boundcalc.numeric.numbers import from_fmpq, to_fmpq
from boundcalc.support.precision import precision

Exponent = Fraction | int

_SMALL_PRIME_BITS = 10
_LONG = 10**7  # from here on, a constant is written with a power of ten


@dataclass(frozen=True)
class Monomial:
    """Each factor with its exponent. A number among the factors is a prime, unless it is large."""

    powers: tuple[tuple[Node, Fraction], ...] = ()

    @staticmethod
    def of(pairs: Iterable[tuple[Node, Exponent]]) -> "Monomial":
        total: dict[Node, Fraction] = {}
        for factor, p in pairs:
            for part, k in _factorised(factor) if factor.is_number else [(factor, 1)]:
                own = p if k == 1 and isinstance(p, Fraction) else Fraction(p * k)
                total[part] = total[part] + own if part in total else own
        return Monomial(
            tuple(sorted(((f, p) for f, p in total.items() if p), key=lambda x: _place(x[0])))
        )

    def __mul__(self, other: "Monomial | Fraction | int") -> "Monomial":
        other = other if isinstance(other, Monomial) else constant(other)
        return Monomial.of((*self.powers, *other.powers))

    def __truediv__(self, other: "Monomial") -> "Monomial":
        return self * other**-1

    def __pow__(self, exponent: Exponent) -> "Monomial":
        return Monomial.of((factor, p * exponent) for factor, p in self.powers)

    def __getitem__(self, factor: Node | None) -> Fraction:
        return next((p for each, p in self.powers if each == factor), Fraction(0))

    def only(self, is_kept: Callable[[Node], object]) -> "Monomial":
        return Monomial(tuple(pair for pair in self.powers if is_kept(pair[0])))

    def without(self, *factors: Node | None) -> "Monomial":
        return self.only(lambda factor: factor not in factors)

    @property
    def factors(self) -> list[Node]:
        """Apart from numbers."""
        return [factor for factor, _ in self.powers if not factor.is_number]

    @property
    def shape(self) -> "Monomial":
        return self.only(lambda factor: not factor.is_number)

    @property
    def coefficient(self) -> "Monomial":
        return self.only(lambda factor: factor.is_number)

    @property
    def log_coefficient(self) -> float:
        """It only guides a choice."""
        return sum(float(p) * log(f.value.numerator) for f, p in self.coefficient.powers)

    @property
    def radical_degree(self) -> int:
        return lcm(*(p.denominator for _, p in self.coefficient.powers))

    def coefficient_above(self) -> Fraction:
        """The coefficient if it is rational, and else a little more."""
        if self.radical_degree == 1:
            return prod((f.value ** int(p) for f, p in self.coefficient.powers), start=Fraction(1))
        with precision(128):
            parts = (arb(to_fmpq(f.value)) ** arb(to_fmpq(p)) for f, p in self.coefficient.powers)
            return Fraction(significant(intervals.upper(intervals.point(prod(parts))), 4))

    def rounded_up(self) -> "Monomial":
        return self.shape * plain_above(self.coefficient_above())

    @cached_property
    def node(self) -> Node:
        """Whole powers first, then one root for each degree: 21*H*L*sqrt(d/m)."""
        whole = Monomial.of((f, int(p)) for f, p in self.coefficient.powers)
        rest = (self / whole).powers
        above, below = _quotient([*whole.powers, *(x for x in rest if x[1].denominator == 1)])
        for degree in sorted({p.denominator for _, p in rest} - {1}):
            top, bottom = _quotient([(f, p * degree) for f, p in rest if p.denominator == degree])
            inside = _joined(top, bottom) if top else multiply(*bottom)
            (above if top else below).append(power(inside, number(Fraction(1, degree))))
        node = _joined(above, below)
        return multiply(ONE, node) if node.kind == "+" else node  # so that it stays one term

    @property
    def unwrapped(self) -> Node:
        """As `node`, but a lone sum stands bare."""
        return (
            self.factors[0] if self.factors[:1] and self == single(self.factors[0]) else self.node
        )


def constant(value: Fraction | int) -> Monomial:
    return Monomial.of([(number(value), 1)])


def single(factor: Node) -> Monomial:
    return Monomial.of([(factor, 1)])


def from_powers(powers: Mapping[Node, fmpq]) -> Monomial:
    return Monomial.of((factor, from_fmpq(p)) for factor, p in powers.items())


def total(terms: Sequence[Monomial]) -> Node:
    return add(*(term.node for term in terms))


def plain_above(value: Fraction) -> Fraction:
    """A plain number that is no less: 1/7, 5/8, 7/2, 47 or 4700."""
    if value < Fraction(1, 4):
        return 1 / Fraction(significant(int(1 / value), 2, ROUND_FLOOR))
    if value < 100:
        parts = 8 if value < 1 else 4 if value < 3 else 2 if value < 6 else 1
        return Fraction(ceil(parts * value), parts)
    return Fraction(significant(value, 2, ROUND_CEILING))


def one_digit_above(value: Fraction) -> Fraction:
    """For a constant within a logarithm, where it hardly matters."""
    return plain_above(value) if value < 30 else Fraction(significant(value, 1))


@lru_cache(maxsize=4096)
def _factorised(numeral: Node) -> list[tuple[Node, int]]:
    value = numeral.value
    found = [(number(-1), 1)] if value < 0 else []
    for whole, way in ((abs(value.numerator), 1), (value.denominator, -1)):
        factors = fmpz(whole).factor_smooth(_SMALL_PRIME_BITS) if whole else [(0, 1)]
        found += [(number(int(prime)), way * int(count)) for prime, count in factors]
    return found


@lru_cache(maxsize=4096)
def _place(factor: Node) -> tuple[int, int, str, str]:
    return (
        (0 if factor.is_number else 1 if factor.is_symbol else 2),
        factor.size,
        repr(factor).lower(),
        repr(factor),
    )


def _quotient(pairs: Sequence[tuple[Node, Fraction]]) -> tuple[list[Node], list[Node]]:
    """The factors above the line and below it, for whole exponents."""
    sides = []
    for way in (1, -1):
        own = [(factor, int(p) * way) for factor, p in pairs if p * way > 0]
        size = prod(f.value.numerator**p for f, p in own if f.is_number)
        others = [f if p == 1 else f**p for f, p in own if not f.is_number]
        sides.append(_numeral(size) + others)
    return sides[0], sides[1]


def _numeral(whole: int) -> list[Node]:
    if whole < _LONG or whole % 1000:
        return [] if whole == 1 else [number(whole)]
    zeros = 0
    while whole % 10 == 0:
        whole, zeros = whole // 10, zeros + 1
    return [*_numeral(whole), number(10) ** zeros]


def _joined(above: list[Node], below: list[Node]) -> Node:
    return multiply(*(above or [ONE]), *map(reciprocal, below))


def bare(node: Node) -> Node:
    """Without the factor 1 that keeps a lone sum from joining the sum around it."""
    if (
        node.kind == "*"
        and len(node.parts) == 2
        and node.parts[0] == ONE
        and node.parts[1].kind == "+"
    ):
        return bare(node.parts[1])
    return node.with_parts(*map(bare, node.parts))
