"""`size`: the trajectories that BiLin-UCB needs on a known MDP, certified and simulated."""

from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

from boundcalc.bilinear.runs import adaptive, tuning
from boundcalc.bilinear.runs.given_numbers import integer
from boundcalc.bilinear.runs.guarantees import target
from boundcalc.bilinear.runs.instance import Instance, MDPSource
from boundcalc.bilinear.runs.instance_bound import CAVEAT, InstanceBound
from boundcalc.bilinear.runs.instance_result import InstanceResult, class_text, value_text
from boundcalc.bilinear.runs.parameters import SharpBound, check_size, instance_bound
from boundcalc.bilinear.runs.trials import MAX_TRIALS, Experiment, Parameters, Spread, Trials
from boundcalc.bilinear.runs.value_range import value_range
from boundcalc.mdp.classes import HypothesisClass
from boundcalc.numeric.digits import exact_text, short_text
from boundcalc.numeric.numbers import Value
from boundcalc.output.display import Recorded
from boundcalc.output.json_form import Count, Exact, json_of
from boundcalc.output.text import wrap, wrap_items
from boundcalc.support.errors import BoundcalcError, InputError
from boundcalc.support.parallel import Progress, mapped

DEFAULT_TRIALS = 40


@dataclass(frozen=True)
class WorstCase(Recorded):
    """What `sharp` certifies for every MDP with this rank, or in `reason` why it has no count."""

    V_max: Exact
    trajectories: Count | None = None
    at_V_max: Count | None = None
    reason: str | None = None


@dataclass(frozen=True)
class Simulated:
    """Seeded runs: at the certified parameters, at tuned ones, and of the adaptive learner."""

    certified: Trials
    tuned: Parameters | None  # None if the class is too large to search
    tuned_trials: Trials | None
    adaptive: Trials
    stopping: Spread


@dataclass(frozen=True, repr=False, kw_only=True)
class Size(InstanceResult):
    """m, T and R are certified for this MDP and class alone. R is in the mapped units."""

    hypotheses: HypothesisClass
    epsilon: Exact
    delta: Exact
    m: Count
    T: Count
    R: Exact
    bound: InstanceBound
    worst_case: WorstCase
    simulated: Simulated | None
    too_easy: str | None

    @property
    def trajectories(self) -> Count:
        return self.m * self.T

    @property
    def needed(self) -> Count | None:
        """An estimate by simulation, and no guarantee."""
        tuned = self.simulated and self.simulated.tuned
        return tuned.m * tuned.T if tuned else None

    def __str__(self) -> str:
        goal = f"{self._both_text('ε', self.epsilon)}, {value_text('δ', self.delta)}"
        lines = [
            *self._optimal_lines(),
            wrap(f"Target: {goal}", rest="  "),
            "",
            class_text(self.hypotheses),
            *([wrap(self.too_easy, rest="  ")] if self.too_easy else []),
            f"Trajectories of BiLin-UCB, certified for this instance: {self.trajectories:,}",
            _figures(
                self.bound.parameters, f"fails with probability ≤ {short_text(self.bound.failure)}"
            ),
        ]
        worst, runs = self.worst_case, self.simulated
        if runs:
            lines.append(f"  {_failed(runs.certified)}")
            if runs.tuned and runs.tuned_trials:
                lines.append(f"Needed in simulation (R tuned, no guarantee): {self.needed:,}")
                lines.append(_figures(runs.tuned, _failed(runs.tuned_trials)))
            else:
                lines.append("Needed in simulation: not searched, since the instance is too large")
            lines.append(
                "Used by the adaptive learner, which is not BiLin-UCB and sees only samples:"
            )
            lines.append(wrap_items([str(runs.stopping), _failed(runs.adaptive)], "   ", "  "))
        if worst.trajectories and worst.at_V_max:
            lines.append(
                f"Certified by sharp, for the worst case: {short_text(worst.trajectories)}"
            )
            lines.append(
                wrap(f"{short_text(worst.at_V_max)} with {value_text('V_max', worst.V_max)}", "  ")
            )
        else:
            lines.append(wrap(f"No count for the worst case: {worst.reason}", rest="  "))
        return self._framed([*lines, "These analyses are boundcalc's own, and not peer reviewed."])

    def to_json(self) -> dict[str, object]:
        keys = ("trajectories", "m", "T", "R", "bound", "needed", "worst_case", "too_easy")
        simulated = dict.fromkeys(("trials", "tuned", "adaptive"))
        if runs := self.simulated:
            simulated["trials"] = runs.certified.to_json()
            simulated["adaptive"] = {**runs.stopping.to_json(), "trials": runs.adaptive.to_json()}
            if runs.tuned and runs.tuned_trials:
                simulated["tuned"] = {**runs.tuned.to_json(), "trials": runs.tuned_trials.to_json()}
        return {**super().to_json(), **json_of(self, keys), **simulated, "caveat": CAVEAT}


def size(
    source: Instance | MDPSource,
    /,
    *,
    epsilon: Value | None = None,
    delta: Value | None = None,
    trials: int = DEFAULT_TRIALS,
    jobs: int = 1,
    progress: Progress | None = None,
    **arguments: Any,
) -> Size:
    """Certify m, T and R for BiLin-UCB on a known MDP and class. Not peer reviewed.

    Args:
        source, arguments: As for `inspect`. Without a class, near rivals and f* are used.
        epsilon, delta: The accuracy, and the probability of failure.
        trials: How many runs to make of each kind. 0 simulates nothing.
        jobs, progress: Processes to work with; a function to call with (done, total).

    Returns:
        The `trajectories` that are certified, at `m`, `T` and `R`; those `needed` in simulation;
        and the `worst_case`.

    Examples:
        >>> found = boundcalc.size("gym:FrozenLake-v1", H=6, epsilon=0.002, delta=0.1, trials=0)
        >>> found.bound.failure <= 0.1 and found.trajectories < found.worst_case.trajectories
        True
    """
    if epsilon is None or delta is None:
        raise InputError("size needs epsilon and delta")
    trials = integer("trials", trials, 0, MAX_TRIALS)
    instance = Instance.of(source, arguments)
    mdp, seed = instance.mdp, instance.seed
    accuracy, risk = target(mdp, epsilon, delta)
    members = instance.members_to_learn(accuracy)
    bound = instance_bound(mdp, members, accuracy, risk)
    experiment, given = Experiment(mdp, members.tables, "on-policy", seed), bound.parameters
    check_size(given.m, given.T, mdp.horizon, trials, "use fewer trials, or 0")
    return Size(
        mdp=mdp,
        optimal_value=experiment.optimal_value,
        hypotheses=members,
        epsilon=accuracy,
        delta=risk,
        **vars(given),
        bound=bound,
        worst_case=_worst_case(experiment, members, accuracy, risk),
        simulated=_simulated(experiment, given, accuracy, risk, trials, jobs, progress)
        if trials
        else None,
        too_easy=experiment.too_easy(accuracy),
    )


def _worst_case(
    experiment: Experiment, members: HypothesisClass, epsilon: Fraction, delta: Fraction
) -> WorstCase:
    mdp = experiment.mdp
    V_max, goal = value_range(mdp, members.tables), epsilon / mdp.units().span
    try:
        sharp = SharpBound.of(mdp, members, "on-policy", delta)
        counts = [each.reaching(goal).result.trajectories for each in (sharp, sharp.within(V_max))]
    except BoundcalcError as error:  # such as a rank that is too large to compute
        return WorstCase(V_max, reason=str(error))
    return WorstCase(V_max, counts[0], counts[1])


def _simulated(
    experiment: Experiment,
    given: Parameters,
    epsilon: Fraction,
    delta: Fraction,
    trials: int,
    jobs: int,
    progress: Progress | None,
) -> Simulated:
    def tried(parameters: Parameters) -> Trials:
        returned = mapped(partial(experiment.returned, parameters), range(trials), jobs, progress)
        return experiment.tally(returned, epsilon)

    mdp, tuned = experiment.mdp, tuning.tuned(experiment, given, epsilon, delta)
    mapped_epsilon, H = epsilon / mdp.units().span, Fraction(mdp.horizon)
    goal = adaptive.AdaptiveGoal(mapped_epsilon, delta, H, adaptive.DEFAULT_CAP)
    runs = mapped(partial(experiment.adapt, goal), range(trials), jobs, progress)
    tally = experiment.tally([run.returned for run in runs], epsilon)
    return Simulated(tried(given), tuned, tried(tuned) if tuned else None, tally, Spread.of(runs))


def _figures(given: Parameters, *more: str) -> str:
    sizes = [f"m = {given.m:,}", f"T = {given.T:,}", f"R = {exact_text(given.R)}"]
    return wrap_items([*sizes, *more], "   ", "  ")


def _failed(trials: Trials) -> str:
    return f"{trials.failures:,} of {trials.runs:,} runs failed"
