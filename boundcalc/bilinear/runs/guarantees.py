"""The theorems that certify an instance: their names, their inputs and what they cover."""

from fractions import Fraction
from typing import Any

from boundcalc.bilinear.runs.given_numbers import number
from boundcalc.bilinear.theory.definition import Estimation
from boundcalc.bilinear.theory.factors import Factorisation
from boundcalc.compute.program import decide
from boundcalc.expr import nodes
from boundcalc.expr.printing import to_text
from boundcalc.expr.scope import Definition
from boundcalc.mdp.classes import HypothesisClass
from boundcalc.mdp.process import MDP
from boundcalc.numeric.digits import short_text
from boundcalc.numeric.numbers import Value
from boundcalc.solving.problem import whole_value
from boundcalc.statements.catalogue import load
from boundcalc.statements.statement import Method
from boundcalc.support.errors import InputError, shorten

MODELS: dict[Estimation, str] = {"on-policy": "low-occupancy", "uniform": "bellman-rank"}


def target(mdp: MDP, epsilon: Value, delta: Value) -> tuple[Fraction, Fraction]:
    """ε in the source's units, and δ, if the bounds cover them."""
    accuracy, risk = number("epsilon", epsilon), number("delta", delta)
    widest = mdp.horizon * mdp.units().span
    if not 0 < accuracy < widest:
        raise InputError(
            f"epsilon = {shorten(str(epsilon))}, but it must lie between 0 and "
            f"{short_text(widest, 6)}, which any policy achieves"
        )
    for condition in (each.condition for each in _sharp("on-policy").requires):
        if condition.names == {"delta"} and not decide(
            condition, {"delta": Definition(nodes.number(risk))}
        ):
            raise InputError(
                f"delta = {shorten(str(delta))}, but the bounds need {to_text(condition)}"
            )
    return accuracy, risk


def trajectories(estimation: Estimation, m: int, T: int, H: int) -> int:
    """What T iterations at batch size m cost, as the theorem files count it."""
    sizes = {name: Definition(nodes.number(size)) for name, size in dict(m=m, T=T, H=H).items()}
    return whole_value("trajectories", {**_sharp(estimation).scope, **sizes})


def _sharp(estimation: Estimation) -> Method:
    return load(MODELS[estimation]).methods["sharp"]


def model_inputs(
    mdp: MDP, members: HypothesisClass, factors: Factorisation, estimation: Estimation
) -> dict[str, Any]:
    """The values that MODELS[estimation] takes. Each is an upper bound, so N may be raised to 2."""
    sizes = {"d": factors.d, "H": mdp.horizon, "N": max(2, len(members))}
    actions = {"A": mdp.actions} if estimation == "uniform" else {}
    return {**sizes, **actions, "B_X": factors.B_X, "B_W": factors.B_W}
