"""What the benchmarks share. They report figures, and never fail on one."""

from statistics import median
from time import perf_counter


def seconds(work, repeats=5):
    """The median time of `work()`, after one call to warm up."""
    return in_turn([work], repeats)[0]


def in_turn(works, repeats):
    """The median time of each."""
    return [median(times) for times in zip(*rounds_of(works, repeats), strict=True)]


def rounds_of(works, repeats):
    """Each round's times. The works take turns, so that a busy moment slows them all alike."""

    def timed(work):
        start = perf_counter()
        work()
        return perf_counter() - start

    _, *rounds = ([timed(work) for work in works] for _ in range(repeats + 1))
    return rounds


def report(what, figure, target=""):
    print(f"  {what:<58} {figure:>12}   {target}".rstrip(), flush=True)
