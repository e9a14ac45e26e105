"""Who stands where: at one set of values, or along a sweep of one of them."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated

from boundcalc.comparing.placing import Eligibility, Placing
from boundcalc.comparing.settings import QuotedRate, Setting
from boundcalc.numeric.digits import Side, significant
from boundcalc.output.display import Recorded
from boundcalc.output.json_form import Exact, WrittenAs

WARNING = (
    "A smaller bound does not show a better algorithm: it may only have a better analysis. "
    "A lower bound is met on the hardest instance, and yours may be easier."
)

NamedPlacing = Annotated[Placing, WrittenAs(lambda row: row.name)]


@dataclass(frozen=True, repr=False, kw_only=True)
class Compared:
    """What was compared. `quantity` is trajectories, regret, width or samples."""

    setting: Annotated[Setting, WrittenAs(lambda setting: setting.name)]
    task: str
    quantity: str
    inputs: Mapping[str, str]
    everything: tuple[Placing, ...]  # of a sweep, each contender where it last has a number
    rates: tuple[QuotedRate, ...]  # the results that are known only in order

    @property
    def holds(self) -> str:
        return self.setting.tasks[self.task].holds

    @property
    def conventions(self) -> str:
        return self.setting.conventions_shared

    @property
    def warning(self) -> str:
        return WARNING


@dataclass(frozen=True, repr=False, kw_only=True)
class Standings(Compared):
    """Every bound of a setting, at one set of values."""

    @property
    def rows(self) -> tuple[Placing, ...]:
        """The upper bounds from the smallest, then the lower bounds from the largest."""
        return self._having("ranked")

    @property
    def apart(self) -> tuple[Placing, ...]:
        """Those that have a number, but for another task or a narrower class."""
        return self._having("apart")

    @property
    def unanswered(self) -> tuple[Placing, ...]:
        return self._having("no answer")

    @property
    def answered(self) -> bool:
        return bool(self.rows)

    @property
    def best(self) -> NamedPlacing | None:
        """The smallest upper bound, unless that is vacuous."""
        return self._first(Side.UPPER)

    @property
    def limit(self) -> NamedPlacing | None:
        """The largest lower bound, unless that is vacuous."""
        return self._first(Side.LOWER)

    @property
    def ratio(self) -> Exact | None:
        """Of the best upper bound to the best lower bound, rounded up."""
        return self.over_limit(self.best) if self.best else None

    @property
    def contradicted(self) -> list[NamedPlacing]:
        """Upper bounds below a lower bound. One of the two is wrong, or wrongly described."""
        return [row for row in self.rows if row.is_ranked_upper and (row.value or 0) < self._floor]

    def over_limit(self, row: Placing) -> Fraction | None:
        if not (self._floor and row.value and row.is_ranked_upper):
            return None
        if row.vacuous or self.contradicted:
            return None
        return Fraction(significant(row.value / self._floor, 6))

    def __getitem__(self, name: str) -> Placing:
        return {row.name: row for row in self.everything}[name]

    @property
    def _floor(self) -> Fraction:
        return self.limit.value if self.limit and self.limit.value else Fraction(0)

    def _having(self, status: Eligibility) -> tuple[Placing, ...]:
        return tuple(row for row in self.everything if row.status == status)

    def _first(self, side: Side) -> Placing | None:
        return next((row for row in self.rows if row.side is side and not row.vacuous), None)


@dataclass(frozen=True)
class Crossing(Recorded):
    """The bound `falls` is above `rises` at the value `before`, and below it at `after`."""

    falls: NamedPlacing  # as they are at `after`
    rises: NamedPlacing
    before: str
    after: str


@dataclass(frozen=True, repr=False, kw_only=True)
class SweptStandings(Compared):
    """The standings at each value of the parameter `swept`, in increasing order."""

    swept: str
    points: Mapping[str, Standings]
    crossings: tuple[Crossing, ...]

    @property
    def answered(self) -> bool:
        return any(standings.answered for standings in self.points.values())
