"""The points that meet some conditions, and the range of a formula there.

Orders of growth work on formulas as they are written. The terms of terms.py would multiply out a
theorem's nested definitions, so they are asked only for the sign of a short formula.
"""

from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from functools import cache, reduce
from math import inf, prod

from boundcalc.expr.functions import FUNCTIONS
from boundcalc.expr.nodes import ONE, Comparison, Node
from boundcalc.expr.substitution import substitute
from boundcalc.expr.syntax import parse, parse_condition
from boundcalc.kernel import ranges
from boundcalc.kernel.context import ANY, SIGNS, Context, context_of
from boundcalc.kernel.ranges import REALS, Range, Signs
from boundcalc.kernel.reader import TermReader
from boundcalc.kernel.terms import InvalidError, Term, check, variable
from boundcalc.numeric.numbers import to_fmpq

_SHORT = 40  # parts of a formula that is read as a term
_MAX_EXACT_POWER, _MAX_BITS = 64, 20_000  # of an exponent, and of the ends that it raises

parsed = cache(parse)
parsed_condition = cache(parse_condition)


class UnknownSignError(InvalidError):
    """A formula has a value only where `needed` holds, and that is not evident."""

    def __init__(self, needed: Comparison) -> None:
        self.needed = needed


class Region:
    """The real values of `variables`, whole in `integers`, where `given` are defined and hold."""

    def __init__(
        self, variables: Iterable[str], given: Iterable[Comparison], integers: Iterable[str] = ()
    ) -> None:
        self.variables, self.integers = frozenset(variables), frozenset(integers)
        self.given = tuple(given)
        self._ranges: dict[Node, Range] = {}
        self._context: Context = context_of(frozenset(), self.integers, 0)
        for link in sorted(self.given, key=lambda link: link.difference.size):
            with suppress(InvalidError):  # leaving a condition out only widens the region
                term, context = self.as_term(link.difference)
                self._context = context.assuming(term, SIGNS[link.relation])

    def range(self, node: Node) -> Range:
        """Raises InvalidError, unless the formula is evidently defined throughout."""
        if node not in self._ranges:
            found = ranges.meet(self._range_from_parts(node), self._stated_range(node))
            if node.kind == "+" and len(found.signs) > 1:
                found = ranges.meet(found, ranges.of_signs(self._signs_as_a_term(node)))
            check(not found.is_empty)
            self._ranges[node] = found
        return self._ranges[node]

    def check_defined(self, *nodes: Node) -> None:
        """Raises InvalidError, unless each formula is evidently defined throughout."""
        for node in nodes:
            self.range(node)  # a formula gets a range only once its domain has been checked

    def has_sign(self, node: Node, relation: str) -> bool:
        return self.range(node).signs <= SIGNS[relation]

    def shows(self, link: Comparison) -> bool:
        """Whether the comparison is evident. Both its sides must be defined."""
        gap = ranges.plus(self.range(link.left), ranges.minus(self.range(link.right)))
        signs = {0} if link.left == link.right else gap.signs
        wanted = SIGNS[link.relation]
        if not signs <= wanted:  # exact algebra may rule out more
            signs = signs & self._signs_as_a_term(link.difference)
        return signs <= wanted

    def demand(self, condition: str, **values: Node) -> None:
        for link in instance(condition, values):
            if not self.shows(link):
                raise UnknownSignError(link)

    def inside(self, total: Node) -> "Region":
        """The region in which the body of a sum lives: its variable is one more coordinate."""
        check(total.kind == "sum over" and total.binds and len(total.parts) == 4)
        k, _, first, last = total.parts
        outside = [first, last, *(link.difference for link in self.given)]
        taken = self.variables.union(*(x.symbols for x in outside))  # with constants, such as e
        check(k.name not in taken)
        self.check_defined(first, last)
        given = (*self.given, Comparison(first, "<=", k), Comparison(k, "<=", last))
        return Region(self.variables | {k.name}, given, self.integers | {k.name})

    def as_term(self, node: Node) -> tuple[Term, Context]:
        """A formula that is known to be defined, as a term, and the context with that knowledge."""
        check(node.size <= _SHORT)
        reader = TermReader(self._context, granted=True)
        term = reader.read(node, {name: variable(name) for name in self.variables})
        check(not reader.goals)
        return term, reader.context

    def _signs_as_a_term(self, node: Node) -> Signs:
        try:
            term, context = self.as_term(node)
            return context.signs(term)
        except InvalidError:
            return ANY

    def _stated_range(self, node: Node) -> Range:
        """From the conditions that compare this very formula with a number."""
        found = REALS
        if node.is_number:
            return found
        for link in self.given:
            if link.left == node and link.right.is_number:
                gap = ranges.of_signs(SIGNS[link.relation])
                found = ranges.meet(found, ranges.plus(self.range(link.right), gap))
            if link.right == node and link.left.is_number:
                gap = ranges.minus(ranges.of_signs(SIGNS[link.relation]))
                found = ranges.meet(found, ranges.plus(self.range(link.left), gap))
        return found

    def _by_a_ratio(self, x: Node) -> Range:
        """Given 0 < a ≤ b, a positive x is at least x·a/b. So e·n/d ≥ e, given d ≤ n."""
        found = REALS
        if self.range(x).low >= 1:  # the sign of its logarithm is known already
            return found
        for link in self.given:
            if link.relation in ("<", "<="):
                a, b = link.left, link.right
            elif link.relation in (">", ">=", "=="):
                a, b = link.right, link.left
            else:
                continue
            if a.symbols & x.symbols and b.symbols & x.symbols:  # or nothing would cancel
                with suppress(InvalidError):
                    check(max(a.size, b.size) < x.size and self.has_sign(a, ">"))
                    term, context = self.as_term(x * a / b)
                    below = context.range(term)
                    found = ranges.meet(found, ranges.between(below.low, inf, below.has_low, False))
        return found

    def _range_from_parts(self, node: Node) -> Range:
        if node.is_number:
            return ranges.point(to_fmpq(node.value))
        if node.is_symbol:
            return self._context.range(self.as_term(node)[0])
        if node.kind == "sum over":
            inner = self.inside(node)
            return ranges.of_signs(SIGNS[">="]) if inner.has_sign(node.parts[1], ">=") else REALS
        check(node.kind in ("+", "*", "^", *FUNCTIONS))
        parts = [self.range(part) for part in node.parts]
        match node.kind:
            case "+":
                return reduce(ranges.plus, parts)
            case "*":
                return reduce(ranges.times, parts)
            case "^":
                return self._range_of_power(*node.parts)
            case "max":
                return reduce(_larger, parts)
            case "min":
                return ranges.minus(reduce(_larger, map(ranges.minus, parts)))
        return self._range_of_call(node)

    def _range_of_call(self, node: Node) -> Range:
        record, x = FUNCTIONS[node.kind], node.parts[0]
        check(len(node.parts) == len(record.parameters))
        values = dict(zip(record.parameters, node.parts, strict=True))
        if node.kind == "binomial":
            self.demand("0 <= k <= n", **values)
            return ranges.between(1, inf, True, False)
        self.demand(record.domain, **values)
        match node.kind:
            case "sqrt":
                return ranges.root(self.range(x), 2)
            case "ln":
                found = ranges.ln(ranges.meet(self.range(x), self._by_a_ratio(x)))
                signs = self._signs_as_a_term(x - ONE) if len(found.signs) > 1 else ANY
                return ranges.meet(found, ranges.of_signs(signs))
            case "exp":
                return ranges.exp(self.range(x))
            case "ceil":
                return ranges.whole(ranges.plus(self.range(x), ranges.between(0, 1, True, False)))
            case "floor":
                return ranges.whole(ranges.plus(self.range(x), ranges.between(-1, 0, False, True)))
            case "abs":
                size = _larger(self.range(x), ranges.minus(self.range(x)))
                return ranges.meet(size, ranges.of_signs(SIGNS[">="]))
            case "factorial" if self.shows(Comparison(x, ">=", ONE)):
                return ranges.between(1, inf, True, False)
            case "gamma":
                return ranges.between(Fraction(4, 5), inf, False, False)  # its least is 0.885…
        check(record.means)
        return self.range(substitute(parsed(record.means), values))

    def _range_of_power(self, base: Node, exponent: Node) -> Range:
        x, p = self.range(base), rational(exponent)
        if p is None or abs(p.numerator) > _MAX_EXACT_POWER:
            self.demand("x > 0", x=base)
            return ranges.exp(ranges.times(self.range(exponent), ranges.ln(x)))
        if p == 0:
            return self.range(ONE)
        if p.denominator > 1:
            self.demand("x >= 0", x=base)
            x = ranges.root(x, p.denominator)
        if p < 0:
            self.demand("x != 0", x=base)
            x = ranges.reciprocal(x)
        finite_ends = [Fraction(end) for end in (x.low, x.high) if abs(end) != inf]
        check(all(_bits(end) <= _MAX_BITS for end in finite_ends))
        return ranges.power(x, abs(p.numerator))


def instance(condition: str, values: dict[str, Node]) -> list[Comparison]:
    """The links of a condition of ours, with formulas put in for its letters."""
    if not condition:
        return []
    return [
        Comparison(substitute(link.left, values), link.relation, substitute(link.right, values))
        for link in parsed_condition(condition).links
    ]


def rational(node: Node) -> Fraction | None:
    """The value of a formula that has only numbers, sums, products and reciprocals."""
    if node.is_number:
        return node.value
    if node.kind not in ("+", "*", "^") or node.symbols:
        return None
    values = [value for value in map(rational, node.parts) if value is not None]
    if len(values) < len(node.parts):
        return None
    if node.kind == "^":
        base, exponent = values
        return 1 / base if base != 0 and exponent == -1 else None
    if node.kind == "+":
        return sum(values, Fraction(0))
    return prod(values, start=Fraction(1))


def _bits(value: Fraction) -> int:
    return value.numerator.bit_length() + value.denominator.bit_length()


def _larger(x: Range, y: Range) -> Range:
    """The range of max(x, y). Of two equal low ends, an open one wins."""
    low, lacks_low = max((x.low, not x.has_low), (y.low, not y.has_low))
    high, has_high = max((x.high, x.has_high), (y.high, y.has_high))
    return ranges.between(low, high, not lacks_low, has_high)
