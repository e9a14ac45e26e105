"""The checker's terms as formulas for a person. Of several forms, the shortest wins."""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import reduce
from math import prod

from flint import fmpq

from boundcalc.expr import nodes
from boundcalc.expr.nodes import (
    HALF,
    MINUS_ONE,
    MIRRORED,
    Comparison,
    Condition,
    Node,
    add,
    call,
    multiply,
    negate,
    power,
    symbol,
)
from boundcalc.expr.substitution import fresh, substitute
from boundcalc.kernel.context import Context
from boundcalc.kernel.limit_atoms import RUNNING, Limit, LimitAtom
from boundcalc.kernel.terms import (
    LOOPS,
    ONE,
    VARIABLE,
    ZERO,
    Atom,
    InvalidError,
    Term,
    factors,
    number,
    product,
)
from boundcalc.numeric.numbers import from_fmpq

_MAX_INNER_POWER = 4  # of what goes into one logarithm

Part = tuple[int, Node]  # a summand: its sign, and the rest


class TermNotation:
    """The context only chooses between forms, as between 1 − q and −(q − 1)."""

    def __init__(self, taken: Collection[str], context: Context) -> None:
        self._taken, self._context = taken, context
        self._known: dict[Term, list[Part]] = {}

    def name(self, name: str) -> Node:
        """A new variable, or that of a sum, gets a letter that the claim does not use."""
        ours = re.fullmatch(r"(#|u_)(\d+)", name)
        if name in self._taken or not ours:
            return symbol(name)
        letters = "kjil" if ours[1] == "#" else "uvzst"
        place = int(ours[2])
        numbered = [f"{letters[0]}_{i}" for i in range(1, len(self._taken) + place + 1)]
        unused = [each for each in (*letters, *numbered) if each not in self._taken]
        return symbol(unused[place - 1])

    def formula(self, term: Term) -> Node:
        return _added(self._parts(term))

    def condition(self, term: Term, relation: str, may_scale: bool = True) -> Condition:
        """With what is subtracted moved to the other side, and a lone number to the right."""
        forms = [self._parts(each) for each in (self._multiples(term) if may_scale else [term])]
        parts = min(forms, key=_length)
        left, right = (_added((1, x) for sign, x in parts if sign == side) for side in (1, -1))
        if left.is_number and not right.is_number:
            left, relation, right = right, MIRRORED[relation], left
        return Condition((Comparison(left, relation, right),))

    def sign_of_product(self, term: Term, relation: str) -> Condition:
        """With every factor written out, and 0 on the right."""
        written = _added([self._factorised(term, [])])
        return Condition((Comparison(written, relation, self.formula(ZERO)),))

    def _multiples(self, term: Term) -> list[Term]:
        """The term, and positive multiples of it that may be shorter. None loses a factor."""
        found = [term]
        with suppress(InvalidError):
            own = {f for f, k in factors(term)[1] if k > 0}
            for slope in list(_collected(term).values())[:3]:
                pieces = ((self._upright(f)[1], k) for f, k in factors(slope)[1] if f not in own)
                found.append(term / product(p for p in pieces if self._context.signs(p[0]) == {1}))
            found += [each / number(_content(each)) for each in found if each != ZERO]
        # A known fact, divided by itself, would say only that 1 > 0.
        return [each for each in dict.fromkeys(found) if each.names or not term.names]

    def _parts(self, term: Term) -> list[Part]:
        if term not in self._known:
            forms = []
            if term.bottom.is_one():
                forms.append([self._product(c, powers, []) for c, powers in term.monomials])
            if any(atom.parts for atom in term.atoms):
                with suppress(InvalidError):
                    forms.append(self._gathered(term))
            if not forms or [k for _, k in factors(term)[1]] not in ([], [1]):
                forms.append([self._factorised(term, [])])
            self._known[term] = min(forms, key=_length)
        return self._known[term]

    def _gathered(self, term: Term) -> list[Part]:
        """Each function once, with its coefficient; and logarithms that go together as one."""
        slopes, parts = _collected(term), []
        if len(slopes) < 2 or any(a.parts for a in term.denominator.atoms):
            raise InvalidError
        while slopes:
            function, slope = next(iter(slopes.items()))
            unit, powers = _partners(function, slopes)
            if len(powers) > 1:
                inside = product((f.atoms[0].parts[0], k) for f, k in powers.items())
                way = self._factorised(unit, [])[0]  # it is added, unless that needs ln(1/x)
                way = -way if (inside**way).numerator == ONE else way
                parts.append(self._factorised(unit * way, [call("ln", self.formula(inside**way))]))
            elif function == ONE:
                parts += self._parts(slope)
            else:
                parts.append(self._factorised(slope * function, []))
            for done in powers:
                del slopes[done]
        return parts

    def _factorised(self, term: Term, others: list[Node]) -> Part:
        content, found = factors(term)
        upright = [(*self._upright(f), k) for f, k in found if not f.atom]
        content *= prod(way ** abs(k) for way, _, k in upright)
        sums = []
        for _, factor, k in upright:
            if content < 0 and k % 2 and -1 in self._context.signs(factor):
                content, factor = -content, -factor
            sums.append(_power(_added(self._sum(factor)), nodes.number(k)))
        return self._product(content, [(f.atom, k) for f, k in found if f.atom], sums + others)

    def _sum(self, factor: Term) -> list[Part]:
        """A polynomial that has no factors, so that none are looked for."""
        forms = [[self._product(c, powers, []) for c, powers in factor.monomials]]
        with suppress(InvalidError):
            forms.append(self._gathered(factor))
        return min(forms, key=_length)

    def _upright(self, factor: Term) -> tuple[int, Term]:
        way = 1 if 1 in self._context.signs(factor) else -1
        return way, factor * way

    def _product(self, rate: fmpq, powers: list[tuple[Atom, int]], others: list[Node]) -> Part:
        variables: list[Node] = []
        functions, exponents, radicands = [], [], []
        for atom, k in reversed(powers):
            if atom.kind == "exp" and atom.names:
                exponent = atom.parts[0] * abs(k)
                logarithm = next((a for a in exponent.atoms if a.kind == "ln"), None)
                if logarithm and exponent.degree(logarithm) == 1 and len(exponent.top) == 1:
                    base, raised = logarithm.parts[0], exponent / logarithm.term
                    part = _power(self.formula(base), self.formula(raised))
                    functions.append(part if k > 0 else _power(part, MINUS_ONE))
                else:
                    exponents.append(atom.parts[0] * k)
            elif atom.kind == "root" and k == 1 and atom.parts[1].rational == 2:
                radicands.append(self.formula(atom.parts[0]))
            elif atom.kind == "ln" or (atom.parts and atom.names):
                functions.append(_power(self._atom(atom), nodes.number(k)))
            else:
                variables.append(_power(self._atom(atom), nodes.number(k)))
        if radicands:
            radicands.sort(key=lambda each: each.size)
            functions.insert(0, _power(multiply(*radicands), HALF))
        if exponents:
            functions.append(call("exp", self.formula(sum(exponents, ZERO))))
        size = [nodes.number(abs(from_fmpq(rate)))] if abs(rate) != 1 else []
        return -1 if rate < 0 else 1, multiply(*size, *variables, *others, *functions)

    def _atom(self, atom: Atom) -> Node:
        if atom.kind == VARIABLE:
            return self.name(atom.name)
        if isinstance(atom, LimitAtom):
            return self._limit(atom.limit)
        parts = [self.formula(part) for part in atom.parts]
        if atom.kind == "root":
            return _power(parts[0], nodes.number(1 / parts[1].value))
        if atom.kind == "exp" and parts[0].is_whole_number and "e" not in self._taken:
            return _power(symbol("e"), parts[0])
        if atom.kind in LOOPS:
            return call(f"{atom.kind} over", *parts)
        return call(atom.kind, *parts) if parts else symbol(atom.kind)

    def _limit(self, limit: Limit) -> Node:
        values = {name: self.formula(value) for name, value in limit.values}
        used = frozenset[str]().union(*(value.symbols for value in values.values()))
        letters = "kjm" if limit.is_series else "xty"
        running = symbol(fresh(min(letters, key=lambda letter: letter in used), used))
        low = negate(symbol("inf")) if limit.low is None else self.formula(limit.low)
        high = symbol("inf") if limit.high is None else self.formula(limit.high)
        body = substitute(limit.formula, {**values, RUNNING: running})
        return call("sum over" if limit.is_series else nodes.INTEGRAL, running, body, low, high)


def _collected(term: Term) -> dict[Term, Term]:
    """For each product of functions in the numerator, what multiplies it."""
    slopes: dict[Term, Term] = {}
    for rate, powers in term.monomials:
        function = product((atom.term, k) for atom, k in powers if atom.parts)
        rest = product((atom.term, k) for atom, k in powers if not atom.parts)
        slopes[function] = slopes.get(function, ZERO) + rest * number(rate)
    return {function: slope / term.denominator for function, slope in slopes.items()}


def _partners(function: Term, slopes: dict[Term, Term]) -> tuple[Term, dict[Term, int]]:
    """A coefficient, and the logarithms that have small multiples of it; or the function alone."""
    slope = slopes[function]
    others = [f for f in slopes if _is_logarithm(f)] if _is_logarithm(function) else []
    ratios = {f: ratio for f in others if (ratio := (slopes[f] / slope).rational)}
    unit = reduce(fmpq.gcd, ratios.values(), fmpq(0))
    if ratios and all(abs(ratio) <= _MAX_INNER_POWER * unit for ratio in ratios.values()):
        return slope * number(unit), {f: int(ratio / unit) for f, ratio in ratios.items()}
    return slope, {function: 1}


def _content(term: Term) -> fmpq:
    return reduce(fmpq.gcd, term.top.coeffs(), fmpq(0))


def _is_logarithm(term: Term) -> bool:
    return term.atom is not None and term.atom.kind == "ln"


def _length(parts: list[Part]) -> int:
    digits = sum(len(str(n.value)) // 3 for _, x in parts for n in set(x.walk()) if n.is_number)
    return sum(x.size for _, x in parts) + digits


def _added(parts: Iterable[Part]) -> Node:
    ordered = sorted(parts, key=lambda part: -part[0])
    return add(*(x if sign > 0 else negate(x) for sign, x in ordered))


def _power(base: Node, exponent: Node) -> Node:
    return base if exponent == nodes.ONE else power(base, exponent)
