"""The commands that make a paper's tables and figures: table, plot and report."""

import sys
from pathlib import Path
from typing import Any

import click

import boundcalc
from boundcalc.cli import options
from boundcalc.cli.common import emit, joined, names_and_values, progress_bar
from boundcalc.cli.options import Words
from boundcalc.cli.solve_command import goal_options

_sweep_words = click.argument(
    "words",
    nargs=-1,
    metavar="[NAME|KEY=VALUE]...",
    help="Statements or .toml files, then values. A value may be a list, 0.1,0.05, or a range: "
    "0.01..1 (logarithmic), 0.01..1:7 (seven points), 0.1..0.5:5:linear.",
)
_latex_rename = options.repeated(
    "--latex-rename", metavar="KEY=LATEX", help="As --rename, but in LaTeX."
)
rename_option = options.repeated(
    "--rename", metavar="KEY=TEXT", help="A label for a statement, method or column."
)
# Each has the name that the library's keyword has.
caption_options = options.together(
    click.option("--caption", metavar="TEXT", help="Starts the caption."),
    click.option("--latex-caption", metavar="LATEX", help="As --caption, but in LaTeX."),
    click.option(
        "--no-auto-caption",
        "auto_caption",
        flag_value=False,
        default=True,
        show_default=False,
        help="Leave out the fixed values and the sources.",
    ),
)
layout_options = options.together(
    click.option(
        "--format",
        "style",
        type=click.Choice(["text", "latex", "markdown", "csv", "html"]),
        help="By default, that of the file's ending.",
    ),
    click.option(
        "--environment",
        type=click.Choice(["table", "table*", "tabular", "standalone"]),
        default="table",
        help="For LaTeX.",
    ),
    click.option("--label", metavar="KEY", help="For LaTeX's \\ref."),
)
width_option = click.option(
    "--width",
    type=float,
    metavar="INCHES",
    help="Of a figure: 5.5 by default; 3.3 for one column of two.",
)


@click.command
@_sweep_words
@options.path("--output", "-o", help="A .tex, .md, .csv or .html file.")
@click.option(
    "--kind",
    metavar="KIND",
    default="counts",
    help="counts, formulas, rates, frameworks (the paper's Table 1) or coverage (Table 2).",
)
@options.method
@click.option(
    "--columns", metavar="A,B", help="Such as m, T, R, bound, trajectories, or an output."
)
@click.option("--across", metavar="KEY", help="Set method, statement or a parameter side by side.")
@options.whole("--digits", help="Significant digits; 3 by default.")
@options.flag("--round-m", help="Round every m up, in the data too.")
@options.flag("--full-m", help="Show every digit of a long m.")
@goal_options
@rename_option
@_latex_rename
@caption_options
@layout_options
@options.path("--template", help="A Jinja template of your own.")
@options.workers
@options.as_json
def table(
    output: Path | None,
    style: Any,
    environment: Any,
    label: str | None,
    template: Path | None,
    as_json: bool,
    **rest: Any,
) -> None:
    """Tabulate counts, outputs, formulas or rates.

    \b
    For example:
      boundcalc table linear-qv epsilon=0.1,0.05 delta=0.05 d=10 H=20 B_X=1 \\
        B_W=20
    """
    # A slip in the file's name, the label or the template must not cost a long sweep.
    format = boundcalc.Table.check(output, style, environment, label, template)
    names, keys = _sweep(**rest)
    with progress_bar("solving") as progress:
        result = boundcalc.table(*names, progress=progress, **keys)
    layout: dict[str, Any] = {"environment": environment, "label": label, "template": template}
    if output:
        result.save(output, format=format, **layout)
    if as_json:
        emit(result, as_json)
    elif not output:
        print(result.render(format, **layout), end="")
    if not result.answered:
        sys.exit(1)


@click.command
@_sweep_words
@options.path("--output", "-o", required=True, help="A .pdf, .svg or .png file.")
@options.method
@click.option("--x", metavar="KEY", help="By default, the most swept parameter.")
@click.option("--y", metavar="KEY", help="By default, the trajectories.")
@goal_options
@rename_option
@_latex_rename
@caption_options
@width_option
@options.workers
@options.as_json
def plot(output: Path, as_json: bool, **rest: Any) -> None:
    """Plot trajectories, or any output, against a parameter.

    \b
    For example:
      boundcalc plot linear-qv epsilon=0.01..1 delta=0.05 d=10 H=20 B_X=1 \\
        B_W=20 -o a.pdf
    """
    boundcalc.Figure.check(output)
    names, keys = _sweep(**rest)
    with progress_bar("solving") as progress:
        figure = boundcalc.plot(*names, progress=progress, **keys)
    figure.save(output)
    if as_json:
        emit(figure, as_json)


@click.command
@click.argument(
    "specifications",
    nargs=-1,
    required=True,
    type=Path,
    metavar="SPEC.toml...",
    help="Lists of tables and figures.",
)
@options.flag("--check", help="Write nothing, and exit 1 if a file is out of date.")
@options.workers
@options.as_json
def report(specifications: tuple[Path, ...], check: bool, jobs: int, as_json: bool) -> None:
    """Build the tables and figures that a specification lists.

    \b
    For example:
      boundcalc report paper.toml --check
    """
    with progress_bar("solving") as progress:
        result = boundcalc.report(*specifications, check=check, jobs=jobs, progress=progress)
    emit(result, as_json, result.current)


def _sweep(
    words: Words, method: Words, rename: Words, latex_rename: Words, **as_they_are: Any
) -> tuple[list[str], dict[str, Any]]:
    """The names, and the keyword arguments, of the library's `table` or `plot`."""
    names, values = names_and_values(words)
    read = {
        "method": joined(method),
        "rename": boundcalc.assignments(rename, example='--rename "linear-qv=Our model"'),
        "latex_rename": boundcalc.assignments(
            latex_rename, example='--latex-rename "solved=\\textbf{ours}"'
        ),
    }
    return names, values | read | as_they_are
