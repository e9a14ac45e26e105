"""A table of what `size` finds, with a row for each instance."""

from decimal import ROUND_CEILING
from fractions import Fraction
from functools import partial

from boundcalc.bilinear.runs.given_numbers import number
from boundcalc.bilinear.runs.needed import DELTA, EPSILON, InstanceSpec, NeededSpec, named
from boundcalc.bilinear.runs.size import size
from boundcalc.bilinear.runs.tuning import RUNS
from boundcalc.numeric.digits import exact_text
from boundcalc.output.grid import Cell, Column
from boundcalc.output.spans import Math, Text, count, rounded
from boundcalc.output.tabular import Table
from boundcalc.support.parallel import Progress, mapped

_V_MAX, _R = Math("V_max", r"V_{\max}"), Math("R", "R")
_COLUMNS = (
    Column("instance", "Instance", wraps=True),
    Column("worst_case", "Worst case", "right"),
    Column("at_V_max", ("With ", _V_MAX), "right"),
    Column("certified", "This instance", "right"),
    Column("needed", "Needed", "right"),
    Column("ratio", "Ratio", "right"),
    Column("adaptive_median", "Adaptive", "right"),
    Column("adaptive_95", "95%", "right"),
    Column("failures", "Failures", "right"),
)


def sizes_table(spec: NeededSpec, jobs: int = 1, progress: Progress | None = None) -> Table:
    rows = mapped(partial(_row, spec), spec.instance, jobs, progress)
    caption: Text = (
        *("Trajectories at ", DELTA, f" = {exact_text(number('delta', spec.delta))}. For "),
        *("BiLin-UCB: certified by the sharp bound for the worst case, without and with ", _V_MAX),
        *("; certified for this instance; and needed, the least found at which at most a share "),
        *(DELTA, f" of {RUNS} seeded runs missed ", EPSILON, ", with ", _R, " tuned. Needed is "),
        "an estimate, not a guarantee, and the ratio is the instance's count over it. For the "
        f"adaptive learner: the median and the 95th percentile of {spec.trials} runs. Failures "
        f"are counted on {spec.trials} further runs each: for this instance, needed, adaptive.",
    )
    caveat = "These analyses are boundcalc's own, not the paper's, and not peer reviewed."
    return Table(_COLUMNS, tuple(rows), caption, (caveat,))


def _row(spec: NeededSpec, given: InstanceSpec) -> tuple[Cell | Text, ...]:
    instance = given.instance(spec.seed)
    found = size(instance, epsilon=given.epsilon, delta=spec.delta, trials=spec.trials)
    worst, runs, needed = found.worst_case, found.simulated, found.needed
    assert runs is not None  # a specification asks for at least one trial
    tallies = (runs.certified, runs.tuned_trials, runs.adaptive)
    return (
        named(given.name, found.mdp, found.hypotheses, found.epsilon),
        *(
            rounded(n) if n else Cell("—", (f"{worst.reason}.",))
            for n in (worst.trajectories, worst.at_V_max)
        ),
        count(found.trajectories),
        count(needed) if needed else Cell("—", ("The instance is too large to search.",)),
        rounded(Fraction(found.trajectories, needed), 2, ROUND_CEILING) if needed else "",
        count(runs.stopping.median),
        count(runs.stopping.percentile_95),
        ", ".join(str(each.failures) if each else "—" for each in tallies),
    )
