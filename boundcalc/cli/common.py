"""Arguments and output that the commands share."""

import json
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Annotated, Any, Protocol

import typer

import boundcalc

StatementName = Annotated[
    str,
    typer.Argument(metavar="NAME", help="A statement from `list`, or a theorem file (.toml)."),
]
Assignments = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="KEY=VALUE",
        help='Exact values or formulas: 0.1, 1/10, 1e-6, "2^5000", "exp(30)".',
        show_default=False,
    ),
]
Methods = Annotated[
    list[str] | None, typer.Option("--method", metavar="A,B", help="Use only these methods.")
]
Jobs = Annotated[int, typer.Option("--jobs", metavar="N", help="Processes to work with.")]
Seed = Annotated[int, typer.Option("--seed", metavar="N", help="Seed of the random choices.")]
First = Annotated[
    bool, typer.Option("--first", help="Where the goal first holds, though it may fail again.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, with numbers as exact strings.")]


def _connect(context: typer.Context, address: str | None) -> None:
    if address:
        context.with_resource(boundcalc.cluster(address))


Cluster = Annotated[
    str | None,
    typer.Option(
        "--cluster", metavar="ADDRESS", callback=_connect, help="A Dask scheduler to work on."
    ),
]


def _check_certificate(path: str | None) -> str | None:
    if path is not None:
        boundcalc.Certificate.check_path(path)
    return path


CertificateFile = Annotated[
    str | None,
    typer.Option(
        "--certificate",
        metavar="FILE.v",
        callback=_check_certificate,
        help="Also write a proof of the answer, for Coq to check.",
    ),
]


class Printable(Protocol):
    def to_json(self) -> object: ...


class Certifiable(Printable, Protocol):
    def certificate(self) -> "boundcalc.Certificate": ...


def keywords(words: Iterable[str] | None) -> dict[str, Any]:
    """KEY=VALUE words as keyword arguments. The underscore keeps width=… apart from --width."""
    values = boundcalc.assignments(words)
    if "method" in values:
        raise boundcalc.InputError(f"choose a method with --method {values['method']}")
    return {key if key.endswith("_") else f"{key}_": value for key, value in values.items()}


def names_and_values(words: list[str] | None) -> tuple[list[str], dict[str, Any]]:
    names = [word for word in words or () if "=" not in word or word.lower().endswith(".toml")]
    return names, keywords(word for word in words or () if word not in names)


def joined(methods: list[str] | None) -> str | None:
    return ",".join(methods) if methods else None


def emit(result: Printable, as_json: bool, passed: bool = True) -> None:
    """Print a result, and end with status 1 unless it `passed`."""
    print(json.dumps(result.to_json(), indent=2) if as_json else result)
    if not passed:
        raise typer.Exit(1)


def emit_certified(
    result: Certifiable, as_json: bool, path: str | None, passed: bool = True
) -> None:
    """Like `emit`. The result is printed first, so that it is not lost with a certificate."""
    emit(result, as_json)
    conclude(result.certificate, path, passed)


def conclude(
    certify: Callable[[], "boundcalc.Certificate"], path: str | None, passed: bool
) -> None:
    if path is not None:
        _save_certificate(certify(), path)
    if not passed:
        raise typer.Exit(1)


def _save_certificate(certificate: "boundcalc.Certificate", path: str) -> None:
    certificate.save(path)
    for name, why in certificate.left_out.items():
        warnings.warn(f"no certificate for {name}: {why}", stacklevel=1)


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
