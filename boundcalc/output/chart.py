"""A line plot in no particular format."""

from dataclasses import dataclass
from hashlib import sha256

from boundcalc.numeric.digits import short_text
from boundcalc.output import markup
from boundcalc.output.display import Recorded
from boundcalc.output.json_form import ExactNumber, json_of
from boundcalc.output.markup import WrittenText

WIDTH = 5.5
MAX_LABELS = 8  # there are so many colours

Coordinate = ExactNumber


@dataclass(frozen=True)
class PlotLine(Recorded):
    """Lines with one `label` share a colour, and those with one `style` share dashes and marks."""

    label: WrittenText
    points: tuple[tuple[Coordinate, Coordinate | None], ...]  # None leaves a gap
    style: WrittenText = ""

    json_keys = ("label", "style", "points")


@dataclass(frozen=True, repr=False)
class Chart(Recorded):
    x_label: WrittenText
    y_label: WrittenText
    lines: tuple[PlotLine, ...]
    notes: tuple[WrittenText, ...] = ()  # printed under the legend
    log_x: bool = True
    log_y: bool = True
    width: float = WIDTH  # in inches; the type keeps its size

    def to_json(self) -> dict[str, object]:
        x, y = json_of(self, ("x_label", "y_label")).values()
        return {"x": x, "y": y, **json_of(self, ("lines", "notes"))}


def fingerprint(figure: Chart) -> str:
    """Names the data. It goes in each file's metadata, since the pixels vary between machines."""

    def seen(point: tuple[Coordinate, Coordinate | None]) -> list[str]:
        return ["" if value is None else short_text(value, 4) for value in point]

    # A search in floats may end a hair apart on two machines, and no eye could see that.
    lines = [
        (markup.text(line.label), markup.text(line.style), [*map(seen, line.points)])
        for line in figure.lines
    ]
    data = ascii(({**figure.to_json(), "lines": lines}, figure.log_x, figure.log_y, figure.width))
    return "boundcalc-data-" + sha256(data.encode()).hexdigest()[:32]
