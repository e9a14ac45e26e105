"""The result of `verify`, and a violated equation, as text and as JSON."""

import json
from typing import TYPE_CHECKING, Any

from boundcalc.bilinear.definition import Comparison
from boundcalc.bilinear.models.base import Model
from boundcalc.bilinear.saved import parameters
from boundcalc.render.text import wrap

if TYPE_CHECKING:
    from boundcalc.workflows.verify import Verification, Verified

_ERROR, _FORM = "|E[Q_f − r − V_f]|", "|⟨W({}) − W(f*), X(f)⟩|"
_SIDES = {
    "1": (_ERROR, _FORM.format("f")),
    "2": ("|E ℓ_f(o, g)|", _FORM.format("g")),
    "12": (_ERROR, f"ξ({_FORM.format('f')})"),
    "13": ("|E ℓ_f(o, g)|", f"ζ({_FORM.format('g')})"),
    "14": (_ERROR, f"ξ({_FORM.format('f')})"),
    "15": ("|max_v E ℓ_f(o, g, v)|", f"ζ({_FORM.format('g')})"),
    "property 3": ("|E ℓ_f(o, f*)|", "0"),
}


def violation_text(failed: Comparison, instance: Any = None) -> str:
    name = f"Equation ({failed.equation})" if failed.equation.isdigit() else "Property 3"
    left, right = _SIDES[failed.equation]
    lines = [
        f"{name} fails at h = {failed.h}, f = hypothesis {failed.f}, "
        f"g = hypothesis {failed.g} (f* is {failed.f_star})",
        f"  needs  {left} {failed.relation} {right}",
        f"  left   {failed.left}",
        f"  right  {failed.right}",
    ]
    if isinstance(instance, Model):
        lines.append("  on the instance")
        for key, value in parameters(instance).items():
            lines.append(wrap(json.dumps(value).replace('"', ""), f"    {key} = ", "      "))
    elif instance is not None:
        lines.append(wrap(repr(instance), "  on ", "    "))
    return "\n".join(lines)


def verification_text(run: "Verification") -> str:
    def row(*cells: object) -> str:
        return "{:<19}{:<15}{:>8}{:>10}{:>13}  {}".format(*cells)

    lines = [row("model", "source", "examples", "non-zero", "comparisons", "result")]
    for name, result in run.items():
        verdict = "passed" if result.holds else "FAILED" if result.violation else "NO EVIDENCE"
        counts = (f"{n:,}" for n in (result.examples, result.nonzero, result.comparisons))
        lines.append(row(name, result.source, *counts, verdict))
    for name, result in run.items():
        if result.violation:
            form = f", as printed (erratum {result.erratum})" if result.erratum else ""
            lines += ["", f"{name}{form}:", violation_text(result.violation, result.instance)]
        elif not result.holds:
            lines += ["", f"{name}: every side was 0, which shows nothing; try more examples."]
    if run.holds:
        origin = "in the replay" if run.seed is None else f"with seed {run.seed}"
        lines.append(f"No counterexample {origin}. That is evidence, not a proof.")
    return "\n".join(lines)


def verification_json(run: "Verification") -> dict[str, object]:
    return {
        "format": 1,
        "seed": None if run.seed is None else str(run.seed),
        "holds": run.holds,
        "models": {name: _model_json(result) for name, result in run.items()},
    }


def _model_json(result: "Verified") -> dict[str, object]:
    data: dict[str, object] = {
        "holds": result.holds,
        "examples": str(result.examples),
        "nonzero": str(result.nonzero),
        "comparisons": str(result.comparisons),
        "nonzero_comparisons": str(result.nonzero_comparisons),
        "source": result.source,
    }
    if result.violation:
        data["counterexample"] = {
            "format": 1,
            "model": result.model,
            "as_printed": result.erratum is not None,
            "erratum": result.erratum,
            **{key: str(value) for key, value in vars(result.violation).items()},
            "instance": parameters(result.instance),
        }
    return data
