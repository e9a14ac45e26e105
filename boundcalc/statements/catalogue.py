"""Finds statements by name, by the paper's label or by path, and follows what they apply."""

import os
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from boundcalc.statements.merging import Layer, merge
from boundcalc.statements.reading import read_with_macros
from boundcalc.statements.schema import SymbolSpec, TheoremFile, signature
from boundcalc.statements.shipped import trusted_file
from boundcalc.statements.slips import check_for_slips
from boundcalc.statements.statement import Statement
from boundcalc.support.errors import InputError, blaming, shorten, suggestion
from boundcalc.support.files import read_toml, validate

THEOREMS = Path(str(files("boundcalc.theorems")))
PAPER = THEOREMS / "bilinear"
FROM_A_SET = {"gain", "largest_square"}  # computed from `features` or `kernel`
MAX_FILES = 30

Name = str | PathLike[str] | Statement


class _File(NamedTuple):
    path: Path
    content: TheoremFile
    real_path: Path  # the same by whichever link or folder it was reached

    @property
    def is_built_in(self) -> bool:
        return self.path.is_relative_to(THEOREMS)

    @property
    def is_whole_statement(self) -> bool:
        """Whether it is known to stand alone. A built-in part may leave some names open."""
        return self.is_built_in and self.path.parent.name != "parts"


def load(name: Name, case: str | None = None) -> Statement:
    """The statement that `name` means: a model, a label such as cor-5.2, or a TOML file."""
    if isinstance(name, Statement) and case is None:
        return name
    file = _find(str(name.path if isinstance(name, Statement) else name), Path())
    return _built_in(file.path, case) if file.is_built_in else _assemble(file, case)


def made(name: str, content: Mapping[str, object]) -> Statement:
    """A statement that has no file. `content` has the keys of one."""
    path = Path(name)
    return _assemble(_File(path, validate(TheoremFile, content, name), path.resolve()), None)


def is_a_statement(name: str) -> bool:
    """Whether it is a built-in name, or a theorem file."""
    is_built_in = name.lower() in _paths() or name.lower() in built_in_names()
    return is_built_in or name.lower().endswith(".toml") or os.path.isfile(name)


def extended(statement: Statement, parts: Iterable[str], case: str | None = None) -> Statement:
    """The statement with these built-in parts applied after it, such as a conversion."""
    file, then = _find(str(statement.path), Path()), tuple(parts)
    return _built_in(file.path, case, then) if file.is_built_in else _assemble(file, case, then)


@cache
def entered_in(setting: str) -> tuple[Statement, ...]:
    """The built-in statements that name this setting, for all their methods or for some."""
    return tuple(
        load(name)
        for name, file in zip(_paths(), map(_read_built_in, _paths().values()), strict=True)
        if any(setting in part.setting for part in (file.content, *file.content.methods.values()))
    )


def title_of(part: str) -> str:
    """Of a built-in part, which may be too incomplete to load."""
    return _find(part, Path()).content.title


def beside(statement: Statement, name: str) -> str:
    """A name in a statement's file as `load` takes it: a path there starts from that file."""
    return str(statement.path.parent / name) if is_path(name) else name


def is_path(name: str) -> bool:
    """Whether it stands for a user's file, and not for something built in."""
    return name.lower().endswith(".toml") or Path(name).name != name


def files_in(folder: Path) -> dict[str, TheoremFile]:
    """The built-in statements of one folder, by name."""
    return {path.stem: _read_built_in(path).content for path in sorted(folder.glob("*.toml"))}


@cache
def _numbering(subject: Path) -> str:
    return str(read_toml(subject / "index.toml").get("numbering", ""))


@cache
def _paths() -> dict[str, Path]:
    found = sorted(THEOREMS.glob("*/*/*.toml"))
    return _by_name((p.stem, p) for p in found if p.parent.name not in ("claims", "quoted"))


@cache
def built_in_names() -> dict[str, Path]:
    """With the aliases. This reads every file, so it is asked only for a name that is no file's."""
    files = map(_read_built_in, _paths().values())
    aliases = [(alias, file.path) for file in files for alias in file.content.aliases]
    return _by_name([*_paths().items(), *aliases])


def _by_name(pairs: Iterable[tuple[str, Path]]) -> dict[str, Path]:
    paths: dict[str, Path] = {}
    for name, path in pairs:
        if paths.setdefault(name.lower(), path) != path:
            raise InputError(f"two statements are called {name}: {paths[name.lower()]} and {path}")
    return paths


@cache
def _read_built_in(path: Path) -> _File:
    return _File(path, trusted_file(read_with_macros(path)), path.resolve())


@cache
def _built_in(path: Path, case: str | None, then: tuple[str, ...] = ()) -> Statement:
    return _assemble(_read_built_in(path), case, then)


def _read(path: Path) -> _File:
    return _File(path, validate(TheoremFile, read_with_macros(path), path), path.resolve())


def _find(name: str, folder: Path) -> _File:
    is_ours = name.endswith(".toml") and Path(name).is_relative_to(THEOREMS)
    key = (Path(name).stem if is_ours else name).lower()
    if key not in _paths() and is_path(name):
        return _read(folder / name)
    if path := _paths().get(key) or built_in_names().get(key):
        return _read_built_in(path)
    if "=" in name:
        raise InputError(f"name a statement before {shorten(name)}; `boundcalc list` shows them")
    raise InputError(
        f"unknown statement {shorten(name)}{suggestion(name, built_in_names())}; "
        "give a name from `boundcalc list`, or the path of a .toml file"
    )


def _assemble(file: _File, case: str | None, then: tuple[str, ...] = ()) -> Statement:
    content, methods, cases = file.content, {}, dict[str, _File]()
    for name in _method_names(file, ()) or ["solved"]:
        gathered = _Layers(name, case)
        for part in (file, *_applied(file, then, ())):
            gathered.add(part, ())
        layers = list(gathered.layers.values())
        own = [layer.part.source for layer in layers if layer.is_method]
        source = next(filter(None, reversed(own)), content.source or content.title)
        methods[name], as_read = merge(name, source, layers)
        if then or not file.is_whole_statement:  # the tests check the others, once for everyone
            check_for_slips(methods[name], as_read)
        cases |= gathered.cases
    if len({(*m.roles.reserved, m.roles.cost) for m in methods.values()}) > 1:
        raise InputError(f"{file.path}: roles: its methods differ in their size, target or cost")
    declared = {signature(key)[0] for key in content.symbols}
    # A symbol that came with an applied statement is only taken if something here uses it.
    parameters = {
        name: spec
        for method in methods.values()
        for name, spec in method.open_symbols.items()
        if not (method.is_solvable and name in method.roles.reserved)
        and (name in declared or name in method.used - FROM_A_SET)
    }
    if case is None:
        # Before a case is chosen, the statement takes what any of them does.
        for each in cases:
            others = _assemble(file, each).parameters
            parameters |= {name: spec for name, spec in others.items() if name not in parameters}
            parameters.setdefault(each.partition("=")[0], SymbolSpec(about="chooses a case"))
    return Statement(
        name=file.path.stem,
        title=content.title,
        source=content.source,
        aliases=content.aliases,
        methods=methods,
        parameters=parameters,
        path=file.path,
        numbering=_numbering(file.path.parents[1]) if file.is_built_in else "",
        cases=tuple(cases) if case is None else (),
        case_path=cases[case].path if case in cases else None,
        redirects=content.redirects,
        limit=content.limit,
    )


def _applied(file: _File, names: Collection[str], trail: tuple[Path, ...]) -> list[_File]:
    if file.real_path in trail:
        raise InputError(f"{file.path}: applies: the file applies itself")
    if len(trail) + len(names) > MAX_FILES:
        raise InputError(f"{file.path}: applies: a statement may apply at most {MAX_FILES} files")
    with blaming(f"{file.path}: applies"):
        return [_find(name, file.path.parent) for name in names]


def _method_names(file: _File, trail: tuple[Path, ...]) -> list[str]:
    """A file's own methods, or else those of the first file it applies that has some."""
    applied = _applied(file, file.content.applies, trail)
    inherited = (_method_names(other, (*trail, file.real_path)) for other in applied)
    return list(file.content.methods) or next(filter(None, inherited), [])


@dataclass
class _Layers:
    """Gathers the parts that make up one method in one case, the most general first."""

    method: str
    case: str | None
    layers: dict[tuple[Path, bool], Layer] = field(default_factory=dict)
    cases: dict[str, _File] = field(default_factory=dict)

    def add(self, file: _File, trail: tuple[Path, ...]) -> None:
        path, content = file.real_path, file.content
        if (path, False) in self.layers:
            return
        own = content.methods.get(self.method)
        applied = _applied(file, (*content.applies, *(own.applies if own else ())), trail)
        options = dict(
            zip(content.cases, _applied(file, content.cases.values(), trail), strict=True)
        )
        # Applying one of the cases by name settles the choice.
        if options and not any((each.real_path, False) in self.layers for each in options.values()):
            if self.cases:
                raise InputError(f"{file.path}: cases: a statement may have only one set of cases")
            self.cases = options
            applied.append(options.get(self.case or "") or next(iter(options.values())))
        for other in applied:
            self.add(other, (*trail, path))
        source = content.source or (content.title if file.is_built_in else file.path.name)
        self.layers[path, False] = Layer(content, source, f"{file.path}: ", False, file.is_built_in)
        if own:
            where = f"{file.path}: methods.{self.method}."
            self.layers[path, True] = Layer(
                own, own.source or source, where, True, file.is_built_in
            )
