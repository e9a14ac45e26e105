"""The `verify` command."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import click

import boundcalc
from boundcalc.cli import options
from boundcalc.cli.common import emit, progress_bar
from boundcalc.cli.options import Words


def _most(option: str, what: str) -> options.Decorator:
    return options.whole(option, help=f"The most {what} of an instance.")


@click.command
@click.argument(
    "models",
    nargs=-1,
    metavar="[FILE or MODEL]...",
    help="A FILE.toml of claims. Or models, by default all; a FILE.py is run as Python.",
)
@options.repeated("--claim", "claims", metavar='"A <= B"', help="A lemma about every MDP.")
@options.repeated("--given", metavar='"p in policies"', help="A condition on it; may be repeated.")
@options.repeated("--define", metavar='"g(h, s) = …"', help="A function for it; may be repeated.")
@options.flag("--discounted", help="The claim has gamma in place of H, and no h.")
@options.whole("--examples", help="Instances: 400 of a claim, 100 of a model.")
@options.seed
@options.flag("--as-printed", help="Use the paper's forms without their repairs.")
@options.path("--save", "--output", "-o", help="Write JSON for --replay, or a .tex.")
@options.path("--save-mdp", metavar="FILE.json", help="Write a counterexample's MDP, for inspect.")
@options.text_or_latex("latex prints the counterexamples alone.")
@options.path("--replay", help="Check saved counterexamples again.")
@_most("--horizon", "steps")
@_most("--states", "states")
@_most("--actions", "actions")
@_most("--hypotheses", "hypotheses")
@options.workers
@options.as_json
def verify(
    models: Words,
    claims: Words,
    define: Words,
    save: Path | None,
    save_mdp: Path | None,
    style: str,
    as_json: bool,
    **as_they_are: Any,
) -> None:
    """Test a lemma about MDPs, or a decomposition, exactly.

    \b
    For example:
      boundcalc verify --claim "J(p) <= J(optimal)" --given "p in policies"
      boundcalc verify linear-mdp --horizon 5 --states 10
      boundcalc verify mine.py --save found.json
      boundcalc verify mine.py --replay found.json
    """
    if len(claims) > 1:
        raise boundcalc.InputError("--claim is given twice; join them with and, or use a file")
    if save_mdp and save_mdp.suffix.lower() != ".json":  # before the work, which may be long
        raise boundcalc.InputError(f"cannot write {save_mdp}: an MDP is saved as a .json file")
    # What a user's own file prints must not mix with the result.
    with progress_bar("verifying") as progress, redirect_stdout(sys.stderr):
        result = boundcalc.verify(
            *models,
            claim=claims[0] if claims else None,
            define=boundcalc.assignments(define, example='"g(h, s)=V(p, h, s)^2"'),
            progress=progress,
            **as_they_are,
        )
    if style == "latex" and not as_json:
        print(result.to_latex())
        shown = result.exhibits()
        if any(not each.holds and name not in shown for name, each in result.items()):
            print(result, file=sys.stderr)  # no counterexample, and yet no pass
    else:
        emit(result, as_json)
    if save:  # after printing, so that a bad path does not lose the result
        result.save(save)
    if save_mdp:
        written = ", ".join(map(str, result.save_mdp(save_mdp)))
        print(f"Wrote {written}." if written else "There is no MDP to write.", file=sys.stderr)
    if not result.passed:
        sys.exit(1)
