"""The `boundcalc` program: its process, and how errors become exit statuses."""

import atexit
import gc
import os
import re
import sys
import warnings

from boundcalc import BoundcalcError, InputError
from boundcalc.cli.streams import guarded_streams

_INTERRUPTED = 130  # the status that Typer gives Ctrl-C
_VALUE_AS_OPTION = re.compile(r"--(epsilon|delta|trajectories|lambda|V_max|B_[XW]|[dmAHNRST])(=|$)")


def program() -> None:
    """`main`, in a process of its own."""
    # Imports make many objects that all live on. Scanning them was a quarter of start-up.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # or it reads every package's metadata
    main(sys.argv[1:])


def main(arguments: list[str]) -> None:
    from boundcalc.cli.application import application  # after `program` has set the collector

    with guarded_streams(), warnings.catch_warnings():
        warnings.showwarning = lambda message, *_: print(f"warning: {message}", file=sys.stderr)
        try:
            if slips := [m[1] for word in arguments if (m := _VALUE_AS_OPTION.match(word))]:
                raise InputError(f"a value has no dashes: write {slips[0]}=…")
            application(arguments[0] if arguments else None)(arguments, prog_name="boundcalc")
        except BoundcalcError as error:
            print(f"error: {error}", file=sys.stderr)
            sys.exit(2 if isinstance(error, InputError) else 1)
        except SystemExit as stop:
            if stop.code == _INTERRUPTED:
                print("interrupted", file=sys.stderr)
            raise
