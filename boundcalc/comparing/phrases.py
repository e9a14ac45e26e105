"""The sentences and cells that a comparison's tables and figures share."""

from fractions import Fraction

from boundcalc.comparing.placing import Placing
from boundcalc.comparing.settings import QuotedRate
from boundcalc.comparing.standings import Compared, Crossing, Standings, SweptStandings
from boundcalc.expr.syntax import parse
from boundcalc.numeric.digits import Side
from boundcalc.output.grid import Cell, Column
from boundcalc.output.order_text import order_text
from boundcalc.output.spans import Math, Text, joined, rounded
from boundcalc.statements.catalogue import load
from boundcalc.statements.labels import Labels

_CONTRADICTED = "This is below a lower bound, so one of the two is wrong, or is for another task."
OVERSTATED = (
    "The gap between the numbers overstates what is open: "
    "the quoted rates are sharper in order, but have no constants here."
)
_CONFIDENCE = Math("1 − δ", r"1 - \delta")
KIND = Column("standing", "Kind", groups=True)
RESULT = Column("name", "Result", wraps=True)


class Phrases:
    """The sentences and cells of one comparison."""

    def __init__(self, compared: Compared) -> None:
        self.compared, self.setting = compared, compared.setting
        self.task = self.setting.tasks[compared.task]
        part = load(self.setting.part)
        self.labels = Labels({part.name: part}, {}, [*compared.inputs, *self.setting.symbols])
        self.quantity = compared.quantity.capitalize()

    def sentence(self, text: str) -> Text:
        first, *rest = map(self.labels.message, text.split("1 - delta"))
        return joined([first, *(joined([_CONFIDENCE, each]) for each in rest)])

    def caption(self) -> Text:
        values = joined([self.labels.setting(*item) for item in self.compared.inputs.items()], ", ")
        what = f"{self.compared.quantity} for {self.task.about}, {self.task.holds}."
        said = self.sentence(f"{what} {self.setting.conventions_shared}")
        return joined([joined([self.setting.title, values], " with "), said], ": ")

    def source(self, row: Placing) -> Text:
        return self.sentence(" ".join(filter(None, [f"By {row.source}.", row.caveat])))

    def stated(self, row: Placing) -> str:
        """Such as: regret (1 − δ), stationary kernels."""
        claim = self.setting.tasks[row.task]
        holds = "expected" if claim.in_expectation else "1 - delta"
        return ", ".join([f"{claim.short} ({holds})", *row.conventions])

    def conversions(self, row: Placing) -> list[Text]:
        return [*map(self.sentence, row.conversions)]

    def departures(self, row: Placing) -> list[Text]:
        """How a row is stated and converted, where that is not as the caption says."""
        is_alike = row.task == self.compared.task and not row.conventions
        stated = [] if is_alike else [self.sentence(f"Stated for {self.stated(row)}.")]
        return stated + self.conversions(row)

    def name(self, row: Placing, *notes: Text) -> Cell:
        apart = self.reason(row) if row.status == "apart" else []
        return Cell(row.label, (self.source(row), *notes, *apart), row.name)

    def reason(self, row: Placing) -> list[Text]:
        lead = "No answer" if row.value is None else "Not ranked"
        return [self.sentence(f"{lead}: {row.reason.rstrip('.')}.")] if row.reason else []

    def value(self, row: Placing, ranking: Standings, *more: Text) -> Cell:
        if row.value is None:
            return Cell("–", (*self.reason(row), *more), "")
        alarms = [_CONTRADICTED] if row in ranking.contradicted else []
        notes = (*alarms, *map(self.sentence, row.notes), *more)
        number = rounded(row.value, 3, row.side.rounding)
        if not row.vacuous:
            return Cell(number, notes)
        if isinstance(self.compared, SweptStandings):  # which has no room for both
            return Cell("vacuous", notes)
        return Cell(number, (*notes, "Vacuous: it is no better than the trivial bound."))

    def crossing(self, swept: str, each: Crossing) -> Text:
        ends = self.labels.setting(swept, each.before), self.labels.value(each.after)
        who = f"Crossing: {each.falls.label} falls below {each.rises.label} between"
        return joined([joined([who, joined(ends, " and ")], " "), "."])

    def columns(self) -> tuple[Column, ...]:
        value = Column(self.compared.quantity, self.quantity, "right")
        ratio = Column("ratio", "Ratio", "right")
        return KIND, RESULT, value, ratio, Column("stated", "Stated for", wraps=True)

    def cells(self, row: Placing, ranking: Standings, *notes: Text) -> tuple[Cell | Text, ...]:
        stated = Cell(self.sentence(self.stated(row)), tuple(self.conversions(row)))
        ratio = ratio_text(ranking.over_limit(row))
        return kind_of(row), self.name(row), self.value(row, ranking, *notes), ratio, stated

    def quoted_cells(self, quoted: QuotedRate) -> tuple[Cell | Text, ...]:
        name = Cell(quoted.label, (self.sentence(f"By {quoted.source}. {quoted.remark}"),))
        # A program that reads the column of numbers finds none here.
        rate = Cell(_order(quoted), key="")
        return f"{quoted.side}, a rate", name, rate, "", "regret, in order"

    def quoted_notes(self) -> list[Text]:
        """For where the rates have no rows."""
        notes: list[Text] = [
            joined(
                [
                    f"{each.label}, by {each.source}, has the rate ",
                    _order(each),
                    self.sentence(f". {each.remark}"),
                ]
            )
            for each in self.compared.rates
        ]
        return [*notes, OVERSTATED] if notes else []


def _order(quoted: QuotedRate) -> Math:
    return order_text("Õ" if quoted.side is Side.UPPER else "Ω", parse(quoted.rate))


def kind_of(row: Placing) -> str:
    if row.status == "ranked":
        return str(row.side)
    return f"{row.side}, apart" if row.status == "apart" else "no answer"


def ratio_text(ratio: Fraction | None) -> Text:
    return "" if ratio is None else rounded(ratio)
