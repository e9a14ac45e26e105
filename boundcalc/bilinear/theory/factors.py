"""W and X of the least dimension for a finite class, and bounds on their norms.

Each step's matrix of average Bellman errors is written in a basis of its own columns. X(f) is row f
of that basis, and W(g) holds g's coefficients, so W(f*) = 0. Any basis is exact. Floats only pick
one whose coefficients are small, since B_W·B_X enters the bounds.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from math import isqrt

import numpy as np
from flint import fmpz_mat

from boundcalc.bilinear.theory.definition import Estimation
from boundcalc.bilinear.theory.rank import ErrorMatrix, error_matrices
from boundcalc.bilinear.theory.rank_cost import check_cost
from boundcalc.mdp.process import MDP
from boundcalc.mdp.q_tables import BigIntegers, Tables
from boundcalc.numeric.digits import significant
from boundcalc.output.display import Recorded
from boundcalc.output.json_form import Count, Exact

FactorVector = tuple[Fraction, ...]

_FIXED_POINT = 2**128


@dataclass(frozen=True, eq=False)
class _Vectors:
    """A vector for each hypothesis. Entries are long, so they are reduced only when asked for."""

    numerators: BigIntegers
    denominators: BigIntegers

    def at(self, index: int, factor: Fraction) -> FactorVector:
        entries = zip(self.numerators[index], self.denominators[index], strict=True)
        return tuple(Fraction(p, q) * factor for p, q in entries)

    def norm_bound(self) -> Fraction:
        """At least the largest Euclidean norm."""
        ceilings = -(-abs(self.numerators) * _FIXED_POINT // abs(self.denominators))
        square = int((ceilings * ceilings).sum(axis=1).max())
        root = isqrt(square - 1) + 1 if square else 0
        return Fraction(significant(Fraction(root, _FIXED_POINT), 4))


@dataclass(frozen=True)
class Factorisation(Recorded):
    """⟨W(g, h), X(f, h)⟩ is g's average Bellman error at step h, under the roll-in of π_f.

    f and g are places in the class. The bounds on the norms are at least 1, as the models need.
    """

    ranks: tuple[Count, ...]
    B_W: Exact
    B_X: Exact
    _steps: tuple[tuple[_Vectors, _Vectors, Fraction], ...] = field(repr=False, compare=False)

    json_keys = ("rank", "ranks", "B_W", "B_X")

    @property
    def rank(self) -> Count:
        return max(self.ranks)

    @property
    def d(self) -> int:
        return max(1, *self.ranks)

    def W(self, g: int, h: int) -> FactorVector:
        W, _, balance = self._steps[h]
        return W.at(g, balance)

    def X(self, f: int, h: int) -> FactorVector:
        _, X, balance = self._steps[h]
        return X.at(f, 1 / balance)


def factorise(
    mdp: MDP,
    tables: Tables,
    estimation: Estimation,
    step_done: Callable[[], None] | None = None,
) -> Factorisation:
    check_cost(mdp, tables, estimation)
    ranks, steps, B_W = [], [], Fraction(1)
    for matrix in error_matrices(mdp, tables, estimation):
        W, X = _factors(matrix)
        # Each step's X is scaled to norm 1, so that B_W·B_X is the largest product of one step.
        balance = X.norm_bound() or Fraction(1)
        B_W = max(B_W, W.norm_bound() * balance)
        ranks.append(matrix.rank)
        steps.append((W, X, balance))
        if step_done:
            step_done()
    return Factorisation(tuple(ranks), Fraction(significant(B_W, 3)), Fraction(1), tuple(steps))


def _factors(matrix: ErrorMatrix) -> tuple[_Vectors, _Vectors]:
    # Where the visits have the same rank, their columns span the same space with shorter numbers.
    short = matrix.visits_have_the_rank
    spanning = matrix.visits if short else matrix.product
    columns = _array(spanning)
    sizes = np.ones(columns.shape[1], dtype=object) if short else matrix.scales
    basis, coefficients, denominator = _column_basis(columns, matrix.total * sizes, matrix.rank)
    if short and basis:
        coefficients = _array(fmpz_mat(coefficients.tolist()) * matrix.residuals)
    shape = (len(columns), len(basis))
    W = _Vectors(
        coefficients.T * sizes[basis] if basis else np.empty(shape, dtype=object),
        np.broadcast_to(denominator * matrix.scales[:, None], shape),
    )
    return W, _Vectors(columns[:, basis], np.broadcast_to(matrix.total * sizes[basis], shape))


def _column_basis(
    columns: BigIntegers, sizes: BigIntegers, rank: int
) -> tuple[list[int], BigIntegers, int]:
    """A basis, C and q such that columns = columns[:, basis] · C/q, exactly."""
    order = _pivot_order(columns, sizes, rank)
    reduced, denominator, _ = fmpz_mat(columns[:, order].tolist()).rref()
    rows = _array(reduced)[:rank]
    basis = [order[np.flatnonzero(row)[0]] for row in rows]
    return basis, rows[:, np.argsort(order)], int(denominator)


def _pivot_order(columns: BigIntegers, sizes: BigIntegers, rank: int) -> list[int]:
    """Columns as complete pivoting takes them. No BLAS is used, so every machine agrees."""
    largest = max(1, (abs(columns) // sizes).max())  # keeps any table within the range of floats
    rest = (columns / (sizes * largest)).astype(float)
    order = []
    for _ in range(rank):
        i, j = divmod(int(abs(rest).argmax()), rest.shape[1])
        if not rest[i, j]:
            break
        order.append(j)
        rest -= np.multiply.outer(rest[:, j], rest[i] / rest[i, j])
    return list(dict.fromkeys([*order, *range(rest.shape[1])]))


def _array(matrix: fmpz_mat) -> BigIntegers:
    entries = np.array(list(map(int, matrix.entries())), dtype=object)
    return entries.reshape(matrix.nrows(), matrix.ncols())
