"""The result of `verify`, and a violated equation, as text and as JSON."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated

from boundcalc.bilinear.models.sizes import USUAL, Sizes
from boundcalc.bilinear.verifier.failures import violation_exhibit, violation_text
from boundcalc.bilinear.verifier.saved import saved_form
from boundcalc.bilinear.verifier.shrinking import Searched
from boundcalc.mdp.exhibit import Exhibit
from boundcalc.mdp.exhibiting import Exhibiting
from boundcalc.output.display import Keyed, Recorded
from boundcalc.output.json_form import Count, WrittenAs, json_of
from boundcalc.output.text import wrap


def _given(sizes: Sizes) -> dict[str, str]:
    return {name: str(size) for name, size in sizes.given().items()}


@dataclass(frozen=True)
class Verified(Searched, Recorded):
    model: str
    source: str
    erratum: str | None  # set if the form checked is one that this erratum repairs
    own: bool = False  # whether a replay needs a user's code
    sizes: Annotated[Sizes, WrittenAs(_given)] = USUAL

    def to_json(self) -> dict[str, object]:
        keys = ["holds", "examples", "nonzero", "comparisons", "nonzero_comparisons", "source"]
        written = json_of(self, [*keys, "sizes"] if self.sizes.given() else keys)
        if self.violation:
            conjecture = self.model if self.own else None
            saved = saved_form(self.violation, self.instance, self.erratum, conjecture)
            written["counterexample"] = saved
        return written


@dataclass(frozen=True, repr=False)
class Verification(Exhibiting, Keyed[Verified]):
    """Each model's result, by name. A replay has no seed."""

    models: Mapping[str, Verified]
    seed: Count | None

    @property
    def holds(self) -> bool:
        return all(result.holds for result in self.models.values())

    @property
    def passed(self) -> bool:
        return self.holds

    def exhibits(self) -> Mapping[str, Exhibit]:
        return {
            name: violation_exhibit(result.violation, result.instance)
            for name, result in self.items()
            if result.violation
        }

    def _by_name(self) -> Mapping[str, Verified]:
        return self.models

    def __str__(self) -> str:
        first = max(17, *map(len, self)) + 2
        second = max(13, *(len(result.source) for result in self.values())) + 2

        def row(name: str, source: str, *cells: str) -> str:
            return f"{name:<{first}}{source:<{second}}" + "{:>8}{:>10}{:>13}  {}".format(*cells)

        lines = [row("model", "source", "examples", "non-zero", "comparisons", "result")]
        for name, result in self.items():
            verdict = "passed" if result.holds else "FAILED" if result.violation else "NO EVIDENCE"
            counts = (f"{n:,}" for n in (result.examples, result.nonzero, result.comparisons))
            lines.append(row(name, result.source, *counts, verdict))
        for sizes in dict.fromkeys(result.sizes for result in self.values()):
            if most := ", ".join(f"{name} ≤ {size}" for name, size in sizes.given().items()):
                names = ", ".join(name for name, result in self.items() if result.sizes == sizes)
                lines.append(wrap(f"With {most}: {names}.", "", "  "))
        for name, result in self.items():
            if result.violation:
                form = f", as printed (erratum {result.erratum})" if result.erratum else ""
                lines += ["", f"{name}{form}:", violation_text(result.violation, result.instance)]
            elif not result.holds:
                lines += ["", f"{name}: every side was 0, which shows nothing; try more examples."]
        if self.holds:
            origin = "in the replay" if self.seed is None else f"with seed {self.seed}"
            lines.append(f"No counterexample {origin}. That is evidence, not a proof.")
        return "\n".join(lines)

    def to_json(self) -> dict[str, object]:
        return {"format": 1, **json_of(self, ("seed", "holds", "models"))}
