"""A scene's neighbours: random ones to climb by, and simpler ones to shrink to."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import Any

import numpy as np
from flint import fmpq

from boundcalc.lemmas.scene_draws import draw_number
from boundcalc.lemmas.scenes import Scene, Slot, filled
from boundcalc.mdp.dynamics import ONE, ZERO, certain
from boundcalc.mdp.sparse_rows import Array

_FINEST = 3 * 2**14  # the grid that a climb stays on, so that its numbers stay short
_FACTORS = [fmpq(1, 4), fmpq(1, 2), fmpq(3, 4), fmpq(15, 16), fmpq(17, 16), fmpq(4, 3), fmpq(2)]
_DENOMINATORS = (1, 2, 3, 4, 5, 10, 20, 100, 1000)


def neighbour(
    rng: Random, scene: Scene, discounts: Sequence[fmpq], whole: Collection[str]
) -> Scene:
    """After one random change, or sometimes a few."""
    while True:
        choice = rng.random()
        if choice < 0.06:
            scene = _resized(rng, scene)
        elif choice < 0.12 and discounts:
            scene = scene.with_discount(rng.choice(discounts))
        elif choice < 0.22 and scene.anchors:
            scene = _rescaled(rng, scene)
        else:
            scene = _changed(rng, scene, whole)
        if rng.random() < 0.6:
            return scene


def _resized(rng: Random, scene: Scene) -> Scene:
    axis = rng.choice("hhhsa" if scene.shape.gamma is None else "sa")
    kept = list(range(getattr(scene.shape, axis.upper())))
    chosen = rng.choice(kept)
    if len(kept) > 1 and rng.random() < 0.25:
        kept.remove(chosen)
    elif axis == "h":
        kept[chosen:chosen] = [chosen] * rng.choice([1, 1, 2, 3])
    else:
        kept.append(chosen)
    return scene.resized(axis, kept)


def _rescaled(rng: Random, scene: Scene) -> Scene:
    slot = rng.choice(list(scene.anchors))
    anchor = scene.anchors[slot]
    scale = _short(anchor.scale * rng.choice(_FACTORS))
    scale = min(scale, ONE if slot.is_distribution else scene.shape.top)
    return replace(scene, anchors={**scene.anchors, slot: anchor._replace(scale=scale)})


def _changed(rng: Random, scene: Scene, whole: Collection[str]) -> Scene:
    slots = list(scene.arrays)
    [slot] = rng.choices(slots, [1 if slot.sort in ("start", "number") else 3 for slot in slots])
    array = scene.arrays[slot]
    if slot.sort == "number":
        is_whole = slot.name in whole
        if rng.random() < (0.6 if is_whole else 0.3):
            return scene.with_entry(slot, (), draw_number(rng, is_whole, scene.shape))
        moved = array[()] * rng.choice(_FACTORS)
        return scene.with_entry(slot, (), _rounded(moved, 1) if is_whole else _short(moved))
    axes = array.shape[:-1] if slot.is_distribution else array.shape
    place: list[Any] = [rng.randrange(size) for size in axes]
    if axes and rng.random() < 0.15:  # a tie with another entry, or with the first MDP
        first = Slot(slot.sort)
        if first != slot and first in scene.arrays and slot not in scene.anchors:
            new = scene.arrays[first][tuple(place)]
        else:
            new = array[tuple(rng.randrange(size) for size in axes)]
    elif slot.is_distribution:
        new = _shifted(rng, array[tuple(place)])
    else:
        new = _nudged(rng, array[tuple(place)])
    # The same at every step, or for every action, since that is how errors add up.
    if axes and rng.random() < 0.45:
        place[0] = slice(None)
    if len(axes) == 3 and rng.random() < 0.25:
        place[2] = slice(None)
    if len(axes) == 3 and rng.random() < 0.08:
        place[1] = slice(None)
    return scene.with_entry(slot, tuple(place), new)


def _shifted(rng: Random, row: Array) -> list[fmpq]:
    """With some probability moved from one entry to another."""
    size, moved = len(row), list(row)
    if rng.random() < 0.3:
        return certain(rng.randrange(size), size)
    giver = rng.choice([i for i in range(size) if row[i]])
    taker = (giver + rng.randrange(1, size)) % size if size > 1 else giver
    share = rng.choice([ONE, fmpq(7, 8), fmpq(1, 2), fmpq(1, 2), fmpq(1, 4), _small(rng)])
    amount = row[giver] if share == 1 else min(_short(row[giver] * share), row[giver])
    moved[giver] -= amount
    moved[taker] += amount
    return moved


def _nudged(rng: Random, x: fmpq) -> fmpq:
    choice = rng.random()
    if choice < 0.4:
        return ZERO if x == 1 else ONE if x == 0 else rng.choice([ZERO, ONE])
    moved = x * rng.choice(_FACTORS) if choice < 0.55 else x + rng.choice([-1, 1]) * _small(rng)
    return min(max(_short(moved), ZERO), ONE)


def _small(rng: Random) -> fmpq:
    return fmpq(1, 2 ** rng.choice([1, 2, 2, 3, 3, 4, 5, 6, 8, 10]))


def _short(x: fmpq) -> fmpq:
    return x if x.q <= _FINEST else _rounded(x, _FINEST)


def _rounded(x: fmpq, denominator: int) -> fmpq:
    return fmpq((x * denominator + fmpq(1, 2)).floor(), denominator)


def smaller(scene: Scene) -> Iterator[Scene]:
    """Each way to do without one step, state or action."""
    for axis in "hsa":
        size = getattr(scene.shape, axis.upper())
        for gone in reversed(range(size if size > 1 else 0)):
            kept = [i for i in range(size) if i != gone]
            for heir in [0] if axis == "h" else range(size - 1):
                yield scene.resized(axis, kept, heir)


def longer(scene: Scene, most_steps: int, discounts: Sequence[fmpq]) -> Iterator[Scene]:
    """With one step repeated as often as may be, or at another discount."""
    H = scene.shape.H
    if not discounts and most_steps > H:
        for h in range(H):
            yield scene.resized("h", sorted([*range(H), *[h] * (most_steps - H)]))
    yield from map(scene.with_discount, discounts)


def places(scene: Scene) -> Iterator[tuple[Slot, tuple[int, ...] | None]]:
    """What can be made plainer: each array as a whole (None), and then each entry or row."""
    for slot in scene.arrays:
        yield slot, None
    for slot, array in scene.arrays.items():
        for place in np.ndindex(array.shape[:-1] if slot.is_distribution else array.shape):
            yield slot, place


def plainer(scene: Scene, slot: Slot, place: tuple[int, ...] | None) -> Iterator[Scene]:
    """With shorter numbers there, the plainest first."""
    array = scene.arrays[slot]
    if place is None:
        if slot.is_distribution:
            yield scene.with_entry(slot, (), certain(0, array.shape[-1]))
        else:
            yield scene.with_array(slot, filled(array.shape, ZERO))
        return
    old = array[place]
    if slot.is_distribution:
        options: list[Any] = [certain(i, len(old)) for i in range(len(old)) if 1 not in old]
        options += [_rounded_row(old, n) for n in _DENOMINATORS[1:] if n < max(p.q for p in old)]
    else:
        top = scene.shape.top if slot.sort == "table" and slot not in scene.anchors else ONE
        ends = (fmpq(k, n) for n in _DENOMINATORS if n < old.q for k in _around(old * n))
        options = [ZERO, ONE, *ends] if old else []
        options = [x for x in options if x != old and (slot.sort == "number" or x <= top)]
    for position, new in enumerate(options):
        if new not in options[:position]:
            yield scene.with_entry(slot, place, new)


def _around(x: fmpq) -> tuple[int, int]:
    return int(x.floor()), int(x.ceil())


def _rounded_row(row: Array, denominator: int) -> list[fmpq]:
    """The running totals are rounded, so that the row still sums to 1."""
    totals = [ZERO, *(_rounded(total, denominator) for total in np.cumsum(row))]
    return list(np.diff(np.array(totals, dtype=object)))
