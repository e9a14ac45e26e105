"""Finds statements by name, by the paper's label or by path, and follows what they apply."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from os import PathLike
from pathlib import Path

from boundcalc.bounds.schema import Part, TheoremFile
from boundcalc.bounds.statement import Layer, Statement, merge
from boundcalc.exact.display import Displayed
from boundcalc.exact.errors import InputError, shorten, suggestion
from boundcalc.exact.files import read_toml, validate

THEOREMS = Path(str(files("boundcalc.theorems")))
GROUPS = {"models": "Models", "general": "General statements"}
_FOLDERS = (*GROUPS, "parts")  # parts are there to be applied, and are not listed
MAX_FILES = 30

Name = str | PathLike[str] | Statement


@dataclass(frozen=True)
class Entry:
    name: str
    title: str
    source: str
    aliases: tuple[str, ...]
    group: str


@dataclass(frozen=True)
class Catalogue(Displayed):
    entries: tuple[Entry, ...]

    def __iter__(self) -> Iterator[Entry]:
        return iter(self.entries)

    def __str__(self) -> str:
        from boundcalc.render.statements import catalogue_text

        return catalogue_text(self)


@dataclass(frozen=True)
class _File:
    path: Path
    content: TheoremFile

    @property
    def is_built_in(self) -> bool:
        return self.path.is_relative_to(THEOREMS)


def load(name: Name) -> Statement:
    """The statement that `name` means: a model, a label such as cor-5.2, or a TOML file."""
    if isinstance(name, Statement):
        return name
    file = _find(str(name), Path())
    return _built_in(file.path) if file.is_built_in else _assemble(file)


def show(name: Name, /) -> Statement:
    """A statement, which prints as its assumptions, formulas and rates."""
    return load(name)


def catalogue() -> Catalogue:
    """The built-in statements."""
    by_path = sorted({file.path: file for file in _index().values()}.items())
    return Catalogue(
        tuple(
            Entry(path.stem, file.content.title, file.content.source, file.content.aliases, heading)
            for group, heading in GROUPS.items()
            for path, file in by_path
            if path.parent.name == group
        )
    )


@cache
def _index() -> dict[str, _File]:
    found = [_read(path) for folder in _FOLDERS for path in (THEOREMS / folder).glob("*.toml")]
    return {
        name.lower(): file for file in found for name in (file.path.stem, *file.content.aliases)
    }


@cache
def _built_in(path: Path) -> Statement:
    return _assemble(_index()[path.stem.lower()])


def _read(path: Path) -> _File:
    return _File(path, validate(TheoremFile, read_toml(path), path))


def _find(name: str, folder: Path) -> _File:
    if name.lower() in _index():
        return _index()[name.lower()]
    if name.lower().endswith(".toml") or Path(name).name != name:
        return _read(folder / name)
    raise InputError(
        f"unknown statement {shorten(name)}{suggestion(name, _index())}; "
        "give a name from `boundcalc list`, or the path of a .toml file"
    )


def _assemble(file: _File) -> Statement:
    content = file.content
    methods = {}
    for name in _method_names(file, ()) or ["solved"]:
        layers: dict[tuple[Path, bool], Layer] = {}
        _collect(file, name, layers, ())
        own = [layer.part.source for layer in layers.values() if layer.is_method]
        source = next(filter(None, reversed(own)), content.source or content.title)
        methods[name] = merge(name, source, list(layers.values()))
    return Statement(file.path.stem, content.title, content.source, content.aliases, methods)


def _applied(file: _File, part: Part, trail: tuple[Path, ...]) -> list[_File]:
    if file.path.resolve() in trail:
        raise InputError(f"{file.path}: applies: the file applies itself")
    if len(trail) + len(part.applies) > MAX_FILES:
        raise InputError(f"{file.path}: applies: a statement may apply at most {MAX_FILES} files")
    try:
        return [_find(name, file.path.parent) for name in part.applies]
    except InputError as error:
        raise InputError(f"{file.path}: applies: {error}") from None


def _method_names(file: _File, trail: tuple[Path, ...]) -> list[str]:
    """A file's own methods, or else those of the first file it applies that has some."""
    applied = _applied(file, file.content, trail)
    inherited = (_method_names(other, (*trail, file.path.resolve())) for other in applied)
    return list(file.content.methods) or next(filter(None, inherited), [])


def _collect(
    file: _File, method: str, layers: dict[tuple[Path, bool], Layer], trail: tuple[Path, ...]
) -> None:
    """Add what the file applies, then the file, then its part for this method."""
    path, content = file.path.resolve(), file.content
    if (path, False) in layers:
        return
    own = content.methods.get(method)
    for part in filter(None, (content, own)):
        for other in _applied(file, part, trail):
            _collect(other, method, layers, (*trail, path))
    source = content.source or (content.title if file.is_built_in else file.path.name)
    layers[path, False] = Layer(content, source, f"{file.path}: ", is_method=False)
    if own:
        where = f"{file.path}: methods.{method}."
        layers[path, True] = Layer(own, own.source or source, where, is_method=True)
