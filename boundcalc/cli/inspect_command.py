"""The command inspect, and the arguments that give a user's own MDP and class."""

import json
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any

import typer

import boundcalc
from boundcalc import InputError
from boundcalc.cli.common import AsJson, Assignments, Seed, progress_bar

SourceArgument = Annotated[
    str, typer.Argument(metavar="SOURCE", help="gym:ID, or a .csv, .tsv, .json or .npz file.")
]
EnvArgs = Annotated[
    list[str] | None,
    typer.Option("--env-arg", metavar="KEY=VALUE", help="An argument of the environment."),
]
ColumnNames = Annotated[
    str | None,
    typer.Option("--columns", metavar="A=B,…", help="A file's headings: state=from,next_state=to."),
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
NearRivals = Annotated[
    int | None,
    typer.Option("--near-rivals", metavar="N", help="Add N rivals made from the MDP, and f*."),
]
AddOptimal = Annotated[bool, typer.Option("--add-optimal", help="Add f* if the class lacks it.")]


def setting(context: typer.Context, known: str) -> dict[str, Any]:
    """The arguments that give the MDP and its class, and the KEY=VALUE words among `known`."""
    of_instance = {field.name for field in fields(boundcalc.Instance)} - {"source"}
    words, allowed = context.params["values"], known.split()
    named = boundcalc.assignments(words)
    if "discount" in named and "discount" not in allowed:
        raise InputError("this needs a horizon, and takes no discount; give H")
    if "horizon" in named:
        raise InputError("the horizon is called H; give it as in H=20")
    try:
        values = boundcalc.assignments(words, allowed)
    except InputError as unknown_name:
        raise InputError(f"{unknown_name}, and an environment's own go in --env-arg") from None
    return {name: value for name, value in context.params.items() if name in of_instance} | values


def inspect(
    context: typer.Context,
    source: SourceArgument,
    values: Assignments = None,
    env_args: EnvArgs = None,
    columns: ColumnNames = None,
    hypotheses: Hypotheses = None,
    rivals: Rivals = None,
    random_hypotheses: RandomHypotheses = None,
    near_rivals: NearRivals = None,
    add_optimal: AddOptimal = False,
    seed: Seed = 0,
    as_json: AsJson = False,
    factors: Annotated[
        bool, typer.Option("--factors", help="Print JSON that also holds W and X.")
    ] = False,
    policy: Annotated[
        bool, typer.Option("--policy", help="Also show the optimal policy and values.")
    ] = False,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write those to a .csv, .tex or .md."),
    ] = None,
) -> None:
    """Solve an MDP exactly, and measure a class's Bellman rank.

    Takes H or discount, optionally start, and with a class epsilon and delta.

    \b
    For example:
      boundcalc inspect gym:FrozenLake-v1 H=10 --random-hypotheses 50
    """
    if output:  # before the work, which may be long
        boundcalc.Table.check(output)
    with progress_bar("Factorising") as progress:
        found = boundcalc.inspect(
            source, progress=progress, **setting(context, "H discount start epsilon delta")
        )
    if factors or as_json:
        print(json.dumps(found.to_json(with_factors=factors, with_policy=policy), indent=2))
    else:
        print(f"{found}\n\n{found.table()}" if policy else found)
    if output:
        found.table().save(output)
