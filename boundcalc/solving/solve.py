"""`solve`: the least or greatest value of any symbol such that a goal holds."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from boundcalc.expr.lexing import NAME
from boundcalc.expr.nodes import Node
from boundcalc.expr.printing import to_text
from boundcalc.expr.symbolic_input import as_text, check_constants, one_or_many
from boundcalc.numeric.digits import Side, short_text
from boundcalc.numeric.numbers import Value
from boundcalc.solving.allowed import is_signed
from boundcalc.solving.answer import Answer
from boundcalc.solving.asking import Asked, stated_goal
from boundcalc.solving.axis import MAX_M, MAX_M_DIGITS, Axis, described
from boundcalc.solving.figures import value_text
from boundcalc.solving.goal_steps import AxisGoal
from boundcalc.solving.goals import CompiledGoal
from boundcalc.solving.problem import (
    MissingValueError,
    NoAnswerError,
    constants_given,
    missing_message,
)
from boundcalc.solving.question import Direction, Question
from boundcalc.solving.request import first_or_value
from boundcalc.solving.results import Results
from boundcalc.solving.search import GAVE_UP, Found, caution
from boundcalc.solving.search import least as least_step
from boundcalc.solving.value_certificates import ValueWorking
from boundcalc.statements.cases import Methods, select_methods
from boundcalc.statements.catalogue import Name, load
from boundcalc.statements.inputs import input_name, named_values, read_as
from boundcalc.statements.reading import plain_inputs
from boundcalc.support.errors import (
    BoundcalcError,
    InputError,
    UndecidedError,
    blaming,
    shorten,
)


def solve(
    *names: Name,
    least: str | None = None,
    greatest: str | None = None,
    such_that: str | Sequence[str],
    integer: bool | str | Sequence[str] = (),
    method: Methods = None,
    first: bool | Value = False,
    **values: object,
) -> Results:
    """The least or greatest value of a symbol from which a goal holds for good.

    Args:
        *names: Statements whose outputs the goal may use; none, for a goal of your own. With
            several, write NAME.regret. An output of one method is sharp.trajectories.
        least, greatest: The unknown; give one. It is positive unless a condition says otherwise.
        such_that: The goal, or a list of conditions that must all hold.
        integer: The unknown's name, or True, if it is whole and its statement does not say so.
        first: Give the least or greatest value that meets the goal at all.
        method, values: As for `samples`. Where m is not given, it is the one that `samples` gives.

    Returns:
        Each method's `value` and `choice`, or the `reason` why it has none. Without a statement
        the method is "solved".

    Examples:
        >>> boundcalc.solve(least="n", integer="n", such_that="1 - 0.95^n >= 0.95")["solved"].value
        59
    """
    if (least is None) == (greatest is None):
        raise InputError("name one unknown, with --least or with --greatest")
    direction: Direction = "least" if greatest is None else "greatest"
    is_first, values = first_or_value(first, values)
    unknown = input_name(str(least or greatest).strip())
    named, statements = named_values(values), list(map(load, names))
    own = {unknown, *named, *(name for each in statements for name in each.parameters)}
    check_constants([*named.values(), *one_or_many(such_that)], own)
    named = {key: as_text(value) for key, value in named.items()}
    if not re.fullmatch(NAME, unknown) or unknown in named:
        cause = "it is given a value" if unknown in named else "it must be one name"
        raise InputError(f"the unknown is {shorten(unknown)!r}, but {cause}")
    texts, integer = stated_goal(such_that, unknown, integer)
    if not texts:
        raise InputError('give the goal, as in --such-that "trajectories <= 1e15"')
    if isinstance(integer, str):
        integer = [integer] if integer else []
    listed = [] if isinstance(integer, bool) else integer
    if others := [name for name in map(input_name, listed) if name != unknown]:
        raise InputError(f"integer = {shorten(others[0])}, but only the unknown {unknown} can be")
    plain, goals = plain_inputs(statements, named, texts, unknown)
    goal = " and ".join(f"({each})" for each in goals) if len(goals) > 1 else goals[0]
    asked = Asked(names, statements, goal, unknown, plain)
    whole = bool(integer) or asked.is_a_count
    question = Question(unknown, asked.goal.links, direction, whole=whole, first=is_first)
    name, goal = ", ".join(each.name for each in asked.statements), " ".join(goal.split())
    read = {key: asked.inputs[key] for key in named if plain[key] is not named[key]}
    answers = tuple(
        replace(each, name=name, inputs=asked.inputs, goal=goal, read_as={**each.read_as, **read})
        for each in _solutions(question, asked, method)
    )
    return Results(name, asked.inputs, answers, unknown, direction, whole, goal)


def _solutions(question: Question, asked: Asked, chosen: Methods) -> tuple[Answer, ...]:
    """One for each method, where the goal leaves a statement's method open."""
    varied = asked.varied
    if varied is None and chosen and chosen != "solved":
        raise InputError("the goal leaves no method to choose")
    solutions, lacking = [], []
    for name in [each.name for each in select_methods(varied, chosen)] if varied else ["solved"]:
        try:
            solutions.append(_solution(question, asked, name))
        except (NoAnswerError, UndecidedError) as error:
            lacking += [error.names] if isinstance(error, MissingValueError) else []
            solutions.append(Answer(kind="value", method=name, reason=str(error)))
    if lacking and not any(each.source for each in solutions):
        missing = min(lacking, key=len)
        owner = max(asked.statements, key=lambda statement: missing[0] in statement.parameters)
        raise InputError(missing_message(owner, missing))
    return tuple(solutions)


def _solution(question: Question, asked: Asked, name: str) -> Answer:
    sources, scope = asked.sources(name)
    unknown, methods = question.unknown, [source.method for source in sources]
    with blaming("the goal"):
        goal = CompiledGoal(unknown, question.goal, scope, sources)
    axis = Axis(question.direction, question.whole, is_signed(goal.varying, goal.links, goal.scope))
    steps = AxisGoal(goal, axis)
    cited = Answer(
        kind="value",
        method=name,
        source="; ".join(dict.fromkeys(method.source for method in methods)),
        unknown=unknown,
        searched=described(axis, unknown, steps.end),
    )
    found = least_step(steps, question.first)
    if found.step is None or axis.is_open_end(found.step):
        reason = _why_none(unknown, steps, found)
        _check_range(unknown, steps, found)
        return replace(cited, reason=reason, searched=None)
    _check_range(unknown, steps, found)
    value = axis.value(found.step)
    notes = caution(unknown, steps, found)
    if found.step > axis.start and steps.at(found.step - 1) is None:
        notes.append(f"Whether the next better {unknown} meets the goal could not be decided.")
    notes += [note for each in sources for note in constants_given(each.method, each.request.given)]
    reported = _reported(asked, goal)
    outputs = _outputs(reported, goal, Fraction(value))

    def value_at(step: int | None) -> int | Fraction | None:
        return None if step is None or axis.is_open_end(step) else axis.value(step)

    return replace(
        cited,
        chosen={unknown: value},
        upper=outputs[Side.UPPER],
        lower=outputs[Side.LOWER],
        choice=axis.direction if found.is_least else "certified",
        first=value_at(found.first),
        threshold=value_at(found.threshold),
        fails_at=None if found.fails_at is None else axis.value(found.fails_at),
        caveat=" ".join(dict.fromkeys(filter(None, (method.caveat for method in methods)))) or None,
        assumptions=tuple(dict.fromkeys(line for m in methods for line in m.assumptions)),
        checked=tuple(dict.fromkeys(to_text(r.condition) for m in methods for r in m.requires)),
        read_as={
            f"{each.request.statement.name}.{key}" if len(asked.statements) > 1 else key: text
            for each in sources
            for key, text in read_as(each.method, each.request.given).items()
        },
        repairs=tuple(dict.fromkeys(entry for m in methods for entry in m.repairs)),
        notes=tuple(dict.fromkeys(notes)),
        _working=ValueWorking(asked, axis, reported),
    )


def _reported(asked: Asked, goal: CompiledGoal) -> dict[str, str]:
    """The outputs that the goal names, and each statement's bound: as shown, and as computed."""
    wanted = {
        each.written: key for key, each in asked.outputs.items() if each.name not in asked.inputs
    }
    for source in goal.sources:
        bound = source.method.roles.bound
        shown = f"{source.method.name}.{bound}" if len(goal.sources) > 1 else bound
        if len(asked.statements) > 1:
            shown = f"{source.request.statement.name}.{bound}"
        if source.method.is_solvable:
            wanted.setdefault(shown, source.prefix + bound)
    return {shown: key for shown, key in wanted.items() if key in goal.scope}


def _outputs(
    reported: Mapping[str, str], goal: CompiledGoal, value: Fraction
) -> dict[Side, dict[str, Fraction]]:
    lower = {each.prefix + name for each in goal.sources for name in each.method.lower}
    bounds = {each.prefix + each.method.roles.bound for each in goal.sources}
    outputs: dict[Side, dict[str, Fraction]] = {side: {} for side in Side}
    for shown, key in reported.items():
        body = goal.scope[key].body
        is_lower = isinstance(body, Node) and key not in bounds and lower & body.symbols
        side = Side.LOWER if is_lower else Side.UPPER
        with suppress(BoundcalcError):  # such as a vector, or a branch that the goal did not take
            outputs[side][shown] = goal.output(key, side, value)
    return outputs


def _check_range(unknown: str, steps: AxisGoal, found: Found) -> None:
    """That the unknown is positive is only a default, and so must not decide the answer."""
    axis, goal = steps.axis, steps.goal
    is_a_size = any(unknown in each.method.roles.askable for each in goal.sources)
    if axis.signed or is_a_size:
        return
    suspects = []
    if found.step is None and goal.has_ranges:
        signed = replace(axis, signed=True)
        suspects = [Fraction(value) for value in map(signed.value, signed.ladder) if value <= 0]
    elif found.step == axis.start and axis.direction == "least":
        has_none_anyway = not axis.whole and goal.at(Fraction(-MAX_M))
        suspects = [] if has_none_anyway else [Fraction(0)]
    outside = next(filter(goal.at, suspects), None)
    if outside is not None:
        positive = f"{unknown} >= 1" if axis.whole else f"{unknown} > 0"
        raise InputError(
            f"the answer depends on the range of {unknown}, since the goal holds at "
            f'{value_text(outside)} too; add a condition, such as "{positive}", "{unknown} >= 0" '
            f'or "{unknown} >= -1e{MAX_M_DIGITS}"'
        )


def _why_none(unknown: str, steps: AxisGoal, found: Found) -> str:
    axis, sources = steps.axis, steps.goal.sources
    if found.step is not None:
        end = short_text(axis.value(found.step))
        return f"there is no {axis.direction} {unknown} within the limits: it still holds at {end}"
    span = described(axis, unknown, axis.end)
    also = " and the statement's conditions" if any(source.links for source in sources) else ""
    fault = next((f"; for one, {source.fault}" for source in sources if source.fault), "")
    if found.is_least:
        return f"no {span} meets the goal{also}{fault}"
    return f"no {span} was found that meets the goal{also}, but {GAVE_UP}{fault}"
