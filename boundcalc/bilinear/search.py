"""The check over generated instances, with the first failure shrunk by Hypothesis."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from tempfile import TemporaryDirectory
from typing import Any

import hypothesis
from hypothesis.configuration import set_hypothesis_home_dir, storage_directory
from hypothesis.strategies import SearchStrategy

from boundcalc.bilinear.definition import Checked, Comparison
from boundcalc.exact.errors import InputError

EXAMPLES = 100
MAX_EXAMPLES = 10**6


@dataclass(frozen=True)
class Searched:
    """The counts stop at the first failure. `nonzero` counts examples with a non-zero side."""

    examples: int
    nonzero: int
    comparisons: int
    nonzero_comparisons: int
    violation: Comparison | None
    instance: Any  # the one that failed

    @property
    def holds(self) -> bool:
        """Nothing failed, and something could have: 0 = 0 alone is no evidence."""
        return self.violation is None and self.nonzero > 0


class _Found(Exception):
    pass


def search(
    strategy: SearchStrategy[Any], examine: Callable[[Any], Checked], examples: int, seed: int
) -> Searched:
    if type(examples) is not int or not 1 <= examples <= MAX_EXAMPLES:
        raise InputError(f"examples = {examples}, but it must be from 1 to {MAX_EXAMPLES:,}")
    tried: list[Checked] = []
    smallest: tuple[Checked, Any] | None = None

    @hypothesis.seed(seed)
    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),  # whichever profile the caller has loaded
        max_examples=examples,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
        report_multiple_bugs=False,
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(strategy)
    def attempt(instance: Any) -> None:
        nonlocal smallest
        result = examine(instance)
        if smallest is None:
            tried.append(result)
        if result.violation:
            smallest = (result, instance)  # Hypothesis ends by running the smallest again
            raise _Found

    with _scratch_storage(), suppress(_Found):
        attempt()
    return summed(tried, *((smallest[0].violation, smallest[1]) if smallest else (None, None)))


def summed(tried: list[Checked], violation: Comparison | None, instance: Any) -> Searched:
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
            set_hypothesis_home_dir(getattr(home, "path", home))  # older versions give a Path
