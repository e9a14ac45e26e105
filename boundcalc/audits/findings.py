"""What an audit returns, and how it is shown."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from decimal import ROUND_HALF_EVEN
from fractions import Fraction
from itertools import groupby
from typing import Literal

from boundcalc.audits.claim_files import Stated
from boundcalc.coq.certificate import Certificate
from boundcalc.expr.printing import name_to_latex, to_latex
from boundcalc.expr.syntax import parse_condition
from boundcalc.numeric.digits import exact_text, short_text
from boundcalc.orders.order_verdicts import OrderJudgement
from boundcalc.output.display import Displayed, Recorded
from boundcalc.output.escape import latex, one_line
from boundcalc.output.text import counted, letter, wrap_items
from boundcalc.prove.best import NO_CONSTANT, Best
from boundcalc.prove.judgement import Verdict
from boundcalc.refute.coverage import Coverage, Witness
from boundcalc.refute.entry_names import gathered
from boundcalc.support.errors import InputError, shorten, suggestion


@dataclass(frozen=True, repr=False, kw_only=True)
class Finding(Displayed, OrderJudgement):
    """One claim and its verdict. A demonstration has an `about`, and no formula in `claim`."""

    id: str
    about: str
    source: str
    expected: Verdict | None
    claim: str | None = None
    given: tuple[str, ...] = ()
    integers: tuple[str, ...] = ()
    reals: tuple[str, ...] = ()
    sequences: tuple[str, ...] = ()
    vectors: tuple[str, ...] = ()
    matrices: tuple[str, ...] = ()
    definitions: tuple[str, ...] = ()
    method: str = ""  # whose formulas it uses, if its theorem has several
    section: str = ""  # the proof of the paper that it is a link of
    best: Best | None = None  # of a constant, which the claim is then judged with
    _stated: Stated | None = field(default=None, compare=False)

    @property
    def passed(self) -> bool:
        """Whether it has the verdict that was expected, which by default is "proved"."""
        return self.verdict == (self.expected or "proved")

    def __str__(self) -> str:
        return finding_text(self)

    def certificate(self) -> Certificate:
        """A Coq file that rechecks the counterexample, or the claim on its bounded domain."""
        return Audit((self,)).certificate()

    def to_latex(self) -> str:
        """Its proof as a `proof` of amsthm; or else a comment with the verdict."""
        if not self.proof or self.claim is None:
            return f"% {latex(self.id)}: {self.verdict}, so there is no proof"
        claim, *given = (f"${to_latex(parse_condition(t))}$" for t in (self.claim, *self.given))
        given += [f"${name_to_latex(name)}$ is whole" for name in self.integers]
        given += [latex(definition) for definition in self.definitions]
        lines = [
            r"\begin{proof}",
            rf"\sloppy We show that {claim}{', where ' + '; '.join(given) if given else ''}.",
            r"\begin{enumerate}",
            *(rf"\item[{line.number}.] {line.latex}" for line in self.proof),
        ]
        return "\n".join([*lines, r"\qedhere", r"\end{enumerate}", r"\end{proof}"])


@dataclass(frozen=True)
class Erratum(Recorded):
    id: str
    where: str
    fault: str
    repair: str
    conclusion: Literal["survives", "repaired"]
    extraction: bool = False  # the fault may be the extraction's, and not the authors'
    reading: bool = False  # only reading shows the fault

    @property
    def label(self) -> str:
        return f"{self.id}†" if self.extraction else self.id

    def is_checked_by(self, claim_id: str) -> bool:
        return claim_id.partition("-")[0] == self.id


@dataclass(frozen=True, repr=False)
class Audit(Displayed):
    claims: tuple[Finding, ...]
    errata: tuple[Erratum, ...] = ()
    whole_paper: bool = False
    with_proofs: bool = False

    json_keys = ("passed", "claims")

    @property
    def passed(self) -> bool:
        return all(finding.passed for finding in self.claims)

    @property
    def is_undecided(self) -> bool:
        """Whether it did not pass, and only because some claims are neither proved nor refuted."""
        return {finding.verdict for finding in self.claims if not finding.passed} == {"not refuted"}

    def checks(self, erratum: Erratum) -> list[Finding]:
        """The entry's own claim first, then its repair, then the rest."""
        found = (finding for finding in self.claims if erratum.is_checked_by(finding.id))
        return sorted(found, key=lambda f: (f.id != erratum.id, f.id != f"{erratum.id}-repaired"))

    def __iter__(self) -> Iterator[Finding]:
        return iter(self.claims)

    def __getitem__(self, claim_id: str) -> Finding:
        by_id = {finding.id: finding for finding in self.claims}
        if claim_id not in by_id:
            name = shorten(str(claim_id))
            raise InputError(f"this audit has no claim {name}{suggestion(name, by_id)}")
        return by_id[claim_id]

    def __str__(self) -> str:
        if self.whole_paper and not self.with_proofs:
            return _paper_text(self)
        blocks = [_erratum_text(erratum, []) for erratum in self.errata]
        shown = self.checks(self.errata[0]) if len(self.errata) == 1 else self.claims
        blocks += [finding_text(finding, self.with_proofs) for finding in shown]
        if len(self.claims) > 1:
            blocks.append(_tally(self))
        return "\n\n".join(blocks)

    def certificate(self) -> Certificate:
        """A Coq file that rechecks each counterexample, and each claim that bisection shows."""
        from boundcalc.audits.verdict_certificates import Judged, of_verdicts

        return of_verdicts(
            Judged(finding.id, finding.claim, finding._stated, finding, finding.best)
            for finding in self.claims
        )

    def to_latex(self) -> str:
        """The proofs, for a document that uses amsmath, amssymb and amsthm."""
        return "\n\n".join(finding.to_latex() for finding in self.claims)

    def to_json(self) -> dict[str, object]:
        errata = [
            erratum.to_json() | {"claims": [check.id for check in self.checks(erratum)]}
            for erratum in self.errata
        ]
        return super().to_json() | {"errata": errata}


PREFACE = (
    "The main results, Theorems 5.1 and 5.2, stand. What is checked is a machine extraction of "
    "one version of the preprint: a later version may differ, and a fault marked † may be the "
    "extraction's own."
)
CONCLUSIONS = {"survives": "survives as stated", "repaired": "survives with the repair"}
_VERDICTS: tuple[Verdict, ...] = ("proved", "not refuted", "refuted")


def finding_text(finding: Finding, with_proof: bool = False) -> str:
    """The verdict first, then the claim that it is about."""
    name = "" if finding.id == "claim" else f"{one_line(finding.id)}: "
    lines = [_paragraph(name + result_text(finding), rest="  ")]
    if finding.searched and finding.verdict == "not refuted":
        lines += _search_lines(finding.searched)
    if finding.searched and finding.searched.undefined_at is not None:
        lines.append(_paragraph(_undefined(finding.searched), "  undefined: ", " " * 13))
    if best := finding.best:
        values = ", ".join(point_items(best.counterexample))
        text = f"{best} at {values}" if values else str(best)
        lines.append(_paragraph(text, "  best:".ljust(13)))
    lines += (_paragraph(note, "  note:".ljust(13)) for note in finding.notes)
    kinds = [("real", finding.reals), ("integer", finding.integers)]
    kinds += [
        ("sequence", finding.sequences),
        ("vector", finding.vectors),
        ("matrix", finding.matrices),
    ]
    rows = {
        "instead": [f"{finding.nearest} is proved" if finding.nearest else ""],
        "about": [one_line(finding.about)],
        "source": [one_line(finding.source)],
        "claim": [finding.claim or ""],
        "method": [one_line(finding.method)],
        "for": [f"{kind} {', '.join(names)}" for kind, names in kinds if names],
        "given": finding.given,
        "where": finding.definitions,
    }
    for label, items in rows.items():
        start = f"  {label}:".ljust(13)
        if any(items):
            fits = max(map(len, items)) < 66
            lines.append(
                wrap_items(items, "; ", start) if fits else _paragraph("; ".join(items), start)
            )
    if with_proof and finding.proof:
        lines.append("  proof:")
        lines += (_paragraph(line.text, f"{line.number:5}. ") for line in finding.proof)
    return "\n".join(lines)


def point_items(point: Witness) -> list[str]:
    texts = {name: number_text(value) for name, value in point.items()}
    return [f"{letter(name)} = {text}" for name, text in gathered(texts)]


def number_text(value: Fraction) -> str:
    """Exact, and as short as it can be: 0.25, 1/3 or 1e-30."""
    full, short = exact_text(value), short_text(value, 40)
    return short if Fraction(short) == value and len(short) < len(full) else full


def result_text(finding: Finding) -> str:
    if finding.means == NO_CONSTANT:
        return finding.evidence
    values = ", ".join(point_items(finding.counterexample or {}))
    text: str = finding.verdict
    if finding.means != "search":
        text += (
            f" ({finding.means})" if finding.verdict == "not refuted" else f" by {finding.means}"
        )
    if values:
        text += f" at {values}"
    if finding.evidence:
        text += f": {finding.evidence}"
    return text + _surprise(finding)


def verdict_text(finding: Finding) -> str:
    return finding.verdict + _surprise(finding)


def _surprise(finding: Finding) -> str:
    return f" (UNEXPECTED: {finding.expected} was recorded)" if _is_surprise(finding) else ""


def _is_surprise(finding: Finding) -> bool:
    return finding.expected is not None and not finding.passed


def _search_lines(searched: Coverage) -> list[str]:
    total = searched.held + searched.undefined + searched.undecided
    if not total:
        return [_paragraph("no point was found that meets the conditions", "  searched:  ")]
    counts = f"it holds at {searched.held:,} of {total:,} points (seed {searched.seed})"
    if searched.undecided:
        counts += f"; {searched.undecided:,} could not be decided"
    ranges = (
        f"{letter(name)} from {_rough(low)} to {_rough(high)}"
        for name, (low, high) in searched.ranges.items()
    )
    lines = [_paragraph(f"{counts}. This is no proof.", "  searched:  ")]
    for name, sizes in searched.sizes.items():
        lines.append(_paragraph(f"only {letter(name)} = {', '.join(map(str, sizes))}", " " * 13))
    return lines + ([wrap_items(ranges, ", ", " " * 13)] if searched.ranges else [])


def _undefined(searched: Coverage) -> str:
    where = ", ".join(point_items(searched.undefined_at or {}))
    return f"at {counted(searched.undefined, 'point')}; at {where}, {searched.undefined_because}"


def _paragraph(text: str, first: str = "", rest: str | None = None) -> str:
    """Wrapped, but not beside the sign in "x = 1" or "2 <= 3", nor within short brackets."""
    pieces: list[str] = []
    for word in re.split(r"(?<![=<>]) (?![=<>]|!=)", text):
        if pieces and pieces[-1].count("(") > pieces[-1].count(")") and len(pieces[-1]) < 40:
            word = f"{pieces.pop()} {word}"
        pieces.append(word)
    return wrap_items(pieces, " ", first, rest)


def _rough(value: Fraction) -> str:
    return short_text(value, 2, ROUND_HALF_EVEN)


def _paper_text(audit: Audit) -> str:
    blocks = [_paragraph(f"Audit of Bilinear Classes (Du et al., 2021). {PREFACE}")]
    blocks += [_erratum_text(erratum, audit.checks(erratum)) for erratum in audit.errata]
    for section, links in groupby(audit.claims, lambda finding: finding.section):
        if section:
            blocks.append("\n".join([_paragraph(section), *map(_link_text, links)]))
    hint = "`boundcalc audit E10` or `boundcalc audit cor-5.2` shows the formulas."
    return "\n\n".join([*blocks, f"{_tally(audit)}\n{hint}"])


def _erratum_text(erratum: Erratum, checks: Iterable[Finding]) -> str:
    title = erratum.label.ljust(5)
    lines = [
        _paragraph(f"{erratum.where}: the conclusion {CONCLUSIONS[erratum.conclusion]}", title),
        _paragraph(
            erratum.fault + (" Only reading shows this." if erratum.reading else ""),
            "     Fault:  ",
        ),
        _paragraph(erratum.repair, "     Repair: "),
    ]
    lines += (_paragraph(f"{check.about}: {result_text(check)}", "     - ") for check in checks)
    return "\n".join(lines)


def _link_text(finding: Finding) -> str:
    text = f"{finding.about} [{finding.id}]{_surprise(finding)}"
    return _paragraph(text, f"  {finding.verdict:<13}")


def _tally(audit: Audit) -> str:
    counts = Counter(finding.verdict for finding in audit.claims)
    text = ", ".join(f"{counts[verdict]} {verdict}" for verdict in _VERDICTS if counts[verdict])
    if surprises := [finding.id for finding in audit.claims if _is_surprise(finding)]:
        text += f". Not as expected: {one_line(', '.join(surprises))}"
    elif all(finding.expected for finding in audit.claims):
        text += ", all as expected"
    return _paragraph(f"{len(audit.claims)} claims: {text}.")
