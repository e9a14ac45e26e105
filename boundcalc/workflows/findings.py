"""What an audit returns."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from boundcalc.claims.claim import Outcome, Verdict
from boundcalc.exact.display import Displayed
from boundcalc.exact.errors import InputError, shorten, suggestion


@dataclass(frozen=True, repr=False, kw_only=True)
class Finding(Displayed, Outcome):
    """One claim and its verdict. A demonstration has an `about`, and no formula in `claim`."""

    id: str
    about: str
    source: str
    expected: Verdict | None
    claim: str | None = None
    given: tuple[str, ...] = ()
    integers: tuple[str, ...] = ()
    reals: tuple[str, ...] = ()
    definitions: tuple[str, ...] = ()
    section: str = ""  # the proof of the paper that it is a link of

    @property
    def passed(self) -> bool:
        return self.verdict == self.expected if self.expected else self.verdict != "refuted"

    def __str__(self) -> str:
        from boundcalc.render.audit import finding_text

        return finding_text(self)


@dataclass(frozen=True)
class Erratum:
    id: str
    where: str
    fault: str
    repair: str
    conclusion: Literal["survives", "repaired"]
    extraction: bool = False  # the fault may be the extraction's, and not the authors'
    reading: bool = False  # only reading shows the fault

    def is_checked_by(self, claim_id: str) -> bool:
        return claim_id.partition("-")[0] == self.id


@dataclass(frozen=True, repr=False)
class Audit(Displayed):
    claims: tuple[Finding, ...]
    errata: tuple[Erratum, ...] = ()
    whole_paper: bool = False

    @property
    def passed(self) -> bool:
        return all(finding.passed for finding in self.claims)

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
        from boundcalc.render.audit import audit_text

        return audit_text(self)
