"""A formula as a result hands it to its user."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from boundcalc.expr.nodes import Node
from boundcalc.expr.printing import to_latex, to_text
from boundcalc.expr.syntax import parse, parse_condition
from boundcalc.support.errors import InputError


@dataclass(frozen=True, repr=False)
class Formula:
    """It prints as plain text that reads back, and is typeset in a notebook."""

    node: Node
    notation: Mapping[str, str] = field(default_factory=dict, compare=False)  # declared LaTeX
    own: frozenset[str] = frozenset()  # the user's names, which hide the built-in ones

    def to_sympy(self) -> Any:
        """An ordinary SymPy expression, in symbols without assumptions."""
        from boundcalc.expr.to_sympy import to_sympy

        return to_sympy(self.node, self.own)

    def to_latex(self) -> str:
        return to_latex(self.node, self.notation)

    def subs(self, *arguments: Any, **options: Any) -> Any:
        """Short for `to_sympy().subs(…)`."""
        return self.to_sympy().subs(*arguments, **options)

    def _sympy_(self) -> Any:
        """So that SymPy's own functions take a formula as it is."""
        return self.to_sympy()

    def __repr__(self) -> str:
        return to_text(self.node)

    def _repr_latex_(self) -> str:
        return f"${self.to_latex()}$"


class FormulaText(str):
    """A formula or a condition that a result holds as a string. It too has a form in SymPy."""

    own: frozenset[str]

    def __new__(cls, text: str, own: frozenset[str] = frozenset()) -> "FormulaText":
        made = super().__new__(cls, text)
        made.own = own
        return made

    def to_sympy(self) -> Any:
        try:
            node = parse(self)
        except InputError:
            node = parse_condition(self).truth
        return Formula(node, own=self.own).to_sympy()

    _sympy_ = to_sympy
