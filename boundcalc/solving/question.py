"""A question: an unknown, a goal and a direction."""

from typing import Literal, NamedTuple

from boundcalc.expr.nodes import Comparison, Node

Direction = Literal["least", "greatest"]


class Question(NamedTuple):
    """`samples` asks for the least m with bound <= epsilon. The goal's first link guides a search.

    With an `objective`, the direction is that of its value, and not of the unknown's.
    """

    unknown: str
    goal: tuple[Comparison, ...]
    direction: Direction = "least"
    objective: Node | None = None
    whole: bool = True
    first: bool = False  # where the goal first holds, and not from where it holds for good

    def subject_to(self, links: list[Comparison]) -> "Question":
        return self._replace(goal=(*self.goal, *links))
