"""The last step of every solver: put m in, check each condition afresh, and round up."""

from dataclasses import replace
from fractions import Fraction

from boundcalc.compute.program import Program, bound_on, rounded, verdict
from boundcalc.compute.steps import NoValueError
from boundcalc.expr.nodes import Comparison, Condition, Node, call, symbol
from boundcalc.expr.printing import to_text
from boundcalc.numeric import intervals
from boundcalc.numeric.digits import grouped
from boundcalc.numeric.intervals import Interval
from boundcalc.solving.answer import Answer, Choice
from boundcalc.solving.answer_certificates import SizeWorking
from boundcalc.solving.problem import NoAnswerError, Problem
from boundcalc.statements.inputs import read_as
from boundcalc.statements.statement import Requirement
from boundcalc.support.precision import bits_for

_SPARE_DIGITS = 12
_NOT_POSITIVE = "The bound is not positive here: check that its formula holds for this m."


def at_larger_size(answer: Answer, m: int) -> Answer:
    """An answer of `samples` again, at another m, with its free parameters held."""
    working = answer._working
    assert isinstance(working, SizeWorking)
    again = certify(working.problem, m, "certified", working.goal)
    return replace(answer, chosen=again.chosen, upper=again.upper, choice=again.choice)


def certify(problem: Problem, m: int, choice: Choice, goal: Comparison | None = None) -> Answer:
    """The result at this m, if `goal` and the conditions that waited for m hold there."""
    method, scope, roles = problem.method, problem.scope, problem.roles
    at, wanted = f"at {roles.size} = {grouped(m)}", Condition((goal,) if goal else ())
    requirements = [*problem.varying, Requirement(wanted, "the goal", False)]
    conditions = [requirement.condition for requirement in requirements]
    if method.vacuous is not None and roles.bound in scope:
        conditions.append(Condition((Comparison(symbol(roles.bound), ">=", method.vacuous),)))
    try:
        numbers, verdicts = _evaluate(problem, m, conditions)
    except NoValueError as error:
        raise NoAnswerError(f"{at}, {error}") from None

    vacuous = any(verdicts[len(requirements) :])
    failed = [each for each, held in zip(requirements, verdicts, strict=False) if not held]
    # A vacuous bound is true whatever its conditions say, but it meets no goal.
    if failed and (not vacuous or failed[-1].condition is wanted):
        needs = f"{failed[0].source} needs {to_text(failed[0].condition)}"
        raise NoAnswerError(f"{needs}, which fails {at}")

    if numbers.get(roles.cost, 1) < 1:
        raise NoAnswerError(f"{at}, the {roles.cost} are not positive")
    bound = numbers.get(roles.bound)
    if goal == roles.goal and bound is not None:
        # Rounding up must not carry the bound past a target that it meets.
        numbers[roles.bound] = min(bound, bound_on(symbol(roles.target), scope, _digits(m)))
    tuned = _free_names(problem)
    chosen: dict[str, int | Fraction] = {name: numbers[name] for name in tuned}
    chosen[roles.size] = m
    if (T := numbers.get(roles.iterations)) is not None:
        chosen[roles.iterations] = int(T) if T.denominator == 1 else T
    return Answer(
        kind="size",
        method=method.name,
        source=method.source,
        unknown=roles.size,
        chosen=chosen,
        upper={n: numbers[n] for n in (roles.radius, roles.bound, roles.cost) if n in numbers},
        tuned=tuple(tuned),
        vacuous=vacuous,
        choice=choice,
        roles=roles,
        caveat=method.caveat,
        assumptions=method.assumptions,
        checked=tuple(
            dict.fromkeys(to_text(r.condition) for r in method.requires if r not in failed)
        ),
        read_as=read_as(method, problem.given),
        repairs=method.repairs,
        notes=(_NOT_POSITIVE,) if bound is not None and bound <= 0 else (),
        _working=SizeWorking(problem, goal),
    )


def _digits(m: int) -> int:
    """Enough digits to tell the bound at m from the bound at m + 1."""
    return m.bit_length() * 3 // 10 + _SPARE_DIGITS


def _free_names(problem: Problem) -> list[str]:
    symbols = problem.method.open_symbols
    return [name for name, spec in symbols.items() if spec.is_reported and name in problem.scope]


def _evaluate(
    problem: Problem, m: int, conditions: list[Condition]
) -> tuple[dict[str, Fraction], list[bool | None]]:
    scope, roles = problem.scope, problem.roles
    reals = [
        n
        for n in (roles.bound, roles.iterations, roles.radius, *_free_names(problem))
        if n in scope
    ]
    counts = [name for name in (roles.iterations, roles.cost) if name in scope]
    outputs: list[Node | Comparison] = [*map(symbol, reals)]
    outputs += [call("ceil", symbol(name)) for name in counts]
    outputs += [link for condition in conditions for link in condition.links]

    def judge(values: list[Interval]) -> tuple[dict[str, Fraction], list[bool | None]] | None:
        remaining = iter(values)
        numbers = {name: rounded(next(remaining), _digits(m)) for name in reals}
        ceilings = {name: next(remaining) for name in counts}
        verdicts = [verdict(c.links, [next(remaining) for _ in c.links]) for c in conditions]
        if None in (*numbers.values(), *verdicts, *map(intervals.exactly, ceilings.values())):
            return None
        if roles.cost in ceilings:
            numbers[roles.cost] = intervals.upper(ceilings[roles.cost])
        return {name: value for name, value in numbers.items() if value is not None}, verdicts

    return Program(scope, outputs, [roles.size]).settle(judge, [intervals.point(m)], bits_for(m))
