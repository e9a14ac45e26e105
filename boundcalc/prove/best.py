"""The best value of a constant in a claim: one that is proved, and one just past it that fails."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN
from fractions import Fraction
from itertools import pairwise
from math import e, log, pi, sqrt
from typing import Literal, NamedTuple

from boundcalc.expr.scope import Definition
from boundcalc.expr.syntax import parse
from boundcalc.kernel.claim import Claim
from boundcalc.numeric.digits import short_text
from boundcalc.output.display import Recorded
from boundcalc.prove.judge import judge
from boundcalc.prove.judgement import Judgement
from boundcalc.refute.coverage import Witness
from boundcalc.refute.searches import search_for
from boundcalc.support.errors import InputError

NO_CONSTANT = "search for a constant"  # the means of a judgement that none was found

_PROBES = "1 2 0.5 0 10 0.1 -1 1000 0.001 -10 1e6 -1000 1e12".split()
_HALVINGS = 30
_CLOSE = 2e-4
_MAX_PROOFS = 5
_IRRATIONALS = {
    **{"sqrt(2)": sqrt(2), "sqrt(3)": sqrt(3), "e": e, "1/e": 1 / e, "ln(2)": log(2)},
    **{"1/ln(2)": 1 / log(2), "(e - 1)": e - 1, "(e - 2)": e - 2, "(1 - 1/e)": 1 - 1 / e},
    **{"(1 + sqrt(2))": 1 + sqrt(2), "pi": pi, "1/pi": 1 / pi, "1/sqrt(e)": 1 / sqrt(e)},
}


@dataclass(frozen=True)
class Best(Recorded):
    """The claim is proved at `value`, and refuted at `fails_at`. Both are exact formulas."""

    name: str
    side: Literal["least", "greatest"]
    value: str
    fails_at: str
    counterexample: Witness

    def __str__(self) -> str:
        proved = f"{self.name} = {self.value} is the {self.side} value proved"
        return f"{proved}; {self.name} = {self.fails_at} is refuted"


def with_value(claim: Claim, name: str, value: str) -> Claim:
    return replace(claim, scope={**claim.scope, name: Definition(parse(value))})


def best_value(claim: Claim, name: str, seed: int) -> tuple[Best | None, Judgement]:
    """The best value, if one is proved, and the judgement of the claim there.

    Floats and quick searches find the place. Only certified verdicts are reported.
    """
    trials = _Trials(claim, name, seed)
    works = _probed(trials)
    changes = [(a, b) for a, b in pairwise(sorted(works, key=float)) if works[a] != works[b]]
    if not changes:
        return None, _without_a_threshold(trials, works)
    bad, good = _narrowed(trials, *sorted(changes[0], key=works.__getitem__))
    way = 1 if float(good) > float(bad) else -1
    candidates = dict(_candidates(float(bad), float(good), way))
    for value, size in list(candidates.items())[:_MAX_PROOFS]:
        with suppress(InputError):
            judgement = judge(with_value(claim, name, value), seed)
            if judgement.verdict == "proved":
                near = _text(size - way * (abs(size) or 1) * 5e-4, 4, -way)
                fails_at = bad if trials.failure(near) is None else near
                side: Literal["least", "greatest"] = "least" if way > 0 else "greatest"
                return Best(name, side, value, fails_at, trials.failure(fails_at) or {}), judgement
    return None, _none_found(name, f"{name} = {bad} is refuted, and nothing past it was proved")


class _Trials:
    """Quick searches for a counterexample, each at one value of the constant."""

    def __init__(self, claim: Claim, name: str, seed: int) -> None:
        self.claim, self.name, self.seed = claim, name, seed
        self._failures: dict[str, Witness | None] = {}

    def failure(self, value: str) -> Witness | None:
        if value not in self._failures:
            search = search_for(with_value(self.claim, self.name, value), self.seed)
            search.scatter(40)
            search.slide()
            if not search.met_domain:
                raise InputError(f"no point meets the conditions at {self.name} = {value}")
            self._failures[value] = search.counterexample()[0] if search.refuted else None
        return self._failures[value]


def _probed(trials: _Trials) -> dict[str, bool]:
    """Whether each of some values seems to work, until one does and another does not."""
    works: dict[str, bool] = {}
    for probe in _PROBES:
        with suppress(InputError):  # such as a division by this value
            works[probe] = trials.failure(probe) is None
        if set(works.values()) == {True, False}:
            break
    return works


def _narrowed(trials: _Trials, bad: str, good: str) -> tuple[str, str]:
    """A value that is refuted and one that seems to work, brought close by bisection."""
    with suppress(InputError):
        for _ in range(_HALVINGS):
            if abs(float(good) - float(bad)) <= max(_CLOSE * abs(float(good)), 1e-7):
                break
            middle = _text((float(good) + float(bad)) / 2, 6)
            if trials.failure(middle) is None:
                good = middle
            else:
                bad = middle
    return bad, good


def _without_a_threshold(trials: _Trials, works: dict[str, bool]) -> Judgement:
    """A counterexample at one value would not refute the claim that some value works."""
    name = trials.name
    if not works:
        return _none_found(name, "no value that was tried meets the conditions")
    span = f"from {min(works, key=float)} to {max(works, key=float)}"
    if not any(works.values()):
        return _none_found(name, f"each of {len(works)} values {span} is refuted")
    scope = {key: each for key, each in trials.claim.scope.items() if key != name}
    for_all = judge(replace(trials.claim, scope=scope), trials.seed)
    if for_all.verdict == "proved":
        return replace(for_all, notes=(*for_all.notes, f"every {name} works, so none is the best"))
    evidence = f"no best {name} was found: none of {len(works)} values {span} is refuted"
    return Judgement("not refuted", NO_CONSTANT, evidence)


def _none_found(name: str, why: str) -> Judgement:
    return Judgement("not refuted", NO_CONSTANT, f"no {name} was found to work: {why}")


def _candidates(bad: float, good: float, way: int) -> Iterator[tuple[str, float]]:
    """A closed form that may be the very threshold, then ever rounder numbers on its safe side."""
    for form in sorted(set(_closed_forms(bad, good, way)))[:2]:
        if len(form.text) < 16:
            yield form.text, form.size
    for digits, slack in ((4, 0), (2, 0.01), (1, 0.1), (1, 1)):
        text = _text(good + way * slack * abs(good), digits, way)
        yield text, float(text)


class _ClosedForm(NamedTuple):
    """These sort with the likeliest first."""

    is_far: bool
    complexity: int
    text: str
    size: float


def _closed_forms(bad: float, good: float, way: int) -> Iterator[_ClosedForm]:
    """Simple fractions, and their products with an irrational, near `good` and past `bad`."""
    for irrational, unit in {"": 1.0, **_IRRATIONALS}.items():
        for largest in (1, 4, 16) if irrational else (1, 4, 16, 64):
            ratio = Fraction(good / unit).limit_denominator(largest)
            size, height = float(ratio) * unit, abs(ratio.numerator) + ratio.denominator
            reach = (0.02 if height < 6 else 0.001) * abs(good) + 1e-6
            if (size - bad) * way <= 0 or abs(size - good) > reach or (irrational and not ratio):
                continue
            is_far = abs(size - good) > 2 * _CLOSE * abs(good)
            complexity = 3 * height if irrational else height
            yield _ClosedForm(is_far, complexity, _multiple(ratio, irrational), size)


def _multiple(ratio: Fraction, irrational: str) -> str:
    if not irrational:
        return str(ratio)
    top = irrational if ratio.numerator == 1 else f"{ratio.numerator}*{irrational}"
    return top if ratio.denominator == 1 else f"{top}/{ratio.denominator}"


def _text(value: float, digits: int, way: int = 0) -> str:
    rounding = {1: ROUND_CEILING, -1: ROUND_FLOOR, 0: ROUND_HALF_EVEN}[way]
    return short_text(Fraction(repr(value)), digits, rounding).replace(",", "")
