"""The rules that every proof by steps may use."""

from collections.abc import Callable, Mapping

from boundcalc.kernel import algebra_rules, calculus_rules, logic_rules, substitution_rules
from boundcalc.kernel.context import Premise

Rules = Mapping[str, Callable[..., list[Premise]]]


def by_name(*rules: Callable[..., list[Premise]]) -> Rules:
    return {rule.__name__: rule for rule in rules}


RULES = by_name(
    logic_rules.both_sides,
    logic_rules.one_side,
    logic_rules.cases,
    logic_rules.have,
    logic_rules.swap,
    logic_rules.in_order,
    logic_rules.known,
    algebra_rules.factor,
    algebra_rules.add,
    algebra_rules.compare_powers,
    algebra_rules.compare_logarithms,
    algebra_rules.compare_exponentials,
    algebra_rules.expand_about,
    algebra_rules.bernstein,
    algebra_rules.shift,
    substitution_rules.put,
    substitution_rules.let,
    calculus_rules.monotone,
    calculus_rules.least_at,
    calculus_rules.concave,
    calculus_rules.induction,
    calculus_rules.telescope,
)
