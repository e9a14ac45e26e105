"""The `boundcalc` program: its process, and how errors become exit statuses."""

import atexit
import gc
import os
import re
import sys
import warnings
from typing import NoReturn

import click

from boundcalc import BoundcalcError, InputError
from boundcalc.cli.application import application
from boundcalc.cli.streams import guarded_streams

_INTERRUPTED = 130  # the status that shells give Ctrl-C
_VALUE_AS_OPTION = re.compile(r"--(epsilon|delta|trajectories|lambda|V_max|B_[XW]|[dmAHNRST])(=|$)")


def program() -> None:
    """`main`, in a process of its own."""
    # Imports make many objects that all live on. Scanning them was a quarter of start-up.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # or it reads every package's metadata
    main(sys.argv[1:])


def main(arguments: list[str]) -> NoReturn:
    with guarded_streams(), warnings.catch_warnings():
        warnings.showwarning = lambda message, *_: print(f"warning: {message}", file=sys.stderr)
        sys.exit(_status_of(arguments))


def _status_of(arguments: list[str]) -> int:
    """Click's own `main` would give Ctrl-C the status 1, and on Windows expand a formula's *."""
    try:
        if slips := [m[1] for word in arguments if (m := _VALUE_AS_OPTION.match(word))]:
            raise InputError(f"a value has no dashes: write {slips[0]}=…")
        with application.make_context("boundcalc", list(arguments)) as context:
            application.invoke(context)
    except BoundcalcError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except click.exceptions.Exit as stop:  # after --help or --version
        return stop.exit_code
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        return _INTERRUPTED
    return 0
