"""The statements that a setting compares, and what each of them claims."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from boundcalc.comparing.settings import Convention, Setting, Task, settings
from boundcalc.expr.scope import reachable
from boundcalc.numeric.digits import Side
from boundcalc.statements.catalogue import entered_in, load
from boundcalc.statements.statement import Method, Statement
from boundcalc.support.errors import InputError, blaming, shorten, suggestion


@dataclass(frozen=True)
class Contender:
    """One method of a statement, as a setting reads it."""

    setting: Setting
    statement: Statement
    method: Method
    task: str
    is_own: bool  # from the user's files
    name: str = ""
    label: str = ""

    @property
    def source(self) -> str:
        source, paper = self.method.source, self.statement.numbering
        if not paper or not any(map(str.isdigit, source)):
            return source
        repaired = ", with its errata repaired" if self.method.repairs else ""
        return f"{source} of {paper}{repaired}"

    @property
    def claim(self) -> Task:
        return self.setting.tasks[self.task]

    @property
    def side(self) -> Side:
        is_lower = self.method.lower.intersection(self.claim.asks.values())
        return Side.LOWER if is_lower else Side.UPPER

    @property
    def conventions(self) -> list[Convention]:
        return [self.setting.conventions[name] for name in self.method.standing.conventions]

    @property
    def converted(self) -> list[Convention]:
        """Each convention narrows the class, so a lower bound holds all the more without it."""
        if self.side is Side.LOWER:
            return self.conventions
        return [each for each in self.conventions if each.converts_in(self.setting.name)]

    @property
    def unconverted(self) -> list[Convention]:
        return [each for each in self.conventions if each not in self.converted]

    def at(self, values: Mapping[str, str]) -> "Contender":
        """Without the conventions that these values lift."""
        standing = self.method.standing
        kept = tuple(
            name
            for name in standing.conventions
            if not self.setting.conventions[name].is_lifted(values)
        )
        method = replace(self.method, standing=standing._replace(conventions=kept))
        return replace(self, method=method)

    def heeds(self, symbol: str) -> bool:
        """Whether an optional symbol is in its bound, or in a condition beyond the setting's."""
        [declaring] = load(self.setting.optional[symbol]).methods.values()
        shared = [each.condition for each in declaring.requires]
        own = [each.condition for each in self.method.requires if each.condition not in shared]
        roots = set(self.claim.asks.values()).union(*(condition.names for condition in own))
        return symbol in reachable(roots, self.method.scope)

    def route(self, task: str) -> tuple[str, ...] | None:
        """The parts that make it a bound on this task, if there are any."""
        if task == self.task:
            return ()
        parts = self.setting.tasks[task].converts.get(self.task)
        if self.side is Side.UPPER:
            return parts
        # A limit on one task is a limit on any other whose solutions solve it as they are.
        return () if self.claim.converts.get(task) == () else None


def contenders(
    setting: Setting, files: Iterable[str], task: str, rename: Mapping[str, str]
) -> list[Contender]:
    """The catalogue's, then the user's. A file whose name is taken goes by its path."""
    named = {statement.name: statement for statement in entered_in(setting.name)}
    built_in = set(named)
    for statement in map(load, files):
        if all(statement.path.resolve() != each.path.resolve() for each in named.values()):
            named[str(statement.path) if statement.name in named else statement.name] = statement
    found: list[Contender] = []
    for name, statement in named.items():
        with blaming(str(statement.path)):
            found += _of_statement(setting, name, statement, task, name not in built_in)
    for name in rename:
        setting.known("row", name, [each.name for each in found])
    uses = Counter(each.label for each in found)
    labels = {c.name: f"{c.label} ({c.name})" for c in found if uses[c.label] > 1} | dict(rename)
    return [replace(each, label=labels.get(each.name, each.label)) for each in found]


def _of_statement(
    setting: Setting, name: str, statement: Statement, task: str, is_own: bool
) -> Iterator[Contender]:
    """Its methods that can be ranked on this task, or else those that come closest."""
    methods = [
        Contender(setting, statement, method, _task_of(setting, method), is_own)
        for method in _entered(setting, statement)
    ]
    alike = [each for each in methods if each.claim.asks == setting.tasks[task].asks]
    kept = [each for each in methods if each.route(task) is not None] or alike or methods
    for each in kept:
        title = each.method.standing.algorithm or statement.title
        yield replace(
            each,
            name=f"{name}/{each.method.name}" if len(statement.methods) > 1 else name,
            label=f"{title}, {each.method.name}" if len(kept) > 1 else title,
        )


def _entered(setting: Setting, statement: Statement) -> list[Method]:
    """A file that names no setting is taken to be meant for this one."""
    methods = statement.methods.values()
    named = sorted({name for method in methods for name in method.standing.settings})
    if unknown := next((name for name in named if name not in settings()), None):
        raise InputError(
            f"setting: there is no {shorten(unknown)}{suggestion(unknown, settings())}"
        )
    if named and setting.name not in named:
        raise InputError(f"setting: it is for {' and '.join(named)}, and not for {setting.name}")
    return [method for method in methods if not named or setting.name in method.standing.settings]


def _task_of(setting: Setting, method: Method) -> str:
    """Unless it says, a regret that has no delta is taken to be in expectation."""
    for name in method.standing.conventions:
        setting.known("convention", name, setting.conventions)
    if method.standing.task:
        return setting.known("task", method.standing.task, setting.tasks)
    tasks = setting.tasks.items()
    on_regret = [name for name, task in tasks if "regret" in task.asks.values()]
    if "regret" not in method.definitions or not on_regret:
        return next(iter(setting.tasks))
    is_expected = "delta" not in reachable(["regret"], method.scope)
    fitting = [name for name in on_regret if setting.tasks[name].in_expectation == is_expected]
    return (fitting or on_regret)[0]
