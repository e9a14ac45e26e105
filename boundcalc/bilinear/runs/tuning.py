"""Estimates the fewest trajectories with which BiLin-UCB succeeds, when R too is tuned.

Many runs go at once, in floats. This only proposes m, T and R, for the real learner to try.
"""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from boundcalc.bilinear.runs.float_bounds import FloatArray
from boundcalc.bilinear.runs.simulator import MAX_DRAW
from boundcalc.bilinear.runs.trials import Experiment, Parameters
from boundcalc.numeric.digits import significant

RUNS = 200
MAX_WORK = 10**5  # N × H × T

_LEAST_LONGEST = 24  # T is tried up to here at least
# As multiples of the certified R. The best is often in a narrow window just above it.
_RADII = 2 ** np.union1d(np.arange(-6, 21) / 4, np.arange(4) / 8)
_HOPELESS = 0.5  # where this share of runs fails at every T and R, no smaller m is tried


def tuned(
    experiment: Experiment, certified: Parameters, epsilon: Fraction, delta: Fraction
) -> Parameters | None:
    """The cheapest parameters found at which at most a share δ of runs fail. None if too large."""
    if certified.m * certified.T == 1:
        return certified
    longest = max(2 * len(experiment.optimists), 2 * certified.T, _LEAST_LONGEST)
    if (
        certified.m > MAX_DRAW
        or len(experiment.tables) * experiment.mdp.horizon * longest > MAX_WORK
    ):
        return None
    radii = [Fraction(significant(certified.R * Fraction(factor), 3)) for factor in _RADII]
    runs, best = _Runs(experiment, epsilon, np.array(radii, float)), certified
    for m in (2**j for j in reversed(range(certified.m.bit_length()))):
        most, fewest = min(longest, (best.m * best.T - 1) // m), RUNS
        for T, failures in zip(range(1, most + 1), runs.failures(m), strict=False):
            if (fewest := min(fewest, int(failures.min()))) <= delta * RUNS:
                best = Parameters(m, T, radii[failures.argmin()])
                break
        if most == longest and fewest > _HOPELESS * RUNS:
            break
    return best


class _Runs:
    """Arrays are by run and radius. The runs of all radii share their samples."""

    def __init__(self, experiment: Experiment, epsilon: Fraction, radii: FloatArray) -> None:
        self._experiment, self._limits, tables = experiment, radii[:, None] ** 2, experiment.tables
        self._rng = np.random.default_rng([experiment.seed, 2])
        self._Q = (tables.Q / tables.scales[:, None, None, None]).astype(float)
        self._V = (tables.V / tables.scales[:, None, None]).astype(float)
        self._is_bad = np.array([experiment.fails(g, epsilon) for g in range(len(tables))])
        places = {v: i for i, v in enumerate(sorted(set(experiment.promised)))}
        self._places = np.array([places[v] for v in experiment.promised])

    def failures(self, m: int) -> Iterator[FloatArray]:
        """For T = 1, 2, …, how many runs fail at each radius."""
        N, H = self._Q.shape[:2]
        shape = RUNS, len(self._limits)
        priority = self._places + self._rng.random((RUNS, 1, N)) / 2  # ties fall at random
        squares = np.zeros((H, *shape, N), np.float32)
        best_return, failed = np.full(shape, -1.0), np.ones(shape, bool)
        while (feasible := squares.max(axis=0) <= self._limits).any():
            alive = feasible.any(axis=2)
            played = np.where(feasible, priority, -1).argmax(axis=2)
            for f in np.unique(played[alive]):
                playing = alive & (played == f)
                [runs] = playing.any(axis=1).nonzero()
                losses, returns = self._batches(f, m, len(runs))
                i, radius = playing[runs].nonzero()
                squares[:, runs[i], radius] += losses[:, i] ** 2
                better = returns[i] > best_return[runs[i], radius]
                at = runs[i][better], radius[better]
                best_return[at], failed[at] = returns[i][better], self._is_bad[f]
            yield (failed | ~alive).sum(axis=0)

    def _batches(self, f: int, m: int, count: int) -> tuple[FloatArray, FloatArray]:
        """The mean losses at [h, batch, g], and each batch's total return."""
        simulator, policy = self._experiment.simulator, self._experiment.tables.policies[f]
        losses, returns = [], np.zeros(count)
        for h, (batch, o) in enumerate(simulator.apart(self._rng, policy, m, count)):
            firsts, r = (
                np.searchsorted(batch, np.arange(count)),
                (o.r / simulator.unit).astype(float),
            )
            errors = self._Q[:, h, o.s, o.a] - r - self._V[:, h + 1, o.s_next]
            losses.append(np.add.reduceat(errors * o.times, firsts, axis=1).T / m)
            returns += np.add.reduceat(r * o.times, firsts)
        return np.array(losses), returns.round(9)  # so that equal returns tie
