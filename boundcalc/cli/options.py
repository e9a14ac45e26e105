"""The arguments and options that several commands share, each as a decorator."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

import boundcalc

Decorator = Callable[[Callable[..., None]], Callable[..., None]]
Words = tuple[str, ...]  # of an argument or an option that may be repeated


def together(*decorators: Decorator) -> Decorator:
    """One decorator for several, which the help lists in this order."""

    def decorated(command: Callable[..., None]) -> Callable[..., None]:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorated


def flag(*names: str, help: str) -> Decorator:
    return click.option(*names, is_flag=True, help=help)


def repeated(*names: str, metavar: str, help: str) -> Decorator:
    return click.option(*names, multiple=True, metavar=metavar, help=help)


def whole(name: str, default: int | None = None, *, help: str) -> Decorator:
    return click.option(name, type=int, default=default, metavar="N", help=help)


def path(*names: str, metavar: str = "FILE", **settings: Any) -> Decorator:
    return click.option(*names, type=Path, metavar=metavar, **settings)


def text_or_latex(help: str) -> Decorator:
    choice = click.Choice(["text", "latex"])
    return click.option("--format", "style", type=choice, default="text", help=help)


def _connect(context: click.Context, _: click.Parameter, address: str | None) -> None:
    if address:
        context.with_resource(boundcalc.cluster(address))


def _check_certificate(_: click.Context, __: click.Parameter, file: str | None) -> str | None:
    if file is not None:
        boundcalc.Certificate.check_path(file)
    return file


statement = click.argument("name", help="A statement from `list`, or a theorem file (.toml).")
values = click.argument(
    "values",
    nargs=-1,
    metavar="[KEY=VALUE]...",
    help='Exact values or formulas: 0.1, 1/10, 1e-6, "2^5000", "exp(30)".',
)
method = repeated("--method", metavar="A,B", help="Use only these methods.")
seed = whole("--seed", 0, help="Seed of the random choices.")
first = flag("--first", help="Where the goal first holds, though it may fail again.")
as_json = flag("--json", "as_json", help="Print JSON, with numbers as exact strings.")
certificate = click.option(
    "--certificate",
    metavar="FILE.v",
    callback=_check_certificate,
    help="Also write a proof of the answer, for Coq to check.",
)
workers = together(
    whole("--jobs", 1, help="Processes to work with."),
    click.option(
        "--cluster",
        metavar="ADDRESS",
        callback=_connect,
        expose_value=False,
        help="A Dask scheduler to work on.",
    ),
)
