"""The numbers that `inspect`, `run` and `size` are given, as values or as formulas."""

from contextlib import suppress
from fractions import Fraction

from boundcalc.compute.program import bound_on
from boundcalc.expr.syntax import parse
from boundcalc.mdp.limits import whole
from boundcalc.numeric.digits import Side
from boundcalc.numeric.numbers import Value, to_fraction
from boundcalc.statements.reading import plain_inputs
from boundcalc.support.errors import InputError, blaming, shorten


def number(name: str, value: Value) -> Fraction:
    """A value or a formula. One that is not rational is rounded down, the safe side for ε and δ."""
    with suppress(InputError):
        return to_fraction(value)
    text = plain_inputs((), {name: str(value)})[0][name]
    with blaming(f"{name} = {shorten(str(value))}"):
        return bound_on(parse(text), {}, side=Side.LOWER)


def integer(name: str, value: Value, least: int, most: int | None = None) -> int:
    return whole(name, number(name, value), least, most)


def rational(name: str, text: str) -> Fraction:
    """A formula whose value needs no rounding."""
    text = plain_inputs((), {name: text})[0][name]
    with blaming(f"{name} = {shorten(text)}"):
        low, high = (bound_on(parse(text), {}, side=side) for side in (Side.LOWER, Side.UPPER))
        if low != high:
            raise InputError("it must be a rational number, such as 0.95 or 1 - 1/30")
    return low
