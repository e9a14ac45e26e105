"""The limit of a term as a variable x goes to one end of a range, which may be infinite.

Summands whose order of growth shows that they vanish are dropped, and the rest must be continuous
at the end. An order of growth is a `Magnitude`, and is exact up to constant factors.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from flint import fmpq

from boundcalc.kernel.context import NEGATIVE, POSITIVE, SIGNS
from boundcalc.kernel.derivatives import limit
from boundcalc.kernel.inference import as_atom
from boundcalc.kernel.ranges import Signs
from boundcalc.kernel.reader import TermReader
from boundcalc.kernel.terms import (
    ONE,
    VARIABLE,
    ZERO,
    Atom,
    InvalidError,
    Term,
    check,
    coefficients,
    number,
    product,
    variable,
)

_CONTINUOUS = (VARIABLE, "root", "ln", "exp", "erf")


@dataclass(frozen=True)
class Magnitude:
    """Π exp(c·xˢ) · x^power · ln(x)^log_power, as x → ∞.

    `rates` maps each s > 0 to its c, which is not the term 0. No exponent moves with x.
    """

    rates: Mapping[fmpq, Term] = field(default_factory=dict)
    power: Term = ZERO
    log_power: Term = ZERO

    def times(self, other: "Magnitude", exponent: Term) -> "Magnitude":
        """self·other^exponent."""
        rates = dict(self.rates)
        for s, c in other.rates.items():
            rates[s] = rates.get(s, ZERO) + c * exponent
        return Magnitude(
            {s: c for s, c in rates.items() if c != ZERO},
            self.power + other.power * exponent,
            self.log_power + other.log_power * exponent,
        )

    @property
    def leading_exponent(self) -> Term:
        """That of its fastest factor. Where this is negative, the magnitude goes to 0."""
        if self.rates:
            return self.rates[max(self.rates)]
        return self.log_power if self.power == ZERO else self.power


_CONSTANT = Magnitude()


def value_at_end(reader: TermReader, f: Term, name: str, end: Term | None, side: int) -> Term:
    """`side` is 1 at the upper end, and −1 at the lower. The caller shows f defined near the end.

    The reader's context must say nothing of the variable.
    """
    check(_is_continuous(f, name))
    x = variable(name)
    positive = reader.context.assuming(x, POSITIVE)
    far = TermReader(positive, granted=True)
    # From here on x goes to infinity, and f's own variable to the end.
    towards = {as_atom(x): x * side if end is None else end - ONE / x * side}
    orders = _Orders(far, name)

    for atom in [atom for atom in f.atoms if atom.kind == "erf" and name in atom.names]:
        if sign := orders.infinite_sign(far.rebuild(atom.parts[0], towards)):  # erf(±∞) = ±1
            check(f.degree(atom) == 1)
            rest, slope = coefficients(f, atom)
            check(name not in slope.names)
            f = rest + slope * sign

    lasting = sum((s for s in f.summands if not orders.vanishes(far.rebuild(s, towards))), ZERO)
    if end is None:
        near_zero = TermReader(positive, granted=True)  # what `far` has learnt is false there
        return limit(reader, near_zero.rebuild(lasting, {as_atom(x): ONE / x * side}), name, ZERO)
    return limit(reader, lasting, name, end)


def grouped(term: Term, name: str) -> dict[Term, Term]:
    """Its numerator: each product of the atoms that move with the variable, and its coefficient."""
    groups: dict[Term, Term] = {}
    for rate, powers in term.monomials:
        moving = product((atom.term, k) for atom, k in powers if name in atom.names)
        fixed = product((atom.term, k) for atom, k in powers if name not in atom.names)
        groups[moving] = groups.get(moving, ZERO) + fixed * number(rate)
    return groups


def _is_continuous(term: Term, name: str) -> bool:
    return all(
        atom.kind in _CONTINUOUS and all(_is_continuous(part, name) for part in atom.parts)
        for atom in term.atoms
        if name in atom.names
    )


class _Orders:
    """Of terms in a variable that goes to infinity. Each sign that is used must be evident."""

    def __init__(self, reader: TermReader, name: str) -> None:
        self._reader, self._name = reader, name

    def vanishes(self, term: Term) -> bool:
        with suppress(InvalidError):
            below = self._of_polynomial(term.denominator)
            products = grouped(term, self._name)
            return all(self._is_less(self._of_product(each), below) for each in products)
        return False

    def infinite_sign(self, term: Term) -> int:
        """1 if the term is seen to go to ∞, −1 if to −∞, and else 0."""
        with suppress(InvalidError):
            if self._is_less(_CONSTANT, self._of(term)):  # its size goes to ∞
                signs = self._reader.context.signs(term) - {0}
                if signs not in (POSITIVE, NEGATIVE):
                    signs = self._signs_of_slope(term)
                return {POSITIVE: 1, NEGATIVE: -1}.get(signs, 0)
        return 0

    def _signs_of_slope(self, term: Term) -> Signs:
        """The term must be a line, rest + slope·x. Far out, it has the sign of its slope."""
        x = as_atom(variable(self._name))
        check(term.degree(x) == 1)
        rest, slope = coefficients(term, x)
        check(self._name not in rest.names and self._name not in slope.names)
        return self._reader.context.signs(slope)

    def _of(self, term: Term) -> Magnitude:
        above, below = self._of_polynomial(term), self._of_polynomial(term.denominator)
        return above.times(below, -ONE)

    def _of_polynomial(self, term: Term) -> Magnitude:
        """That of the one product in the numerator which outgrows all the others."""
        groups = grouped(term, self._name)
        orders = {moving: self._of_product(moving) for moving in groups}
        for lead, order in orders.items():
            if all(self._is_less(orders[other], order) for other in orders if other != lead):
                check(self._reader.context.shows(groups[lead], SIGNS["!="]))
                return order
        raise InvalidError

    def _of_product(self, term: Term) -> Magnitude:
        [(_, powers)] = term.monomials
        order = _CONSTANT
        for atom, k in powers:
            order = order.times(self._of_atom(atom), number(k))
        return order

    def _of_atom(self, atom: Atom) -> Magnitude:
        if atom.kind == VARIABLE:
            return Magnitude(power=ONE)
        if atom.kind == "root":
            return _CONSTANT.times(self._of(atom.parts[0]), ONE / atom.root_degree)
        if atom.kind == "exp":
            return self._of_exponential(atom.parts[0])
        check(atom.kind == "ln")
        inner = self._of(atom.parts[0])  # ln(xᵖ·ln(x)^q) is like ln(x), unless p is 0
        check(not inner.rates and inner.power != ZERO)
        check(self._reader.context.shows(inner.power, SIGNS["!="]))
        return Magnitude(log_power=ONE)

    def _of_exponential(self, y: Term) -> Magnitude:
        for atom in y.atoms:  # exp(c·ln(p)) is p to the fixed power c
            if atom.kind == "ln" and self._name not in (y / atom.term).names:
                return _CONSTANT.times(self._of(atom.parts[0]), y / atom.term)
        if self.vanishes(y):
            return _CONSTANT
        s = self._of(y).power.rational  # y has to be rate·xˢ
        if s is None or s <= 0:
            raise InvalidError
        rate = y / self._reader.power(variable(self._name), s)
        check(self._name not in rate.names)
        return Magnitude(rates={s: rate})

    def _is_less(self, first: Magnitude, second: Magnitude) -> bool:
        """Whether first/second evidently goes to 0."""
        exponent = first.times(second, -ONE).leading_exponent
        return exponent != ZERO and self._reader.context.shows(exponent, NEGATIVE)
