"""The commands that learn on a user's own MDP: run and size."""

from pathlib import Path
from typing import Any

import click

import boundcalc
from boundcalc.cli import options
from boundcalc.cli.common import emit, progress_bar
from boundcalc.cli.inspect_command import instance_options, setting
from boundcalc.cli.options import Words


@click.command
@instance_options
@options.flag("--adaptive", help="Sample until the data certify. Not BiLin-UCB.")
@options.flag("--sized", help="Use the bound of size, in place of sharp.")
@click.option(
    "--estimation",
    type=click.Choice(["on-policy", "uniform"]),
    default="on-policy",
    help="How a batch picks its last action.",
)
@options.whole("--trials", 1, help="Repeat the run, and give the failure rate.")
@options.workers
@options.path("--plot", help="Draw the run to a .pdf, .svg or .png.")
@options.as_json
def run(source: str, values: Words, plot: Path | None, as_json: bool, **as_they_are: Any) -> None:
    """Run BiLin-UCB, or a learner that stops when its data suffice.

    Takes H, and epsilon and delta, or a budget trajectories, or m, T and maybe R.

    \b
    For example:
      boundcalc run gym:FrozenLake-v1 H=7 epsilon=0.005 delta=0.1
      boundcalc run gym:FrozenLake-v1 --adaptive H=7 epsilon=0.005 delta=0.1
    """
    if plot:  # before the run, which may be long
        boundcalc.Figure.check(plot)
    given = setting(values, "H start epsilon delta trajectories m T R V_max")
    with progress_bar("Running") as progress:
        done = boundcalc.run(source, progress=progress, **given, **as_they_are)
    try:
        emit(done, as_json, done.returned is not None or done.trials is not None)
    finally:  # a run with nothing feasible is drawn too, and a bad path loses no result
        if plot:
            done.figure().save(plot)


@click.command
@instance_options
@options.whole("--trials", 40, help="Runs of each kind to simulate, or 0 for none.")
@options.workers
@options.as_json
def size(source: str, values: Words, as_json: bool, **as_they_are: Any) -> None:
    """Certify m, T and R for BiLin-UCB on this MDP and class.

    Takes H, epsilon and delta.

    \b
    For example:
      boundcalc size gym:FrozenLake-v1 H=6 epsilon=0.002 delta=0.1 --trials 10
    """
    given = setting(values, "H start epsilon delta")
    with progress_bar("Simulating") as progress:
        found = boundcalc.size(source, progress=progress, **given, **as_they_are)
    emit(found, as_json)
