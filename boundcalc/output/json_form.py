"""From a record to JSON, through pydantic, which is imported only when JSON is asked for."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import fields
from fractions import Fraction
from functools import cache, cached_property
from inspect import getattr_static
from typing import TYPE_CHECKING, Annotated, Any

from boundcalc.numeric.digits import exact_text

if TYPE_CHECKING:
    from pydantic import TypeAdapter
    from pydantic_core import CoreSchema


class WrittenAs:
    """`Annotated[Policy, WrittenAs(str)]` is a Policy that JSON holds as its text."""

    def __init__(self, write: Callable[[Any], object]) -> None:
        self.write = write

    def __get_pydantic_core_schema__(self, *_: object) -> "CoreSchema":
        from pydantic_core import core_schema

        serializer = core_schema.plain_serializer_function_ser_schema(
            self.write, when_used="unless-none"
        )
        return core_schema.any_schema(serialization=serializer)


# A JSON number is read as a float, so exact numbers are written as strings.
Exact = Annotated[Fraction, WrittenAs(exact_text)]
Count = Annotated[int, WrittenAs(exact_text)]
ExactNumber = Annotated[int | Fraction, WrittenAs(exact_text)]


def json_of(
    record: Any, keys: Iterable[str] | None = None, optional: Collection[str] = ()
) -> dict[str, object]:
    """The fields and properties that `keys` names, each written as its annotation says.

    By default the keys are the public fields. One in `optional` is left out where it is None.
    """
    if keys is None:
        keys = [each.name for each in fields(record) if not each.name.startswith("_")]
    values = {key: getattr(record, key) for key in keys}
    kind: type = type(record)
    return {
        key: _adapter(_annotation(kind, key)).dump_python(value, mode="json")
        for key, value in values.items()
        if value is not None or key not in optional
    }


def _annotation(kind: type, key: str) -> Any:
    member = getattr_static(kind, key, None)
    if isinstance(member, property):
        return member.fget.__annotations__["return"]
    if isinstance(member, cached_property):
        return member.func.__annotations__["return"]
    return next(each.type for each in fields(kind) if each.name == key)


@cache
def _adapter(annotation: Any) -> "TypeAdapter[Any]":
    from pydantic import TypeAdapter

    return TypeAdapter(annotation)
