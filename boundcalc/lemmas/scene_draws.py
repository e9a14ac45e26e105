"""Random scenes, of the kinds that break lemmas.

Kernels are deterministic, sparse, or have rare and absorbing moves, so states go unreached.
Rewards tie, or come only at the end. Each may be the same at every step, so that errors add up.
"""

from collections.abc import Callable, Collection, Sequence
from itertools import product
from random import Random

from flint import fmpq

from boundcalc.lemmas.anchors import draw_anchor
from boundcalc.lemmas.scenes import FIRST, Scene, Shape, Slot, as_array, filled
from boundcalc.mdp.dynamics import ONE, ZERO, certain
from boundcalc.mdp.sparse_rows import Array

DISCOUNTS = [fmpq(*each) for each in [(1, 2), (2, 3), (3, 4), (9, 10), (99, 100), (999, 1000)]]
DISCOUNTS += [fmpq(1, 4), fmpq(1, 100)]

_RARE = [fmpq(1, n) for n in (4, 10, 10, 100, 1000)]
_NUMBERS = [fmpq(*each) for each in [(0, 1), (1, 1000), (1, 10), (1, 4), (1, 2), (9, 10), (1, 1)]]
_NUMBERS += [fmpq(0), fmpq(1, 1000), fmpq(2), fmpq(3), fmpq(10), fmpq(1000), fmpq(-1)]
_FAR = [-100, -1, 12, 30, 100, 1000]
_GIVES_WAY = ["number", "table", "second r", "policy", "second P", "r", "P", "start"]


def draw_scene(
    rng: Random, shape: Shape, slots: Sequence[Slot], whole: Collection[str], named: Sequence[fmpq]
) -> Scene:
    """`whole` names the numbers that are integers. `named` are fractions in the conditions."""
    is_stationary = rng.random() < 0.3
    arrays, anchors = {}, {}
    for place, slot in enumerate(slots):
        array = _drawn(rng, slot, shape, whole)
        if array.ndim > 1 and rng.random() < (0.9 if is_stationary else 0.15):
            array[:] = array[-1]
        if slot == Slot("r") and rng.random() < 0.25:  # small gaps, which small errors can close
            array = array * min(rng.choice([*_RARE[:2], *named]) * rng.choice([1, 2]), ONE)
        arrays[slot] = array
        if anchor := draw_anchor(rng, slot, list(slots[:place]), named):
            anchors[slot] = anchor
    return Scene(shape, arrays, anchors, _leeway(rng, slots))


def draw_number(rng: Random, is_whole: bool, shape: Shape) -> fmpq:
    """A whole one is mostly an index. The conditions bring a far one back to its range's end."""
    is_unusual = rng.random() < 0.15
    if is_whole:
        return fmpq(rng.choice(_FAR) if is_unusual else rng.randint(0, max(shape.sizes)))
    if is_unusual:  # an equation has no climb, and may hold at every round number
        return fmpq(rng.randint(-20, 70), 7) * rng.choice([ONE, ONE, fmpq(100), fmpq(1, 10)])
    return rng.choice(_NUMBERS)


def _leeway(rng: Random, slots: Sequence[Slot]) -> tuple[Slot, ...]:
    """Numbers give way first and the MDP last. Now and then the order is another."""

    def rank(slot: Slot) -> float:
        is_second = slot.sort in ("P", "r") and slot.name != FIRST
        return _GIVES_WAY.index(f"second {slot.sort}" if is_second else slot.sort)

    spread = rng.choice([0.5, 0.5, 4])
    if rng.random() < 0.4:  # another row of probabilities is dear, and a new draw may do as well
        slots = [slot for slot in slots if not slot.is_distribution]
    return tuple(sorted(slots, key=lambda slot: rank(slot) + spread * rng.random()))


def _drawn(rng: Random, slot: Slot, shape: Shape, whole: Collection[str]) -> Array:
    if slot.sort == "number":
        return filled((), draw_number(rng, slot.name in whole, shape))
    if slot.sort == "start":
        return as_array(certain(0, shape.S) if rng.random() < 0.6 else _mixed(rng, shape.S))
    if not slot.is_distribution:
        return _values(rng, shape, may_be_sparse=slot.sort == "r")
    *rows, size = shape.of(slot)
    kind = rng.choice([_certain, _certain, _sparse, _dense, _rare, _mixed])
    array = as_array([kind(rng, size) for _ in product(*map(range, rows))]).reshape(*rows, size)
    if slot.sort == "P":
        _add_structure(rng, array)
    return array


def _add_structure(rng: Random, P: Array) -> None:
    """Sometimes states that are never left, or actions that all move alike."""
    S = P.shape[1]
    if rng.random() < 0.35:
        for s in range(rng.randint(1, S), S):
            P[:, s, :] = certain(s, S)
    if rng.random() < 0.1:
        P[:] = P[:, :, :1]


def _values(rng: Random, shape: Shape, may_be_sparse: bool) -> Array:
    """Numbers in [0, 1], for each step, state and action."""
    H, S, A, _ = shape
    grid = rng.choice([1, 1, 2, 4, 12])
    entries = [fmpq(rng.randint(0, grid), grid) for _ in range(H * S * A)]
    array, style = as_array(entries).reshape(H, S, A), rng.random()
    if style < 0.2:  # ties: the action does not matter
        array[:] = array[:, :, :1]
    elif style < 0.26:
        array.fill(rng.choice([ZERO, ONE, ONE]))
    elif style < 0.36 and may_be_sparse:
        array[:-1] = ZERO
    return array


def _certain(rng: Random, size: int) -> list[fmpq]:
    return certain(rng.randrange(size), size)


def _dense(rng: Random, size: int) -> list[fmpq]:
    weights = [rng.randint(1, 3) for _ in range(size)]
    return [fmpq(weight, sum(weights)) for weight in weights]


def _two_points(rng: Random, size: int, share: fmpq) -> list[fmpq]:
    row = [ZERO] * size
    row[rng.randrange(size)] += share
    row[rng.randrange(size)] += 1 - share
    return row


def _sparse(rng: Random, size: int) -> list[fmpq]:
    return _two_points(rng, size, fmpq(1, rng.choice([2, 2, 3])))


def _rare(rng: Random, size: int) -> list[fmpq]:
    return _two_points(rng, size, rng.choice(_RARE))


def _mixed(rng: Random, size: int) -> list[fmpq]:
    kinds: list[Callable[[Random, int], list[fmpq]]] = [_certain, _sparse, _dense, _rare]
    return rng.choice(kinds)(rng, size)
