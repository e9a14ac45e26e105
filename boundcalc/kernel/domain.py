"""A claim's variables, and the limits that its conditions put on each."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from flint import fmpq

from boundcalc.compute.program import Program
from boundcalc.compute.steps import NoValueError
from boundcalc.expr.nodes import MIRRORED, Comparison, Node
from boundcalc.expr.scope import Definition
from boundcalc.kernel.claim import Claim, variables_of
from boundcalc.numeric import intervals
from boundcalc.numeric.intervals import Interval, UnenclosedError
from boundcalc.numeric.numbers import to_fmpq
from boundcalc.support.errors import InputError
from boundcalc.support.precision import precision

MAX_VARIABLES = 20
BITS = 128

Point = dict[str, fmpq]
Extent = tuple[fmpq | None, fmpq | None]  # None: no limit on that side


class VariableLimit(NamedTuple):
    """`variable relation value`, where the value is a formula in the variables `needs`."""

    relation: str
    needs: tuple[str, ...]
    value: Program
    is_variable: bool  # the value is just another variable


class Domain:
    def __init__(self, claim: Claim) -> None:
        self.claim = claim = _with_equations_as_definitions(claim)
        self.given = [link for condition in claim.given for link in condition.links]
        self.variables = variables_of(
            (link.difference for link in (*claim.statement.links, *self.given)), claim
        )
        if len(self.variables) > MAX_VARIABLES:
            raise InputError(f"a claim may have at most {MAX_VARIABLES} variables")
        self.limits: dict[str, list[VariableLimit]] = {name: [] for name in self.variables}
        for name, relation, other in _solved(self.given, claim):
            needs = tuple(variables_of([other], claim))
            if name not in needs and relation != "!=":
                value = Program(claim.scope, [other], needs)
                is_variable = other.is_symbol and needs == (other.name,)
                self.limits[name].append(VariableLimit(relation, needs, value, is_variable))
        self.order = self._ordered()
        self.box = self._enclosing_box()

    def program(self, outputs: Iterable[Node | Comparison]) -> Program:
        return Program(self.claim.scope, list(outputs), self.variables)

    def follows_others(self, name: str) -> bool:
        """Whether the variables before `name` in `order` settle one of its limits."""
        earlier = set(self.order[: self.order.index(name)])
        return any(limit.needs and earlier.issuperset(limit.needs) for limit in self.limits[name])

    def inner_range(self, name: str, known: Point) -> Extent:
        """Where the limits that `known` settles let `name` lie, with irrational ends rounded in."""
        ranges = {other: (value, value) for other, value in known.items()}
        return self._range(name, ranges, inward=True)

    def _range(self, name: str, known: Mapping[str, Interval], inward: bool) -> Extent:
        lows, highs = [], []
        whole = name in self.claim.integers
        for relation, needs, program, _ in self.limits[name]:
            if not all(other in known for other in needs):
                continue
            # A limit that is left out here only makes the range wider than the domain.
            with suppress(NoValueError, UnenclosedError), precision(BITS):
                [value] = program.run([known[other] for other in needs], BITS)
                low = high = intervals.exactly(value)
                if low is None or high is None:
                    low, high = to_fmpq(intervals.lower(value)), to_fmpq(intervals.upper(value))
                if inward:
                    low, high = high, low
                if whole:
                    low = fmpq(low.floor() + 1 if relation == ">" else low.ceil())
                    high = fmpq(high.ceil() - 1 if relation == "<" else high.floor())
                if relation in (">", ">=", "=="):
                    lows.append(low)
                if relation in ("<", "<=", "=="):
                    highs.append(high)
        return max(lows, default=None), min(highs, default=None)

    def _enclosing_box(self) -> dict[str, Extent]:
        """Closed ranges that hold the whole domain."""
        box: dict[str, Extent] = {}
        bounded: dict[str, Interval] = {}
        for name in self.order * len(self.order):  # each round hands an end on by one link
            low, high = self._range(name, bounded, inward=False)
            # In 0 <= x <= y <= 1 each has one end of its own, and takes the other's.
            for relation, needs, _, is_variable in self.limits[name]:
                if is_variable and needs[0] in box:
                    other_low, other_high = box[needs[0]]
                    if low is None and relation in (">", ">="):
                        low = other_low
                    if high is None and relation in ("<", "<="):
                        high = other_high
            if name in self.claim.integers:
                low = None if low is None else fmpq(low.ceil())
                high = None if high is None else fmpq(high.floor())
            box[name] = low, high
            if low is not None and high is not None:
                if low > high:
                    kind = "integer" if name in self.claim.integers else "value of"
                    raise InputError(f"no {kind} {name} meets the conditions given")
                bounded[name] = low, high
        return box

    def _ordered(self) -> list[str]:
        """The variables, each after those that its limits need, as far as that can be done."""
        order: list[str] = []

        def unmet(name: str) -> tuple[int, int]:
            """On a tie, as in epsilon < H, the larger side comes first."""
            waits = [
                limit.relation
                for limit in self.limits[name]
                for other in limit.needs
                if other not in order
            ]
            return len(waits), sum(relation in ("<", "<=") for relation in waits)

        while waiting := [name for name in self.variables if name not in order]:
            order.append(min(waiting, key=unmet))
        return order


def _solved(links: Collection[Comparison], claim: Claim) -> list[tuple[str, str, Node]]:
    """The links that have a variable alone on one side, as (variable, relation, other side)."""
    both_ways = [(link.left, link.relation, link.right) for link in links]
    both_ways += [(link.right, MIRRORED[link.relation], link.left) for link in links]
    return [
        (side.name, relation, other)
        for side, relation, other in both_ways
        if side.is_symbol and variables_of([side], claim) == [side.name]
    ]


def _with_equations_as_definitions(claim: Claim) -> Claim:
    """No search would hit c == ln(1/delta), so c is defined by it. The condition stays."""
    links = [link for condition in claim.given for link in condition.links]
    for name, relation, other in _solved(links, claim):
        if relation != "==" or name in claim.scope or name in claim.integers:
            continue
        needs = variables_of([other], claim)
        if name in needs:
            continue
        if needs or intervals.exactly(_constant(other, claim)) is None:
            claim = replace(claim, scope={**claim.scope, name: Definition(other)})
    return claim


def _constant(expression: Node, claim: Claim) -> Interval:
    try:
        return Program(claim.scope, [expression]).run([], BITS)[0]
    except UnenclosedError:
        return intervals.between(0, 1)
