"""BiLin-UCB on a user's MDP, at certified parameters or at their own."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from boundcalc.bilinear.classes import HypothesisClass
from boundcalc.bilinear.definition import Estimation
from boundcalc.bilinear.factors import factorise
from boundcalc.bilinear.learner import Record
from boundcalc.bilinear.simulator import MAX_BATCH, MAX_DRAW
from boundcalc.bounds.results import Result
from boundcalc.bounds.solvers import samples
from boundcalc.exact.display import Displayed
from boundcalc.exact.errors import InputError, UndecidedError, shorten
from boundcalc.exact.numbers import Value
from boundcalc.mdp.limits import at_most
from boundcalc.mdp.process import MDP, Policy
from boundcalc.workflows.parallel import Progress, mapped
from boundcalc.workflows.sources import (
    MODELS,
    Source,
    integer,
    load_class,
    load_mdp,
    model_inputs,
    number,
    target,
)
from boundcalc.workflows.trials import MAX_TRIALS, Experiment, Parameters, Trials

if TYPE_CHECKING:
    from boundcalc.render.figure import Figure

DEFAULT_RANDOM_HYPOTHESES = 20
MAX_ITERATIONS = 10**6
MAX_STEPS = 10**7  # trials × T × H × ⌈m/1e12⌉


class Certified(NamedTuple):
    parameters: Parameters
    result: Result
    inputs: dict[str, Any]  # what the model was given, apart from epsilon


@dataclass(frozen=True)
class Iteration:
    hypothesis: int  # f_t
    feasible: int  # how many hypotheses met line 3's constraints
    suboptimality: Fraction
    mean_return: Fraction


@dataclass(frozen=True, repr=False)
class Run(Displayed):
    """The first trial in full, and in `trials` the tally of them all.

    Values and `epsilon` are in the source's units; R and `certificate` are in the mapped ones.
    If nothing was feasible, `returned`, `policy` and `suboptimality` are None.
    """

    mdp: MDP
    hypotheses: HypothesisClass
    estimation: Estimation
    seed: int
    m: int
    T: int
    R: Fraction
    epsilon: Fraction | None
    delta: Fraction | None
    certificate: Result | None  # None for a user's own m, T and R
    optimal_value: Fraction
    iterations: tuple[Iteration, ...]
    eliminated_at: tuple[int | None, ...]
    trajectories: int
    returned: int | None
    policy: Policy | None
    suboptimality: Fraction | None
    trials: Trials | None

    def figure(self) -> "Figure":
        """The feasible hypotheses and the suboptimality, by iteration."""
        from boundcalc.render.runs import run_figure

        return run_figure(self)

    def __str__(self) -> str:
        from boundcalc.render.runs import run_text

        return run_text(self)


def run(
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
    estimation: Estimation = "on-policy",
    epsilon: Value | None = None,
    delta: Value | None = None,
    m: Value | None = None,
    T: Value | None = None,
    R: Value | None = None,
    trials: int = 1,
    jobs: int = 1,
    progress: Progress | None = None,
) -> Run:
    """Run Algorithm 1 at what `sharp` certifies for `epsilon` and `delta`, or at `m`, `T` and `R`.

    The MDP and the class are given as for `inspect`. Without a class, 20 random hypotheses and f*
    are used.
    """
    if estimation not in MODELS:
        raise InputError(f"estimation is {' or '.join(MODELS)}, not {shorten(str(estimation))}")
    trials, seed = integer("trials", trials, 1, MAX_TRIALS), integer("seed", seed, 0)
    mdp = load_mdp(source, H, env_args)
    if hypotheses is None and not rivals and random_hypotheses is None:
        random_hypotheses = DEFAULT_RANDOM_HYPOTHESES
    members = load_class(mdp, hypotheses, rivals, random_hypotheses, add_optimal, seed)

    accuracy = risk = certificate = None
    if epsilon is not None and delta is not None and (m, T, R) == (None, None, None):
        accuracy, risk = target(mdp, epsilon, delta)
        given, certificate, _ = certified(mdp, members, estimation, accuracy, risk)
    elif m is not None and T is not None and R is not None and delta is None:
        given = Parameters(integer("m", m, 1), integer("T", T, 1), _not_negative("R", R))
        accuracy = None if epsilon is None else _not_negative("epsilon", epsilon)
        if trials > 1 and accuracy is None:
            raise InputError("trials need epsilon, to tell a failure from a success")
    else:
        raise InputError(
            "give epsilon and delta for a certified run, or m, T and R (and no delta) for your own"
        )
    check_size(given, mdp.horizon, trials, "raise epsilon" * bool(certificate))

    experiment = Experiment(mdp, members.tables, estimation, seed)
    record = experiment.record(given, 0, progress)
    others = mapped(partial(experiment.returned, given), range(1, trials), jobs, progress)
    tally, best = None, record.returned
    if others and accuracy is not None:
        failures = sum(experiment.fails(g, accuracy) for g in [best, *others])
        tally = Trials(trials, failures, [best, *others].count(None))
    return Run(
        mdp=mdp,
        hypotheses=members,
        estimation=estimation,
        seed=seed,
        m=given.m,
        T=given.T,
        R=given.R,
        epsilon=accuracy,
        delta=risk,
        certificate=certificate,
        optimal_value=experiment.optimal_value,
        iterations=_iterations(experiment, record),
        eliminated_at=record.eliminated_at,
        trajectories=experiment.trajectories(given.m, len(record.played)),
        returned=best,
        policy=None if best is None else mdp.origin.unmasked(members.tables.policy(best)),
        suboptimality=None if best is None else experiment.suboptimality(best),
        trials=tally,
    )


def certified(
    mdp: MDP, members: HypothesisClass, estimation: Estimation, epsilon: Fraction, delta: Fraction
) -> Certified:
    """Parameters that reach ε, and the sharp bound evaluated at exactly those."""
    if members.obstacle:
        raise InputError(f"nothing is certified, since {members.obstacle}")
    factors = factorise(mdp.normalised(), members.tables, estimation)
    inputs = {"method": "sharp", "delta": delta, **model_inputs(mdp, members, factors, estimation)}
    model, goal = MODELS[estimation], epsilon / mdp.units().span
    least = samples(model, epsilon=goal, **inputs)["sharp"]
    if least.m is None or least.T is None or least.R is None:
        raise UndecidedError(f"sharp has no answer: {least.reason}")
    return Certified(Parameters(least.m, int(least.T), least.R), least, inputs)


def check_size(given: Parameters, horizon: int, trials: int, remedy: str = "") -> None:
    at_most("m", given.m, MAX_BATCH, remedy)
    at_most("T", given.T, MAX_ITERATIONS, remedy)
    steps = trials * given.T * horizon * -(-given.m // MAX_DRAW)
    at_most("trials·T·H·⌈m/1e12⌉", steps, MAX_STEPS, remedy)


def _not_negative(name: str, value: Value) -> Fraction:
    if (exact := number(name, value)) < 0:
        raise InputError(f"{name} = {shorten(str(value))}, but it may not be negative")
    return exact


def _iterations(experiment: Experiment, record: Record) -> tuple[Iteration, ...]:
    units, H = experiment.mdp.units(), experiment.mdp.horizon
    feasible, leaving, found = len(record.eliminated_at), Counter(record.eliminated_at), []
    for t, (g, mean) in enumerate(zip(record.played, record.mean_returns, strict=True)):
        feasible -= leaving[t]
        mean_return = mean * units.span + H * units.low
        found.append(Iteration(g, feasible, experiment.suboptimality(g), mean_return))
    return tuple(found)
