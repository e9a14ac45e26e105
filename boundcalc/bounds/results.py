"""What `samples` and `accuracy` return."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from boundcalc.exact.display import Displayed

RADIUS_DIGITS = 6  # of an R that may be chosen, and of one that is printed

# How m was chosen. "certified" meets the goal, but a better m has not been ruled out.
Choice = Literal["least", "best", "certified", "closed form", "given"]


@dataclass(frozen=True, repr=False)
class Result(Displayed):
    """One method's answer, or in `reason` why it has none.

    `bound`, `R` and `trajectories` are exact, or rounded up. `free` holds the parameters that
    were optimised or pinned, so that the answer can be rechecked by substitution.
    """

    method: str
    source: str
    reason: str | None = None
    m: int | None = None
    T: int | Fraction | None = None
    R: Fraction | None = None
    trajectories: int | None = None
    bound: Fraction | None = None
    vacuous: bool = False
    choice: Choice | None = None
    free: Mapping[str, Fraction] = field(default_factory=dict)
    caveat: str | None = None
    assumptions: tuple[str, ...] = ()
    checked: tuple[str, ...] = ()
    repairs: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    def __str__(self) -> str:
        from boundcalc.render.results import result_text

        return result_text(self)


@dataclass(frozen=True, repr=False)
class Results(Displayed, Mapping[str, Result]):
    """Each method's result, by the method's name."""

    name: str
    inputs: Mapping[str, str]
    methods: tuple[Result, ...]

    @property
    def answered(self) -> bool:
        return any(result.reason is None for result in self.methods)

    def __getitem__(self, method: str) -> Result:
        return {result.method: result for result in self.methods}[method]

    def __iter__(self) -> Iterator[str]:
        return (result.method for result in self.methods)

    def __len__(self) -> int:
        return len(self.methods)

    def __str__(self) -> str:
        from boundcalc.render.results import results_text

        return results_text(self)
