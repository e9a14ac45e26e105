"""Certified values of expressions, with the precision raised until a question is settled."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple, TypeVar

from flint import arb, arb_series

from boundcalc.compute.arithmetics import Taylor, follow
from boundcalc.compute.centred import execute_centred
from boundcalc.compute.compiler import Compiler
from boundcalc.compute.loops import METER, TooManyTermsError
from boundcalc.compute.steps import Step, execute
from boundcalc.expr.nodes import Comparison, Condition, Node
from boundcalc.expr.printing import to_text
from boundcalc.expr.scope import Blank, Definition, Scope
from boundcalc.numeric import intervals, series
from boundcalc.numeric.digits import Side, significant
from boundcalc.numeric.intervals import Interval, UnenclosedError
from boundcalc.numeric.numbers import MAX_DIGITS, SIZE_LIMIT, from_fmpq, to_fmpq
from boundcalc.support.errors import InputError, UndecidedError, shorten
from boundcalc.support.precision import MAX_BITS, precision, rising

Settled = TypeVar("Settled")


_START_BITS = 128


class OutOfRangeError(InputError):
    """A constant is past the limit on the size of numbers."""


class _Compiled(NamedTuple):
    outputs: list[int]
    constant_steps: list[Step]
    steps: list[Step]
    length: int
    literals: dict[int, Interval]
    blanks: dict[str, int]


def _number_in(definition: Definition) -> Node | None:
    """The number that it is, if it is one."""
    body = definition.body
    return body if isinstance(body, Node) and body.is_number and not definition.parameters else None


@lru_cache(maxsize=512)
def _compiled(
    shape: tuple[tuple[str, Definition | str], ...],
    outputs: tuple[Node | Comparison, ...],
    inputs: tuple[str, ...],
    where_defined: bool,
) -> _Compiled:
    scope = {
        name: Definition(Blank(each)) if isinstance(each, str) else each for name, each in shape
    }
    compiler = Compiler(scope, inputs, where_defined)
    slots = [compiler.output(each) for each in outputs]
    constant, steps = compiler.steps
    length = sum(step.operation.cost for step in steps) + compiler.looped_steps
    return _Compiled(slots, constant, steps, length, compiler.literals, compiler.blanks)


class Program:
    """Expressions compiled once, to be evaluated over intervals of their `inputs`.

    A `Comparison` among the outputs stands for its left side minus its right. With
    `where_defined`, an enclosure need not show that every point of the inputs has a value.
    """

    def __init__(
        self,
        scope: Scope,
        outputs: Sequence[Node | Comparison],
        inputs: Sequence[str] = (),
        where_defined: bool = False,
    ) -> None:
        # A sweep asks the same with other numbers, so those are put in after compiling. Equal ones
        # share a slot, which lets a comparison of like with like cancel.
        numbers: dict[Node, str] = {}
        shape = tuple(
            (name, numbers.setdefault(value, name) if (value := _number_in(each)) else each)
            for name, each in scope.items()
        )
        compiled = _compiled(shape, tuple(outputs), tuple(inputs), where_defined)
        self._outputs, self._constant_steps, self._steps, self._length = compiled[:4]
        self._literals = compiled.literals | {
            compiled.blanks[name]: intervals.point(to_fmpq(value.value))
            for value, name in numbers.items()
            if name in compiled.blanks
        }
        self._folded: dict[int, dict[int, Interval]] = {}
        self.cost = self._length  # roughly, the operations of the last evaluation
        with precision(_START_BITS), suppress(UnenclosedError):
            self._constants(_START_BITS)  # so that a bad constant is an error at once

    def run(self, inputs: Sequence[Interval], bits: int, exact: bool = False) -> list[Interval]:
        """Enclosures of the outputs. With `exact`, at single points, SymPy resolves ties.

        Raises NoValueError where a formula is undefined throughout the inputs, and
        UnenclosedError where it may be undefined somewhere.
        """
        with precision(bits):
            before = METER.operations
            try:
                slots = dict(self._literals if exact else self._constants(bits))
                slots.update(enumerate(inputs))
                if exact:
                    from boundcalc.compute.ties import execute_exactly  # it loads SymPy

                    execute_exactly(self._constant_steps + self._steps, slots)
                else:
                    execute(self._steps, slots)
            finally:
                self.cost = self._length + METER.operations - before
        return [slots[slot] for slot in self._outputs]

    def settle(
        self,
        judge: Callable[[list[Interval]], Settled | None],
        inputs: Sequence[Interval] = (),
        bits: int = _START_BITS,
    ) -> Settled:
        """The first answer other than None that `judge` gives as the precision rises."""
        for attempt, working in enumerate(rising(bits)):
            try:
                values = self.run(inputs, working, exact=attempt > 1 or working == MAX_BITS)
                with precision(working):
                    answer = judge(values)
            except TooManyTermsError:
                raise
            except UnenclosedError:
                continue
            if answer is not None:
                return answer
        kinds = {step.operation.name for step in (*self._constant_steps, *self._steps)}
        if kinds & {"series", "integral"}:
            raise UndecidedError(
                "undecided: two values may be exactly equal, or a series or an integral converges "
                "too slowly for the digits that this needs"
            )
        raise UndecidedError(
            f"undecided at the precision cap of {MAX_BITS:,} bits: two values may be exactly "
            f"equal, or out of range ({SIZE_LIMIT})"
        )

    def run_centred(self, box: Sequence[Interval], bits: int) -> list[Interval]:
        """As `run`, but slower, and much tighter over a small box where terms cancel."""
        with precision(bits):
            slots = {**self._constants(bits), **dict(enumerate(box))}
            execute_centred(self._steps, slots, len(box))
        return [slots[slot] for slot in self._outputs]

    def is_smooth(self, box: Sequence[Interval], bits: int) -> bool:
        """Whether the outputs are shown to be defined and smooth throughout the box."""
        with precision(bits), series.terms(2), suppress(ArithmeticError, ValueError):
            values = {**self._constants(bits), **dict(enumerate(box))}
            follow(Taylor(), self._steps, {slot: series.constant(x) for slot, x in values.items()})
            return True
        return False

    def slope(self, output: int, low: int, high: int) -> arb | None:
        """Of one output in the only input, from low to high; None unless it is smooth there."""
        with precision(_START_BITS), series.terms(2), suppress(ArithmeticError, ValueError):
            slots = {slot: series.constant(x) for slot, x in self._constants(_START_BITS).items()}
            slots[0] = arb_series([arb(low).union(arb(high)), 1])
            follow(Taylor(), self._steps, slots)
            return slots[self._outputs[output]][1]
        return None

    def _constants(self, bits: int) -> dict[int, Interval]:
        if bits not in self._folded:
            slots = dict(self._literals)
            steep = set[int]()  # a far tail or a factorial may pass the limit on its way
            for step in self._constant_steps:
                execute([step], slots)
                size = abs(arb(slots[step.target][0]))
                if step.operation.is_steep or not steep.isdisjoint(step.operands):
                    steep.add(step.target)
                    is_past = size > intervals.HUGE and step.target in self._outputs
                else:
                    is_past = size > intervals.HUGE or intervals.TINY > size > 0
                if is_past or not size.is_finite():
                    raise OutOfRangeError(
                        f"{shorten(to_text(step.source))} is out of range: {SIZE_LIMIT}"
                    )
            self._folded[bits] = slots
        return self._folded[bits]


def verdict(links: Sequence[Comparison], differences: Sequence[Interval]) -> bool | None:
    """Whether all the comparisons hold, given their differences; None if that is still open."""
    all_hold: bool | None = True
    for link, difference in zip(links, differences, strict=True):
        if (holds := intervals.holds(difference, link.relation)) is False:
            return False
        all_hold = all_hold and holds
    return all_hold


def decide(condition: Condition, scope: Scope) -> bool:
    program = Program(scope, condition.links)
    return program.settle(lambda differences: verdict(condition.links, differences))


def rounded(value: Interval, digits: int, side: Side = Side.UPPER) -> Fraction | None:
    """A short bound that is tight to `digits` digits, or None if `value` is too wide."""
    if side is Side.LOWER:
        mirrored = rounded(intervals.negative(value), digits)
        return None if mirrored is None else -mirrored
    exact = intervals.exactly(value)
    if exact is not None:
        return from_fmpq(exact)
    if (
        value[0] > -intervals.TINY
        and value[1] < intervals.TINY
        and (value[0] >= 0 or value[1] <= 0)
    ):
        return Fraction(0 if value[1] <= 0 else 1, 10**MAX_DIGITS)
    low, high = intervals.lower(value), intervals.upper(value)
    return Fraction(significant(high, digits)) if (high - low) * 10**digits <= abs(high) else None


def bound_on(expression: Node, scope: Scope, digits: int = 20, side: Side = Side.UPPER) -> Fraction:
    """The value itself if it is found to be rational, else rounded to `digits` digits."""
    named = scope.get(expression.name) if expression.is_symbol else None
    if named and (value := _number_in(named)):  # it needs no program
        return value.value
    return Program(scope, [expression]).settle(lambda values: rounded(values[0], digits, side))
