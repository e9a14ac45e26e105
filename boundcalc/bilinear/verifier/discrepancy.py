"""W and X from a discrepancy alone, or the proof that there are none (Definition 4.3).

Let M_h[f][g] = E ℓ_f(o_h, g), and B_h[f][g] = ⟨W_h(g) − W_h(f*), X_h(f)⟩. Equation (2) says that
|B_h| = |M_h|, entry by entry. Column f* of B_h is 0, and (1) reads only its diagonal. So, whatever
W and X are, the definition needs

    M_h[f][f*] = 0    and    |f's Bellman error| ≤ |M_h[f][f]|,    for every f and h.

That is also enough: take B_h = M_h, in a basis of its own columns.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from boundcalc.bilinear.models.linear_algebra import ZERO, column_basis
from boundcalc.bilinear.models.shapes import Array1, Array2
from boundcalc.bilinear.theory.definition import (
    Decomposition,
    Equation,
    Estimation,
    check_estimation,
    check_takes,
    mean_loss,
    realised,
)
from boundcalc.bilinear.verifier.failures import violation_text
from boundcalc.bilinear.verifier.signs import has_signs_of_rank
from boundcalc.mdp.hypotheses import Process
from boundcalc.mdp.limits import at_most, whole
from boundcalc.mdp.process import MDP
from boundcalc.mdp.reals import ExactReal
from boundcalc.output.display import Displayed
from boundcalc.output.json_form import Count, json_of
from boundcalc.output.text import wrap
from boundcalc.support.errors import InputError

MAX_MEMBERS = 200
MAX_LOSS_CALLS = 5 * 10**6

Factor = Callable[[Any, int], Array1]  # of a hypothesis, or its place in the class, and a step


@dataclass(frozen=True, repr=False)
class LossFactors(Displayed):
    """`ranks[h]` is the rank of `matrices[h]`, whose entry [f][g] is E ℓ_f(o_h, g) with its sign.

    ⟨W(g, h), X(f, h)⟩ is that entry, and W(f*, h) = 0. If the loss defines no Bilinear Class,
    `violations` prove it, and what follows them is None.
    """

    matrices: tuple[tuple[tuple[ExactReal, ...], ...], ...]
    violations: tuple[Equation, ...] = ()
    f_star: Count | None = None
    ranks: tuple[Count, ...] | None = None
    W: Factor | None = None
    X: Factor | None = None
    decomposition: Decomposition | None = None

    @property
    def holds(self) -> bool:
        return not self.violations

    @property
    def violation(self) -> Equation | None:
        return self.violations[0] if self.violations else None

    def fits(self, d: int) -> bool | None:
        """Whether any W and X of dimension d exist, with any signs. None: too many to try."""
        d = whole("d", d, 0)
        if self.ranks is None:
            return False
        steps = zip(self.matrices, self.ranks, strict=True)
        found = {has_signs_of_rank(_rational(M), d) for M, rank in steps if rank > d}
        return False if False in found else None if None in found else True

    def __str__(self) -> str:
        if self.ranks is None:
            return obstacle_text(self.violations)
        return wrap(
            f"A Bilinear Class on this instance, with f* = hypothesis {self.f_star}. For h = 0, "
            f"1, … the matrix of E ℓ_f(o, g) has rank {', '.join(map(str, self.ranks))}."
        )

    def to_json(self) -> dict[str, object]:
        if self.ranks is None:
            return json_of(self, ("holds", "violations"))
        places, steps = range(len(self.matrices[0])), range(len(self.ranks))
        factors = {
            name: [[list(map(str, factor(g, h))) for g in places] for h in steps]
            for name, factor in (("W", self.W), ("X", self.X))
            if factor
        }
        return json_of(self, ("holds", "f_star", "ranks")) | factors


def obstacle_text(violations: Sequence[Equation]) -> str:
    if violations[0].equation == "1":
        reason = "Equation (2) fixes the right side below as |E ℓ_f(o, f)|."
    else:
        reason = "At g = f* the right side below is 0, whichever hypothesis with Q = Q* is f*."
    title = f"No W and X make this loss a Bilinear Class.\n{reason}"
    return "\n".join([title, *map(violation_text, violations)])


def factorise(
    mdp: MDP | Process,
    hypotheses: Iterable[Any],
    loss: Callable[..., Any],
    *,
    estimation: Estimation = "on-policy",
) -> LossFactors:
    """Find W and X from the discrepancy alone, or show that there are none.

    Args:
        mdp, hypotheses: The instance. The class must hold f*.
        loss: The discrepancy, as `loss(f, o, g, h)`.
        estimation: Whether a_h is "on-policy" or "uniform".

    Returns:
        `ranks`, of each step's signed matrix of E ℓ_f(o_h, g), with `W(g, h)` and `X(f, h)` of
        that dimension. If `holds` is false they are None, and `violation` has the f, g and h.

    Examples:
        >>> mdp = boundcalc.MDP.from_arrays([[[1]]], [[1]], horizon=1, layout="SAS")
        >>> members = [testing.Hypothesis([[[q]]]) for q in (1, 0)]
        >>> testing.factorise(mdp, members, lambda f, o, g, h: g.V[0][0] - o.r).ranks
        (1,)
    """
    check_estimation(estimation)
    check_takes("the loss", loss, *"fogh")
    process, members, optimal = realised(mdp, hypotheses)
    at_most("the number of hypotheses", len(members), MAX_MEMBERS)
    laws, calls = [], 0
    for h in range(process.horizon):
        for f in members:
            law = process.observed(f, h, estimation == "uniform")
            laws.append((h, f, law))
            calls += len(law) * len(members)
            at_most(
                "the number of calls of the loss", calls, MAX_LOSS_CALLS, "use fewer hypotheses"
            )
    rows = [tuple(mean_loss(loss, law, f, g, h) for g in members) for h, f, law in laws]
    matrices = tuple(tuple(rows[i : i + len(members)]) for i in range(0, len(rows), len(members)))

    biased = {star: _first_failure(_at_f_star(matrices, star)) for star in optimal}
    f_star = next((star for star, failure in biased.items() if failure is None), None)
    if f_star is None:
        return LossFactors(matrices, tuple(filter(None, biased.values())))
    if failure := _first_failure(_on_the_diagonal(matrices, process, members, f_star)):
        return LossFactors(matrices, (failure,))

    rational = list(map(_rational, matrices))
    bases, coordinates = zip(*map(column_basis, rational), strict=True)
    W = _by_member(members, coordinates)
    columns = zip(rational, bases, strict=True)
    X = _by_member(members, [[tuple(row[j] for j in basis) for row in M] for M, basis in columns])
    claim = Decomposition(W, X, loss, estimation=estimation)
    return LossFactors(matrices, (), f_star, tuple(map(len, bases)), W, X, claim)


def _first_failure(equations: Iterable[Equation]) -> Equation | None:
    return next((each for each in equations if not each.holds), None)


def _at_f_star(matrices: Sequence[Any], star: int) -> Iterator[Equation]:
    for h, M in enumerate(matrices):
        for f, row in enumerate(M):
            yield Equation("2", f, star, h, star, abs(row[star]), "=", ZERO)


def _on_the_diagonal(
    matrices: Sequence[Any], process: Process, members: Sequence[Any], star: int
) -> Iterator[Equation]:
    for h, M in enumerate(matrices):
        for i, f in enumerate(members):
            error: Any = process.bellman_error(f, h)
            yield Equation("1", i, i, h, star, abs(error), "≤", abs(M[i][i]))


def _rational(M: Any) -> Array2:
    if not all(isinstance(x, Fraction) for row in M for x in row):
        raise InputError("an exact rank needs rational numbers, but a mean loss is irrational")
    return tuple(M)


def _by_member(members: Sequence[Any], vectors: Sequence[Sequence[Array1]]) -> Factor:
    places = {id(g): place for place, g in enumerate(members)}

    def factor(g: Any, h: int) -> Array1:
        place = g if isinstance(g, int) else places.get(id(g), -1)
        if not 0 <= place < len(members):
            raise InputError("W and X are known only for the members of the class that was given")
        return vectors[whole("h", h, 0, len(vectors) - 1)][place]

    return factor
