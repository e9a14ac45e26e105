"""The commands that read the catalogue."""

from collections.abc import Callable
from functools import partial
from typing import Any, Protocol

import click

import boundcalc
from boundcalc.cli import options
from boundcalc.cli.common import Printable, conclude, emit, emit_certified, joined, keywords
from boundcalc.cli.options import Words

_sizing = options.together(
    options.statement,
    options.values,
    options.method,
    options.first,
    options.certificate,
    options.flag("--end-to-end", help="Have the certificate prove the theorem, from the MDP up."),
    options.flag("--conditions", help="List every condition checked."),
    options.as_json,
)


@click.command("list")
@options.as_json
def list_statements(as_json: bool) -> None:
    """List the statements, and map the paper's numbered items."""
    emit(boundcalc.catalogue(), as_json)


@click.command
@options.statement
@click.argument("values", nargs=-1, metavar="[CASE]...", help="Such as decay=exponential.")
@options.method
@options.text_or_latex("LaTeX needs amsmath and amssymb.")
@options.as_json
def show(name: str, values: Words, method: Words, style: str, as_json: bool) -> None:
    """Show a statement's assumptions, formulas and rates.

    \b
    For example:
      boundcalc show linear-qv --method printed --format latex
    """
    statement = boundcalc.show(name, method=joined(method), **keywords(values))
    if style == "latex" and not as_json:
        print(statement.to_latex())
    else:
        emit(statement, as_json)


@click.command
@_sizing
def samples(**asked: Any) -> None:
    """Certify the m, T, R and trajectories that reach epsilon.

    \b
    For example:
      boundcalc samples linear-qv epsilon=0.1 delta=0.05 d=10 H=20 B_X=1 \\
        B_W=20
    """
    _print_sizes(boundcalc.samples, **asked)


@click.command
@_sizing
def accuracy(**asked: Any) -> None:
    """Certify the bound at a given m, or the best within a budget.

    \b
    For example:
      boundcalc accuracy linear-qv trajectories=1e15 delta=0.05 d=10 H=20 \\
        B_X=1 B_W=20
    """
    _print_sizes(boundcalc.accuracy, **asked)


class _Sizes(Printable, Protocol):
    @property
    def answered(self) -> bool: ...

    def text(self, with_conditions: bool) -> str: ...

    def certificate(self, *, end_to_end: bool) -> "boundcalc.Certificate": ...


def _print_sizes(
    solver: Callable[..., _Sizes],
    name: str,
    values: Words,
    method: Words,
    first: bool,
    certificate: str | None,
    end_to_end: bool,
    conditions: bool,
    as_json: bool,
) -> None:
    if end_to_end and certificate is None:
        raise boundcalc.InputError("--end-to-end needs --certificate FILE.v, to say where it goes")
    results = solver(name, method=joined(method), first=first, **keywords(values))
    if conditions and not as_json:
        print(results.text(with_conditions=True))
    else:
        emit(results, as_json)
    conclude(partial(results.certificate, end_to_end=end_to_end), certificate, results.answered)


@click.command
@options.values
@options.as_json
def dominance(values: Words, as_json: bool) -> None:
    """Solve m ≥ a·ln^alpha(b·m), by Lemma F.2 and exactly.

    Leave a or b out to get expressions.

    \b
    For example:
      boundcalc dominance a=100 b=1 alpha=1
    """
    emit(boundcalc.dominance(**keywords(values)), as_json)


@click.command
@options.values
@options.certificate
@options.as_json
def gain(values: Words, certificate: str | None, as_json: bool) -> None:
    """Bound the information gain and the critical gain.

    Give lambda, optionally n and H, and one of: d=10 B_X=1; decay=exponential (or polynomial)
    decay_scale=1 decay_rate=1 B_X=1; or a FILE.npz that holds `features` or a `kernel`.

    \b
    For example:
      boundcalc gain d=10 B_X=1 lambda=0.01
    """
    files = [
        word for word in values if "=" not in word and word.lower().endswith((".npz", ".json"))
    ]
    others = keywords(word for word in values if word not in files[:1])
    emit_certified(boundcalc.gain(*files[:1], **others), as_json, certificate)


@click.command
@options.statement
@options.values
@options.method
@options.certificate
@options.as_json
def evaluate(
    name: str, values: Words, method: Words, certificate: str | None, as_json: bool
) -> None:
    """Compute a statement's outputs, such as a regret, or a formula.

    \b
    For example:
      boundcalc evaluate lem-D.1 d=10 radius=1 epsilon=0.1
      boundcalc evaluate "sqrt(2*ln(2/delta)/n)" delta=0.05 n=1000
    """
    found = boundcalc.evaluate(name, method=joined(method), **keywords(values))
    emit_certified(found, as_json, certificate)
