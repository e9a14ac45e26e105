"""The names in use where a formula stands. LaTeX has no reading without them."""

from collections.abc import Mapping
from typing import NamedTuple


class Vocabulary(NamedTuple):
    """If it is `closed`, any other name is an error, and else a new variable."""

    numbers: frozenset[str] = frozenset()
    vectors: frozenset[str] = frozenset()
    functions: Mapping[str, int] = {}  # how many arguments each takes
    notation: Mapping[str, str] = {}  # the declared LaTeX
    closed: bool = False

    def __or__(self, other: "Vocabulary") -> "Vocabulary":
        return Vocabulary(
            self.numbers | other.numbers,
            self.vectors | other.vectors,
            {**self.functions, **other.functions},
            {**self.notation, **other.notation},
            self.closed or other.closed,
        )
