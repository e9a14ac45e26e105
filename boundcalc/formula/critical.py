"""critical(k, f): the least integer k ≥ 1 with k ≥ f(k), as in the critical information gain."""

from collections.abc import Callable
from functools import cache

from flint import arb, ctx, fmpq

from boundcalc.exact.numbers import MAX_DIGITS
from boundcalc.formula.crossing import crossing
from boundcalc.formula.intervals import Interval, UndefinedError, UnenclosedError, between

_CAP = 10 ** (MAX_DIGITS // 2)


def critical(f: Callable[[int], Interval]) -> Interval:
    """An interval that holds the least k, if f(k)/k does not rise with k (a concave f ≥ 0).

    For any other f, the upper end is still a k with k ≥ f(k).
    """
    at = cache(f)

    def search(end: int) -> tuple[int, int] | None:
        def probe(k: int) -> tuple[bool, arb | None]:
            value = at(k)[end]
            enough = value <= k if end else not value > k
            return enough, (arb(value) / k).log() if value > 0 else None

        return crossing(probe, _CAP, slack_bits=ctx.prec - 16)

    low = search(0)
    if low is None:
        raise UndefinedError(f"no k up to 1e{MAX_DIGITS // 2} is that large")
    high = search(1)
    if high is None or not at(high[1])[1] <= fmpq(high[1]):
        raise UnenclosedError
    return between(min(low[0] + 1, high[1]), high[1])
