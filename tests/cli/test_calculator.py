import subprocess
import sys

import pytest

VALUES = "delta=0.05 d=10 H=20 B_X=1 B_W=20"
SAMPLES = f"samples linear-qv epsilon=0.1 {VALUES}"


def test_json_has_exact_strings(cli):
    solved = cli(f"{SAMPLES} --json").json["results"]["solved"]
    assert (solved["m"], solved["T"]) == ("343524218799537651040", "19520")
    assert solved["trajectories"] == str(343524218799537651040 * 19520)
    assert round(float(solved["R"]), 8) == 0.00166368
    assert solved["bound"].startswith("0.09999999999")


def test_a_method_that_does_not_apply_keeps_its_reason(cli):
    line = f"samples finite-class epsilon=2 N=10 {VALUES} --json"
    assert "needs epsilon < 1" in cli(line).json["results"]["printed"]["reason"]
    assert (cli(line).status, cli(f"{line} --method printed").status) == (0, 1)


def test_greek_letters_and_formulas_as_values(cli):
    other = "samples cor-5.2 ε=1/10 δ=5e-2 d=10 H=2*d B_X=1 B_W=H --json"
    assert cli(other).json["results"] == cli(f"{SAMPLES} --json").json["results"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (SAMPLES.replace("0.05", "0.5"), "delta = 0.5, but Theorem 5.1 needs 0 < delta < 1/3"),
        (SAMPLES.replace("=0.1", "=20"), "needs 0 < epsilon < H"),
        (SAMPLES.replace("B_X=1", "B_X=0.5"), "needs B_X >= 1"),
        (SAMPLES.replace("H=20", "H=2.5"), "H = 2.5, but it must be a whole number"),
        (SAMPLES.replace("epsilon", "eps"), "did you mean epsilon?"),
        (SAMPLES.replace("B_W", "BW"), "did you mean B_W?"),
        (SAMPLES.replace("linear-qv", "linear_qw"), "did you mean linear-qv?"),
        (SAMPLES.replace("d=10", "d=ten"), "ten has no value"),
        (SAMPLES.replace("B_W=20", "B_W=m"), "may not depend on m"),
        (SAMPLES.replace("B_W=20", "B_W=9^9^9^9"), "out of range"),
        (SAMPLES.replace("B_W=20", "B_W=1/0"), "B_W: 1/0 is undefined"),
        (SAMPLES.replace("B_W=20", "B_W=B_W"), "refers to itself"),
        (SAMPLES.replace("0.05", "0,05"), "delta: cannot read"),
        ("samples linear-qv d=10 H=20", "needs a value for epsilon, delta, B_X, B_W"),
        (f"samples linear-qv {VALUES}", "needs a value for epsilon"),
        (f"{SAMPLES} H=3", "H is given twice"),
        (f"{SAMPLES} m=3", "m is computed"),
        (f"{SAMPLES} N", "not KEY=VALUE"),
        (f"{SAMPLES} --method solve", "did you mean solved?"),
        ("samples nowhere.toml epsilon=1", "cannot read nowhere.toml"),
        (f"accuracy linear-qv {VALUES}", "give either m"),
        (f"accuracy linear-qv m=5 epsilon=1 {VALUES}", "accuracy computes epsilon"),
        (f"accuracy linear-qv m=0.5 {VALUES}", "m = 0.5, but it must be a whole number"),
        (f"accuracy linear-qv m=x {VALUES}", "unknown name x"),
        ("dominance a=-1 b=1 alpha=1", "needs a > 0"),
    ],
)
def test_bad_input_gets_status_2_and_one_line(cli, line, message):
    outcome = cli(line)
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err
    assert outcome.err.count("\n") == 1


def test_output_fits_80_columns(cli):
    for line in ("list", "show bellman-rank", SAMPLES):
        assert max(map(len, cli(line).out.splitlines())) <= 80


def test_help_imports_neither_sympy_nor_numpy():
    command = [sys.executable, "-X", "importtime", "-m", "boundcalc", "--help"]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"sympy", "numpy", "flint", "pydantic"}
