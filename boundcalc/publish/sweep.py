"""The statements, methods and combinations of values that a table or a plot asks for."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import prod
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, StrictBool

from boundcalc.expr.functions import CONSTANTS
from boundcalc.expr.lexing import NAME, canonical_name
from boundcalc.publish.sweep_cases import SweepCase, is_evaluated
from boundcalc.solving.asking import NamedGoal
from boundcalc.solving.swept_values import Listed
from boundcalc.statements.cases import select_methods
from boundcalc.statements.catalogue import load
from boundcalc.statements.inputs import input_name, named_values, read_values, taken_by
from boundcalc.statements.reading import plain_inputs
from boundcalc.statements.schema import Roles
from boundcalc.statements.statement import Method, Statement
from boundcalc.support.errors import InputError, shorten, suggestion
from boundcalc.support.files import Schema

MAX_CELLS = 100_000
_GROUPED = re.compile(r"[0-9]{1,3}(,[0-9]{3}){2,}")  # a count pasted from a result

_Group = tuple[tuple[str, ...], list[str], list[str]]  # statements, methods and the values taken


def _listed(value: object) -> object:
    return [word.strip() for word in value.split(",")] if isinstance(value, str) else value


def _names(value: object) -> object:
    """One name or path, or lists of them."""
    if isinstance(value, list | tuple):
        items = (each for item in value for each in (item if isinstance(item, list) else [item]))
        return [str(item) if isinstance(item, Path) else item for item in items]
    return [value]


WordList = Annotated[tuple[str, ...], BeforeValidator(_listed)]


class Selection(Schema):
    """Which statements and methods to show, and what to call them."""

    names: Annotated[tuple[str, ...], BeforeValidator(_names)] = ()
    method: WordList = ()
    rename: dict[str, str] = {}


class SweepSpec(Selection):
    values: dict[str, Any] = Field(default_factory=dict)
    least: str | None = None
    greatest: str | None = None
    such_that: Annotated[tuple[str, ...], BeforeValidator(_names)] = ()
    integer: StrictBool | str = False
    first: StrictBool = False

    @property
    def goal(self) -> dict[str, Any] | None:
        """The arguments of `solve`, if this sweeps a solved value."""
        keys = self.model_dump(include={"least", "greatest", "such_that", "integer"})
        return keys if any(keys.values()) else None


@dataclass(frozen=True)
class Sweep:
    spec: SweepSpec
    statements: Mapping[str, Statement]  # by the name that the user gave
    axes: Mapping[str, list[str]]  # each parameter's values
    cases: Sequence[SweepCase]
    roles: Roles
    wanted: tuple[str, ...]

    @property
    def swept(self) -> list[str]:
        return [name for name, values in self.axes.items() if len(values) > 1]

    @property
    def has_target(self) -> bool:
        return self.roles.target in self.axes

    @property
    def unknown(self) -> str | None:
        return input_name(self.spec.least or self.spec.greatest or "") or None

    @cached_property
    def evaluated(self) -> list[Method]:
        """The methods whose outputs are shown."""
        pairs = dict.fromkeys((case.name, case.method) for case in self.cases if not self.spec.goal)
        methods = filter(
            None, (self.statements[name].methods.get(method) for name, method in pairs)
        )
        return [method for method in methods if is_evaluated(method, self.axes, self.wanted)]

    @cached_property
    def is_sized(self) -> bool:
        """Whether some case is one for `samples` or `accuracy`."""
        methods = [m for statement in self.statements.values() for m in statement.methods.values()]
        chosen = [m for m in methods if m.name in (self.spec.method or [m.name])]
        return not self.spec.goal and not all(
            is_evaluated(m, self.axes, self.wanted) for m in chosen
        )

    @property
    def outputs(self) -> list[str]:
        """All that a column or an axis may show."""
        if self.unknown:
            return [self.unknown]
        methods = [m for statement in self.statements.values() for m in statement.methods.values()]
        free = (
            k for s in self.statements.values() for k, p in s.parameters.items() if p.is_reported
        )
        sized = (
            [*self.roles.computed.values(), *free]
            if any(not m.outputs or m.is_solvable for m in methods)
            else []
        )
        return list(dict.fromkeys([*sized, *(name for m in methods for name in m.outputs)]))


def selected(spec: Selection) -> dict[str, tuple[Statement, list[str]]]:
    """Each statement with its methods. One that it lacks is kept, if another statement has it."""
    statements = {name: load(name) for name in spec.names}
    for method in spec.method:
        if not any(method in statement.methods for statement in statements.values()):
            select_methods(statements[spec.names[0]], method)
    return {
        name: (statement, list(dict.fromkeys(spec.method or statement.methods)))
        for name, statement in statements.items()
    }


def plan(spec: SweepSpec, default_points: int, wanted: Iterable[str] = ()) -> Sweep:
    """Everything that can be refused without solving is refused here."""
    if not spec.names and not spec.goal:
        raise InputError("name at least one statement or theorem file; `boundcalc list` shows them")
    chosen = selected(spec) if spec.names else {}
    statements = {name: statement for name, (statement, _) in chosen.items()}
    unknown = input_name(spec.least or spec.greatest or "")
    values, goals = plain_inputs(
        statements.values(), named_values(spec.values), spec.such_that, unknown
    )
    spec = spec.model_copy(update={"values": values, "such_that": goals})
    solvable = [s for s in statements.values() if any(m.is_solvable for m in s.methods.values())]
    roles, *others = {statement.roles for statement in solvable} or {Roles()}
    if others and not spec.goal:
        raise InputError("the statements of one sweep must give the same names the same roles")
    lists = _read_lists(spec.values, list(statements.values()), roles, default_points)
    groups = _goal_groups(spec, statements, lists) if spec.goal else _groups(chosen, lists, roles)
    # Counted first: the points of a long range take a while to work out.
    size = sum(len(methods) * prod(lists[key].size for key in keys) for _, methods, keys in groups)
    if size > MAX_CELLS:
        raise InputError(f"this sweep has {size:,} cells, and the limit is {MAX_CELLS:,}")
    axes = {name: each.items() for name, each in lists.items()}
    _check_items(axes)
    cases = [
        SweepCase(names, method, dict(zip(keys, point, strict=True)))
        for names, methods, keys in groups
        for point in product(*(axes[key] for key in keys))
        for method in methods
    ]
    sweep = Sweep(
        spec, statements, axes, cases, roles, tuple(dict.fromkeys(map(input_name, wanted)))
    )
    if sweep.is_sized and not sweep.evaluated and sum(name in axes for name in roles.askable) != 1:
        raise InputError(
            "give one of {}, the target; {}; and {}, the budget".format(*roles.askable)
        )
    for key in sweep.wanted:
        if key not in (known := sweep.outputs):
            cause = f"{shorten(key)} is not computed{suggestion(key, known)}"
            raise InputError(f"{cause}; choose from {', '.join(known)}")
    return sweep


def _read_lists(
    values: Mapping[str, object], statements: list[Statement], roles: Roles, default_points: int
) -> dict[str, Listed]:
    specs = [item for statement in statements for item in statement.parameters.items()]
    counts, lists = (roles.size, roles.cost), {}
    for name, value in named_values(values).items():
        if any(key == name and spec.vector for key, spec in specs) and not isinstance(value, str):
            value = _vectors(name, value)
        if getattr(value, "ndim", 1) > 1:
            raise InputError(f"{name}: a sweep takes a matrix as the path of an .npz file")
        if name in counts and isinstance(value, str) and _GROUPED.fullmatch(value):
            raise InputError(
                f"{name}: commas separate values, so write {shorten(value)} without them, "
                "or with a space after each if it is a list"
            )
        is_whole = name in counts or any(key == name and spec.integer for key, spec in specs)
        lists[name] = Listed(name, value, is_whole, default_points)
    return lists


def _vectors(name: str, value: Any) -> list[str]:
    """A list of numbers is one vector, and a list of vectors is swept."""
    is_many = isinstance(value, Iterable) and all(
        isinstance(x, Iterable) and str(x)[:1] in "[(" for x in value
    )
    return [read_values({name: each})[name].text for each in (value if is_many else [value])]


def _check_items(axes: Mapping[str, list[str]]) -> None:
    """A slip in one item of a list is bad input, and must not pass for a cell without an answer."""
    for name, items in axes.items():
        if len(items) > 1 and any(item[0].isdigit() for item in items):
            for item in items:
                if re.fullmatch(NAME, item) and canonical_name(item) not in {*axes, *CONSTANTS}:
                    raise InputError(f"{name} = {shorten(item)}, but {shorten(item)} has no value")
                if not re.search(r"\.[A-Za-z]+$", item):
                    read_values({name: item})


def _groups(
    chosen: Mapping[str, tuple[Statement, list[str]]], lists: Mapping[str, Listed], roles: Roles
) -> list[_Group]:
    """Each statement, with only the values that it takes."""
    statements = {name: statement for name, (statement, _) in chosen.items()}
    texts = {name: each.text for name, each in lists.items()}
    taken = {name: taken_by(statement, texts) for name, statement in statements.items()}
    # A d that one model needs does not choose the case of another, which has features or a decay.
    plain = {key for name, s in statements.items() if not s.cases for key in taken[name]}
    for name, statement in statements.items():
        choosing = {case.partition("=")[0] for case in statement.cases}.intersection(taken[name])
        if choosing - plain:
            taken[name] = [key for key in taken[name] if key not in choosing & plain]
    known = dict.fromkeys([*roles.askable, *(k for s in statements.values() for k in s.parameters)])
    for key in lists:
        if not any(key in keys for keys in taken.values()):
            raise InputError(
                f"unknown name {shorten(key)}{suggestion(key, known)}; "
                f"the statements take {', '.join(known)}"
            )
    return [((name,), methods, taken[name]) for name, (_, methods) in chosen.items()]


def _goal_groups(
    spec: SweepSpec, statements: Mapping[str, Statement], lists: Mapping[str, Listed]
) -> list[_Group]:
    """Statements that the goal names, as in ucb.regret, are solved together; others each alone."""
    goal, groups = " and ".join(spec.such_that), list[_Group]()
    texts = {name: each.text for name, each in lists.items()}
    is_joint = len(statements) < 2 or any(f"{s.name}." in goal for s in statements.values())
    named = set(map(canonical_name, re.findall(NAME, goal)))
    for names in [tuple(statements)] if is_joint else [(name,) for name in statements]:
        own = [statements[name] for name in names]
        keys = [key for key in lists if is_joint or key in named or key in taken_by(own[0], texts)]
        unknown = input_name(spec.least or spec.greatest or "")
        varied = None
        if goal:
            varied = NamedGoal(names, list(map(load, names)), goal, unknown, lists).varied
        methods = spec.method or (varied.methods if varied else ["solved"])
        groups.append((names, list(methods), keys))
    return groups
