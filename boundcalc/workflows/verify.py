"""`verify`: the paper's models against the definition of a Bilinear Class."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path

from boundcalc.bilinear.definition import Checked, check
from boundcalc.bilinear.models import MODELS, instances, model_named
from boundcalc.bilinear.models.base import Model
from boundcalc.bilinear.saved import MAX_HORIZON, read_counterexamples
from boundcalc.bilinear.search import EXAMPLES, Searched, search, summed
from boundcalc.exact.display import Displayed
from boundcalc.exact.errors import InputError
from boundcalc.exact.files import write_whole
from boundcalc.workflows.parallel import Progress, mapped


@dataclass(frozen=True)
class Verified(Searched):
    model: str
    source: str
    erratum: str | None  # set if the form checked is one that this erratum repairs


@dataclass(frozen=True, repr=False)
class Verification(Displayed, Mapping[str, Verified]):
    """Each model's result, by name. A replay has no seed."""

    models: Mapping[str, Verified]
    seed: int | None

    @property
    def holds(self) -> bool:
        return all(result.holds for result in self.models.values())

    def save(self, path: str | PathLike[str]) -> None:
        """Write the JSON that `replay` reads."""
        from boundcalc.render.verification import verification_json

        write_whole(Path(path), json.dumps(verification_json(self), indent=2).encode() + b"\n")

    def __getitem__(self, name: str) -> Verified:
        return self.models[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.models)

    def __len__(self) -> int:
        return len(self.models)

    def __str__(self) -> str:
        from boundcalc.render.verification import verification_text

        return verification_text(self)


def verify(
    *models: str,
    examples: int = EXAMPLES,
    seed: int = 0,
    as_printed: bool = False,
    replay: str | PathLike[str] | None = None,
    jobs: int = 1,
    progress: Progress | None = None,
) -> Verification:
    """Test the named models, or all, on random instances; or replay a file's counterexamples."""
    models = tuple(map(_model_name, models))
    if replay is not None:
        return _replayed(Path(replay), models, as_printed)
    names = list(dict.fromkeys(models or MODELS))
    work = partial(_searched, examples=examples, seed=seed, as_printed=as_printed)
    return Verification(dict(zip(names, mapped(work, names, jobs, progress), strict=True)), seed)


def _model_name(name: str) -> str:
    """A label such as cor-5.2 stands for its model."""
    if name.endswith(".py"):
        raise InputError(f"run {name} with pytest; verify takes only the paper's models")
    if name not in MODELS:
        from boundcalc.bounds.catalogue import catalogue

        labelled = (entry.name for entry in catalogue() if name in entry.aliases)
        name = next(labelled, name)
    model_named(name)
    return name


def _examine(instance: Model, as_printed: bool) -> Checked:
    for clause, met in instance.conditions().items():
        if not met:
            raise InputError(f"the instance is outside its model, which needs: {clause}")
    claim = instance.as_printed() if as_printed else instance.decomposition()
    return check(instance.mdp, instance.hypotheses, claim)


def _searched(name: str, examples: int, seed: int, as_printed: bool) -> Verified:
    found = search(instances(name), partial(_examine, as_printed=as_printed), examples, seed)
    return _named(name, as_printed, found)


def _named(name: str, as_printed: bool, found: Searched) -> Verified:
    kind = MODELS[name]
    erratum = kind.erratum if as_printed else None
    return Verified(**vars(found), model=name, source=kind.source, erratum=erratum)


def _replayed(path: Path, models: tuple[str, ...], as_printed: bool) -> Verification:
    results = {}
    for name, was_printed, instance in read_counterexamples(path):
        if models and name not in models:
            continue
        try:
            if instance.mdp.horizon > MAX_HORIZON:
                raise InputError(f"a replay takes at most {MAX_HORIZON} steps")
            result = _examine(instance, as_printed or was_printed)
        except InputError as error:
            raise InputError(f"{path}: {name}: {error}") from None
        except (ArithmeticError, LookupError, ValueError):
            raise InputError(f"{path}: {name}: the instance's tables do not fit together") from None
        found = summed([result], result.violation, instance if result.violation else None)
        results[name] = _named(name, as_printed or was_printed, found)
    if missing := [name for name in models if name not in results]:
        raise InputError(f"{path} holds no counterexample for {missing[0]}")
    return Verification(results, None)
