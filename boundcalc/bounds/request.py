"""A statement together with a user's values, which may choose one of its cases."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from os import PathLike
from typing import TYPE_CHECKING

from sympy import Rational

from boundcalc.bounds.catalogue import Name, load
from boundcalc.bounds.inputs import Given, check_names, named_values, read_values
from boundcalc.bounds.statement import Statement
from boundcalc.exact.errors import InputError, shorten, suggestion
from boundcalc.formula.compiler import Definition

if TYPE_CHECKING:
    from boundcalc.bounds.vector_set import VectorSet

_SETS = ("features", "kernel")


@dataclass(frozen=True)
class Request:
    statement: Statement
    given: Mapping[str, Given]
    inputs: Mapping[str, str]  # every value as it was written, for the result to repeat
    vectors: "VectorSet | None" = None


def read_request(name: Name, values: Mapping[str, object], extra: Collection[str]) -> Request:
    """`extra` are the names that the command itself takes, such as epsilon."""
    statement, named = load(name), named_values(values)
    words, vectors = {}, None
    if statement.cases:
        case = choose_case(statement, named)
        statement, key = load(name, case), case.partition("=")[0]
        if key != case:
            words[key] = str(named[key])
        elif key in _SETS:
            statement, vectors = _with_set(statement, key, named[key])
            is_file = isinstance(named[key], str | PathLike)
            words[key] = str(named[key]) if is_file else f"{vectors.size} vectors"
    given = read_values({key: value for key, value in named.items() if key not in words})
    if not all(method.unavailable for method in statement.methods.values()):
        check_names(statement, given, extra)
    inputs = {key: words[key] if key in words else given[key].text for key in named}
    return Request(statement, given, inputs, vectors)


def choose_case(statement: Statement, named: Mapping[str, object]) -> str:
    """The one case that the values match: `d` if d is given, `decay=polynomial` if that is."""
    keys = list(dict.fromkeys(case.partition("=")[0] for case in statement.cases))
    present = [key for key in keys if key in named]
    if len(present) != 1:
        choices = ", ".join(case if "=" in case else f"{case}=…" for case in statement.cases)
        cause = f"{' and '.join(present)} are both given, but " if present else ""
        raise InputError(f"{cause}{statement.name} needs one of {choices}")
    [key] = present
    case = key if key in statement.cases else f"{key}={named[key]}"
    if case not in statement.cases:
        known = [each.partition("=")[2] for each in statement.cases if each.startswith(f"{key}=")]
        word = str(named[key])
        raise InputError(
            f"{key} = {shorten(word)}{suggestion(word, known)}, but it must be {' or '.join(known)}"
        )
    return case


def _with_set(statement: Statement, key: str, value: object) -> tuple[Statement, "VectorSet"]:
    from boundcalc.bounds.set_gain import UpperGain  # these need NumPy, and nothing else here does
    from boundcalc.bounds.vector_set import read_set

    vectors = read_set(key, value)
    computed = {
        "gain": Definition(UpperGain(vectors), ("n", "lambda")),
        "largest_square": Definition(Rational(vectors.largest_square)),
    }
    methods = {
        name: replace(method, definitions={**method.definitions, **computed})
        for name, method in statement.methods.items()
    }
    return replace(statement, methods=methods), vectors


def show(name: Name, /, **values: object) -> Statement:
    """A statement, which prints as its assumptions, formulas and rates.

    A value such as decay="exponential" chooses one of its cases.
    """
    statement = load(name)
    if values and not statement.cases:
        raise InputError(f"{statement.name} has no cases to choose from, so show takes no values")
    if not values:
        return statement
    case = choose_case(statement, named := named_values(values))
    if others := [key for key in named if key != case.partition("=")[0]]:
        raise InputError(f"show takes only the value that chooses a case, not {shorten(others[0])}")
    return load(name, case)
