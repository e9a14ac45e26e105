"""The command inspect, and the arguments that give a user's own MDP and class."""

import json
from pathlib import Path
from typing import Any

import click

import boundcalc
from boundcalc import InputError
from boundcalc.cli import options
from boundcalc.cli.common import progress_bar
from boundcalc.cli.options import Words

# Each option has the name that the library's keyword has.
instance_options = options.together(
    click.argument("source", help="gym:ID, or a .csv, .tsv, .json or .npz file."),
    options.values,
    options.repeated(
        "--env-arg", "env_args", metavar="KEY=VALUE", help="An argument of the environment."
    ),
    click.option("--columns", metavar="A=B,…", help="A file's headings: state=from,next_state=to."),
    options.path("--hypotheses", help="A .json or .npz file with Q[g][h][s][a]."),
    options.repeated(
        "--rival", "rivals", metavar="SOURCE", help="Add this model's optimal Q to the class."
    ),
    options.whole("--random-hypotheses", help="Add N random Q tables, and f*."),
    options.whole("--near-rivals", help="Add N rivals made from the MDP, and f*."),
    options.flag("--add-optimal", help="Add f* if the class lacks it."),
    options.seed,
)


def setting(words: Words, known: str) -> dict[str, Any]:
    """The KEY=VALUE words, whose keys must be among `known`."""
    allowed = known.split()
    named = boundcalc.assignments(words)
    if "discount" in named and "discount" not in allowed:
        raise InputError("this needs a horizon, and takes no discount; give H")
    if "horizon" in named:
        raise InputError("the horizon is called H; give it as in H=20")
    try:
        return boundcalc.assignments(words, allowed)
    except InputError as unknown_name:
        raise InputError(f"{unknown_name}, and an environment's own go in --env-arg") from None


@click.command
@instance_options
@options.as_json
@options.flag("--factors", help="Print JSON that also holds W and X.")
@options.flag("--policy", help="Also show the optimal policy and values.")
@options.path("--output", "-o", help="Write those to a .csv, .tex or .md.")
def inspect(
    source: str,
    values: Words,
    as_json: bool,
    factors: bool,
    policy: bool,
    output: Path | None,
    **as_they_are: Any,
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
        given = setting(values, "H discount start epsilon delta")
        found = boundcalc.inspect(source, progress=progress, **given, **as_they_are)
    if factors or as_json:
        print(json.dumps(found.to_json(with_factors=factors, with_policy=policy), indent=2))
    else:
        print(f"{found}\n\n{found.table()}" if policy else found)
    if output:
        found.table().save(output)
