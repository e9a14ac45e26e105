"""What a user waits for: whole commands in a new process, against importing their libraries."""

import subprocess
import sys

from tests.benchmarks.timing import report, seconds

EXAMPLE = "-m boundcalc samples linear-qv epsilon=0.1 delta=0.05 d=10 H=20 B_X=1 B_W=20".split()


def whole(*arguments):
    line = [sys.executable, *arguments]
    return seconds(lambda: subprocess.run(line, check=True, stdout=subprocess.DEVNULL), 9)


report("--help", f"{whole('-m', 'boundcalc', '--help'):.2f} s")
report("samples, --method solved", f"{whole(*EXAMPLE, '--method', 'solved'):.2f} s")
mine, imports = whole(*EXAMPLE), whole("-c", "import sympy, scipy.optimize")
report("samples, all three methods", f"{mine:.2f} s")
report("import sympy, scipy.optimize", f"{imports:.2f} s")
report("ratio", f"{mine / imports:.1f}x")
