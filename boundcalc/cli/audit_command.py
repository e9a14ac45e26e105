"""The command that tests inequalities: audit."""

import sys
from typing import Any

import click

import boundcalc
from boundcalc import InputError
from boundcalc.cli import options
from boundcalc.cli.common import conclude, emit, progress_bar
from boundcalc.cli.options import Words

_UNDECIDED = 3  # the exit status


@click.command
@click.argument(
    "source",
    required=False,
    metavar="[FILE]",
    help="A draft (.tex), claims (.toml), or a part of the paper's audit, such as E10.",
)
@options.repeated("--claim", "claims", metavar='"A <= B"', help="An inequality, identity or chain.")
@options.repeated("--given", metavar='"X >= 1"', help="A condition on it; may be repeated.")
@options.repeated("--integer", metavar="NAME", help="A variable that is a whole number.")
@options.repeated("--large", metavar="K", help="With O(…): it need hold only from some K on.")
@options.repeated("--small", metavar="X", help="With O(…): only for a small enough X > 0.")
@options.flag("--proof", help="Show the steps of each proof.")
@options.text_or_latex("latex prints the proofs alone.")
@click.option("--best", metavar="C", help="Find the best provable value of this constant.")
@options.certificate
@click.option("--label", metavar="L", help="Of a draft, only this formula or theorem.")
@click.option("--output", "-o", "page", metavar="FILE.html", help="Write a draft's report.")
@click.option("--root", metavar="FOLDER", help="Let a draft input any file in this folder.")
@options.flag("--no-cache", "fresh", help="Check all of a draft anew, and keep nothing.")
@options.seed
@options.workers
@options.as_json
def audit(
    source: str | None,
    claims: Words,
    style: str,
    certificate: str | None,
    page: str | None,
    fresh: bool,
    as_json: bool,
    **as_they_are: Any,
) -> None:
    """Prove or refute inequalities: yours, or else the paper's.

    The exit status is 1 if a claim is refuted, and else 3 if one is not proved.
    For a draft, it is 1 if a link is refuted, and else 3 if one is suspect.

    \b
    For example:
      boundcalc audit --claim "ln(1 + x) <= x" --given "x > -1"
      boundcalc audit paper.tex -o report.html
    """
    if len(claims) > 1:
        raise InputError("--claim is given twice; write a chain, a <= b <= c, or a file of claims")
    is_draft = str(source).lower().endswith((".tex", ".ltx"))
    if is_draft and (certificate or style == "latex"):
        raise InputError("a draft has no certificate or --format; -o report.html shows its proofs")
    if page is not None:
        if not is_draft:
            raise InputError("-o writes the report of a draft; give its main .tex file")
        boundcalc.DraftAudit.check_path(page)
    with progress_bar("auditing") as progress:
        claim = claims[0] if claims else None
        result = boundcalc.audit(
            source, claim=claim, cache=not fresh, progress=progress, **as_they_are
        )
    if isinstance(result, boundcalc.DraftAudit):
        emit(result, as_json)
        if page is not None:
            result.save(page)
        sys.exit(0 if result.passed else 1 if result.is_refuted else _UNDECIDED)
    if style == "latex" and not as_json:
        print(result.to_latex())
    else:
        emit(result, as_json)
    conclude(result.certificate, certificate, result.passed or result.is_undecided)
    if result.is_undecided:
        sys.exit(_UNDECIDED)
