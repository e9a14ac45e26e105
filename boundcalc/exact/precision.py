"""The working precision of ball arithmetic, which python-flint keeps process-wide."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock

from flint import ctx

MAX_BITS = 2**17

_lock = RLock()


@contextmanager
def precision(bits: int) -> Iterator[None]:
    """Work at `bits` bits, holding other threads off, and restore the caller's setting."""
    with _lock:
        before, ctx.prec = ctx.prec, bits
        try:
            yield
        finally:
            ctx.prec = before


def bits_for(size: int) -> int:
    """Enough bits to tell `size` from its neighbours, in steps so that folded constants recur."""
    return min(MAX_BITS, 64 * (size.bit_length() // 64 + 2))


def rising(bits: int) -> Iterator[int]:
    """Precisions from `bits` up to the cap."""
    while bits < MAX_BITS:
        yield bits
        bits *= 4
    yield MAX_BITS
