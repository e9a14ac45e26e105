"""The built-in statements, as `list` shows them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from pathlib import Path

from boundcalc.output.display import Displayed
from boundcalc.output.text import wrap
from boundcalc.statements.catalogue import PAPER, THEOREMS, built_in_names, files_in
from boundcalc.support.files import Schema, read_toml, validate


@dataclass(frozen=True)
class Entry:
    name: str
    title: str
    source: str
    aliases: tuple[str, ...]
    group: str


@dataclass(frozen=True, repr=False)
class Catalogue(Displayed):
    entries: tuple[Entry, ...]
    paper: Mapping[str, str]  # each numbered item, and the command or test that covers it

    def __iter__(self) -> Iterator[Entry]:
        return iter(self.entries)

    def __str__(self) -> str:
        width = max(len(entry.name) for entry in self)
        blocks = []
        for group, entries in groupby(self, key=lambda entry: entry.group):
            lines = [group]
            for entry in entries:
                also = f"also {', '.join(entry.aliases)}" if entry.aliases else ""
                details = "; ".join(filter(None, [entry.source, also]))
                text = f"{entry.title} ({details})" if details else entry.title
                lines.append(wrap(text, f"  {entry.name:{width}}  "))
            blocks.append("\n".join(lines))
        items = (f"  {item:{width}}  {cover}" for item, cover in self.paper.items())
        return "\n\n".join([*blocks, "\n".join(["What covers each item of the paper", *items])])

    json_keys = ("statements", "paper")

    @property
    def statements(self) -> tuple[Entry, ...]:
        return self.entries


class _Index(Schema):
    """The index.toml of one paper or subject."""

    numbering: str = ""  # the paper whose numbers its statements' sources cite
    groups: dict[str, str]  # the folders that are listed, and their headings
    items: dict[str, tuple[str, str]] = {}


@cache
def _index(subject: Path) -> _Index:
    return validate(_Index, read_toml(subject / "index.toml"), subject)


def catalogue() -> Catalogue:
    """The built-in statements, as `boundcalc list` shows them.

    Returns:
        Entries with `name`, `title`, `source`, `aliases` and `group`.

    Examples:
        >>> next(iter(boundcalc.catalogue())).name
        'bellman-complete'
    """
    built_in_names()  # refuses a name that is taken twice
    subjects = sorted((path.parent for path in THEOREMS.glob("*/index.toml")), key=_paper_first)
    entries = (
        Entry(name, file.title, file.source, file.aliases, heading)
        for subject in subjects
        for folder, heading in _index(subject).groups.items()
        for name, file in files_in(subject / folder).items()
    )
    return Catalogue(tuple(entries), {item: by for item, (_, by) in _index(PAPER).items.items()})


def _paper_first(subject: Path) -> tuple[bool, Path]:
    return subject != PAPER, subject
