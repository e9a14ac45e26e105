"""Lemma 4.1: any factorisation of the average Q-Bellman errors makes a Bilinear Class."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from flint import fmpq_mat

from boundcalc.bilinear.hypotheses import Hypothesis
from boundcalc.bilinear.models.arrays import Matrix, Vector, dot
from boundcalc.bilinear.models.tabular import Tabular
from boundcalc.exact.numbers import from_fmpq, to_fmpq


@dataclass(frozen=True)
class QBellmanRank(Tabular):
    source = "Lemma 4.1"

    def average_error(self, f: Hypothesis, g: Hypothesis, h: int) -> Fraction:
        """Definition 4.2: π_f chooses a_h too."""
        errors = [self.error(g, h, s, a) for s, a in enumerate(f.policy[h])]
        return dot(self.states(f, h), errors)

    @cached_property
    def factors(self) -> list[tuple[Matrix, Matrix]]:
        """For each step, X and W of each hypothesis, in as many dimensions as the rank."""
        found = []
        for h in range(self.shape[0]):
            E = [[self.average_error(f, g, h) for g in self.hypotheses] for f in self.hypotheses]
            reduced, rank = fmpq_mat([list(map(to_fmpq, row)) for row in E]).rref()
            rows = [list(map(from_fmpq, row)) for row in reduced.tolist()[:rank]]
            pivots = [row.index(Fraction(1)) for row in rows]
            X = tuple(tuple(row[j] for j in pivots) for row in E)
            found.append((X, tuple(tuple(row[j] for row in rows) for j in range(len(E)))))
        return found

    def W(self, g: Hypothesis, h: int) -> Vector:
        return self.factors[h][1][self.hypotheses.index(g)]

    def X(self, f: Hypothesis, h: int) -> Vector:
        return self.factors[h][0][self.hypotheses.index(f)]
