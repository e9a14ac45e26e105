"""A size of few digits that is still certified. A bound is a sawtooth, so each is rechecked."""

from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

from boundcalc.numeric.digits import Side, significant
from boundcalc.solving.answer import Answer
from boundcalc.solving.certify import at_larger_size
from boundcalc.solving.problem import NoAnswerError
from boundcalc.support.errors import UndecidedError

LONGEST_IN_FULL = 9  # digits
_ROUNDINGS = 100


@dataclass(frozen=True, repr=False, kw_only=True)
class Abridged(Answer):
    """An answer whose row still holds with `short_m` in place of m."""

    short_m: int
    short_digits: int


def abridged(found: Answer, digits: int) -> Answer:
    """With the shortest m at which the rest of its row is true as it is shown."""
    m = found.m
    if m is None or m < 10**LONGEST_IN_FULL or found.choice == "given":
        return found
    side = Side.LOWER if found.choice == "best" else Side.UPPER  # a budget must still cover it
    for short_digits in range(digits, max(digits, LONGEST_IN_FULL) + 1):
        short_m = int(significant(m, short_digits, side.rounding))
        with suppress(NoAnswerError, UndecidedError):
            if short_m == m or _still_holds(found, _at(found, short_m), digits):
                return Abridged(**vars(found), short_m=short_m, short_digits=short_digits)
    return found


def with_rounded_m(found: Answer, digits: int) -> Answer:
    """The answer at the first m of so many digits that passes; or else `found`, with a note."""
    m = found.m
    if m is None or significant(m, digits) == m:
        return found
    if found.choice == "closed form":
        return abridged(found, digits)
    for _ in range(_ROUNDINGS):
        m = int(significant(m + 1, digits))
        with suppress(NoAnswerError, UndecidedError):
            return at_larger_size(found, m)
    note = f"{found.roles.size} is in full, because no rounded value passed."
    return replace(found, notes=(*found.notes, note))


def can_be_rechecked(found: Answer) -> bool:
    """A closed form that comes with no bound says nothing of any other m."""
    return found.choice != "closed form" or found.bound is not None


def _at(found: Answer, m: int) -> Answer:
    if can_be_rechecked(found):
        return at_larger_size(found, m)
    # The total that is shown should at least cover this m.
    cost = found.roles.cost
    if cost not in found.upper:
        return found
    return replace(found, upper={**found.upper, cost: found.upper[cost] * m / (found.m or m)})


def _still_holds(shown: Answer, other: Answer, digits: int) -> bool:
    """Whether the row of one answer is true of another, apart from its m."""
    roles = shown.roles
    if any(other.chosen.get(key) != x for key, x in shown.chosen.items() if key != roles.size):
        return False
    for name, value in shown.upper.items():
        printed = significant(value, digits)
        # A radius is there to be run with, so it is not enough that it is still a bound.
        if name == roles.radius and significant(other.upper[name], digits) != printed:
            return False
        if other.upper[name] > Fraction(printed):
            return False
    return True
