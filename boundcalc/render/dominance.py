"""The result of `dominance`, as text and as JSON."""

from sympy import Expr

from boundcalc.bounds.dominance import Dominance
from boundcalc.exact.numbers import exact_text, grouped
from boundcalc.formula.printing import to_text
from boundcalc.render.text import heading, wrap, wrap_items


def dominance_text(result: Dominance) -> str:
    def shown(value: int | Expr) -> str:
        return grouped(value) if isinstance(value, int) else to_text(value)

    lemma = f"no answer: {result.reason}" if result.lemma is None else f"m = {shown(result.lemma)}"
    lines = [
        heading("m ≥ a·ln^α(b·m)", result.inputs),
        wrap(lemma, "Lemma F.2: "),
        wrap(f"it holds for every m from {shown(result.threshold)} on", "threshold: "),
    ]
    if result.provided:
        lines.append(wrap_items(map(to_text, result.provided), "; ", "provided:  "))
        lines.append("lambert_lower is the branch W₋₁ of the Lambert function.")
    return "\n".join(lines)


def dominance_json(result: Dominance) -> dict[str, object]:
    def exact(value: int | Expr) -> str:
        return exact_text(value) if isinstance(value, int) else to_text(value)

    return {
        "inputs": dict(result.inputs),
        "lemma": None if result.lemma is None else exact(result.lemma),
        "threshold": exact(result.threshold),
        "reason": result.reason,
        "provided": [to_text(condition) for condition in result.provided],
    }
