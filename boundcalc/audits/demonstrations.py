"""Claims about probabilities, runs and identities of MDPs, each tested on one instance.

An instance can refute such a claim, and never proves it.
"""

from collections.abc import Callable
from dataclasses import replace
from decimal import ROUND_HALF_EVEN
from fractions import Fraction
from pathlib import Path
from typing import Literal

from flint import arb

from boundcalc.audits.claim_files import definitions
from boundcalc.compute.program import bound_on, decide
from boundcalc.expr.syntax import parse, parse_condition
from boundcalc.numeric import intervals
from boundcalc.numeric.binomial import exact_cdf
from boundcalc.numeric.digits import exact_text, short_text
from boundcalc.numeric.numbers import from_fmpq, to_fmpq, to_fraction
from boundcalc.prove.judgement import Judgement, Verdict
from boundcalc.statements.schema import Formula
from boundcalc.support.files import Schema, read_toml, validate
from boundcalc.support.precision import precision

VERIFIER = "the verifier"
_INSTANCES = 20


class Demonstration(Schema):
    id: str
    about: str
    by: Literal["binomial", "bandit", "gaussians", "verifier"]
    expect: Verdict
    instance: dict[str, Formula] = {}
    define: dict[str, Formula] = {}
    model: str = ""
    as_printed: bool = False

    def above(self, formula: str) -> Fraction:
        """The formula's value if that is rational, or else a little more."""
        return bound_on(parse(formula), definitions(self.instance | self.define))

    def holds(self, condition: str) -> bool:
        return decide(parse_condition(condition), definitions(self.instance | self.define))

    def outcome(self, refuted: bool, means: str, evidence: str) -> Judgement:
        instance = {name: to_fraction(value) for name, value in self.instance.items()}
        if refuted:
            return Judgement("refuted", means, evidence, instance)
        return Judgement("not refuted", means, evidence)


def read_demonstrations(path: Path) -> list[Demonstration]:
    """An entry that is `like` an earlier one takes over whatever it does not set itself."""
    tables = read_toml(path)
    for name, table in tables.items():
        base = tables.get(table.pop("like", None), {})
        define = base.get("define", {}) | table.get("define", {})
        tables[name] = {**base, **table, "define": define, "id": name}
    return [validate(Demonstration, table, path) for table in tables.values()]


def demonstrate(item: Demonstration, seed: int) -> Judgement:
    return _MEANS[item.by](item, seed)


def _binomial(item: Demonstration, seed: int) -> Judgement:
    """Is the mean of `m` draws, each `scale` with probability `p` and else 0, within `radius` of
    its expectation with probability 1 - `delta`?"""
    m, p, delta = int(item.above("m")), to_fmpq(item.above("p")), item.above("delta")
    first = max(0, int(item.above("ceil(m*(p - radius/scale))")))
    last = min(m, int(item.above("floor(m*(p + radius/scale))")))
    failure = 1 - from_fmpq(exact_cdf(last, m, p) - exact_cdf(first - 1, m, p))
    evidence = f"it fails with probability {_shown(failure)}, and δ = {exact_text(delta)}"
    return item.outcome(failure > delta, "exact probability", evidence)


def _bandit(item: Demonstration, seed: int) -> Judgement:
    """Is Algorithm 1 at `m`, `T` and `R` within `bound`, for Q* = (0, `best`) and one other
    hypothesis g = (`rival`, `best`)? The rewards are not random, so every run is the same."""
    import numpy as np

    from boundcalc.bilinear.runs.learner import bilin_ucb
    from boundcalc.bilinear.runs.simulator import Simulator
    from boundcalc.mdp.process import MDP
    from boundcalc.mdp.q_tables import ScaledQ, Tables

    best, rival = item.above("best"), item.above("rival")
    mdp = MDP.from_arrays([[[1], [1]]], [[0, best]], horizon=1, layout="SAS", start=0)
    tables = Tables([ScaledQ.optimal(mdp), ScaledQ.of([[[rival, best]]])])
    m, T = int(item.above("m")), int(item.above("T"))
    R = -item.above("-R")  # rounded down, which can only help to eliminate g
    rng = np.random.default_rng(seed)
    record = bilin_ucb(Simulator(mdp), tables, m=m, T=T, R=R, estimation="on-policy", rng=rng)
    value = max(mdp.policy_value(tables.policy(g)) for g in set(record.played))
    gap = mdp.optimal_value() - value
    evidence = (
        f"at T = {T} and R = {_shown(R)} the suboptimality is {_shown(gap)}, "
        f"and the bound {_shown(item.above('bound'))}"
    )
    return item.outcome(item.holds(f"{gap} > bound"), "a run of Algorithm 1", evidence)


def _gaussians(item: Demonstration, seed: int) -> Judgement:
    """Is the L1 distance of N(0, `sigma`²) and N(`Delta`, `sigma`²) in [`least`, `most`]?"""
    shift, least, most = (to_fmpq(item.above(f)) for f in ("Delta/sigma", "least", "most"))
    with precision(128):
        distance = 2 * (shift / arb(8).sqrt()).erf()
        refuted = distance < least or distance > most
        evidence = f"the distance is {_shown(intervals.upper(intervals.point(distance)))}"
    return item.outcome(refuted, "ball arithmetic", f"{evidence}, against {most}")


def _verifier(item: Demonstration, seed: int) -> Judgement:
    """Does the identity of `model` hold on generated instances, as in `boundcalc verify`?"""
    from boundcalc.bilinear.models.base import Model
    from boundcalc.bilinear.models.registry import instances
    from boundcalc.bilinear.theory.definition import Comparisons, Equation
    from boundcalc.bilinear.verifier.shrinking import search

    violations: list[Equation] = []

    def examine(instance: Model) -> Comparisons:
        result = instance.checked(item.as_printed)
        violations.extend(filter(None, [result.violation]))
        return replace(result, violation=None)  # shrinking it would take as long as the audit

    search(instances(item.model), examine, _INSTANCES, seed)
    if not violations:
        return Judgement("not refuted", VERIFIER, f"it holds on {_INSTANCES} generated instances")
    found = min(violations, key=lambda each: len(f"{each.left}{each.right}"))
    sides = {"left": to_fraction(found.left), "right": to_fraction(found.right)}
    evidence = f"the sides differ; `boundcalc verify {item.model} --as-printed` gives an instance"
    return Judgement("refuted", VERIFIER, evidence, sides)


def _shown(value: Fraction) -> str:
    return short_text(value, 3, ROUND_HALF_EVEN)


_MEANS: dict[str, Callable[[Demonstration, int], Judgement]] = {
    "binomial": _binomial,
    "bandit": _bandit,
    "gaussians": _gaussians,
    "verifier": _verifier,
}
