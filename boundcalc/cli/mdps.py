"""The commands that take a user's own MDP: inspect and run."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

import boundcalc
from boundcalc.cli.common import (
    AsJson,
    Assignments,
    Commands,
    Jobs,
    Seed,
    assignments,
    check_folder,
    emit,
    progress_bar,
)
from boundcalc.exact.errors import InputError, require_extra, shorten, suggestion

Source = Annotated[
    str, typer.Argument(metavar="SOURCE", help="gym:ID, a .json file or an .npz file.")
]
EnvArgs = Annotated[
    list[str] | None,
    typer.Option("--env-arg", metavar="KEY=VALUE", help="An argument of the environment."),
]
Hypotheses = Annotated[
    Path | None,
    typer.Option("--hypotheses", metavar="FILE", help="A .json or .npz file with Q[g][h][s][a]."),
]
Rivals = Annotated[
    list[str] | None,
    typer.Option("--rival", metavar="SOURCE", help="Add this model's optimal Q to the class."),
]
RandomHypotheses = Annotated[
    int | None,
    typer.Option("--random-hypotheses", metavar="N", help="Add N random Q tables, and f*."),
]
AddOptimal = Annotated[bool, typer.Option("--add-optimal", help="Add f* if the class lacks it.")]

_SPELLINGS = {"ε": "epsilon", "δ": "delta", "horizon": "H"}


def _keywords(words: list[str] | None, known: str, env_args: list[str] | None) -> dict[str, Any]:
    from boundcalc.workflows.sources import env_arguments

    names, keywords = known.split(), {}
    for key, value in assignments(words).items():
        if (name := _SPELLINGS.get(key, key)) not in names:
            raise InputError(
                f"unknown name {shorten(key)}{suggestion(key, names)}; this command takes "
                f"{', '.join(names)}, and an environment's own go in --env-arg"
            )
        if name in keywords:
            raise InputError(f"{name} is given twice")
        keywords[name] = value
    return {**keywords, "env_args": env_arguments(env_args or ())}


def inspect(
    source: Source,
    values: Assignments = None,
    env_args: EnvArgs = None,
    hypotheses: Hypotheses = None,
    rivals: Rivals = None,
    random_hypotheses: RandomHypotheses = None,
    add_optimal: AddOptimal = False,
    seed: Seed = 0,
    as_json: AsJson = False,
    factors: Annotated[
        bool, typer.Option("--factors", help="Print JSON that also holds W and X.")
    ] = False,
) -> None:
    """Solve an MDP exactly, and measure a class's Bellman rank.

    Takes H and, with a class, epsilon and delta.

    \b
    For example:
      boundcalc inspect gym:FrozenLake-v1 H=10 --random-hypotheses 50
    """
    from boundcalc.render.mdps import inspection_json

    with progress_bar("Factorising") as progress:
        found = boundcalc.inspect(
            source,
            hypotheses=hypotheses,
            rivals=rivals or (),
            random_hypotheses=random_hypotheses,
            add_optimal=add_optimal,
            seed=seed,
            progress=progress,
            **_keywords(values, "H epsilon delta", env_args),
        )
    emit(found, partial(inspection_json, with_factors=factors), as_json or factors)


def run(
    source: Source,
    values: Assignments = None,
    env_args: EnvArgs = None,
    hypotheses: Hypotheses = None,
    rivals: Rivals = None,
    random_hypotheses: RandomHypotheses = None,
    add_optimal: AddOptimal = False,
    seed: Seed = 0,
    estimation: Annotated[
        Literal["on-policy", "uniform"], typer.Option(help="How a batch picks its last action.")
    ] = "on-policy",
    trials: Annotated[
        int, typer.Option(metavar="N", help="Repeat the run, and give the failure rate.")
    ] = 1,
    jobs: Jobs = 1,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the run to a .pdf, .svg or .png.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Run BiLin-UCB, at certified parameters or at your own.

    Takes H, and either epsilon and delta, or m, T and R.

    \b
    For example:
      boundcalc run gym:FrozenLake-v1 H=7 epsilon=0.005 delta=0.1
    """
    from boundcalc.render.figure import format_of
    from boundcalc.render.runs import run_json

    if plot:  # before the run, which may be long
        format_of(plot)
        check_folder(plot)
        require_extra("matplotlib", "plot")
    with progress_bar("Running") as progress:
        done = boundcalc.run(
            source,
            estimation=estimation,
            trials=trials,
            jobs=jobs,
            hypotheses=hypotheses,
            rivals=rivals or (),
            random_hypotheses=random_hypotheses,
            add_optimal=add_optimal,
            seed=seed,
            progress=progress,
            **_keywords(values, "H epsilon delta m T R", env_args),
        )
    try:
        emit(done, run_json, as_json, done.returned is not None or done.trials is not None)
    finally:  # a run with nothing feasible is drawn too, and a bad path loses no result
        if plot:
            done.figure().save(plot)


COMMANDS: Commands = {"inspect": inspect, "run": run}
