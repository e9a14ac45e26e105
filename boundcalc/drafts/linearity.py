"""A formula of a draft as arithmetic on real quantities.

Sums, integrals, expectations and inner products are multiplied out, and what is left under each is
put in one form. Then the prover can take each as a variable, and sees which are the same.
"""

from boundcalc.drafts import conventions, forms
from boundcalc.drafts.conventions import Assumed
from boundcalc.drafts.forms import NORM, OPERATORS, TRANSPOSE, latex_of, letter_of, quantities_in
from boundcalc.drafts.operator_forms import SETTLED, Operators, bound_by, shape_of
from boundcalc.drafts.polynomials import Polynomial, node_of, polynomial_of
from boundcalc.drafts.vector_forms import Vectors
from boundcalc.expr.nodes import ONE, Node, call, factors_of, number, power, symbol
from boundcalc.expr.substitution import replaced


class Linearity:
    def __init__(self, link: Node, expand: bool) -> None:
        self.assumed = Assumed()
        self._operators = Operators(link, self.flat, self.assumed)
        self.vectors = Vectors(self.flat, self._operators, self.assumed, expand)
        self._flats: dict[Node, Node] = {}

    def flat(self, node: Node) -> Node:
        """The arithmetic stays as it was written, and each quantity in it gets its one form."""
        if node.parts and node not in self._flats:
            self._flats[node] = self._flattened(node)
        return self._flats.get(node, node)

    def _polynomial(self, flat: Node) -> Polynomial:
        return polynomial_of(flat, self.assumed)

    def _flattened(self, node: Node) -> Node:
        if forms.kind_of(node):
            parts = (self._polynomial(self.flat(p)).node() if p.parts else p for p in node.parts)
            return node.with_parts(*parts)
        if node.kind in OPERATORS:
            node = self._operators.with_own_index(node)
            return self._operators.applied(node, self._polynomial(self.flat(node.parts[1]))).node()
        if node.kind == forms.DOT:
            return self.vectors.inner(*node.parts)
        if node.kind == NORM:
            return self.vectors.norm(*node.parts)
        if any(factor.kind == TRANSPOSE for factor in factors_of(node)):
            return self.vectors.with_transposes(node)
        if node.kind == "^" and (squares := self._power_of_a_square(*node.parts)) is not None:
            return squares
        if node.kind == "*" and sum(not _commutes(factor) for factor in node.parts) > 1:
            self.assumed.add("the factors of each product are numbers, or commute")
        return node.with_parts(*map(self.flat, node.parts))

    def _power_of_a_square(self, base: Node, exponent: Node) -> Node | None:
        if base.kind != NORM or not exponent.is_whole_number or exponent.value % 2:
            return None
        square, half = self.vectors.square(*base.parts), number(exponent.value / 2)
        return square if square is None or half == ONE else power(square, half)

    def termwise(self, statement: Node) -> Node | None:
        """The same about one term, if both sides stand under one operator, which keeps order."""
        left = self._polynomial(statement.parts[0])
        gap = left - self._polynomial(statement.parts[1])
        under = {factor for m in gap.terms for factor, _ in m if factor.kind in OPERATORS}
        if len({(each.kind, shape_of(each)) for each in under}) != 1 or statement.kind in "<>":
            return None
        operator = min(under, key=latex_of)
        if operator.kind == forms.INTEGRAL and statement.kind != "==":
            self.assumed.add("no integral runs backwards or has a signed measure")
        weights, sides = [], ([Polynomial()], [Polynomial()])
        for monomial, coefficient in gap.ordered():
            own = [(factor, exponent) for factor, exponent in monomial if factor in under]
            weight = monomial.difference(own)
            if not self._operators.is_constant(node_of(weight), operator):
                return None
            term = Polynomial([(weight, coefficient if monomial in left.terms else -coefficient)])
            if [exponent for _, exponent in own] == [1]:
                weights.append(Polynomial([(weight, coefficient)]))
                term *= self._polynomial(_body(own[0][0]))
            elif own or operator.kind != forms.EXPECTATION:
                return None
            sides[monomial not in left.terms].append(term)
        # c·sup X ≤ c·sup Y follows from cX ≤ cY, for c of either sign. No other sum of them does.
        if operator.kind not in forms.LINEAR and (
            len(weights) != 2 or Polynomial.total(weights).terms
        ):
            return None
        return call(statement.kind, *(Polynomial.total(side).node() for side in sides))


def _body(operator: Node) -> Node:
    """With its index free. Each operator of one shape gives that the same name."""
    _, body, *bound = operator.parts
    if len(bound_by(operator)) == 1 and bound[0].name.startswith(SETTLED):
        taken = sum(name.startswith(r"\jmath") for name in operator.symbols)
        return replaced(body, bound[0], symbol(r"\jmath" + "'" * taken))
    return body


def _commutes(factor: Node) -> bool:
    if factor.is_symbol and forms.is_matrix(factor):
        return False
    numbers = conventions.POSITIVE - conventions.MATRICES
    return all(conventions.is_scalar(q) or letter_of(q) in numbers for q in quantities_in(factor))
