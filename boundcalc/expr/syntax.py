"""Plain text to nodes, by a parser of our own: no formula is ever run as Python.

The words if, else, for, in, and, or and not are keywords only where a name could not stand, since
format 1 of theorem files lets a symbol have such a name.
"""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from boundcalc.expr import nodes
from boundcalc.expr.lexing import END, NAME, RAISED, Tokens, canonical_name
from boundcalc.expr.nodes import (
    HALF,
    ONE,
    ZERO,
    Condition,
    Node,
    Place,
    add,
    call,
    joined,
    multiply,
    negate,
    number,
    power,
    reciprocal,
    symbol,
)
from boundcalc.numeric.numbers import DECIMAL, to_fraction

MAX_VECTOR = 1000
MAX_CLAUSES = 8

_AFTER_A_CONDITION = (END, ")", "and", "or", "else", "for")
# X ≲ Y is X <= O(Y).
_UP_TO_A_CONSTANT = {"≲": ("<=", "O"), "≳": (">=", "Omega"), "≍": ("==", "Theta")}
_INFINITY = symbol("inf")
_BINDER_OF = {name: kind for kind, name in (nodes.LOOPS | nodes.MOMENTS).items()} | {
    "integral": nodes.INTEGRAL
}
# What stands for a term that `if` leaves out.
_LEFT_OUT = {"sum over": ZERO, "prod over": ONE, nodes.FOR_ALL: ONE}
# The functions whose count of arguments does not tell a comma in a number from one in a list.
_FEWEST_ARGUMENTS = {"min": 2, "max": 2, "log": 1}


@lru_cache(maxsize=4096)
def parse(text: str) -> Node:
    parser = _Parser(text)
    expression = parser.expression()
    parser.expect(END)
    return expression


@lru_cache(maxsize=4096)
def parse_condition(text: str, owners: tuple[str, ...] = ()) -> Condition:
    parser = _Parser(text, owners)
    truth = parser.quantified()
    parser.expect(END)
    return Condition.of(truth)


class _Clause(NamedTuple):
    """`for k in 1..n if k > 2`."""

    variable: Node
    over: list[Node]
    condition: Node | None


class _Parser(Tokens):
    """Recursive descent, with the usual precedence: -x^2 is -(x^2), and 2^3^2 is 2^9."""

    def placed(self, node: Node, first_token: int) -> Node:
        place = Place(self.spans[first_token][0], self.spans[self.position - 1][1])
        return Node(node.kind, node.parts, node.label, place=place)

    def quantified(self) -> Node:
        truth = self.disjunction()
        return self.bound(nodes.FOR_ALL, truth) if self.token == "for" else truth

    def disjunction(self) -> Node:
        parts = [self.conjunction()]
        while self.take("or"):
            parts.append(self.conjunction())
        return joined(nodes.OR, parts)

    def conjunction(self) -> Node:
        parts = [self.negation()]
        while self.take("and"):
            parts.append(self.negation())
        return joined(nodes.AND, parts)

    def negation(self) -> Node:
        self.deeper()
        is_keyword = re.match(r"[\w.√]", self.following) or self.opens_a_condition(1)
        if is_keyword and self.take("not"):
            truth = nodes.opposite(self.negation())
        elif self.opens_a_condition(0) and self.take("("):
            truth = self.quantified()
            self.expect(")")
        else:
            truth = self.chain()
        self.depth -= 1
        return truth

    def opens_a_condition(self, ahead: int) -> bool:
        """Whether a bracket there holds a whole condition, and not the start of one side."""
        return self.after_bracket(self.position + ahead) in _AFTER_A_CONDITION

    def chain(self) -> Node:
        """Such as 0 < x <= 1, or a, b >= 0."""
        firsts = self.listed(self.sum(), self.sum, fewest_items=1)
        if self.take("in"):
            is_member = self.collection()
            return joined(nodes.AND, [is_member(each) for each in firsts])
        sides, signs = [firsts], []
        while sign := self.take(*nodes.RELATIONS, *_UP_TO_A_CONSTANT):
            signs.append(sign)
            sides.append([self.sum()])
        if not signs and self.token in _AFTER_A_CONDITION:
            raise self.error("a condition needs one of " + " ".join(nodes.RELATIONS))
        if not signs:
            raise self.unexpected()
        if self.token == ",":
            raise self.unexpected(
                "; 0 < a, b < 1 may mean 0 < a and b < 1, or 0 < a < 1 and 0 < b < 1, so write and"
            )
        links = [
            _compared(left, sign, right)
            for (lefts, [right]), sign in zip(pairwise(sides), signs, strict=True)
            for left in lefts
        ]
        return joined(nodes.AND, links)

    def collection(self) -> Callable[[Node], Node]:
        """What follows `in` in a condition, as the test of an element."""
        if opening := self.take("(", "["):
            return self.interval(opening)
        if self.take("R", "ℝ"):
            space = call(nodes.SPACE, *self.dimensions())
            return lambda x: call(nodes.MEMBER, x, space)
        first = self.sum()
        if not self.take(".."):
            return lambda x: call(nodes.MEMBER, x, first)
        within = _between(first, "<=", "<=", self.sum())
        return lambda x: joined(nodes.AND, [within(x), call("==", call("floor", x), x)])

    def interval(self, opening: str) -> Callable[[Node], Node]:
        low = self.sum()
        self.expect(",")
        high = self.sum()
        if not (closing := self.take(")", "]")):
            raise self.unexpected("; an interval has two ends, as in (0, 1]")
        return _between(low, "<" if opening == "(" else "<=", "<" if closing == ")" else "<=", high)

    def dimensions(self) -> list[Node]:
        if not self.take("^"):
            return []
        if not self.take("("):
            return [self.atom()]
        sizes = self.listed(self.sum(), self.sum)
        self.expect(")")
        return sizes

    def expression(self) -> Node:
        value = self.sum()
        if self.take("if"):
            self.deeper()
            condition = self.disjunction()
            self.expect("else")
            value = call(nodes.CASE, condition, value, self.expression())
            self.depth -= 1
        return value

    def sum(self) -> Node:
        start, terms = self.position, [self.product()]
        while sign := self.take("+", "-"):
            terms.append(self.product() if sign == "+" else negate(self.product()))
        return self.placed(add(*terms), start) if terms[1:] else terms[0]

    def product(self) -> Node:
        start, factors, divided = self.position, [self.signed()], False
        # 2√x is a product, but a/2√x has two readings.
        while (sign := self.take("*", "/")) or (self.token == "√" and not divided):
            factor, divided = self.signed(), sign == "/"
            factors.append(reciprocal(factor) if divided else factor)
        return self.placed(multiply(*factors), start) if factors[1:] else factors[0]

    def signed(self) -> Node:
        self.deeper()
        start = self.position
        if sign := self.take("+", "-"):
            value = self.signed() if sign == "+" else negate(self.signed())
        else:
            value = power(self.atom(), HALF) if self.take("√") else self.atom()
            if self.take("^"):
                value = power(value, self.signed())
        self.depth -= 1
        return self.placed(value, start)

    def atom(self) -> Node:
        if self.take("("):
            value = self.expression()
            self.expect(")")
        elif self.take("["):
            value = self.vector()
        elif re.fullmatch(DECIMAL, self.token):
            value = number(to_fraction(self.take(self.token)))
        else:
            value = self.named()
            is_before_a_call = self.tokens[self.position + 2 : self.position + 3] == ["("]
            if value.is_symbol and is_before_a_call and self.take("."):
                value = call(nodes.OF_MODEL, value, self.named())
        while self.take("["):
            value = call(nodes.ENTRY, value, *self.listed(self.expression(), self.expression))
            self.expect("]")
        if self.token and self.token[-1] in RAISED:
            digits = unicodedata.normalize("NFKC", self.take(self.token) or "").replace("−", "-")
            value = power(value, number(to_fraction(digits)))
        return value

    def vector(self) -> Node:
        entries = self.listed(self.expression(), self.expression, fewest_items=2)
        self.expect("]")
        if len(entries) > MAX_VECTOR:
            raise self.error(f"a vector may have at most {MAX_VECTOR:,} entries")
        return call(nodes.VECTOR, *entries)

    def name(self) -> str:
        if not re.fullmatch(NAME, token := self.token) or token[0] in RAISED:
            raise self.unexpected()
        if any(unicodedata.category(character) == "No" for character in token):
            raise self.error(f"write the power or index in {token!r} with ^ or _")
        self.position += 1
        return canonical_name(token)

    def listed(
        self, first: Node, item: Callable[[], Node], fewest_items: int | None = None
    ) -> list[Node]:
        """Items with commas between. Without `fewest_items`, just one count of them is right."""
        items, commas = [first], []
        while self.take(","):
            commas.append(self.position - 1)
            items.append(item())
        if fewest_items is not None:
            self.check_commas(commas, fewest_items)
        return items

    def named(self) -> Node:
        """A symbol, or a call."""
        if owned := self.take(*self.owned):
            return symbol(owned)
        name = self.name()
        if not self.take("("):
            return symbol(name)
        first = self.expression()
        if name in _BINDER_OF and self.token == "for":
            value = self.bound(_BINDER_OF[name], first)
        else:
            value = _applied(name, self.listed(first, self.expression, _FEWEST_ARGUMENTS.get(name)))
        self.expect(")")
        return value

    def bound(self, kind: str, body: Node) -> Node:
        """With each `for` that follows. The first is the outermost, as in Python."""
        clauses = []
        while self.take("for"):
            clauses += self.clauses(kind)
        if len(clauses) > MAX_CLAUSES:
            raise self.error(f"at most {MAX_CLAUSES} variables may follow one another after for")
        for variable, over, condition in reversed(clauses):
            if condition is not None:
                body = call(nodes.CASE, condition, body, _LEFT_OUT[kind])
            body = call(kind, variable, body, *over)
        return body

    def clauses(self, kind: str) -> list[_Clause]:
        """What follows one `for`. `for s, t in states` is a clause for each."""
        names = [self.name()]
        while self.take(","):
            names.append(self.name())
        self.expect("in")
        over = [self.sum()]
        if self.take(".."):
            over.append(self.sum())
        if self.token == "if" and kind not in _LEFT_OUT:
            name = kind.removesuffix(" over")
            raise self.unexpected(f"; in {name}, write (a if condition else b) as the term")
        condition = self.disjunction() if self.take("if") else None
        outer = [_Clause(symbol(name), over, None) for name in names[:-1]]
        return [*outer, _Clause(symbol(names[-1]), over, condition)]


def _applied(name: str, arguments: list[Node]) -> Node:
    if name == "sqrt" and len(arguments) == 1:
        return power(arguments[0], HALF)
    if name == "log" and len(arguments) == 2:
        x, base = arguments
        if base in (number(2), number(10)):
            return call(f"log{base.value}", x)
        return multiply(call("ln", x), reciprocal(call("ln", base)))
    return call({"log": "ln", "Õ": "Otilde"}.get(name, name), *arguments)


def _compared(left: Node, sign: str, right: Node) -> Node:
    if sign in _UP_TO_A_CONSTANT:
        relation, order = _UP_TO_A_CONSTANT[sign]
        return call(relation, left, call(order, right))
    return call(sign, left, right)


def _between(low: Node, above: str, below: str, high: Node) -> Callable[[Node], Node]:
    """The test for an interval. An infinite end asks nothing."""

    def test(x: Node) -> Node:
        links = [] if low == negate(_INFINITY) else [call(above, low, x)]
        links += [] if high == _INFINITY else [call(below, x, high)]
        return joined(nodes.AND, links) if links else call(nodes.MEMBER, x, call(nodes.SPACE))

    return test
