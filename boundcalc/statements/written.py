"""A statement for a program: its formulas as plain text."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated

from boundcalc.expr.nodes import Condition, Node
from boundcalc.expr.printing import to_text
from boundcalc.output.display import Recorded
from boundcalc.output.json_form import WrittenAs
from boundcalc.statements.method_orders import proved_rates
from boundcalc.statements.outline import equations, rates
from boundcalc.statements.statement import Method, Statement

Plain = Annotated[Node | Condition, WrittenAs(to_text)]


@dataclass(frozen=True)
class _RateProof:
    inequality: Plain
    hides: tuple[Plain, ...]
    assumes: tuple[Plain, ...]


@dataclass(frozen=True)
class _Unavailable(Recorded):
    source: str
    reason: str


@dataclass(frozen=True)
class _WrittenMethod(Recorded):
    source: str
    caveat: str | None
    assumptions: tuple[str, ...]
    requires: tuple[Plain, ...]
    define: Mapping[str, Plain]
    rates: Mapping[str, Plain]
    rate_proofs: Mapping[str, _RateProof]


@dataclass(frozen=True)
class WrittenStatement(Recorded):
    name: str
    title: str
    source: str
    cases: tuple[str, ...]
    parameters: Mapping[str, str]  # what each is
    methods: Mapping[str, Recorded]

    @staticmethod
    def of(statement: Statement) -> "WrittenStatement":
        return WrittenStatement(
            statement.name,
            statement.title,
            statement.source,
            statement.cases,
            {name: spec.about for name, spec in statement.parameters.items()},
            {name: _written(method) for name, method in statement.methods.items()},
        )


def _written(method: Method) -> Recorded:
    if method.unavailable:
        return _Unavailable(method.source, method.unavailable)
    proofs = {
        name: _RateProof(
            rate.explicit.inequality.truth, rate.hidden, tuple(link.truth for link in rate.assumes)
        )
        for name, rate in proved_rates(method).items()
    }
    return _WrittenMethod(
        source=method.source,
        caveat=method.caveat,
        assumptions=method.assumptions,
        requires=tuple(requirement.condition for requirement in method.requires),
        define={to_text(left): right for left, right in equations(method)},
        rates=rates(method),
        rate_proofs=proofs,
    )
