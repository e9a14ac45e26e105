"""A shipped theorem file, taken on trust: to set up its validation is a twentieth of start-up.

A test checks that each comes out just as it would from `validate`.
"""

from collections.abc import Mapping
from typing import Any

from boundcalc.statements.schema import Part, Roles, SearchRange, SymbolSpec, TheoremFile


def trusted_file(tables: Mapping[str, Any]) -> TheoremFile:
    fields = _of_a_part(tables)
    if "roles" in tables:
        fields["roles"] = Roles.model_construct(**tables["roles"])
    if "methods" in tables:
        methods = tables["methods"].items()
        fields["methods"] = {name: Part.model_construct(**_of_a_part(t)) for name, t in methods}
    return TheoremFile.model_construct(**fields)


def _of_a_part(table: Mapping[str, Any]) -> dict[str, Any]:
    fields = _frozen(table)
    if isinstance(table.get("setting"), str):
        fields["setting"] = (table["setting"],)
    if "vacuous" in table:
        fields["vacuous"] = str(table["vacuous"])
    if "define" in table:
        fields["define"] = _formulas(table["define"])
    if "symbols" in table:
        fields["symbols"] = {key: _symbol(entry) for key, entry in table["symbols"].items()}
    return fields


def _symbol(entry: str | Mapping[str, Any]) -> SymbolSpec:
    fields = _frozen({"about": entry} if isinstance(entry, str) else entry)
    if "default" in fields:
        fields["default"] = str(fields["default"])
    if "free" in fields:
        fields["free"] = SearchRange.model_construct(**_formulas(fields["free"]))
    return SymbolSpec.model_construct(**fields)


def _frozen(table: Mapping[str, Any]) -> dict[str, Any]:
    return {key: tuple(each) if isinstance(each, list) else each for key, each in table.items()}


def _formulas(table: Mapping[str, Any]) -> dict[str, Any]:
    """One that is a number may stand without quotes."""
    return {key: str(formula) for key, formula in table.items()}
