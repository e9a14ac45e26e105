"""Standard output and error, when they are closed, full, or read by a program that has left."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any, TextIO

from boundcalc import InputError


class _Stream:
    """Writes at once, so that a failure shows while it can still be reported."""

    def __init__(self, stream: TextIO, holds_results: bool) -> None:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")  # ε must survive a pipe
        self._stream, self._holds_results = stream, holds_results

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        try:
            if text != "":  # Click probes with "" and b"", and would swallow the error
                self._stream.write(text)
                self._stream.flush()
        except OSError as error:
            with suppress(OSError):  # else Python would try the unwritten text again at exit
                _discard(self._stream.fileno())
            if self._holds_results and not isinstance(error, BrokenPipeError):
                raise InputError(f"cannot write the output: {error.strerror}") from None
        return len(text)


def _discard(descriptor: int) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
    os.set_inheritable(descriptor, True)


@contextmanager
def guarded_streams() -> Iterator[None]:
    """A reader that leaves early changes nothing: the files are written, and the status stands."""
    for descriptor, name in ((1, "stdout"), (2, "stderr")):
        if getattr(sys, name) is None:
            _discard(descriptor)
            setattr(sys, name, os.fdopen(descriptor, "w"))
    with redirect_stdout(_Stream(sys.stdout, True)), redirect_stderr(_Stream(sys.stderr, False)):
        yield
