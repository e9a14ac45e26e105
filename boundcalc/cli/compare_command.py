"""The command `compare`."""

import sys
from pathlib import Path
from typing import Any

import click

import boundcalc
from boundcalc.cli import options
from boundcalc.cli.common import emit, keywords, progress_bar
from boundcalc.cli.options import Words
from boundcalc.cli.table_commands import (
    caption_options,
    layout_options,
    rename_option,
    width_option,
)

_FIGURES = (".pdf", ".svg", ".png")


@click.command
@click.argument(
    "setting", help="tabular, linear-mixture, linear-mdp, bellman-complete, bandit or mean."
)
@options.values
@options.repeated("--with", "files", metavar="FILE.toml", help="Rank a theorem of your own too.")
@click.option(
    "--task", metavar="TASK", help="For MDPs: policy, mixture, regret or expected-regret."
)
@options.path("--output", "-o", help="A table or, for a range, a .pdf, .svg or .png.")
@layout_options
@rename_option
@caption_options
@width_option
@options.workers
@options.as_json
def compare(
    setting: str,
    values: Words,
    files: Words,
    output: Path | None,
    style: Any,
    environment: Any,
    label: str | None,
    rename: Words,
    width: float | None,
    as_json: bool,
    **as_they_are: Any,
) -> None:
    """Rank every bound for a setting, against the best lower bound.

    Give epsilon to rank by trajectories, or K to rank by regret. One value may be a range.

    \b
    For example:
      boundcalc compare tabular epsilon=0.1 delta=0.05 S=10 A=4 H=10
    """
    is_figure = output is not None and output.suffix.lower() in _FIGURES
    if output and is_figure:
        boundcalc.Figure.check(output)
    else:
        format = boundcalc.Table.check(output, style, environment, label)
    with progress_bar("solving") as progress:
        labels = boundcalc.assignments(rename, example='--rename "ucbvi=Baseline"')
        result = boundcalc.compare(
            setting, *files, rename=labels, progress=progress, **as_they_are, **keywords(values)
        )
    layout: dict[str, Any] = {"environment": environment, "label": label}
    if output and is_figure:
        result.figure(width).save(output)
    elif output:
        result.table().save(output, format=format, **layout)
    if as_json or not (output or style):
        emit(result, as_json)
    elif not output:
        print(result.table().render(format, **layout), end="")
    if not result.answered:
        sys.exit(1)
