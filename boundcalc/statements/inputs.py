"""A user's names and values, read exactly and matched to a statement's symbols."""

import re
from collections.abc import Collection, Mapping
from numbers import Rational
from typing import NamedTuple

from boundcalc.expr.functions import CONSTANTS
from boundcalc.expr.lexing import NAME, canonical_name
from boundcalc.expr.nodes import Node, number
from boundcalc.expr.symbolic_input import as_text
from boundcalc.expr.syntax import parse
from boundcalc.numeric.digits import exact_text
from boundcalc.numeric.numbers import to_fraction
from boundcalc.statements.reading import plain_inputs
from boundcalc.statements.statement import Method, Statement
from boundcalc.support.errors import InputError, shorten, suggestion


class Given(NamedTuple):
    text: str
    expression: Node
    had_latex: bool = False  # `text` is then how it was read


def input_name(key: str) -> str:
    """The symbol that a keyword means: λ and lambda_ are both lambda."""
    return canonical_name(key).removesuffix("_")


def named_values(values: Mapping[str, object]) -> dict[str, object]:
    named: dict[str, object] = {}
    for key, value in values.items():
        if input_name(key) in named:
            raise InputError(f"{input_name(key)} is given twice")
        named[input_name(key)] = value
    return named


def read_values(values: Mapping[str, object], *statements: Statement) -> dict[str, Given]:
    given, named = {}, named_values(values)
    for name, value in plain_inputs(statements, named)[0].items():
        try:
            given[name] = _read(value)._replace(had_latex=value is not named[name])
        except InputError as error:
            advice = "; a list is for `table`" if "unexpected ','" in str(error) else ""
            raise InputError(f"{name}: {error}{advice}") from None
    return given


def read_as(method: Method, given: Mapping[str, Given]) -> dict[str, str]:
    """How each formula that had LaTeX was read. A value replaces a default."""
    own = {key: text for key, text in method.read_as.items() if key.split("(")[0] not in given}
    return own | {name: value.text for name, value in given.items() if value.had_latex}


def _read(value: object) -> Given:
    if isinstance(text := as_text(value), str):
        return Given(text.strip(), parse(text))
    if isinstance(value, list | tuple) or getattr(value, "ndim", 0) == 1:
        entries = list(value)  # type: ignore[call-overload]
        if not any(isinstance(entry, list | tuple) for entry in entries):
            return _read(f"[{', '.join(_read(entry).text for entry in entries)}]")
    exact = to_fraction(value)
    text = exact_text(exact) if isinstance(value, Rational) else str(value).removesuffix(".0")
    return Given(text, number(exact))


def check_names(statement: Statement, given: Mapping[str, Given], extra: Collection[str]) -> None:
    """Refuse a name that nothing uses. `extra` are the command's own, such as epsilon."""
    known = [*extra, *statement.parameters]
    defined = {name for method in statement.methods.values() for name in method.definitions}
    defined.add(statement.roles.size)
    # A name of the user's own is fine if another of their formulas uses it.
    helpers = set[str]().union(*(value.expression.names for value in given.values()))
    for name in given:
        if name in CONSTANTS and name not in known:
            raise InputError(f"{name} is built in; choose another name for a value of your own")
        if name not in known and (name not in helpers or name in defined):
            cause = (
                f"{name} is computed, not given"
                if name in defined
                else f"unknown name {shorten(name)}{suggestion(name, known)}"
            )
            raise InputError(f"{cause}; {statement.name} takes {', '.join(known)}")


def taken_by(statement: Statement, texts: Mapping[str, str]) -> list[str]:
    """Of values for several statements: this one's, and any that their formulas refer to."""
    keys = [key for key in texts if key in {*statement.parameters, *statement.roles.askable}]
    for key in keys:
        words = set(map(canonical_name, re.findall(NAME, texts[key])))
        keys += [word for word in texts if word in words and word not in keys]
    return [key for key in texts if key in keys]
