"""The check of a curve along which no constant serves. It alone may call an order refuted."""

from collections.abc import Mapping
from functools import reduce
from typing import NamedTuple
from urllib.parse import quote

from flint import fmpq

from boundcalc.expr import nodes
from boundcalc.expr.functions import FUNCTIONS
from boundcalc.expr.nodes import Comparison, Node, call, factors_of, multiply, symbol
from boundcalc.expr.substitution import substitute
from boundcalc.kernel.asymptotics import (
    BOUNDED,
    NEARLY_ONE,
    OF_T,
    OF_U,
    SLOWEST_IN_U,
    STEADY,
    Expansion,
    Exponential,
    Growth,
    Level,
    compare,
    compare_scales,
    exactly,
    fastest,
    sign,
    times,
    value_of,
)
from boundcalc.kernel.context import SIGNS
from boundcalc.kernel.order_claims import Limits, Order
from boundcalc.kernel.power_products import PowerReader
from boundcalc.kernel.region import Region, instance, parsed
from boundcalc.kernel.terms import ONE, PI, ZERO, InvalidError, check, number, variable
from boundcalc.numeric.numbers import from_fmpq, to_fmpq

Curve = Mapping[str, Node]  # each variable as a formula in t, and perhaps u: large whole numbers

_T, _LN_T = Level(OF_T, depth=0), Level(OF_T, depth=1)
_EXP_T = Exponential(frozenset({(_T, ONE)}))
_PARAMETERS = {
    "t": exactly(ONE, frozenset({(_T, ONE)})),
    "u": exactly(ONE, frozenset({(Level(OF_U, depth=0), ONE)})),
}
_WHOLE_PARAMETERS = Region(_PARAMETERS, instance("t >= 16 and u >= 16", {}), _PARAMETERS)
_SUMMABLE: Growth = frozenset({(_T, -ONE), (_LN_T, number(fmpq(-101, 100)))})  # 1/(t·ln(t)^1.01)
_MAX_UNROLLED, _KARAMATA_DEPTH = 16, 3
_STIRLING = "sqrt(2*pi*x)*exp(x*ln(x) - x)"
_MEANINGS = {name: record.means for name, record in FUNCTIONS.items() if record.means} | {
    "abs": "max(x, -x)",
    "binomial": "factorial(n)/(factorial(k)*factorial(n - k))",
    "gamma": "factorial(x - 1)",
}


class Divergence(NamedTuple):
    """How x/y grows. None if y is not even positive, while x is, or y is negative."""

    ratio: Growth | None


def check_within(region: Region, limits: Limits, along: "Along") -> None:
    """That the curve eventually lies in the region, and goes past every burn-in of the limits."""
    curve = along.curve
    check(set(curve) == region.variables)
    check(all(_is_whole(curve[name]) for name in region.integers & region.variables))
    check(all(map(along.holds, region.given)))
    # A burn-in is a function of the other variables. They move with t alone, and u outgrows it.
    check(not any("u" in value.symbols for name, value in curve.items() if name not in limits))
    for growing in limits.values():
        expansion = along.expansion(growing)
        check(expansion.is_unbounded)
        check(compare_scales(fastest(expansion.leading_growth), SLOWEST_IN_U) > 0)


def replay_curve(region: Region, limits: Limits, order: Order, along: "Along") -> Divergence:
    """Raises InvalidError, unless the curve is within the region, and refutes the order."""
    check_within(region, limits, along)
    above, below = along.expansion(order.small), along.expansion(order.large)
    if below.sign <= 0:  # then C·large ≤ 0 for every C > 0
        check(above.sign > 0 or (above.sign == 0 and below.sign < 0))
        return Divergence(None)
    check(above.sign > 0)
    ratio = times(above.leading_growth, below.leading_growth, -ONE)
    check(compare(ratio, STEADY) > 0)
    hidden = set(along.curve) - order.kept if order.hides_logs else set()
    for name in hidden:  # the ratio must outgrow every power of its logarithm
        logarithm = along.expansion(call("ln", call("abs", symbol(name)))).size
        if logarithm is not None and compare(logarithm, STEADY) > 0:
            check(compare_scales(fastest(ratio), fastest(logarithm)) > 0)
    return Divergence(ratio)


class Along:
    """Formulas along a curve. One that has an expansion is eventually defined there."""

    def __init__(self, curve: Curve) -> None:
        self.curve = curve
        self._known: dict[Node, Expansion] = {}

    def holds(self, link: Comparison) -> bool:
        """Whether it eventually holds. If not, it eventually fails, or this raises InvalidError."""
        left, right = self.expansion(link.left), self.expansion(link.right)
        if substitute(link.left, self.curve) == substitute(link.right, self.curve):
            return 0 in SIGNS[link.relation]
        return (left - right).sign in SIGNS[link.relation]

    def expansion(self, node: Node) -> Expansion:
        if node not in self._known:
            self._known[node] = self._expanded(node)
        return self._known[node]

    def _expanded(self, node: Node) -> Expansion:
        if node.is_number:
            return exactly(number(to_fmpq(node.value)))
        if node.is_symbol:
            return self._of_symbol(node.name)
        if node.kind in nodes.RELATIONS:
            return _truth(self.holds(Comparison(node.parts[0], node.kind, node.parts[1])))
        if node.kind in (nodes.AND, nodes.OR):
            holding = (self.expansion(part).sign for part in node.parts)
            return _truth(all(holding) if node.kind == nodes.AND else any(holding))
        if node.kind == nodes.CASE:
            condition, then, otherwise = node.parts
            return self.expansion(then if self.expansion(condition).sign else otherwise)
        if node.kind == "sum over" and len(node.parts) == 4:
            return self._of_sum(node)
        check(node.kind in ("+", "*", "^", *FUNCTIONS))
        parts = [self.expansion(part) for part in node.parts]
        match node.kind:
            case "+":
                return reduce(Expansion.__add__, parts)
            case "*":
                return reduce(Expansion.__mul__, parts)
            case "^":
                base, exponent = parts
                p = exponent.constant
                return (exponent * base.ln()).exp() if p is None else base.power(p)
            case "max":
                return reduce(lambda a, b: a if (a - b).sign > 0 else b, parts)
            case "min":
                return reduce(lambda a, b: a if (a - b).sign < 0 else b, parts)
        return self._of_call(node, parts)

    def _of_symbol(self, name: str) -> Expansion:
        if name in self.curve:
            return Along({}).expansion(self.curve[name])
        if not self.curve and name in _PARAMETERS:
            return _PARAMETERS[name]
        check(name in ("e", "pi"))
        return exactly(value_of("exp", ONE) if name == "e" else PI.term)

    def _of_call(self, node: Node, parts: list[Expansion]) -> Expansion:
        parameters, x = FUNCTIONS[node.kind].parameters, parts[0]
        check(len(parts) == len(parameters))
        values = dict(zip(parameters, node.parts, strict=True))
        constants = [part.constant for part in parts if part.constant is not None]
        if len(constants) == len(parts):
            return exactly(value_of(node.kind, *constants))
        match node.kind:
            case "sqrt":
                return x.power(ONE / 2)
            case "ln":
                return x.ln()
            case "exp":
                return x.exp()
            case "ceil":
                return x.ceil()
            case "factorial":
                check(x.is_unbounded and "pi" not in self.curve)
                return self.expansion(substitute(parsed(_STIRLING), values)) * NEARLY_ONE
            case "binomial":
                check(all(map(self.holds, instance("0 <= k <= n", values))))
        check(node.kind in _MEANINGS)
        return self.expansion(substitute(parsed(_MEANINGS[node.kind]), values))

    def _of_sum(self, total: Node) -> Expansion:
        k, body, first, last = total.parts
        check(k.name not in self.curve)
        if not _is_whole(substitute(last, self.curve)):
            last = call("floor", last)
        start, end = self.expansion(call("ceil", first)), self.expansion(last)
        if start.is_unbounded:
            return self._of_late_sum(k, body, first, last)
        if end.is_unbounded:
            first = nodes.number(_integer(start))
            sums = (self._of_long_sum(k, term, first, last) for term in nodes.terms_of(body))
            return reduce(Expansion.__add__, sums)
        places = range(_integer(start), _integer(end) + 1)
        check(places.stop - places.start <= _MAX_UNROLLED)
        terms = (substitute(body, {k.name: nodes.number(i)}) for i in places)
        return self.expansion(nodes.add(*terms))

    def _of_late_sum(self, k: Node, body: Node, first: Node, last: Node) -> Expansion:
        """Σ c·kᵖ from a → ∞ to n ≥ a is its integral, plus O(c·aᵖ + c·nᵖ)."""
        check(self.holds(Comparison(first, "<=", last)))
        c, f = _apart(body, k)
        powers = PowerReader(_from(k, nodes.ONE)).powers(f)
        check(set(powers) <= {k})
        p = nodes.number(from_fmpq(powers.get(k, fmpq(0))))
        integral = "ln(n/a)" if p.value == -1 else "(n^(p + 1) - a^(p + 1))/(p + 1)"
        values = {"a": first, "n": last, "p": p}
        main = self.expansion(substitute(parsed(integral), values))
        error = self.expansion(substitute(parsed("a^p + n^p"), values))
        return self.expansion(c) * (main + error * BOUNDED)

    def _of_long_sum(self, k: Node, body: Node, first: Node, last: Node) -> Expansion:
        """Σ c·f(k) from a fixed term to n → ∞: by its formula if f is geometric, or by f's growth.

        If f ≥ 0 is eventually below 1/(k·ln(k)^1.01), the sum tends to some positive number.
        If f(k) ~ exp(r·k)·(slower scales) with r > 0, the sum is ~ f(n)/(1 − exp(−r)).
        If f(k) ~ kᵖ·(slower scales) with p > −1, it is ~ n·f(n)/(p + 1), by Karamata's theorem.
        If p = −1, the same holds one logarithm down: with f(k) ~ ln(k)^q/k and q > −1, the sum is
        ~ n·ln(n)·f(n)/(q + 1), and so on.
        """
        c, f = _apart(body, k)
        if f.kind == "^" and f.parts[1] == k and k.name not in f.parts[0].symbols:
            values = {"r": f.parts[0], "a": first, "n": last}
            return self.expansion(c * substitute(parsed("(r^a - r^(n + 1))/(1 - r)"), values))
        fixed = {name: self.curve[name] for name in f.symbols if name in self.curve}
        check(not any(value.symbols for value in fixed.values()))
        f = substitute(f, fixed)
        check(self.curve.keys().isdisjoint(f.symbols - {k.name}))  # its e or pi is no variable
        is_never_negative = _from(k, first).has_sign(f, ">=")  # and each term is defined
        far = Along({k.name: symbol("t")}).expansion(f)
        check(far.sign != 0)
        growth = far.leading_growth
        powers = dict(growth)
        if compare(growth, _SUMMABLE) < 0:
            check(is_never_negative)
            return self.expansion(c) * _positive_series(k, f, first) * NEARLY_ONE
        estimate = self.expansion(c * substitute(f, {k.name: last})) * NEARLY_ONE
        if growth and fastest(growth) == _EXP_T:
            return estimate * exactly(ONE / (ONE - value_of("exp", -powers[_EXP_T])))
        check(all(isinstance(scale, Level) for scale in powers))
        scale = self.expansion(last)  # n, then ln(n), and so on
        for depth in range(_KARAMATA_DEPTH):
            estimate = estimate * scale
            p = powers.get(Level(OF_T, depth), ZERO)
            if sign(p + 1) > 0:
                return estimate * exactly(ONE / (p + 1))
            check(sign(p + 1) == 0)
            scale = scale.ln()
        raise InvalidError


def _positive_series(k: Node, f: Node, first: Node) -> Expansion:
    """The value of Σ f(k) from `first` to ∞, of which we know only that it is a positive number.

    So it is exp(y) for an unknown y. That is named after the series, so that two series share an
    unknown only if they are written alike.
    """
    series = call("sum over", k, f, first, symbol("inf"))
    name = quote(repr(series))  # a variable's name may have no space or bracket
    return exactly(value_of("exp", variable(name)))


def _apart(body: Node, k: Node) -> tuple[Node, Node]:
    """Its factors without k, and those with k."""
    moving = [factor for factor in factors_of(body) if k.name in factor.symbols]
    return multiply(*(f for f in factors_of(body) if f not in moving)), multiply(*moving)


def _from(k: Node, first: Node) -> Region:
    return Region([k.name], [Comparison(k, ">=", first)], [k.name])


def _integer(expansion: Expansion) -> int:
    """The whole number that a ceiling or a floor eventually is."""
    if expansion.constant is None or expansion.constant.rational is None:
        raise InvalidError
    return int(expansion.constant.rational)


def _is_whole(node: Node) -> bool:
    """Of a formula in t and u."""
    return _WHOLE_PARAMETERS.shows(Comparison(node, "==", call("ceil", node)))


def _truth(holds: bool) -> Expansion:
    return exactly(ONE if holds else ZERO)
