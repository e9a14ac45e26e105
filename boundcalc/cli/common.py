"""Arguments and output that the commands share."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from boundcalc.exact.errors import InputError, shorten

Shown = TypeVar("Shown")
Commands = dict[str, Callable[..., None]]

StatementName = Annotated[
    str,
    typer.Argument(metavar="NAME", help="A model, a label such as cor-5.2, or a .toml file."),
]
Assignments = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="KEY=VALUE",
        help="Exact values or formulas: 0.1, 1/10, 1e-6, 2^5000, exp(30).",
        show_default=False,
    ),
]
Methods = Annotated[
    list[str] | None, typer.Option("--method", metavar="A,B", help="Use only these methods.")
]
Jobs = Annotated[int, typer.Option("--jobs", metavar="N", help="Processes to work with.")]
Seed = Annotated[int, typer.Option("--seed", metavar="N", help="Seed of the random choices.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, with numbers as exact strings.")]


def assignments(words: Iterable[str] | None) -> dict[str, str]:
    values: dict[str, str] = {}
    for word in words or ():
        key, _, value = (part.strip() for part in word.partition("="))
        if not key or not value:
            is_file = word.lower().endswith((".npz", ".npy", ".json"))
            advice = "features=FILE.npz" if is_file else "it without spaces, as H=20"
            raise InputError(f"'{shorten(word)}' is not KEY=VALUE; write {advice}")
        if key in values:
            raise InputError(f"{key} is given twice")
        if key == "method":
            raise InputError(f"choose a method with --method {value}")
        values[key] = value
    return values


def joined(methods: list[str] | None) -> str | None:
    return ",".join(methods) if methods else None


def check_folder(output: Path | None) -> None:
    """Before the work, which may be long."""
    if output and not output.parent.is_dir():
        raise InputError(f"cannot write {output}: there is no folder {output.parent}")


def emit(
    result: Shown, to_json: Callable[[Shown], object], as_json: bool, passed: bool = True
) -> None:
    """Print a result, and end with status 1 unless it `passed`."""
    print(json.dumps(to_json(result), indent=2) if as_json else result)
    if not passed:
        raise typer.Exit(1)


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[int, int], None]]:
    """A bar on stderr, if that is a terminal. Call what it yields with (done, total)."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
