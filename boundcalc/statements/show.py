"""`show`: a statement that displays itself."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from boundcalc.expr.formula import Formula
from boundcalc.expr.nodes import Node, symbol
from boundcalc.expr.scope import written_out
from boundcalc.output.display import Displayed
from boundcalc.statements.cases import Methods, choose_case, select_methods
from boundcalc.statements.catalogue import Name, load
from boundcalc.statements.inputs import named_values
from boundcalc.statements.rendering import (
    statement_latex,
    statement_markdown,
    statement_text,
)
from boundcalc.statements.shown_values import with_values
from boundcalc.statements.statement import Method, Statement
from boundcalc.statements.typesetting import statement_form
from boundcalc.statements.written import WrittenStatement
from boundcalc.support.errors import InputError


class ShownStatement(Statement, Displayed):
    def formula(self, name: str, method: str | None = None) -> Formula:
        """A definition such as `bound`, written out in the parameters and the size."""
        chosen = self._one(method)
        if name not in chosen.scope or chosen.scope[name].parameters:
            names = [key for key, each in chosen.scope.items() if not each.parameters]
            raise InputError(f"{chosen.name} has no formula {name}; it has {', '.join(names)}")
        return _in_its_parameters(symbol(name), chosen)

    def conditions(self, method: str | None = None) -> list[Formula]:
        """What it requires, written out likewise."""
        chosen = self._one(method)
        return [_in_its_parameters(each.condition.truth, chosen) for each in chosen.requires]

    def _one(self, method: str | None) -> Method:
        chosen, *others = select_methods(self, method)
        if others:
            raise InputError(f"choose one method of {', '.join(self.methods)}")
        if chosen.unavailable:
            raise InputError(f"{chosen.name}: {chosen.unavailable}")
        return chosen

    def to_latex(self) -> str:
        """A fragment to \\input; it needs amsmath and amssymb."""
        return statement_latex(self)

    def to_json(self) -> dict[str, object]:
        return WrittenStatement.of(self).to_json()

    def to_form(self) -> dict[str, Any]:
        """What a form needs, as JSON: the `symbols`, `roles`, `notation` and typeset `methods`."""
        return statement_form(self)

    def __str__(self) -> str:
        return statement_text(self)

    def _repr_html_(self) -> None:
        return None  # notebooks prefer HTML to Markdown, and only Markdown typesets the formulas

    def _repr_markdown_(self) -> str:
        return statement_markdown(self)


def _in_its_parameters(node: Node, method: Method) -> Formula:
    return Formula(written_out(node, method.scope), method.notation, frozenset(method.symbols))


def show(name: Name, /, *, method: Methods = None, **values: object) -> ShownStatement:
    """A statement, which prints as its assumptions, formulas and rates.

    Args:
        name: A built-in statement, or the path of a theorem file.
        method: The methods to keep; by default all.
        **values: One that chooses a case, such as decay="exponential". Any others are put in.

    Returns:
        The statement, with its `title`, `source`, `parameters` and `methods`. Its `formula(name)`
        and `conditions()` give SymPy expressions, by `to_sympy()`.

    Examples:
        >>> list(boundcalc.show("lem-F.1").parameters)
        ['B', 'delta']
    """
    statement = load(name)
    named = named_values(values)
    choosers = {case.partition("=")[0] for case in statement.cases}
    if named and choosers:
        statement = load(name, choose_case(statement, named))
    if others := {key: value for key, value in named.items() if key not in choosers}:
        statement = with_values(statement, others)
    methods = {each.name: each for each in select_methods(statement, method)}
    unused = _taken_by(statement.methods.values()) - _taken_by(methods.values())
    parameters = {key: spec for key, spec in statement.parameters.items() if key not in unused}
    return ShownStatement(**vars(replace(statement, methods=methods, parameters=parameters)))


def _taken_by(methods: Iterable[Method]) -> set[str]:
    return {name for method in methods for name in method.open_symbols}
