"""Values that lie exactly on a boundary of the code."""

from fractions import Fraction
from itertools import count

import pytest
from flint import arb, fmpq

from boundcalc.compute.program import Program, bound_on, rounded
from boundcalc.expr.syntax import parse
from boundcalc.numeric.digits import Side


@pytest.mark.parametrize(("f", "least"), [("1", 1), ("2", 2), ("k/2 + 3", 6), ("4*sqrt(k)", 16)])
def test_critical_counts_equality_as_enough(f, least):
    assert Program({}, [parse(f"critical(k, {f})")]).run([], 128) == [(least, least)]


@pytest.mark.parametrize(
    ("f", "fails"),
    [
        ("100/k", lambda k: k * k < 100),
        ("1e6/k^2", lambda k: k**3 < 10**6),
        ("(0 if k == 37 else 500)", lambda k: k not in (37, 500)),
        ("abs(k - 20)*5 + 1", lambda k: k < abs(k - 20) * 5 + 1),
        ("(k - 300)^2", lambda k: k < (k - 300) ** 2),
        ("90 - 20*sqrt(k)", lambda k: k < 90 - 20 * k**0.5),
        ("min(5000, 40*abs(k - 77) + 70)", lambda k: k < min(5000, 40 * abs(k - 77) + 70)),
        ("(50 - k)*(50 - k)*1000", lambda k: k != 50),
    ],
)
def test_critical_is_the_least_though_its_formula_is_not_concave(f, fails):
    least = next(k for k in count(1) if not fails(k))
    assert Program({}, [parse(f"critical(k, {f})")]).run([], 128) == [(least, least)]


def test_a_value_too_small_to_write_keeps_its_sign():
    tail = (fmpq(0), arb(10) ** -30_000)
    assert rounded(tail, 5, Side.LOWER) == 0
    assert rounded(tail, 5, Side.UPPER) == Fraction(1, 10**20_000)


@pytest.mark.parametrize("argument", ["-1/e", "-exp(-1)", "-2/(2*e)"])
def test_the_lambert_function_at_its_branch_point(argument):
    # w·exp(w) = -1/e at w = -1.
    assert bound_on(parse(f"lambert_lower({argument})"), {}) == -1
