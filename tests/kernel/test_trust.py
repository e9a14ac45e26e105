"""What "proved" rests on, by following the kernel's imports all the way."""

import inspect
import re

import pytest

from boundcalc.expr.syntax import parse_condition
from boundcalc.kernel.claim import Claim, Derivation
from boundcalc.kernel.further_rules import WITH_LIMITS, WITH_LIMITS_AND_Z3
from boundcalc.kernel.replay import replay
from boundcalc.kernel.terms import InvalidError
from boundcalc.kernel.typed.sequent_rules import SEQUENT_RULES
from boundcalc.prove.attempt import Attempt
from boundcalc.prove.typed_writing import TYPED_WORDINGS
from boundcalc.prove.writing import WORDINGS
from tests.imports import FILES, ROOT, folder_of, named_in, reached_from

BY_Z3 = Derivation("claim", (), (Derivation("z3"),))
MANUAL = (ROOT / "docs" / "audit.md").read_text(encoding="utf-8")
BY_STEPS = {"boundcalc.kernel.replay", *reached_from("boundcalc.kernel.replay")}
FURTHER = {"boundcalc.kernel.further_rules", *reached_from("boundcalc.kernel.further_rules")}
BY_BOXES = {"boundcalc.kernel.boxes", *reached_from("boundcalc.kernel.boxes")}
REPLAY = "boundcalc.kernel.typed.sequent_replay"
BY_SEQUENTS = {REPLAY, *reached_from(REPLAY)}


def test_the_kernel_reaches_no_search_and_no_floats():
    kernel = [module for module in FILES if folder_of(module).startswith("kernel")]
    for module in {*kernel, *reached_from(*kernel)}:
        top = module.split(".")[1]
        assert top in ("support", "numeric", "expr", "compute", "kernel"), module
        libraries = {name.partition(".")[0] for name in named_in(FILES[module])}
        assert not libraries & {"numpy", "scipy", "mpmath", "random"}, module


def test_a_proof_by_steps_needs_neither_the_compiler_nor_sympy():
    assert "compute" not in set(map(folder_of, BY_STEPS))
    assert not any("sympy" in name for module in BY_STEPS for name in named_in(FILES[module]))


@pytest.mark.parametrize(
    ("text", "needed"),
    [("sum(1/k^2 for k in 1..inf) <= 2", WITH_LIMITS), ("x^2 + y^2 >= x*y", WITH_LIMITS_AND_Z3)],
)
def test_a_further_rule_counts_only_where_it_was_asked_for(text, needed):
    claim = Claim(parse_condition(text))
    proof = Attempt(claim).run() if needed is WITH_LIMITS else BY_Z3
    assert replay(claim, proof, needed)
    with pytest.raises(InvalidError):
        replay(claim, proof)


def test_the_manual_names_and_counts_all_that_is_trusted():
    rows = MANUAL.partition("| for | you trust |")[2].splitlines()[2:6]
    additions = (each - BY_STEPS for each in (FURTHER, BY_BOXES, BY_SEQUENTS))
    for row, reached in zip(rows, (BY_STEPS, *additions), strict=True):
        named = ["boundcalc." + path.replace("/", ".") for path in re.findall("`(.*?)`", row)]
        assert {m for m in reached if not m.startswith(tuple(named))} == set()
        assert all(any(m.startswith(start) for m in reached) for start in named)
        stated = int(re.search(r"about ([\d,]+) lines", row)[1].replace(",", ""))
        lines = sum(len(FILES[m].read_text(encoding="utf-8").splitlines()) for m in reached)
        assert lines == pytest.approx(stated, rel=0.1)


def test_every_rule_is_listed_and_stated_as_an_inference():
    source = "".join(FILES[module].read_text(encoding="utf-8") for module in FURTHER)
    assert set(re.findall(r"^@rule\ndef (\w+)", source, re.M)) == set(WITH_LIMITS_AND_Z3)
    assert set(WORDINGS) == set(WITH_LIMITS_AND_Z3)
    assert set(TYPED_WORDINGS) == set(SEQUENT_RULES)
    for name, rule in {**WITH_LIMITS_AND_Z3, **SEQUENT_RULES}.items():
        assert re.search(r"⊢.*\n─+.*\n.*⊢", inspect.getdoc(rule)), name
