"""Curves to try: from a plain point of the region, a few variables move towards its edges."""

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, islice, product
from math import ceil, floor, inf, lcm

from boundcalc.expr.nodes import (
    MIRRORED,
    ONE,
    Comparison,
    Node,
    call,
    negate,
    number,
    reciprocal,
    symbol,
)
from boundcalc.expr.substitution import substitute
from boundcalc.kernel.asymptotics import Expansion
from boundcalc.kernel.curves import Along, Curve, Divergence, check_within, replay_curve
from boundcalc.kernel.order_claims import Limits, Order
from boundcalc.kernel.region import Region, parsed
from boundcalc.kernel.terms import InvalidError
from boundcalc.numeric.numbers import from_fmpq
from boundcalc.orders.factor_facts import simplified
from boundcalc.orders.programme import Ray

MAX_CURVES = 1500
_T = symbol("t")
_SPEEDS = list(map(parsed, "t t^2 t^3 t*ln(t) exp(t) t^2*ln(t) t^6 t/ln(t)".split()))


class _Remembering(Along):
    """Most parts of a formula are the same from one curve to the next."""

    def __init__(self, curve: Curve, memory: dict[object, Expansion | None]) -> None:
        super().__init__(curve)
        self._memory = memory

    def expansion(self, node: Node) -> Expansion:
        key = node, *map(self.curve.get, sorted(node.symbols))
        if key not in self._memory:
            self._memory[key] = None
            self._memory[key] = super().expansion(node)
        found = self._memory[key]
        if found is None:
            raise InvalidError
        return found


class CurveSearch:
    def __init__(self, region: Region, limits: Limits) -> None:
        self.region, self.limits = region, limits
        self._memory: dict[object, Expansion | None] = {}
        self._names = sorted(region.variables, key=lambda name: (name.lower(), name))
        self._rests = {name: self._places_of_rest(name) for name in self._names}
        self._solved = [  # the conditions with a variable alone on the left
            each
            for link in region.given
            if link.relation != "!="
            for each in (link, Comparison(link.right, MIRRORED[link.relation], link.left))
            if each.left.is_symbol and each.left.name in region.variables - each.right.symbols
        ]

    def has_a_point(self) -> bool:
        """Whether a curve is found within the region, which shows that it is not empty."""
        for curve in islice(self._curves(None), MAX_CURVES // 5):
            with suppress(InvalidError):
                check_within(self.region, self.limits, _Remembering(curve, self._memory))
                return True
        return False

    def refutation(
        self, order: Order, ray: Ray | None = None, effort: int = MAX_CURVES
    ) -> tuple[Curve, Divergence] | None:
        for curve in islice(self._curves(ray), effort):
            with suppress(InvalidError):
                replay_curve(self.region, self.limits, order, _Remembering(curve, self._memory))
                short = {name: _tidied(value) for name, value in curve.items()}
                for each in (short, curve):
                    with suppress(InvalidError):
                        return each, replay_curve(self.region, self.limits, order, Along(each))
        return None

    def _curves(self, ray: Ray | None) -> Iterator[Curve]:
        seen = set()
        rest = {name: places[0] for name, places in self._rests.items()}
        for name, growing in self.limits.items():
            rest[name] = symbol("u") if growing.is_symbol else reciprocal(symbol("u"))
        for moved in self._motions(ray):
            for curve in self._fitted(rest | moved, {*moved, *self.limits}):
                if (key := tuple(curve.values())) not in seen:
                    seen.add(key)
                    yield curve

    def _motions(self, ray: Ray | None) -> Iterator[dict[str, Node]]:
        """The simplest first. Each says where some of the variables are."""
        names = self._names
        yield {}
        singles = [{name: move} for name in names for move in self._moves(name, _T)]
        yield from singles
        yield from self._following(ray) if ray else ()
        elsewhere = [{name: place} for name in names for place in self._rests[name][1:]]
        yield from elsewhere
        yield from (a | b for a, b in product(elsewhere, singles) if a.keys() != b.keys())
        for speed in _SPEEDS:
            for first, second in combinations(names, 2):
                for one, other in dict.fromkeys([(_T, speed), (speed, _T)]):
                    for x, y in product(self._moves(first, one), self._moves(second, other)):
                        yield {first: x, second: y}
        chance = random.Random(0)
        for _ in range(MAX_CURVES if names[2:] else 0):
            options = (self._moves(n, chance.choice(_SPEEDS)) + self._rests[n][:1] for n in names)
            yield dict(zip(names, map(chance.choice, options), strict=True))

    def _following(self, ray: Ray) -> Iterator[dict[str, Node]]:
        """Each variable as the power of t that the ray gives it, or its distance from an edge."""
        rates = {
            factor: from_fmpq(p)
            for factor, p in ray.direction.items()
            if len(factor.symbols) == 1 and factor.symbols <= self.region.variables
            if factor.is_symbol or (factor.kind == "+" and p < 0)
        }
        if not rates:
            return
        largest = max(map(abs, rates.values()))
        rounded = {f: (p / largest).limit_denominator(24) for f, p in rates.items()}
        scale = lcm(*(p.denominator for p in rounded.values()))
        moved = {}
        for factor, p in sorted(rounded.items(), key=lambda item: not item[0].is_symbol):
            [name], degree = factor.symbols, abs(p * scale)
            moves = self._moves(name, _T if degree == 1 else _T**degree)
            if p and moves and (factor.is_symbol or name not in moved):
                is_upward = p > 0 if factor.is_symbol else self._ends(name)[1] < inf
                moved[name] = moves[0 if is_upward else -1]
        yield moved
        # A constant may keep the curve out of the region, or a logarithm keep the ratio down.
        for factor in map(parsed, ("ln(t)", "1/ln(t)", "64", "1/64")):
            for name in self._names:
                value = factor * moved.get(name, ONE)
                yield moved | {name: call("ceil", value) if name in self.region.integers else value}

    def _ends(self, name: str) -> tuple[Fraction | float, Fraction | float]:
        within = self.region.range(symbol(name))
        return within.low, within.high

    def _places_of_rest(self, name: str) -> list[Node]:
        within = self.region.range(symbol(name))
        low, high = self._ends(name)
        places: list[Fraction | float] = [1, low, Fraction(1, 2), high, 2, 0, -1]
        places += [floor(low) + 1 if low > -inf else ceil(high) - 1 if high < inf else 3]
        places += [(Fraction(low) + Fraction(high)) / 2] if -inf < low and high < inf else []
        inside = [
            Fraction(x)
            for x in places
            if low < x < high or (x == low and within.has_low) or (x == high and within.has_high)
        ]
        longest = 1 if name in self.region.integers else 10**9
        short = sorted(dict.fromkeys(x for x in inside if x.denominator <= longest), key=_is_zero)
        return list(map(number, short)) or [ONE]

    def _moves(self, name: str, speed: Node) -> list[Node]:
        """Towards its upper end first, and its lower end last."""
        if name in self.limits:
            speed = substitute(speed, {"t": symbol("u")})
            return [speed if self.limits[name].is_symbol else reciprocal(speed)]
        is_whole, moves = name in self.region.integers, []
        for end, way in zip(reversed(self._ends(name)), (1, -1), strict=True):
            if abs(end) == inf:
                far = call("ceil", speed) if is_whole and speed.calls else speed
                moves.append(far if way > 0 else negate(far))
            elif not is_whole and Fraction(end).denominator <= 10**9:
                step = reciprocal(speed) if way < 0 else negate(reciprocal(speed))
                moves.append(number(Fraction(end)) + step if end else step)
        return moves

    def _fitted(self, curve: dict[str, Node], moved: set[str]) -> Iterator[Curve]:
        """With variables put on the limits that they break; and then on each other one too."""
        yield self._mended(curve, moved)
        for link in self._solved:
            name = link.left.name
            if name not in moved and link.right.symbols & moved:
                yield self._mended(curve | {name: self._on_limit(link, curve)}, moved | {name})

    def _mended(self, curve: dict[str, Node], moved: set[str]) -> Curve:
        settled = set(moved)
        for _ in curve:
            along = _Remembering(curve, self._memory)
            broken = [x for x in self._solved if x.left.name not in settled and _fails(x, along)]
            if not broken:
                break
            link = max(broken, key=lambda each: bool(each.right.symbols & settled))
            curve = curve | {link.left.name: self._on_limit(link, curve)}
            settled |= {link.left.name} if link.relation == "==" else set()
        return curve

    def _on_limit(self, link: Comparison, curve: Curve) -> Node:
        value = substitute(link.right, curve)
        if link.relation in ("<", ">"):
            value = value / 2 if link.relation == "<" else number(2) * value
        value = _tidied(value) if not value.calls else value
        if link.left.name in self.region.integers:
            return _tidied(call("ceil" if link.relation[0] == ">" else "floor", value))
        return value


def _fails(link: Comparison, along: Along) -> bool:
    with suppress(InvalidError):
        return not along.holds(link)
    return False


def _is_zero(value: Fraction) -> bool:
    return value == 0


_PARAMETERS: Sequence[Comparison] = [Comparison(symbol(name), ">=", number(16)) for name in "tu"]
_LARGE_PARAMETERS = Region("tu", _PARAMETERS, "tu")


def _tidied(value: Node) -> Node:
    return min(value, simplified(value, _LARGE_PARAMETERS), key=lambda each: each.size)
