"""A statement with everything that it applies merged in: one flat set of formulas per method."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from boundcalc.expr.nodes import ONE, Condition, Node, call
from boundcalc.expr.printing import LETTERS, SPECIALLY_TYPESET, name_to_latex
from boundcalc.expr.scope import Definition, Scope, reachable
from boundcalc.expr.syntax import parse
from boundcalc.numeric.digits import Side
from boundcalc.statements.schema import Roles, SymbolSpec


def whole_size(closed_form: Node) -> Node:
    """The size that a closed form stands for: it is rounded up, and at least 1."""
    return call("max", ONE, call("ceil", closed_form))


class Requirement(NamedTuple):
    condition: Condition
    source: str
    is_domain: bool  # an input that fails it is an error, and not just a method that does not apply
    is_built_in: bool = False


class Standing(NamedTuple):
    """How `compare` enters a method. Only the task and conventions pass on to a corollary."""

    settings: tuple[str, ...] = ()
    algorithm: str | None = None
    task: str | None = None
    conventions: tuple[str, ...] = ()


@dataclass(frozen=True)
class Method:
    """One way to a statement's answer, such as `printed` or `sharp`."""

    name: str
    source: str
    symbols: Mapping[str, SymbolSpec]
    signatures: Mapping[str, tuple[str, ...]]  # the parameters of the symbols that are functions
    definitions: Scope
    requires: tuple[Requirement, ...]
    assumptions: tuple[str, ...]
    repairs: tuple[str, ...]
    caveat: str | None
    hint: str | None
    unavailable: str | None
    outputs: tuple[str, ...]
    vacuous: Node | None
    least: bool
    roles: Roles
    lower: frozenset[str] = frozenset()
    grows: str | None = None
    coq_theorem: str | None = None  # the guarantee of the formal library that proves it
    standing: Standing = field(default_factory=Standing)
    read_as: Mapping[str, str] = field(default_factory=dict)  # the formulas that had LaTeX
    signs: dict[str, Node] = field(default_factory=dict)  # O(Y), for the C that it became C·Y with
    renamed: frozenset[str] = frozenset()  # names that a part has changed in the other files

    @cached_property
    def open_symbols(self) -> dict[str, SymbolSpec]:
        """The symbols that a user may give a value."""
        return {name: spec for name, spec in self.symbols.items() if name not in self.definitions}

    @cached_property
    def scope(self) -> Scope:
        """The definitions, and the symbols' defaults."""
        defaults = {
            name: Definition(parse(spec.default), self.signatures[name])
            for name, spec in self.open_symbols.items()
            if spec.default is not None
        }
        return {**defaults, **self.definitions}

    @cached_property
    def answers(self) -> frozenset[str]:
        """The names that `samples` and `accuracy` compute, if it has a size to solve for."""
        limit = () if self.vacuous is None else self.vacuous.names
        computed = frozenset(self.roles.computed.values()).intersection(self.scope).union(limit)
        return computed if self.is_solvable else frozenset()

    @cached_property
    def roots(self) -> frozenset[str]:
        """The names from which all its answers and conditions are computed."""
        return self.with_conditions(self.answers.union(self.outputs) or self.definitions)

    def with_conditions(self, names: Iterable[str]) -> frozenset[str]:
        return frozenset(names).union(*(each.condition.names for each in self.requires))

    def side(self, name: str) -> Side:
        return Side.LOWER if name in self.lower else Side.UPPER

    @cached_property
    def used(self) -> set[str]:
        return reachable(self.roots, self.scope)

    @property
    def is_solvable(self) -> bool:
        return self.roles.bound in self.definitions or self.has_closed_form

    @property
    def has_closed_form(self) -> bool:
        return self.roles.size in self.definitions

    @property
    def notation(self) -> dict[str, str]:
        """The declared LaTeX. A name of its own is listed too, if the language has that name."""
        names = (*self.scope, *self.symbols)
        own = {
            name: name_to_latex(name)
            for name in names
            if name in SPECIALLY_TYPESET or name_to_latex(name) in LETTERS
        }
        return own | {name: spec.latex for name, spec in self.symbols.items() if spec.latex}


@dataclass(frozen=True, repr=False)
class Statement:
    """A theorem, with each of its methods."""

    name: str
    title: str
    source: str
    aliases: tuple[str, ...]
    methods: Mapping[str, Method]
    parameters: Mapping[str, SymbolSpec]  # what a user may give, besides the size and the target
    path: Path
    cases: tuple[str, ...] = ()  # if there are any, `methods` are those of the first
    case_path: Path | None = None  # the file of the case that was chosen
    numbering: str = ""  # the paper whose numbers a built-in statement cites
    redirects: Mapping[str, str] = field(default_factory=dict)  # who takes a value that it does not
    limit: str | None = None  # a statement with a lower bound on its cost

    @property
    def roles(self) -> Roles:
        return next(iter(self.methods.values())).roles
