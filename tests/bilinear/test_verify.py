"""The command, the public check, and the errata's own counterexamples."""

import json
import pickle
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction as F

import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st
from joblib import cpu_count

import boundcalc
from boundcalc import InputError, testing
from boundcalc.bilinear.models.registry import MODELS
from boundcalc.bilinear.theory.definition import check
from boundcalc.mdp.kernel import Kernel
from boundcalc.mdp.reals import normal_cdf
from boundcalc.testing import Decomposition, Hypothesis, sqrt

BANDIT = boundcalc.MDP((Kernel([[[(1, 0, 0)], [(1, F(1, 2), 0)]]]),), (1,))
CLASS = [Hypothesis([[[0, F(1, 2)]]]), Hypothesis([[[F(3, 4), F(1, 2)]]])]
CLAIM = Decomposition(
    W=lambda g, h: g.Q[0][0],
    X=lambda f, h: [1 - f.policy[0][0], f.policy[0][0]],
    loss=lambda f, o, g, h, *v: g.Q[0][0][o.a] - o.r,
)
IN_A_WORKER = """\
import os
from dataclasses import replace
from neighbour_of_mine import SLIP
from boundcalc.testing import Conjecture, instances

print(os.getpid())
class Mine:
    def __init__(self, m):
        self.mdp, self.hypotheses, self.m = m.mdp, m.hypotheses, m
    def decomposition(self):
        return replace(self.m.decomposition(), loss=lambda *a: SLIP * self.m.loss(*a))

wrong = Conjecture(instances("tabular", horizon=1).map(Mine))
"""


@pytest.mark.parametrize(
    ("name", "horizon", "states"), [("linear-qv", 2, 1), ("feature-selection", 2, 2), ("lqr", 3, 1)]
)
def test_printed_forms_fail_on_a_least_instance_that_replays(name, horizon, states, cli, tmp_path):
    path = tmp_path / "found.json"
    outcome = cli(f"verify {name} --as-printed --json --save {path}")
    found = outcome.json["models"][name]["counterexample"]
    assert outcome.status == 1
    assert F(found["left"]) != F(found["right"])
    instance = found["instance"]
    assert len(instance["offsets"][0] if name == "lqr" else instance["r"]) == horizon
    assert len(instance["A" if name == "lqr" else "start"]) == states
    assert cli(f"verify --replay {path} --json").json["models"][name]["counterexample"] == found
    path.write_text(json.dumps({**found, "as_printed": False}))
    assert cli(f"verify --replay {path} --json").json["models"][name].get("counterexample") is None


def test_the_counterexample_of_e3():
    one, half = (F(1),), (F(1, 2),)
    w = ((one, half), ((F(5, 4),), (F(1, 4),)))
    m = MODELS["linear-qv"](one, (((one,),),) * 2, ((half,),) * 2, ((one,),), (one,), w, w)
    failed = check(m.mdp, m.hypotheses, m.as_printed()).violation
    assert (failed.left, failed.right) == (F(1, 2), 0)
    assert pickle.loads(pickle.dumps(m)) == m


def test_a_run_is_seeded_and_leaves_no_files(tmp_path):
    """Workers give what one process does, also for a file's own class and the module beside it."""
    (tmp_path / "neighbour_of_mine.py").write_text("SLIP = 2")
    (mine := tmp_path / "mine.py").write_text(IN_A_WORKER)
    line = [sys.executable, "-m", "boundcalc", "verify", "knr", "mine.py", "--examples", "9"]
    run = subprocess.run([*line, "--jobs", "2"], cwd=tmp_path, capture_output=True, check=False)
    assert {each.name for each in tmp_path.iterdir() if each.suffix != ".py"} <= {"__pycache__"}
    assert run.stdout.decode().strip() == str(boundcalc.verify("knr", mine, examples=9))
    assert run.returncode == 1
    assert len(set(run.stderr.split())) == min(2, cpu_count())  # the processes that ran the file


def test_zeros_alone_do_not_pass(cli):
    outcome = cli("verify tabular --examples 1")
    assert (outcome.status, "NO EVIDENCE" in outcome.out) == (1, True)
    with pytest.raises(AssertionError, match="every side was 0"):
        testing.check_all(testing.instances("tabular"), lambda m: m.decomposition(), examples=1)


@pytest.mark.parametrize(
    ("arguments", "content", "message"),
    [
        ("linear-q", "", "did you mean linear-qv"),
        ("--examples 0", "", "examples = 0"),
        ("--replay {}", "{", "not valid JSON"),
        ("--replay {}", '{"models": {}}', "no counterexample"),
        ("--replay {}", '{"model": "lqr", "instance": {}}', "A: this key is required"),
    ],
)
def test_bad_input(arguments, content, message, cli, tmp_path):
    (tmp_path / "a.json").write_text(content)
    outcome = cli("verify " + arguments.format(tmp_path / "a.json"))
    assert (outcome.status, message in outcome.err) == (2, True), outcome.err


@pytest.mark.parametrize(
    ("changes", "equation"),
    [
        ({}, None),
        ({"estimation": "uniform"}, "2"),
        ({"W": lambda g, h: [0, 0], "loss": lambda f, o, g, h: 0}, "1"),
        ({"xi": sqrt, "zeta": lambda x: x * x}, None),
        ({"xi": lambda x: x * x}, "12"),
        ({"zeta": sqrt}, "13"),
        ({"zeta": lambda x: x, "loss": lambda f, o, g, h: 1}, "property 3"),
        ({"discriminators": lambda h: [lambda s, a, t: 0]}, None),
        ({"discriminators": lambda h: [lambda s, a, t: 0], "xi": lambda x: x / 2}, "14"),
        ({"discriminators": lambda h: [lambda s, a, t: 0], "zeta": lambda x: 2 * x}, "15"),
    ],
)
def test_each_equation_can_fail(changes, equation):
    failed = check(BANDIT, CLASS, replace(CLAIM, **changes)).violation
    assert (failed and failed.equation) == equation


@pytest.mark.parametrize(
    ("hypotheses", "changes", "message"),
    [
        (CLASS[1:], {}, r"no f\*"),
        ([Hypothesis([[[0]]])], {}, r"\(1, 1, 1\), but the MDP has \(1, 1, 2\)"),
        (CLASS, {"X": lambda f, h: [1]}, "W has 2 entries and X has 1"),
        (CLASS, {"W": lambda g: [1]}, r"W must be a function of \(g, h\)"),
        (CLASS, {"X": lambda f, h: 1}, "must give a vector"),
        (CLASS, {"X": lambda f, h: [0.5, 0.5]}, "0.5 is a float"),
        (CLASS, {"loss": lambda f, o, g, h: 0.0}, "the loss must give exact"),
        (CLASS, {"xi": lambda x: x + 1}, r"xi\(0\) must be 0"),
        (CLASS, {"zeta": lambda x: -x}, "must not decrease"),
        (CLASS, {"discriminators": lambda h: [lambda s, a, t: 1]}, "no discriminator is V"),
        (CLASS, {"discriminators": lambda h: [lambda s, a, t: 2]}, "leaves"),
    ],
)
def test_misuse_is_named(hypotheses, changes, message):
    with pytest.raises(InputError, match=message):
        testing.check(BANDIT, hypotheses, replace(CLAIM, **changes))


def test_v_must_be_the_maximum_of_q():
    with pytest.raises(InputError, match="maximum of Q"):
        Hypothesis([[[0, 1]]], V=[[0]])


@given(st.data())
def test_a_drawn_class_starts_with_f_star(data):
    mdp = data.draw(testing.mdps())
    f_star, *rivals = data.draw(testing.hypothesis_classes(mdp))
    assert mdp.policy_value(f_star.policy) == mdp.optimal_value()
    assert {g.shape for g in rivals} == {f_star.shape}


def test_irrational_numbers_compare_without_a_tolerance():
    with mpmath.workdps(80):
        low = F(int((mpmath.ncdf(-1.5) * mpmath.sqrt(2)) * 10**60), 10**60)
    assert low < normal_cdf(F(-3, 2)) * sqrt(2) < low + F(1, 10**60)
    assert normal_cdf(F(1, 3)) + normal_cdf(F(-1, 3)) == 1
    assert sqrt(F(4, 9)) == F(2, 3)


@pytest.mark.parametrize(
    ("changes", "clause"),
    [
        ({"xi": sqrt, "beta": 1}, None),
        ({"xi": lambda x: sqrt(2 * x * x), "beta": 1}, None),
        ({"xi": lambda x: x + x * x}, None),  # Definition 6.1 alone allows it
        ({"xi": lambda x: x + x * x, "beta": 1}, "concavity"),
        ({"zeta": lambda x: x / 2, "beta": F(1, 2)}, None),
        ({"zeta": lambda x: x / 2, "beta": F(1, 2) + F(1, 10**40)}, "slope"),
        ({"zeta": lambda x: x * x, "beta": F(1, 2)}, "slope"),  # only between 0 and the form, 3/4
        ({"beta": 2}, "slope"),
    ],
)
def test_assumption_6_1(changes, clause):
    claim = replace(CLAIM, **changes)
    failed = check(BANDIT, CLASS, claim).violation
    assert (failed and failed.equation) == clause
    if clause:
        with pytest.raises(AssertionError, match=rf"Assumption 6\.1 fails at .*{failed.at[-1]}\n"):
            testing.check(BANDIT, CLASS, claim)


def test_the_discriminators_of_a_factored_mdp_are_outside_definition_6_3(tmp_path):
    result = boundcalc.verify("factored", as_printed=True, examples=2)
    result.save(tmp_path / "found.json")
    for found in (result["factored"], boundcalc.verify(replay=tmp_path / "found.json")["factored"]):
        assert (found.erratum, found.violation.equation) == ("E27", "range")
        assert found.violation.left == -len(found.instance.parents)


def test_a_mistake_that_needs_five_steps_is_found_shrunk_and_replayed(tmp_path):
    def late(m):
        return replace(m.decomposition(), W=lambda g, h: [w * (h < 4) for w in m.W(g, h)])

    mine = testing.Conjecture("tabular", late)
    assert boundcalc.verify(mine, examples=10).holds
    result = boundcalc.verify(mine, horizon=6, states=1, actions=1, hypotheses=2)
    assert (result["late"].violation.h, result["late"].instance.shape) == (4, (5, 1, 1))
    result.save(tmp_path / "found.json")
    again = boundcalc.verify(mine, replay=tmp_path / "found.json")
    assert again["late"].violation == result["late"].violation


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--states 33", "states is 33, above the limit of 32"),
        ("--horizon 0", "at least 1"),
        ("--hypotheses 1", "at least 2"),
        ("--states 32 --hypotheses 32", "above the limit of 1,000,000"),
        ("tabular lqr --horizon 6", "lqr: horizon is 6, above the limit of 5"),
        ("lqr --states 50", "limit of 3; ask for horizon ≤ 5, states ≤ 3, actions ≤ 3"),
        ("--replay a.json --states 2", "from the saved instance"),
    ],
)
def test_a_size_past_its_limit_is_refused(arguments, message, cli):
    outcome = cli(f"verify {arguments}")
    assert (outcome.status, message in outcome.err) == (2, True), outcome.err
