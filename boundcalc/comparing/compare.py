"""`compare`: reads what is asked, and ranks the contenders at each set of values."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import chdir
from dataclasses import dataclass, replace
from graphlib import CycleError, TopologicalSorter
from os import fspath
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from boundcalc.comparing.contenders import Contender, contenders
from boundcalc.comparing.crossings import crossings, place
from boundcalc.comparing.measure import inlined
from boundcalc.comparing.placing import Placing, in_order, narrowing, placing_of
from boundcalc.comparing.ranking import Ranking, Rankings
from boundcalc.comparing.settings import Setting, Texts, setting_named
from boundcalc.expr.functions import CONSTANTS
from boundcalc.expr.printing import to_text
from boundcalc.expr.scope import own_names
from boundcalc.expr.syntax import parse
from boundcalc.numeric.digits import Side
from boundcalc.numeric.numbers import Value
from boundcalc.output.figure import Figure
from boundcalc.output.tabular import Table
from boundcalc.output.wording import Wording
from boundcalc.solving.swept_values import Listed
from boundcalc.statements.inputs import named_values, read_values
from boundcalc.statements.reading import plain_inputs
from boundcalc.statements.schema import SymbolSpec
from boundcalc.support.errors import InputError, shorten, suggestion
from boundcalc.support.files import FilePath, Schema, validate
from boundcalc.support.parallel import Progress, mapped

DEFAULT_POINTS = 5
MAX_POINTS = 200
MAX_FILES = 20


class CompareSpec(Schema):
    setting: str
    own: tuple[str, ...] = Field(default=(), alias="with", max_length=MAX_FILES)
    task: str | None = None
    rename: dict[str, str] = {}
    values: dict[str, Any] = Field(default_factory=dict)


class ComparePlotSpec(CompareSpec):
    width: Annotated[float, Field(ge=2.5, le=20)] | None = None


def compare(
    setting: str,
    /,
    *files: FilePath,
    task: str | None = None,
    rename: Mapping[str, str] | None = None,
    caption: str | None = None,
    latex_caption: str | None = None,
    auto_caption: bool = True,
    jobs: int = 1,
    progress: Progress | None = None,
    **values: Value | Iterable[Value],
) -> Ranking | Rankings:
    """Every upper bound of a setting in order, the best lower bound, and the ratio between them.

    Args:
        setting: tabular, linear-mixture, linear-mdp, bellman-complete, bandit or mean.
        *files: Theorem files of your own, to be ranked with the catalogue's.
        task: What is ranked, such as mixture or expected-regret; by default, what the values ask.
        rename: Your labels for rows, by their names.
        caption, latex_caption, auto_caption: As for `table`.
        jobs, progress: Processes to work with; a function to call with (done, total).
        **values: The setting's symbols, with `epsilon` for trajectories or `K` for regret. One of
            them may be a list, or a range such as "1e6..1e12".

    Returns:
        A ranking, with `rows`, `best`, `limit`, `ratio` and `table()`. For a list or a range,
        `points` holds one at each value, and there are `crossings` and a `figure()` too.

    Examples:
        >>> boundcalc.compare("mean", n=1000, delta=0.05, v=0.01).best.name
        'empirical-bernstein'
    """
    own = [fspath(file) if isinstance(file, Path) else file for file in files]
    keys = {"setting": setting, "with": own, "task": task, "rename": rename or {}, "values": values}
    words = {"caption": caption, "latex_caption": latex_caption, "auto_caption": auto_caption}
    wording = validate(Wording, words, "compare")
    spec = validate(CompareSpec, keys, "compare")
    return replace(compared(spec, jobs, progress), wording=wording)


def compare_table(spec: CompareSpec, jobs: int, progress: Progress | None) -> Table:
    return compared(spec, jobs, progress).table()


def compare_figure(spec: ComparePlotSpec, jobs: int, progress: Progress | None) -> Figure:
    return compared(spec, jobs, progress).figure(spec.width)


def compared(spec: CompareSpec, jobs: int, progress: Progress | None) -> Ranking | Rankings:
    setting = setting_named(spec.setting)
    named, _ = plain_inputs((), named_values(spec.values))
    task = setting.choose_task(spec.task, named)
    contest = _Contest(setting, task, contenders(setting, spec.own, task, spec.rename), Path.cwd())
    named, _ = plain_inputs([each.statement for each in contest.entered], named, ())
    symbols = contest.symbols
    axes = {name: _items(name, value, symbols.get(name)) for name, value in named.items()}
    _check_names(setting, axes, symbols)
    fixed = {name: items[0] for name, items in axes.items()}
    swept = _swept(axes)
    ordered = sorted(axes[swept], key=lambda text: place(swept, text)) if swept else []
    inputs = [fixed | {swept: at} for at in ordered] if swept else [fixed]
    for each in inputs:
        setting.check(_closed(each, setting))
    rankings = mapped(contest.ranking, inputs, jobs, progress)
    if not swept:
        return rankings[0]

    def placing_at(name: str, at: str) -> Placing:
        [contender] = [each for each in contest.entered if each.name == name]
        return contest.placing(contender, _closed(fixed | {swept: at}, setting))

    points = dict(zip(ordered, rankings, strict=True))
    changes = crossings(swept, symbols.get(swept, SymbolSpec()).integer, points, placing_at)
    return Rankings(
        setting=setting,
        task=task,
        quantity=rankings[0].quantity,
        inputs={name: text for name, text in fixed.items() if name != swept},
        everything=_latest(rankings),
        rates=tuple(r for r in rankings[0].rates if all(r in each.rates for each in rankings)),
        swept=swept,
        points=points,
        crossings=tuple(sorted(changes, key=lambda each: place(swept, each.after))),
    )


@dataclass(frozen=True)
class _Contest:
    """All that a worker needs to rank the contenders at a set of values."""

    setting: Setting
    task: str
    entered: list[Contender]
    folder: Path  # from which the user's files are found

    @property
    def symbols(self) -> dict[str, SymbolSpec]:
        taken = (item for each in self.entered for item in each.statement.parameters.items())
        return {**dict(taken), **self.setting.symbols}

    def ranking(self, inputs: Texts) -> Ranking:
        values, task = _closed(inputs, self.setting), self.setting.tasks[self.task]
        with chdir(self.folder):
            placings = in_order([self.placing(each, values) for each in self.entered])
        quantity = task.asks[task.given_in(values) or ""]
        rates = self.setting.rates(quantity)
        if narrowing(self.setting, values):  # a quoted lower bound is for the whole class
            rates = [each for each in rates if each.side is Side.UPPER]
        return Ranking(
            setting=self.setting,
            task=self.task,
            quantity=quantity,
            inputs=inputs,
            everything=placings,
            rates=tuple(rates),
        )

    def placing(self, contender: Contender, values: Texts) -> Placing:
        """A value meant for the user's theorem must not pin a choice in one of the catalogue's."""
        withheld: set[str] = set()
        if not contender.is_own:
            own = [each.statement for each in self.entered if each.is_own]
            theirs = {name for statement in own for name in statement.parameters}
            parameters = contender.statement.parameters.items()
            choices = {name for name, spec in parameters if spec.free or spec.default}
            withheld = (theirs & choices) - set(self.setting.symbols)
        kept = {name: text for name, text in values.items() if name not in withheld}
        return placing_of(contender, self.task, kept)


def _latest(rankings: Sequence[Ranking]) -> tuple[Placing, ...]:
    """Each contender at the last point where it has a number."""
    latest: dict[str, Placing] = {}
    for ranking in rankings:
        for row in ranking.everything:
            if row.name not in latest or row.value is not None:
                latest[row.name] = row
    return in_order(list(latest.values()))


def _items(name: str, value: object, spec: SymbolSpec | None) -> list[str]:
    if spec and spec.vector:
        return [read_values({name: value})[name].text]
    listed = Listed(name, value, bool(spec and spec.integer), DEFAULT_POINTS)
    if listed.size > MAX_POINTS:
        raise InputError(f"{name} may have at most {MAX_POINTS} values")
    items = listed.items()
    for item in items:
        read_values({name: item})
    return [re.sub(r"^([0-9]+)\.0$", r"\1", item) for item in items]


def _check_names(setting: Setting, axes: Mapping[str, list[str]], known: Iterable[str]) -> None:
    """A name of the user's own is fine if another of their formulas uses it."""
    used = {name for items in axes.values() for item in items for name in own_names(parse(item))}
    for name in axes:
        if name not in known and (name not in used or name in CONSTANTS):
            raise InputError(
                f"unknown name {shorten(name)}{suggestion(name, known)}; "
                f"{setting.name} takes {', '.join(setting.symbols)}"
            )


def _swept(axes: Mapping[str, list[str]]) -> str | None:
    swept = [name for name, items in axes.items() if len(items) > 1]
    if len(swept) > 1:
        raise InputError(f"{swept[0]} and {swept[1]} both have several values; sweep only one")
    return swept[0] if swept else None


def _closed(values: Texts, setting: Setting) -> dict[str, str]:
    """Each value with the others put in, so that a conversion can change any one alone.

    A theorem's own value, such as L = ln(S/delta), keeps the setting's names and changes with them.
    """
    shared = setting.symbols
    uses = {name: own_names(parse(text)).intersection(values) for name, text in values.items()}
    done: dict[str, str] = {}
    own: dict[str, str] = {}
    try:
        for name in TopologicalSorter(uses).static_order():
            done[name] = _with_values(values[name], done)
            if name not in shared:
                own[name] = _with_values(values[name], own)
    except CycleError as error:
        raise InputError(f"{error.args[1][0]} refers to itself") from None
    return {name: own.get(name, done[name]) for name in values}


def _with_values(text: str, values: Texts) -> str:
    """A value that uses no other stays as it was typed, so that a message can quote it."""
    return text if parse(text).symbols.isdisjoint(values) else to_text(inlined(text, values))
