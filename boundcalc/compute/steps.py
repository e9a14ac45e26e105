"""Straight-line steps, each of which fills one slot with an enclosure."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from flint import fmpq

from boundcalc.expr.functions import Function
from boundcalc.expr.nodes import Node
from boundcalc.expr.printing import to_text
from boundcalc.numeric import intervals
from boundcalc.numeric.intervals import MAX_EXACT_BITS, Interval
from boundcalc.support.errors import InputError, shorten

Held = TypeVar("Held")


class NoValueError(InputError):
    """A formula is undefined at the values given."""


class Step(NamedTuple):
    target: int
    operation: Function
    operands: tuple[int, ...]
    source: Node


class Body(NamedTuple):
    outer: tuple[int, ...]  # the slots around it that it reads
    setup: list[Step]
    steps: list[Step]  # those that depend on the variable
    variable: int
    result: int


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Case(Function):
    """Its operands are the truth of the condition, and then what each branch reads."""

    then: Body
    otherwise: Body

    def branch(self, is_true: bool, values: Sequence[Held]) -> tuple[Body, dict[int, Held]]:
        """One branch, and its slots, from the operands after the first."""
        count = len(self.then.outer)
        body, own = (self.then, values[:count]) if is_true else (self.otherwise, values[count:])
        return body, dict(zip(body.outer, own, strict=True))


def execute(steps: Sequence[Step], slots: dict[int, Interval]) -> None:
    """Fill in each step's slot."""
    for target, operation, operands, source in steps:
        try:
            if len(operands) == 2:  # the usual counts are spelt out, for speed
                value = operation.enclose(slots[operands[0]], slots[operands[1]])
            elif len(operands) == 1:
                value = operation.enclose(slots[operands[0]])
            else:
                value = operation.enclose(*(slots[each] for each in operands))
        except intervals.UndefinedError as error:
            raise NoValueError(f"{shorten(to_text(source))} is undefined: {error}") from None
        low, high = value
        if (type(low) is fmpq and low.height_bits() > MAX_EXACT_BITS) or (
            high is not low and type(high) is fmpq and high.height_bits() > MAX_EXACT_BITS
        ):
            value = intervals.inexact(value)
        slots[target] = value
