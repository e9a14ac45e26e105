"""One contender's number on one task, by way of the conversions that lead there."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from boundcalc.comparing.contenders import Contender
from boundcalc.comparing.settings import ACCURACY, Task, Texts
from boundcalc.compute.program import bound_on
from boundcalc.expr.nodes import Node, number
from boundcalc.expr.printing import to_text
from boundcalc.expr.scope import own_names
from boundcalc.expr.substitution import substitute
from boundcalc.expr.syntax import parse
from boundcalc.numeric.digits import Side, exact_text, significant
from boundcalc.solving.answer import Answer
from boundcalc.solving.evaluation import evaluate
from boundcalc.solving.problem import NoAnswerError
from boundcalc.solving.solvers import samples
from boundcalc.statements.cases import choose_case
from boundcalc.statements.catalogue import extended, load
from boundcalc.statements.statement import Statement
from boundcalc.support.errors import InputError, UndecidedError

_DIGITS = 12
_ACCURACIES_TRIED = 4


def measure(contender: Contender, task: Task, parts: Sequence[str], values: Texts) -> Answer:
    """An answer whose `value` is the quantity ranked, or whose `reason` says why it has none."""
    try:
        if ACCURACY in contender.claim.asks and ACCURACY not in task.asks:
            return _learn_then_commit(contender, task, parts, values)
        return _in_own_conventions(contender, task, parts, values)
    except (NoAnswerError, InputError, UndecidedError) as error:
        return Answer(reason=str(error))


def inlined(text: str, values: Texts) -> Node:
    """A formula with these values put in for their names."""
    node = parse(text)
    return substitute(node, {name: parse(values[name]) for name in node.symbols if name in values})


def value_of(answer: Answer) -> Fraction:
    if answer.value is None:
        raise NoAnswerError(answer.reason or " ".join(answer.notes))
    return Fraction(answer.value)


def _in_own_conventions(
    contender: Contender, task: Task, parts: Sequence[str], values: Texts
) -> Answer:
    given = task.given_in(values) or ""
    applied = [part for each in contender.converted for part in each.applies]
    stated = contender.statement
    case = choose_case(stated, values) if stated.cases else None
    statement = extended(stated, [*applied, *parts], case)
    # Each convention narrows the class, so a lower bound holds as it is.
    rescaling = contender.converted if contender.side is Side.UPPER else []
    for each in rescaling:
        values = _changed(values, each.values)
    found = _answer(statement, contender.method.name, task, given, values)
    for each in rescaling:
        if factor := each.scale.get(task.asks[given]):
            scaled = bound_on(inlined(factor, values) * number(value_of(found)), {}, _DIGITS)
            found = replace(found, upper={str(found.unknown): scaled})
    return found


def _changed(values: Texts, changes: Mapping[str, str]) -> Texts:
    """A change that needs a missing value is passed over, such as that of epsilon in a regret."""
    formulas = {name: inlined(text, values) for name, text in changes.items()}
    return {**values, **{name: to_text(f) for name, f in formulas.items() if not own_names(f)}}


def _learn_then_commit(
    contender: Contender, task: Task, parts: Sequence[str], values: Texts
) -> Answer:
    """Regret from a count of trajectories. Any accuracy is valid, and a few are tried."""
    statement = extended(load(parts[0]), parts[1:])
    [method] = statement.methods
    epsilon = bound_on(inlined("H/2", values), {}, 2)
    found: dict[Fraction, Answer] = {}
    refusals: list[Exception] = []
    for _ in range(_ACCURACIES_TRIED):
        if any(abs(epsilon - tried) <= tried / 10 for tried in found):
            break  # the regret is flat there, and would gain under 1%
        at = {**values, ACCURACY: exact_text(epsilon)}
        try:
            learning = _in_own_conventions(contender, contender.claim, (), at)
        except (NoAnswerError, InputError) as error:
            refusals.append(error)
            epsilon /= 20
            continue
        at["trajectories"] = exact_text(value_of(learning))
        regret = _answer(statement, method, task, "K", at)
        found[epsilon] = replace(
            regret,
            chosen={ACCURACY: epsilon, "trajectories": value_of(learning)},
            assumptions=(*learning.assumptions, *regret.assumptions),
            notes=learning.notes,
        )
        better = value_of(_output(statement, method, "epsilon_next", at))
        epsilon = Fraction(significant(better, 2))
    if not found:
        raise refusals[-1]
    return min(found.values(), key=value_of)


def _answer(statement: Statement, name: str, task: Task, given: str, values: Texts) -> Answer:
    method = statement.methods[name]
    if method.unavailable:
        raise NoAnswerError(method.unavailable)
    quantity = task.asks[given]
    if task.output and task.output in method.definitions:
        quantity = task.output
    is_solved = given == ACCURACY and method.is_solvable and method.side(quantity) is Side.UPPER
    if is_solved:
        quantity = method.roles.cost
    if quantity not in method.definitions:
        raise NoAnswerError(f"it does not define {quantity}")
    if not is_solved:
        return _output(statement, name, quantity, values)
    taken = {**_taken(statement, values), method.roles.target: values[given]}
    taken.pop(method.roles.size, None)
    return _about(quantity, samples(statement, method=name, **taken)[name])


def _output(statement: Statement, name: str, quantity: str, values: Texts) -> Answer:
    method = replace(statement.methods[name], outputs=(quantity,))
    reserved = {key: values[key] for key in method.roles.reserved if key in values}
    alone = replace(statement, methods={name: method})
    return _about(quantity, evaluate(alone, **_taken(statement, values) | reserved))


def _about(quantity: str, answer: Answer) -> Answer:
    """With the quantity as its `value`, and in `chosen` the other numbers that recheck it."""
    if quantity not in answer.numbers:
        raise NoAnswerError(answer.reason or " ".join(answer.notes))
    reported = (quantity, answer.roles.bound)
    chosen = {name: value for name, value in answer.numbers.items() if name not in reported}
    bound = {quantity: Fraction(answer.numbers[quantity])}
    upper, lower = ({}, bound) if quantity in answer.lower else (bound, {})
    return Answer(
        unknown=quantity,
        upper=upper,
        lower=lower,
        chosen=chosen,
        assumptions=answer.assumptions,
        notes=answer.notes,
    )


def _taken(statement: Statement, values: Texts) -> dict[str, str]:
    """Its own values, and any that their formulas refer to."""
    keys = [key for key in values if key in statement.parameters]
    for key in keys:
        keys += sorted(own_names(parse(values[key])).intersection(values).difference(keys))
    return {key: values[key] for key in keys}
