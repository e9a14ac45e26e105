"""Steps of real proofs: their verdicts, and that the checker lets no false neighbour past."""

import json
import re
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import product
from random import Random

import pytest

from boundcalc import InputError
from boundcalc.expr.functions import FUNCTIONS
from boundcalc.kernel.claim_goals import premises_of
from boundcalc.kernel.domain import Domain
from boundcalc.kernel.further_rules import WITH_LIMITS
from boundcalc.kernel.replay import decoded, encoded, replay
from boundcalc.kernel.terms import Term
from boundcalc.prove.judge import judge
from boundcalc.refute.counterexamples import Search
from tests.kernel.meaning import truths
from tests.prove.known import FALSE, KNOWN, TRUE, as_claim, fails_at, holds
from tests.prove.unguarded import accepts, proves


@cache
def judged(name):
    return judge(as_claim(KNOWN[name]), may_use_z3=False)


def test_the_false_ones_are_refuted():
    assert len(FALSE) > 40
    assert [name for name in FALSE if judged(name).verdict != "refuted"] == []
    assert [name for name in FALSE if not fails_at(KNOWN[name], judged(name).counterexample)] == []


def neighbour(entry, random):
    """With a condition less, a relation made strict, or a number moved a little."""
    texts = [entry["claim"], *entry["given"]]
    place = random.choice([0, random.randrange(len(texts))])
    numbers = list(re.finditer(r"(?<![\w.^])\d+(\.\d+)?(?![\w.])", text := texts[place]))
    if numbers and random.random() < 0.7:
        found = random.choice(numbers)
        moved = Fraction(found[0]) + random.choice([-1, 1]) * Fraction(1, random.choice([2, 50]))
        texts[place] = f"{text[: found.start()]}({moved}){text[found.end() :]}"
    else:
        texts[place] = "" if place else re.sub("(?<=[<>])=", "", text)
    return {**entry, "claim": texts[0], "given": list(filter(None, texts[1:]))}


def is_false(entry):
    with suppress(InputError):
        search = Search(Domain(as_claim(entry)), 0)
        search.scatter(40)
        return search.refuted and fails_at(entry, search.counterexample()[0])
    return False


def changed(step, random):
    """With one step left out, given another rule, or given another argument."""
    place = random.randrange(len(step.proofs)) if step.proofs else None
    if place is not None and (step.rule == "claim" or random.random() < 0.6):
        below = step.proofs[place]
        new = below.proofs[-1:] if random.random() < 0.2 else (changed(below, random),)
        return step._replace(proofs=(*step.proofs[:place], *new, *step.proofs[place + 1 :]))
    if not step.arguments or random.random() < 0.1:
        return step._replace(rule=random.choice(sorted(set(WITH_LIMITS) - {step.rule})))
    arguments = list(map(decoded, step.arguments))
    old = arguments[place := random.randrange(len(arguments))]
    if isinstance(old, tuple):
        arguments[place] = old[1:] if old else (0,)
    elif isinstance(old, Term | int):
        arguments[place] = random.choice([old + 1, old - 1, old * -2 - 1])
    else:
        arguments[place] = {">": ">=", ">=": ">", "ln": "exp"}.get(old, "other")
    return step._replace(arguments=encoded(tuple(arguments)))


def test_mpmath_finds_where_a_goal_fails():
    entry = {"claim": "ln(x) < x - 1", "given": ["x > 0"], "integer": []}
    [(_, goal)] = premises_of(as_claim(entry))
    assert {point["x"] for point, is_true in truths(goal, Random(0), 100) if not is_true} == {1}


@pytest.mark.parametrize("part", range(4))
@pytest.mark.long
def test_the_true_ones_are_proved_and_nothing_near_them_that_is_false(part):
    random, false_ones, rejected, mutants = Random(part), 0, 0, 0
    points, tested = Random(0), 0
    for name in TRUE[part::4]:
        claim, proof = as_claim(KNOWN[name]), judged(name).derivation
        assert judged(name).verdict == "proved", name
        assert accepts(claim, json.loads(json.dumps(proof))), name
        has_steps = proof.rule == "claim" and proof.proofs
        others = [changed(proof, random) for _ in range(3 if has_steps else 0)]

        for entry in filter(is_false, (neighbour(KNOWN[name], random) for _ in range(2))):
            false_ones += 1
            assert not proves(as_claim(entry)), entry
            assert not any(accepts(as_claim(entry), each) for each in (proof, *others)), entry

        for other in others:
            mutants += 1
            if not accepts(claim, other):
                rejected += 1
                continue
            # A change may leave a proof, and then all that it says must be true.
            steps = [step for top in replay(claim, other, WITH_LIMITS) for step in top.steps()]
            for goal in dict.fromkeys(step.goal for step in steps):
                for point, is_true in truths(goal, points, tries=20):
                    tested += 1
                    assert is_true, (name, other, point)
    assert tested > 100
    assert false_ones > 15
    assert rejected > 0.75 * mutants > 30


@pytest.mark.parametrize("name", [name for name, each in FUNCTIONS.items() if each.facts])
def test_the_facts_that_the_checker_trusts(name):
    record = FUNCTIONS[name]
    grid = "-7 -0.9 -0.36 -0.01 0 0.001 0.5 1 1.001 1.25 1.5 2 2.7 3 9.5 10".split()
    points = product(map(Fraction, grid), repeat=len(record.parameters))
    points = [dict(zip(record.parameters, each, strict=True)) for each in points]
    for condition, fact in record.facts:
        needs = [each for each in (record.domain, condition) if each]
        inside = [point for point in points if all(holds(each, point) for each in needs)]
        assert inside
        assert [point for point in inside if not holds(fact, point)] == [], fact
