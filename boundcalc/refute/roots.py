"""Points of a domain that equations cut out, which need not be rational.

Each equation gets a variable that no earlier one uses. If its sides are continuous, and change
order between two values of that variable, then a root lies between those. So a tiny box is known
to hold a solution, and what intervals show of the box is true of that solution.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from decimal import ROUND_HALF_EVEN
from fractions import Fraction
from itertools import pairwise
from random import Random
from typing import NamedTuple

from flint import fmpq

from boundcalc.compute.program import verdict
from boundcalc.compute.steps import NoValueError
from boundcalc.expr.nodes import CONDITIONS, Comparison, Condition
from boundcalc.expr.printing import to_text
from boundcalc.expr.scope import Definition
from boundcalc.kernel.claim import variables_of
from boundcalc.kernel.domain import Domain, Point
from boundcalc.numeric import intervals
from boundcalc.numeric.digits import significant
from boundcalc.numeric.intervals import Interval, UnenclosedError
from boundcalc.numeric.numbers import from_fmpq, to_fmpq
from boundcalc.support.precision import precision

BITS = 512

_HALVINGS, _MORE_HALVINGS = 90, 40  # for the last root; and more for each that it rests on
_SHORT_DENOMINATOR = 10**6
_SIZES = [fmpq(size) for size in "1/2 1 3/2 2 3 5".split()]
_SIZES += [fmpq(10) ** k for k in (-30, -12, -6, -3, -2, -1, 1, 2, 3, 6, 12, 30)]
_GRID = {fmpq(0), *_SIZES, *(-size for size in _SIZES)}


class Solution(NamedTuple):
    """A box that holds a point of the domain."""

    box: Mapping[str, Interval]
    roots: Mapping[str, Comparison]  # the variables that are not exact, each with its equation

    @property
    def exact(self) -> Point:
        ends = {name: low for name, (low, _) in self.box.items() if name not in self.roots}
        return {name: value for name, value in ends.items() if isinstance(value, fmpq)}

    @property
    def nearby(self) -> Point:
        return {name: to_fmpq(intervals.lower(ends)) for name, ends in self.box.items()}

    def described(self) -> str:
        clauses = []
        for name, equation in self.roots.items():
            value = significant(intervals.lower(self.box[name]), 7, ROUND_HALF_EVEN)
            clauses.append(f"{name} ≈ {value:g} solves {to_text(Condition((equation,)))}")
        return " and ".join(clauses)


class Equations:
    """Those among a domain's conditions that do not simply give a variable its value."""

    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._programs = {link: domain.program([link]) for link in domain.given}
        self.links = [link for link in domain.given if self._needs_solving(link)]
        self.work = 0

    def solution(self, point: Point, random: Random) -> Solution | None:
        """With some of the point's values changed, so that all the conditions hold."""
        if any(point[name].q != 1 for name in point.keys() & self._domain.claim.integers):
            return None
        box = {name: intervals.point(value) for name, value in point.items()}
        roots: dict[str, Comparison] = {}
        unknowns = list(self._unknowns(random))
        with precision(BITS), suppress(NoValueError, UnenclosedError):
            for place, (equation, name) in enumerate(unknowns):
                halvings = _HALVINGS + _MORE_HALVINGS * (len(unknowns) - 1 - place)
                box[name] = self._root(equation, box, name, halvings, random)
                if intervals.exactly(box[name]) is None:
                    roots[name] = equation
            others = [link for link in self._domain.given if link not in roots.values()]
            if verdict(others, [self._gap(link, box) for link in others]):
                return Solution(box, roots)
        return None

    def _needs_solving(self, link: Comparison) -> bool:
        claim = self._domain.claim
        for side, other in ((link.left, link.right), (link.right, link.left)):
            is_free = side.name in self._domain.variables
            is_given = is_free and side.name not in variables_of([other], claim)
            if side.is_symbol and (is_given or claim.scope.get(side.name) == Definition(other)):
                return False
        return link.relation == "==" and link.left.kind not in CONDITIONS

    def _unknowns(self, random: Random) -> Iterator[tuple[Comparison, str]]:
        """Equations, each with a real variable that none before it has."""
        claim, used = self._domain.claim, set[str]()
        names = {link: variables_of([link.difference], claim) for link in self.links}
        for link in sorted(names, key=lambda link: len(names[link])):
            if new := [name for name in names[link] if name not in used | claim.integers]:
                yield link, random.choice(new)
            used.update(names[link])

    def _root(
        self,
        equation: Comparison,
        box: Mapping[str, Interval],
        name: str,
        halvings: int,
        random: Random,
    ) -> Interval:
        """A range of `name` that holds a root, wherever in the box the other variables are."""

        def sign(value: fmpq) -> int | None:
            with suppress(NoValueError, UnenclosedError):
                low, high = self._gap(equation, {**box, name: intervals.point(value)})
                return 1 if low > 0 else -1 if high < 0 else 0 if low >= 0 >= high else None
            return None

        edges = [edge for edge in self._domain.box[name] if edge is not None]
        start = to_fmpq(intervals.lower(box[name]))
        places = sorted({*_GRID, *edges, start})
        signs = {place: found for place in places if (found := sign(place)) is not None}
        brackets = [(a, b) for a, b in pairwise(signs) if signs[a] * signs[b] < 0]
        brackets += [(place, place) for place in signs if signs[place] == 0]
        if not brackets:
            raise UnenclosedError
        nearest = min(brackets, key=lambda ends: abs(ends[0] - start) + abs(ends[1] - start))
        low, high = random.choice([nearest, random.choice(brackets)])
        at_low = signs[low]
        for _ in range(halvings if at_low else 0):
            middle = low + (high - low) * fmpq(511, 1024)  # a short root is seldom hit
            if not (at_middle := sign(middle)):
                break
            low, high = (middle, high) if at_middle == at_low else (low, middle)
        short = to_fmpq(Fraction(from_fmpq(low)).limit_denominator(_SHORT_DENOMINATOR))
        for candidate in (low, short):
            if sign(candidate) == 0:
                return intervals.point(candidate)
        if not self._programs[equation].is_smooth(self._inputs({**box, name: (low, high)}), BITS):
            raise UnenclosedError
        return low, high

    def _gap(self, link: Comparison, box: Mapping[str, Interval]) -> Interval:
        self.work += self._programs[link].cost
        return self._programs[link].run(self._inputs(box), BITS)[0]

    def _inputs(self, box: Mapping[str, Interval]) -> list[Interval]:
        return [box[name] for name in self._domain.variables]
