"""`samples` and `accuracy`: from a target to m, and from m or a budget to a bound."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial

from boundcalc.compute.program import decide
from boundcalc.compute.steps import NoValueError
from boundcalc.expr.nodes import Comparison, number, symbol
from boundcalc.expr.printing import to_text
from boundcalc.expr.scope import Definition, reachable
from boundcalc.expr.syntax import parse_condition
from boundcalc.numeric.digits import grouped
from boundcalc.numeric.numbers import Value
from boundcalc.solving.advice import which_to_quote
from boundcalc.solving.answer import Answer
from boundcalc.solving.axis import MAX_M, MAX_M_DIGITS, SIZES, Axis, described
from boundcalc.solving.certify import certify
from boundcalc.solving.figures import value_text
from boundcalc.solving.limit import lower_bound
from boundcalc.solving.optimise import optimise
from boundcalc.solving.problem import (
    MissingValueError,
    NoAnswerError,
    Problem,
    bind,
    constants_given,
    is_whole,
    missing_message,
    whole_value,
)
from boundcalc.solving.question import Question
from boundcalc.solving.request import Request, first_or_value, read_request
from boundcalc.solving.results import Results
from boundcalc.solving.search import GAVE_UP, caution, guessed, least, onward_from, turning_point
from boundcalc.solving.size_goal import SizeGoal, best_within
from boundcalc.statements.cases import Methods, select_methods
from boundcalc.statements.catalogue import Name, load
from boundcalc.statements.inputs import Given, named_values
from boundcalc.statements.statement import Method
from boundcalc.support.errors import InputError, UndecidedError, shorten

_ROUNDING_ROOM = 2  # rounding up to one digit at most doubles a number


def samples(
    name: Name, /, *, method: Methods = None, first: bool | Value = False, **values: object
) -> Results:
    """The batch size m, iterations T, radius R and trajectories that reach `epsilon`.

    Args:
        name: A built-in statement, or the path of a theorem file.
        method: The methods to use; by default all.
        first: Give the least m that meets the target at all, though larger ones may fail it. By
            default m is the least from which every larger one meets it, so it may be rounded up.
        **values: `epsilon` and the statement's symbols. Each is an int, a Fraction, a formula in
            a string, or a float, where 0.1 means 1/10.

    Returns:
        Each method's `m`, `T`, `R` and `trajectories`, or the `reason` why it has none. `lower` is
        what any learner needs, where that is known.

    Examples:
        >>> boundcalc.samples("lem-F.1", epsilon=0.1, delta=0.05, B=1)["solved"].m
        738
    """
    statement = load(name)
    roles = statement.roles
    is_first, values = first_or_value(first, values)
    target = roles.target
    request = read_request(statement, values, [target])
    given = request.given

    def prepare(each: Method) -> Problem:
        lacking = [] if target in given else [target]
        try:
            problem = bind(each, given)
        except MissingValueError as error:
            lacking += error.names
        if lacking:
            raise MissingValueError(lacking)
        if problem.waits([target]):
            raise InputError(f"{target} may not depend on {roles.size}")
        problem.check()
        if not decide(parse_condition(f"{target} > 0"), problem.scope):
            raise InputError(f"{target} = {shorten(given[target].text)}, but it must be positive")
        return problem

    def solve(problem: Problem) -> Answer:
        cost = symbol(roles.cost if roles.cost in problem.scope else roles.size)
        limit = roles.goal
        if roles.size in problem.scope:
            limit = Comparison(problem.formula(roles.size), "<=", symbol(roles.size))
        question = Question(roles.size, (limit,), objective=cost)
        return optimise(problem, question, partial(_reach_target, is_first))

    return replace(_compare(request, method, prepare, solve), _lower=lower_bound(request))


def accuracy(
    name: Name, /, *, method: Methods = None, first: bool | Value = False, **values: object
) -> Results:
    """The bound at a batch size, or the best bound within a budget.

    Args:
        name, method: As for `samples`.
        first: Within a budget, allow an m in a dip at the start, after which the bound rises.
        **values: Either `m` or `trajectories`, and the statement's symbols.

    Returns:
        What `samples` does; each result's `bound` is rounded up.

    Examples:
        >>> boundcalc.accuracy("lem-F.1", m=738, delta=0.05, B=1)["solved"].bound < 0.1
        True
    """
    statement = load(name)
    roles = statement.roles
    is_first, values = first_or_value(first, values)
    size, target, cost = roles.size, roles.target, roles.cost
    if target in named_values(values):
        raise InputError(f"accuracy computes {target}: give {size} or {cost} in its place")
    request = read_request(statement, values, [size, cost])
    inputs = {key: value for key, value in request.given.items() if key not in (size, cost)}
    if len(inputs) != len(request.given) - 1:
        raise InputError(f"give either {size}, the batch size, or {cost}, the budget")
    is_budget = cost in request.given
    amount = _read_size(cost if is_budget else size, request.given, is_budget)

    def prepare(each: Method) -> Problem:
        problem = bind(each, inputs)
        if each.has_closed_form:
            raise NoAnswerError(f"it is a closed form for a target {target}, not a bound in {size}")
        if target in reachable([each.roles.bound], problem.scope):
            replace(problem, free=(*problem.free, target)).check()
            return problem
        # A condition on epsilon is then a condition on the accuracy that is reached.
        problem = problem.with_definitions({target: Definition(symbol(each.roles.bound))})
        problem.check()
        return problem

    def solve(problem: Problem) -> Answer:
        answer = partial(_at_batch_size, amount)
        if is_budget:
            answer = partial(_within_budget, amount, is_first)
        return answer(problem) if target in problem.scope else _least_target(problem, answer)

    return _compare(request, method, prepare, solve)


def _least_target(problem: Problem, answer: Callable[[Problem], Answer]) -> Answer:
    """Where the target is on both sides, what is guaranteed is any target that the bound meets."""
    roles = problem.roles

    @cache
    def at(target: Fraction) -> Answer | None:
        fixed = problem.with_definitions({roles.target: Definition(number(target))})
        with suppress(NoAnswerError, NoValueError, UndecidedError):
            result = answer(replace(fixed, targeted=True))
            if result.bound is not None and result.bound <= target and not result.vacuous:
                return replace(result, upper={**result.upper, roles.bound: target})
        return None

    targets = Axis("least", whole=False)
    step = turning_point(targets, lambda step: at(targets.value(step)) is not None)
    result = None if step is None else at(targets.value(step))
    if result is None:
        raise NoAnswerError(f"the bound depends on {roles.target}, and was found to meet none")
    note = f"{roles.target} is on both sides, so this is the least found that the bound meets."
    goal = f"{_goal_text(problem)}, for {result.goal}"
    return replace(result, goal=goal, notes=(note, *result.notes))


def _read_size(name: str, given: Mapping[str, Given], may_be_real: bool) -> int:
    scope = {key: Definition(value.expression) for key, value in given.items()}
    size = whole_value(f"floor({name})", scope)
    if not 1 <= size <= MAX_M or not (may_be_real or is_whole(name, scope)):
        kind = "" if may_be_real else "a whole number "
        raise InputError(
            f"{name} = {shorten(given[name].text)}, but it must be {kind}from 1 to 1e{MAX_M_DIGITS}"
        )
    return size


def _compare(
    request: Request,
    chosen: Methods,
    prepare: Callable[[Method], Problem],
    solve: Callable[[Problem], Answer],
) -> Results:
    statement = request.statement
    methods = select_methods(statement, chosen)
    if all(method.outputs and not method.is_solvable for method in methods):
        raise InputError(f"{statement.name} has no m to solve for; use `boundcalc evaluate`")
    if not any(method.is_solvable or method.unavailable for method in methods):
        raise InputError(f"{statement.name}: define.bound: there is no bound to solve for m")
    # All inputs are checked before any search; last first, so that an error cites the paper.
    outcomes: dict[str, Problem | NoAnswerError | UndecidedError] = {}
    for method in reversed(methods):
        try:
            outcomes[method.name] = prepare(method)
        except (NoAnswerError, UndecidedError) as error:
            outcomes[method.name] = error
    lacking = [each.names for each in outcomes.values() if isinstance(each, MissingValueError)]
    if lacking and not any(isinstance(each, Problem) for each in outcomes.values()):
        raise InputError(missing_message(statement, min(lacking, key=len)))

    def answer(method: Method) -> Answer:
        outcome = outcomes[method.name]
        if isinstance(outcome, Problem):
            try:
                found = solve(outcome)
            except (NoAnswerError, UndecidedError) as error:
                outcome = error
            else:
                notes = (*found.notes, *_on_values(method, request.given))
                return replace(found, name=statement.name, inputs=request.inputs, notes=notes)
        return Answer(
            kind="size",
            name=statement.name,
            method=method.name,
            source=method.source,
            inputs=request.inputs,
            reason=str(outcome),
            caveat=method.caveat,
            roles=method.roles,
        )

    answers = tuple(map(answer, methods))
    advice = which_to_quote(answers, statement.numbering)
    return Results(statement.name, request.inputs, answers, advice=advice)


def _on_values(method: Method, given: Mapping[str, Given]) -> list[str]:
    """A value such as T pins one method, and must not seem to have pinned another."""
    ignored = [name for name in given if name in method.definitions and name != method.roles.cost]
    notes = [f"It computes its own {name}, and does not use the one given." for name in ignored]
    notes += [
        f"The {name} given is taken to hold for every {parameter}, since it does not use it."
        for name, value in given.items()
        for parameter in method.signatures.get(name, ())
        if parameter not in value.expression.names
    ]
    return [*notes, *constants_given(method, given)]


def _reach_target(first: bool, problem: Problem, thorough: bool) -> Answer:
    method, roles, scope = problem.method, problem.roles, problem.scope
    if not method.is_solvable:
        raise NoAnswerError(f"it defines neither a bound nor {roles.size}")
    if method.has_closed_form:
        return _by_closed_form(problem, thorough)
    goal = SizeGoal(scope, Question(roles.size, (roles.goal, *problem.varying_links)))
    found = least(goal, first) if thorough and method.least else guessed(goal, first)
    if found.step is None and thorough and not method.least:
        found = least(goal, first)
    if found.step is not None:
        answer = certify(
            problem, found.step, "least" if found.is_least else "certified", roles.goal
        )
        notes = caution(roles.size, goal, found)
        is_cut_short = goal.end < MAX_M
        if is_cut_short and not notes:
            notes = [f"Use exactly this {roles.size}, or a larger one up to {grouped(goal.end)}."]
        return replace(
            answer,
            goal=_goal_text(problem),
            searched=described(SIZES, roles.size, goal.end),
            first=found.first,
            threshold=None if is_cut_short else found.threshold,
            fails_at=found.fails_at,
            notes=(*notes, *answer.notes),
        )
    pinned = [
        name for name in problem.given if name in method.symbols and method.symbols[name].free
    ]
    at = f" with the {' and '.join(pinned)} given" if pinned else ""
    also = " and meets the side conditions" if problem.varying else ""
    what = f"brings the bound down to {roles.target}{also}{at}"
    if not found.is_least:
        what = f"was found to reach {roles.target}{at}, but {GAVE_UP}"
    why = f"; {method.hint}" if method.hint else ""
    raise NoAnswerError(f"no {roles.size} up to 1e{MAX_M_DIGITS} {what}{why}")


def _by_closed_form(problem: Problem, thorough: bool) -> Answer:
    roles, scope = problem.roles, problem.scope
    m = whole_value(f"max(1, ceil({roles.size}))", scope)
    if roles.bound not in scope:
        answer = certify(problem, m, "closed form")
        return replace(answer, goal=f"{roles.size} by its closed form for {roles.target}")
    answer = replace(certify(problem, m, "closed form", roles.goal), goal=_goal_text(problem))
    if not thorough:
        return answer
    # Its other parameters are meant for this m, so only what rounding could reach is checked.
    goal = SizeGoal(scope, Question(roles.size, (roles.goal, *problem.varying_links)))
    goal.end = _ROUNDING_ROOM * m
    found = onward_from(goal, m)
    notes = (*caution(roles.size, goal, found), *answer.notes)
    return replace(answer, fails_at=found.fails_at, notes=notes)


def _goal_text(problem: Problem) -> str:
    """With the bound written out, unless that would show the names of the statement's own steps."""
    roles = problem.roles
    formula = problem.formula(roles.bound)
    uses = formula.names
    if roles.target in uses or uses.isdisjoint(problem.method.definitions):
        return f"{to_text(formula)} <= {roles.target}"
    return f"{roles.bound} <= {roles.target}"


def _at_batch_size(m: int, problem: Problem) -> Answer:
    roles = problem.roles
    limit = Comparison(symbol(roles.size), "<=", number(m))
    question = Question(roles.size, (limit,), objective=symbol(roles.bound))
    result = optimise(problem, question, lambda fixed, _: certify(fixed, m, "given"))
    chosen = (
        f"Chosen for this {roles.size}, at any cost in {roles.cost}: {', '.join(problem.free)}. "
        "To recheck a run, give the values that it uses."
    )
    notes = (chosen, *result.notes) if problem.free else result.notes
    return replace(result, goal=f"the {roles.bound} at the given {roles.size}", notes=notes)


def _within_budget(budget: int, first: bool, problem: Problem) -> Answer:
    roles = problem.roles
    if roles.cost not in problem.scope:
        raise NoAnswerError(
            f"it does not define {roles.cost}, so give {roles.size} and not a budget"
        )
    limit = Comparison(symbol(roles.cost), "<=", number(budget))
    question = Question(roles.size, (limit,), objective=symbol(roles.bound))

    def best(fixed: Problem, links: list[Comparison], thorough: bool) -> Answer:
        goal = SizeGoal(fixed.scope, question.subject_to(links))
        found = best_within(goal, thorough, fixed.method.least, first)
        if found.step is None:
            also = " and meets the side conditions" if links else ""
            but = "" if found.is_least else f", but {GAVE_UP}"
            raise NoAnswerError(f"no {roles.size} was found that fits the budget{also}{but}")
        return certify(fixed, found.step, "best" if found.is_least else "certified", limit)

    def solve(fixed: Problem, thorough: bool) -> Answer:
        # Without the side conditions first: a vacuous bound is an answer even where they fail.
        with suppress(NoAnswerError):
            return best(fixed, [], thorough)
        return best(fixed, fixed.varying_links, thorough)

    return replace(
        optimise(problem, question, solve),
        goal=f"the least {roles.bound} with {roles.cost} <= {value_text(Fraction(budget))}",
        searched=described(SIZES, roles.size, MAX_M),
    )
