"""`samples` and `accuracy`: from a target to m, and from m or a budget to a bound."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace

from sympy import Integer, Symbol

from boundcalc.bounds.catalogue import Name, load
from boundcalc.bounds.certificate import GOAL, certify
from boundcalc.bounds.inputs import Given, check_names, read_values
from boundcalc.bounds.optimise import optimise
from boundcalc.bounds.problem import (
    MissingValueError,
    NoAnswerError,
    Problem,
    bind,
    is_whole,
    whole_value,
)
from boundcalc.bounds.relaxation import Goal
from boundcalc.bounds.results import Result, Results
from boundcalc.bounds.search import MAX_M, MAX_M_DIGITS, Constraints, best_m, least_m
from boundcalc.bounds.statement import Method, Statement
from boundcalc.exact.errors import InputError, UndecidedError, shorten, suggestion
from boundcalc.exact.numbers import Value
from boundcalc.formula.compiler import Definition, reachable
from boundcalc.formula.program import decide
from boundcalc.formula.syntax import Comparison, Condition, parse_condition


def samples(name: Name, /, *, method: str | None = None, **values: Value) -> Results:
    """The batch size m, iterations T, radius R and trajectories that reach `epsilon`.

    A value is an int, a float, a Fraction or a formula in a string; the float 0.1 means 1/10.
    The result has every method of the statement, or `method` alone.
    """
    statement, given = load(name), read_values(values)
    check_names(statement, given, ["epsilon"])

    def prepare(each: Method) -> Problem:
        try:
            problem = bind(each, given)
        except MissingValueError as error:
            raise MissingValueError(["epsilon"] * ("epsilon" not in given) + error.names) from None
        if "epsilon" not in given:
            raise MissingValueError(["epsilon"])
        if problem.waits(["epsilon"]):
            raise InputError("epsilon may not depend on m")
        problem.check()
        if not decide(parse_condition("epsilon > 0"), problem.scope):
            raise InputError(f"epsilon = {shorten(given['epsilon'].text)}, but it must be positive")
        return problem

    def solve(problem: Problem) -> Result:
        cost = Symbol("trajectories" if "trajectories" in problem.scope else "m")
        return optimise(problem, Goal(cost, GOAL.links[0]), _reach_target)

    return _compare(statement, method, given, prepare, solve)


def accuracy(name: Name, /, *, method: str | None = None, **values: Value) -> Results:
    """The bound at the batch size `m`, or the best bound within a budget of `trajectories`."""
    statement, given = load(name), read_values(values)
    if "epsilon" in given:
        raise InputError("accuracy computes epsilon: give m or trajectories in its place")
    check_names(statement, given, ["m", "trajectories"])
    sizes = [key for key in ("m", "trajectories") if key in given]
    if len(sizes) != 1:
        raise InputError("give either m, the batch size, or trajectories, the budget")
    inputs = {key: value for key, value in given.items() if key not in sizes}
    size = _read_size(sizes[0], given)

    def prepare(each: Method) -> Problem:
        problem = bind(each, inputs)
        if "m" in each.definitions or "epsilon" in reachable(["bound"], problem.scope):
            raise NoAnswerError("it is a closed form for a target epsilon, not a bound in m")
        # A condition on epsilon is then a condition on the accuracy that is reached.
        problem = problem.with_definitions({"epsilon": Definition(Symbol("bound"))})
        problem.check()
        return problem

    def solve(problem: Problem) -> Result:
        return _at_batch_size(problem, size) if sizes == ["m"] else _within_budget(problem, size)

    return _compare(statement, method, given, prepare, solve)


def _read_size(name: str, given: Mapping[str, Given]) -> int:
    scope = {key: Definition(value.expression) for key, value in given.items()}
    size = whole_value(f"floor({name})", scope)
    if not 1 <= size <= MAX_M or (name == "m" and not is_whole(name, scope)):
        kind = "a whole number " if name == "m" else ""
        raise InputError(
            f"{name} = {shorten(given[name].text)}, but it must be {kind}from 1 to 1e{MAX_M_DIGITS}"
        )
    return size


def _compare(
    statement: Statement,
    chosen: str | None,
    given: Mapping[str, Given],
    prepare: Callable[[Method], Problem],
    solve: Callable[[Problem], Result],
) -> Results:
    methods = select_methods(statement, chosen)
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
        raise InputError(_missing_message(statement, min(lacking, key=len)))

    def answer(method: Method) -> Result:
        outcome = outcomes[method.name]
        if isinstance(outcome, Problem):
            try:
                return _noting_ignored(solve(outcome), method, given)
            except (NoAnswerError, UndecidedError) as error:
                outcome = error
        return Result(method.name, method.source, reason=str(outcome), caveat=method.caveat)

    inputs = {name: value.text for name, value in given.items()}
    return Results(statement.name, inputs, tuple(map(answer, methods)))


def _noting_ignored(result: Result, method: Method, given: Mapping[str, Given]) -> Result:
    """A value such as T pins one method, and must not seem to have pinned another."""
    ignored = [name for name in given if name in method.definitions and name != "trajectories"]
    notes = (f"It computes its own {name}, and does not use the one given." for name in ignored)
    return replace(result, notes=(*result.notes, *notes))


def select_methods(statement: Statement, chosen: str | None) -> list[Method]:
    if chosen is None:
        return list(statement.methods.values())
    if chosen not in statement.methods:
        raise InputError(
            f"{statement.name} has no method {shorten(chosen)}"
            f"{suggestion(chosen, statement.methods)}; it has {', '.join(statement.methods)}"
        )
    return [statement.methods[chosen]]


def _missing_message(statement: Statement, names: list[str]) -> str:
    spec = statement.parameters.get(names[0])
    about = f" ({spec.about})" if len(names) == 1 and spec and spec.about else ""
    return f"{statement.name} needs a value for {', '.join(names)}{about}"


def _reach_target(problem: Problem, thorough: bool) -> Result:
    if not problem.method.is_solvable:
        raise NoAnswerError("it defines neither a bound nor m")
    if "m" in problem.scope:
        m = whole_value("max(1, ceil(m))", problem.scope)
        return certify(problem, m, "closed form", GOAL if "bound" in problem.scope else None)
    constraints = Constraints(problem.scope, [*GOAL.links, *problem.varying_links])
    found = least_m(constraints, thorough, problem.method.least)
    if found.m is None:
        raise NoAnswerError(
            f"no m up to 1e{MAX_M_DIGITS} brings the bound down to epsilon"
            + " and meets the side conditions" * bool(problem.varying)
            if found.exhaustive
            else f"no m up to 1e{MAX_M_DIGITS} was found to reach epsilon, but the search ran out "
            "of effort before it had ruled them all out"
        )
    return certify(problem, found.m, "least" if found.exhaustive else "certified", GOAL)


def _at_batch_size(problem: Problem, m: int) -> Result:
    goal = Goal(Symbol("bound"), Comparison(Symbol("m"), "<=", Integer(m)))
    return optimise(problem, goal, lambda fixed, _: certify(fixed, m, "given"))


def _within_budget(problem: Problem, budget: int) -> Result:
    if "trajectories" not in problem.scope:
        raise NoAnswerError("it does not define trajectories, so give m and not a budget")
    goal = Goal(Symbol("bound"), Comparison(Symbol("trajectories"), "<=", Integer(budget)))

    def best(fixed: Problem, links: list[Comparison], thorough: bool) -> Result:
        constraints = Constraints(fixed.scope, [goal.limit, *links], [goal.objective])
        found = best_m(constraints, thorough and fixed.method.least)
        if found.m is None:
            also = " and meets the side conditions" * bool(links)
            raise NoAnswerError(f"no m was found that fits the budget{also}")
        affordable = Condition((goal.limit,))
        return certify(fixed, found.m, "best" if found.exhaustive else "certified", affordable)

    def solve(fixed: Problem, thorough: bool) -> Result:
        # Without the side conditions first: a vacuous bound is an answer even where they fail.
        with suppress(NoAnswerError):
            return best(fixed, [], thorough)
        return best(fixed, fixed.varying_links, thorough)

    return optimise(problem, goal, solve)
