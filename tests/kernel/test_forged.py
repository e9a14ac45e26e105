"""Derivations that no search would make, offered as proofs of false claims."""

import inspect
from collections import Counter
from random import Random
from typing import get_args

import pytest

from boundcalc.expr.syntax import parse_condition
from boundcalc.kernel.claim import Claim, Derivation
from boundcalc.kernel.claim_goals import premises_of
from boundcalc.kernel.further_rules import WITH_LIMITS
from boundcalc.kernel.replay import decoded, encoded
from boundcalc.kernel.terms import InvalidError, Term
from tests.prove.unguarded import accepts

# Each fails at x = 1, y = 2 and n = 20, where the conditions hold.
FALSE = [
    ("x == 0", ""),
    ("x <= 0", "x >= 0"),
    ("x > 1", "1 <= x <= 2"),
    ("x^2 >= y", "0 <= x <= y"),
    ("x*y != 2", "x > 0"),
    ("ln(x) < x - 1", "x > 0"),
    ("sqrt(x + y) >= sqrt(x) + sqrt(y)", "x >= 0; y >= 0"),
    ("sum(1/k for k in 1..n) <= 3", "n >= 1"),
    ("sum(k*x for k in 1..n) <= n*x", "n >= 1; x >= 0"),
]
NAMES = ["x", "y", "n", "u", "u", "#1", "#2", "#0"]
WORDS = [*NAMES, ">", ">=", "==", "!=", "<", "ln", "exp", "ceil"]
SLIPS = InvalidError, LookupError, TypeError, ValueError, AttributeError, ArithmeticError


def as_claim(text, given):
    conditions = tuple(parse_condition(each) for each in given.split(";") if each)
    return Claim(parse_condition(text), conditions, frozenset("n"))


def polynomial(text, *atoms):
    """A term as data, in which t0, t1 and so on stand for the atoms."""
    return (text, "1", *atoms)


def term(text, *atoms):
    return ("term", *polynomial(text, *atoms))


def loop(binder, body, first, last):
    return ("sum", binder, body, first, last)


ONE, U = polynomial("1"), polynomial("t0", "u")


@pytest.mark.parametrize("binder", [polynomial("t0 + t1", "z", "u"), polynomial("t0*t1", "z", "u")])
def test_a_binder_cannot_hide_a_free_variable(binder):
    """The sum is u. If that were hidden, u could be named x + u, and then x = u − u = 0."""
    hidden = loop(binder, U, ONE, ONE)
    meaning, value = term("t0 + t1", "x", hidden), term("t0 - t1", "u", hidden)
    step = Derivation("let", ("u", meaning, term("t0", "x"), value))
    assert not accepts(as_claim("x == 0", ""), Derivation("claim", (), (step,)))


def test_a_binder_is_numbered_and_hides_its_name_in_the_body_alone():
    k = polynomial("t0", "#1")
    assert decoded(term("t0", loop(k, polynomial("t0*t1", "#1", "x"), ONE, ONE))).names == {"x"}
    assert decoded(term("t0", loop(k, k, ONE, k))).names == {"#1"}
    with pytest.raises(InvalidError):
        decoded(term("t0", loop(U, U, ONE, U)))


def test_a_sum_does_not_capture_a_variable_that_nothing_binds():
    [(_, goal)] = premises_of(as_claim("x >= 0", ""))
    stray = loop(polynomial("t0", "#2"), polynomial("t0", "#1"), ONE, polynomial("t0", "n"))
    with pytest.raises(InvalidError):
        WITH_LIMITS["have"](goal, decoded(term("t0", stray)), ">=")


class Forger:
    """It reads each rule's signature, so a new rule is tried without a change here."""

    def __init__(self, random):
        self.random, self.applied = random, Counter()

    def atom(self, depth):
        if depth == 0 or self.random.random() < 0.5:
            return self.random.choice(NAMES)
        if self.random.random() < 0.3:
            return (self.random.choice(["ln", "exp", "ceil"]), self.polynomial(depth - 1))
        first, last = (self.random.choice([ONE, ONE, self.polynomial(0)]) for _ in range(2))
        binder = self.random.choice([polynomial("t0", "#1"), self.polynomial(0)])
        return loop(binder, self.polynomial(depth - 1), first, last)

    def polynomial(self, depth):
        text = self.random.choice(["t0", "t0", "t0 + t1", "t0 - t1", "t0*t1", "0", "1", "t0 - 1"])
        return polynomial(text, self.atom(depth), self.atom(depth))

    def argument(self, kind, goal):
        if kind is str:
            return self.random.choice(WORDS)
        if kind is int:
            return self.random.choice([-1, 0, 1, 1, 2])
        if kind == tuple[int, ...]:
            return tuple(self.random.sample(range(3), self.random.choice([0, 0, 1, 2])))
        if kind is not Term:
            return tuple(self.argument(each, goal) for each in get_args(kind))
        near = [goal.term, *goal.context.facts, *(atom.term for atom in goal.term.atoms)]
        near += [bound.value for atom in goal.term.atoms for bound in goal.context.bounds(atom)]
        if self.random.random() < 0.6:
            return encoded(self.random.choice(near))
        return term(*self.random.choice([("0",), ("1",), ("t0", self.atom(2))]))

    def arguments(self, rule, goal):
        if rule == "let" and goal.term.names:  # random terms would seldom be each other's inverse
            x, shift = self.random.choice(sorted(goal.term.names)), self.atom(1)
            return "u", term("t0 + t1", x, shift), term("t0", x), term("t0 - t1", "u", shift)
        parameters = list(inspect.signature(WITH_LIMITS[rule]).parameters.values())[2:]
        return tuple(self.argument(each.annotation, goal) for each in parameters)

    def proof(self, goal, depth):
        """A derivation of the goal from random steps, if one turns up."""
        for _ in range(4 if depth else 0):
            rule = self.random.choice([*sorted(WITH_LIMITS), "let", "let"])
            data = self.arguments(rule, goal)
            try:
                premises = WITH_LIMITS[rule](goal, *map(decoded, data))
            except SLIPS:
                continue
            self.applied[rule] += 1
            if (below := self.proofs(premises, depth - 1)) is not None:
                return Derivation(rule, data, below)
        return None

    def proofs(self, premises, depth):
        found = []
        for goal in (goal for _, goal in premises if not goal.is_evident):
            if (step := self.proof(goal, depth)) is None:
                return None
            found.append(step)
        return tuple(found)


def test_no_random_derivation_proves_a_false_claim():
    forger = Forger(Random(0))
    for text, given in FALSE:
        premises = premises_of(as_claim(text, given))
        for _ in range(500 if text == "x == 0" else 100):
            assert forger.proofs(premises, 2) is None, text
    assert len(forger.applied) >= 10
    assert forger.applied.total() > 1000


def test_random_derivations_do_prove_a_true_claim():
    forger = Forger(Random(0))
    claim = as_claim("x^3 - 2*x + 2 >= 0", "x >= 1")
    found = next(filter(None, (forger.proofs(premises_of(claim), 2) for _ in range(2000))))
    assert accepts(claim, Derivation("claim", (), found))
