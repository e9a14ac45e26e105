"""The search for a counterexample to a claim about sequences, vectors or matrices."""

from flint import fmpq

from boundcalc.expr.printing import to_text
from boundcalc.kernel.typed_claim import TypedClaim
from boundcalc.numeric.linear import Matrix
from boundcalc.numeric.numbers import from_fmpq
from boundcalc.numeric.scalars import Scalar
from boundcalc.refute.cells import CellKey, TypedPoint
from boundcalc.refute.coverage import Coverage, Witness
from boundcalc.refute.entry_names import entry_name
from boundcalc.refute.links import decimal_text, false_comparison
from boundcalc.refute.source_search import SourceSearch
from boundcalc.refute.typed_points import Tried, TypedSource
from boundcalc.support.errors import shorten

MAX_WORK = 300_000  # terms of sums, roughly; a long formula gets fewer points
_POINTS, _CLIMBS, _STEPS = 500, 5, 300
_MOST_IRRATIONAL = 4  # entries that are shown


class TypedSearch:
    def __init__(self, claim: TypedClaim, seed: int) -> None:
        self.claim, self.seed = claim, seed
        self._source = TypedSource(claim)
        self._search = SourceSearch(self._source, seed)

    @property
    def met_domain(self) -> bool:
        return self._search.met_domain

    @property
    def met_undefined(self) -> bool:
        return self._search.undefined is not None

    @property
    def refuted(self) -> bool:
        return self._search.failure is not None

    def scatter(self, count: int) -> None:
        self._search.scatter(count, MAX_WORK // 4)

    def slide(self) -> None:
        """Longer sequences, and then towards the points where the sides meet."""
        self._search.scatter(_POINTS, MAX_WORK // 2)
        self._search.climb(_CLIMBS, _STEPS, MAX_WORK // 4)

    def counterexample(self) -> tuple[Witness, str]:
        """The most readable one that was found, and how the claim fails there."""
        assert self._search.failure is not None
        found = self._search.shrunk(self._search.failure, MAX_WORK // 2)
        return _witness(found.point), _irrational_entries(found.point) + self._failure(found)

    def _failure(self, found: Tried) -> str:
        assert found.link is not None
        link, indices = found.link.link, found.link.named_indices
        at = "".join(f"for {name} = {index}, " for name, index in indices.items())
        if not link.compares_numbers:
            return f"{at}{shorten(to_text(link.as_written))} is false"
        left, right = self._source.sides(found)
        return at + false_comparison(left, link.relation, right)

    def summary(self) -> Coverage:
        search, sizes = self._search, dict[str, set[int]]()
        for name, size in (pair for family in search.families for pair in family):  # type: ignore[attr-defined]
            sizes.setdefault(name, set()).add(size)
        undefined = search.undefined and search.shrunk(search.undefined[0], MAX_WORK // 10)
        return Coverage(
            seed=self.seed,
            held=search.counts["holds"],
            failed=search.counts["fails"],
            undefined=search.counts["undefined"],
            undecided=search.counts["undecided"],
            ranges={},
            sizes={name: tuple(sorted(sizes[name])) for name in sorted(sizes)},
            undefined_at=_witness(undefined.point) if undefined else None,
            undefined_because=undefined.trial.cause if undefined else None,
        )


def _witness(point: TypedPoint) -> Witness:
    """An irrational value is left out: one of the conditions gives it."""
    return {name: from_fmpq(x) for name, x in _entries(point).items() if isinstance(x, fmpq)}


def _irrational_entries(point: TypedPoint) -> str:
    """Without them, (1, 1, √2) would read as a vector of two entries."""
    entries = _entries(point).items()
    texts = [f"{name} ≈ {decimal_text(x, 7)}" for name, x in entries if not isinstance(x, fmpq)]
    if len(texts) > _MOST_IRRATIONAL:
        texts = [*texts[: _MOST_IRRATIONAL - 1], "…", texts[-1]]
    return f"where {', '.join(texts)}, " if texts else ""


def _entries(point: TypedPoint) -> dict[str, Scalar]:
    """The sizes first. An irrational variable that the conditions give in full is left out."""
    claim = point.conditions.claim
    found: dict[CellKey, dict[str, Scalar]] = {
        cell: {entry_name(*cell): value}
        for cell, value in point.cells.items()
        if not point.conditions.shapes[cell.name]
    }
    for cell, array in point.arrays.items():
        name = entry_name(*cell)
        if isinstance(array, Matrix):
            rows = enumerate(array.rows, 1)
            places = [((i, j), entry) for i, row in rows for j, entry in enumerate(row, 1)]
            found[cell] = {entry_name(name, at): entry for at, entry in places}
        else:
            found[cell] = {entry_name(name, (i,)): entry for i, entry in enumerate(array, 1)}

    def order(cell: CellKey) -> tuple[bool, bool, CellKey]:
        return cell.name not in claim.sizes, claim.types[cell.name].sort != "number", cell

    irrational = {cell.name for cell, value in point.cells.items() if not isinstance(value, fmpq)}
    wished = {cell.name for cell in point.wishes}
    found = {cell: each for cell, each in found.items() if cell.name not in irrational - wished}
    return {name: x for cell in sorted(found, key=order) for name, x in found[cell].items()}
