"""The functions that a formula may use: one record each, which every other part reads."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from operator import add, mul, sub

from flint import arb, arb_series, fmpq

from boundcalc.expr.nodes import RELATIONS
from boundcalc.numeric import intervals, series, special
from boundcalc.support.errors import InputError

GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
).split()


@dataclass(frozen=True, eq=False, repr=False)
class Function:
    """The texts are formulas in `parameters`. What a record leaves out, nothing claims of it."""

    name: str
    enclose: Callable[..., intervals.Interval]  # exact where it can be; checks the domain
    parameters: str = "x"  # a letter each
    variadic: bool = False  # it takes any number of arguments, two at a time
    domain: str = ""
    sympy: str = ""  # SymPy's name for it; without one, SymPy is told what it `means`
    is_exact: bool = False  # SymPy's algebra on it is trusted to resolve a tie
    edge: tuple[str, int] | None = None  # an irrational end of its domain, and its value there
    means: str = ""  # the same in simpler functions, for a part that knows only those
    means_throughout: str = ""  # the same again, if `means` has no value on the domain's edge
    facts: tuple[tuple[str, str], ...] = ()  # (condition, what then holds), for proofs to cite
    derivatives: tuple[str, ...] = ()  # in each parameter, inside the domain
    latex: str = ""  # a name to stand before the brackets, or a pattern with #1, #2 and so on
    is_logarithm: bool = False
    is_steep: bool = False  # a factorial or a tail, which may pass the limit on sizes on its way
    cost: int = 1  # of an enclosure, against that of a sum or a logarithm
    coq: str = ""  # its name in a certificate, which otherwise defines it by what it `means`
    series: Callable[..., arb_series] | None = None  # on Taylor series, if `means` does not say
    # For an operation with steps inside it: the same, with those run by this executor.
    resolving: Callable[[Callable[..., None]], "Function"] | None = None


def _logarithm(base: int, latex: str) -> Function:
    def enclose(x: intervals.Interval) -> intervals.Interval:
        value = intervals.exactly(x)
        if value is not None and value > 0:
            exponent = round((math.log(int(value.p)) - math.log(int(value.q))) / math.log(base))
            if fmpq(base) ** exponent == value:
                return intervals.point(exponent)
        return intervals.multiply(intervals.ln(x), intervals.point(1 / arb(base).log()))

    return Function(
        f"log{base}", enclose, domain="x > 0", is_exact=True,
        means=f"ln(x)/ln({base})", derivatives=(f"1/(x*ln({base}))",), latex=latex,
        is_logarithm=True,
    )  # fmt: skip


def _infinity() -> intervals.Interval:
    raise InputError("inf is infinity, which can only end a series, an integral or an interval")


# What the compiler makes of the signs.
ADD = Function("x + y", intervals.add, "xy", is_exact=True, series=add)
SUBTRACT = Function("x - y", intervals.subtract, "xy", is_exact=True, series=sub)
CANCEL = Function("x - x", lambda x, y: intervals.point(0), "xy", series=lambda x, y: 0 * x)
MULTIPLY = Function("x*y", intervals.multiply, "xy", is_exact=True, series=mul)
RECIPROCAL = Function("1/x", intervals.reciprocal, is_exact=True, series=arb_series.inv)
POWER = Function("x^y", intervals.power, "xy", is_exact=True, series=series.power)
LN_1_PLUS = Function(
    "ln(1 + x)",
    intervals.ln_1_plus,
    is_exact=True,
    is_logarithm=True,
    series=series.ln_1_plus,
)
LENGTH = Function("len", lambda *entries: intervals.point(len(entries)))
# Of a difference: 1 where it stands in the relation to 0, and else 0.
TRUTHS = {
    relation: Function(f"x {relation} 0", truth, series=series.stepwise(truth))
    for relation in RELATIONS
    for truth in [partial(intervals.truth, relation)]
}

_FACTORIAL_FACTS = (
    ("", "factorial(x) > 0"),
    ("x >= 1", "1 <= factorial(x) <= x^x"),
    # Stirling's formula, with the bounds on its remainder that hold for every real x > 0.
    ("x > 0", "factorial(x) > sqrt(2*pi*x)*(x/e)^x"),
    ("x > 0", "factorial(x) < sqrt(2*pi*x)*(x/e)^x*exp(1/(12*x))"),
    ("x >= 1", "factorial(x) <= e*sqrt(x)*(x/e)^x"),
)
_BINOMIAL_FACTS = (
    ("0 <= k <= n", "1 <= binomial(n, k) <= 2^n"),
    ("1 <= k <= n", "(n/k)^k <= binomial(n, k) <= (e*n/k)^k"),
    ("1 <= k <= n", "binomial(n, k) <= n^k/factorial(k)"),
    ("0 < k < n", "binomial(n, k) <= (n/k)^k*(n/(n - k))^(n - k)"),
    ("0 <= k <= n", "binomial(n, k) == factorial(n)/(factorial(k)*factorial(n - k))"),
)
_ERF_FACTS = (
    ("", "-1 < erf(x) < 1"),
    ("", "erf(x) == -erf(-x)"),
    ("x >= 0", "1 - erf(x) <= exp(-x^2)"),
    # Abramowitz and Stegun, 7.1.13.
    ("x >= 0", "1 - erf(x) > 2*exp(-x^2)/(sqrt(pi)*(x + sqrt(x^2 + 2)))"),
    ("x >= 0", "1 - erf(x) <= 2*exp(-x^2)/(sqrt(pi)*(x + sqrt(x^2 + 4/pi)))"),
)

_RECORDS = (
    Function("e", lambda: intervals.point(arb.const_e()), "", sympy="E", is_exact=True,
             means="exp(1)"),
    Function("pi", lambda: intervals.point(arb.pi()), "", sympy="pi", is_exact=True, coq="PI"),
    Function("inf", _infinity, "", sympy="oo", latex=r"\infty"),
    Function("sqrt", intervals.sqrt, domain="x >= 0", sympy="sqrt", is_exact=True,
             derivatives=("1/(2*sqrt(x))",), latex=r"\sqrt{#1}", coq="sqrt",
             series=arb_series.sqrt),
    Function("ln", intervals.ln, domain="x > 0", sympy="log", is_exact=True, derivatives=("1/x",),
             latex=r"\ln", facts=(("x > 0", "ln(x) <= x - 1"),),
             is_logarithm=True, coq="ln", series=arb_series.log),
    _logarithm(2, r"\log_2"),
    _logarithm(10, r"\log_{10}"),
    Function("exp", intervals.exp, sympy="exp", is_exact=True, derivatives=("exp(x)",),
             latex=r"\exp", facts=(("", "exp(x) >= 1 + x"),), coq="exp",
             series=arb_series.exp),
    Function("tanh", intervals.tanh, sympy="tanh", is_exact=True,
             means="(exp(2*x) - 1)/(exp(2*x) + 1)",
             derivatives=("1 - tanh(x)^2",), latex=r"\tanh", series=series.tanh,
             is_steep=True),
    Function("abs", intervals.absolute, sympy="Abs",
             latex=r"\left|#1\right|", coq="Rabs",
             series=lambda x: series.maximum(x, -x)),
    Function("ceil", intervals.ceil, sympy="ceiling",
             latex=r"\left\lceil #1\right\rceil",
             facts=(("", "x <= ceil(x) < x + 1"),), coq="ceil",
             series=series.stepwise(intervals.ceil)),
    Function("floor", intervals.floor, sympy="floor",
             means="-ceil(-x)", latex=r"\left\lfloor #1\right\rfloor"),
    Function("min", intervals.minimum, "xy", sympy="Min",
             variadic=True, means="(x + y - abs(x - y))/2",
             latex=r"\min", coq="Rmin", series=lambda x, y: -series.maximum(-x, -y)),
    Function("max", intervals.maximum, "xy", sympy="Max",
             variadic=True, means="(x + y + abs(x - y))/2",
             latex=r"\max", coq="Rmax", series=series.maximum),
    Function("lambert_lower", intervals.lambert_lower, domain="-1/e <= x < 0",
             is_exact=True, edge=("-1/e", -1),
             derivatives=("lambert_lower(x)/(x*(1 + lambert_lower(x)))",), latex="W_{-1}",
             facts=(("", "lambert_lower(x) <= -1"),
                    ("", "ln(-lambert_lower(x)) + lambert_lower(x) == ln(-x)"))),
    Function("gamma", special.gamma, domain="x > 0", sympy="gamma", is_exact=True, latex=r"\Gamma",
             facts=(("x > 0", "gamma(x) == factorial(x - 1)"),),
             is_steep=True),
    Function("factorial", special.factorial, domain="x > -1", sympy="factorial", is_exact=True,
             means="gamma(x + 1)", latex="#1!", facts=_FACTORIAL_FACTS, is_steep=True),
    Function("binomial", special.binomial, "nk", sympy="binomial",
             domain="n >= 0", latex=r"\binom{#1}{#2}",
             facts=_BINOMIAL_FACTS,
             is_steep=True),
    Function("erf", special.erf, sympy="erf", is_exact=True, derivatives=("2*exp(-x^2)/sqrt(pi)",),
             facts=_ERF_FACTS,
             latex=r"\operatorname{erf}", is_steep=True, series=arb_series.erf),
    Function("erfc", special.erfc, sympy="erfc", is_exact=True, means="1 - erf(x)",
             derivatives=("-2*exp(-x^2)/sqrt(pi)",), latex=r"\operatorname{erfc}", is_steep=True,
             series=arb_series.erfc),
    Function("normal_cdf", special.normal_cdf,
             is_exact=True,
             means="erfc(-x/sqrt(2))/2", derivatives=("exp(-x^2/2)/sqrt(2*pi)",),
             latex=r"\Phi", is_steep=True),
    Function("normal_quantile", special.normal_quantile, domain="0 < x < 1",
             is_exact=True,
             derivatives=("sqrt(2*pi)*exp(normal_quantile(x)^2/2)",), latex=r"\Phi^{-1}"),
    # What kl means has no value on the edge of its domain, where kl has one: 0·ln 0 is 0.
    Function("kl", special.kl, "pq",
             domain="0 <= p <= 1 and (0 < q < 1 or p == q)", is_exact=True,
             means="p*(ln(p) - ln(q)) + (1 - p)*(ln(1 - p) - ln(1 - q))",
             means_throughout="(p*ln(p/q) if p > 0 else 0)"
                              " + ((1 - p)*ln((1 - p)/(1 - q)) if p < 1 else 0)",
             derivatives=("ln(p/q) - ln((1 - p)/(1 - q))", "(q - p)/(q*(1 - q))"),
             latex=r"\operatorname{kl}"),
    Function("binomial_cdf", special.binomial_cdf, "knp", domain="n >= 0 and 0 <= p <= 1",
             latex=r"\operatorname{BinomCDF}", is_steep=True, cost=200),
)  # fmt: skip

FUNCTIONS = {record.name: record for record in _RECORDS if record.parameters}
CONSTANTS = {record.name: record for record in _RECORDS if not record.parameters}
# The function that each combines the entries with.
OF_A_VECTOR = {
    "sum": ADD,
    "prod": MULTIPLY,
    "max": FUNCTIONS["max"],
    "min": FUNCTIONS["min"],
    "len": LENGTH,
}
