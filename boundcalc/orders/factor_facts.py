"""What the kernel will grant of one factor: of a sum, a logarithm, a ceiling and so on.

These are proposals. One that the kernel refuses is passed over.
"""

from collections.abc import Iterator
from contextlib import suppress
from decimal import ROUND_CEILING, ROUND_FLOOR
from fractions import Fraction
from math import inf

from boundcalc.expr.functions import FUNCTIONS
from boundcalc.expr.nodes import (
    ONE,
    Comparison,
    Node,
    add,
    call,
    factors_of,
    multiply,
    negate,
    number,
    terms_of,
)
from boundcalc.kernel.order_rules import LEMMAS, Reason
from boundcalc.kernel.region import Region, parsed_condition, rational
from boundcalc.kernel.terms import InvalidError
from boundcalc.numeric.digits import significant
from boundcalc.prove.term_notation import TermNotation

# A logarithm is below each of these roots of its argument, and the programme mixes them.
_ROOTS = (1, 2, 4, 8, 32, 1024)
_POWERS_BELOW_EXPONENTIALS = (1, 2, 4, 16, 64)
_POWER_SUMS = ("sum of rising powers", "sum of falling powers", "harmonic sum", "convergent sum")
_GEOMETRIC_SUMS = ("falling geometric sum", "rising geometric sum", "last term")


def evident(small: Node, large: Node) -> Reason:
    return Reason("evident", (small, large))


def cited(name: str, **values: Node) -> Iterator[Reason]:
    """Each inequality that a lemma states."""
    for index, link in enumerate(parsed_condition(LEMMAS[name][1]).links):
        for is_mirrored in {"<": [False], ">": [True], "=": [False, True]}[link.relation[0]]:
            yield Reason("lemma", (name, values, index, is_mirrored))


def facts_of(factor: Node, region: Region) -> Iterator[Reason]:
    yield from _ends(factor, region)
    x = factor.parts[0] if factor.parts else factor
    match factor.kind:
        case "+" | "max" | "min":
            yield evident(factor, factor)  # for its cases
            yield from (Reason("part", (factor, index)) for index in range(len(factor.parts)))
            if factor.kind == "+" and not all(region.has_sign(t, ">=") for t in factor.parts):
                yield from _of_difference(factor, region)
        case "ceil":
            yield from cited("ceiling", x=x)
        case "floor":
            yield from cited("floor", x=x)
        case "abs":
            yield from cited("absolute value", x=x)
            yield from (evident(factor, x), evident(factor, simplified(negate(x), region)))
        case "ln":
            for root in _ROOTS:
                yield from cited("logarithm below a power", x=x, p=number(Fraction(1, root)))
            if region.range(factor).low == 0:
                yield from cited("logarithm near 1", u=x, x=excess_over_one(x, region))
        case "exp":
            for p in map(number, _POWERS_BELOW_EXPONENTIALS):
                yield from cited("exponential above a power", x=x, p=p)
        case "^":
            for p in map(number, _POWERS_BELOW_EXPONENTIALS):
                yield from cited("growth above a power", a=x, x=factor.parts[1], p=p)
                yield from cited("decay below a power", a=x, x=factor.parts[1], p=p)
        case "factorial" | "binomial" | "gamma":
            values = dict(zip(FUNCTIONS[factor.kind].parameters, factor.parts, strict=True))
            for name in LEMMAS:
                yield from cited(name, **values) if name.startswith(factor.kind) else ()
        case "sum over":
            yield from _of_sum(factor, region)


def facts_between(first: Node, second: Node) -> Iterator[Reason]:
    """Of two factors, in this order."""
    if first.kind == second.kind == "^":
        (a, x), (b, y) = first.parts, second.parts
        yield from cited("larger base", a=a, b=b, x=x) if x == y else ()
        yield from cited("larger exponent", a=a, x=x, y=y) if a == b else ()
    are_alike = first.symbols == second.symbols and first.size + second.size < 20
    if first.kind == second.kind == "+" and are_alike:
        yield evident(first, second)


def excess_over_one(node: Node, region: Region) -> Node:
    rest = list(terms_of(node))
    if ONE not in rest:
        return simplified(node - ONE, region)
    rest.remove(ONE)
    return add(*rest)


def simplified(node: Node, region: Region) -> Node:
    with suppress(InvalidError):
        term, context = region.as_term(node)
        notation = TermNotation(region.variables, context)
        return notation.sign_of_product(term, ">=").links[0].left
    return node


def _ends(factor: Node, region: Region) -> Iterator[Reason]:
    found = region.range(factor)
    if found.low > 0:
        yield evident(_short(Fraction(found.low), ROUND_FLOOR), factor)
    if 0 < found.high < inf:
        yield evident(factor, _short(Fraction(found.high), ROUND_CEILING))


def _short(value: Fraction, rounding: str) -> Node:
    is_short = value.denominator < 1000
    return number(value if is_short else Fraction(significant(value, 3, rounding)))


def _of_difference(total: Node, region: Region) -> Iterator[Reason]:
    """With s = a − b, it may be that a ≤ 2s. In any case, a ≤ s + b."""
    simple = simplified(total, region)
    yield from (evident(total, simple), evident(simple, total))
    taken = [simplified(negate(t), region) for t in total.parts if region.has_sign(t, "<=")]
    for term in (t for t in total.parts if not region.has_sign(t, "<=")):
        yield from (evident(term, multiply(number(c), total)) for c in (2, 4, 100))
        yield evident(term, add(total, *taken))
    for exponential in (node for node in total.walk() if node.kind == "exp"):
        x = simplified(negate(exponential.parts[0]), region)
        yield from cited("exponential near 0", u=total, x=x)


def power_of_index(body: Node, k: Node) -> Fraction | None:
    """p, if the body is kᵖ."""
    if body in (ONE, k):
        return Fraction(body == k)
    return rational(body.parts[1]) if body.kind == "^" and body.parts[0] == k else None


def _of_sum(total: Node, region: Region) -> Iterator[Reason]:
    k, body, first, last = total.parts
    if body.kind == "+":
        yield Reason("distributed", (total,))
    if (p := power_of_index(body, k)) is not None:
        if first != ONE:
            yield from cited("tail of a sum", a=first, n=last, p=number(p))
            yield from cited("shorter sum", a=first, b=last, n=last, p=number(p))
        elif not region.shows(Comparison(last, "==", call("ceil", last))):
            yield from cited("whole part", a=first, n=last, p=number(p))
        for name in _POWER_SUMS if first == ONE else ():
            yield from cited(name, n=last, p=number(p))
        return
    base, exponent = body.parts if body.kind == "^" else (body, ONE)
    if base.kind == "+" and len(base.parts) == 2 and base.parts[0] == k and first.is_number:
        c = base.parts[1]
        ends = {"b": simplified(first + c, region), "m": simplified(last + c, region)}
        yield from cited("shifted sum", a=first, n=last, c=c, p=exponent, **ends)
    ratios = [_ratio_of(factor, k) for factor in factors_of(body)]
    if None not in ratios:
        r = multiply(*filter(None, ratios))
        for name in _GEOMETRIC_SUMS:
            yield from cited(name, r=r, a=first, n=last)


def _ratio_of(factor: Node, k: Node) -> Node | None:
    """r, if the factor is rᵏ."""
    if factor == call("exp", k):
        return call("exp", ONE)
    if factor.kind != "^":
        return None
    base, exponent = factor.parts
    if exponent == k:
        return None if k.name in base.symbols else base
    inner = _ratio_of(base, k) if exponent.is_number else None
    return inner and inner**exponent
