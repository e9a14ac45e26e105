"""The one form that a formula has, whoever reads, computes, proves or prints it.

A node is inert: it is what was written. So x/x stays undefined at 0, where SymPy would make it 1.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeVar

Folded = TypeVar("Folded")

# A node's kind is a sign (+ * ^ or a relation), the name of the function that it calls, or one of
# these. Each has a space in it, so no function of a user's is one of them.
NUMBER, SYMBOL = "a number", "a symbol"
VECTOR = "a vector"  # (entry, …)
ENTRY = "an entry"  # (vector or family, index, …)
CASE = "a case"  # (condition, then, otherwise)
AND, OR = "a conjunction", "a disjunction"
MEMBER = "a membership"  # (element, set), as in A in PD(d)
SPACE = "a real space"  # (dimension, …): R, R^d or R^(d, k)
OF_MODEL = "a quantity of"  # (model, call), as in M.V(p, h, s)

# A binder's parts are its variable, the body in which that lives, and then what it ranges over:
# a first and a last value, or one collection.
LOOPS = {f"{name} over": name for name in ("sum", "prod", "max", "min")}
FOR_ALL, INTEGRAL, FUNCTION = "all over", "integral over", "a function"
BINDERS = frozenset({*LOOPS, FOR_ALL, INTEGRAL, FUNCTION, "critical"})
# E(…) and Var(…) are read as a binder is, and `verify` rewrites them as sums before all else.
MOMENTS = {"E over": "E", "Var over": "Var"}

# Each relation, and its opposite. A condition within a formula is the number 1 or 0.
RELATIONS = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}
# The relation that says the same once the two sides have changed places.
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
CONDITIONS = frozenset({*RELATIONS, AND, OR, MEMBER, FOR_ALL})
_FORMS = {NUMBER, SYMBOL, VECTOR, ENTRY, CASE, SPACE, OF_MODEL, "+", "*", "^"} | CONDITIONS
_FORMS |= BINDERS - {"critical"}


class Place(NamedTuple):
    """Where a node stands in the text that it was read from, as a slice of that text."""

    start: int
    end: int


class Type(NamedTuple):
    """What a formula stands for. `expr/types.py` works it out."""

    sort: Literal["number", "truth value", "vector", "matrix", "family"]
    shape: tuple["Node", ...] = ()  # the length of a vector; the rows and columns of a matrix
    indices: int = 0  # of a family
    entries: "Type | None" = None  # of a family


@dataclass(frozen=True, eq=False, repr=False)
class Node:
    """A formula. Two are equal if they are written alike, whatever their places and types.

    The operators build nodes, and simplify nothing:

        >>> (symbol("x") + 1) / 2
        (* (+ x 1) (^ 2 -1))
    """

    kind: str
    parts: tuple["Node", ...] = ()
    label: Any = None  # a number's value, or a symbol's name
    place: Place | None = field(default=None, kw_only=True)
    type: Type | None = field(default=None, kw_only=True)

    @property
    def is_number(self) -> bool:
        return self.kind == NUMBER

    @property
    def is_whole_number(self) -> bool:
        return self.kind == NUMBER and self.label.denominator == 1

    @property
    def is_symbol(self) -> bool:
        return self.kind == SYMBOL

    @property
    def is_call(self) -> bool:
        return self.kind not in _FORMS

    @property
    def binds(self) -> bool:
        """Whether its first part is a variable that lives in its second."""
        return self.kind in BINDERS and len(self.parts) > 1 and self.parts[0].is_symbol

    @property
    def value(self) -> Fraction:
        """Of a number."""
        value: Fraction = self.label
        return value

    @property
    def name(self) -> str:
        """Of a symbol, or of the function that is called."""
        return self.label if self.kind == SYMBOL else self.kind

    @cached_property
    def size(self) -> int:
        return 1 + sum(part.size for part in self.parts)

    @cached_property
    def symbols(self) -> frozenset[str]:
        """The names of its symbols, apart from those that a binder brings in."""
        if self.is_symbol:
            return frozenset({self.name})
        found = [part.symbols for part in self.parts]
        if self.binds:
            variable, in_body, *in_range = found
            found = [in_body - variable, *in_range]
        return frozenset[str]().union(*found)

    @cached_property
    def calls(self) -> frozenset[str]:
        """The names of the functions that it calls."""
        own = frozenset({self.kind} if self.is_call else ())
        return own.union(*(part.calls for part in self.parts))

    @cached_property
    def names(self) -> frozenset[str]:
        return self.symbols | self.calls

    def with_parts(self, *parts: "Node") -> "Node":
        return Node(self.kind, parts, self.label, place=self.place, type=self.type)

    def walk(self) -> Iterator["Node"]:
        """Itself and every node within it, the outer ones first."""
        yield self
        for part in self.parts:
            yield from part.walk()

    @cached_property
    def _hash(self) -> int:
        return hash((self.kind, self.parts, self.label))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        if self is other:
            return True
        if not isinstance(other, Node) or self._hash != other._hash:
            return False
        return (self.kind, self.label, self.parts) == (other.kind, other.label, other.parts)

    def __getstate__(self) -> dict[str, object]:
        """Without what is cached: another process hashes names in its own way."""
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    def __repr__(self) -> str:
        if self.kind in (NUMBER, SYMBOL):
            return str(self.label)
        return f"({' '.join([self.kind, *map(repr, self.parts)])})"

    def __neg__(self) -> "Node":
        return negate(self)

    def __add__(self, other: "Operand") -> "Node":
        return add(*terms_of(self), _node(other))

    def __sub__(self, other: "Operand") -> "Node":
        return self + negate(_node(other))

    def __mul__(self, other: "Operand") -> "Node":
        return multiply(*factors_of(self), _node(other))

    def __truediv__(self, other: "Operand") -> "Node":
        return self * reciprocal(_node(other))

    def __pow__(self, other: "Operand") -> "Node":
        return power(self, _node(other))


Operand = Node | Fraction | int


def _node(operand: Operand) -> Node:
    return operand if isinstance(operand, Node) else number(operand)


def number(value: Fraction | int) -> Node:
    return Node(NUMBER, (), Fraction(value))


def symbol(name: str) -> Node:
    return Node(SYMBOL, (), name)


def call(kind: str, *parts: Node) -> Node:
    return Node(kind, parts)


ZERO, ONE, MINUS_ONE, HALF = number(0), number(1), number(-1), number(Fraction(1, 2))


def add(*terms: Node) -> Node:
    return Node("+", terms) if len(terms) > 1 else terms[0] if terms else ZERO


def multiply(*factors: Node) -> Node:
    return Node("*", factors) if len(factors) > 1 else factors[0] if factors else ONE


def power(base: Node, exponent: Node) -> Node:
    return Node("^", (base, exponent))


def reciprocal(node: Node) -> Node:
    return power(node, MINUS_ONE)


def negate(node: Node) -> Node:
    return number(-node.value) if node.is_number else multiply(MINUS_ONE, *factors_of(node))


def terms_of(node: Node) -> tuple[Node, ...]:
    return node.parts if node.kind == "+" else (node,)


def factors_of(node: Node) -> tuple[Node, ...]:
    return node.parts if node.kind == "*" else (node,)


def joined(kind: str, conditions: Sequence[Node]) -> Node:
    """The AND or the OR of conditions."""
    flat = [each for part in conditions for each in (part.parts if part.kind == kind else [part])]
    return call(kind, *flat) if len(flat) > 1 else flat[0]


def opposite(truth: Node) -> Node:
    if truth.kind in RELATIONS:
        return call(RELATIONS[truth.kind], *truth.parts)
    if truth.kind in (AND, OR):
        return joined(OR if truth.kind == AND else AND, [opposite(part) for part in truth.parts])
    return call("==", truth, ZERO)


def fold(node: Node, visit: Callable[[Node, list[Folded]], Folded]) -> Folded:
    """`visit` of each node and of what its parts gave, from the leaves up."""
    return visit(node, [fold(part, visit) for part in node.parts])


@dataclass(frozen=True)
class Comparison:
    """`left relation right`, where the relation is one of < <= > >= == !=."""

    left: Node
    relation: str
    right: Node

    @cached_property
    def difference(self) -> Node:
        return add(self.left, negate(self.right))

    @property
    def truth(self) -> Node:
        if self.left.kind in CONDITIONS and (self.relation, self.right) == ("==", ONE):
            return self.left
        return call(self.relation, self.left, self.right)


@dataclass(frozen=True)
class Condition:
    """It holds when each of its links does. The link for `a or b` says that this is 1."""

    links: tuple[Comparison, ...]

    @staticmethod
    def of(truth: Node) -> "Condition":
        if truth.kind == AND:
            return Condition(tuple(k for part in truth.parts for k in Condition.of(part).links))
        if truth.kind in RELATIONS:
            left, right = truth.parts
            return Condition((Comparison(left, truth.kind, right),))
        return Condition((Comparison(truth, "==", ONE),))

    @property
    def truth(self) -> Node:
        """As one formula, which is 1 where it holds and 0 where it does not."""
        return joined(AND, [link.truth for link in self.links])

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset[str]().union(*(link.difference.names for link in self.links))
