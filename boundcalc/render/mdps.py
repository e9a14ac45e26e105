"""An imported MDP, its class and the result of `inspect`, as text and as JSON."""

from decimal import ROUND_HALF_EVEN
from fractions import Fraction
from itertools import groupby

from boundcalc.bilinear.classes import HypothesisClass
from boundcalc.exact.numbers import exact_text, grouped, short_text
from boundcalc.mdp.origin import Units
from boundcalc.mdp.process import MDP
from boundcalc.render.results import results_json
from boundcalc.render.text import bullets, wrap, wrap_items
from boundcalc.workflows.inspect import Inspection, Structure

_LONGEST_EXACT = 40


def value_text(name: str, value: Fraction) -> str:
    """Exactly if that is short, and to six digits if those are not exact."""
    exact, near = exact_text(value), short_text(value, 6, ROUND_HALF_EVEN)
    if Fraction(near) == value:
        return f"{name} = {near}"
    return name + f" = {exact}" * (len(exact) <= _LONGEST_EXACT) + f" ≈ {near}"


def in_both_units(name: str, value: Fraction, units: Units, steps: int = 0) -> str:
    """`value` is a sum of `steps` rewards, or with none a difference of such sums."""
    if units == Units():
        return value_text(name, value)
    return f"{value_text(name, value)} ({value_text('mapped', units.mapped(value, steps))})"


def mdp_heading(mdp: MDP) -> str:
    sizes = [f"S = {mdp.states:,}", f"A = {mdp.actions:,}", f"H = {mdp.horizon:,}"]
    return wrap_items(sizes, ", ", f"{mdp.origin.source}   ", "  ")


def class_text(members: HypothesisClass) -> str:
    parts = "; ".join(members.parts)
    if members.f_star is None:
        optimal = "f* is absent."
    else:
        optimal = f"f* {'was added as' if members.f_star_added else 'is'} number {members.f_star}."
    return wrap(f"Class of {len(members):,}: {parts}{'. ' * bool(parts)}{optimal}", rest="  ")


def provenance(mdp: MDP, members: HypothesisClass | None) -> list[str]:
    lines = [wrap(f"Version: {mdp.origin.version}")] * bool(mdp.origin.version)
    return lines + bullets("Changed on the way in:", _changes(mdp, members))


def _changes(mdp: MDP, members: HypothesisClass | None) -> list[str]:
    changes = [*mdp.origin.changes, *(members.changes if members else ())]
    if (units := mdp.units()) != Units():
        sign = "+" if units.low < 0 else "−"
        shifted = f"(r {sign} {exact_text(abs(units.low))})" if units.low else "r"
        span = exact_text(units.span)
        changes.append(
            f"Rewards are mapped to {shifted}/{f'({span})' if '/' in span else span}, which lies "
            "in [0, 1], for the bounds and the learner."
        )
    return changes


def setting_json(mdp: MDP, value: Fraction, members: HypothesisClass | None) -> dict[str, object]:
    """The keys that `inspect` and `run` share."""
    units = mdp.units()
    return {
        "source": mdp.origin.source,
        "version": mdp.origin.version,
        "changes": _changes(mdp, members),
        "states": str(mdp.states),
        "actions": str(mdp.actions),
        "H": str(mdp.horizon),
        "reward_map": {"low": exact_text(units.low), "span": exact_text(units.span)},
        **both_json("optimal_value", value, units, mdp.horizon),
        "class": members
        and {
            "size": str(len(members)),
            "parts": members.parts,
            "f_star": optional_text(members.f_star),
            "f_star_added": members.f_star_added,
            "obstacle": members.obstacle,
        },
    }


def optional_text(value: Fraction | int | None) -> str | None:
    return None if value is None else exact_text(value)


def both_json(key: str, value: Fraction | None, units: Units, steps: int = 0) -> dict[str, object]:
    mapped = None if value is None else units.mapped(value, steps)
    return {key: optional_text(value), f"mapped_{key}": optional_text(mapped)}


def inspection_text(found: Inspection) -> str:
    mdp, members, units = found.mdp, found.hypotheses, found.mdp.units()
    optimal = in_both_units("V*", found.optimal_value, units, mdp.horizon)
    lines = [mdp_heading(mdp), wrap(optimal, rest="  ")]
    if members and found.q_type and found.v_type and found.epsilon and found.delta:
        lines += ["", class_text(members)]
        if members.obstacle:
            lines.append(wrap(f"Nothing is certified, since {members.obstacle}.", rest="  "))
        else:
            goal = in_both_units("ε", found.epsilon, units)
            lines.append(wrap(f"Target: {goal}, {value_text('δ', found.delta)}", rest="  "))
        lines += _structure("Q-type", "on-policy", found.q_type)
        lines += _structure("V-type", "uniform", found.v_type)
        results = [r for s in (found.q_type, found.v_type) for r in (s.samples or {}).values()]
        caveats = dict.fromkeys(f"{r.method}: {r.caveat}" for r in results if r.caveat)
        remarks = [
            "These are the ranks of this class, not of the MDP: a larger class may have more."
        ]
        remarks += ["Only sharp counts the samples that choose the policy."] * bool(results)
        lines += ["", *(wrap(remark, rest="  ") for remark in [*remarks, *caveats])]
    return "\n".join([*lines, "", *provenance(mdp, members)]).rstrip()


def _structure(name: str, estimation: str, structure: Structure) -> list[str]:
    factors = structure.factors
    repeats = [(rank, len(list(steps))) for rank, steps in groupby(factors.ranks)]
    ranks = [f"{r} ({n} steps)" if n > 3 else ", ".join([str(r)] * n) for r, n in repeats]
    norms = f"B_W = {short_text(factors.B_W)}   B_X = {short_text(factors.B_X)}"
    lines = [
        "",
        f"{name} Bellman rank {max(factors.ranks)}   {norms}   ({estimation} estimation)",
        wrap_items(ranks, ", ", "  by step: "),
    ]
    for result in (structure.samples or {}).values():
        if result.trajectories and result.m and result.T:
            sizes = f"m = {grouped(result.m)}, T = {grouped(int(result.T))}"
            total = f"at most {short_text(result.trajectories)} trajectories"
            lines.append(wrap_items([f"{result.method}: {total}", sizes], "   ", "  ", "    "))
        else:
            lines.append(wrap(f"{result.method}: no answer: {result.reason}", "  ", "    "))
    return lines


def inspection_json(found: Inspection, with_factors: bool = False) -> dict[str, object]:
    def structure(each: Structure) -> dict[str, object]:
        factors = each.factors
        members, steps = range(len(found.hypotheses or ())), range(found.mdp.horizon)
        vectors = {
            name: [[list(map(exact_text, vector(g, h))) for h in steps] for g in members]
            for name, vector in (("W", factors.W), ("X", factors.X))
            if with_factors
        }
        return {
            "rank": str(max(factors.ranks)),
            "ranks": list(map(str, factors.ranks)),
            "B_W": exact_text(factors.B_W),
            "B_X": exact_text(factors.B_X),
            "samples": each.samples and results_json(each.samples),
            **vectors,
        }

    return {
        **setting_json(found.mdp, found.optimal_value, found.hypotheses),
        **both_json("epsilon", found.epsilon, found.mdp.units()),
        "delta": optional_text(found.delta),
        "q_type": found.q_type and structure(found.q_type),
        "v_type": found.v_type and structure(found.v_type),
    }
