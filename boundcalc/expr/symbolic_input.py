"""SymPy expressions and results' formulas, where a user gives them in place of text."""

from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from boundcalc.expr.formula import Formula
from boundcalc.expr.functions import CONSTANTS
from boundcalc.expr.lexing import canonical_name
from boundcalc.expr.nodes import Node
from boundcalc.expr.printing import to_text
from boundcalc.support.errors import InputError

# What SymPy may assume of a symbol's sign, the stronger ones first.
_SIGNS = {
    "zero": "== 0",
    "positive": "> 0",
    "negative": "< 0",
    "nonnegative": ">= 0",
    "nonpositive": "<= 0",
    "nonzero": "!= 0",
}


class SymbolFacts(NamedTuple):
    """What SymPy's symbols were declared to be."""

    conditions: list[str]
    integers: list[str]


def as_text(value: Any) -> Any:
    """A formula as plain text. Any other value is left as it is."""
    node = _node_of(value)
    return value if node is None else to_text(node)


def as_texts(conditions: Any) -> list[Any]:
    return [as_text(each) for each in one_or_many(conditions)]


def one_or_many(items: Any) -> list[Any]:
    is_one = isinstance(items, str) or _is_sympy(items) or not isinstance(items, Iterable)
    return [items] if is_one else list(items)


def check_constants(values: Iterable[object], own: Collection[str]) -> None:
    """In text, a name of the user's own hides the constant that such a formula means."""
    for node in filter(None, map(_node_of, values)):
        if hidden := [name for name in CONSTANTS if name in node.symbols and name in own]:
            raise InputError(
                f"a formula has the constant {hidden[0]}, which is also a symbol here; rename that"
            )


def assumed_in(values: Iterable[Any], only: str | None = None) -> SymbolFacts:
    """Of all their symbols, or of the one that is named."""
    symbols = {each for value in values if _is_sympy(value) for each in value.free_symbols}
    assumed = SymbolFacts([], [])
    for each in sorted(symbols, key=str):
        name = canonical_name(str(each))
        if only in (None, name):
            sign = next((sign for sign in _SIGNS if getattr(each, f"is_{sign}")), None)
            _check_nothing_else(each, sign)
            assumed.conditions.extend([f"{name} {_SIGNS[sign]}"] if sign else [])
            assumed.integers.extend([name] if each.is_integer else [])
    return assumed


def _check_nothing_else(symbol: Any, sign: str | None) -> None:
    from sympy import Symbol

    kept = {"integer" if symbol.is_integer else "real": True, **({sign: True} if sign else {})}
    implied = Symbol("x", **kept).assumptions0
    lost = sorted(symbol.assumptions0.items() - implied.items(), key=lambda fact: not fact[1])
    if lost:
        fact, holds = lost[0]
        raise InputError(
            f"of SymPy's assumptions on {symbol}, only its sign and `integer` are followed; "
            f"state {fact}={holds} as a condition"
        )


def _is_sympy(value: object) -> bool:
    return hasattr(value, "free_symbols")  # asked in this way, so that SymPy need not be loaded


def _node_of(value: Any) -> Node | None:
    if isinstance(value, Formula):
        _check_variables(value.own & value.node.symbols)
        return value.node
    if not _is_sympy(value):
        return None
    from sympy import Symbol

    from boundcalc.expr.to_sympy import from_sympy

    _check_variables({canonical_name(each.name) for each in value.atoms(Symbol)})
    return from_sympy(value)


def _check_variables(names: Collection[str]) -> None:
    if taken := [name for name in CONSTANTS if name in names]:
        raise InputError(f"the symbol {taken[0]} would be read as the constant; rename it")
