"""How a result shows itself: at a prompt, in a notebook, and to a program."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from typing import ClassVar, TypeVar

from boundcalc.output.escape import printable
from boundcalc.output.json_form import WrittenAs, json_of

Item = TypeVar("Item")


class Recorded:
    """A dataclass that JSON can hold, alone or inside another."""

    json_keys: ClassVar[tuple[str, ...] | None] = None  # by default, the public fields
    json_optional: ClassVar[tuple[str, ...]] = ()  # the keys that are left out where they are None

    def to_json(self) -> dict[str, object]:
        """What the command prints with --json. Numbers are exact strings."""
        return json_of(self, self.json_keys, self.json_optional)

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> object:
        return WrittenAs(lambda record: record.to_json()).__get_pydantic_core_schema__()


class Displayed(Recorded):
    """Shows as its `str`, from which control characters are dropped: it may quote any file."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if own := vars(cls).get("__str__"):
            cls.__str__ = lambda self: printable(own(self))  # type: ignore[method-assign]

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str | None:
        from html import escape

        return f"<pre>{escape(str(self))}</pre>"


class Keyed(Displayed, Mapping[str, Item]):
    """A result that is a mapping, such as from each method to its answer."""

    @abstractmethod
    def _by_name(self) -> Mapping[str, Item]: ...

    def __getitem__(self, name: str) -> Item:
        return self._by_name()[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_name())

    def __len__(self) -> int:
        return len(self._by_name())
