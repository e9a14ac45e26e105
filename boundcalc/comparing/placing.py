"""A contender at one set of values: its answer, and whether that may be ranked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from boundcalc.comparing.contenders import Contender
from boundcalc.comparing.measure import inlined, measure, value_of
from boundcalc.comparing.settings import ACCURACY, Setting, Task, Texts
from boundcalc.compute.program import decide
from boundcalc.expr.nodes import Comparison, Condition, Node, number
from boundcalc.expr.printing import to_text
from boundcalc.expr.scope import reachable
from boundcalc.expr.syntax import parse
from boundcalc.numeric.digits import Side, exact_text
from boundcalc.output.display import Recorded
from boundcalc.output.json_form import ExactNumber
from boundcalc.solving.answer import Answer
from boundcalc.statements.catalogue import title_of

Eligibility = Literal["ranked", "apart", "no answer"]


@dataclass(frozen=True)
class Placing(Recorded):
    """One row of a ranking. `value` is exact, or rounded to its safe side.

    `task`, `holds` and `conventions` are as its source states it. `conversions` lead from there to
    the task that is ranked. `reason` says why it stands apart, or has no answer.
    """

    name: str
    label: str
    statement: str  # as `show` takes it
    side: Side
    source: str
    caveat: str | None
    task: str
    holds: str
    conventions: tuple[str, ...]
    answer: Answer
    quantity: str | None = None
    differences: tuple[str, ...] = ()  # from what is ranked
    conversions: tuple[str, ...] = ()

    json_keys = (
        *("name", "side", "label", "statement", "source", "caveat", "task", "holds"),
        *("conventions", "vacuous", "reason", "conversions", "chosen", "assumptions", "notes"),
    )

    @property
    def value(self) -> Fraction | None:
        return None if self.answer.reason is not None else value_of(self.answer)

    @property
    def status(self) -> Eligibility:
        if self.value is None:
            return "no answer"
        return "apart" if self.differences else "ranked"

    @property
    def is_ranked_upper(self) -> bool:
        return self.status == "ranked" and self.side is Side.UPPER

    @property
    def reason(self) -> str | None:
        return self.answer.reason or " and ".join(self.differences) or None

    @property
    def vacuous(self) -> bool:
        return self.answer.vacuous

    @property
    def chosen(self) -> Mapping[str, ExactNumber]:
        return self.answer.chosen

    @property
    def assumptions(self) -> tuple[str, ...]:
        return self.answer.assumptions

    @property
    def notes(self) -> tuple[str, ...]:
        return self.answer.notes

    def to_json(self) -> dict[str, object]:
        """Its value stands under the name of the quantity."""
        value = {} if self.value is None else {str(self.quantity): exact_text(self.value)}
        return {"name": self.name, **value, **super().to_json()}


def placing_of(contender: Contender, task: str, values: Texts) -> Placing:
    contender = contender.at(values)
    claim = contender.claim
    differences = [f"it assumes {each.about}" for each in contender.unconverted]
    parts = contender.route(task)
    if parts is None:
        task, parts = contender.task, ()
        differences.append(f"it is for {claim.about}, {claim.holds}")
    measured_on = contender.setting.tasks[task]
    given = measured_on.given_in(values)
    if given is None:
        answer = Answer(reason=differences[-1])
    else:
        answer = _judged(contender, measured_on, parts, values)
    return Placing(
        name=contender.name,
        label=contender.label,
        statement=str(contender.statement.path) if contender.is_own else contender.statement.name,
        side=contender.side,
        source=contender.source,
        caveat=contender.method.caveat,
        task=contender.task,
        holds=claim.holds,
        conventions=tuple(each.about for each in contender.conventions),
        answer=answer,
        quantity=measured_on.asks.get(given or ""),
        differences=tuple(differences),
        conversions=() if answer.reason is not None else _conversions(contender, parts),
    )


def in_order(rows: Sequence[Placing]) -> tuple[Placing, ...]:
    """Upper bounds from the smallest, lower bounds from the largest, and then the others."""

    def place(row: Placing) -> tuple[int, bool, Fraction]:
        is_lower, value = row.side is Side.LOWER, row.value or Fraction(0)
        rank = ("ranked", "apart", "no answer").index(row.status)
        return rank, is_lower, -value if is_lower else value

    return tuple(sorted(rows, key=place))


def _judged(contender: Contender, task: Task, parts: Sequence[str], values: Texts) -> Answer:
    """Its answer, marked if it is vacuous, and withheld if it cannot be true of these values."""
    if ignored := _ignored_narrowing(contender, values):
        return Answer(reason=f"it does not take {ignored}, so it is for a wider class")
    answer = measure(contender, task, parts, values)
    if answer.reason is not None:
        return answer
    value = value_of(answer)
    if contender.side is Side.LOWER:
        is_vacuous = value <= 0
    elif value < 0:
        return Answer(reason="its formula is negative here, so it cannot hold at these values")
    else:
        # A count says nothing if the accuracy that it buys is trivial.
        promised = parse(values[ACCURACY]) if task.given_in(values) == ACCURACY else number(value)
        is_vacuous = _is_trivial(promised, task, contender.setting, values)
    return replace(answer, vacuous=is_vacuous, notes=(*answer.notes, *_constancy(contender)))


def _conversions(contender: Contender, parts: Sequence[str]) -> tuple[str, ...]:
    made = [each for each in contender.converted if each.applies or contender.side is Side.UPPER]
    return *(each.conversion for each in made if each.conversion), *map(title_of, parts)


def _ignored_narrowing(contender: Contender, values: Texts) -> str | None:
    """An optional value narrows the class, and a lower bound's hard instance may lie outside it."""
    if contender.side is Side.UPPER:
        return None
    narrowed = narrowing(contender.setting, values)
    return next((name for name in narrowed if not contender.heeds(name)), None)


def narrowing(setting: Setting, values: Texts) -> list[str]:
    """The optional values that differ from their defaults, apart from those that make a task."""
    needed = {name for task in setting.tasks.values() for name in task.needs}
    defaults = setting.defaults(())
    return [
        name
        for name in setting.optional
        if name in values and name not in needed
        if name not in defaults
        or not _holds(parse(values[name]), "==", inlined(defaults[name], values))
    ]


def _constancy(contender: Contender) -> list[str]:
    """A formula that forgets K may be right, or may call the episodes something else."""
    method = contender.method
    if method.is_solvable or any(each.applies for each in contender.conventions):
        return []
    return [
        f"Its formula for {quantity} has no {given}: check that this is meant."
        for given, quantity in contender.claim.asks.items()
        if quantity in method.definitions and given not in reachable([quantity], method.scope)
    ]


def _is_trivial(promised: Node, task: Task, setting: Setting, values: Texts) -> bool:
    if task.vacuous is None:
        return False
    ceiling = to_text(inlined(task.vacuous, setting.defaults(values)))
    return _holds(promised, ">=", inlined(ceiling, values))


def _holds(left: Node, relation: str, right: Node) -> bool:
    return decide(Condition((Comparison(left, relation, right),)), {})
