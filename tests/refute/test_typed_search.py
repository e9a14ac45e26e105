"""Counterexamples among sequences, vectors and matrices. Each is confirmed in floats."""

import math
import tomllib
from pathlib import Path

import pytest

import boundcalc
from boundcalc.prove import typed_attempt
from boundcalc.refute.entry_names import gathered
from tests.refute.by_floats import SLACK, holds, values_of, with_definitions

FILES = [Path(__file__).parent / "slips.toml", Path("tests/prove/claims/sequences.toml")]
FALSE = {
    name: (path, claim)
    for path in FILES
    for name, claim in tomllib.loads(path.read_text(encoding="utf-8"))["claims"].items()
    if claim.get("expect") == "refuted"
}
POSITIVE = ["n >= 1", "a[k] > 0 for k in 1..n"]


def audited(claim, given, tmp_path, define=None):
    path = tmp_path / "setting.toml"
    lines = [f"define.{key!r} = {text!r}" for key, text in (define or {}).items()]
    path.write_text("\n".join(["format = 1", *lines]), encoding="utf-8")
    return boundcalc.audit(path, claim=claim, given=given)["claim"]


@pytest.mark.parametrize("name", FALSE)
def test_a_counterexample_meets_the_conditions_and_fails_the_claim(name, tmp_path):
    spec = FALSE[name][1]
    finding = audited(spec["claim"], spec["given"], tmp_path, spec.get("define"))
    assert finding.verdict == "refuted"
    values = values_of(finding.counterexample, spec["given"])
    values.setdefault("eta", lambda t: 1 / math.sqrt(t))  # irrational, and so left out
    values = with_definitions(values, spec.get("define", {}))
    assert [text for text in spec["given"] if not holds(text, values, SLACK)] == []
    assert not holds(spec["claim"], values, SLACK)


def test_it_is_shrunk_and_printed_as_a_person_would_check_it(cli):
    claim = "sum(a[k] for k in 1..n)^2 <= 2*sum(a[k]^2 for k in 1..n)"
    outcome = cli(f'audit --claim "{claim}" --given "n >= 1"')
    # With two terms it is true, and (1 + 1 + 1)² = 9 > 6.
    assert outcome.out.startswith("refuted at n = 3, a = (1, 1, 1): 9 <= 6 is false")
    assert outcome.status == 1


@pytest.fixture
def brief_prover(monkeypatch):
    monkeypatch.setattr(typed_attempt, "MAX_WORK", 500)


def test_a_claim_that_only_held_says_at_which_lengths(cli, brief_prover):
    # Carleman's inequality: true, and far beyond the prover.
    claim = "sum(prod(a[j] for j in 1..k)^(1/k) for k in 1..n) <= e*sum(a[k] for k in 1..n)"
    outcome = cli(f'audit --claim "{claim}" --given "{POSITIVE[0]}" --given "{POSITIVE[1]}"')
    assert outcome.status == 3
    assert "only n = 1, 2, 3, " in outcome.out


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        # Each would fail at a point that met its conditions only nearly, or only in part.
        ("x[n]^2 != 2", ["n >= 1", "x[t]^2 > 2 for t in 1..n"]),
        ("x[1] < 1", ["x[1] == sqrt(2)", "x[1] == sqrt(3)"]),
        ("norm(x) < 1", ["x in R^d", "norm(x) < 1"]),
        ("x[1] < 1", ["x in R^2", "x == [sqrt(2), 1]", "x == [sqrt(2), sqrt(3)]"]),
        ("det(A) > 0", ["A in PD(d)"]),
        ("floor(a[1]) == a[1]", ["a[1] == floor(sqrt(2)*b[1])"]),
    ],
)
def test_a_true_claim_is_not_refuted(claim, given):
    assert boundcalc.audit(claim=claim, given=given)["claim"].verdict != "refuted"


def test_where_it_is_undefined_is_said():
    finding = boundcalc.audit(claim="ln(a[1]) <= a[1]")["claim"]
    assert finding.verdict == "not refuted"
    assert finding.searched.undefined_at["a[1]"] <= 0


def test_deep_sums_are_cut_short_and_not_run_out(brief_prover):
    claim = "sum(a[i]*a[j]*a[k]*a[l] for i, j, k, l in 1..n) <= -1"
    finding = boundcalc.audit(claim=claim, given="n >= 150")["claim"]
    assert (finding.verdict, finding.searched.held) == ("not refuted", 0)


@pytest.mark.parametrize(
    ("claim", "given", "cause"),
    [
        ("dot(x, y) <= 1", ["x in R^d", "y in R^k"], "length d and a vector of length k"),
        ("a[1] <= a", [], "needs one throughout"),
        ("a[1] <= a[1, 2]", [], "takes 1 index"),
        ("x >= 0", ["x in positives"], "positives is not a set"),
        ("norm(x) >= 0", ["x in R^1000"], "at most 50"),
        ("f(a[1]) >= 0", [], "unknown function f"),
    ],
)
def test_bad_input_names_its_cause(claim, given, cause):
    with pytest.raises(boundcalc.InputError, match=cause):
        boundcalc.audit(claim=claim, given=given)


@pytest.mark.parametrize(
    ("texts", "items"),
    [
        ({"n": "2", "a[1]": "1", "a[2]": "5"}, [("n", "2"), ("a", "(1, 5)")]),
        ({"x[0]": "1", "x[1]": "5"}, [("x[0..1]", "(1, 5)")]),
        ({"x[1]": "1", "x[3]": "5"}, [("x[1]", "1"), ("x[3]", "5")]),
        ({"x[2][1]": "1", "x[2][2]": "5"}, [("x[2]", "(1, 5)")]),
        ({"A[1, 1]": "1", "A[2, 1]": "5"}, [("A", "((1), (5))")]),
        ({"A[2, 1]": "5"}, [("A[2, 1]", "5")]),
    ],
)
def test_entries_are_shown_together_only_where_their_indices_are_plain(texts, items):
    assert gathered(texts) == items


def test_an_irrational_entry_of_a_counterexample_is_shown():
    found = boundcalc.audit(claim="x[1] + x[2] <= 1", given=["x in R^3", "x[3] == sqrt(2)"])
    assert "x[3] ≈ 1.414214" in " ".join(str(found).split())
