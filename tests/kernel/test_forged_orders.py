"""Proofs of orders and corollaries, each of which is sound but for one thing."""

import pytest

from boundcalc.expr.nodes import ONE
from boundcalc.expr.syntax import parse, parse_condition
from boundcalc.kernel.corollaries import Promise, ProofStep, replay_corollary
from boundcalc.kernel.order_rules import OrderChecker, Reason
from boundcalc.kernel.region import Region
from boundcalc.kernel.terms import InvalidError


def links(text):
    return parse_condition(text).links


def estimate(rule, *arguments):
    return OrderChecker(Region("x", links("x >= 1"))).estimate(Reason(rule, arguments))


@pytest.mark.parametrize("constant", [{"pi": parse("10^6")}, {"e": parse("1/1000")}])
def test_nothing_is_put_in_for_a_constant_of_a_lemma(constant):
    """With either value, Stirling's lower bound would say that 1! is over 500."""
    values = {"x": parse("x")}
    assert estimate("lemma", "factorial 3", values, 0, True).large == parse("factorial(x)")
    with pytest.raises(InvalidError):
        estimate("lemma", "factorial 3", values | constant, 0, True)


def test_the_index_of_a_sum_is_a_name():
    """An index that runs to 3 is at most 3. That does not make 2·x so."""

    def termwise(index):
        [link] = links(f"{index} <= 3")
        return estimate("termwise", parse(index), ONE, parse("3"), Reason("given", (link, False)))

    assert termwise("k").small == parse("sum(k for k in 1..3)")
    with pytest.raises(InvalidError):
        termwise("2*x")


def replay_critical(f, given, last_below):
    """That critical(k, f) ≤ 20, from a bound on k_, the last k that is below f."""
    needs = links(f"critical(k, {f}) <= 20")
    promise = Promise(frozenset("x"), frozenset(), links(given), "m", ONE, needs)
    [bound] = links(f"k_ <= {last_below}")
    replay_corollary(promise, [ProofStep(bound, Reason("evident", (bound.left, bound.right)))], [])


@pytest.mark.parametrize(
    ("f", "last_below"),
    [
        ("2 + sqrt(x)", 3),  # x may be negative
        ("10 + sqrt(5 - k)", 5),  # no k reaches this before it ceases to be defined
    ],
)
def test_a_critical_value_does_not_vouch_for_its_own_formula(f, last_below):
    replay_critical("2 + sqrt(x)", "0 <= x <= 1", 3)
    with pytest.raises(InvalidError):
        replay_critical(f, "x <= 1", last_below)
