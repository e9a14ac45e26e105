"""What the importers share: from lists of raw outcomes to an exact MDP of a size we can solve."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from math import log10
from typing import Any, NamedTuple

import numpy as np

from boundcalc.mdp import limits
from boundcalc.mdp.discounted import value_digits
from boundcalc.mdp.floats import FloatReader, as_typed, is_masked
from boundcalc.mdp.kernel import Kernel
from boundcalc.mdp.origin import Origin
from boundcalc.mdp.sparse_rows import Array, SparseRows, spans
from boundcalc.numeric.digits import short_text
from boundcalc.support.errors import InputError, blaming, shorten


class Imported(NamedTuple):
    """What an importer returns: the fields of an `MDP`."""

    kernels: tuple[Kernel, ...]
    start: tuple[Fraction, ...]
    origin: Origin
    discount: Fraction | None


class Listing(NamedTuple):
    """The outcomes of one step, in the source's own types. A row is s·A + a.

    An action is infeasible if its row has no outcome, or only rewards of −∞.
    """

    states: int
    actions: int
    rows: Array
    targets: Array
    probabilities: Array
    rewards: Array

    @staticmethod
    def of(states: int, actions: int, outcomes: Iterable[tuple[int, int, Any, Any]]) -> "Listing":
        """From (row, next state, probability, reward)."""
        rows, targets, *numbers = (
            np.fromiter(each, object) for each in zip(*outcomes, strict=True)
        )
        return Listing(states, actions, rows.astype(np.intp), targets.astype(np.intp), *numbers)


def check_outcomes(count: int) -> None:
    limits.at_most("the number of non-zero probabilities", count, limits.MAX_OUTCOMES)


def check_rows(count: int) -> None:
    limits.at_most("the number of states times actions", count, limits.MAX_OUTCOMES)


def build(
    steps: Sequence[Listing], horizon: object, discount: object, start: Any, origin: Origin
) -> Imported:
    """`steps` has one listing for all steps, or one for each."""
    reader = FloatReader()
    gamma = None if discount is None else _discount(discount, horizon, reader)
    repeats = limits.read_horizon(horizon) // len(steps) if gamma is None else 1
    count = sum(len(step.rows) for step in steps)
    check_outcomes(count)
    _check_work(count * repeats, 0)
    labels = [f"step {h}, " if len(steps) > 1 else "" for h in range(len(steps))]
    read = [_kernel(*each, origin, reader) for each in zip(steps, labels, strict=True)]
    kernels, masks = zip(*read, strict=True)

    digits = limits.digits(limits.common_denominator(r for k in kernels for r in k.payoffs))
    if gamma is None:
        digits += int(sum(log10(kernel.denominator) for kernel in kernels) * repeats)
        _check_work(sum(len(kernel.rows.targets) for kernel in kernels) * repeats, digits)
    else:
        digits += value_digits(kernels[0], gamma)
        _check_digits(digits, limits.HORIZON)
        size = kernels[0].rows.shape[0] * digits
        limits.at_most("the number of digits in Q*", size, limits.MAX_TABLE_DIGITS, limits.HORIZON)

    first = _start(0 if start is None else start, kernels[0].states, reader)
    changes = [*origin.changes, *reader.changes()]
    if infeasible := sum(map(len, masks)):
        changes.append(
            f"Infeasible actions ({infeasible:,}) were masked: each is now a copy of the first "
            "feasible action of its state."
        )
    if start is None:
        changes.append("No start was given, so it is state 0.")
        origin = replace(origin, assumes_start=True)
    origin = replace(origin, changes=tuple(changes), masked=masks * repeats)
    return Imported(kernels * repeats, first, origin, gamma)


def _discount(value: object, horizon: object, reader: FloatReader) -> Fraction:
    if horizon is not None:
        raise InputError("give a horizon or a discount, not both")
    with blaming("discount"):
        return limits.discount(reader.number(value, "discounts"))


def _check_digits(digits: int, remedy: str) -> None:
    limits.at_most("the number of digits in a value", digits, limits.MAX_VALUE_DIGITS, remedy)


def _check_work(outcome_steps: int, digits: int) -> None:
    remedy = "shorten the horizon"
    _check_digits(digits, remedy)
    work = outcome_steps * (500 + digits) // 500
    limits.at_most("the work of solving this MDP", work, limits.MAX_WORK, remedy)


def _kernel(
    step: Listing, label: str, origin: Origin, reader: FloatReader
) -> tuple[Kernel, dict[tuple[int, int], int]]:
    """The exact step, and the feasible action that each masked (state, action) is a copy of."""
    S, A = step.states, step.actions

    def state(s: int) -> str:
        return f"{label}state {shorten(origin.state_name(s))}"

    def where(row: int) -> str:
        return f"{state(row // A)}, action {shorten(origin.action_name(row % A))}"

    raw_rewards, codes = _distinct(step.rewards)
    feasible = np.zeros(S * A, dtype=bool)
    feasible[step.rows[~np.array([is_masked(r) for r in raw_rewards])[codes]]] = True
    stuck = np.flatnonzero(~feasible.reshape(S, A).any(axis=1))
    if len(stuck):
        raise InputError(f"{state(stuck[0])} has no feasible action")
    kept = np.flatnonzero(feasible[step.rows])
    kept = kept[np.argsort(step.rows[kept], kind="stable")]
    weights, total = _weights(step.probabilities[kept], step.rows[kept], where, reader)
    kept, weights = kept[weights != 0], weights[weights != 0]
    rows = step.rows[kept]

    used, firsts, codes = np.unique(codes[kept], return_index=True, return_inverse=True)
    payoffs = []
    for code, row in zip(used.tolist(), rows[firsts].tolist(), strict=True):
        try:
            payoffs.append(reader.number(raw_rewards[code], "rewards"))
        except InputError as error:
            raise InputError(f"{where(row)}: {error}") from None

    own, first = np.arange(S * A), feasible.reshape(S, A).argmax(axis=1)
    copied = np.where(feasible, own, np.repeat(own[::A] + first, A))
    starts = rows.searchsorted(np.arange(S * A + 1))
    limits.at_most(
        "the number of outcomes, with those copied to masked actions",
        int(np.diff(starts)[copied].sum()),
        limits.MAX_ENTRIES,
    )
    places, starts = spans(starts, copied)
    matrix = SparseRows(starts, step.targets[kept[places]], weights[places], total, S)
    masked = {divmod(row, A): int(first[row // A]) for row in own[~feasible].tolist()}
    return Kernel.of(matrix, payoffs, codes[places]), masked


def _distinct(values: Array) -> tuple[list[Any], Array]:
    """The different values, so that each is read once, and the place of every entry among them."""
    if values.dtype != object:
        different, codes = np.unique(values, return_inverse=True)
        # Python's floats are faster, but single precision is told by its type.
        return different.tolist() if values.dtype == float else list(different), codes
    keys = list(map(_key, values))
    found = dict(zip(keys, values, strict=True))
    place = {key: code for code, key in enumerate(found)}
    return list(found.values()), np.array([place[key] for key in keys], dtype=np.intp)


def _key(value: Any) -> object:
    """Equal for entries that read alike. True is not 1, nor a single-precision float its double."""
    if isinstance(value, float | int | str | np.number):
        return type(value), value
    return value.as_integer_ratio() if isinstance(value, Fraction) else id(value)


def _weights(
    probabilities: Array, rows: Array, where: Callable[[int], str], reader: FloatReader
) -> tuple[Array, int]:
    """Each probability as an integer, and the least total that makes every row a distribution."""
    raw, codes = _distinct(probabilities)
    typed = [as_typed(p) for p in raw]
    values = [p or Fraction(0) for p in typed]
    starts = np.flatnonzero(np.diff(rows, prepend=-1))
    weights, total = _over_one_total(values, codes)
    doubtful = np.logical_or.reduceat(np.array([p is None for p in typed])[codes], starts)
    doubtful |= np.add.reduceat(weights, starts) != total
    if not doubtful.any():
        return weights, total
    # What is left is read a row at a time, and each different row once.
    ends, alike = np.append(starts[1:], len(rows)), dict[bytes, list[int]]()
    for first, end in zip(starts[doubtful].tolist(), ends[doubtful].tolist(), strict=True):
        alike.setdefault(codes[first:end].tobytes(), []).append(first)
    for key, firsts in alike.items():
        row = [raw[code] for code in np.frombuffer(key, codes.dtype).tolist()]
        with blaming(where(rows[firsts[0]])):
            meant = reader.distribution(row, len(firsts))
        codes[np.add.outer(firsts, range(len(row)))] = range(len(values), len(values) + len(row))
        values += meant
    used, codes = np.unique(codes, return_inverse=True)
    return _over_one_total([values[code] for code in used.tolist()], codes)


def _over_one_total(values: Sequence[Fraction], codes: Array) -> tuple[Array, int]:
    total = limits.common_denominator(values)
    weights = [p.numerator * (total // p.denominator) for p in values]
    # Machine integers are faster, where a sum of millions of them cannot overflow.
    return np.array(weights, dtype=np.int64 if total < 2**40 else object)[codes], total


def _start(start: Any, states: int, reader: FloatReader) -> tuple[Fraction, ...]:
    if isinstance(start, np.ndarray) and start.ndim == 0:
        start = start.item()
    if not isinstance(start, list | tuple | np.ndarray):
        index = limits.whole("start", start, 0)
        if index >= states:
            raise InputError(
                f"start = {short_text(index, 20)}, but the states are 0 … {states - 1}"
            )
        masses = [Fraction(0)] * states
        masses[index] = Fraction(1)
        return tuple(masses)
    if len(start) != states:
        raise InputError(f"start has {len(start)} probabilities for {states} states")
    with blaming("start"):
        return tuple(reader.distribution(list(start)))
