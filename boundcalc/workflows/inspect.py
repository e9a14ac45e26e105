"""From a user's MDP and class to its Bellman ranks, and the trajectories that they certify."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from typing import Any

from boundcalc.bilinear.classes import HypothesisClass
from boundcalc.bilinear.definition import Estimation
from boundcalc.bilinear.factors import Factorisation, factorise
from boundcalc.bounds.results import Results
from boundcalc.bounds.solvers import samples
from boundcalc.exact.display import Displayed
from boundcalc.exact.errors import InputError
from boundcalc.exact.numbers import Value
from boundcalc.mdp.process import MDP
from boundcalc.workflows.parallel import Progress
from boundcalc.workflows.sources import MODELS, Source, load_class, load_mdp, model_inputs, target


@dataclass(frozen=True)
class Structure:
    """One type of Bellman rank. `samples` is None if the class meets no guarantee."""

    factors: Factorisation
    samples: Results | None


@dataclass(frozen=True, repr=False)
class Inspection(Displayed):
    """`optimal_value` and `epsilon` are in the source's units, and the rest in the mapped ones."""

    mdp: MDP
    optimal_value: Fraction
    hypotheses: HypothesisClass | None = None
    q_type: Structure | None = None
    v_type: Structure | None = None
    epsilon: Fraction | None = None
    delta: Fraction | None = None

    def __str__(self) -> str:
        from boundcalc.render.mdps import inspection_text

        return inspection_text(self)


def inspect(
    source: Source,
    /,
    *,
    H: Value | None = None,
    env_args: Mapping[str, Any] | None = None,
    hypotheses: Any = None,
    rivals: Sequence[Source] = (),
    random_hypotheses: int | None = None,
    add_optimal: bool = False,
    seed: int = 0,
    epsilon: Value | None = None,
    delta: Value | None = None,
    progress: Progress | None = None,
) -> Inspection:
    """The exact optimal value and, given a class, its ranks, its factors and what they certify.

    `source` is an MDP, "gym:ID" or a file. `hypotheses` is an array Q[g][h][s][a] or a file.
    `epsilon` defaults to a tenth of the range of rewards, and `delta` to 0.05.
    """
    mdp = load_mdp(source, H, env_args)
    if hypotheses is None and not rivals and random_hypotheses is None and not add_optimal:
        if epsilon is not None or delta is not None:
            raise InputError(
                "epsilon and delta need a class: give --hypotheses, --rival or --random-hypotheses"
            )
        return Inspection(mdp, mdp.optimal_value())
    span, mapped = mdp.units().span, mdp.normalised()
    goal = target(mdp, span / 10 if epsilon is None else epsilon, 0.05 if delta is None else delta)
    members = load_class(mdp, hypotheses, rivals, random_hypotheses, add_optimal, seed)
    steps = count(1)

    def step_done() -> None:
        if progress:
            progress(next(steps), 2 * mdp.horizon)

    def structure(estimation: Estimation) -> Structure:
        factors = factorise(mapped, members.tables, estimation, step_done)
        if members.obstacle:
            return Structure(factors, None)
        inputs = model_inputs(mdp, members, factors, estimation)
        found = samples(MODELS[estimation], epsilon=goal[0] / span, delta=goal[1], **inputs)
        return Structure(factors, found)

    both = structure("on-policy"), structure("uniform")
    return Inspection(mdp, mdp.optimal_value(), members, *both, *goal)
