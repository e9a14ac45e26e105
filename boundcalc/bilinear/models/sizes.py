"""How large generated instances may be. docs/verifier.md states the main limits."""

from typing import NamedTuple

from boundcalc.mdp.limits import at_most, whole

MAX_INSTANCE_WORK = 10**6  # H·S²·A·N², about the calls of the loss in one check


class Sizes(NamedTuple):
    """The most of each, with f* among the hypotheses. None leaves a model its own."""

    horizon: int | None = None
    states: int | None = None
    actions: int | None = None
    hypotheses: int | None = None

    def within(self, limits: "Sizes") -> "Sizes":
        """These sizes as a user gave them, checked."""
        H, S, A, N = sizes = Sizes._make(
            None if size is None else whole(name, size, least)
            for name, size, least in zip(self._fields, self, _LEAST, strict=True)
        )
        most = limits.given()
        remedy = "ask for " + ", ".join(f"{name} ≤ {limit}" for name, limit in most.items())
        for name, size in sizes.given().items():
            at_most(name, size, most[name], remedy)
        work = (H or 3) * (S or 4) ** 2 * (A or 3) * (N or 4) ** 2
        at_most("horizon × states² × actions × hypotheses²", work, MAX_INSTANCE_WORK)
        return sizes

    def cut_to(self, limits: "Sizes") -> "Sizes":
        return Sizes._make(min(a, b) if a and b else a for a, b in zip(self, limits, strict=True))

    def given(self) -> dict[str, int]:
        return {name: size for name, size in self._asdict().items() if size is not None}


USUAL = Sizes()
LARGEST = Sizes(horizon=12, states=32, actions=8, hypotheses=32)
_LEAST = (1, 1, 1, 2)
