"""The rows of a table of rates that its author lists: each typed, or derived from a statement."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, StrictBool, model_validator

from boundcalc.deriving.derive import all_rates
from boundcalc.expr.functions import FUNCTIONS
from boundcalc.expr.nodes import Node
from boundcalc.expr.order_signs import ORDER_SIGNS
from boundcalc.expr.syntax import parse, parse_condition
from boundcalc.kernel.terms import InvalidError
from boundcalc.numeric.digits import Side
from boundcalc.output.order_text import OrderSign
from boundcalc.output.spans import Text
from boundcalc.output.wording import LatexSource, either_way
from boundcalc.publish.rate_scale import RateScale, keeping_logs, marked_logs
from boundcalc.publish.sweep import Selection, WordList
from boundcalc.statements.cases import select_methods
from boundcalc.statements.catalogue import load
from boundcalc.statements.reading import vocabulary_of
from boundcalc.statements.schema import Name, Notation
from boundcalc.statements.statement import Method, Statement
from boundcalc.support.errors import InputError, blaming, shorten
from boundcalc.support.files import Schema, validate
from boundcalc.tex.dollars import plain_formulas
from boundcalc.tex.vocabulary import Vocabulary

MAX_ROWS = 40
LATEX_KEY = "latex_"

_POLYNOMIAL = "poly"  # some polynomial, as in poly(d, H)
_SIGNS: dict[str, OrderSign] = {
    "O": "O",
    "Otilde": "Õ",
    "Omega": "Ω",
    "Omegatilde": "Ω̃",
    "Theta": "Θ",
    "Thetatilde": "Θ̃",
}
_WITH_TILDE: dict[OrderSign, OrderSign] = {"O": "Õ", "Ω": "Ω̃", "Θ": "Θ̃"}
_USUAL_SIGN: dict[Side, OrderSign] = {Side.UPPER: "Õ", Side.LOWER: "Ω̃"}


def _citation_keys(value: object) -> object:
    r"""Keys in a list, with commas between them, or pasted within their \cite."""
    if not isinstance(value, str):
        return value
    pasted = re.fullmatch(r"\s*\\[a-z]*cite[a-z]*\{(.*)\}\s*", value)
    return [key.strip() for key in (pasted[1] if pasted else value).split(",")]


def _citation_key(key: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9:._/+-]+", key):
        raise ValueError(
            f"{shorten(key)!r} is no key of a bibliography, such as jin2020; "
            "words to be printed go in name"
        )
    return key


class _Wording(Schema):
    latex: LatexSource | None


class RowSpec(Schema):
    """Any other key is the row's cell in a column of the author's own."""

    model_config = ConfigDict(extra="allow")

    name: str | None = None
    cite: Annotated[
        tuple[Annotated[str, AfterValidator(_citation_key)], ...], BeforeValidator(_citation_keys)
    ] = ()
    assumes: str | None = None
    note: str | None = None
    group: str | None = None
    bold: StrictBool = False
    rate: str | None = None
    side: Side | None = None
    statement: str | None = Field(default=None, alias="from")
    method: str | None = None

    @model_validator(mode="after")
    def _has_one_rate(self) -> Self:
        if (self.rate is None) == (self.statement is None):
            raise ValueError("give either rate, a formula, or from, a statement")
        if self.method is not None and self.statement is None:
            raise ValueError("method goes with from")
        return self

    @property
    def own_keys(self) -> list[str]:
        return list(self.model_extra or {})

    def cell(self, key: str) -> Text | bool:
        """A tick, or text. As for a caption, it may be given in LaTeX instead, or both ways."""
        keys: dict[str, Any] = dict(self)
        text, source = keys.get(key), keys.get(LATEX_KEY + key)
        if isinstance(text, bool):
            return text
        if not isinstance(text, str | None):
            raise InputError(f"{key}: a cell holds text in quotes, or true or false")
        if text and re.search(r"\\[a-z]*cite[a-z]*\b|\$.*[\\^_].*\$", text):
            raise InputError(
                f"{key} is text, so its LaTeX would print as typed; "
                f"put a citation's key in cite, or give this as {LATEX_KEY}{key}"
            )
        checked = validate(_Wording, {"latex": source}, LATEX_KEY + key)
        return either_way(text, checked.latex)


class RatesSpec(Selection):
    rows: Annotated[tuple[dict[str, Any], ...], Field(max_length=MAX_ROWS)] = ()
    columns: WordList = ()
    quantity: str | None = None  # of the statements, if not their usual one
    keep_log: tuple[Name, ...] | None = None
    given: tuple[str, ...] = ()
    notation: dict[Name, Notation] = {}


@dataclass(frozen=True)
class RatedRow:
    number: int  # as the author counts them
    spec: RowSpec
    side: Side
    sign: OrderSign
    rate: Node
    statement: Statement | None = None
    method: Method | None = None
    quantity: str | None = None

    @property
    def title(self) -> str:
        """For a message."""
        return f"row {self.number}" + (f" ({shorten(self.spec.name)})" if self.spec.name else "")


@dataclass(frozen=True)
class RatedRows:
    rows: Sequence[RatedRow]
    scale: RateScale
    notation: Mapping[str, str]


def read_rows(spec: RatesSpec) -> RatedRows:
    """Every row's rate, under one policy on logarithms."""
    specs = {n: validate(RowSpec, keys, f"row {n}") for n, keys in enumerate(spec.rows, 1)}
    rows = [_derived(n, each, spec.quantity) for n, each in specs.items() if each.statement]
    methods = [row.method for row in rows if row.method]
    if len(quantities := sorted({str(row.quantity) for row in rows})) > 1:
        raise InputError(f"rows: some bound {quantities[0]}, and some {quantities[1]}")
    declared = {name: s.latex for m in methods for name, s in m.symbols.items() if s.latex}
    notation = declared | spec.notation

    texts = {f"row {n}: rate": each.rate for n, each in specs.items() if each.rate is not None}
    conditions = {f"given {n}": text for n, text in enumerate(spec.given, 1)}
    vocabulary = vocabulary_of(methods) | Vocabulary(frozenset(spec.notation), notation=notation)
    plain = plain_formulas(texts | conditions, vocabulary)
    rows += [
        _typed(n, each, plain[f"row {n}: rate"]) for n, each in specs.items() if not each.statement
    ]
    rows.sort(key=lambda row: row.number)

    stated = []
    for key in conditions:
        with blaming(key):
            stated.append(parse_condition(plain[key]))
    scale = RateScale.of([row.rate for row in rows], stated)
    kept = scale.kept | marked_logs(methods) if spec.keep_log is None else frozenset(spec.keep_log)
    rows = [_on_scale(row, replace(scale, kept=kept)) for row in rows]
    # A derived row may have gained a logarithm, and a typed one lost a symbol.
    scale = replace(RateScale.of([row.rate for row in rows], stated), kept=kept)
    for row in rows:
        with suppress(InvalidError):
            if scale.region.has_sign(row.rate, "<="):
                raise InputError(f"row {row.number}: its rate is never positive")
    return RatedRows(rows, scale, notation)


def _typed(number: int, spec: RowSpec, text: str) -> RatedRow:
    with blaming(f"row {number}: rate"):
        rate = parse(text)
    side = spec.side or Side.UPPER
    sign = _USUAL_SIGN[side]
    if rate.kind in _SIGNS and len(rate.parts) == 1:
        side = Side.LOWER if ORDER_SIGNS[rate.kind].is_lower else Side.UPPER
        sign, [rate] = _SIGNS[rate.kind], rate.parts
        if spec.side not in (None, side):
            raise InputError(f"row {number}: side is {spec.side}, but its rate has {sign}")
    if inner := rate.calls & set(_SIGNS):
        raise InputError(f"row {number}: rate: {min(inner)}(…) may stand only around all of it")
    if unknown := sorted(rate.calls - {*FUNCTIONS, _POLYNOMIAL}):
        raise InputError(
            f"row {number}: rate: there is no function {shorten(unknown[0])}; a product needs its *"
        )
    return RatedRow(number, spec, side, sign, rate)


def _derived(number: int, spec: RowSpec, quantity: str | None) -> RatedRow:
    with blaming(f"row {number}"):
        statement = load(str(spec.statement))
        method, *others = select_methods(statement, spec.method)
        if others:
            raise InputError(f"give a method, one of {', '.join(statement.methods)}")
        if quantity is None:
            is_counted = method.is_solvable and not method.grows
            quantity = _usual_count(method) if is_counted else next(iter(method.outputs), "")
        side = method.side(quantity)
        if spec.side not in (None, side):
            raise InputError(f"side is {spec.side}, but {statement.name} has it as {side}")
        rate = _rate(statement, method, quantity)
    return RatedRow(number, spec, side, _USUAL_SIGN[side], rate, statement, method, quantity)


def _usual_count(method: Method) -> str:
    return method.roles.cost if method.roles.cost in method.definitions else method.roles.size


def _rate(statement: Statement, method: Method, quantity: str) -> Node:
    found = all_rates(method)
    if quantity not in found:
        others = f"; it has one for {', '.join(found)}" if found else ", so give one as rate"
        raise InputError(
            f"no rate for {quantity or 'anything'} follows from {statement.name} "
            f"({method.name}){others}"
        )
    return found[quantity].formula


def _on_scale(row: RatedRow, scale: RateScale) -> RatedRow:
    if row.statement and row.method and row.quantity:
        method = keeping_logs(row.method, scale.kept)
        with blaming(f"row {row.number}"):
            return replace(row, method=method, rate=_rate(row.statement, method, row.quantity))
    rate = scale.shown(row.rate, is_lower=row.side is Side.LOWER)
    return (
        row
        if rate == row.rate
        else replace(row, rate=rate, sign=_WITH_TILDE.get(row.sign, row.sign))
    )
