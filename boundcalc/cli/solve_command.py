"""The `solve` command, and the options that `table` and `plot` share with it."""

from typing import Any

import click

import boundcalc
from boundcalc.cli import options
from boundcalc.cli.common import emit_certified, joined, names_and_values
from boundcalc.cli.options import Words

# Each has the name that the library's keyword has.
goal_options = options.together(
    click.option("--least", metavar="X", help="Find the least X that meets the goal."),
    click.option("--greatest", metavar="X", help="Find the greatest."),
    options.repeated("--such-that", metavar='"A <= B"', help="The goal; may be repeated."),
    click.option(
        "--integer", metavar="X", default="", show_default=False, help="X is a whole number."
    ),
    options.first,
)


@click.command
@click.argument(
    "words", nargs=-1, metavar="[NAME|KEY=VALUE]...", help="Statements, if any, then values."
)
@goal_options
@options.method
@options.certificate
@options.as_json
def solve(words: Words, method: Words, certificate: str | None, as_json: bool, **goal: Any) -> None:
    """Find the least or greatest value that meets a goal.

    \b
    For example:
      boundcalc solve --least n --integer n --such-that "0.95^n <= 0.05"
      boundcalc solve linear-qv --greatest H epsilon=0.1 delta=0.05 d=10 \\
        B_X=1 B_W=20 --such-that "trajectories <= 1e15"
    """
    names, values = names_and_values(words)
    found = boundcalc.solve(*names, method=joined(method), **goal, **values)
    emit_certified(found, as_json, certificate, found.answered)
