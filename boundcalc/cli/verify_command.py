"""The `verify` command."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

import boundcalc
from boundcalc.cli.common import AsJson, Cluster, Jobs, Seed, emit, progress_bar


def _most(what: str) -> Any:
    return typer.Option(metavar="N", help=f"The most {what} of an instance.", show_default=False)


def verify(
    models: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="FILE or MODEL",
            help="A FILE.toml of claims. Or models, by default all; a FILE.py is run as Python.",
            show_default=False,
        ),
    ] = None,
    claims: Annotated[
        list[str] | None,
        typer.Option("--claim", metavar='"A <= B"', help="A lemma about every MDP."),
    ] = None,
    given: Annotated[
        list[str] | None,
        typer.Option(metavar='"p in policies"', help="A condition on it; may be repeated."),
    ] = None,
    define: Annotated[
        list[str] | None,
        typer.Option(metavar='"g(h, s) = …"', help="A function for it; may be repeated."),
    ] = None,
    discounted: Annotated[
        bool, typer.Option("--discounted", help="The claim has gamma in place of H, and no h.")
    ] = False,
    examples: Annotated[
        int | None, typer.Option(metavar="N", help="Instances: 400 of a claim, 100 of a model.")
    ] = None,
    seed: Seed = 0,
    as_printed: Annotated[
        bool, typer.Option("--as-printed", help="Use the paper's forms without their repairs.")
    ] = False,
    save: Annotated[
        Path | None,
        typer.Option(
            "--save", "--output", "-o", metavar="FILE", help="Write JSON for --replay, or a .tex."
        ),
    ] = None,
    save_mdp: Annotated[
        Path | None,
        typer.Option(metavar="FILE.json", help="Write a counterexample's MDP, for inspect."),
    ] = None,
    style: Annotated[
        Literal["text", "latex"],
        typer.Option("--format", help="latex prints the counterexamples alone."),
    ] = "text",
    replay: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Check saved counterexamples again.")
    ] = None,
    horizon: Annotated[int | None, _most("steps")] = None,
    states: Annotated[int | None, _most("states")] = None,
    actions: Annotated[int | None, _most("actions")] = None,
    hypotheses: Annotated[int | None, _most("hypotheses")] = None,
    jobs: Jobs = 1,
    cluster: Cluster = None,
    as_json: AsJson = False,
) -> None:
    """Test a lemma about MDPs, or a decomposition, exactly.

    \b
    For example:
      boundcalc verify --claim "J(p) <= J(optimal)" --given "p in policies"
      boundcalc verify linear-mdp --horizon 5 --states 10
      boundcalc verify mine.py --save found.json
      boundcalc verify mine.py --replay found.json
    """
    if claims and len(claims) > 1:
        raise boundcalc.InputError("--claim is given twice; join them with and, or use a file")
    if save_mdp and save_mdp.suffix.lower() != ".json":  # before the work, which may be long
        raise boundcalc.InputError(f"cannot write {save_mdp}: an MDP is saved as a .json file")
    # What a user's own file prints must not mix with the result.
    with progress_bar("verifying") as progress, redirect_stdout(sys.stderr):
        result = boundcalc.verify(
            *models or (),
            claim=claims[0] if claims else None,
            given=given or (),
            define=boundcalc.assignments(define, example='"g(h, s)=V(p, h, s)^2"'),
            discounted=discounted,
            examples=examples,
            seed=seed,
            as_printed=as_printed,
            replay=replay,
            horizon=horizon,
            states=states,
            actions=actions,
            hypotheses=hypotheses,
            jobs=jobs,
            progress=progress,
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
        raise typer.Exit(1)
