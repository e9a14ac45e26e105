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
KERNEL = {module for module in FILES if folder_of(module).startswith("kernel")}


def loaded_by(*names):
    modules = [f"boundcalc.kernel.{name}" for name in names]
    return {*modules, *reached_from(*modules)}


BY_STEPS = loaded_by("replay")
FURTHER = loaded_by("further_rules")
# The rows of the manual's table. Each after the first has what it adds to that one.
TRUSTED = [
    BY_STEPS,
    FURTHER - BY_STEPS,
    loaded_by("boxes") - BY_STEPS,
    loaded_by("typed.sequent_replay") - BY_STEPS,
    loaded_by("explicit_orders", "isolation", "curves") - BY_STEPS,
    loaded_by("corollaries") - BY_STEPS,
]


def test_the_kernel_reaches_no_search_and_no_floats():
    for module in KERNEL | reached_from(*KERNEL):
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
    table = MANUAL.partition("| for | you trust |\n| --- | --- |\n")[2].partition("\n\n")[0]
    assert KERNEL.issubset(set().union(*TRUSTED))
    for row, reached in zip(table.splitlines(), TRUSTED, strict=True):
        named = ["boundcalc." + path.replace("/", ".") for path in re.findall("`(.*?)`", row)]
        assert {m for m in reached if not m.startswith(tuple(named))} == set()
        assert all(any(m.startswith(start) for m in reached) for start in named)
        stated = int(re.search(r"about ([\d,]+) lines", row)[1].replace(",", ""))
        lines = sum(len(FILES[m].read_text(encoding="utf-8").splitlines()) for m in reached)
        assert lines == pytest.approx(stated, rel=0.1)


def test_the_reading_order_leaves_no_file_out():
    for module in KERNEL:
        guide = FILES[module].with_name("__init__.py").read_text(encoding="utf-8")
        assert re.search(rf"^    (\w+, )*{FILES[module].stem}\b", guide, re.M), module


def test_every_rule_is_listed_and_stated_as_an_inference():
    source = "".join(FILES[module].read_text(encoding="utf-8") for module in FURTHER)
    assert set(re.findall(r"^@rule\ndef (\w+)", source, re.M)) == set(WITH_LIMITS_AND_Z3)
    assert set(WORDINGS) == set(WITH_LIMITS_AND_Z3)
    assert set(TYPED_WORDINGS) == set(SEQUENT_RULES)
    for name, rule in {**WITH_LIMITS_AND_Z3, **SEQUENT_RULES}.items():
        assert re.search(r"⊢.*\n─+.*\n.*⊢", inspect.getdoc(rule)), name
