"""`evaluate` and `gain`: statements that give values, and have no m to solve for."""

import re
from collections.abc import Mapping
from dataclasses import replace
from decimal import ROUND_FLOOR
from fractions import Fraction
from os import PathLike
from pathlib import Path

from boundcalc.compute.program import OutOfRangeError, bound_on, decide
from boundcalc.compute.steps import NoValueError
from boundcalc.expr.functions import CONSTANTS
from boundcalc.expr.lexing import NAME, canonical_name
from boundcalc.expr.nodes import Comparison, number, symbol
from boundcalc.expr.printing import to_text
from boundcalc.expr.scope import own_names, reachable
from boundcalc.expr.substitution import fresh
from boundcalc.expr.symbolic_input import as_text, check_constants
from boundcalc.expr.syntax import parse
from boundcalc.numeric.digits import Side, significant
from boundcalc.solving.answer import Answer
from boundcalc.solving.answer_certificates import OutputsWorking
from boundcalc.solving.optimise import best_values
from boundcalc.solving.problem import (
    MissingValueError,
    NoAnswerError,
    Problem,
    bind,
    constants_given,
    missing_message,
)
from boundcalc.solving.question import Direction, Question
from boundcalc.solving.request import Request, read_request
from boundcalc.statements.cases import Methods, select_methods
from boundcalc.statements.catalogue import Name, is_a_statement, load, made
from boundcalc.statements.inputs import named_values, read_as
from boundcalc.support.errors import InputError
from boundcalc.tex.dollars import plain_formulas
from boundcalc.tex.vocabulary import Vocabulary

_DIGITS = 12
_NO_SIZE = "no size"  # the optimiser moves a size too, so it is given one that no formula can use


def evaluate(name: Name, /, *, method: str | None = None, **values: object) -> Answer:
    """The outputs of a statement that has nothing to solve for, such as lem-D.1.

    Args:
        name, values: As for `samples`. A vector is a list. The name may also be a formula, whose
            `value` is then in both `upper` and `lower`.
        method: By default, the first that has outputs.

    Returns:
        Each output in `upper`, exact or rounded up; or if it is a lower bound, in `lower`. A free
        parameter that is not given is chosen for the first output that uses it; see `free`.

    Examples:
        >>> boundcalc.evaluate("lem-D.1", d=3, radius=1, epsilon=0.5).upper["size"]
        Fraction(125, 1)
    """
    check_constants([name], named_values(values))
    text = as_text(name)
    if isinstance(text, str) and _is_a_formula(text, named_values(values)):
        return _of_a_formula(text, named_values(values))
    statement = load(name)
    request = read_request(statement, values, statement.roles.reserved)
    return _values(request, _problem(request, method))


def _is_a_formula(text: str, values: Mapping[str, object]) -> bool:
    """A misspelt name such as lem-D.7 could be a difference, but not of symbols with values."""
    words = {canonical_name(word) for word in re.findall(NAME, text)}
    could_be_a_name = re.fullmatch(r"[^\W\d][\w.-]*", text) and not words <= {*values, *CONSTANTS}
    return not could_be_a_name and not is_a_statement(text)


def _of_a_formula(text: str, values: Mapping[str, object]) -> Answer:
    vectors = {
        name for name, x in values.items() if isinstance(x, list | tuple) or str(x)[:1] == "["
    }
    vocabulary = Vocabulary(frozenset(values), frozenset(vectors))
    [plain] = plain_formulas({"formula": text}, vocabulary).values()
    names = sorted(own_names(node := parse(plain)) & node.symbols | node.symbols & {*values})
    output = fresh("value", {*names, *values})
    symbols = {name: {"vector": name in vectors} for name in names}
    content = {"title": plain, "outputs": [output], "symbols": symbols, "define": {output: plain}}
    request = read_request(made("formula", content), values, ())
    problem = _problem(request)
    lower = bound_on(symbol(output), problem.scope, _DIGITS, Side.LOWER)
    return replace(_values(request, problem), lower={output: lower})


def gain(file: str | PathLike[str] | None = None, /, **values: object) -> Answer:
    """Upper bounds on the information gain γ_n(λ) and on the critical gain, summed over H steps.

    Args:
        file: An .npz or .json file that holds `features` or a `kernel`.
        **values: `lambda_`, and optionally `n` and `H`. Without a file, the vectors are described
            by d and B_X; by decay, decay_scale, decay_rate and B_X; or by `features` or `kernel`.

    Returns:
        `gamma` and `critical_gamma` in `upper`, and for a finite set in `lower` too.

    Examples:
        >>> boundcalc.gain(d=10, B_X=1, lambda_=0.01).upper["critical_gamma"]
        Fraction(65, 1)
    """
    values = named_values(values)
    if file is not None:
        from boundcalc.bilinear.gain.vector_set import stored_as

        if {"features", "kernel"} & set(values) or not isinstance(file, str | PathLike):
            raise InputError("give one file, or a matrix as features=… or kernel=…")
        values = {stored_as(Path(file)): file, **values}
    request = read_request("information-gain", values, ())
    problem = _problem(request)
    result = _values(request, problem)
    upper = {key: value for key, value in result.upper.items() if key != "gamma" or "n" in values}
    if request.vectors is None:
        return replace(result, upper=upper)
    from boundcalc.bilinear.gain.set_gain import GreedyGain

    n, H, lambda_ = (bound_on(symbol(name), problem.scope, 40) for name in ("n", "H", "lambda"))
    greedy = GreedyGain(request.vectors, lambda_)
    lower = {
        "gamma": Fraction(significant(H * greedy.at(int(n)), _DIGITS, ROUND_FLOOR)),
        "critical_gamma": Fraction(greedy.critical(int(H))),
    }
    return replace(result, upper=upper, lower={key: lower[key] for key in upper})


def _problem(request: Request, chosen: Methods = None) -> Problem:
    statement = request.statement
    method = next((each for each in select_methods(statement, chosen) if each.outputs), None)
    if method is None:
        raise InputError(f"{statement.name} has no `outputs`; a bound is for samples and accuracy")
    try:
        problem = bind(method, request.given, method.outputs)
        used = reachable(method.with_conditions(method.outputs), problem.scope)
        needed = used.difference(problem.scope)
        if missing := [name for name in method.roles.reserved if name in needed]:
            raise MissingValueError(missing)
        problem.check()
    except MissingValueError as error:
        raise InputError(missing_message(statement, error.names)) from None
    except NoAnswerError as error:
        raise InputError(str(error)) from None
    return problem


def _values(request: Request, problem: Problem) -> Answer:
    method, notes = problem.method, list(constants_given(problem.method, problem.given))
    goal = None
    if problem.free:
        problem, goal, on_search = _optimised(problem)
        notes += on_search
    found: dict[Side, dict[str, Fraction]] = {side: {} for side in Side}
    for name in method.outputs:
        try:
            side = method.side(name)
            found[side][name] = bound_on(symbol(name), problem.scope, _DIGITS, side)
        except OutOfRangeError as error:
            notes.append(f"{name}: {error}.")
    return Answer(
        kind="outputs",
        name=request.statement.name,
        method=method.name,
        source=method.source,
        inputs=request.inputs,
        goal=goal,
        chosen={name: bound_on(symbol(name), problem.scope) for name in problem.free},
        upper=found[Side.UPPER],
        lower=found[Side.LOWER],
        tuned=problem.free,
        roles=method.roles,
        caveat=method.caveat,
        assumptions=method.assumptions,
        checked=tuple(dict.fromkeys(to_text(each.condition) for each in method.requires)),
        read_as=read_as(method, problem.given),
        repairs=method.repairs,
        notes=tuple(notes),
        _working=OutputsWorking(problem),
    )


def _optimised(problem: Problem) -> tuple[Problem, str, tuple[str, ...]]:
    """The problem at the best values found for its free parameters; what was sought; and notes."""
    method, free = problem.method, ", ".join(problem.free)
    output = next((name for name in method.outputs if problem.waits([name])), method.outputs[0])
    side = method.side(output)
    direction: Direction = "least" if side is Side.UPPER else "greatest"

    def value(fixed: Problem) -> Fraction:
        try:
            for requirement in fixed.varying:
                if not decide(requirement.condition, fixed.scope):
                    raise NoAnswerError(fixed.explain(requirement))
            return bound_on(symbol(output), fixed.scope, _DIGITS, side)
        except (NoValueError, OutOfRangeError) as error:
            raise NoAnswerError(str(error)) from None

    limit = Comparison(symbol(_NO_SIZE), "<=", number(1))
    question = Question(_NO_SIZE, (limit,), direction, objective=symbol(output))
    fixed, notes = best_values(problem, question, value)
    try:
        value(fixed)
    except NoAnswerError as error:
        raise InputError(f"at the best {free} found, {error}") from None
    return fixed, f"the {direction} {output} that is found, choosing {free}", notes
