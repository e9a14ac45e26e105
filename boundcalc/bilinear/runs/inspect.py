"""From a user's MDP and class to its Bellman ranks, and the trajectories that they certify."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_EVEN
from fractions import Fraction
from functools import cached_property
from itertools import count, groupby
from math import log10
from typing import Any

from boundcalc.bilinear.runs.guarantees import MODELS, model_inputs, target
from boundcalc.bilinear.runs.instance import Instance, MDPSource
from boundcalc.bilinear.runs.instance_result import InstanceResult, class_text, value_text
from boundcalc.bilinear.runs.value_range import value_range
from boundcalc.bilinear.theory.definition import Estimation
from boundcalc.bilinear.theory.factors import Factorisation, factorise
from boundcalc.bilinear.theory.rank_cost import check_cost
from boundcalc.mdp.limits import at_most
from boundcalc.mdp.origin import Units
from boundcalc.numeric.digits import exact_text, grouped, short_text
from boundcalc.numeric.numbers import Value
from boundcalc.output.grid import Column
from boundcalc.output.json_form import Exact, json_of
from boundcalc.output.spans import Math, Number, Text
from boundcalc.output.tabular import Table
from boundcalc.output.text import wrap, wrap_items
from boundcalc.solving.results import Results
from boundcalc.solving.solvers import samples
from boundcalc.support.errors import InputError
from boundcalc.support.parallel import Progress

MAX_TABLE_ROWS = 200_000  # H × S × (1 + digits/500)

_COLUMNS = (
    Column("step", Math("h", "h"), "right", groups=True),
    Column("state", "State"),
    Column("action", "Action"),
    Column("value", Math("V*", r"V^\star"), "right"),
    Column("exact", "Exact", data_only=True),
)


@dataclass(frozen=True)
class Structure:
    """One type of Bellman rank. `samples` is None if the class meets no guarantee."""

    factors: Factorisation
    samples: Results | None
    at_V_max: Results | None = None  # of sharp, given the value range, if that is below H


@dataclass(frozen=True, repr=False)
class Inspection(InstanceResult):
    """The factors, and what they certify, are in the mapped units."""

    q_type: Structure | None = None
    v_type: Structure | None = None

    @cached_property
    def policy(self) -> Any:
        """The optimal actions, as `MDP.optimal_policy` gives them."""
        return self.mdp.optimal_policy()

    @cached_property
    def values(self) -> Any:
        """V* of every state, as `MDP.optimal_values` gives them."""
        return self.mdp.optimal_values()

    @cached_property
    def V_max(self) -> Exact | None:
        """The greatest return of any policy, or Q of the class, in the mapped units."""
        tables = self.hypotheses.tables if self.hypotheses else None
        return value_range(self.mdp, tables) if self.mdp.discount is None else None

    def table(self) -> Table:
        """The optimal policy and values under the source's names, to print or to save."""
        origin, is_timed = self.mdp.origin, self.mdp.discount is None
        rows: tuple[tuple[Text, ...], ...] = tuple(
            (
                *([Number(str(h), str(h))] if is_timed else []),
                origin.state_name(s),
                origin.action_name(a),
                Number(*(short_text(value, digits, ROUND_HALF_EVEN) for digits in (6, 15))),
                Number("", exact_text(value)),
            )
            for h, step in enumerate(self._steps())
            for s, (a, value) in enumerate(zip(*step, strict=True))
        )
        caption = "An optimal policy, and the optimal values rounded to nearest."
        return Table(_COLUMNS if is_timed else _COLUMNS[1:], rows, caption)

    def _steps(self) -> list[tuple[Sequence[int], Sequence[Fraction]]]:
        """The actions and values of each step. A discounted MDP has one."""
        if self.mdp.discount is not None:
            return [(self.policy, self.values)]
        digits = sum(log10(kernel.denominator) for kernel in self.mdp.kernels)
        size = int(self.mdp.horizon * self.mdp.states * (1 + digits / 500))
        at_most("the size of the table of values", size, MAX_TABLE_ROWS, "shorten the horizon")
        return list(zip(self.policy, self.values, strict=True))

    def _solution_json(self) -> dict[str, object]:
        steps = self._steps()
        policy = [list(map(self.mdp.origin.action_name, actions)) for actions, _ in steps]
        values = [list(map(exact_text, values)) for _, values in steps]
        if self.mdp.discount is None:
            return {"policy": policy, "values": values}
        return {"policy": policy[0], "values": values[0]}

    def __str__(self) -> str:
        members = self.hypotheses
        lines = self._optimal_lines()
        if self.V_max is not None:
            of = "return or Q" if members else "return"
            mapped = "" if self._units == Units() else ", mapped"
            lines.append(wrap(f"{value_text('V_max', self.V_max)} (the greatest {of}{mapped})"))
        if members and self.q_type and self.v_type and self.epsilon and self.delta:
            lines += ["", class_text(members)]
            if members.obstacle:
                lines.append(wrap(f"Nothing is certified, since {members.obstacle}.", rest="  "))
            else:
                goal = self._both_text("ε", self.epsilon)
                lines.append(wrap(f"Target: {goal}, {value_text('δ', self.delta)}", rest="  "))
            lines += _structure("Q-type", "on-policy", self.q_type)
            lines += _structure("V-type", "uniform", self.v_type)
            results = [r for s in (self.q_type, self.v_type) for r in (s.samples or {}).values()]
            caveats = dict.fromkeys(f"{r.method}: {r.caveat}" for r in results if r.caveat)
            remarks = [
                "These are the ranks of this class, not of the MDP: a larger class may have more."
            ]
            remarks += ["Only sharp counts the samples that choose the policy."] if results else []
            lines += ["", *(wrap(remark, rest="  ") for remark in [*remarks, *caveats])]
        return self._framed(lines)

    def to_json(self, with_factors: bool = False, with_policy: bool = False) -> dict[str, object]:
        def structure(each: Structure) -> dict[str, object]:
            factors = each.factors
            members, steps = range(len(self.hypotheses or ())), range(self.mdp.horizon)
            vectors = {
                name: [[list(map(exact_text, vector(g, h))) for h in steps] for g in members]
                for name, vector in (("W", factors.W), ("X", factors.X))
                if with_factors
            }
            return {**factors.to_json(), **json_of(each, ("samples", "at_V_max")), **vectors}

        return {
            **super().to_json(),
            **(self._solution_json() if with_policy else {}),
            **json_of(self, ["V_max"]),
            "q_type": self.q_type and structure(self.q_type),
            "v_type": self.v_type and structure(self.v_type),
        }


def inspect(
    source: Instance | MDPSource,
    /,
    *,
    epsilon: Value | None = None,
    delta: Value | None = None,
    progress: Progress | None = None,
    **arguments: Any,
) -> Inspection:
    """The exact optimal value and, given a class, its ranks, its factors and what they certify.

    Args:
        source, arguments: An `Instance`; or an MDP, "gym:ID" or a file, with the other
            arguments of one, such as H, discount, start, hypotheses and rivals.
        epsilon, delta: By default a tenth of the range of rewards, and 0.05.
        progress: A function to call with (done, total).

    Returns:
        The `optimal_value`, `policy` and `values`, and with a class its `q_type` and `v_type`.

    Examples:
        >>> boundcalc.inspect("gym:FrozenLake-v1", H=6).optimal_value
        Fraction(1, 243)
    """
    instance = Instance.of(source, arguments)
    mdp = instance.mdp
    if not (instance.has_rivals or instance.add_optimal):
        if epsilon is not None or delta is not None:
            raise InputError(
                "epsilon and delta need a class: give --hypotheses, --rival or --random-hypotheses"
            )
        return Inspection(mdp=mdp, optimal_value=mdp.optimal_value())
    span = mdp.units().span
    goal, risk = target(
        mdp, span / 10 if epsilon is None else epsilon, 0.05 if delta is None else delta
    )
    members, mapped = instance.members(goal), mdp.normalised()
    check_cost(mapped, members.tables, "uniform")  # or its refusal would wait for the Q-type rank
    V_max, steps = value_range(mdp, members.tables), count(1)
    step_done = (lambda: progress(next(steps), 2 * mdp.horizon)) if progress else None

    def structure(estimation: Estimation) -> Structure:
        factors = factorise(mapped, members.tables, estimation, step_done)
        if members.obstacle:
            return Structure(factors, None)
        inputs = model_inputs(mdp, members, factors, estimation)
        found = samples(MODELS[estimation], epsilon=goal / span, delta=risk, **inputs)
        if not 0 < V_max < mdp.horizon:
            return Structure(factors, found)
        inputs |= {"method": "sharp", "V_max": V_max}
        ranged = samples(MODELS[estimation], epsilon=goal / span, delta=risk, **inputs)
        return Structure(factors, found, ranged)

    both = structure("on-policy"), structure("uniform")
    return Inspection(
        *both,
        mdp=mdp,
        optimal_value=mdp.optimal_value(),
        hypotheses=members,
        epsilon=goal,
        delta=risk,
    )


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
    results = list((structure.samples or {}).items())
    if structure.at_V_max:
        results.insert(1, ("sharp with V_max", structure.at_V_max["sharp"]))
    for method, result in results:
        if result.trajectories and result.m and result.T:
            sizes = f"m = {grouped(result.m)}, T = {grouped(int(result.T))}"
            total = f"at most {short_text(result.trajectories)} trajectories"
            lines.append(wrap_items([f"{method}: {total}", sizes], "   ", "  ", "    "))
        else:
            lines.append(wrap(f"{method}: no answer: {result.reason}", "  ", "    "))
    return lines
