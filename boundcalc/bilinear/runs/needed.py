"""A table of the trajectories that are certified, against those that runs turn out to need."""

from decimal import ROUND_FLOOR
from fractions import Fraction
from functools import partial
from typing import Annotated, Any

from pydantic import Field

from boundcalc.bilinear.runs.given_numbers import number
from boundcalc.bilinear.runs.guarantees import MODELS, target
from boundcalc.bilinear.runs.instance import Instance
from boundcalc.bilinear.runs.parameters import SharpBound, check_size
from boundcalc.bilinear.runs.simulator import MAX_DRAW
from boundcalc.bilinear.runs.trials import MAX_TRIALS, Experiment, Parameters
from boundcalc.bilinear.theory.definition import Estimation
from boundcalc.mdp.classes import HypothesisClass
from boundcalc.mdp.process import MDP
from boundcalc.numeric.digits import exact_text
from boundcalc.output.grid import Cell, Column
from boundcalc.output.spans import Math, Number, Text, count, rounded
from boundcalc.output.tabular import Table
from boundcalc.support.files import Schema
from boundcalc.support.parallel import Progress, mapped


class InstanceSpec(Schema):
    """An `Instance` in a report, with its ε and a name for its rows."""

    name: str
    source: str
    H: Any = None
    epsilon: Any
    hypotheses: str | None = None
    rivals: tuple[str, ...] = ()
    random_hypotheses: int | None = None
    near_rivals: int | None = None
    add_optimal: bool = False

    def instance(self, seed: int) -> Instance:
        return Instance(seed=seed, **self.model_dump(exclude={"name", "epsilon"}))


class NeededSpec(Schema):
    instance: Annotated[tuple[InstanceSpec, ...], Field(min_length=1)]
    delta: Any
    trials: Annotated[int, Field(ge=1, le=MAX_TRIALS)] = 50
    seed: int = 0


EPSILON, DELTA = Math("ε", r"\varepsilon"), Math("δ", r"\delta")
_m, _T, _R, _d, _H, _N = (Math(name, name) for name in "mTRdHN")
_COLUMNS = (
    Column("instance", "Instance", groups=True, wraps=True),
    Column("estimation", "Estimation"),
    Column("d", _d, "right"),
    Column("certified", "Certified", "right"),
    Column("needed", "Needed", "right"),
    Column("ratio", "Ratio", "right"),
    Column("m", _m, "right"),
    Column("T", _T, "right"),
    Column("failures", "Failures", "right"),
)


def needed_table(spec: NeededSpec, jobs: int = 1, progress: Progress | None = None) -> Table:
    cases = [(instance, estimation) for instance in spec.instance for estimation in MODELS]
    rows, caveats = zip(*mapped(partial(_row, spec), cases, jobs, progress), strict=True)
    delta = exact_text(number("delta", spec.delta))
    caption = (
        *("Trajectories of BiLin-UCB: certified by the sharp bound at ", DELTA, f" = {delta}, "),
        *("and needed in seeded runs. Needed is the least total, with ", _m, " and ", _T),
        *(" powers of two, at which at most a share ", DELTA, f" of {spec.trials} runs missed "),
        *(EPSILON, "; ", _R, " is the least that the sharp bound allows there. It is an "),
        f"estimate, not a guarantee. Failures are counted on {spec.trials} further runs.",
    )
    return Table(_COLUMNS, rows, caption, tuple(dict.fromkeys(f"sharp: {c}" for c in caveats)))


def _row(
    spec: NeededSpec, case: tuple[InstanceSpec, Estimation]
) -> tuple[tuple[Cell | Text, ...], str | None]:
    given, estimation = case
    instance = given.instance(spec.seed)
    mdp = instance.mdp
    epsilon, delta = target(mdp, given.epsilon, spec.delta)
    members = instance.members_to_learn(epsilon)
    sharp = SharpBound.of(mdp, members, estimation, delta)
    proof = sharp.reaching(epsilon / mdp.units().span)
    experiment = Experiment(mdp, members.tables, estimation, spec.seed)
    total = experiment.trajectories(proof.parameters.m, proof.parameters.T)
    name = named(given.name, mdp, members, epsilon)
    known = (name, estimation, count(sharp.inputs["d"]), rounded(total))

    found = _least(experiment, sharp, epsilon, delta, spec.trials)
    if found is None:
        missing = Cell("—", (("No ", _m, " up to 1e12 was enough."),))
        return (*known, missing, *[""] * 4), proof.result.caveat
    fresh = [experiment.returned(found, t) for t in range(spec.trials, 2 * spec.trials)]
    failures = sum(experiment.fails(g, epsilon) for g in fresh)
    needed = experiment.trajectories(found.m, found.T)
    ratio = rounded(Fraction(total, needed), 2, ROUND_FLOOR)
    measured: list[Number] = [count(needed), ratio, count(found.m), count(found.T), count(failures)]
    return (*known, *measured), proof.result.caveat


def named(name: str, mdp: MDP, members: HypothesisClass, epsilon: Fraction) -> Cell:
    about = (f"{name}: ", _H, f" = {mdp.horizon}, ", _N, f" = {len(members)}, ")
    return Cell(name, ((*about, EPSILON, f" = {exact_text(epsilon)}."),))


def _least(
    experiment: Experiment, sharp: SharpBound, epsilon: Fraction, delta: Fraction, trials: int
) -> Parameters | None:
    """The cheapest m and T on the grid that succeed. T need only reach each hypothesis twice."""
    iterations = [2**k for k in range(1, (4 * len(experiment.tables) - 1).bit_length())]
    grid = [(2**k, T) for k in range(MAX_DRAW.bit_length()) for T in iterations]
    for m, T in sorted(grid, key=lambda size: (size[0] * size[1], size[1])):
        # λ is in the bound and not in R, so any value will do.
        given = sharp.at(m=m, T=T, lambda_=1).parameters
        check_size(m, T, experiment.mdp.horizon, trials)
        failures = 0
        for trial in range(trials):
            failures += experiment.fails(experiment.returned(given, trial), epsilon)
            if failures > delta * trials:
                break
        else:
            return given
    return None
