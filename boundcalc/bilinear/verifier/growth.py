"""`factorise` over generated instances: how the rank grows, and whether a claimed rank holds."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from hypothesis.strategies import SearchStrategy

from boundcalc.bilinear.models.sizes import Sizes
from boundcalc.bilinear.theory.definition import Comparisons, Equation, Estimation, takes
from boundcalc.bilinear.verifier.discrepancy import LossFactors, factorise, obstacle_text
from boundcalc.bilinear.verifier.failures import instance_text, violation_text
from boundcalc.bilinear.verifier.saved import instance_data
from boundcalc.bilinear.verifier.shrinking import EXAMPLES, mdp_and_class, search
from boundcalc.mdp.limits import whole
from boundcalc.output.display import Displayed
from boundcalc.output.json_form import Count, json_of
from boundcalc.output.text import wrap
from boundcalc.support.errors import InputError

_SIGNS = {
    False: "No other signs of the entries help, so no W and X have dimension {}.",
    True: "Yet with other signs of the entries, which (2) allows, dimension {} is enough here.",
    None: "Other signs of the entries, which (2) allows, might give {}; there are too many to try.",
}


@dataclass(frozen=True, repr=False)
class RankGrowth(Displayed):
    """`seen` has each example's sizes, by name, and the greatest rank of any of its steps.

    It stops at the first failure, of which `instance` is the shrunk form and `factors` the result.
    """

    seen: tuple[tuple[Mapping[str, int], int], ...]
    examples: Count
    telling: int  # the examples with a non-zero rank, and a class large enough to break the claim
    violation: Equation | None
    instance: Any
    factors: LossFactors | None

    @property
    def holds(self) -> bool:
        return self.violation is None and self.telling > 0

    @property
    def growth(self) -> dict[str, dict[Count, Count]]:
        """For each size, such as "states", the greatest rank at each of its values."""
        found: dict[str, dict[int, int]] = {}
        for sizes, rank in self.seen:
            for name, size in sizes.items():
                ranks = found.setdefault(name, {})
                ranks[size] = max(rank, ranks.get(size, 0))
        return {name: dict(sorted(ranks.items())) for name, ranks in found.items()}

    def __str__(self) -> str:
        if self.violation and self.factors:
            if self.factors.holds:
                d = int(str(self.violation.right))
                verdict = (
                    f"{violation_text(self.violation)}\n{_SIGNS[self.factors.fits(d)].format(d)}"
                )
            else:
                verdict = obstacle_text(self.factors.violations)
            return f"{verdict}\n{instance_text(self.instance)}"
        lines = [f"The greatest rank of E ℓ_f(o, g) in {self.examples:,} examples, by size:"]
        for name, ranks in self.growth.items():
            width = max(3, len(str(max(ranks))) + 1)
            for label, row in ((name, ranks.keys()), ("  rank", ranks.values())):
                lines.append(f"  {label:<11}" + "".join(f"{cell:>{width}}" for cell in row))
        if not self.telling:
            verdict = "NO EVIDENCE: in each example the rank was 0, or had to be within the claim."
        else:
            verdict = "No counterexample. That is evidence, not a proof."
        most = max(self.growth["hypotheses"])
        if not self.telling or max(rank for _, rank in self.seen) == most - 1:
            verdict += f" {most} hypotheses allow no rank above {most - 1}; try more."
        return "\n".join([*lines, wrap(verdict)])

    def to_json(self) -> dict[str, object]:
        written = json_of(self, ("holds", "examples", "growth"))
        if self.violation:
            written["counterexample"] = self.violation.to_json() | instance_data(self.instance)
        return written


def factorise_all(
    strategy: SearchStrategy[Any],
    loss: Callable[..., Any],
    *,
    rank: int | Callable[[Any], int] | None = None,
    sizes: Mapping[str, Callable[[Any], int]] | None = None,
    estimation: Estimation = "on-policy",
    examples: int = EXAMPLES,
    seed: int = 0,
) -> RankGrowth:
    """Factorise a discrepancy on generated instances, and shrink any that fails.

    Args:
        strategy: Gives objects with `mdp` and `hypotheses`.
        loss: `loss(f, o, g, h)`, or a function from an instance to that.
        rank: The most that you claim for any step: a number, or a function of the instance.
        sizes: More sizes to report on, such as `{"d": lambda each: len(each.phi[0][0])}`.
        estimation: Whether a_h is "on-policy" or "uniform".
        examples, seed: How many to draw, and their seed.

    Returns:
        The `growth` of the rank with each size, and whether all `holds`; or else the `violation`.

    Examples:
        >>> tabular = testing.instances("tabular")
        >>> testing.factorise_all(tabular, lambda each: each.loss, examples=5).holds
        True
    """
    of_instance = takes(loss, 1) and not takes(loss, 4)
    seen: list[tuple[dict[str, int], int]] = []
    failures: dict[int, tuple[Any, LossFactors]] = {}

    def examine(instance: Any) -> Comparisons:
        mdp, members = mdp_and_class(instance)
        own = loss(instance) if of_instance else loss
        found = factorise(mdp, members, own, estimation=estimation)
        violation, telling = found.violation, True
        if found.ranks is not None and found.f_star is not None:
            most, star = max(found.ranks), found.f_star
            if not failures:
                _, S, A = getattr(members[0], "shape", (None,) * 3)
                usual = Sizes(len(found.ranks), S, A, len(members)).given()
                seen.append((usual | _own_sizes(sizes or {}, instance), most))
            telling = most > 0
            if rank is not None:
                d = whole("rank", rank(instance) if callable(rank) else rank, 0)
                telling = telling and d < len(members) - 1  # the column of f* is 0
                if most > d:
                    h = found.ranks.index(most)
                    violation = Equation(
                        "rank", star, star, h, star, Fraction(most), "≤", Fraction(d)
                    )
        if violation:
            failures[id(instance)] = instance, found
        return Comparisons(1, telling, violation)

    result = search(strategy, examine, examples, seed)
    factors = failures[id(result.instance)][1] if result.violation else None
    return RankGrowth(
        tuple(seen), result.examples, result.nonzero, result.violation, result.instance, factors
    )


def _own_sizes(sizes: Mapping[str, Callable[[Any], int]], instance: Any) -> dict[str, int]:
    if not isinstance(sizes, Mapping) or not all(takes(each, 1) for each in sizes.values()):
        raise InputError("sizes maps each name to a function of the instance")
    return {name: whole(name, size(instance), 0) for name, size in sizes.items()}
