"""From a claim to one of the three verdicts."""

from boundcalc.kernel import solver
from boundcalc.kernel.boxes import replay_boxes
from boundcalc.kernel.claim import Claim, Derivation
from boundcalc.kernel.domain import Domain
from boundcalc.kernel.further_rules import WITH_LIMITS, WITH_LIMITS_AND_Z3
from boundcalc.kernel.replay import replay
from boundcalc.kernel.rules import Rules
from boundcalc.kernel.terms import InvalidError
from boundcalc.kernel.typed.sequent_replay import replay_sequents
from boundcalc.kernel.typed_claim import TypedClaim, typed_claim
from boundcalc.output.text import counted
from boundcalc.prove.attempt import Attempt
from boundcalc.prove.exact_ties import failure_by_a_tie
from boundcalc.prove.judgement import Judgement
from boundcalc.prove.limit_wordings import LIMIT_WORDINGS
from boundcalc.prove.subdivision import cover
from boundcalc.prove.typed_attempt import TypedAttempt
from boundcalc.prove.typed_writing import facts_named, steps_of, written_sequents
from boundcalc.prove.writing import written, written_boxes
from boundcalc.refute.counterexamples import RANDOM_POINTS, Search
from boundcalc.refute.typed_search import TypedSearch

_FIRST_LOOK = 60
_FIRST_SHARE = 0.25  # of the work on a proof, before the search for a counterexample goes on
_Z3_SHARE = 0.25  # for a last attempt: a proof without z3 can be read, and trusts less

_WITHOUT_Z3 = "z3 might help to prove this; it comes with the extra [prove]"
_ON_TRUST = "the proof trusts z3 with a problem in polynomials"
_EMPTY = "it holds wherever its conditions do, but no such point was found: they may contradict"


def judge(claim: Claim, seed: int = 0, may_use_z3: bool = True) -> Judgement:
    if typed := typed_claim(claim):
        return _judge_typed(typed, seed)
    domain = Domain(claim)
    search, attempt = Search(domain, seed), Attempt(claim)
    search.scatter(_FIRST_LOOK)
    proof = None if search.refuted else attempt.run(_FIRST_SHARE)
    if not (proof and search.met_domain):
        search.slide()
        search.scatter(RANDOM_POINTS - _FIRST_LOOK)
    point = None if proof or search.refuted else search.plainest_undecided()
    if point is not None and (tie := failure_by_a_tie(domain.claim, point)):
        return Judgement("refuted", "search", tie, point, search.summary())
    if not proof:
        search.turn()
        search.descend()
    if not (proof or search.refuted or search.met_undefined):
        proof = attempt.run() or cover(domain, search.visit)
        if not (proof or search.refuted):
            proof = cover(domain, search.visit, by_taylor=True)
        if not (proof or search.refuted) and may_use_z3 and solver.is_installed():
            proof = Attempt(claim, with_z3=True).run(_Z3_SHARE)
    rules = WITH_LIMITS_AND_Z3 if may_use_z3 else WITH_LIMITS
    might_z3_help = may_use_z3 and not search.met_undefined and not solver.is_installed()
    advice = (_WITHOUT_Z3,) if might_z3_help else ()
    return _verdict(search, _checked(claim, proof, rules) if proof else None, advice)


def _judge_typed(claim: TypedClaim, seed: int) -> Judgement:
    search, attempt = TypedSearch(claim, seed), TypedAttempt(claim, seed)
    search.scatter(_FIRST_LOOK)
    proof = None if search.refuted or search.met_undefined else attempt.run(_FIRST_SHARE)
    if not (proof and search.met_domain):
        search.slide()
    if not (proof or search.refuted or search.met_undefined):
        proof = attempt.run()
    return _verdict(search, _by_sequents(claim, proof) if proof else None)


def _verdict(
    search: Search | TypedSearch, proved: Judgement | None, advice: tuple[str, ...] = ()
) -> Judgement:
    if search.refuted:
        values, failure = search.counterexample()
        return Judgement("refuted", "search", failure, values, search.summary())
    # Anything is true on an empty domain, so a proof counts only once a point of it is known.
    if proved and search.met_domain:
        return proved
    notes = (_EMPTY,) if proved else advice
    return Judgement("not refuted", "search", searched=search.summary(), notes=notes)


def _by_sequents(claim: TypedClaim, proof: Derivation) -> Judgement | None:
    try:
        defined, true = replay_sequents(claim, proof)
    except InvalidError:
        return None
    steps = steps_of([*true, *defined])
    cited = "; ".join(facts_named(steps))
    means = "cited facts" if cited else "exact algebra"
    if any(step.rule == "by_induction" for step in steps):
        means = "induction"
    notes = (f"the proof cites {cited}",) if cited else ()
    lines = written_sequents(defined, true)
    return Judgement("proved", means, proof=lines, derivation=proof, notes=notes)


def _checked(claim: Claim, proof: Derivation, rules: Rules) -> Judgement | None:
    try:
        if proof.rule == "boxes":
            return _by_boxes(claim, proof)
        return _by_steps(claim, proof, rules)
    except InvalidError:
        return None


def _by_boxes(claim: Claim, proof: Derivation) -> Judgement:
    replay_boxes(claim, proof)
    boxes = counted(proof.arguments.count(()), "box", "boxes")
    lines = written_boxes(Domain(claim).box, boxes)
    return Judgement("proved", "interval subdivision", boxes, proof=lines, derivation=proof)


def _by_steps(claim: Claim, proof: Derivation, allowed: Rules) -> Judgement:
    goals = replay(claim, proof, allowed)
    rules = {step.rule for goal in goals for step in goal.steps()}
    if rules & {"induction", "telescope"}:
        means = "induction"
    elif rules & {"monotone", "least_at", "concave", *LIMIT_WORDINGS}:
        means = "calculus"
    else:
        means = "exact algebra"
    return Judgement(
        "proved",
        f"{means} and z3" if "z3" in rules else means,
        proof=written(goals, claim),
        derivation=proof,
        notes=(_ON_TRUST,) if "z3" in rules else (),
    )
