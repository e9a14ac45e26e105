"""Points of a context in floats, which tell the search what is worth trying to prove."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import lru_cache
from zlib import crc32

import numpy as np
from flint import arb, fmpq
from numpy.typing import NDArray

from boundcalc.expr.functions import FUNCTIONS
from boundcalc.kernel.context import Context, Goal
from boundcalc.kernel.limit_atoms import LimitAtom
from boundcalc.kernel.terms import LOOPS, VARIABLE, Atom, Term, variable
from boundcalc.numeric import intervals
from boundcalc.support.errors import InputError
from boundcalc.support.precision import precision

Floats = NDArray[np.float64]
Value = tuple[Floats, Floats]  # with a size, of which its rounding error is about 1e-16

_DRAWN, _KEPT, _TOO_FEW = 400, 160, 12
_DOUBT = 1e-11
_LONGEST_SUM = 40
_LARGEST_BATCH = 200_000  # operations


class _Tally(threading.local):
    """The operations that this thread has spent on functions which NumPy does not have."""

    operations = 0

    def spend(self, operations: int) -> bool:
        """False for a batch that costs too much, of which floats then say nothing."""
        if operations > _LARGEST_BATCH:
            return False
        self.operations += operations
        return True


SPECIAL_FUNCTIONS = _Tally()


class Samples:
    def __init__(self, count: int, known: dict[Atom, Value]) -> None:
        self.count, self._known = count, known

    @staticmethod
    def at(values: dict[Atom, Floats]) -> "Samples":
        return Samples(len(next(iter(values.values()))), {x: _exact(v) for x, v in values.items()})

    def are_inside(self, context: Context) -> NDArray[np.bool_]:
        inside = np.ones(self.count, dtype=bool)
        for fact, signs in context.facts.items():
            value, size = self.value(fact)
            holds = (abs(value) <= 1e-15 * size) & (0 in signs and _has_true_ties(fact, context))
            for side in signs - {0}:
                holds |= side * value > 1e-13 * size
            inside &= holds & np.isfinite(size)
        return inside

    def within(self, context: Context) -> "Samples":
        kept = np.flatnonzero(self.are_inside(context))[:_KEPT]
        known = {atom: (value[kept], size[kept]) for atom, (value, size) in self._known.items()}
        return Samples(len(kept), known)

    def naming(self, name: str, meaning: Term) -> "Samples":
        known = {atom: value for atom, value in self._known.items() if name not in atom.names}
        return Samples(self.count, {**known, variable(name).atoms[0]: self.value(meaning)})

    def signs(self, term: Term) -> set[int]:
        """Those that the term clearly takes."""
        value, size = self.value(term)
        return {side for side in (1, -1) if np.any(side * value > _DOUBT * size + 1e-200)}

    def value(self, term: Term) -> Value:
        top, size = np.zeros(self.count), np.zeros(self.count)
        for coefficient, powers in term.monomials:
            own: Floats | float = _float(coefficient)
            own_size: Floats | float = abs(_float(coefficient))
            for atom, k in powers:
                x, x_size = self._of_atom(atom)
                own = own * (x if k == 1 else x**k)
                own_size = own_size * (x_size if k == 1 else x_size**k)
            top, size = top + own, size + own_size
        if term.bottom.is_one():
            return top, size
        bottom, bottom_size = self.value(term.denominator)
        return top / bottom, (size + abs(top / bottom) * bottom_size) / abs(bottom)

    def _of_atom(self, atom: Atom) -> Value:
        if atom not in self._known:
            self._known[atom] = self._computed(atom)
        return self._known[atom]

    def _computed(self, atom: Atom) -> Value:
        if atom.kind == VARIABLE:  # no fact speaks of it
            draws = _noise(atom.name, self.count)
            return _exact(np.round(np.sign(draws[0] - 0.5) * 10 ** (4 * draws[1] - 2), 2))
        if isinstance(atom, LimitAtom):  # it is taken to converge, to no value that floats know
            return _exact(np.full(self.count, 1.0 if atom.kind == "converges" else np.nan))
        if atom.kind in LOOPS:
            return self._loop(atom)
        parts = [self.value(part) for part in atom.parts]
        if not parts:
            return _exact(np.full(self.count, np.pi))
        x, size = parts[0]
        if atom.kind == "ln":
            return np.log(x), abs(np.log(x)) + size / x
        if atom.kind == "exp":
            value = np.where(x < -300, np.nan, np.exp(x))
            return value, value * (1 + size / 100)
        if atom.kind == "root":
            root = np.maximum(x, 0) ** (1 / parts[1][0])
            inherited = root * size / np.maximum(x, 1e-16 * size + 1e-300)
            at_zero = 1e4 * np.sqrt(size) * (x <= 0)  # where a root magnifies an error the most
            return root, inherited + at_zero
        if atom.kind == "ceil":
            return _exact(np.where(abs(x - np.round(x)) < 1e-12 * size, np.nan, np.ceil(x)))
        if not SPECIAL_FUNCTIONS.spend(self.count * FUNCTIONS[atom.kind].cost):
            return _exact(np.full(self.count, np.nan))
        rows = zip(*(value.tolist() for value, _ in parts), strict=True)
        values = np.array([_enclosed(atom.kind, row) for row in rows])
        return values, abs(values) * 100

    def _loop(self, atom: Atom) -> Value:
        k, body, first, last = atom.parts
        start, end = self.value(first)[0], self.value(last)[0]
        places = start + np.arange(_LONGEST_SUM)[:, None]
        names = (variable(name).atoms[0] for name in atom.names)
        known = {x: _exact(np.tile(self._of_atom(x)[0], _LONGEST_SUM)) for x in names}
        inner = Samples(places.size, {**known, k.atoms[0]: _exact(places.ravel())})
        combine: Callable[..., Floats] = np.sum if atom.kind == "sum" else np.prod
        total, size = (
            combine(each.reshape(places.shape), axis=0, where=places <= end)
            for each in inner.value(body)
        )
        return np.where(end < start + _LONGEST_SUM, total, np.nan), size


# One attempt's, since what a context inherits depends on how it was reached.
_KNOWN: ContextVar[dict[Context, Samples]] = ContextVar("samples")


@contextmanager
def kept_in(store: dict[Context, Samples]) -> Iterator[None]:
    token = _KNOWN.set(store)
    try:
        yield
    finally:
        _KNOWN.reset(token)


def samples_of(context: Context, heir_to: Samples | None = None) -> Samples:
    """A context in which few points can be drawn takes those of its parent that lie in it."""
    if context not in (known := _KNOWN.get()):
        found = [drawn(context, _DRAWN)]
        if heir_to and found[-1].count < _TOO_FEW:
            found.append(heir_to.within(context))
        if found[-1].count < _TOO_FEW:
            found.append(drawn(context, 10 * _DRAWN))
        known[context] = max(found, key=lambda samples: samples.count)
    return known[context]


def is_plausible(goal: Goal) -> bool:
    samples = samples_of(goal.context)
    if not goal.term.names and samples.count:
        return bool(goal.context.signs(goal.term) & goal.signs)
    return samples.signs(goal.term) <= goal.signs and (
        0 in goal.signs or not np.any(samples.value(goal.term)[1] == 0)
    )


def drawn(context: Context, count: int) -> Samples:
    """Those of so many random points that lie in the context. Each variable keeps to its bounds."""
    known: dict[Atom, Value] = {}
    samples = Samples(count, known)
    placed: set[str] = set()
    for name in _ordered(context):
        x = variable(name).atoms[0]
        low, high = np.full(count, -np.inf), np.full(count, np.inf)
        is_closed = {1: True, -1: True}
        for bound in context.bounds(x):
            if bound.value.names <= placed:
                edge = samples.value(bound.value)[0]
                if bound.side > 0:
                    low = np.fmax(low, edge)
                else:
                    high = np.fmin(high, edge)
                is_closed[bound.side] &= not bound.strict
        known[x] = _exact(_between(name, low, high, is_closed, name in context.integers))
        placed.add(name)
    return samples.within(context)


def _between(
    name: str, low: Floats, high: Floats, is_closed: dict[int, bool], is_whole: bool
) -> Floats:
    """A value for each point: some way from one of its bounds, or from 0 if it has none."""
    # These two belong to the point, so that its variables are all extreme together, or all tame.
    tightness, spread = _noise("", len(low))[:2]
    decades = np.array([1, 1, 1, 3, 3, 3, 8, 20])[(8 * spread).astype(int)]
    way, place, nearness, style = _noise(name, len(low))

    from_low = np.isfinite(low) & ((way < 0.55) | ~np.isfinite(high))
    from_high = np.isfinite(high) & ~from_low
    start = np.where(from_low, low, np.where(from_high, high, 0))
    goes_up = from_low | (~from_high & (way < 0.5))

    unit = np.where(style < 0.5, np.maximum(abs(start), 1), 1)
    unbounded = 10 ** (decades * (2 * place - 1)) * unit
    share = np.where((style < 0.5) & (decades < 8), place, 10 ** (-decades * place))
    bounded = share * (high - low)
    gap = np.where(np.isfinite(bounded), bounded, unbounded)

    is_near = nearness < 1.6 * tightness - 0.6
    is_on_edge = np.where(from_low, is_closed[1], from_high & is_closed[-1]) & (style < 0.6)
    near = np.where(is_on_edge, 0, np.minimum(gap, 1) * 0.01 * place)
    value: Floats = start + np.where(is_near, near, gap) * np.where(goes_up, 1, -1)
    return np.where(from_high, np.floor(value), np.ceil(value)) if is_whole else value


def _ordered(context: Context) -> list[str]:
    """Last comes a variable that its facts merely bound, and so on backwards."""
    names, facts, order = sorted(context.names | context.integers), list(context.facts), []

    def trouble(name: str) -> tuple[int, int]:
        ties = [fact for fact in facts if name in fact.names and len(fact.names) > 1]
        return sum(not is_linear(fact, name) for fact in ties), len(ties)

    while names:
        order.append(last := min(names, key=trouble))
        names.remove(last)
        facts = [fact for fact in facts if last not in fact.names]
    return order[::-1]


def _has_true_ties(fact: Term, context: Context) -> bool:
    """Points are drawn on linear edges. That exp(x) rounds to 1 does not put x on one."""
    is_algebraic = not any(atom.parts and atom.names for atom in fact.atoms)
    is_exact = is_algebraic or context.facts[fact] == {0} or fact.names <= context.integers
    return is_exact or any(is_linear(fact, name) for name in fact.names)


def is_linear(term: Term, name: str) -> bool:
    moving = [atom for atom in term.atoms if name in atom.names]
    return [(atom.name, term.degree(atom)) for atom in moving] == [(name, 1)]


@lru_cache(maxsize=512)
def _noise(name: str, count: int) -> Floats:
    return np.random.default_rng(crc32(name.encode())).random((4, count))


def _exact(values: Floats) -> Value:
    return values, abs(values)


def _float(value: fmpq) -> float:
    return float(value) if value.height_bits() < 900 else float(arb(value))


@lru_cache(maxsize=20_000)
def _enclosed(name: str, arguments: tuple[float, ...]) -> float:
    errors = InputError, intervals.UnenclosedError, intervals.UndefinedError
    if all(abs(x) < 1e4 for x in arguments):
        with suppress(*errors), precision(64):
            value = FUNCTIONS[name].enclose(*(intervals.point(arb(x)) for x in arguments))
            return float(arb(value[0]))
    return np.nan
