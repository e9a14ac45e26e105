"""Looks in floats for the plan that makes Theorem B cheapest, and has it certified in balls."""

from bisect import bisect_left
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from boundcalc.bilinear.runs import float_bounds
from boundcalc.bilinear.runs.float_bounds import TILTS, FloatArray
from boundcalc.bilinear.runs.instance_bound import InstanceBound, Plan, certify
from boundcalc.bilinear.runs.optimists import Optimists
from boundcalc.bilinear.runs.simulator import MAX_BATCH
from boundcalc.bilinear.runs.trials import Parameters
from boundcalc.numeric.digits import significant
from boundcalc.support.errors import UndecidedError

_GOOD_BATCHES = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32)  # the values of k that are tried
_MOST_THETAS = 5
_MAX_LATTICE = 2**13  # the values of a batch's total return, for its exact law to be used
_MAX_LATTICES = 2**17  # the same, over all policies
_ROUNDING = 1e-11  # more than the error of an exact law that was worked out in floats
_SLACK = 1 - 1e-5
_ONE_TRAJECTORY = InstanceBound(Parameters(1, 1, Fraction(0)))

# Moments may overflow and probabilities vanish. Such a choice is then passed over.
_quietly = np.errstate(all="ignore")


@_quietly
def least_trajectories(instance: Optimists, delta: Fraction) -> InstanceBound:
    if instance.first_is_good:
        return _ONE_TRAJECTORY
    search, best = _Search(instance), None

    def suffices(m: int, T: int) -> bool:
        return search.choice(m, T).failure <= float(delta) * _SLACK

    for T in search.iterations():
        most = MAX_BATCH if best is None else (best[0] * best[1] - 1) // T
        if most and suffices(most, T):
            low = 2 ** bisect_left(range(most.bit_length()), True, key=lambda j: suffices(2**j, T))
            sizes = range(low // 2 + 1, min(low, most) + 1)
            best = sizes[bisect_left(sizes[:-1], True, key=lambda m: suffices(m, T))], T
    bound = None if best is None else certify(instance, search.plan(*best))
    if bound is None or bound.failure > delta:
        raise UndecidedError("no m up to 1e15 could be certified for this instance")
    return bound


@_quietly
def within_budget(instance: Optimists, budget: int) -> InstanceBound:
    if instance.first_is_good:
        return _ONE_TRAJECTORY
    search = _Search(instance)
    sizes = [(min(budget // T, MAX_BATCH), T) for T in search.iterations() if budget >= T]
    best = min(sizes, key=lambda size: search.choice(*size).failure, default=(1, 1))
    return certify(instance, search.plan(*best))


@_quietly
def at_sizes(instance: Optimists, m: int, T: int) -> InstanceBound:
    if T == 1 and instance.first_is_good:
        return InstanceBound(Parameters(m, 1, Fraction(0)))
    return certify(instance, _Search(instance).plan(m, T))


class _Choice(NamedTuple):
    failure: float
    radius: int  # its place in `radii`
    level: "_Level"
    k: int
    kept: list[int]


class _Level:
    """One θ: the policies that lose more, how fast each is ruled out, and how it may still win."""

    def __init__(self, search: "_Search", theta: Fraction) -> None:
        instance = self._instance = search.instance
        self.theta = theta
        self.losing = [f for f, loss in instance.loss.items() if loss > theta]
        self.good = [f for f in instance.loss if f not in self.losing]
        self.is_bad = np.array([instance.loss[f] > instance.epsilon for f in self.losing], bool)
        self.is_first = np.isin(self.losing, instance.first)
        groups = [instance.members(f) for f in self.losing]
        self.groups = np.cumsum([0, *map(len, groups)])[:-1]
        own = [[search.exposure(f, g)] for f in self.losing for g in instance.members(f)]
        early = [
            [
                search.exposure(first, g)
                for first in ([f] if f in instance.first else instance.first)
            ]
            for f in self.losing
            for g in instance.members(f)
        ]
        # R must be below the mean error of each rival, in a batch that can rule it out.
        widths = [[min(x.widest for x in row) for row in rows] for rows in (own, early)]
        reach = np.minimum.reduceat(widths, self.groups, axis=1).max(axis=0).min() if own else 1
        self.radii = np.unique([float(f"{reach * 2 ** (-j / 32):.3g}") for j in range(1, 225)])
        self.own, self.early = (
            np.array([np.max([x.exponents(self.radii) for x in row], axis=0) for row in rows])
            .reshape(-1, len(self.radii))
            .T
            for rows in (own, early)
        )
        rising = np.array([search.rising[f] for f in self.losing]).reshape(-1, len(TILTS))
        falling = np.max([search.falling[f] for f in self.good], axis=0)
        self.tilts, self.contests = {}, {}
        for k in _GOOD_BATCHES:
            # k is rounded down to a power of two, so that λ/k is on the grid.
            doublings = k.bit_length() - 1
            shift = doublings * float_bounds.TILTS_PER_DOUBLING
            both = rising[:, shift:] + 2**doublings * falling[: len(TILTS) - shift]
            self.tilts[k], self.contests[k] = TILTS[shift + both.argmin(axis=1)], both.min(axis=1)

    def wins(
        self, m: int, laws: dict[int, FloatArray] | None
    ) -> Iterator[tuple[FloatArray, FloatArray]]:
        """For each k, each policy's chance to beat k good batches: by a tilt, and by its law."""
        if laws and self.losing:
            at_most = np.minimum(1, np.max([laws[f].cumsum() for f in self.good], axis=0))
            masses = np.array([laws[f] for f in self.losing])
            seen = masses.max(axis=0) > _ROUNDING / _MAX_LATTICE
            by_law = (masses[:, seen] @ at_most[seen, None] ** _GOOD_BATCHES).T + _ROUNDING
        else:
            by_law = np.full((len(_GOOD_BATCHES), len(self.losing)), np.inf)
        for k, exact in zip(_GOOD_BATCHES, by_law, strict=True):
            yield np.exp(m * np.minimum(0, self.contests[k])), exact


class _Search:
    def __init__(self, instance: Optimists) -> None:
        self.instance, self._terms = instance, 0
        self._exposures: dict[tuple[int, int], float_bounds.Exposure] = {}
        self.rising = {f: float_bounds.return_cumulants(instance, f, 1) for f in instance.loss}
        near = [f for f, loss in instance.loss.items() if loss <= instance.epsilon]
        self.falling = {f: float_bounds.return_cumulants(instance, f, -1) for f in near}
        thetas = sorted({instance.loss[f] for f in near})
        places = np.linspace(0, len(thetas) - 1, _MOST_THETAS).astype(int)
        self._levels = [_Level(self, thetas[i]) for i in sorted(set(places))]
        self._noise = float_bounds.Noise(instance)
        self.choice = lru_cache(maxsize=None)(self._choice)

    def exposure(self, f: int, g: int) -> float_bounds.Exposure:
        if (f, g) not in self._exposures:
            self._terms += sum(len(law.p) for law in self.instance.laws(f))
            self.instance.check_terms(self._terms)
            self._exposures[f, g] = float_bounds.Exposure(self.instance, f, g)
        return self._exposures[f, g]

    def iterations(self) -> list[int]:
        """The values of T to try. The first ones suffice at some m, and so prune the rest."""
        enough = [len(level.losing) + 1 for level in self._levels]
        spaced = {round(1.03**j) for j in range(300)} | set(range(40))
        others = sorted(T for T in spaced if 2 <= T < max(enough) + _GOOD_BATCHES[-1])
        return list(dict.fromkeys([*enough[::-1], *others]))

    def plan(self, m: int, T: int) -> Plan:
        _, radius, level, k, kept = self.choice(m, T)
        R = level.radii[radius]
        orders = self._noise.exponents(m, max(T, 2), np.array([R]))[0].argmin(axis=1)
        by_tilt, by_law = list(level.wins(m, self._laws(m)))[_GOOD_BATCHES.index(k)]
        return Plan(
            Parameters(m, T, Fraction(significant(Fraction(str(R)), 3))),
            level.theta,
            frozenset(level.losing) - {level.losing[i] for i in kept},
            tuple(orders.tolist()),
            {pair: exposure.tilt(R) for pair, exposure in self._exposures.items()},
            {
                f: None if by_law[i] < by_tilt[i] else float(level.tilts[k][i])
                for i, f in enumerate(level.losing)
            },
        )

    def _laws(self, m: int) -> dict[int, FloatArray] | None:
        size = m * self.instance.lattice
        fits = size < _MAX_LATTICE and size * len(self.instance.loss) < _MAX_LATTICES
        return float_bounds.batch_returns(self.instance, m) if fits else None

    def _choice(self, m: int, T: int) -> _Choice:
        best, laws = _Choice(np.inf, 0, self._levels[0], 1, []), self._laws(m)
        for level in self._levels:
            lost = np.exp(self._noise.exponents(m, max(T, 2), level.radii).min(axis=2)).sum(axis=1)
            own, early = (
                np.add.reduceat(np.exp(m * exponents), level.groups, axis=1)
                for exponents in (level.own, level.early)
            )
            for k, wins in zip(_GOOD_BATCHES, level.wins(m, laws), strict=True):
                if T - k < level.is_first.sum():
                    break
                # T − k policies may be played. Keep those that are dearest to drop.
                kept = own + level.is_bad * np.minimum(*wins)
                savings = np.where(level.is_first, np.inf, early - kept)
                places = (-savings).argsort(axis=1).argsort(axis=1)  # 0 for the dearest
                keep = (places < T - k) & (savings > 0)
                failures = lost + np.where(keep, kept, early).sum(axis=1)
                i = int(failures.argmin())
                if failures[i] < best.failure:
                    best = _Choice(failures[i], i, level, k, np.flatnonzero(keep[i]).tolist())
        return best
