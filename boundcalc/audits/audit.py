"""The audit: of one claim, of a file of claims, or of the paper."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path

from boundcalc.audits.claim_files import ClaimSpec, Stated, lone_claim, read_claims
from boundcalc.audits.demonstrations import Demonstration, demonstrate, read_demonstrations
from boundcalc.audits.findings import Audit, Erratum, Finding
from boundcalc.audits.unknowns import unknowns_of
from boundcalc.drafts.draft_audit import audit_draft
from boundcalc.drafts.outcomes import DraftAudit
from boundcalc.expr.formula import FormulaText
from boundcalc.expr.lexing import canonical_name
from boundcalc.expr.printing import to_text
from boundcalc.expr.scope import Definition
from boundcalc.expr.symbolic_input import (
    as_text,
    as_texts,
    assumed_in,
    check_constants,
    one_or_many,
)
from boundcalc.expr.syntax import parse_condition
from boundcalc.kernel.claim import Claim
from boundcalc.orders.order_verdicts import judge_order, no_constant_works
from boundcalc.orders.stated_orders import is_an_order
from boundcalc.prove.best import best_value, with_value
from boundcalc.prove.judge import judge
from boundcalc.prove.judgement import Judgement
from boundcalc.statements.catalogue import PAPER, is_path
from boundcalc.support.errors import InputError, shorten, suggestion
from boundcalc.support.files import FilePath, read_toml, validate
from boundcalc.support.parallel import Progress, mapped
from boundcalc.tex.dollars import has_latex

FOLDER = PAPER / "claims"
PROOFS = (
    "lem-5.2",
    "lem-5.6",
    "lem-F.2",
    "lem-F.3",
    "thm-5.2",
    "cor-5.1",
    "cor-5.2",
    "cor-5.8",
    "cor-5.9",
    "elsewhere",
)
_CONSTANTS = {"e": "e = 2.718…", "pi": "pi = 3.141…"}  # shown, in case a variable was meant

Job = tuple[str, Stated | Demonstration]  # with the name of its proof, if it is the paper's


def audit(
    source: str | PathLike[str] | None = None,
    /,
    *,
    claim: str | None = None,
    given: str | Sequence[str] = (),
    integer: str | Sequence[str] = (),
    large: str | Sequence[str] = (),
    small: str | Sequence[str] = (),
    proof: bool = False,
    best: str | None = None,
    seed: int = 0,
    jobs: int = 1,
    progress: Progress | None = None,
    tex: str | None = None,
    label: str | None = None,
    root: FilePath | None = None,
    cache: bool = True,
) -> Audit | DraftAudit:
    """Give each claim one of the verdicts proved, refuted and not refuted, or check a draft.

    Args:
        source: A TOML file, a draft's main .tex file, or a part of the paper's audit such as E10
            or cor-5.2. With neither it nor `claim`, the whole paper is audited.
        claim: An inequality, identity or chain. It may use the formulas of `source`.
        given, integer: Its conditions, and its variables that are whole numbers.
        large, small: For a claim such as X <= O(Y), variables that it needs to be large or small
            enough. How much is enough is found, as the `burn_in`.
        proof: Whether the result shows each proof when it is printed. It holds them either way.
        best: A constant in the claims. Each is judged at the best value of it that can be proved.
        seed: Seeds the search for a counterexample.
        jobs, progress: Processes to work with; a function to call with (done, total).
        tex: The text of a draft, in place of its file. No file is then read.
        label: Of a draft, check only the formula, theorem or section that has this label.
        root: The folder outside which no file of a draft is read; by default, the main file's.
        cache: Whether a draft's links that have not changed keep their verdicts.

    Returns:
        Each claim's `verdict`, and its `counterexample` or `proof`, by its id. For a draft, a
        `DraftAudit`.

    Examples:
        >>> boundcalc.audit(claim="2^n >= n^2", given="n >= 1", integer="n")["claim"].verdict
        'refuted'
        >>> boundcalc.audit(claim="x*y <= C*(x^2 + y^2)", best="C")["claim"].best.value
        '1/2'
    """
    if type(seed) is not int or seed < 0:
        raise InputError(f"seed = {shorten(repr(seed))}, but it must be a whole number from 0 on")
    if tex is not None or str(source).lower().endswith((".tex", ".ltx")):
        if claim or integer or best or large or small or (tex is not None and source is not None):
            raise InputError(
                "a draft has its own claims, so it takes no claim, integer, best, large or small"
            )
        conditions = as_texts(given)
        draft = Path(source or "") if tex is None else tex
        return audit_draft(draft, conditions, label, root, cache, bool(proof), jobs, progress)
    if label is not None or root is not None:
        raise InputError("label and root are for a draft; give its main .tex file")
    if claim is None and (given or integer):
        raise InputError("given and integer describe a claim, and there is none; add --claim")
    if claim is None and (large or small):
        raise InputError("large and small describe a claim, and there is none; add --claim")
    errata: list[Erratum] = []
    work: list[Job]
    if claim is not None:
        formulas = [claim, *one_or_many(given)]
        assumed = assumed_in(formulas)
        claim, given = as_text(claim), [*as_texts(given), *assumed.conditions]
        integer = [*one_or_many(integer), *assumed.integers]
        for text in [claim, *given]:
            if not has_latex(text):
                parse_condition(str(text))  # its own message is plainer than the schema's
        keys = {"claim": claim, "given": given, "integer": integer, "large": large, "small": small}
        spec = validate(ClaimSpec, keys, "audit")
        lone = lone_claim(spec) if source is None else read_claims(Path(source), spec)[0]
        read = lone.claim()
        check_constants(formulas, {*read.declared, *read.scope})
        work = [("", lone)]
    elif source is not None and (not isinstance(source, str) or is_path(source)):
        work = [("", stated) for stated in read_claims(Path(source))]
    else:
        work, errata = _of_the_paper(None if source is None else str(source))
    if best is not None:
        best = canonical_name(str(best))
        _check_constant(best, [item for _, item in work if isinstance(item, Stated)])
    findings = mapped(partial(_examine, seed=seed, constant=best), work, jobs, progress)
    whole_paper = source is None and claim is None
    return Audit(tuple(findings), tuple(errata), whole_paper, with_proofs=bool(proof))


def read_errata() -> list[Erratum]:
    return [Erratum(name, **entry) for name, entry in read_toml(FOLDER / "errata.toml").items()]


def _of_the_paper(part: str | None) -> tuple[list[Job], list[Erratum]]:
    work: list[Job] = [
        (proof, stated) for proof in PROOFS for stated in read_claims(FOLDER / f"{proof}.toml")
    ]
    work += [("", each) for each in read_demonstrations(FOLDER / "demonstrations.toml")]
    errata = read_errata()
    if part is None:
        return work, errata
    for erratum in errata:
        if erratum.id.lower() == part.lower():
            return [job for job in work if erratum.is_checked_by(job[1].id)], [erratum]
    chosen = [job for job in work if part and part.lower() in (job[0].lower(), job[1].id.lower())]
    if not chosen:
        raise InputError(
            f"the audit has no part {shorten(part)}{suggestion(part, PROOFS)}; give a .toml file, "
            f"E1 to {errata[-1].id}, a proof such as cor-5.2, or an inequality after --claim"
        )
    return chosen, []


def _check_constant(name: str, claims: Sequence[Stated]) -> None:
    using = [claim for claim in map(Stated.claim, claims) if name in _numbers(claim)]
    if not using:
        known = sorted({each for stated in claims for each in _numbers(stated.claim())})
        raise InputError(f"best: no claim has a constant {shorten(name)}{suggestion(name, known)}")
    if any(map(is_an_order, using)):
        raise InputError(f"best: a claim with O, Ω or Θ has no best {name}; write its constant out")
    if any(name in unknowns_of(claim).integers for claim in using):
        raise InputError(f"best: {name} is a whole number, and only a real constant can be tuned")


def _numbers(claim: Claim) -> set[str]:
    """Its variables, and the names that it uses which are defined as plain numbers."""
    unknowns = unknowns_of(claim)
    defined = (name for name in claim.names if name in claim.scope)
    plain = (name for name in defined if not claim.scope[name].parameters)
    return {*unknowns.reals, *unknowns.integers, *plain}


def _examine(job: Job, seed: int, constant: str | None = None) -> Finding:
    proof, item = job
    if isinstance(item, Demonstration):
        outcome = demonstrate(item, seed)
        return Finding(
            **vars(outcome), id=item.id, about=item.about, source="", expected=item.expect
        )
    claim, best, expected = item.claim(), None, item.spec.expect
    judgement: Judgement
    if is_an_order(claim):
        judgement = judge_order(claim, item.spec.large, item.spec.small, partial(judge, seed=seed))
    elif constant and constant in _numbers(claim):
        hopeless = no_constant_works(claim, constant)
        best, judgement = (None, hopeless) if hopeless else best_value(claim, constant, seed)
        expected = None  # it was written of the claim as it stands
        if best:
            claim = with_value(claim, constant, best.value)
    else:
        # The paper's verdicts are on record, so they must not depend on what is installed.
        judgement = judge(claim, seed, may_use_z3=not proof)
    unknowns = unknowns_of(claim)
    variables = {name for names in unknowns for name in names}
    used = claim.names
    typed = {parse_condition(text): " ".join(text.split()) for text in item.spec.given}
    finding = Finding(
        **vars(judgement),
        best=best,
        id=item.id,
        about=item.spec.about,
        source=item.spec.source or item.file.source or item.file.title,
        expected=expected,
        claim=" ".join(item.spec.claim.split()),
        given=tuple(typed.get(each) or to_text(each) for each in claim.given),
        **unknowns._asdict(),
        definitions=(
            *(_written(name, claim.scope[name]) for name in claim.scope if name in used),
            *(
                text
                for name, text in _CONSTANTS.items()
                if name in used - {*variables, *claim.scope}
            ),
        ),
        method=item.method,
        section=item.file.title if proof else "",
        _stated=item,
    )
    if finding.vectors or finding.matrices:  # SymPy's symbols would commute
        return finding
    return _with_sympy_forms(finding, frozenset({*variables, *claim.scope}))


def _with_sympy_forms(finding: Finding, own: frozenset[str]) -> Finding:
    def formula(text: str | None) -> FormulaText | None:
        return None if text is None else FormulaText(text, own)

    def formulas(texts: Iterable[str]) -> tuple[FormulaText, ...]:
        return tuple(FormulaText(text, own) for text in texts)

    best, curve = finding.best, finding.curve
    if best:
        best = replace(best, value=FormulaText(best.value), fails_at=FormulaText(best.fails_at))
    return replace(
        finding,
        claim=formula(finding.claim),
        given=formulas(finding.given),
        best=best,
        constant=formula(finding.constant),
        lower_constant=formula(finding.lower_constant),
        logarithm=formula(finding.logarithm),
        burn_in=formula(finding.burn_in),
        inequalities=formulas(finding.inequalities),
        curve=curve and {name: FormulaText(text) for name, text in curve.items()},
        nearest=formula(finding.nearest),
    )


def _written(name: str, definition: Definition) -> str:
    parameters = f"({', '.join(definition.parameters)})" if definition.parameters else ""
    return f"{name}{parameters} = {to_text(definition.body)}"
