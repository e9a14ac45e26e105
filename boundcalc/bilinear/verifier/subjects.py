"""What `verify` was given, as named conjectures, and the check of one on an instance."""

from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from hypothesis.strategies import SearchStrategy

from boundcalc.bilinear.models.base import Model
from boundcalc.bilinear.models.registry import MODELS
from boundcalc.bilinear.models.sizes import USUAL, Sizes
from boundcalc.bilinear.theory.definition import Comparisons, check
from boundcalc.bilinear.verifier.conjecture import Conjecture, conjectures_in
from boundcalc.bilinear.verifier.saved import model_of
from boundcalc.bilinear.verifier.shrinking import Searched, mdp_and_class
from boundcalc.bilinear.verifier.verification import Verified
from boundcalc.support.errors import InputError, blaming, shorten


class Subject(NamedTuple):
    name: str
    conjecture: Conjecture
    file: Path | None = None
    sizes: Sizes = USUAL

    @property
    def of_the_paper(self) -> bool:
        return self.conjecture == Conjecture(self.name) if self.name in MODELS else False

    @property
    def can_travel(self) -> bool:
        """A user's functions need not pickle, so a worker can only get them from their file."""
        return self.file is not None or self.of_the_paper


def subjects_of(models: Sequence[object]) -> list[Subject]:
    found: dict[str, Subject] = {}
    for subject in (subject for model in models for subject in _held_by(model)):
        if found.setdefault(subject.name, subject) != subject:
            raise InputError(
                f"two things to verify are called {subject.name}; use Conjecture(…, name=…)"
            )
    return list(found.values())


def _held_by(model: object) -> Iterator[Subject]:
    if isinstance(model, SearchStrategy):
        yield Subject("strategy", Conjecture(model))
    elif isinstance(model, Conjecture):
        name = getattr(model.decompose, "__name__", "")
        yield Subject(model.name or (name if name.isidentifier() else "conjecture"), model)
    elif isinstance(model, str | PathLike) and Path(model).suffix.lower() == ".py":
        for name, conjecture in conjectures_in(Path(model)).items():
            yield Subject(name, conjecture, Path(model))
    elif isinstance(model, str):
        if model not in MODELS:  # a label such as cor-5.2 stands for its model
            from boundcalc.statements.listing import catalogue

            model = next((entry.name for entry in catalogue() if model in entry.aliases), model)
        yield Subject(model, Conjecture(model))
    else:
        raise InputError(
            "verify takes a model's name, a .py file, a strategy or "
            f"testing.Conjecture(strategy, decompose), not {shorten(repr(model))}"
        )


def sized(subject: Subject, sizes: Sizes) -> Subject:
    source = subject.conjecture.instances
    with blaming(subject.name):
        if isinstance(source, str):
            return subject._replace(sizes=sizes.within(MODELS[source].largest))
        if sizes != USUAL:
            raise InputError("a strategy has its own sizes, as in instances('tabular', states=9)")
    return subject


def examine(conjecture: Conjecture, as_printed: bool, instance: Any) -> Comparisons:
    decompose = conjecture.decompose
    if isinstance(instance, Model) and (isinstance(conjecture.instances, str) or not decompose):
        for clause, met in instance.conditions().items():
            if not met:
                raise InputError(f"the instance is outside its model, which needs: {clause}")
        if not decompose:
            return instance.checked(as_printed)
    mdp, members = mdp_and_class(instance)
    if not decompose and not hasattr(instance, "decomposition"):
        raise InputError(
            "an instance has no decomposition(); use testing.Conjecture(strategy, decompose)"
        )
    return check(mdp, members, decompose(instance) if decompose else instance.decomposition())


def named(subject: Subject, as_printed: bool, found: Searched) -> Verified:
    model = subject.name if subject.of_the_paper else model_of(found.instance)
    papers = MODELS[model] if model and not subject.conjecture.decompose else None
    source = subject.file.name if subject.file else "your own"
    return Verified(
        **vars(found),
        model=subject.name,
        source=papers.source if papers and subject.of_the_paper else source,
        erratum=papers.erratum if papers and as_printed else None,
        own=papers is None,
        sizes=subject.sizes,
    )
