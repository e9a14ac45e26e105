"""What a user does with a formula in SymPy. The expected values are worked out in `math`."""

import math
import pickle
from statistics import NormalDist

import numpy as np
import pytest
import sympy

import boundcalc
from boundcalc.compute.program import bound_on
from boundcalc.expr.formula import Formula
from boundcalc.expr.scope import Definition
from boundcalc.expr.syntax import parse
from boundcalc.expr.to_sympy import from_sympy

x, n = sympy.symbols("x n")
AT = {x: sympy.Rational(3, 10), n: 4}
CASES = {
    "sqrt(ln(1/x)/n) + e^x + pi": math.sqrt(math.log(1 / 0.3) / 4) + math.exp(0.3) + math.pi,
    "ceil(log2(n + 1)) + floor(x) + abs(-x) + min(x, n) + max(1, x, n)": 3 + 0.3 + 0.3 + 4,
    "sum(x^k for k in 1..n)": 0.3 + 0.09 + 0.027 + 0.0081,
    "prod(k for k in 1..n) + factorial(n) + binomial(n, 2) + gamma(n)": 24 + 24 + 6 + 6,
    "max(k*(5 - k) for k in 1..n)": 6,
    "sum(1 for j in 1..max(k*(5 - k) for k in 1..n))": 6,
    "sum(g*x for g in [1, 2] if g > 1) + len([1, 2]) + [5, 6, 7, 8][n]": 0.6 + 2 + 8,
    "x if n > 4 or x > 1 else 2*x": 0.6,
    "kl(x, 1/2)": 0.3 * math.log(0.6) + 0.7 * math.log(1.4),
    "normal_cdf(x) + erfc(x)": (1 + math.erf(0.3 / math.sqrt(2))) / 2 + math.erfc(0.3),
    "critical(k, n*ln(1 + k))": next(k for k in range(1, 99) if k >= 4 * math.log(1 + k)),
}


@pytest.mark.parametrize("text", CASES)
def test_subs_and_lambdify_give_the_value(text):
    expression = Formula(parse(text)).to_sympy()
    assert float(expression.subs(AT).doit()) == pytest.approx(CASES[text])
    assert sympy.lambdify([x, n], expression, "mpmath")(0.3, 4) == pytest.approx(CASES[text])


@pytest.mark.parametrize("text", [text for text in CASES if "[5" not in text])
def test_an_expression_reads_back(text):
    scope = {"x": Definition(parse("3/10")), "n": Definition(parse("4"))}
    back = from_sympy(Formula(parse(text)).to_sympy())
    assert float(bound_on(back, scope)) == pytest.approx(CASES[text])


def test_the_functions_that_sympy_spells_otherwise():
    def value(text):
        return float(Formula(parse(text)).to_sympy().evalf())

    assert value("binomial_cdf(1, 3, 1/2)") == pytest.approx(4 / 8)
    assert value("lambert_lower(-2*exp(-2))") == pytest.approx(-2)
    assert value("normal_quantile(0.975)") == pytest.approx(1.959964)


def test_diff():
    assert sympy.diff(Formula(parse("x*ln(x)")), x) == sympy.log(x) + 1


def test_a_name_of_ones_own_stays_a_symbol():
    assert Formula(parse("e"), own=frozenset("e")).to_sympy() == sympy.Symbol("e")


def test_a_result_computes():
    lemma = boundcalc.dominance(a="d*H^2", alpha=1).lemma
    assert float(lemma.subs({"d": 1, "H": 10, "b": 1})) == pytest.approx(200 * math.log(200))


def test_an_expression_may_be_a_value():
    results = boundcalc.samples("lem-F.1", epsilon=1, delta=2 / sympy.exp(2), B=n + 2, n=4)
    assert results["solved"].m == 2 * 6**2 * 2  # 2B²·ln(2/δ)/ε²


@pytest.mark.parametrize("modules", ["mpmath", "scipy"])
def test_a_binomial_tail_lambdifies_and_reads_back(modules):
    expected = sum(math.comb(7, k) * 0.3**k * 0.7 ** (7 - k) for k in range(3))
    tail = Formula(parse("binomial_cdf(2, n, x)")).to_sympy()
    assert float(sympy.lambdify([x, n], tail, modules)(0.3, 7)) == pytest.approx(expected)
    assert float(boundcalc.evaluate(tail, x=0.3, n=7).upper["value"]) == pytest.approx(expected)


def test_a_normal_quantile_reads_back():
    quantile = Formula(parse("normal_quantile(x)")).to_sympy()
    found = boundcalc.evaluate(quantile, x=0.975).upper["value"]
    assert float(found) == pytest.approx(NormalDist().inv_cdf(0.975))


@pytest.mark.parametrize("modules", ["math", "mpmath", "numpy"])
@pytest.mark.parametrize("last", [0, 1, 2, 3, 5])
def test_a_range_past_its_start_is_empty_in_sympy_too(last, modules):
    both = Formula(parse("sum(k^2 for k in 3..n) + prod(k + 1 for k in 3..n)")).to_sympy()
    expected = sum(k**2 for k in range(3, last + 1)) + math.prod(range(4, last + 2))
    assert both.subs(n, last).doit() == expected
    assert sympy.lambdify(n, both, modules)(last) == expected


def test_a_product_lambdifies_entry_by_entry():
    product = sympy.lambdify(x, Formula(parse("prod(x + k for k in 1..2)")).to_sympy(), "numpy")
    assert list(product(np.array([0, 1]))) == [1 * 2, 2 * 3]


def test_a_sum_that_sympy_runs_backwards_is_refused():
    with pytest.raises(boundcalc.InputError, match="runs backwards"):
        boundcalc.evaluate(sympy.Sum(x, (x, 5, 2)))


@pytest.mark.parametrize("name", ["pi", "e", "π"])
def test_a_symbol_is_never_taken_for_a_constant(name):
    with pytest.raises(boundcalc.InputError, match="read as the constant"):
        boundcalc.audit(claim=sympy.Symbol(name) > 2)
    with pytest.raises(boundcalc.InputError, match="read as the constant"):
        boundcalc.evaluate(Formula(parse(name), own=frozenset({"pi", "e"})))


def test_a_constant_is_never_taken_for_a_symbol(theorem):
    mine = theorem('symbols = {pi = "", x = ""}\noutputs = ["y"]\ndefine.y = "pi*x"')
    for ask in (
        lambda: boundcalc.evaluate(sympy.pi * x, x=1, pi=0.5),
        lambda: boundcalc.evaluate(mine, x=sympy.pi, pi=0.5),
        lambda: boundcalc.table(mine, x=[1, sympy.pi], pi=0.5),
        lambda: boundcalc.solve(mine, least="x", such_that=x >= sympy.pi, pi=0.5),
        lambda: boundcalc.audit(mine, claim=x**2 + sympy.pi > 0),
    ):
        with pytest.raises(boundcalc.InputError, match="also a symbol here"):
            ask()


def test_what_sympy_assumes_is_followed_or_refused():
    k, y = sympy.Symbol("k", integer=True), sympy.Symbol("y", positive=True)
    assert boundcalc.audit(claim=n**2 >= n, given=n > 0)["claim"].verdict == "refuted"
    assert boundcalc.audit(claim=k**2 >= k, given=k > 0)["claim"].verdict == "proved"
    assert boundcalc.audit(claim=y + 1 / y >= 2)["claim"].verdict == "proved"
    assert boundcalc.solve(least="k", such_that=k**2 >= 10)["solved"].value == 4
    assert not boundcalc.verify(claim=n**2 >= n, given=n > 0, examples=60).holds
    assert boundcalc.verify(claim=k**2 >= k, given=k > 0, examples=60).holds
    with pytest.raises(boundcalc.InputError, match="even=True"):
        boundcalc.audit(claim=sympy.Symbol("j", even=True) ** 2 >= 2, given="j > 0")


def test_a_goal_may_be_in_sympy():
    B, m = sympy.Symbol("B", integer=True), sympy.Symbol("m")
    table = boundcalc.table("lem-F.1", greatest="B", such_that=m + B <= 800, epsilon=1, delta=0.05)
    most = max(b for b in range(1, 99) if math.ceil(2 * b**2 * math.log(40)) + b <= 800)
    assert str(most) in table.to_json()["rows"][0].values()
    assert boundcalc.typeset(x**2 / 2).latex == r"\frac{x^{2}}{2}"


def test_a_statement_gives_its_formulas():
    statement, (B, delta, m) = boundcalc.show("lem-F.1"), sympy.symbols("B delta m")
    bound = statement.formula("bound").to_sympy()
    at = {B: 3, delta: sympy.Rational(1, 20), m: 50}
    assert float(bound.subs(at)) == pytest.approx(3 * math.sqrt(2 * math.log(40) / 50))
    assert all(each.subs(at) for each in statement.conditions())
    assert not all(each.subs(at | {delta: 2}) for each in statement.conditions())
    with pytest.raises(boundcalc.InputError, match="choose one method"):
        boundcalc.show("linear-qv").formula("bound")


def test_the_formulas_of_a_finding_are_strings_with_a_form_in_sympy():
    proved = boundcalc.audit(claim="n^2 + 5*n <= O(n^2)", large="n")["claim"]
    [inequality], start = proved.inequalities, proved.burn_in.to_sympy()
    assert all(inequality.to_sympy().subs(n, start + more) for more in (0, 1, 1000))
    curve = boundcalc.audit(claim="n^2 <= O(n)", given="n >= 1")["claim"].curve
    assert sympy.limit(curve["n"].to_sympy(), sympy.Symbol("t"), sympy.oo) == sympy.oo
    best = boundcalc.audit(claim="ln(x) <= C*x", given="x > 0", best="C")["claim"].best
    assert pickle.loads(pickle.dumps(best)).value.to_sympy() == 1 / sympy.E


def test_an_error_in_a_goal_quotes_what_was_typed():
    with pytest.raises(boundcalc.InputError, match=r'"solved.m >= 1000 \+\* 2".*character 19'):
        boundcalc.solve("lem-F.1", least="B", such_that="solved.m >= 1000 +* 2", epsilon=1, delta=1)
