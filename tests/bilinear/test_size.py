import json
from fractions import Fraction
from itertools import product
from pathlib import Path

import numpy as np
import pytest

import boundcalc
from boundcalc import MDP
from boundcalc.bilinear.runs.needed import NeededSpec
from boundcalc.bilinear.runs.size_table import sizes_table
from boundcalc.bilinear.runs.trials import Experiment, Parameters
from boundcalc.bilinear.runs.tuning import RUNS, _Runs, tuned
from boundcalc.mdp.hypotheses import Hypothesis
from boundcalc.output.table_formats import TableData
from tests.bilinear import instances
from tests.mdp.instances import lock, random_mdp

REPORTS = Path(__file__).parents[2] / "reports"
RIVER = f"{REPORTS / 'riverswim/true.json'} H=20 epsilon=0.1 delta=0.1"


@pytest.mark.parametrize(
    ("name", "edges"),
    [("near-ties", instances.near_tie_edges), ("lower-bound", instances.lower_bound_edges)],
)
def test_the_arms_in_the_reports_are_as_described(name, edges):
    mdp, Qs = instances.with_class(edges())
    assert MDP.from_file(REPORTS / f"{name}.json") == mdp
    stored = json.loads((REPORTS / f"{name}-class.json").read_text(), parse_float=Fraction)["Q"]
    assert stored == np.array(Qs).tolist()


def test_the_rivers_in_the_reports_are_as_described():
    changes = {f"advance-{p}": {"advance": p} for p in instances.ADVANCES}
    changes |= {f"left-{r}": {"left_reward": r} for r in instances.LEFT_REWARDS} | {"true": {}}
    for name, change in changes.items():
        built = MDP.from_arrays(*instances.riverswim_arrays(**change), horizon=2, layout="SAS")
        assert MDP.from_file(REPORTS / f"riverswim/{name}.json", horizon=2) == built


@pytest.fixture
def sure_arms(tmp_path):
    """The arms pay 0 and 1/2 for sure, and the wrong hypothesis says 3/4 of the first.

    One trajectory rules it out, and one more shows the better arm.
    """
    source, tables = tmp_path / "bandit.json", tmp_path / "class.json"
    source.write_text('{"transitions": [[[1], [1]]], "rewards": [[0, 0.5]], "layout": "SAS"}')
    tables.write_text('{"Q": [[[[0.75, 0]]], [[[0, 0.5]]]]}')
    return {"source": str(source), "H": 1, "epsilon": "0.1", "hypotheses": str(tables)}


def test_size_shows_each_count(cli, sure_arms):
    words = "{source} H=1 epsilon=0.1 delta=0.1 --hypotheses {hypotheses}".format(**sure_arms)
    found = cli(f"size {words} --trials 3 --json").json
    assert [found[key] for key in ("m", "T", "trajectories", "needed")] == ["1", "2", "2", "2"]
    worst = found["worst_case"]
    assert worst["trajectories"] == cli(f"run {words} --json").json["trajectories"]
    assert worst["V_max"] == "0.75"
    assert worst["at_V_max"] == cli(f"run {words} V_max=0.75 --json").json["trajectories"]
    assert found["adaptive"]["median"] == cli(f"run {words} --adaptive --json").json["trajectories"]
    assert cli(f"run {words} --sized --json").json["R"] == found["R"]
    assert "not peer reviewed" in cli(f"size {words} --trials 0").out


def test_the_table(sure_arms):
    spec = NeededSpec(instance=[{"name": "A", **sure_arms}], delta=0.1, trials=2)
    [row] = TableData.of(sizes_table(spec)).rows
    assert [row[key] for key in ("certified", "needed", "failures")] == ["2", "2", "0, 0, 0"]
    assert int(row["at_V_max"]) < int(row["worst_case"])


def test_the_quick_runs_fail_as_often_as_the_learner():
    mdp, Qs = lock([1, 0], 2)
    experiment = Experiment(
        mdp, boundcalc.Instance(mdp, hypotheses=Qs).members(None).tables, "on-policy", 0
    )
    runs = _Runs(experiment, Fraction(1, 10), np.array([0.45, 0.52, 0.7]))
    failures = np.array([counts for _, counts in zip(range(4), runs.failures(1), strict=False)])
    # Two rivals that miss by 0.6 and 0.55 come first. f* then pays 1 or 0, and misses by 1/2.
    assert (failures[:2] == RUNS).all()
    expected = [[1 / 2, 1 / 2, 1], [1, 1 / 4, 1]]
    assert failures[2:] / RUNS == pytest.approx(np.array(expected), abs=0.1)
    returned = [experiment.returned(Parameters(1, 4, Fraction("0.52")), t) for t in range(100)]
    assert experiment.tally(returned, Fraction(1, 10)).rate == pytest.approx(1 / 4, abs=0.12)


def test_the_need_is_found_where_only_a_narrow_range_of_radii_works():
    # A simulator written apart from this one put FrozenLake's need at 512.
    mdp, Qs = instances.lake()
    experiment = Experiment(
        mdp, boundcalc.Instance(mdp, hypotheses=Qs).members(None).tables, "on-policy", 0
    )
    certified = Parameters(658, 2, Fraction("0.00547"))
    found = tuned(experiment, certified, Fraction(1, 500), Fraction(1, 10))
    assert found.m * found.T == 512


def test_a_random_class_is_called_easy_and_near_rivals_are_not(cli):
    easy = f"run {RIVER} --random-hypotheses 20"
    assert "a few trajectories expose it" in cli(f"{easy} --adaptive --json").json["too_easy"]
    assert "This class is easy" in cli(f"{easy} --sized").out
    assert cli(f"run {RIVER} --sized --near-rivals 2 --json").json["too_easy"] is None


def test_a_good_first_policy_needs_one_trajectory(cli):
    rival = REPORTS / "riverswim/advance-0.55.json"
    found = cli(f"size {RIVER} --rival {rival} --add-optimal --trials 2 --json").json
    assert (found["trajectories"], found["needed"], found["trials"]["failures"]) == ("1", "1", "0")
    assert "already good" in found["too_easy"]


def test_near_rivals_mislead_narrowly():
    mdp, epsilon = MDP.from_gym("FrozenLake-v1", horizon=7), Fraction(1, 1000)
    members = boundcalc.Instance(mdp, near_rivals=3).members(epsilon)
    assert (len(members), members.f_star, members.obstacle) == (4, 3, None)
    optimal = mdp.optimal_value()
    for rival in (Hypothesis(members.tables.fractions(g)) for g in range(3)):
        assert optimal <= rival.V[0][0] < optimal + Fraction(1, 10)
        assert optimal - mdp.policy_value(rival.policy) > epsilon


def test_near_rivals_that_cannot_be_made_are_counted():
    mdp = MDP.from_arrays([[[1], [1]]], [[5, 5]], horizon=2, layout="SAS")
    assert boundcalc.Instance(mdp, near_rivals=2).members(None).parts == (
        "0 near rivals, of 2 sought (seed 0)",
    )


def test_v_max_is_the_greatest_return_of_any_path():
    mdp = random_mdp(np.random.default_rng(1), 2, 2, 3)

    def total(states, actions):
        steps = zip(mdp.kernels, states, actions, states[1:], strict=False)
        return sum(
            o.reward for k, s, a, to in steps for o in k.outcomes[s][a] if o.next_state == to
        )

    paths = product(product(range(2), repeat=4), product(range(2), repeat=3))
    assert boundcalc.inspect(mdp).V_max == max(total(*path) for path in paths) < 3


def test_v_max_is_mapped_and_covers_the_class():
    # From state 0 the rewards are −2 and then 6; state 2, which pays 8, is out of reach.
    P = [[[0, 1, 0]], [[0, 1, 0]], [[0, 0, 1]]]
    mdp = MDP.from_arrays(P, [[-2], [6], [8]], horizon=2, layout="SAS")
    assert boundcalc.inspect(mdp).V_max == Fraction(8, 10)
    assert boundcalc.inspect(mdp, add_optimal=True).V_max == 2


def test_v_max_divides_the_worst_case_of_frozenlake_by_80():
    mdp, Qs = instances.lake()
    found = boundcalc.size(mdp, hypotheses=Qs, epsilon=0.002, delta=0.1, trials=0)
    assert found.worst_case.V_max == 1
    assert found.worst_case.at_V_max == pytest.approx(1.61e12, rel=0.01)
    assert found.worst_case.trajectories == pytest.approx(1.32e14, rel=0.01)
    assert found.trajectories <= 16_610


def test_inspect_gives_the_lock_its_count_with_v_max():
    mdp, Qs = lock([2, 0, 3, 1], 4)
    found = boundcalc.inspect(mdp, hypotheses=Qs, epsilon=0.1, delta=0.1)
    assert found.V_max == 1
    assert found.q_type.at_V_max["sharp"].trajectories == pytest.approx(2.92e7, rel=0.005)
    assert "sharp with V_max" in str(found)


def test_a_budget_or_m_and_t_take_their_radius_from_sharp(cli, sure_arms):
    words = "run {source} H=1 --hypotheses {hypotheses}".format(**sure_arms)
    done = cli(f"{words} m=8 T=2 delta=0.1 --json").json
    x = np.log(30)
    assert float(done["R"]) == pytest.approx(((1 + 2 * x**0.5 + 2 * x) / 32) ** 0.5, rel=1e-5)
    assert "every policy meets it" in " ".join(cli(f"{words} m=8 T=2").out.split())
    done = cli(f"{words} trajectories=1e6 --json").json
    assert 0.99e6 < int(done["trajectories"]) <= 1e6
    assert float(done["certificate"]["bound"]) < 0.1


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("size epsilon=0.1", "needs epsilon and delta"),
        ("size epsilon=0.1 delta=0.1 --trials -1", "trials = -1"),
        ("size epsilon=0.1 delta=0.1 --near-rivals 1001", "above the limit"),
        ("size epsilon=0.1 delta=0.1 --rival 'gym:FrozenLake-v1 success_rate=0.5'", "lacks f*"),
        (
            "run --adaptive epsilon=0.1 delta=0.1 --rival 'gym:FrozenLake-v1 success_rate=1'",
            "lacks f*",
        ),
        ("run --adaptive epsilon=0.1", "needs epsilon and delta"),
        ("run --adaptive epsilon=0.1 delta=0.1 m=5", "an adaptive run"),
        ("run --adaptive epsilon=0.1 delta=0.1 V_max=0.5", "the greatest value, 1"),
        ("run --adaptive epsilon=0.1 delta=0.1 trajectories=1e16", "above the limit"),
        ("run --adaptive --sized epsilon=0.1 delta=0.1", "cannot be both"),
        ("run --sized epsilon=0.1 delta=0.1 --estimation uniform", "on-policy"),
        ("run --sized trajectories=100", "needs epsilon"),
        ("run epsilon=0.1 delta=0.1 V_max=1 --random-hypotheses 5", "the greatest value"),
    ],
)
def test_refusals(cli, words, cause):
    command, rest = words.split(" ", 1)
    status, out, err = cli(f"{command} gym:FrozenLake-v1 H=6 {rest}")
    assert (status, out) == (2, "")
    assert cause in err


@pytest.mark.parametrize("command", ["size {} --trials 0", "run {} --sized"])
def test_without_a_class_the_rivals_are_near_and_are_named_by_the_count(cli, command):
    lines = cli(command.format("gym:FrozenLake-v1 H=6 epsilon=0.002 delta=0.1")).out.splitlines()
    [named] = [i for i, line in enumerate(lines) if line.startswith("Class of")]
    [count] = [i for i, line in enumerate(lines) if "ertified for this instance" in line]
    assert "near rivals" in lines[named]
    assert abs(named - count) <= 3
