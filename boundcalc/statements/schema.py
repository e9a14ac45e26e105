"""The theorem file format, key by key. docs/theorem-files.md is its manual."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, StrictBool, model_validator

from boundcalc.expr.lexing import NAME, canonical_name
from boundcalc.expr.nodes import Comparison, symbol
from boundcalc.expr.syntax import parse, parse_condition
from boundcalc.statements.declared_latex import checked_notation
from boundcalc.support.files import Schema
from boundcalc.tex.dollars import has_latex


@lru_cache(maxsize=1024)
def signature(key: str) -> tuple[str, tuple[str, ...]]:
    """The name and parameters in a key such as `T` or `conf(delta)`."""
    text = unicodedata.normalize("NFC", key).replace(", ", ",")
    match = re.fullmatch(rf"({NAME})(?:\(({NAME}(?:,{NAME})*)\))?", text)
    if not match:
        raise ValueError("a key here is a name, such as B_W, or a function, such as conf(delta)")
    return canonical_name(match[1]), tuple(map(canonical_name, re.findall(NAME, match[2] or "")))


def _key(key: str) -> str:
    signature(key)
    return key


def _formula(value: object) -> object:
    text = str(value) if type(value) in (int, Decimal) else value
    if isinstance(text, str) and not has_latex(text):  # LaTeX waits for the file's names
        parse(text)
    return text


def _condition(text: str) -> str:
    if not has_latex(text):
        parse_condition(text)
    return text


Key = Annotated[str, AfterValidator(_key)]
Name = Annotated[Key, AfterValidator(canonical_name)]
Formula = Annotated[str, BeforeValidator(_formula)]
ConditionText = Annotated[str, AfterValidator(_condition)]
Notation = Annotated[str, AfterValidator(checked_notation)]


class SearchRange(Schema):
    start: Formula
    low: Formula
    high: Formula


class SymbolSpec(Schema):
    about: str = ""
    latex: Notation | None = None
    integer: StrictBool = False
    keep_log: StrictBool = False
    depends_on_m: StrictBool = False
    independent_of: tuple[Key, ...] = ()
    default: Formula | None = None
    free: SearchRange | None = None
    reported: StrictBool = False
    vector: StrictBool = False
    absolute: StrictBool = False

    @property
    def is_reported(self) -> bool:
        return self.reported or self.free is not None

    @model_validator(mode="after")
    def _stays_unnamed(self) -> Self:
        if self.absolute and (self.default is not None or self.free):
            raise ValueError(
                "a constant that its source leaves unnamed has no default, and is not free"
            )
        return self


def _described(value: object) -> object:
    return {"about": value} if isinstance(value, str) else value


def _one_or_more(value: object) -> object:
    return [value] if isinstance(value, str) else value


class Roles(Schema):
    """The names that play each part in `samples` and `accuracy`."""

    size: Name = "m"  # what is solved for
    target: Name = "epsilon"
    bound: Name = "bound"
    cost: Name = "trajectories"
    iterations: Name = "T"
    radius: Name = "R"

    @property
    def reserved(self) -> tuple[str, str]:
        """They need no declaring."""
        return self.size, self.target

    @property
    def askable(self) -> tuple[str, str, str]:
        """A user gives one of these, and gets the others."""
        return self.target, self.size, self.cost

    @property
    def computed(self) -> dict[str, str]:
        """The name behind each field of a result."""
        names = (self.size, self.iterations, self.radius, self.bound, self.cost)
        return dict(zip(("m", "T", "R", "bound", "trajectories"), names, strict=True))

    @property
    def goal(self) -> Comparison:
        return Comparison(symbol(self.bound), "<=", symbol(self.target))


class Part(Schema):
    """What may stand at the top of a file, or under one of its methods."""

    source: str = ""
    applies: tuple[str, ...] = ()
    assumptions: tuple[str, ...] = ()
    requires: tuple[ConditionText, ...] = ()
    repairs: tuple[str, ...] = ()
    caveat: str | None = None
    coq_theorem: str | None = None
    coq_caveat: str | None = None
    hint: str | None = None
    unavailable: str | None = None
    vacuous: Formula | None = None
    least: StrictBool = True
    outputs: tuple[Key, ...] = ()
    lower: tuple[Name, ...] = ()
    grows: Name | None = None
    replaces: tuple[str, ...] = ()
    renames: dict[Name, Name] = {}
    setting: Annotated[tuple[str, ...], BeforeValidator(_one_or_more)] = ()
    task: str | None = None
    conventions: tuple[str, ...] = ()
    algorithm: str | None = None
    symbols: dict[Key, Annotated[SymbolSpec, BeforeValidator(_described)]] = {}
    define: dict[Key, Formula] = {}


class TheoremFile(Part):
    format: Literal[1] = 1
    title: str
    preamble: str | None = None  # a LaTeX file whose macros the formulas may use
    aliases: tuple[str, ...] = ()
    roles: Roles = Roles.model_construct()
    cases: dict[str, str] = {}
    redirects: dict[Name, str] = {}
    limit: str | None = None
    methods: dict[str, Part] = {}
    claims: dict[str, object] = {}  # read by the audit, not by the solvers
