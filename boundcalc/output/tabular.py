"""A table as its user gets it. The renderers are imported when one is first needed."""

from dataclasses import dataclass
from pathlib import Path

from boundcalc.output.display import Displayed
from boundcalc.output.grid import Environment, Format, Grid
from boundcalc.support.errors import InputError
from boundcalc.support.files import FilePath, check_folder, write_whole


@dataclass(frozen=True, repr=False)
class Table(Displayed, Grid):
    """What `table` returns. It prints, renders and saves itself.

    Examples:
        >>> boundcalc.table(kind="coverage").save("coverage.tex", label="tab:coverage")
    """

    def render(
        self,
        format: Format = "text",
        *,
        environment: Environment = "table",
        label: str | None = None,
        template: FilePath | None = None,
    ) -> str:
        """The table as text. `environment` and `label` are LaTeX's; `template` is a Jinja file."""
        from boundcalc.output.table_formats import rendered

        return rendered(self, format, environment, label, template)

    def save(
        self,
        path: FilePath,
        *,
        format: Format | None = None,
        environment: Environment = "table",
        label: str | None = None,
        template: FilePath | None = None,
    ) -> None:
        """Write a .tex, .md, .csv, .html or .txt file."""
        format = self.check(path, format, environment, label, template)
        text = self.render(format, environment=environment, label=label, template=template)
        write_whole(Path(path), encoded(text, format))

    @staticmethod
    def check(
        path: FilePath | None,
        format: Format | None = None,
        environment: Environment = "table",
        label: str | None = None,
        template: FilePath | None = None,
    ) -> Format:
        """Refuse what `save` would, before a long sweep. Gives the format that is meant."""
        from boundcalc.output.table_formats import check_options, format_of

        format = format or (format_of(path) if path else "text")
        check_options(format, environment, label, template)
        if path:
            check_folder(Path(path))
            if template and Path(template).resolve() == Path(path).resolve():
                raise InputError(f"{path} is the template, and would be overwritten")
        return format

    def to_json(self) -> dict[str, object]:
        from boundcalc.output.table_formats import TableData

        return TableData.of(self).to_json()

    def __str__(self) -> str:
        return self.render().rstrip("\n")

    def _repr_html_(self) -> str:
        return self.render("html")


def encoded(text: str, format: Format) -> bytes:
    """A spreadsheet reads UTF-8 only after a byte order mark, which ASCII can do without."""
    return text.encode("utf-8-sig" if format == "csv" and not text.isascii() else "utf-8")
