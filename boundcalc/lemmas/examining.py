"""One lemma's verdict: from a search, or from a saved scene."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from math import floor
from typing import Any

from flint import arb, fmpq

from boundcalc.expr.printing import to_text
from boundcalc.lemmas.climbing import LemmaSearch
from boundcalc.lemmas.comparisons import Relation
from boundcalc.lemmas.lemma import Lemma, SceneTrial
from boundcalc.lemmas.lemma_exhibit import failure_exhibit, obstacle_exhibit
from boundcalc.lemmas.lemma_files import LemmaSpec
from boundcalc.lemmas.lemma_results import LemmaCounterexample, LemmaResult, Tightness
from boundcalc.lemmas.saved_scenes import SavedScene
from boundcalc.lemmas.scene_source import SizeLimits
from boundcalc.numeric.numbers import from_fmpq
from boundcalc.support.precision import precision

_BITS = 256
_RATIO_GRID = 10**6


def searched(
    job: tuple[str, LemmaSpec], examples: int, seed: int, limits: SizeLimits
) -> LemmaResult:
    name, spec = job
    lemma = spec.lemma()
    with precision(_BITS):
        search = LemmaSearch(lemma, limits, seed)
        found = search.run(examples)
        tested = LemmaResult(
            id=name,
            spec=spec,
            verdict="passed",
            examples=search.drawn["holds"] + search.drawn["fails"],
            climbed=search.climbed,
            drawn=search.drawn.total(),
        )
        if found is not None:
            return _with_fault(tested, lemma, found)
    if search.source.strict_tie:
        return replace(tested, verdict="no evidence", notes=(_tie_note(search.source.strict_tie),))
    if search.source.telling < max(1, examples // 10):
        return replace(
            tested, verdict="no evidence", notes=(_why_no_evidence(search), *_notes(search))
        )
    ratios = search.source.ratios
    tightness = tuple(
        Tightness(to_text(relation.written), _rounded_down(ratios[relation]))
        for relation in lemma.claim.all
        if relation in ratios
    )
    return replace(tested, tightness=tightness, notes=tuple(_notes(search)))


def replayed(name: str, spec: LemmaSpec, saved: SavedScene) -> LemmaResult:
    lemma = spec.lemma()
    with precision(_BITS):
        world = lemma.world(saved.scene(lemma))
        tried = (
            lemma.tried(world)
            if lemma.meets_conditions(world)
            else SceneTrial(world.scene, "outside")
        )
        tested = LemmaResult(id=name, spec=spec, verdict="passed", examples=1)
        if tried.status in ("fails", "undefined"):
            return _with_fault(tested, lemma, tried)
    if reason := _why_untested(tried):
        return replace(tested, verdict="no evidence", examples=0, notes=(reason,))
    return tested


def _why_untested(tried: SceneTrial) -> str | None:
    advice = "so it tests nothing. Search again, without --replay."
    if tried.status == "outside":
        return f"The saved counterexample does not meet these conditions, {advice}"
    if tried.status == "undecided":
        return f"The claim is too large or cannot be decided in the saved counterexample, {advice}"
    if not tried.compared:
        return f"A range, an `if` or an `or` leaves the saved counterexample out, {advice}"
    return next((_tie_note(each.relation) for each in tried.compared if each.is_strict_tie), None)


def _tie_note(relation: Relation) -> str:
    return (
        f"In one MDP the sides of {to_text(relation.written)} were irrational and agreed to 30 "
        "places or more. If they are equal there, the claim is false."
    )


def _with_fault(tested: LemmaResult, lemma: Lemma, tried: SceneTrial) -> LemmaResult:
    if tried.obstacle is not None:
        shown = obstacle_exhibit(lemma, tried.scene, tried.obstacle)
        return replace(tested, verdict="undefined", undefined_at=shown)
    found = _counterexample(lemma, tested.spec, tried)
    return replace(tested, verdict="refuted", counterexample=found)


def _counterexample(lemma: Lemma, spec: LemmaSpec, tried: SceneTrial) -> LemmaCounterexample:
    failed = next(each for each in tried.compared if each.holds is False)
    return LemmaCounterexample(
        _plain(failed.left, failed.digits),
        failed.relation.written.kind,
        _plain(failed.right, failed.digits),
        {binder.parts[0].name: int(value) for binder, value in failed.bindings},
        failure_exhibit(lemma, tried.scene, failed),
        tried.scene,
        spec,
    )


def _plain(value: Any, digits: int) -> Fraction | str:
    return value.str(digits) if isinstance(value, arb) else from_fmpq(fmpq(value))


def _rounded_down(ratio: fmpq) -> Fraction:
    exact = from_fmpq(ratio)
    return Fraction(floor(exact * _RATIO_GRID), _RATIO_GRID)


def _notes(search: LemmaSearch) -> Iterator[str]:
    too_close = search.source.too_close
    if too_close:
        yield (
            f"In {too_close:,} of the random MDPs the sides were irrational and agreed to 30 "
            "places or more, which is not an exact comparison."
        )


def _why_no_evidence(search: LemmaSearch) -> str:
    drawn, source = search.search.counts, search.source
    if not source.shapes:
        text = "No size that is searched meets the conditions; see --horizon, --states, --actions."
        return text + (" Or name a discount, as in gamma == 0.95." if source.discounts else "")
    relation, telling = source.least_tested
    what = "the claim" if len(source.lemma.claim.all) == 1 else to_text(relation.written)
    text = (
        f"Of {drawn.total():,} random MDPs, only {telling:,} tested {what} with several "
        "states, actions and steps, which is too few."
    )
    if drawn["outside"]:
        text += f" {drawn['outside']:,} did not meet the conditions; try to make one a definition."
    if drawn["undecided"]:
        text += f" {drawn['undecided']:,} were too large, or could not be decided."
    return text
