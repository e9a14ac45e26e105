"""The `derive` command."""

import sys

import click

import boundcalc
from boundcalc.cli import options
from boundcalc.cli.common import emit, joined, keywords
from boundcalc.cli.options import Words


@click.command
@options.statement
@options.values
@options.method
@options.flag("--proof", help="Show the steps.")
@options.text_or_latex("LaTeX is a corollary and its proof, for amsthm.")
@click.option("--output", "-o", metavar="FILE", help="Also write a .toml or a .tex file.")
@options.as_json
def derive(
    name: str,
    values: Words,
    method: Words,
    proof: bool,
    style: str,
    output: str | None,
    as_json: bool,
) -> None:
    """Derive closed forms for m and what it costs, with a proof.

    Inputs without a value stay as symbols. Give m a formula to have that proved or refuted.

    \b
    For example:
      boundcalc derive linear-qv --method solved --proof
    """
    found = boundcalc.derive(name, method=joined(method), proof=proof, **keywords(values))
    if style == "latex" and not as_json:
        print(found.to_latex(), end="")
    else:
        emit(found, as_json)
    if output is not None and found.answered:
        found.save(output)
    verdicts = {each.verdict for each in found.values()}
    if "refuted" in verdicts or not found.answered:
        sys.exit(3 if verdicts == {"not refuted"} else 1)
