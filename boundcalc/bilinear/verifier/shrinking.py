"""The check over generated instances, with the first failure shrunk by Hypothesis."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from tempfile import TemporaryDirectory
from typing import Any

import hypothesis
from hypothesis import Phase
from hypothesis.configuration import set_hypothesis_home_dir, storage_directory
from hypothesis.strategies import DrawFn, SearchStrategy, composite

from boundcalc.bilinear.models.draws import Shrinking, shrinking
from boundcalc.bilinear.theory.definition import Comparisons, Equation
from boundcalc.output.json_form import Count
from boundcalc.support.errors import InputError

EXAMPLES = 100
MAX_EXAMPLES = 10**6
_SIZES, _PROBES = 5, 50


@dataclass(frozen=True)
class Searched:
    """The counts stop at the first failure. `nonzero` counts examples with a non-zero side."""

    examples: Count
    nonzero: Count
    comparisons: Count
    nonzero_comparisons: Count
    violation: Equation | None
    instance: Any  # the one that failed

    @property
    def holds(self) -> bool:
        """Nothing failed, and something could have: 0 = 0 alone is no evidence."""
        return self.violation is None and self.nonzero > 0


class _Found(Exception):
    pass


def check_examples(examples: object) -> None:
    if type(examples) is not int or not 1 <= examples <= MAX_EXAMPLES:
        raise InputError(f"examples = {examples}, but it must be from 1 to {MAX_EXAMPLES:,}")


def search(
    strategy: SearchStrategy[Any], examine: Callable[[Any], Comparisons], examples: int, seed: int
) -> Searched:
    if not isinstance(strategy, SearchStrategy):
        raise InputError("this first takes a strategy, such as instances('tabular')")
    check_examples(examples)
    with _scratch_storage():
        first, sizes = _run(strategy, examine, examples, seed)
        if first.violation is None:
            return first
        # Hypothesis shrinks entries well, but a changed size shifts every later draw. So first
        # lower each size in turn, for as long as a short search still finds a failure.
        limits: tuple[int, ...] = ()
        failing = (examples, limits)
        while len(limits) < min(len(sizes), _SIZES):
            size = sizes[len(limits)]
            for limit in range(max(size, 1)):
                found, drawn = _run(strategy, examine, _PROBES, seed, (*limits, limit))
                if found.violation:
                    size, sizes, failing = limit, drawn, (_PROBES, (*limits, limit))
                    break
            limits = (*limits, size)
        last, _ = _run(strategy, examine, failing[0], seed, failing[1], shrink=True)
    smallest = last if last.violation else first
    return replace(first, violation=smallest.violation, instance=smallest.instance)


def _run(
    strategy: SearchStrategy[Any],
    examine: Callable[[Any], Comparisons],
    examples: int,
    seed: int,
    limits: tuple[int, ...] = (),
    shrink: bool = False,
) -> tuple[Searched, list[int]]:
    """What was found, and the sizes of the last instance."""
    state = Shrinking(limits)
    tried: list[Comparisons] = []
    violation = failed = None

    @composite
    def afresh(draw: DrawFn) -> Any:
        state.drawn.clear()
        return draw(strategy)

    @hypothesis.seed(seed)
    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),  # not whichever the caller has loaded
        max_examples=examples,
        database=None,
        deadline=None,
        phases=[Phase.generate, Phase.shrink] if shrink else [Phase.generate],
        report_multiple_bugs=False,
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(afresh())
    def attempt(instance: Any) -> None:
        nonlocal violation, failed
        result = examine(instance)
        if violation is None:
            tried.append(result)
        if result.violation:
            violation, failed = result.violation, instance  # the smallest is run last
            raise _Found

    token = shrinking.set(state)
    try:
        with suppress(_Found):
            attempt()
    finally:
        shrinking.reset(token)
    return summed(tried, violation, failed), state.drawn


def mdp_and_class(instance: Any) -> tuple[Any, list[Any]]:
    if not hasattr(instance, "mdp") or not hasattr(instance, "hypotheses"):
        raise InputError("the strategy must give objects with `mdp` and `hypotheses`")
    return instance.mdp, list(instance.hypotheses)


def summed(tried: list[Comparisons], violation: Equation | None, instance: Any) -> Searched:
    nonzero = [result.nonzero for result in tried]
    cases = sum(result.cases for result in tried)
    return Searched(len(tried), sum(map(bool, nonzero)), cases, sum(nonzero), violation, instance)


@contextmanager
def _scratch_storage() -> Iterator[None]:
    """Even without a database, Hypothesis keeps caches, by default in the current folder."""
    home = storage_directory(intent_to_write=False)
    with TemporaryDirectory(prefix="boundcalc-") as scratch:
        set_hypothesis_home_dir(scratch)
        try:
            yield
        finally:
            set_hypothesis_home_dir(home.path)
