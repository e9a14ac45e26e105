"""Hypothesis classes for a user's MDP: Q tables, rival models, near rivals and random ones."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import ROUND_UP
from fractions import Fraction
from math import log10
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import numpy as np

from boundcalc.mdp.arrays import as_array
from boundcalc.mdp.floats import FloatReader, is_masked
from boundcalc.mdp.hypotheses import Hypothesis
from boundcalc.mdp.limits import at_most
from boundcalc.mdp.near import near_rivals
from boundcalc.mdp.origin import Units
from boundcalc.mdp.process import MDP
from boundcalc.mdp.q_tables import ScaledQ, Tables
from boundcalc.mdp.sparse_rows import Array
from boundcalc.numeric.digits import short_text
from boundcalc.output.display import Recorded
from boundcalc.output.json_form import Count
from boundcalc.output.text import counted
from boundcalc.support.array_files import digest, read_arrays
from boundcalc.support.errors import InputError, blaming
from boundcalc.support.files import Schema

MAX_HYPOTHESES = 1000
MAX_CLASS_SIZE = 10**7  # N × H × S × A × (1 + digits/100), as exact values lengthen with H
_RANDOM_SCALE = 1000


class ClassFile(Schema):
    format: Literal[1] = 1
    Q: Any


@dataclass(frozen=True)
class HypothesisClass(Recorded):
    """`tables` are in the mapped units, in which rewards lie in [0, 1]."""

    tables: Tables = field(repr=False, compare=False)
    parts: tuple[str, ...]  # where the members came from, in order
    f_star: Count | None  # the place of the first member whose Q is Q*
    f_star_added: bool
    changes: tuple[str, ...]
    obstacle: str | None  # why no guarantee applies to this class

    json_keys = ("size", "parts", "f_star", "f_star_added", "obstacle")

    @property
    def size(self) -> Count:
        return len(self.tables)

    def __len__(self) -> int:
        return len(self.tables)


def hypothesis_class(
    mdp: MDP,
    given: Any,
    rivals: Sequence[MDP],
    random: int | None,
    add_optimal: bool,
    seed: int,
    near: int | None = None,
    epsilon: Fraction = Fraction(0),
) -> HypothesisClass:
    """Tables, rivals, random and near ones, in that order. The last two bring f*, placed last."""
    units, reader = mdp.units(), FloatReader()
    members: list[ScaledQ] = []
    parts, changes = [], []
    made = len(rivals) + (random or 0) + (near or 0)
    _check_size(mdp, made)
    if given is not None:
        Q, source = _read(given)
        _check_size(mdp, len(Q) + made)
        with blaming(source):
            members += [_fitted(_table(g, table, reader), mdp) for g, table in enumerate(Q)]
            _check_masks(Q, mdp)
        version = f" ({digest(Path(given))})" if isinstance(given, str | PathLike) else ""
        parts.append(f"{len(Q):,} from {source}{version}")
        if Q.shape[2] < mdp.states:
            changes.append(f"The tables were given Q = 0 at the added state, {mdp.origin.sink}.")
    for rival in rivals:
        with blaming(f"the rival {rival.origin.source}"):
            members.append(_fitted(ScaledQ.optimal(rival), mdp))
    if rivals:
        parts.append(f"{len(rivals):,} from rival models")
    members = [_mapped(table, units) for table in members]
    if random:
        members += _random_tables(mdp, random, seed)
        parts.append(f"{random:,} random (seed {seed})")
    if near:
        found = near_rivals(mdp.normalised(), near, epsilon / units.span, seed)
        members += found
        fewer = f", of {near:,} sought" if len(found) < near else ""
        parts.append(f"{counted(len(found), 'near rival')}{fewer} (seed {seed})")

    optimal = _mapped(ScaledQ.optimal(mdp), units)
    distances = [table.distance(optimal) for table in members]
    added = 0 not in distances and (add_optimal or random is not None or near is not None)
    if added:
        members.append(optimal)
        distances.append(Fraction(0))
    if not members:
        raise InputError("the class is empty; give hypotheses, rivals or random hypotheses")
    tables, closest = Tables(members), distances.index(min(distances))
    absent = distances[closest] and (
        f"the class lacks f*: the closest, hypothesis {closest}, is up to "
        f"{short_text(distances[closest] * units.span)} from Q*; --add-optimal adds Q* itself"
    )
    return HypothesisClass(
        tables,
        tuple(parts),
        None if absent else closest,
        added,
        (*changes, *reader.changes()),
        _out_of_range(tables, units) or absent or None,
    )


def read_tables(given: Any) -> list[ScaledQ]:
    """Q tables that come without an MDP, which therefore masks no action."""
    (Q, source), reader = _read(given), FloatReader()
    at_most("the number of hypotheses", len(Q), MAX_HYPOTHESES)
    with blaming(source):
        if not Q.size or any(map(is_masked, Q.flat)):
            raise InputError("the tables may not be empty, nor hold −∞")
        return [_table(g, table, reader) for g, table in enumerate(Q)]


def _check_size(mdp: MDP, size: int) -> None:
    at_most("the number of hypotheses", size, MAX_HYPOTHESES)
    entries = max(size, 1) * mdp.horizon * mdp.states * mdp.actions
    digits = int(sum(log10(kernel.denominator) for kernel in mdp.kernels))
    remedy = "use fewer hypotheses or a shorter horizon"
    at_most("the size of the class", entries * (100 + digits) // 100, MAX_CLASS_SIZE, remedy)


def _read(given: Any) -> tuple[Array, str]:
    source = "Q tables"
    if isinstance(given, str | PathLike):
        source, given = str(given), read_arrays(Path(given), ClassFile).Q
    elif isinstance(given, list | tuple):
        given = [each.Q if isinstance(each, Hypothesis) else each for each in given]
    Q = as_array(f"{source}: Q", given)
    if Q.ndim != 4:
        raise InputError(f"{source}: Q has shape {Q.shape}, but it must be (N, H, S, A)")
    return Q, source


def _table(g: int, Q: Array, reader: FloatReader) -> ScaledQ:
    exact = np.empty(Q.shape, dtype=object)
    for h, s in np.ndindex(Q.shape[:2]):
        # As in the MDP, a masked action is a copy of the first feasible one.
        row = Q[h, s]
        first = next((q for q in row if not is_masked(q)), row[0])
        try:
            exact[h, s] = [reader.number(first if is_masked(q) else q, "Q values") for q in row]
        except InputError as error:
            raise InputError(f"hypothesis {g}, step {h}, state {s}: {error}") from None
    return ScaledQ.of(exact)


def _check_masks(Q: Array, mdp: MDP) -> None:
    masked = mdp.origin.masked
    for g, h, s, a in np.argwhere(np.vectorize(is_masked)(Q)).tolist():
        if not masked or (s, a) not in masked[h]:
            raise InputError(
                f"hypothesis {g}, step {h}, state {s}: Q is −∞ at action {a}, which the MDP "
                "allows; give it a finite value"
            )


def _fitted(table: ScaledQ, mdp: MDP) -> ScaledQ:
    """Users' tables need not know of the sink, where Q is 0."""
    Q, H, S, A = table.numerators, mdp.horizon, mdp.states, mdp.actions
    if mdp.origin.sink is not None and Q.shape == (H, S - 1, A):
        return ScaledQ(np.concatenate([Q, np.zeros_like(Q[:, :1])], axis=1), table.scale)
    if Q.shape != (H, S, A):
        raise InputError(f"its (H, S, A) is {Q.shape}, but the MDP's is {H, S, A}")
    return table


def _mapped(table: ScaledQ, units: Units) -> ScaledQ:
    """Q_h sums H − h rewards, so it moves by that many shifts."""
    Q, scale = table
    low, span = units.low, units.span
    steps_left = np.arange(len(Q), 0, -1).astype(object)[:, None, None]
    shifted = Q * low.denominator - steps_left * (low.numerator * scale)
    return ScaledQ(shifted * span.denominator, scale * low.denominator * span.numerator)


def _random_tables(mdp: MDP, count: int, seed: int) -> list[ScaledQ]:
    """Each Q_h(s, a) is uniform on the multiples of 1/1000 in [0, H − h]."""
    H, rng = mdp.horizon, np.random.default_rng(seed)
    tops = _RANDOM_SCALE * np.arange(H, 0, -1)[:, None, None]
    draws = rng.integers(tops, size=(count, H, mdp.states, mdp.actions), endpoint=True)
    return [ScaledQ(Q, _RANDOM_SCALE) for Q in draws.astype(object)]


def _out_of_range(tables: Tables, units: Units) -> str | None:
    for g, (Q, scale) in enumerate(tables.members):
        top = len(Q) * scale
        outside = np.argwhere((Q < 0) | (top < Q))
        if len(outside):
            h, s, a = outside[0].tolist()
            value = Fraction(Q[h, s, a], scale)
            shown = short_text(value, 20, ROUND_UP) + (" after mapping" if units != Units() else "")
            return (
                f"Q leaves [0, H] = [0, {len(Q)}]: hypothesis {g} has {shown} at step {h}, "
                f"state {s}, action {a}"
            )
    return None
