"""The settings that `compare` knows, read from each subject's settings.toml."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property

from boundcalc.compute.program import decide
from boundcalc.expr.scope import Definition
from boundcalc.expr.syntax import parse, parse_condition
from boundcalc.numeric.digits import Side
from boundcalc.output.display import Recorded
from boundcalc.solving.problem import MissingValueError, bind, is_whole
from boundcalc.statements.catalogue import THEOREMS, extended, load
from boundcalc.statements.inputs import read_values
from boundcalc.statements.schema import ConditionText, Formula, Roles, SymbolSpec
from boundcalc.support.errors import InputError, shorten, suggestion
from boundcalc.support.files import Schema, read_toml, validate

ACCURACY = "epsilon"

Texts = Mapping[str, str]  # each value, as the text of a formula


class Task(Schema):
    """What a bound promises. Only bounds on one task are ranked together."""

    about: str  # for the caption
    short: str  # for a row
    in_expectation: bool = False
    asks: dict[str, str]  # from the name that is given, to the quantity that is compared
    output: str | None = None  # a definition that stands for the quantity, where there is one
    needs: tuple[str, ...] = ()  # other values that must be given
    vacuous: Formula | None = None  # the bound, or the accuracy, from which nothing is said
    converts: dict[str, tuple[str, ...]] = {}  # from another task, by applying these parts

    @property
    def holds(self) -> str:
        return "in expectation" if self.in_expectation else "with probability 1 - delta"

    def given_in(self, names: Collection[str]) -> str | None:
        """The name that asks for it, if all that it needs is among these."""
        asking = [name for name in self.asks if name in names]
        return asking[0] if asking and set(self.needs) <= set(names) else None


class Convention(Schema):
    """How a statement departs from its setting. Without a conversion, it stands apart."""

    about: str
    conversion: str | None = None  # in words
    settings: tuple[str, ...] = ()  # if any, the conversion holds only in these
    unless: tuple[ConditionText, ...] = ()  # values that meet one of these lift it
    applies: tuple[str, ...] = ()  # the parts that convert it
    values: dict[str, Formula] = {}  # the statement's symbols, from the setting's
    scale: dict[str, Formula] = {}  # a factor on a quantity

    def converts_in(self, setting: str) -> bool:
        return self.conversion is not None and (not self.settings or setting in self.settings)

    def is_lifted(self, values: Mapping[str, str]) -> bool:
        conditions = [parse_condition(text) for text in self.unless]
        scope = {name: Definition(parse(text)) for name, text in values.items()}
        return any(each.names <= set(values) and decide(each, scope) for each in conditions)


class _Quotation(Schema):
    settings: tuple[str, ...]
    label: str
    source: str
    side: Side
    rates: dict[str, Formula]  # of each quantity
    remark: str


@dataclass(frozen=True)
class QuotedRate(Recorded):
    """A result that is quoted without its constants. It is shown, and never ranked."""

    label: str
    source: str
    side: Side
    rate: str
    remark: str


class _Heading(Schema):
    title: str
    remark: str = ""  # for the caption
    part: str  # the statement that declares its symbols and their conditions
    optional: dict[str, str] = {}  # further symbols, each with such a statement


class _Family(Schema):
    """One settings.toml."""

    conventions_shared: str  # for the caption
    askable: dict[str, str]  # a user gives one of these names; each with its description
    settings: dict[str, _Heading]
    tasks: dict[str, Task]
    conventions: dict[str, Convention] = {}
    quoted: tuple[_Quotation, ...] = ()


@dataclass(frozen=True)
class Setting:
    name: str
    title: str
    part: str
    optional: Mapping[str, str]
    askable: Mapping[str, str]
    conventions_shared: str
    tasks: Mapping[str, Task]
    conventions: Mapping[str, Convention]
    quoted: tuple[_Quotation, ...]

    @cached_property
    def symbols(self) -> dict[str, SymbolSpec]:
        asked = {
            name: SymbolSpec(about=about, integer=name != ACCURACY)
            for name, about in self.askable.items()
        }
        return {**asked, **extended(load(self.part), self.optional.values()).parameters}

    def rates(self, quantity: str) -> list[QuotedRate]:
        return [
            QuotedRate(each.label, each.source, each.side, each.rates[quantity], each.remark)
            for each in self.quoted
            if quantity in each.rates
        ]

    def defaults(self, values: Collection[str]) -> dict[str, str]:
        """For the optional symbols that have no value."""
        specs = ((name, self.symbols[name]) for name in self.optional if name not in values)
        return {name: spec.default for name, spec in specs if spec.default}

    def choose_task(self, chosen: str | None, names: Collection[str]) -> str:
        """By default the first of the tasks that use the most of the values given."""
        if sum(name in names for name in self.askable) != 1:
            both = "one of " if len(self.askable) > 1 else ""
            raise InputError(f"to compare on {self.name}, give {both}{' and '.join(self.askable)}")
        if chosen is None:
            possible = [name for name, task in self.tasks.items() if task.given_in(names)]
            return max(possible, key=lambda name: len(self.tasks[name].needs))
        task = self.tasks[self.known("task", chosen, self.tasks)]
        if not task.given_in(names):
            needed = " and ".join([" or ".join(task.asks), *task.needs])
            raise InputError(f"the task {chosen} needs {needed}")
        return chosen

    def known(self, kind: str, name: str, among: Collection[str]) -> str:
        if name not in among:
            raise InputError(
                f"{self.name} has no {kind} {shorten(name)}{suggestion(name, among)}; "
                f"it has {', '.join(among) or 'none'}"
            )
        return name

    def check(self, values: Mapping[str, str]) -> None:
        """Refuse values that describe no problem of this setting."""
        given = read_values({key: text for key, text in values.items() if key in self.symbols})
        further = [part for name, part in self.optional.items() if name in values]
        [method] = extended(load(self.part), further).methods.values()
        try:
            # The size is given here, so nothing may wait for it.
            problem = bind(replace(method, roles=Roles()), given)
        except MissingValueError as error:
            raise InputError(f"{self.name} needs a value for {', '.join(error.names)}") from None
        problem.check()
        [name] = set(self.askable).intersection(values)
        is_count = self.symbols[name].integer
        is_positive = decide(parse_condition(f"{name} > 0"), problem.scope)
        if not is_positive or (is_count and not is_whole(name, problem.scope)):
            kind = "a positive whole number" if is_count else "positive"
            raise InputError(f"{name} = {shorten(values[name])}, but it must be {kind}")


@cache
def settings() -> dict[str, Setting]:
    """The settings that `compare` takes.

    Returns:
        By name, each one's `title`, `tasks` and `symbols`. Those that are `askable` say what is
        ranked, and those that are `optional` may be left out.

    Examples:
        >>> list(boundcalc.settings()["tabular"].askable)
        ['epsilon', 'K']
    """
    found = {}
    for path in sorted(THEOREMS.glob("*/settings.toml")):
        family = validate(_Family, read_toml(path), path)
        for name, heading in family.settings.items():
            found[name] = Setting(
                name=name,
                title=heading.title,
                part=heading.part,
                optional=heading.optional,
                askable=family.askable,
                conventions_shared=f"{family.conventions_shared} {heading.remark}".strip(),
                tasks=family.tasks,
                conventions=family.conventions,
                quoted=tuple(each for each in family.quoted if name in each.settings),
            )
    return found


def setting_named(name: str) -> Setting:
    if name not in settings():
        raise InputError(
            f"unknown setting {shorten(name)}{suggestion(name, settings())}; "
            f"there are {', '.join(settings())}"
        )
    return settings()[name]
