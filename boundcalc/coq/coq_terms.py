"""Nodes in Coq's vocabulary, and how they are written."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, reduce
from operator import eq, ge, gt, le, lt, ne

from boundcalc.expr import nodes
from boundcalc.expr.nodes import CASE, FUNCTION, NUMBER, SYMBOL, VECTOR, Node, call, symbol
from boundcalc.expr.substitution import substitute
from boundcalc.numeric.digits import decimal_text, exact_text, significant

# Here a node may also be a sign of _LEVELS, the Coq name of a function, or one of these.
NAMED = "a definition"  # its parts are the section's variables that it uses, then its arguments
NEGATIVE, NOT, AND, OR = "a negative", "~", "/\\", "\\/"
RELATIONS = {"<": lt, "<=": le, ">": gt, ">=": ge, "=": eq, "<>": ne}

_APPLIED = 10
_LEVELS = {"^": 30, "*": 40, "/": 40, "+": 50, "-": 50, AND: 80, OR: 85}
_LEVELS |= dict.fromkeys(RELATIONS, 70)


@dataclass(frozen=True, eq=False)
class Named:
    """A definition in the section."""

    name: str
    variables: tuple[str, ...]
    parameters: tuple[str, ...]
    body: Node

    def __call__(self, *arguments: Node) -> Node:
        return Node(NAMED, (*map(symbol, self.variables), *arguments), self)


@lru_cache(maxsize=4096)
def unfolded(use: Node) -> Node:
    """A use of a definition, as the body of that definition."""
    named: Named = use.label
    names = (*named.variables, *named.parameters)
    return substitute(named.body, dict(zip(names, use.parts, strict=True)))


def applied(function: Node, argument: Node) -> Node:
    variable, body = function.parts
    return substitute(body, {variable.name: argument})


def raised(base: Node, exponent: int) -> Node:
    """Coq's ^, whose exponent is a natural number and no term."""
    return Node("^", (base,), exponent)


def number(value: Fraction | int) -> Node:
    if "/" in exact_text(value):
        return call("/", number(value.numerator), number(value.denominator))
    return nodes.number(value)


def chained(kind: str, parts: list[Node]) -> Node:
    return reduce(lambda a, b: call(kind, a, b), parts)


def all_of(*parts: Node) -> Node:
    return parts[0] if len(parts) == 1 else call(AND, *parts)


ZERO, ONE = number(0), number(1)


def written(term: Node, within: int = 200, in_section: bool = False) -> str:
    """With brackets, if it binds more loosely than the level that it stands `within`."""

    def part(each: Node, level: int) -> str:
        return written(each, level, in_section)

    kind, parts = term.kind, term.parts
    if kind == NUMBER:
        text, level = _numeral(term.label), 0 if term.label >= 0 else 50
    elif kind == SYMBOL:
        text, level = term.label, 0
    elif kind == VECTOR:
        text, level = f"[{'; '.join(part(each, 99) for each in parts)}]", 0
    elif kind == FUNCTION:
        text, level = f"fun {parts[0].name} : real => {part(parts[1], 200)}", 200
    elif kind == CASE:
        text, level = "If {} then {} else {}".format(*(part(each, 99) for each in parts)), 200
    elif kind == NEGATIVE and parts[0].kind == NUMBER:  # Coq would read one numeral
        text, level = f"Ropp {part(parts[0], 0)}", _APPLIED
    elif kind in (NEGATIVE, NOT):
        text, level = f"{NOT if kind == NOT else '-'} {part(parts[0], _APPLIED)}", 50
    elif kind == "^":
        text, level = f"{part(parts[0], 0)} ^ {term.label}", _LEVELS[kind]
    elif kind in _LEVELS and parts:
        level = _LEVELS[kind]
        first = part(parts[0], level if level <= _LEVELS["+"] else level - 1)
        text = f" {kind} ".join([first, *(part(each, level - 1) for each in parts[1:])])
    else:
        name = "True" if kind == AND else term.label.name if kind == NAMED else kind
        shown = parts[len(term.label.variables) :] if kind == NAMED and in_section else parts
        text, level = " ".join([name, *(part(each, 0) for each in shown)]), _APPLIED if shown else 0
    return f"({text})" if level > within else text


def _numeral(value: Fraction) -> str:
    """A whole number stands in full, since the lemmas take it for an IZR."""
    text = exact_text(value)
    return text if value.denominator == 1 else decimal_text(significant(value, len(text)))
