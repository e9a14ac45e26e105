"""What `verify` found of each lemma, as text and as JSON."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import ROUND_FLOOR
from fractions import Fraction
from typing import Annotated, Any, Literal

from boundcalc.lemmas.lemma_files import LemmaSpec
from boundcalc.lemmas.saved_scenes import scene_json
from boundcalc.lemmas.scenes import Scene, as_fractions
from boundcalc.mdp.exhibit import Exhibit, Panel
from boundcalc.mdp.exhibiting import Exhibiting
from boundcalc.mdp.process import MDP
from boundcalc.numeric.digits import short_text
from boundcalc.output.display import Displayed, Keyed, Recorded
from boundcalc.output.json_form import Count, Exact, WrittenAs, json_of
from boundcalc.output.text import wrap

# A claim that is undefined somewhere is not refuted by that, but nor does it pass.
LemmaVerdict = Literal["passed", "refuted", "undefined", "no evidence"]


@dataclass(frozen=True, repr=False)
class LemmaCounterexample(Displayed):
    """`left` and `right` are Fractions, or the text of a ball where they are irrational."""

    left: Annotated[Any, WrittenAs(str)]
    relation: str
    right: Annotated[Any, WrittenAs(str)]
    at: Mapping[str, Count]  # the indices of the claim's `for`s
    exhibit: Exhibit
    _scene: Scene
    _spec: LemmaSpec

    @property
    def mdp(self) -> MDP:
        return self._scene.mdp()

    @property
    def values(self) -> dict[str, Any]:
        """What each name of the conditions stands for: a second MDP, a table or a number."""
        found = {}
        for slot, array in self._scene.arrays.items():
            if slot.sort == "P" and slot.name:
                found[slot.name] = self._scene.mdp(slot.name)
            elif slot.sort in ("policy", "table", "number"):
                has_spare_step = self._scene.shape.gamma is not None and array.ndim
                found[slot.name] = as_fractions(array[0] if has_spare_step else array)
        return found

    def __str__(self) -> str:
        return str(self.exhibit)

    def to_json(self) -> dict[str, object]:
        sides = json_of(self, ("at", "left", "relation", "right"))
        return {**sides, **scene_json(self._scene, self._spec)}


@dataclass(frozen=True)
class Tightness(Recorded):
    """The largest ratio of an inequality's smaller side to its larger, rounded down."""

    inequality: str
    ratio: Exact


@dataclass(frozen=True, repr=False, kw_only=True)
class LemmaResult(Displayed):
    """`examples` counts the random scenes that met the conditions, and `climbed` further ones."""

    id: str
    verdict: LemmaVerdict
    examples: Count
    climbed: Count = 0
    drawn: Count = 1
    tightness: tuple[Tightness, ...] = ()
    notes: tuple[str, ...] = ()
    counterexample: LemmaCounterexample | None = None
    undefined_at: Annotated[Exhibit | None, WrittenAs(str)] = None
    spec: LemmaSpec = field(repr=False)

    json_keys = (
        *("id", "claim", "given", "holds", "verdict", "expected", "passed", "examples", "climbed"),
        *("drawn", "ratio", "tightness", "notes", "counterexample", "undefined_at"),
    )

    @property
    def claim(self) -> str:
        return " ".join(self.spec.claim.split())

    @property
    def given(self) -> tuple[str, ...]:
        return tuple(" ".join(text.split()) for text in self.spec.given)

    @property
    def holds(self) -> bool:
        """Nothing failed, in enough examples for that to be evidence."""
        return self.verdict == "passed"

    @property
    def expected(self) -> str | None:
        return self.spec.expect

    @property
    def passed(self) -> bool:
        """Whether the verdict is the one expected, which by default is that it holds."""
        return self.verdict == "refuted" if self.expected == "refuted" else self.holds

    @property
    def ratio(self) -> Exact | None:
        return max((each.ratio for each in self.tightness), default=None)

    @property
    def result(self) -> str:
        if self.verdict == "refuted":
            return "refuted, as expected" if self.passed else "FAILED"
        if self.verdict == "passed":
            return "passed" if self.passed else "NOT REFUTED, though expected"
        return self.verdict.upper()

    def __str__(self) -> str:
        lines = [wrap(f"{self.id}: {self.claim}", rest="    ")]
        lines += [wrap(f"given {text}", "  ", "    ") for text in self.given]
        if len(self.tightness) > 1:
            lines += [
                wrap(f"largest ratio {_rounded(each.ratio)}: {each.inequality}", "  ", "    ")
                for each in self.tightness
            ]
        lines += [wrap(note, "  ") for note in self.notes]
        shown = self.counterexample or self.undefined_at
        return "\n".join([*lines, str(shown)] if shown else lines)


@dataclass(frozen=True, repr=False)
class LemmaResults(Exhibiting, Keyed[LemmaResult]):
    """Each lemma's result, by its id. A replay has no seed, and no `sizes` that it searched."""

    claims: tuple[LemmaResult, ...]
    seed: Count | None = None
    sizes: Mapping[str, Count] | None = None

    @property
    def holds(self) -> bool:
        return all(each.holds for each in self.claims)

    @property
    def passed(self) -> bool:
        """Whether every verdict is the one expected."""
        return all(each.passed for each in self.claims)

    def _by_name(self) -> Mapping[str, LemmaResult]:
        return {each.id: each for each in self.claims}

    def exhibits(self) -> Mapping[str, Exhibit]:
        exhibits = {}
        for each in self.claims:
            if each.counterexample:
                stated = [[each.claim], *([f"given {text}"] for text in each.given)]
                shown = each.counterexample.exhibit
                exhibits[each.id] = replace(
                    shown, panels=[Panel("the claim", stated), *shown.panels]
                )
        return exhibits

    def to_json(self) -> dict[str, object]:
        return {"format": 1, **json_of(self, ("seed", "sizes", "holds", "passed", "claims"))}

    def __str__(self) -> str:
        width = max(5, *map(len, self)) + 2
        lines = [f"{'claim':<{width}}{'examples':>8}{'largest ratio':>15}  result"]
        for each in self.claims:
            ratio = "" if each.ratio is None else _rounded(each.ratio)
            count = f"{each.examples + each.climbed:,}"
            lines.append(f"{each.id:<{width}}{count:>8}{ratio:>15}  {each.result}")
        is_alone = len(self.claims) == 1
        for each in self.claims:
            if is_alone or each.notes or not each.passed or len(each.tightness) > 1:
                lines += ["", str(each)]
        if any(each.holds for each in self.claims):
            lines += ["", wrap(f"{self._scope()} A pass is evidence, not a proof.")]
        return "\n".join(lines)

    def _scope(self) -> str:
        if self.sizes is None:
            return "Only what was saved was checked."
        most = ", ".join(f"{name} ≤ {size}" for name, size in self.sizes.items())
        return f"Searched {most}, with seed {self.seed}."


def _rounded(ratio: Fraction) -> str:
    return short_text(ratio, 4, ROUND_FLOOR)
