"""What a user waits for: whole commands in a new process, against importing their libraries."""

import subprocess
import sys
from compileall import compile_dir
from pathlib import Path
from statistics import median

import boundcalc
from benchmarks.timing import report, rounds_of

PROGRAM = str(Path(sys.executable).with_name("boundcalc"))  # as the README runs it
EXAMPLE = "samples linear-qv epsilon=0.1 delta=0.05 d=10 H=20 B_X=1 B_W=20".split()


def command(*arguments):
    line = [sys.executable, *arguments]
    return lambda: subprocess.run(line, check=True, stdout=subprocess.DEVNULL)


COMMANDS = {
    "--help": command(PROGRAM, "--help"),
    "samples, --method solved": command(PROGRAM, *EXAMPLE, "--method", "solved"),
    "samples, all three methods": command(PROGRAM, *EXAMPLE),
    "import sympy, flint": command("-c", "import sympy, flint"),
}
# As after an install, whatever PYTHONDONTWRITEBYTECODE says.
compile_dir(Path(boundcalc.__file__).parent, quiet=1)
rounds = rounds_of(COMMANDS.values(), 61)
for name, times in zip(COMMANDS, zip(*rounds, strict=True), strict=True):
    report(name, f"{median(times):.2f} s")
# Within a round, since the machine's speed drifts by more than the margin.
ratio = median(ours / peer for *_, ours, peer in rounds)
report("ratio of the last two", f"{ratio:.2f}x", "target: 0.8x or less")
