"""Where an MDP came from, and the units of its rewards."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction


@dataclass(frozen=True)
class Origin:
    """The source, its version (a file's is its digest), and what was changed on the way in."""

    source: str = "an MDP"
    version: str = ""
    changes: tuple[str, ...] = ()
    sink: int | None = None  # the added last state, to which terminating steps lead
    # For each step, the feasible action that a masked (state, action) is a copy of.
    masked: tuple[Mapping[tuple[int, int], int], ...] = field(default=(), repr=False, hash=False)

    def unmasked(self, policy: tuple[tuple[int, ...], ...]) -> tuple[tuple[int, ...], ...]:
        """The same policy, in actions that the source allows."""
        return tuple(
            tuple(copied.get((s, a), a) for s, a in enumerate(step))
            for step, copied in zip(policy, self.masked or [{}] * len(policy), strict=True)
        )


@dataclass(frozen=True)
class Units:
    """The map r → (r - low)/span, which takes the source's rewards into [0, 1]."""

    low: Fraction = Fraction(0)
    span: Fraction = Fraction(1)

    def mapped(self, value: Fraction, steps: int = 1) -> Fraction:
        """A sum of `steps` rewards, in the mapped units."""
        return (value - steps * self.low) / self.span
