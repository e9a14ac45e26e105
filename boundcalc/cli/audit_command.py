"""The command that tests inequalities: audit."""

from typing import Annotated, Literal

import typer

import boundcalc
from boundcalc import InputError
from boundcalc.cli.common import (
    AsJson,
    CertificateFile,
    Cluster,
    Jobs,
    Seed,
    conclude,
    emit,
    progress_bar,
)

_UNDECIDED = 3  # the exit status


def audit(
    source: Annotated[
        str | None,
        typer.Argument(
            metavar="FILE",
            help="A draft (.tex), claims (.toml), or a part of the paper's audit, such as E10.",
            show_default=False,
        ),
    ] = None,
    claims: Annotated[
        list[str] | None,
        typer.Option("--claim", metavar='"A <= B"', help="An inequality, identity or chain."),
    ] = None,
    given: Annotated[
        list[str] | None,
        typer.Option("--given", metavar='"X >= 1"', help="A condition on it; may be repeated."),
    ] = None,
    integer: Annotated[
        list[str] | None,
        typer.Option("--integer", metavar="NAME", help="A variable that is a whole number."),
    ] = None,
    large: Annotated[
        list[str] | None,
        typer.Option("--large", metavar="K", help="With O(…): it need hold only from some K on."),
    ] = None,
    small: Annotated[
        list[str] | None,
        typer.Option("--small", metavar="X", help="With O(…): only for a small enough X > 0."),
    ] = None,
    proof: Annotated[bool, typer.Option("--proof", help="Show the steps of each proof.")] = False,
    style: Annotated[
        Literal["text", "latex"], typer.Option("--format", help="latex prints the proofs alone.")
    ] = "text",
    best: Annotated[
        str | None,
        typer.Option("--best", metavar="C", help="Find the best provable value of this constant."),
    ] = None,
    certificate: CertificateFile = None,
    label: Annotated[
        str | None,
        typer.Option("--label", metavar="L", help="Of a draft, only this formula or theorem."),
    ] = None,
    page: Annotated[
        str | None,
        typer.Option("--output", "-o", metavar="FILE.html", help="Write a draft's report."),
    ] = None,
    root: Annotated[
        str | None,
        typer.Option("--root", metavar="FOLDER", help="Let a draft input any file in this folder."),
    ] = None,
    fresh: Annotated[
        bool, typer.Option("--no-cache", help="Check all of a draft anew, and keep nothing.")
    ] = False,
    seed: Seed = 0,
    jobs: Jobs = 1,
    cluster: Cluster = None,
    as_json: AsJson = False,
) -> None:
    """Prove or refute inequalities: yours, or else the paper's.

    The exit status is 1 if a claim is refuted, and else 3 if one is not proved.
    For a draft, it is 1 if a link is refuted, and else 3 if one is suspect.

    \b
    For example:
      boundcalc audit --claim "ln(1 + x) <= x" --given "x > -1"
      boundcalc audit paper.tex -o report.html
    """
    if claims and len(claims) > 1:
        raise InputError("--claim is given twice; write a chain, a <= b <= c, or a file of claims")
    is_draft = str(source).lower().endswith((".tex", ".ltx"))
    if is_draft and (certificate or style == "latex"):
        raise InputError("a draft has no certificate or --format; -o report.html shows its proofs")
    if page is not None:
        if not is_draft:
            raise InputError("-o writes the report of a draft; give its main .tex file")
        boundcalc.DraftAudit.check_path(page)
    with progress_bar("auditing") as progress:
        result = boundcalc.audit(
            source,
            claim=claims[0] if claims else None,
            given=given or (),
            integer=integer or (),
            large=large or (),
            small=small or (),
            proof=proof,
            best=best,
            seed=seed,
            jobs=jobs,
            progress=progress,
            label=label,
            root=root,
            cache=not fresh,
        )
    if isinstance(result, boundcalc.DraftAudit):
        emit(result, as_json)
        if page is not None:
            result.save(page)
        raise typer.Exit(0 if result.passed else 1 if result.is_refuted else _UNDECIDED)
    if style == "latex" and not as_json:
        print(result.to_latex())
    else:
        emit(result, as_json)
    conclude(result.certificate, certificate, result.passed or result.is_undecided)
    if result.is_undecided:
        raise typer.Exit(_UNDECIDED)
