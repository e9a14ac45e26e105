"""How the commands read their words, and print their results."""

import json
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Protocol

import boundcalc
from boundcalc.cli.options import Words


class Printable(Protocol):
    def to_json(self) -> object: ...


class Certifiable(Printable, Protocol):
    def certificate(self) -> "boundcalc.Certificate": ...


def keywords(words: Iterable[str]) -> dict[str, Any]:
    """KEY=VALUE words as keyword arguments. The underscore keeps width=… apart from --width."""
    values = boundcalc.assignments(words)
    if "method" in values:
        raise boundcalc.InputError(f"choose a method with --method {values['method']}")
    return {key if key.endswith("_") else f"{key}_": value for key, value in values.items()}


def names_and_values(words: Words) -> tuple[list[str], dict[str, Any]]:
    names = [word for word in words if "=" not in word or word.lower().endswith(".toml")]
    return names, keywords(word for word in words if word not in names)


def joined(methods: Words) -> str | None:
    return ",".join(methods) if methods else None


def emit(result: Printable, as_json: bool, passed: bool = True) -> None:
    """Print a result, and end with status 1 unless it `passed`."""
    print(json.dumps(result.to_json(), indent=2) if as_json else result)
    if not passed:
        sys.exit(1)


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
        sys.exit(1)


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
