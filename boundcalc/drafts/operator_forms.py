"""Sums, integrals, expectations and suprema, with what is constant taken out of them."""

from collections.abc import Callable
from fractions import Fraction

from boundcalc.drafts import forms
from boundcalc.drafts.conventions import Assumed, is_parameter
from boundcalc.drafts.forms import (
    BLANK,
    EXPECTATION,
    OPERATORS,
    RANGE,
    SUM,
    latex_of,
    letters_in,
    quantities_in,
    stem,
)
from boundcalc.drafts.polynomials import Polynomial, RaisedFactors, node_of, ordered, polynomial_of
from boundcalc.expr import nodes
from boundcalc.expr.nodes import Node, add, call, symbol
from boundcalc.expr.substitution import replaced

_MAX_SHIFT = 2
# How an index is named while it is moved about, and in the end. No author's letter is so named.
_MOVING, SETTLED = "j_{", "i_{"
_PLAIN_INDICES = frozenset("ijkl")


def bound_by(operator: Node) -> set[str]:
    return {stem(each.name) for each in operator.parts[2:]}


def shape_of(operator: Node) -> Node:
    """Its sign and its range. A letter that could not be renamed, as in E_P, is part of that."""
    binder, _, *bound = operator.parts
    return replaced(binder, bound[0], BLANK) if len(bound) == 1 and _is_own(bound[0]) else binder


def _is_own(index: Node) -> bool:
    return index.name.startswith((_MOVING, SETTLED))


def _has_no_range(operator: Node) -> bool:
    r"""In \sum_s and \sum_a, only the letter says what is summed over."""
    binder, _, *bound = operator.parts
    is_bare = len(bound) == 1 and binder.parts == tuple(bound)
    return is_bare and operator.kind != EXPECTATION and not _is_own(bound[0])


def _looks_whole(end: Polynomial) -> bool:
    """Such as n - 1 and 2mn, but not n/2."""
    factors = [each for monomial in end.terms for each in monomial]
    return all(coefficient.denominator == 1 for coefficient in end.terms.values()) and all(
        exponent > 0
        and exponent.denominator == 1
        and (forms.is_quantity(factor) or factor.kind in ("floor", "ceil"))
        for factor, exponent in factors
    )


class Operators:
    def __init__(self, link: Node, flat: Callable[[Node], Node], assumed: Assumed) -> None:
        self._flat, self._assumed = flat, assumed
        self._not_random = _not_random(link)
        self._indices = 0
        bare = {n.parts[2].name for n in link.walk() if n.kind in OPERATORS and _has_no_range(n)}
        self._of_one_range = bare if len(bare) == 1 else bare & _PLAIN_INDICES
        if len(self._of_one_range) > 1:
            assumed.add(f"${', '.join(sorted(self._of_one_range))}$ run over the same set")

    def with_own_index(self, operator: Node) -> Node:
        """So that it can be moved past any other. Only a plain letter can be renamed."""
        binder, _, *bound = operator.parts
        if operator.kind == EXPECTATION or len(bound) != 1:
            return operator
        [index] = bound
        has_a_variant = any(stem(name) == index.name for name in operator.symbols - {index.name})
        has_ends = binder.kind == RANGE or operator.kind == forms.INTEGRAL
        is_in_an_end = has_ends and sum(index in part.walk() for part in binder.parts) > 1
        names_the_range = _has_no_range(operator) and index.name not in self._of_one_range
        if has_a_variant or is_in_an_end or names_the_range:
            return operator
        self._indices += 1
        return replaced(operator, index, symbol(f"{_MOVING}{self._indices}}}"))

    def applied(self, operator: Node, body: Polynomial) -> Polynomial:
        """The operator of this node, on another body."""
        if operator.kind not in forms.LINEAR:
            return self._extremum(operator, body)
        if len(body.terms) > 1 and r"\infty" in latex_of(operator.parts[0]):
            self._assumed.add("each series and integral converges")
        parts = []
        for monomial, coefficient in body.ordered():
            outside = frozenset(f for f in ordered(monomial) if self.is_constant(f[0], operator))
            inside = self._linear(operator, monomial - outside)
            parts.append(Polynomial([(outside, coefficient)]) * inside)
        return Polynomial.total(parts)

    def is_constant(self, factor: Node, operator: Node) -> bool:
        bound = bound_by(operator)
        if operator.kind != EXPECTATION and bound:
            return bound.isdisjoint(letters_in(factor))
        if factor.kind == operator.kind and factor.parts[0] == self._flat(operator.parts[0]):
            return True
        quantities = set(quantities_in(factor))
        if not all(q in self._not_random and bound.isdisjoint(letters_in(q)) for q in quantities):
            return False
        for latex in sorted(map(latex_of, quantities)):
            self._assumed.add(
                f"${latex}$ is {'not random' if operator.kind == EXPECTATION else 'constant'}"
            )
        return True

    def _polynomial(self, node: Node) -> Polynomial:
        return polynomial_of(node, self._assumed)

    def _linear(self, operator: Node, monomial: RaisedFactors) -> Polynomial:
        binder = self._flat(operator.parts[0])
        if not monomial and operator.kind == EXPECTATION:
            return Polynomial.constant(1)
        if not monomial and binder.kind == forms.OVER_A_SET:
            return Polynomial.of(forms.size_of(binder.parts[1]))
        if exchanged := self._exchanged(operator, node_of(monomial)):
            return exchanged
        if binder.kind != RANGE or r"\infty" in latex_of(binder):
            return self._quantity(operator, binder, node_of(monomial))
        _, first, last = binder.parts
        for end in (first, last):
            if not _looks_whole(self._polynomial(end)):
                self._assumed.add(f"${latex_of(end)}$ is a whole number")
        if not monomial:
            if first != nodes.ONE:
                self._assumed.add("no sum ends before it starts")
            return (self._polynomial(last) - self._polynomial(first)).plus(1)
        if all(each.is_symbol for each in quantities_in(add(node_of(monomial), first, last))):
            # It has no unknown in it, so the prover can take it as the sum that it is.
            _, term, index = self._quantity(operator, binder, node_of(monomial)).node().parts
            return Polynomial.of(call("sum over", index, term, first, last))
        is_innermost = not any(each.kind in OPERATORS for each in node_of(monomial).walk())
        are_unknowns = all(e > 0 and forms.is_quantity(f) and f.parts for f, e in monomial)
        if is_innermost and are_unknowns:
            return self._sequence_sum(operator, binder, node_of(monomial))
        return self._quantity(operator, binder, node_of(monomial))

    def _sequence_sum(self, operator: Node, binder: Node, term: Node) -> Polynomial:
        """A sum from 1 to a plain end, and the terms beside it. So x_t − x_{t+1} telescopes."""
        index, first, last = binder.parts

        def at(value: Polynomial) -> Polynomial:
            return self._polynomial(self._flat(replaced(term, index, value.node())))

        def plainness(shift: int) -> tuple[int, bool, str]:
            latex = latex_of(moved[shift].node())
            return len(latex), "-" in latex, latex

        moved = {n: at(Polynomial.of(index).plus(n)) for n in range(-_MAX_SHIFT, _MAX_SHIFT + 1)}
        shift = min(moved, key=plainness)
        before, end = self._polynomial(first).plus(-shift - 1), self._polynomial(last).plus(-shift)
        is_near = all(
            n.denominator == 1 and abs(n) <= _MAX_SHIFT + 1 for n in (before.offset, end.offset)
        )
        if len(moved[shift].terms) != 1 or not is_near:
            return self._quantity(operator, binder, term)

        def beyond(limit: Polynomial) -> Polynomial:
            """What a sum up to this limit has beyond one up to the limit's plain part."""
            if limit.offset:
                self._assumed.add("no sum ends before it starts")
            more = (at(limit.plus(shift - n)) for n in range(int(limit.offset)))
            fewer = (at(limit.plus(shift + n + 1)) for n in range(-int(limit.offset)))
            return Polynomial.total(more) - Polynomial.total(fewer)

        low, high = before.plus(-before.offset), end.plus(-end.offset)
        plain = call(RANGE, index, low.plus(1).node(), high.node())
        is_empty = low.terms == high.terms
        middle = Polynomial() if is_empty else self._quantity(operator, plain, moved[shift].node())
        return middle + beyond(end) - beyond(before)

    def _exchanged(self, outer: Node, inner: Node) -> Polynomial | None:
        """Of two operators that may be exchanged, the same one is always put outside."""
        if outer.kind != SUM or inner.kind not in (SUM, EXPECTATION):
            return None
        inner = self.with_own_index(inner)
        for one, other in ((outer, inner), (inner, outer)):
            if bound_by(one) & letters_in(other.parts[0]) or (
                one.kind == SUM and not bound_by(one)
            ):
                return None
        if inner.kind == SUM and latex_of(self._flat(shape_of(outer))) <= latex_of(shape_of(inner)):
            return None
        if r"\infty" in latex_of(outer.parts[0]) + latex_of(inner.parts[0]):
            self._assumed.add("each series converges absolutely")
        if inner.kind == EXPECTATION:  # a sum may end at a stopping time
            for part in outer.parts[0].parts:
                for limit in quantities_in(part):
                    if bound_by(outer).isdisjoint(letters_in(limit)) and letters_in(limit):
                        self._assumed.add(f"${latex_of(limit)}$ is not random")
        return self.applied(inner, self.applied(outer, self._polynomial(inner.parts[1])))

    def _extremum(self, operator: Node, body: Polynomial) -> Polynomial:
        """Constant terms come out, and so do the positive factors that all other terms share."""
        binder = self._flat(operator.parts[0])
        varying = Polynomial(
            (monomial, coefficient)
            for monomial, coefficient in body.ordered()
            if not all(self.is_constant(factor, operator) for factor, _ in ordered(monomial))
        )
        if not varying.terms:
            return self._quantity(operator, binder, body.node())
        shared = frozenset(
            (factor, exponent)
            for factor, exponent in ordered(frozenset.intersection(*varying.terms))
            if self.is_constant(factor, operator) and self._assumed.is_nonnegative(factor)
        )
        scale: Fraction = max(map(abs, varying.terms.values()))
        inner = Polynomial((m - shared, c / scale) for m, c in varying.terms.items())
        extremum = self._quantity(operator, binder, inner.node())
        return body - varying + Polynomial([(shared, scale)]) * extremum

    def _quantity(self, operator: Node, binder: Node, body: Node) -> Polynomial:
        """An index is named by how many operators lie within, so that its letter does not count."""
        bound = operator.parts[2:]
        if len(bound) == 1 and bound[0].name.startswith(_MOVING):
            depth = 1 + sum(each.kind in (*OPERATORS, *nodes.LOOPS) for each in body.walk())
            index = symbol(f"{SETTLED}{depth}}}")
            body = self._polynomial(self._reordered(replaced(body, bound[0], index))).node()
            binder, bound = replaced(binder, bound[0], index), (index,)
        return Polynomial.of(call(operator.kind, binder, body, *bound))

    def _reordered(self, node: Node) -> Node:
        """The order of terms follows their letters, so a new letter may change it."""
        parts = [self._reordered(part) for part in node.parts]
        if node.kind == forms.DOT:
            parts.sort(key=latex_of)
        elif forms.kind_of(node):
            parts = [self._polynomial(part).node() if part.parts else part for part in parts]
        return node.with_parts(*parts) if parts else node


def _not_random(link: Node) -> frozenset[Node]:
    """The usual parameters, and what also stands outside every expectation. But an author who
    takes the expectation of nothing else means one of them to be random."""
    outside = {each for each in quantities_in(link) if each.kind not in OPERATORS}
    fixed = outside | {each for each in link.walk() if is_parameter(each)}
    bodies = [set(quantities_in(each.parts[1])) for each in link.walk() if each.kind == EXPECTATION]
    return frozenset(fixed.difference(*(body for body in bodies if body <= fixed)))
