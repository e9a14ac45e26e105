"""One form for formulas that are equal by linearity. It has the same value at every point.

Products are multiplied out. A sum over a range is split into one sum for each monomial, without the
factors that do not change with the index. Nothing cancels in x/x, which is 0 at 0.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import product
from typing import NamedTuple

from boundcalc.expr import nodes
from boundcalc.expr.functions import CONSTANTS, FUNCTIONS
from boundcalc.expr.nodes import ONE, ZERO, Node, Type, add, call, multiply, number, symbol
from boundcalc.expr.substitution import substitute
from boundcalc.expr.types import REAL
from boundcalc.kernel.terms import InvalidError, check

SUM = "sum over"
TRUE = call("==", ZERO, ZERO)
_MAX_MONOMIALS, _MAX_POWER, _MAX_UNROLLED = 300, 6, 4
_MIRRORED = {"<": ">", "<=": ">="}
_RANKS = {"outer": 2, "transpose": 2, "inv": 2, "I": 2}
_OF_A_MATRIX = ("det", "lambda_min", "lambda_max")

# A product of matrices, which may end in a vector. An I, an outer product or a sum stands alone.
Word = tuple[Node, ...]


class Factors(NamedTuple):
    """A monomial."""

    numbers: tuple[Node, ...] = ()  # sorted, with repeats
    word: Word = ()


Polynomial = Mapping[Factors, Fraction]


class Algebra:
    """A name that is neither in `types` nor a constant is an index, and so a whole number.

    `depth` counts the binders around a formula. Their variables are #1, #2 and so on.
    """

    def __init__(
        self, types: Mapping[str, Type], integers: frozenset[str], definite: Mapping[Node, str]
    ) -> None:
        self.types, self.integers = types, integers
        self.definite = definite  # "PD" or "PSD", for each symbol that is given to be so
        self.dimensions = {x for each in types.values() for x in (each.entries or each).shape}
        self._expansions: dict[tuple[Node, int], Polynomial] = {}
        self._forms: dict[tuple[Node, int], Node] = {}
        self._shared: dict[Node, Node] = {}  # equal forms are one object, which compares quickly

    @property
    def work(self) -> int:
        return len(self._expansions)

    def rank(self, node: Node) -> int:
        """0 for a number, 1 for a vector and 2 for a matrix."""
        if node.is_symbol:
            return len(self.types.get(node.name, REAL).shape)
        if node.kind == nodes.ENTRY and node.parts[0].is_symbol:
            entries = self.types.get(node.parts[0].name, REAL).entries  # only a family has them
            return 0 if entries is None else len(entries.shape)
        if node.kind == "*":
            ranks = [self.rank(factor) for factor in node.parts]
            if 1 in ranks:  # numbers and matrices, times a vector
                return 1
            return 2 if 2 in ranks else 0
        if node.kind == SUM:
            index, term, *_ = node.parts
            if index.name in self.types:  # it hides a name, which may be that of a vector
                term = substitute(term, {index.name: ZERO})
            return self.rank(term)
        if node.kind in ("+", "^", nodes.CASE):
            return max(map(self.rank, node.parts))
        return _RANKS.get(node.kind, 0)

    def is_index(self, name: str) -> bool:
        return name not in self.types and name not in CONSTANTS

    def is_whole(self, node: Node) -> bool:
        if node.is_symbol:
            return node.name in self.integers or self.is_index(node.name)
        if node.kind in ("+", "*"):
            return all(map(self.is_whole, node.parts))
        if node.kind == "^":
            base, exponent = node.parts
            return self.is_whole(base) and exponent.is_whole_number and exponent.value >= 0
        return node.is_whole_number or node.kind in ("ceil", "floor")

    def truth(self, node: Node, depth: int = 0) -> Node:
        """A comparison becomes t > 0, t >= 0, t == 0 or t != 0."""
        kind, parts = node.kind, node.parts
        if kind in _MIRRORED:
            left, right = parts
            return self.truth(call(_MIRRORED[kind], right, left), depth)
        if kind in nodes.RELATIONS:
            left, right = parts
            difference = self.expanded(left if right == ZERO else add(left, -right), depth)
            if kind in ("==", "!="):  # these say the same of t and of −t
                difference = _upright(difference)
            return call(kind, self.as_node(difference), ZERO)
        if kind == nodes.FOR_ALL:
            index, body, first, last = self._opened(node, depth)
            return call(kind, index, self.truth(body, depth + 1), first, last)
        if kind == nodes.MEMBER:
            if parts[1].kind == nodes.SPACE:  # the types have seen to it
                return TRUE
            return call(kind, self.normal(parts[0], depth), parts[1])
        if kind == nodes.CASE and parts[2] == ONE:  # for … if
            return self.truth(call(nodes.OR, nodes.opposite(parts[0]), parts[1]), depth)
        check(kind in (nodes.AND, nodes.OR))
        return call(kind, *(self.truth(part, depth) for part in parts))

    def normal(self, node: Node, depth: int = 0) -> Node:
        if (node, depth) not in self._forms:
            self._forms[node, depth] = self.as_node(self.expanded(node, depth))
        return self._forms[node, depth]

    def as_node(self, polynomial: Polynomial) -> Node:
        node = _as_node(polynomial)
        return self._shared.setdefault(node, node)

    def expanded(self, node: Node, depth: int = 0) -> Polynomial:
        if (node, depth) not in self._expansions:
            self._expansions[node, depth] = self._expanded(node, depth)
        return self._expansions[node, depth]

    def _expanded(self, node: Node, depth: int) -> Polynomial:
        kind, parts = node.kind, node.parts
        if node.is_number:
            return {Factors(): node.value} if node.value else {}
        if node.is_symbol:
            return self._atom(node)
        if kind == "+":
            return _total(self.expanded(part, depth) for part in parts)
        if kind == "*":
            factors = [self.expanded(part, depth) for part in parts]
            return reduce(lambda x, y: self._multilinear("*", [x, y], (), depth), factors)
        if kind == "^":
            return self._power(parts[0], parts[1], depth)
        if kind in nodes.LOOPS:
            return self._loop(node, depth)
        if kind in ("dot", "outer", "transpose", "trace"):
            return self._multilinear(kind, [self.expanded(x, depth) for x in parts], (), depth)
        if kind == nodes.ENTRY and self.rank(parts[0]):
            return self._multilinear(kind, [self.expanded(parts[0], depth)], parts[1:], depth)
        if kind in ("abs", "norm"):
            return self._homogeneous(node, depth)
        if kind == "inv":
            return self._inverse(self.expanded(parts[0], depth), depth)
        if kind == "I":
            check(parts[0] in self.dimensions)
            return self._atom(node)
        if kind == nodes.CASE:
            check(not self.rank(node))
            branches = (self.normal(part, depth) for part in parts[1:])
            return self._atom(call(kind, self.truth(parts[0], depth), *branches))
        check(kind in (nodes.ENTRY, *_OF_A_MATRIX) or kind in FUNCTIONS)
        check(kind in _OF_A_MATRIX or not any(map(self.rank, parts)))
        inner = [self.normal(part, depth) for part in parts]
        if kind in _OF_A_MATRIX and inner == [ZERO]:
            return {}
        return self._atom(call(kind, *inner))

    def _atom(self, node: Node) -> Polynomial:
        node = self._shared.setdefault(node, node)
        monomial = Factors(word=(node,)) if self.rank(node) else Factors(numbers=(node,))
        return {monomial: Fraction(1)}

    def _power(self, base: Node, exponent: Node, depth: int) -> Polynomial:
        exponent = self.normal(exponent, depth)
        is_matrix = self.rank(base) > 0
        if not exponent.is_whole_number or abs(exponent.value) > _MAX_POWER:
            check(not is_matrix)
            return self._atom(self.normal(base, depth) ** exponent)
        count = int(exponent.value)
        check(count != 0 or not is_matrix)
        if count == -1 and not is_matrix:
            if base.kind == "*":
                return self.expanded(multiply(*map(nodes.reciprocal, base.parts)), depth)
            if base.kind == "^" and base.parts[1].is_whole_number:
                return self._power(base.parts[0], -base.parts[1], depth)
            return self._reciprocal(self.expanded(base, depth), depth)
        if count < 0:
            base = call("inv", base) if is_matrix else nodes.reciprocal(base)
        copies = [base] * abs(count)
        return self.expanded(multiply(*copies), depth)

    def _reciprocal(self, x: Polynomial, depth: int) -> Polynomial:
        """1/(x·y) is 1/x·1/y, and 1/(1/x) is x."""
        if not x:  # 1/0 is 0
            return {}
        if len(x) > 1:
            return self._atom(nodes.reciprocal(self.as_node(x)))
        [((factors, _), coefficient)] = x.items()
        result: Polynomial = {Factors(): 1 / coefficient}
        for factor in factors:
            if factor.kind == "^" and factor.parts[1] == nodes.MINUS_ONE:
                result = _times(result, self.expanded(factor.parts[0], depth))
            else:
                result = _times(result, self._atom(nodes.reciprocal(factor)))
        return result

    def _inverse(self, matrix: Polynomial, depth: int) -> Polynomial:
        """inv(c·A) is inv(A)/c, and inv(I) is I."""
        if not matrix:  # inv(0) is 0
            return {}
        if len(matrix) > 1:
            return self._atom(call("inv", self.as_node(matrix)))
        [((factors, word), coefficient)] = matrix.items()
        inverse = word[0] if word[0].kind == "I" else call("inv", multiply(*word))
        scale = self._reciprocal({Factors(factors): coefficient}, depth)
        return _times(scale, self._atom(inverse))

    def _homogeneous(self, node: Node, depth: int) -> Polynomial:
        """Of abs and of every norm: ‖−x‖ is ‖x‖, and ‖c·x‖ is |c|·‖x‖."""
        x = _upright(self.expanded(node.parts[0], depth))
        others = [self.normal(part, depth) for part in node.parts[1:]]
        if not x:
            return {}
        if len(x) > 1:
            return self._atom(call(node.kind, self.as_node(x), *others))
        [((factors, word), coefficient)] = x.items()
        sizes = [call("abs", factor) for factor in factors]
        if word:
            sizes.append(call("norm", multiply(*word), *others))
        return {Factors(_sorted(sizes)): coefficient}

    def _opened(self, binder: Node, depth: int) -> tuple[Node, Node, Node, Node]:
        """Its parts, with the variable that belongs to this depth, and with whole ends."""
        check(binder.binds and len(binder.parts) == 4)
        variable, body, first, last = binder.parts
        index = symbol(f"#{depth + 1}")
        check(not binder.symbols & {index.name} and "inf" not in first.symbols | last.symbols)
        first = self.normal(first if self.is_whole(first) else call("ceil", first), depth)
        last = self.normal(last if self.is_whole(last) else call("floor", last), depth)
        return index, substitute(body, {variable.name: index}), first, last

    def _loop(self, node: Node, depth: int) -> Polynomial:
        index, body, first, last = self._opened(node, depth)
        count = self.normal(last - first + 1, depth)
        fewest = 1 if node.kind in ("max over", "min over") else -_MAX_UNROLLED
        if count.is_number and fewest <= count.value <= _MAX_UNROLLED:
            terms = [substitute(body, {index.name: first + i}) for i in range(int(count.value))]
            return self.expanded(combined(node.kind, terms), depth)
        if node.kind != SUM:
            return self._atom(call(node.kind, index, self.normal(body, depth + 1), first, last))
        found = []
        for (factors, word), coefficient in self.expanded(body, depth + 1).items():
            fixed = [factor for factor in factors if index.name not in factor.symbols]
            moving = tuple(factor for factor in factors if index.name in factor.symbols)
            if not any(index.name in letter.symbols for letter in word):
                fixed, word = [*fixed, *word], ()
            term = self.as_node({Factors(moving, word): Fraction(1)})
            total = call(SUM, index, term, first, last)
            if term == ONE:  # Σ 1 is the number of terms
                total = call("max", ZERO, count)
            outside = self.expanded(multiply(number(coefficient), *fixed), depth)
            found.append(_times(outside, self._atom(total)))
        return _total(found)

    def _multilinear(
        self, kind: str, operands: Sequence[Polynomial], indices: Sequence[Node], depth: int
    ) -> Polynomial:
        """An operation that is linear in each operand, from what it does to words."""
        found = []
        for choice in product(*(operand.items() for operand in operands)):
            factors = _sorted(factor for monomial, _ in choice for factor in monomial.numbers)
            coefficient = reduce(Fraction.__mul__, (coefficient for _, coefficient in choice))
            of_words = self._of_words(kind, [each.word for each, _ in choice], indices, depth)
            found.append(_times({Factors(factors): coefficient}, of_words))
        return _total(found)

    def _of_words(
        self, kind: str, words: Sequence[Word], indices: Sequence[Node], depth: int
    ) -> Polynomial:
        if kind == "*" and () in words:  # one of the two operands is a number
            return {Factors((), words[0] + words[1]): Fraction(1)}
        operands = [multiply(*word) for word in words]
        for i, operand in enumerate(operands):
            if operand.kind == SUM:  # the operation goes inside
                index, term, first, last = operand.parts
                inner = call(kind, *operands[:i], term, *operands[i + 1 :], *indices)
                return self.expanded(call(SUM, index, inner, first, last), depth)
        if kind == "*":
            return self._joined(words[0], words[1], depth)
        if kind == "transpose":
            return self._transposed(words[0], depth)
        if kind == "trace":
            return self._trace(words[0], depth)
        if kind == "dot":  # it is xᵀ·M·y, which is yᵀ·Mᵀ·x
            x, y = words
            return self._atom(min(self._dot(x, y, depth), self._dot(y, x, depth), key=sort_key))
        return self._atom(call(kind, *operands, *(self.normal(i, depth) for i in indices)))

    def _dot(self, left: Word, right: Word, depth: int) -> Node:
        *matrices, x = left
        moved = multiply(*(call("transpose", each) for each in reversed(matrices)), *right)
        return call("dot", x, self.normal(moved, depth))

    def _joined(self, left: Word, right: Word, depth: int) -> Polynomial:
        """The product of two words."""
        a, b = left[-1], right[0]
        if "I" in (a.kind, b.kind):
            return {Factors((), right if a.kind == "I" else left): Fraction(1)}
        if b.kind == "outer":
            return self.expanded(call("outer", multiply(*left, b.parts[0]), b.parts[1]), depth)
        if a.kind == "outer":
            (u, v), rest = a.parts, multiply(*right)
            if self.rank(rest) == 1:
                return self.expanded(multiply(call("dot", v, rest), u), depth)
            return self.expanded(call("outer", u, multiply(call("transpose", rest), v)), depth)
        for matrix, other in ((a, b), (b, a)):
            if self.definite.get(matrix) == "PD" and other == call("inv", matrix):
                identity = call("I", self.types[matrix.name].shape[0])
                return self.expanded(multiply(*left[:-1], identity, *right[1:]), depth)
        return {Factors((), left + right): Fraction(1)}

    def _transposed(self, word: Word, depth: int) -> Polynomial:
        if len(word) > 1:
            return self.expanded(multiply(*(call("transpose", a) for a in reversed(word))), depth)
        [a] = word
        if a.kind == "inv":
            return self.expanded(call("inv", call("transpose", *a.parts)), depth)
        if a.kind == "outer":
            u, v = a.parts
            return self._atom(call("outer", v, u))
        if a.kind == "transpose":
            return self._atom(a.parts[0])
        is_symmetric = a.kind == "I" or a in self.definite
        return self._atom(a if is_symmetric else call("transpose", a))

    def _trace(self, word: Word, depth: int) -> Polynomial:
        """tr(I(d)) is d, and tr(u·vᵀ) is uᵀv. And tr(A·B) = tr(B·A), and tr(Aᵀ) = tr(A)."""
        if word[0].kind == "I":
            return self.expanded(word[0].parts[0], depth)
        if word[0].kind == "outer":
            return self.expanded(call("dot", *word[0].parts), depth)
        transposed = nodes.factors_of(self.as_node(self._transposed(word, depth)))
        with_the_same_trace = [*_rotations(word), *_rotations(transposed)]
        return self._atom(call("trace", min(with_the_same_trace, key=sort_key)))


def _rotations(word: Word) -> list[Node]:
    """Of A·B·C they are A·B·C, B·C·A and C·A·B."""
    return [multiply(*word[i:], *word[:i]) for i in range(len(word))]


def combined(kind: str, terms: Sequence[Node]) -> Node:
    """The terms, joined as a loop of this kind joins them."""
    if kind == SUM:
        return add(*terms)
    if kind == "prod over":
        return multiply(*terms)
    return call(nodes.LOOPS[kind], *terms) if len(terms) > 1 else terms[0]


def _as_node(polynomial: Polynomial) -> Node:
    terms = []
    for monomial in sorted(polynomial, key=_order):
        coefficient = [] if polynomial[monomial] == 1 else [number(polynomial[monomial])]
        powers = [x if k == 1 else x**k for x, k in Counter(monomial.numbers).items()]
        terms.append(multiply(*coefficient, *powers, *monomial.word))
    return add(*terms)


@lru_cache(maxsize=20_000)
def sort_key(node: Node) -> str:
    return f"({node.kind} {' '.join(map(sort_key, node.parts))})" if node.parts else f" {node!r}"


def _order(monomial: Factors) -> tuple[bool, list[str], list[str]]:
    numbers, word = ([sort_key(factor) for factor in factors] for factors in monomial)
    return not (numbers or word), word, numbers


def _sorted(factors: Iterable[Node]) -> tuple[Node, ...]:
    return tuple(sorted(factors, key=sort_key))


def _upright(x: Polynomial) -> Polynomial:
    """x or −x, whichever starts with a positive coefficient."""
    first = min(x, key=_order, default=None)
    if first is None or x[first] > 0:
        return x
    return {monomial: -coefficient for monomial, coefficient in x.items()}


def _total(polynomials: Iterable[Polynomial]) -> Polynomial:
    total: dict[Factors, Fraction] = {}
    for polynomial in polynomials:
        for monomial, coefficient in polynomial.items():
            total[monomial] = total[monomial] + coefficient if monomial in total else coefficient
        if len(total) > _MAX_MONOMIALS:
            raise InvalidError
    return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}


def _times(x: Polynomial, y: Polynomial) -> Polynomial:
    """At most one of the two is a vector or a matrix."""
    return _total(
        {Factors(_sorted(a.numbers + b.numbers), a.word + b.word): x[a] * y[b] for b in y}
        for a in x
    )
