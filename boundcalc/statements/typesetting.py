"""What a program needs to set formulas in type, and to make a form from their symbols."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from boundcalc.expr.formula import FormulaText
from boundcalc.expr.functions import CONSTANTS
from boundcalc.expr.lexing import NAME, canonical_name
from boundcalc.expr.nodes import Condition, symbol
from boundcalc.expr.printing import name_to_latex, to_latex, to_text
from boundcalc.expr.symbolic_input import as_text
from boundcalc.expr.syntax import parse, parse_condition
from boundcalc.output.display import Displayed
from boundcalc.statements.outline import equations
from boundcalc.statements.statement import Method, Statement
from boundcalc.tex.dollars import plain_formulas
from boundcalc.tex.vocabulary import Vocabulary


@dataclass(frozen=True, repr=False)
class Typeset(Displayed):
    text: str
    latex: str
    symbols: Mapping[str, str]  # the LaTeX of each name that needs a value
    defines: str | None = None  # the name on the left, if it was pasted as "name = formula"

    def __str__(self) -> str:
        return self.text


def typeset(formula: str, /, *, condition: bool = False) -> Typeset:
    r"""A formula as boundcalc reads it.

    Args:
        formula: Plain text, or LaTeX. A quantity may start with "name =".
        condition: Whether it is a condition, such as an inequality, and not a quantity.

    Returns:
        Its `text` and `latex`, and in `symbols` the LaTeX of each name that needs a value.

    Examples:
        >>> boundcalc.typeset("pi*ε/sqrt(B_X)").symbols
        {'B_X': 'B_{X}', 'epsilon': '\\varepsilon'}
    """
    [text] = plain_formulas({"formula": as_text(formula)}, Vocabulary()).values()
    named = None if condition else re.match(rf"\s*({NAME})\s*==?", text)
    text, defines = (text[named.end() :], canonical_name(named[1])) if named else (text, None)
    item = parse_condition(text) if condition else parse(text)
    names = (item.truth if isinstance(item, Condition) else item).symbols.difference(CONSTANTS)
    symbols = {name: name_to_latex(name) for name in sorted(names)}
    return Typeset(FormulaText(to_text(item)), to_latex(item), symbols, defines)


def statement_form(statement: Statement) -> dict[str, Any]:
    """It leaves out the rates, which take far longer to find than all the rest."""
    methods, roles = statement.methods.values(), statement.roles.model_dump()
    signatures = {name: each for m in methods for name, each in m.signatures.items() if each}
    declared = {name: spec.latex for name, spec in statement.parameters.items() if spec.latex}
    declared |= {name: latex for m in methods for name, latex in m.notation.items()}
    names = [*roles.values(), *statement.parameters, *(name for m in methods for name in m.scope)]
    return {
        "title": statement.title,
        "source": statement.source,
        "roles": roles,
        "notation": {name: to_latex(symbol(name), declared) for name in names},
        "symbols": {
            name: {**spec.model_dump(exclude={"latex"}), "arguments": signatures.get(name, ())}
            for name, spec in statement.parameters.items()
        },
        "methods": list(map(_method_form, methods)),
    }


def _method_form(method: Method) -> dict[str, object]:
    cited, notation = {"name": method.name, "source": method.source}, method.notation
    if method.unavailable:
        return {**cited, "reason": method.unavailable}
    return {
        **cited,
        "caveat": method.caveat,
        "assumptions": method.assumptions,
        "solvable": method.is_solvable,
        "outputs": method.outputs,
        "uses": sorted(method.used),
        "requires": list(dict.fromkeys(to_latex(r.condition, notation) for r in method.requires)),
        "define": [[to_latex(side, notation) for side in pair] for pair in equations(method)],
    }
