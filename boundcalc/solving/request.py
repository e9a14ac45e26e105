"""A statement together with a user's values, which may choose one of its cases."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from os import PathLike
from typing import TYPE_CHECKING, Any, NamedTuple

from boundcalc.expr.nodes import number
from boundcalc.expr.scope import Definition
from boundcalc.statements.cases import choose_case
from boundcalc.statements.catalogue import Name, beside, load
from boundcalc.statements.inputs import Given, check_names, named_values, read_values
from boundcalc.statements.statement import Statement

if TYPE_CHECKING:
    from boundcalc.bilinear.gain.vector_set import VectorSet

_SETS = ("features", "kernel")


class Request(NamedTuple):
    statement: Statement
    given: Mapping[str, Given]
    inputs: Mapping[str, str]  # every value as it was written, for the result to repeat
    vectors: "VectorSet | None" = None


def as_keywords(values: Mapping[str, object]) -> dict[str, Any]:
    """The underscore keeps a symbol apart from an option of the same name."""
    return {f"{name.removesuffix('_')}_": value for name, value in values.items()}


def first_or_value(first: object, values: Mapping[str, Any]) -> tuple[bool, dict[str, Any]]:
    """The option `first` is True or False. Anything else is the value of a symbol of that name."""
    if isinstance(first, bool):
        return first, dict(values)
    return False, {**values, "first": first}


def read_request(name: Name, values: Mapping[str, object], extra: Collection[str]) -> Request:
    """`extra` are the names that the command itself takes, such as epsilon."""
    statement, named = load(name), named_values(values)
    if other := next((to for key, to in statement.redirects.items() if key in named), None):
        name = beside(statement, other)
        statement = load(name)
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
    given = read_values({key: value for key, value in named.items() if key not in words}, statement)
    if not all(method.unavailable for method in statement.methods.values()):
        check_names(statement, given, extra)
    inputs = {key: words[key] if key in words else given[key].text for key in named}
    return Request(statement, given, inputs, vectors)


def _with_set(statement: Statement, key: str, value: object) -> tuple[Statement, "VectorSet"]:
    from boundcalc.bilinear.gain.set_gain import (
        UpperGain,  # these need NumPy, and nothing else here does
    )
    from boundcalc.bilinear.gain.vector_set import read_set

    vectors = read_set(key, value)
    computed = {
        "gain": Definition(UpperGain(vectors), ("n", "lambda")),
        "largest_square": Definition(number(vectors.largest_square)),
    }
    methods = {
        name: replace(method, definitions={**method.definitions, **computed})
        for name, method in statement.methods.items()
    }
    return replace(statement, methods=methods), vectors
