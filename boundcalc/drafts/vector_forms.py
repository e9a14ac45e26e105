"""Norms, inner products and products with transposes, as real quantities."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from boundcalc.drafts import forms
from boundcalc.drafts.conventions import IDENTITIES, Assumed, is_scalar
from boundcalc.drafts.forms import BLANK, DOT, EUCLIDEAN, HOLE, NORM, TRANSPOSE, latex_of
from boundcalc.drafts.operator_forms import Operators
from boundcalc.drafts.polynomials import (
    MAX_MONOMIALS,
    Polynomial,
    TooManyMonomialsError,
    ordered,
    polynomial_of,
)
from boundcalc.expr.nodes import HALF, ONE, ZERO, Node, call, multiply, number, power

Word = tuple[tuple[Node, bool], ...]  # matrices and vectors in order, and which are transposed
Combination = Mapping[Word, Polynomial]  # of words, with numbers as their weights


class _VectorTerm(NamedTuple):
    scalars: tuple[Node, ...]
    word: Word
    sums: tuple[Node, ...] = ()  # that it stands under, the outermost first

    def times(self, other: "_VectorTerm") -> "_VectorTerm":
        return _VectorTerm(
            self.scalars + other.scalars, self.word + other.word, self.sums + other.sums
        )

    @property
    def transposed(self) -> "_VectorTerm":
        return self._replace(word=_transposed(self.word))


class Vectors:
    """With `expand`, ‖a + b‖² is multiplied out. Without it, a + b stays one vector."""

    def __init__(
        self, flat: Callable[[Node], Node], operators: Operators, assumed: Assumed, expand: bool
    ) -> None:
        self._flat, self._operators, self._assumed, self._expand = flat, operators, assumed, expand
        self.norms: dict[Node, Combination] = {}  # each norm that was made, and the vector in it

    def norm(self, vector: Node, index: Node) -> Node:
        if forms.is_weight(index) and (square := self.square(vector, index)) is not None:
            return power(square, HALF)
        scale, unit, combination = self._one_vector(vector)
        quantity = call(NORM, unit, self._flat(self._index(index)))
        self.norms[quantity] = combination
        if len(scale.terms) == 1:
            [(monomial, coefficient)] = scale.terms.items()
            if all(self._assumed.is_nonnegative(factor) for factor, _ in ordered(monomial)):
                size = Polynomial([(monomial, abs(coefficient))]).node()
                return quantity if size == ONE else multiply(size, quantity)
        return multiply(call("abs", scale.node()), quantity) if scale.terms else ZERO

    def square(self, vector: Node, index: Node) -> Node | None:
        """The square of a norm as an inner product, where it is to be one."""
        if not (self._expand and self._is_column(vector)):
            return None
        if self._index(index) == EUCLIDEAN:
            return self.inner(vector, vector)
        if forms.is_weight(index):
            self._assumed.add(rf"$\|x\|_{{{latex_of(index)}}}^2 = x^\top {latex_of(index)} x$")
            return self.inner(vector, multiply(index, vector))
        return None

    def inner(self, left: Node, right: Node) -> Node:
        if not self._expand:
            (a, one, _), (b, other, _) = self._one_vector(left), self._one_vector(right)
            return (a * b * self._dot(((one, True), (other, False)))).node()
        lefts, rights = list(self._terms(left)), list(self._terms(right))
        terms = _products([each.transposed for each in lefts], rights)
        parts = (
            self._weighted(term, self._dot(self._without_identity(term.word))) for term in terms
        )
        return Polynomial.total(parts).node()

    def with_transposes(self, product: Node) -> Node:
        """xᵀAy is an inner product. Any other product keeps the order of its factors."""
        factors = _factors(product)
        start = next(at for at, factor in enumerate(factors) if factor.kind == TRANSPOSE)
        row, after = factors[start].parts[0], factors[start + 1 :]
        ends = (at + 1 for at in _vectors_among(after) if self._is_column(after[at]))
        if self._is_column(row) and (end := next(ends, 0)):
            inner, others = self.inner(row, multiply(*after[:end])), factors[:start] + after[end:]
            return multiply(self._flat(multiply(*others)), inner) if others else inner
        return _sum_of(self._combination(product)).node()

    def may_be_of_matrices(self, dot: Node) -> bool:
        return not any(map(self._is_column, dot.parts))

    def _index(self, index: Node) -> Node:
        if index == BLANK and self._expand:
            self._assumed.add(r"$\|\cdot\|$ is the Euclidean norm")
            return EUCLIDEAN
        return index

    def _terms(self, node: Node) -> Iterator[_VectorTerm]:
        if node.kind == "+":
            for part in node.parts:
                yield from self._terms(part)
        elif node.kind == "*":
            yield from self._product_terms(_factors(node))
        elif node.kind == TRANSPOSE:
            yield from (term.transposed for term in self._terms(node.parts[0]))
        elif node.kind == forms.SUM and (own := self._operators.with_own_index(node)) != node:
            yield from (term._replace(sums=(own, *term.sums)) for term in self._terms(own.parts[1]))
        elif node != ZERO:
            yield _VectorTerm((), ((self._flat(node), False),))

    def _product_terms(self, factors: list[Node]) -> list[_VectorTerm]:
        vectors = _vectors_among(factors)
        scalars = tuple(factor for at, factor in enumerate(factors) if at not in vectors)
        for letter in sorted(set(map(forms.letter_of, forms.quantities_in(multiply(*scalars))))):
            if letter:
                self._assumed.add(f"${letter}$ is a number")
        terms = [_VectorTerm(scalars, ())]
        for at in vectors:
            terms = _products(terms, list(self._terms(factors[at])))
        return terms

    def _weighted(self, term: _VectorTerm, value: Polynomial) -> Polynomial:
        """The value in the place of the term's word."""
        for scalar in term.scalars:
            value *= polynomial_of(self._flat(scalar), self._assumed)
        for operator in reversed(term.sums):
            value = self._operators.applied(operator, value)
        return value

    def _combination(self, node: Node) -> Combination:
        weights: dict[Word, Polynomial] = {}
        for term in self._terms(node):
            word, weight = self._without_identity(term.word), Polynomial.constant(1)
            if term.sums:  # the whole sum is one vector
                word = ((self._weighted(term, Polynomial.of(_node_of(word))).node(), False),)
            else:
                weight = self._weighted(term, weight)
            weights[word] = weights.get(word, Polynomial()) + weight
        words = sorted(weights, key=lambda word: latex_of(_node_of(word)))
        return {word: weights[word] for word in words if weights[word].terms}

    def _one_vector(self, node: Node) -> tuple[Polynomial, Node, Combination]:
        """As a number times a vector, which is the same for a − b as for b − a."""
        if not (combination := self._combination(node)):
            return Polynomial(), ZERO, {}
        (word, weight), *others = combination.items()
        if not others:
            return weight, _node_of(word), {word: Polynomial.constant(1)}
        sign = Polynomial.constant(1 if weight.ordered()[0][1] > 0 else -1)
        combination = {word: weight * sign for word, weight in combination.items()}
        return sign, _sum_of(combination).node(), combination

    def _without_identity(self, word: Word) -> Word:
        kept = tuple(each for each in word if latex_of(each[0]) not in IDENTITIES)
        if kept and kept != word:
            self._assumed.add("$I$ is the identity")
        return kept or word

    def _dot(self, word: Word) -> Polynomial:
        """The word is a number, and so is its own transpose."""
        word = min(word, _transposed(word), key=lambda each: latex_of(_node_of(each)))
        half = (len(word) + 1) // 2
        left, right = _node_of(_transposed(word[:half])), _node_of(word[half:])
        is_square = left == right and not forms.is_matrix(word[-1][0])
        value = (
            power(call(NORM, left, EUCLIDEAN), number(2)) if is_square else call(DOT, left, right)
        )
        return polynomial_of(value, self._assumed)

    def _is_column(self, node: Node) -> bool:
        ends = [term.word[-1] for term in self._terms(node) if term.word]
        return bool(ends) and not any(is_row or forms.is_matrix(last) for last, is_row in ends)


def _vectors_among(factors: list[Node]) -> list[int]:
    r"""If all look like numbers, it is the last that can be a vector, as in \eta\beta."""
    if places := [at for at, factor in enumerate(factors) if not is_scalar(factor)]:
        return places
    return [
        at for at, f in enumerate(factors) if f.kind not in ("^", NORM, DOT) and not f.is_number
    ][-1:]


def _products(lefts: list[_VectorTerm], rights: list[_VectorTerm]) -> list[_VectorTerm]:
    if len(lefts) * len(rights) > MAX_MONOMIALS:
        raise TooManyMonomialsError
    return [left.times(right) for left in lefts for right in rights]


def _factors(node: Node) -> list[Node]:
    return [each for part in node.parts for each in _factors(part)] if node.kind == "*" else [node]


def _transposed(word: Word) -> Word:
    return tuple((factor, not is_transposed) for factor, is_transposed in reversed(word))


def _sum_of(combination: Combination) -> Polynomial:
    return Polynomial.total(w * Polynomial.of(_node_of(word)) for word, w in combination.items())


def _node_of(word: Word) -> Node:
    if len(word) == 1 and not word[0][1]:
        return word[0][0]
    shown = []
    for factor, is_transposed in word:
        hole = f"({HOLE})" if factor.kind == "+" else HOLE
        shown.append(rf"{{{hole}}}^\top" if is_transposed else hole)
    return forms.unknown(" ".join(shown), *(factor for factor, _ in word))
