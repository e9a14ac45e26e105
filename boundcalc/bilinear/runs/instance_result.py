"""An imported MDP and its class, as text and as JSON."""

from dataclasses import dataclass
from decimal import ROUND_HALF_EVEN
from fractions import Fraction

from boundcalc.mdp.classes import HypothesisClass
from boundcalc.mdp.origin import Units
from boundcalc.mdp.process import MDP
from boundcalc.numeric.digits import exact_text, short_text
from boundcalc.output.display import Displayed, Recorded
from boundcalc.output.json_form import Count, Exact, json_of
from boundcalc.output.text import bullets, wrap, wrap_items

_LONGEST_EXACT = 40


def value_text(name: str, value: Fraction) -> str:
    """Exactly if that is short, and to six digits if those are not exact."""
    exact, near = exact_text(value), short_text(value, 6, ROUND_HALF_EVEN)
    if Fraction(near) == value:
        return f"{name} = {near}"
    return name + (f" = {exact}" if len(exact) <= _LONGEST_EXACT else "") + f" ≈ {near}"


def optional_text(value: Fraction | int | None) -> str | None:
    return None if value is None else exact_text(value)


@dataclass(frozen=True)
class _Described(Recorded):
    """What JSON says of the MDP itself."""

    source: str
    version: str
    changes: list[str]
    states: Count
    actions: Count
    H: Count | None
    discount: Exact | None
    state_names: tuple[str, ...] | None
    action_names: tuple[str, ...] | None
    reward_map: Units

    @staticmethod
    def of(mdp: MDP, changes: list[str], units: Units) -> "_Described":
        origin, H = mdp.origin, mdp.horizon if mdp.discount is None else None
        sizes = mdp.states, mdp.actions, H, mdp.discount
        names = origin.state_names or None, origin.action_names or None
        return _Described(origin.source, origin.version, changes, *sizes, *names, units)


@dataclass(frozen=True, repr=False, kw_only=True)
class InstanceResult(Displayed):
    """What `inspect` and `run` both report. `optimal_value` and ε are in the source's units."""

    mdp: MDP
    optimal_value: Exact
    hypotheses: HypothesisClass | None = None
    epsilon: Exact | None = None
    delta: Exact | None = None

    def to_json(self) -> dict[str, object]:
        steps = len(self.mdp.kernels)
        return {
            **_Described.of(self.mdp, self._changes(), self._units).to_json(),
            **self._both_json("optimal_value", self.optimal_value, steps),
            "class": self.hypotheses and self.hypotheses.to_json(),
            **self._both_json("epsilon", self.epsilon),
            **json_of(self, ["delta"]),
        }

    @property
    def _units(self) -> Units:
        """Rewards are mapped for the bounds and the learner, which a discounted MDP never meets."""
        return self.mdp.units() if self.mdp.discount is None else Units()

    def _both_json(self, key: str, value: Fraction | None, steps: int = 0) -> dict[str, object]:
        mapped = None if value is None else self._units.mapped(value, steps)
        return {key: optional_text(value), f"mapped_{key}": optional_text(mapped)}

    def _both_text(self, name: str, value: Fraction, steps: int = 0) -> str:
        """`value` is a sum of `steps` rewards, or with none a difference of such sums."""
        if (units := self._units) == Units():
            return value_text(name, value)
        return f"{value_text(name, value)} ({value_text('mapped', units.mapped(value, steps))})"

    def _optimal_lines(self, indent: str = "") -> list[str]:
        """V*, and under it the start, if nobody gave one."""
        mdp = self.mdp
        value = self._both_text("V*", self.optimal_value, len(mdp.kernels))
        lines = [wrap(value, indent, "  ")]
        if mdp.origin.assumes_start:
            start = mdp.origin.state_name(mdp.start.index(1))
            lines.append(wrap(f"from state {start}, since no start was given", indent + "  "))
        return lines

    def _framed(self, lines: list[str]) -> str:
        """The lines, under the MDP's name and sizes, and over where it came from."""
        mdp = self.mdp
        gamma = mdp.discount
        length = f"H = {mdp.horizon:,}" if gamma is None else value_text("discount", gamma)
        sizes = [f"S = {mdp.states:,}", f"A = {mdp.actions:,}", length]
        heading = wrap_items(sizes, ", ", f"{mdp.origin.source}   ", "  ")
        version = [wrap(f"Version: {mdp.origin.version}")] if mdp.origin.version else []
        changes = bullets("Changed on the way in:", self._changes())
        return "\n".join([heading, *lines, "", *version, *changes]).rstrip()

    def _changes(self) -> list[str]:
        changes = [*self.mdp.origin.changes, *(self.hypotheses.changes if self.hypotheses else ())]
        if (units := self._units) != Units():
            sign = "+" if units.low < 0 else "−"
            shifted = f"(r {sign} {exact_text(abs(units.low))})" if units.low else "r"
            span = exact_text(units.span)
            changes.append(
                f"Rewards are mapped to {shifted}/{f'({span})' if '/' in span else span}, which "
                "lies in [0, 1], for the bounds and the learner."
            )
        return changes


def class_text(members: HypothesisClass) -> str:
    optimal = "f* is absent."
    if members.f_star is not None:
        optimal = f"f* {'was added as' if members.f_star_added else 'is'} number {members.f_star}."
    sentences = filter(None, ["; ".join(members.parts), optimal])
    return wrap(f"Class of {len(members):,}: {'. '.join(sentences)}", rest="  ")
