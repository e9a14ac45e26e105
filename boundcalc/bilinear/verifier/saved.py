"""A counterexample as JSON data, and back. Nothing in a saved file is ever run or imported."""

from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, RootModel, StrictBool, TypeAdapter

from boundcalc.bilinear.models.base import Model
from boundcalc.bilinear.models.registry import MODELS, model_named
from boundcalc.bilinear.theory.definition import Equation
from boundcalc.bilinear.verifier.plain import PlainInstance, plain_data
from boundcalc.support.array_files import read_json
from boundcalc.support.errors import InputError, blaming
from boundcalc.support.files import validate

MAX_BYTES = 5 * 10**7

_NAMES = {kind: name for name, kind in MODELS.items()}


class Saved(NamedTuple):
    model: str | None  # None for an instance of a user's own
    as_printed: bool
    instance: Model | PlainInstance
    conjecture: str | None = None  # set if a user's own code is needed to check it


class _Counterexample(BaseModel):
    """Its other keys say what was found. A replay computes them afresh."""

    format: Literal[1] = 1
    model: str | None
    conjecture: str | None = None
    as_printed: StrictBool = False
    instance: dict[str, Any]


class _Entry(BaseModel):
    counterexample: _Counterexample | None = None


class _Run(BaseModel):
    format: Literal[1] = 1
    models: dict[str, _Entry]


def parameters(instance: Model) -> dict[str, Any]:
    """Nested lists, with each number as a string."""
    return dict(TypeAdapter(type(instance)).dump_python(instance, mode="json"))


def model_of(instance: Any) -> str | None:
    return _NAMES.get(type(instance))


def instance_data(instance: Any) -> dict[str, Any]:
    model = model_of(instance)
    return {"model": model, "instance": parameters(instance) if model else plain_data(instance)}


def saved_form(
    violation: Equation, instance: Any, erratum: str | None = None, conjecture: str | None = None
) -> dict[str, Any]:
    """What `read_counterexamples` reads back, with the equation that failed."""
    data = instance_data(instance)
    saved = _Counterexample(**data, conjecture=conjecture, as_printed=erratum is not None)
    head = saved.model_dump(exclude={"instance"} if conjecture else {"instance", "conjecture"})
    return {**head, "erratum": erratum, **violation.to_json(), "instance": saved.instance}


def read_counterexamples(path: Path) -> list[Saved]:
    """Each failure of a run, or of one saved alone."""
    data = read_json(path, MAX_BYTES)
    if "instance" in data:
        found = [validate(_Counterexample, data, path)]
    else:
        entries = validate(_Run, data, path).models.values()
        found = [entry.counterexample for entry in entries if entry.counterexample]
    if not found:
        raise InputError(f"{path} holds no counterexample to replay")
    return [Saved(c.model, c.as_printed, _instance(c, path), c.conjecture) for c in found]


def _instance(saved: _Counterexample, path: Path) -> Model | PlainInstance:
    if saved.model is None:
        if saved.conjecture is None:
            raise InputError(f"{path}: the counterexample names no model and no conjecture")
        return validate(PlainInstance, saved.instance, f"{path}: {saved.conjecture}")
    with blaming(str(path)):
        schema: Any = RootModel.__class_getitem__(model_named(saved.model))
    instance: Model = validate(schema, saved.instance, f"{path}: {saved.model}").root
    return instance
