"""A run of BiLin-UCB, and how it is shown: as text, as JSON and as a figure."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import groupby
from typing import Annotated

from boundcalc.bilinear.runs.instance_bound import CAVEAT, InstanceBound
from boundcalc.bilinear.runs.instance_result import (
    InstanceResult,
    class_text,
    optional_text,
    value_text,
)
from boundcalc.bilinear.runs.trials import Trials
from boundcalc.bilinear.theory.definition import Estimation
from boundcalc.mdp.classes import HypothesisClass
from boundcalc.mdp.process import Policy
from boundcalc.numeric.digits import exact_text, grouped, short_text
from boundcalc.output.chart import PlotLine
from boundcalc.output.figure import Figure
from boundcalc.output.json_form import Count, Exact, WrittenAs, json_of
from boundcalc.output.text import wrap, wrap_items
from boundcalc.solving.answer import Answer
from boundcalc.solving.figures import about

_MOST_ROWS = 16


@dataclass(frozen=True)
class Iteration:
    hypothesis: Count  # f_t
    feasible: Count  # how many hypotheses met line 3's constraints
    # It may have thousands of digits, and recurs for as many iterations.
    suboptimality: Annotated[Fraction, WrittenAs(lru_cache(16)(exact_text))]
    mean_return: Exact


@dataclass(frozen=True, repr=False, kw_only=True)
class Learned(InstanceResult):
    """The first trial in full, and in `trials` the tally of them all.

    Values and `epsilon` are in the source's units. If the learner returned nothing, `returned`,
    `policy` and `suboptimality` are None.
    """

    hypotheses: HypothesisClass
    seed: Count
    eliminated_at: tuple[Count | None, ...]
    trajectories: Count
    returned: Count | None
    policy: Policy | None
    suboptimality: Exact | None
    trials: Trials | None
    too_easy: str | None  # why a success with this class says little

    def to_json(self) -> dict[str, object]:
        action = self.mdp.origin.action_name
        keys = ("seed", "trajectories", "returned", "trials", "too_easy", "eliminated_at")
        return {
            **super().to_json(),
            **json_of(self, keys),
            **self._both_json("suboptimality", self.suboptimality),
            "policy": self.policy and [list(map(action, step)) for step in self.policy],
        }

    def _returned(self) -> str | None:
        if self.suboptimality is None:
            return None
        gap = self._both_text("suboptimality", self.suboptimality)
        missed = self.epsilon is not None and self.suboptimality > self.epsilon
        remark = ", above ε" if missed else ""
        return f"Returned the policy of hypothesis {self.returned}: {gap}{remark}"

    def _tally(self, empty: str) -> list[str]:
        if not self.trials or self.epsilon is None:
            return []
        tally = self.trials.text(self._both_text("ε", self.epsilon), empty)
        return [wrap(f"{tally} The first trial is shown.", rest="  ")]

    def _easy(self) -> list[str]:
        return [wrap(self.too_easy, rest="  ")] if self.too_easy else []

    def _marked(self, g: int) -> str:
        return f"{g}{'*' if g == self.hypotheses.f_star else ' '}"


@dataclass(frozen=True, repr=False, kw_only=True)
class BiLinRun(Learned):
    """R and `certificate` are in the mapped units, and `eliminated_at` counts iterations."""

    estimation: Estimation
    m: Count
    T: Count
    R: Exact
    certificate: Answer | None  # the sharp bound, if the parameters come from it
    instance_bound: InstanceBound | None  # or the instance's own
    iterations: tuple[Iteration, ...]

    @property
    def empty_at(self) -> Count | None:
        """The iteration at which no hypothesis was feasible."""
        return len(self.iterations) if self.returned is None else None

    def __str__(self) -> str:
        figures = [f"m = {grouped(self.m)}", f"T = {grouped(self.T)}", about("R", self.R)]
        lines = [
            wrap(self._outcome(), rest="  "),
            *self._optimal_lines("  "),
            wrap_items([*figures, f"{short_text(self.trajectories)} trajectories"], "   ", "  "),
            f"  {self.estimation} estimation, seed {self.seed}",
            wrap(self._guarantee(), rest="  "),
            class_text(self.hypotheses),
            *self._easy(),
            *self._tally("nothing feasible"),
        ]
        rows = [
            (
                f"{first}–{last}" if last > first else first,
                each.feasible,
                self._marked(each.hypothesis),
                short_text(each.suboptimality, 4),
            )
            for first, last, each in _stretches(self)
        ]
        table = history(("iteration", "feasible", "played", "suboptimality"), rows)
        return self._framed([*lines, "", *table])

    def to_json(self) -> dict[str, object]:
        proof = self.certificate
        return {
            **super().to_json(),
            **json_of(
                self, ("estimation", "m", "T", "R", "instance_bound", "empty_at", "iterations")
            ),
            "certificate": proof
            and {
                "method": proof.method,
                "bound": optional_text(proof.bound),
                "lambda": exact_text(proof.free["lambda"]),
                "caveat": proof.caveat,
            },
        }

    def figure(self) -> Figure:
        """The feasible hypotheses and the suboptimality by iteration, as shares of the largest."""
        ends = [
            (t + 1, each) for first, last, each in _stretches(self) for t in sorted({first, last})
        ]
        N, worst = len(self.hypotheses), max(each.suboptimality for _, each in ends)
        feasible = [(t, Fraction(each.feasible, N)) for t, each in ends]
        feasible += [(len(self.iterations) + 1, Fraction(0))] if self.returned is None else []
        gaps = [(t, each.suboptimality / (worst or 1)) for t, each in ends]
        lines = (
            PlotLine(f"feasible hypotheses (at most {N:,})", tuple(feasible)),
            PlotLine(f"suboptimality (at most {short_text(worst, 4)})", tuple(gaps)),
        )
        setting = (
            f"{self.mdp.origin.source}, H = {self.mdp.horizon}, m = {grouped(self.m)}, "
            f"{about('R', self.R)}, {self.estimation} estimation, seed {self.seed}."
        )
        notes = (setting, self._outcome().rstrip(".") + ".", self._guarantee())
        return Figure(
            "iteration, counted from 1", "share of the largest", lines, notes, log_y=False
        )

    def _outcome(self) -> str:
        return self._returned() or (
            f"No hypothesis was feasible at iteration {len(self.iterations):,}, so no policy "
            "is returned. R was not widened."
        )

    def _guarantee(self) -> str:
        if (bound := self.instance_bound) and self.epsilon:
            goal = self._both_text("ε", self.epsilon)
            if bound.failure == 1:
                return f"Nothing is certified for {goal}: these trajectories are too few."
            missed = ", which is above δ" if self.delta and bound.failure > self.delta else ""
            return (
                f"Certified for this instance: it fails at {goal} with probability at most "
                f"{short_text(bound.failure)}{missed}. {CAVEAT}"
            )
        proof = self.certificate
        if not (proof and proof.bound and self.delta):
            return "These m, T and R are your own, and carry no guarantee."
        units, risk = self.mdp.units(), value_text("δ", self.delta)
        reached = proof.bound * units.span
        if self.epsilon and reached <= self.epsilon:
            reached = self.epsilon
            goal = self._both_text("ε", reached)
        else:
            goal = f"a suboptimality of {short_text(reached)}"
        trivial = self.optimal_value - self.mdp.horizon * units.low <= reached
        remark = " That is so large that every policy meets it." if trivial else ""
        return f"Certified by sharp for {goal}, {risk}.{remark} {proof.caveat}"


def _stretches(run: BiLinRun) -> list[tuple[int, int, Iteration]]:
    """The first and last t of each stretch in which the policy and the feasible set stay put."""
    found, t = [], 0
    for _, alike in groupby(run.iterations, lambda each: (each.hypothesis, each.feasible)):
        stretch = list(alike)
        found.append((t, t + len(stretch) - 1, stretch[0]))
        t += len(stretch)
    return found


def history(headings: Sequence[str], rows: Sequence[Sequence[object]]) -> list[str]:
    """A table of what was played, without its middle if it is long."""
    widths = [15, *map(len, headings[1:])]
    heading, *lines = (
        "".join(f"  {cell:>{width}}" for cell, width in zip(row, widths, strict=True)).rstrip()
        for row in (headings, *rows)
    )
    if len(lines) > _MOST_ROWS:
        lines[_MOST_ROWS - 5 : -4] = [f"  … {len(lines) - _MOST_ROWS + 1:,} more rows, in the JSON"]
    return [heading, *lines]
