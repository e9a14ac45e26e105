"""Free parameters: estimated in floats, fixed at short exact values, and then certified."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Decimal
from fractions import Fraction
from functools import cache

from boundcalc.expr.nodes import number
from boundcalc.expr.scope import Definition
from boundcalc.numeric.digits import Side, significant
from boundcalc.solving.answer import Answer
from boundcalc.solving.figures import RADIUS_DIGITS
from boundcalc.solving.problem import NoAnswerError, Problem
from boundcalc.solving.question import Question
from boundcalc.solving.relaxation import RelaxedValue, estimate

# Solves a problem with no free parameters; if the flag is False, without ruling out other m.
Solver = Callable[[Problem, bool], Answer]
FreeValues = tuple[Fraction, ...]

_MAX_MOVES = 12


def optimise(problem: Problem, question: Question, solve: Solver) -> Answer:
    """`solve` at the best short values that are found for the free parameters."""
    if not problem.free:
        return _at_short_radius(problem, solve)
    objective, solve = str(question.objective), cache(solve)  # the best point is asked for again
    fixed, notes = best_values(problem, question, lambda at: solve(at, False).numbers[objective])
    try:
        answer = _at_short_radius(fixed, solve)
    except NoAnswerError as error:
        raise NoAnswerError(f"at the best {', '.join(problem.free)} found, {error}") from None
    return replace(answer, notes=answer.notes + notes)


def best_values(
    problem: Problem, question: Question, objective: Callable[[Problem], int | Fraction]
) -> tuple[Problem, tuple[str, ...]]:
    """The problem with short values for its free parameters, and notes on the search.

    The last steps are taken among those values, on the certified `objective`. That repairs what
    rounding broke, and keeps the answer from depending on the last bits of a float.
    """
    sign = 1 if question.direction == "least" else -1
    estimates = estimate(problem, question)
    axes = [
        _ShortValues(estimates[name], problem.method.symbols[name].integer) for name in problem.free
    ]

    @cache
    def fixed(point: FreeValues) -> Problem:
        values = zip(problem.free, point, strict=True)
        return problem.with_definitions({name: Definition(number(v)) for name, v in values})

    @cache
    def cost(point: FreeValues) -> Fraction | float:
        try:
            return sign * objective(fixed(point))
        except NoAnswerError:
            return math.inf

    def around(point: FreeValues) -> Iterator[FreeValues]:
        yield point
        for index, axis in enumerate(axes):
            for value in axis.neighbours(point[index]):
                yield (*point[:index], value, *point[index + 1 :])

    point = tuple(axis.start for axis in axes)
    for _ in range(_MAX_MOVES):
        before, point = point, min(around(point), key=cost)
        if point == before:
            break
    edges = tuple(
        f"The search for {name} ended at an edge of its range, so a value beyond may do better."
        for name, axis, value in zip(problem.free, axes, point, strict=True)
        if len(axis.neighbours(value)) < 2
    )
    return fixed(point), edges


def _at_short_radius(problem: Problem, solve: Solver) -> Answer:
    """An R that the user could have given is fixed too, so that what is printed is certified."""
    results, R = [], problem.roles.radius
    if R in problem.method.open_symbols and R in problem.scope and R not in problem.given:
        with suppress(NoAnswerError):
            least = solve(problem, False).R or Fraction(0)
            # For a target epsilon m may rise to meet a narrower R, and that is often cheaper.
            for side in list(Side) if problem.roles.target in problem.given else [Side.UPPER]:
                short = Definition(
                    number(Fraction(significant(least, RADIUS_DIGITS, side.rounding)))
                )
                pinned = problem.with_definitions({R: short})
                results.append(solve(replace(pinned, free=(*problem.free, R)), True))
    if not results:
        return solve(problem, True)
    return min(results, key=lambda result: (result.fails_at is not None, result.m or 0))


class _ShortValues:
    """The short values in one parameter's range: two significant digits, or three if whole.

    A range too narrow to hold such a value gets more digits.
    """

    def __init__(self, estimate: RelaxedValue, is_whole: bool) -> None:
        self.is_whole = is_whole
        blur = 1e-9  # so that an end such as 2, which has been through a float, is itself allowed
        for digits in range(3 if is_whole else 2, 9):
            self.digits = digits
            self.low = self._rounded(_exp(estimate.low - blur), ROUND_CEILING)
            self.high = self._rounded(_exp(estimate.high + blur), ROUND_FLOOR)
            if self.low <= self.high:
                break
        nearest = self._rounded(_exp(estimate.best), ROUND_HALF_EVEN)
        self.start = max(self.low, min(nearest, self.high))

    def neighbours(self, value: Fraction) -> list[Fraction]:
        nudge = value / 10**6
        pair = (
            self._rounded(value - nudge, ROUND_FLOOR),
            self._rounded(value + nudge, ROUND_CEILING),
        )
        return [other for other in pair if self.low <= other <= self.high]

    def _rounded(self, value: Fraction, rounding: str) -> Fraction:
        if self.is_whole and value < 10**self.digits:
            return Fraction(significant(value, 20, rounding).to_integral_value(rounding))
        return Fraction(significant(value, self.digits, rounding))


def _exp(log: float) -> Fraction:
    return Fraction(Decimal(log).exp())
