"""A learner over many seeds, and an exact confidence interval for how often it fails."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import ceil

import numpy as np
from flint import fmpq

from boundcalc.bilinear.runs.adaptive import AdaptiveGoal, EliminationRounds, Stopped
from boundcalc.bilinear.runs.guarantees import trajectories
from boundcalc.bilinear.runs.learner import Record, bilin_ucb
from boundcalc.bilinear.runs.simulator import Simulator
from boundcalc.bilinear.theory.definition import Estimation
from boundcalc.mdp.process import MDP
from boundcalc.mdp.q_tables import Tables
from boundcalc.numeric.binomial import exact_cdf
from boundcalc.numeric.digits import exact_text
from boundcalc.output.display import Recorded
from boundcalc.output.json_form import Count, Exact
from boundcalc.support.parallel import Progress

MAX_TRIALS = 10_000

_GRID = 10**4
_TAIL = fmpq(1, 40)  # each side of a 95% interval


@dataclass(frozen=True)
class Parameters(Recorded):
    m: Count
    T: Count
    R: Exact


class Experiment:
    """An MDP and a class. The learner gets the simulator, and only the scoring gets the MDP."""

    def __init__(self, mdp: MDP, tables: Tables, estimation: Estimation, seed: int) -> None:
        self.mdp, self.tables, self.estimation, self.seed = mdp, tables, estimation, seed
        self.simulator = Simulator(mdp.normalised())
        self.optimal_value = mdp.optimal_value()
        self._suboptimality: dict[int, Fraction] = {}

    def record(self, given: Parameters, trial: int, progress: Progress | None = None) -> Record:
        how = {**vars(given), "estimation": self.estimation, "progress": progress}
        return bilin_ucb(self.simulator, self.tables, rng=self._stream(trial), **how)

    def adapt(self, goal: AdaptiveGoal, trial: int) -> Stopped:
        run, rng = EliminationRounds(self.tables, self.mdp.start, goal), self._stream(trial)
        while run.status == "running":
            policy, n = self.tables.policies[run.leader], run.wanted
            run.add(self.simulator.collect(rng, policy, n, False)[0], self.simulator.unit, n)
        return run.stopped()

    def returned(self, given: Parameters, trial: int) -> int | None:
        return self.record(given, trial).returned

    def trajectories(self, m: int, iterations: int) -> int:
        return trajectories(self.estimation, m, iterations, self.mdp.horizon)

    def suboptimality(self, g: int) -> Fraction:
        """V* − V^{π_g}, in the source's units."""
        if g not in self._suboptimality:
            value = self.mdp.policy_value(self.tables.policy(g))
            self._suboptimality[g] = self.optimal_value - value
        return self._suboptimality[g]

    def fails(self, returned: int | None, epsilon: Fraction) -> bool:
        return returned is None or self.suboptimality(returned) > epsilon

    def tally(self, returned: Sequence[int | None], epsilon: Fraction) -> "Trials":
        failures = sum(self.fails(g, epsilon) for g in returned)
        return Trials(len(returned), failures, returned.count(None))

    @cached_property
    def promised(self) -> list[Fraction]:
        """V_g(s_0) for each g, in the mapped units."""
        return self.tables.promised(self.mdp.start)

    @cached_property
    def optimists(self) -> list[int]:
        optimal = self.mdp.units().mapped(self.optimal_value, self.mdp.horizon)
        return [g for g, v in enumerate(self.promised) if v >= optimal]

    def too_easy(self, epsilon: Fraction) -> str | None:
        """Why a success with this class says little about the MDP, if that is so."""
        H, highest = self.mdp.horizon, max(self.promised)
        leaders = (g for g, v in enumerate(self.promised) if v == highest)

        def is_absurd(g: int) -> bool:
            earned = self.mdp.units().mapped(self.optimal_value - self.suboptimality(g), H)
            # No return in [0, H] with this mean has a greater variance.
            return (self.promised[g] - earned) ** 2 > earned * (H - earned)

        misleading = [g for g in self.optimists if self.fails(g, epsilon)]
        if not any(self.fails(g, epsilon) for g in leaders):
            cause = "the first policy played is already good, so nothing has to be learned"
        elif misleading and all(map(is_absurd, misleading)):
            cause = (
                "each misleading rival promises so much more than it earns that a few "
                "trajectories expose it"
            )
        else:
            return None
        return f"This class is easy: {cause}."

    def _stream(self, trial: int) -> np.random.Generator:
        """One for each trial, apart from those that drew the class."""
        return np.random.default_rng(np.random.SeedSequence(self.seed, spawn_key=(trial,)))


@dataclass(frozen=True)
class Trials(Recorded):
    """A trial fails if its policy is not ε-optimal, or if it returned none (`empty`)."""

    runs: Count
    failures: Count
    empty: Count

    json_keys = ("runs", "failures", "empty", "rate", "interval")

    @property
    def rate(self) -> Exact:
        return Fraction(self.failures, self.runs)

    @cached_property
    def interval(self) -> tuple[Exact, Exact]:
        """Clopper and Pearson's 95% interval for the failure rate, rounded outwards."""
        successes = self.runs - self.failures
        return 1 - _upper_limit(successes, self.runs), _upper_limit(self.failures, self.runs)

    def text(self, goal: str, empty: str) -> str:
        low, high = map(exact_text, self.interval)
        some = f", {self.empty:,} of them with {empty}" if self.empty else ""
        return (
            f"{self.failures:,} of {self.runs:,} trials failed at {goal}{some}. The failure rate "
            f"is from {low} to {high}, with 95% confidence."
        )


@dataclass(frozen=True)
class Spread(Recorded):
    """Of the trajectories at which runs stopped. At least 95% had stopped by `percentile_95`."""

    least: Count
    median: Count
    percentile_95: Count
    most: Count

    @staticmethod
    def of(runs: Sequence[Stopped]) -> "Spread":
        times = sorted(run.trajectories for run in runs)

        def percentile(share: int) -> int:
            return times[ceil(Fraction(len(times) * share, 100)) - 1]

        return Spread(times[0], percentile(50), percentile(95), times[-1])

    def __str__(self) -> str:
        return (
            f"median {self.median:,}, 95% within {self.percentile_95:,}, "
            f"from {self.least:,} to {self.most:,}"
        )


def _upper_limit(k: int, n: int) -> Fraction:
    """The least p on the grid at which P(Binomial(n, p) ≤ k) is within the tail, or 1."""

    def too_high(step: int) -> bool:
        return bool(exact_cdf(k, n, fmpq(step, _GRID)) <= _TAIL)

    return Fraction(bisect_left(range(_GRID), True, key=too_high), _GRID)
