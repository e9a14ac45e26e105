"""A form at random points, and before the prover. Balls decide a point, and the kernel a proof."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from flint import arb, fmpq

from boundcalc.drafts.conventions import usual_range
from boundcalc.drafts.forms import is_quantity, latex_of, quantities_in
from boundcalc.drafts.scalar_forms import STATED, FormGround, ScalarForm
from boundcalc.expr.nodes import Node
from boundcalc.kernel.claim import Claim
from boundcalc.kernel.domain import Domain, Point
from boundcalc.kernel.replay import replay
from boundcalc.kernel.terms import InvalidError
from boundcalc.numeric.digits import exact_text
from boundcalc.prove.attempt import Attempt
from boundcalc.prove.writing import written
from boundcalc.refute.counterexamples import Search
from boundcalc.refute.points import Evaluator, Reading
from boundcalc.refute.sampling import Sampler
from boundcalc.support.errors import BoundcalcError

QUICK, THOROUGH = 30, 200  # points
_DRAWS, _MOST_WORK = 300, 100_000
_EFFORT = 0.15  # of what `audit` spends on a claim of its own


class Sampled(NamedTuple):
    met: int  # points of the domain
    failures: list[Point]

    @property
    def holds(self) -> bool:
        return self.met > 0 and not self.failures


class LinkProof(NamedTuple):
    form: ScalarForm  # with the grounds that were used
    lines: tuple[str, ...]

    @property
    def assumes(self) -> tuple[str, ...]:
        return assumptions(self.form)


def _points(claim: Claim) -> Iterator[tuple[Point, Reading]]:
    """Of the domain. A claim that is past the product's limits has none."""
    with suppress(BoundcalcError, ArithmeticError):
        domain = Domain(claim)
        sampler, evaluator = Sampler(domain, 0), Evaluator(domain, ties=0)
        for _ in range(_DRAWS if domain.variables else 1):
            reading = evaluator.read(point := sampler.fresh())
            if reading.status not in ("outside", "undefined"):
                yield point, reading
            if evaluator.work > _MOST_WORK:
                return


def sampled(claim: Claim, points: int = QUICK, enough: int = 1) -> Sampled:
    """It stops at `enough` failures."""
    met, failures = 0, []
    for point, reading in _points(claim):
        met += 1
        failures += [point] if reading.status == "fails" else []
        if met >= points or len(failures) >= enough:
            break
    return Sampled(met, failures)


def is_snug(claim: Claim, share: float) -> bool:
    """Whether its sides somewhere differ by no more than this share of the smaller."""
    for _, reading in _points(claim):
        for sides in reading.sides:
            gap, left, right = (abs(arb(value[0]).mid()) for value in sides)
            if gap <= share * left and gap <= share * right and left > 0:
                return True
    return False


def holds_at(claim: Claim, points: Sequence[Point], changes: Mapping[str, fmpq]) -> bool:
    evaluator = Evaluator(Domain(claim), ties=0)
    return all(evaluator.read({**point, **changes}).status == "holds" for point in points)


def counterexample(form: ScalarForm, claim: Claim, point: Point) -> tuple[dict[str, str], str]:
    """A plainer point at which it fails than this one, by LaTeX names, and how it fails there."""
    search = Search(Domain(claim), 0)
    search.visit(point)
    values, failure = search.counterexample()
    shown = {latex_of(q): values[name] for q, name in form.names.items() if name in values}
    return {latex: exact_text(value) for latex, value in shown.items()}, failure


def consistent(form: ScalarForm) -> tuple[ScalarForm, Sampled]:
    """The form on grounds that some point meets, and how it fares there.

    The text may overrule a convention. A hypothesis may also be out of a random point's reach.
    """
    stated = form.bounded_by(STATED)

    def is_overruled(ground: FormGround) -> bool:
        return ground.kind == "usual" and not stated.isdisjoint(quantities_in(ground.condition))

    choices = [form.grounds, tuple(each for each in form.grounds if not is_overruled(each))]
    choices.append(tuple(each for each in form.grounds if each.kind != "hypothesis"))
    for grounds in dict.fromkeys(choices):
        chosen = replace(form, grounds=grounds)
        if (outcome := sampled(chosen.claim())).met:
            break
    return chosen, outcome


def proof_of(form: ScalarForm) -> LinkProof | None:
    """On as few of its grounds as the points allow, or else on all."""
    fewest = form
    keep = form.bounded_by(["defined"])  # n ≥ 1 says more to a reader than √n ≠ 0
    for kind in ("hypothesis", "usual", "given"):
        for ground in reversed([each for each in form.grounds if each.kind == kind]):
            is_kept = (
                kind == "usual"
                and ground.condition.kind != "<"
                and ground.condition.parts[0] in keep
            )
            fewer = replace(form, grounds=tuple(each for each in fewest.grounds if each != ground))
            if not is_kept and sampled(fewer.claim()).holds:
                fewest = fewer
    unstated = replace(
        form, grounds=tuple(g for g in form.grounds if g.kind not in STATED or g in fewest.grounds)
    )
    bearing = {*form.variables, *unstated.bounded_by(STATED)}
    unstated = replace(
        form,
        grounds=tuple(
            g
            for g in unstated.grounds
            if bearing.issuperset(quantities_in(g.condition)) or g.kind == "defined"
        ),
    )
    for chosen in dict.fromkeys([fewest, unstated, form]):
        claim = chosen.claim()
        with suppress(InvalidError, BoundcalcError):
            if derivation := Attempt(claim).run(_EFFORT):
                lines = written(replay(claim, derivation), claim)
                return LinkProof(chosen, tuple(f"{line.number}. {line.text}" for line in lines))
    return None


def assumptions(form: ScalarForm) -> tuple[str, ...]:
    listed = [each.condition for each in form.grounds if each.kind in (*STATED, "usual")]
    sentences = [f"${latex_of(each)}$" for each in listed]
    sentences += [f"${latex}$ is a whole number" for latex in sorted(map(latex_of, form.whole))]
    for condition, kind in form.grounds:
        if kind == "defined" and not _is_plainly_positive(condition.parts[0], listed):
            is_short = is_quantity(condition.parts[0])
            sentences.append(f"${latex_of(condition)}$" if is_short else "both sides are defined")
    return tuple(dict.fromkeys([*sentences, *form.definitions, *form.assumes]))


def _is_plainly_positive(value: Node, listed: Sequence[Node]) -> bool:
    if is_quantity(value):
        return next(usual_range(value, value), None) in listed
    if value.kind in ("+", "*", "^"):
        parts = value.parts[:1] if value.kind == "^" else value.parts
        return all(_is_plainly_positive(part, listed) for part in parts)
    return value.is_number and value.value > 0
