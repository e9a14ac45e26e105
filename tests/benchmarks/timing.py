"""What the benchmarks share. They report figures, and never fail on one."""

from statistics import median
from time import perf_counter


def seconds(work, repeats=5):
    """The median time of `work()`, after one call to warm up."""
    work()
    times = []
    for _ in range(repeats):
        start = perf_counter()
        work()
        times.append(perf_counter() - start)
    return median(times)


def report(what, figure, target=""):
    print(f"  {what:<58} {figure:>12}   {target}".rstrip(), flush=True)
