"""Where the free parameters are best, found in floats. Nothing here is certified."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from flint import arb

from boundcalc.compute.program import Program
from boundcalc.compute.steps import NoValueError
from boundcalc.expr.nodes import call, multiply, symbol
from boundcalc.expr.scope import Definition, reachable
from boundcalc.expr.syntax import parse
from boundcalc.numeric import intervals
from boundcalc.numeric.intervals import Interval, UnenclosedError
from boundcalc.solving.axis import MAX_M_DIGITS
from boundcalc.solving.descent import Landscape, Vector, minimise, root, valley
from boundcalc.solving.problem import Problem
from boundcalc.solving.question import Question
from boundcalc.support.errors import InputError, UndecidedError
from boundcalc.support.precision import precision

# Logarithms come from flint, and with so many bits to spare round to the same float everywhere.
_BITS = 128
_LN_MAX_M = MAX_M_DIGITS * 2.3026  # just past the largest m, so that a limit there is crossed
_LN_TARGETS = 1e4
_UNDEFINED = 1e6  # the cost of a point at which a formula has no value
# The optimiser follows slopes, and a staircase has none.
_SMOOTH = dict.fromkeys(("ceil", "floor"), Definition(symbol("x"), ("x",)))


class RelaxedValue(NamedTuple):
    """Natural logarithms of a free parameter's best value, and of the ends of its range."""

    best: float
    low: float
    high: float


def estimate(problem: Problem, question: Question) -> dict[str, RelaxedValue]:
    """For the least objective, where the first link of the goal pins the unknown down."""
    with precision(_BITS):
        measure, ranges_at = _landscape(problem, question), _ranges(problem)

        def start(ranges: list[RelaxedValue]) -> Vector:
            def slack(ln_m: float) -> float:
                return measure([ln_m, *(each.best for each in ranges)])[1]

            # Where the limit is met exactly, or failing that, nearly as well as it ever is.
            ends = slack(0), slack(_LN_MAX_M)
            level = min(0, max(ends) - 0.1)
            ln_m = root(lambda u: slack(u) - level, 0, _LN_MAX_M, 0.01) if min(ends) < level else 0
            return [ln_m, *(each.best for each in ranges)]

        def reached(ln_target: float) -> float:
            try:
                return max(ln_target, measure(start(ranges_at([ln_target])))[0])
            except (InputError, NoValueError, UndecidedError):
                return _UNDEFINED + abs(ln_target)

        # The ranges are written for a target. Without one, take the least that their starts reach.
        is_open = problem.waits([problem.roles.target])
        ranges = ranges_at([valley(reached, -_LN_TARGETS, _LN_TARGETS, 0.5)] if is_open else [])
        box = [(0.0, _LN_MAX_M), *((each.low, each.high) for each in ranges)]
        _, *found = minimise(measure, start(ranges), box)
    return {
        name: each._replace(best=best)
        for name, best, each in zip(problem.free, found, ranges, strict=True)
    }


def _landscape(problem: Problem, question: Question) -> Landscape:
    """From the logs of m and the parameters, to the log objective and each constraint's slack."""
    links = [question.goal[0]] + [
        link
        for link in problem.varying_links
        if link.relation[0] in "<>"
        and problem.roles.bound not in reachable(link.difference.names, problem.scope)
    ]
    sides = [side for link in links for side in (link.left, link.right)]
    assert question.objective is not None
    inputs = [question.unknown, *problem.free]
    program = Program({**_SMOOTH, **problem.scope}, [question.objective, *sides], inputs)

    @cache
    def measure(logs: tuple[float, ...]) -> list[float]:
        try:
            objective, *values = program.run(_exponentials(logs), _BITS)
        except (NoValueError, UnenclosedError):
            return [_UNDEFINED] + [-_UNDEFINED] * len(links)
        slacks = []
        for link in links:
            left, right, *values = values
            slacks.append(
                _excess(left, right) if link.relation[0] == ">" else -_excess(left, right)
            )
        size = _excess(objective, intervals.point(1))
        return [size if question.direction == "least" else -size, *slacks]

    return lambda logs: measure(tuple(logs))


def _excess(x: Interval, y: Interval) -> float:
    """By how much x exceeds y, free of their scale: ln(x/y) where both are positive."""
    a, b = arb(x[1]).mid(), arb(y[1]).mid()
    excess = float(
        (a / b).log() if a > 0 and b > 0 else 0 if a == b else (a - b) / (abs(a) + abs(b))
    )
    return excess if math.isfinite(excess) else _UNDEFINED


def _ranges(problem: Problem) -> Callable[[Vector], list[RelaxedValue]]:
    """From the log of the target, unless the problem fixes it, to each start and range."""
    target, formulas = problem.roles.target, []
    for name in problem.free:
        start, low, high = (parse(text) for _, text in problem.method.symbols[name].free or ())
        if problem.waits(low.names | high.names) and not problem.waits(start.names):
            start = call("sqrt", multiply(low, high))  # it must move with its range
        formulas += [start, low, high]
    program = Program(problem.scope, formulas, [target] if problem.waits([target]) else [])

    def ranges(logs: Vector) -> list[RelaxedValue]:
        values = program.settle(list, _exponentials(logs))
        return [_range(name, values[3 * i : 3 * i + 3]) for i, name in enumerate(problem.free)]

    return ranges


def _range(name: str, values: Sequence[Interval]) -> RelaxedValue:
    start, low, high = (_excess(value, intervals.point(1)) for value in values)
    if not all(value[0] > 0 for value in values) or low > high:
        raise InputError(f"symbols.{name}.free: start, low and high must be positive, low <= high")
    return RelaxedValue(max(low, min(start, high)), low, high)


def _exponentials(logs: Vector) -> list[Interval]:
    return [intervals.point(arb(u).exp()) for u in logs]
