"""Terms that are defined throughout a context. Each function demands what it needs for that."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from math import prod
from types import MappingProxyType
from typing import Any, Self

from flint import fmpq

from boundcalc.expr.nodes import MIRRORED
from boundcalc.kernel.context import POSITIVE, SIGNS, Context, Goal, context_of
from boundcalc.kernel.limit_atoms import LimitAtom
from boundcalc.kernel.terms import (
    LOOPS,
    ONE,
    PI,
    VARIABLE,
    ZERO,
    Atom,
    Term,
    binder_number,
    check,
    factors,
    number,
    product,
    variable,
)

Values = Mapping[Atom, Term]  # what to put for some variables, or other atoms

NOTHING: Mapping[Any, Any] = MappingProxyType({})
MAX_ROOT = 12
MAX_PEELED = 4  # how many last terms of a sum, or factors of a factorial, are written apart
_MAX_UNROLLED, _MAX_POWER = 16, 64
_PRIMES = [n for n in range(2, 100) if all(n % d for d in range(2, n))]


class Builder:
    """What is demanded and not evident is added to `goals`, and from then on to `context`.

    With `granted`, the caller knows that what is built is defined at every point that it cares
    about. A demand then only narrows the context, so it must be one that definedness implies.
    """

    def __init__(self, context: Context, granted: bool = False) -> None:
        self.context, self.granted = context, granted
        self.goals: list[Goal] = []

    def assume(self, term: Term, relation: str) -> None:
        self.context = self.context.assuming(term, SIGNS[relation])

    def demand(self, term: Term, relation: str) -> None:
        if not self.granted and not self.context.shows(term, SIGNS[relation]):
            self.goals.append(Goal.of(self.context, term, SIGNS[relation]))
        self.assume(term, relation)

    @contextmanager
    def granting(self, granted: bool) -> Iterator[None]:
        before, self.granted = self.granted, granted
        try:
            yield
        finally:
            self.granted = before

    def rebuild(self, term: Term, values: Values = NOTHING) -> Term:
        """The term, with `values` put in, shown to be defined in this context."""
        images = {atom: self._image(atom, values) for atom in term.atoms}
        if not term.bottom.is_one():
            self.demand(self.rebuild(term.denominator, values), "!=")
        is_unchanged = all(atom.term == image for atom, image in images.items())
        return term if is_unchanged else term.put(images)

    def divide(self, x: Term, y: Term) -> Term:
        self.demand(y, "!=")
        return x / y

    def power(self, x: Term, exponent: fmpq) -> Term:
        base = x if exponent.q == 1 else self.root(x, int(exponent.q))
        if exponent < 0:
            base = self.divide(ONE, base)
        return base ** abs(int(exponent.p))

    def ln(self, x: Term) -> Term:
        """ln(Π pᵏ) = Σ k·ln(p) for positive p; ln(ⁿ√a) = ln(a)/n; and ln(exp(a)) = a."""
        self.demand(x, ">")
        total = ZERO
        for piece, k in self._pieces(x, ">"):
            atom = piece.atom
            if atom and atom.kind == "root":
                total += self.ln(atom.parts[0]) * k / atom.root_degree
            elif atom and atom.kind == "exp":
                total += atom.parts[0] * k
            else:
                total += Atom("ln", piece).term * k
        return total

    def exp(self, x: Term) -> Term:
        """exp(Σ a) = Π exp(a); exp(r·ln(a)) = aʳ; and exp(−a) = 1/exp(a)."""
        result = ONE
        for part in x.summands:
            rate = part.top.leading_coefficient()
            atom = (part / number(rate)).atom
            if atom and atom.kind == "ln" and rate.q <= MAX_ROOT and abs(rate) <= _MAX_POWER:
                result *= self.power(atom.parts[0], rate)
            elif rate > 0:
                result *= Atom("exp", part).term
            else:
                result /= Atom("exp", -part).term
        return result

    def root(self, x: Term, degree: int) -> Term:
        """ⁿ√(Π pᵏ) = Π (ⁿ√p)ᵏ for p ≥ 0; and ⁿ√exp(a) = exp(a/n)."""
        self.demand(x, ">=")
        check(degree >= 2)
        if x == ZERO:
            return x
        result = ONE
        for piece, k in self._pieces(x, ">="):
            if piece.atom and piece.atom.kind == "exp":
                root = self.exp(piece.atom.parts[0] / degree)
            else:  # a radicand has to be a polynomial, and ⁿ√(a/b) = ⁿ√(a·b²ⁿ⁻¹)/b²
                a, b = piece.numerator, piece.denominator
                root = Atom("root", a * b ** (2 * degree - 1), number(degree)).term / b**2
            result *= root**k
        return result

    def ceil(self, x: Term) -> Term:
        if self.context.is_whole(x):
            return x
        if not x.names:
            around = self.context.range(Atom("ceil", x).term)
            if around.is_point:
                return number(int(around.low))
        return Atom("ceil", x).term

    def loop(self, kind: str, body: Callable[[Self, Term], Term], a: Term, b: Term) -> Term:
        """The sum or product of `body` over the whole numbers from a to b."""
        first, last = self.ceil(a), -self.ceil(-b)
        count = (last - first + 1).rational
        if count is not None and count <= _MAX_UNROLLED:
            return _combined(kind, [body(self, first + i) for i in range(int(count))])
        # For induction, the sum up to n + 1 is written as the sum up to n and one more term.
        is_past = last.names and 0 < last.constant_part <= MAX_PEELED
        if is_past and self.context.shows(last - first, SIGNS[">="]):
            return _combined(kind, [body(self, last), self.loop(kind, body, first, last - 1)])
        inner, k = self.over(first, last)
        term = body(inner, k)
        self.goals += inner.goals
        return Atom(kind, k, term, first, last).term

    def over(self, first: Term, last: Term) -> tuple[Self, Term]:
        """A builder for what holds of each whole number from first to last, and that number."""
        outer = self.context
        name = f"#{outer.loops + 1}"  # new, since only #1 to #loops are in scope
        facts = frozenset(outer.facts.items())
        inner = type(self)(context_of(facts, outer.integers | {name}, outer.loops + 1))
        k = variable(name)
        inner.assume(k - first, ">=")
        inner.assume(last - k, ">=")
        return inner, k

    def apply(self, name: str, *arguments: Term) -> Term:
        """A function that only its record knows."""
        raise NotImplementedError

    def _image(self, atom: Atom, values: Values) -> Term:
        """An atom that no value touches, and that demands nothing new, is built only once."""
        context = self.context
        if any(atom.names & other.names or not other.names for other in values):
            return self._rebuilt(atom, values)
        if atom in context.built:
            return context.built[atom]
        goals_before = len(self.goals)
        image = self._rebuilt(atom, NOTHING)
        if self.context is context and len(self.goals) == goals_before:
            context.built[atom] = image
        return image

    def _rebuilt(self, atom: Atom, values: Values) -> Term:
        if atom in values:
            return values[atom]
        if atom.kind == VARIABLE:
            check(self._is_in_scope(atom.name))
            return atom.term
        if atom == PI:
            return atom.term
        if atom.kind in LOOPS:
            return self._rebuilt_loop(atom, values)
        parts = [self.rebuild(part, values) for part in atom.parts]
        if isinstance(atom, LimitAtom):
            return atom.with_parts(*parts).term
        if atom.kind == "root":
            return self.root(parts[0], int(parts[1].constant_part))
        return self.apply(atom.kind, *parts)

    def _rebuilt_loop(self, atom: Atom, values: Values) -> Term:
        """The binder hides its name in the body alone, where a new one takes its place."""
        binder, body, first, last = atom.parts
        free = atom.names - {replaced.name for replaced in values}
        check(all(map(self._is_in_scope, free)))
        visible = {a: value for a, value in values.items() if not a.names & binder.names}

        def at(inner: "Builder", k: Term) -> Term:
            return inner.rebuild(body, {**visible, binder.atoms[0]: k})

        return self.loop(atom.kind, at, self.rebuild(first, values), self.rebuild(last, values))

    def _is_in_scope(self, name: str) -> bool:
        """A #n that no sum around this place binds would be captured by the next one."""
        if not name.startswith("#"):
            return True
        place = binder_number(name)
        return place is not None and place <= self.context.loops

    def _pieces(self, x: Term, relation: str) -> list[tuple[Term, int]]:
        """Pairs (p, k) with x = Π p^k, where x and every p stand in `relation` to 0."""
        content, found = factors(x)
        pieces, rest = [], number(1 if content > 0 else -1)
        for factor, k in found:
            signs = self.context.signs(factor)
            if relation == ">" or k < 0:  # no factor of a positive x is 0, and no divisor is
                signs -= {0}
            if signs <= SIGNS[relation]:
                pieces.append((factor, k))
            elif signs <= SIGNS[MIRRORED[relation]]:
                pieces.append((-factor, k))
                rest *= (-1) ** abs(k)
            else:
                rest *= factor**k
        if rest != ONE:  # it has the sign of x, unless a piece is 0: so those pieces stay with it
            vanishing = [(p, k) for p, k in pieces if self.context.signs(p) != POSITIVE]
            pieces = [pair for pair in pieces if pair not in vanishing]
            pieces.append((rest * product(vanishing), 1))
        pieces += [(number(p), k) for p, k in _small_primes_apart(abs(int(content.p)))]
        pieces += [(number(p), -k) for p, k in _small_primes_apart(int(content.q))]
        return pieces


def _combined(kind: str, terms: list[Term]) -> Term:
    return sum(terms, ZERO) if kind == "sum" else prod(terms, start=ONE)


def _small_primes_apart(whole: int) -> Iterator[tuple[int, int]]:
    """Pairs (p, k) with whole = Π pᵏ. All but the last p are primes below 100."""
    for prime in _PRIMES:
        k = 0
        while whole > 1 and whole % prime == 0:
            whole, k = whole // prime, k + 1
        if k:
            yield prime, k
    if whole != 1:
        yield whole, 1
