"""The operations that a formula may use, each on intervals and in SymPy."""

from collections.abc import Callable
from dataclasses import dataclass

import sympy
from flint import arb

from boundcalc.exact.numbers import MAX_MAGNITUDE_BITS
from boundcalc.formula import intervals
from boundcalc.formula.syntax import call


@dataclass(frozen=True)
class Operation:
    enclose: Callable[..., intervals.Interval]
    symbolic: Callable[..., sympy.Expr] | None = None  # None: SymPy is not trusted with it


def safe_power(base: sympy.Expr, exponent: sympy.Expr) -> sympy.Expr:
    """base^exponent, left inert where SymPy would build a number past the size limit."""
    bits = sum(q.p.bit_length() + q.q.bit_length() for q in base.atoms(sympy.Rational))
    reach = max((abs(q.p) for q in exponent.atoms(sympy.Rational)), default=0)
    return call("power", base, exponent) if bits * reach > MAX_MAGNITUDE_BITS else base**exponent


def _logarithm(base: int) -> Operation:
    def enclose(x: intervals.Interval) -> intervals.Interval:
        value = intervals.exactly(x)
        if value is not None and value > 0 and 1 in (value.p, value.q):
            exponent, exact = sympy.integer_log(int(value.p * value.q), base)
            if exact:
                return intervals.point(int(exponent if value.q == 1 else -exponent))
        return intervals.multiply(intervals.ln(x), intervals.point(1 / arb(base).log()))

    return Operation(enclose, lambda x: sympy.log(x) / sympy.log(base))


ADD = Operation(intervals.add, sympy.Add)
MULTIPLY = Operation(intervals.multiply, sympy.Mul)
SUBTRACT = Operation(lambda x, y: intervals.add(x, intervals.negative(y)), lambda x, y: x - y)
CANCEL = Operation(lambda x, y: intervals.point(0))
RECIPROCAL = Operation(intervals.reciprocal, lambda x: 1 / x)
LN_1_PLUS = Operation(intervals.ln_1_plus, lambda x: sympy.log(1 + x))
POWER = Operation(intervals.power, safe_power)

FUNCTIONS = {
    "sqrt": Operation(intervals.sqrt, sympy.sqrt),
    "ln": Operation(intervals.ln, sympy.log),
    "log2": _logarithm(2),
    "log10": _logarithm(10),
    "exp": Operation(intervals.exp, sympy.exp),
    "tanh": Operation(intervals.tanh, sympy.tanh),
    "abs": Operation(intervals.absolute),
    "ceil": Operation(intervals.ceil),
    "floor": Operation(intervals.floor),
    "lambert_lower": Operation(intervals.lambert_lower),
    "min": Operation(intervals.minimum),
    "max": Operation(intervals.maximum),
}
VARIADIC = ("min", "max")

CONSTANTS = {
    "e": Operation(lambda: intervals.point(arb.const_e()), lambda: sympy.E),
    "pi": Operation(lambda: intervals.point(arb.pi()), lambda: sympy.pi),
}

BUILT_IN = frozenset({*FUNCTIONS, *CONSTANTS, "critical"})
