"""Claims of analysis, and that the kernel's rules for them let nothing false past."""

import json
from random import Random

import pytest

import boundcalc
from boundcalc.compute.program import Program
from boundcalc.expr.syntax import parse
from boundcalc.kernel.claim import Derivation
from boundcalc.kernel.claim_goals import premises_of
from boundcalc.kernel.context import context_of
from boundcalc.kernel.domain import Domain
from boundcalc.kernel.end_values import value_at_end
from boundcalc.kernel.limit_rules import KNOWN_SERIES
from boundcalc.kernel.reader import TermReader
from boundcalc.kernel.replay import encoded
from boundcalc.kernel.terms import InvalidError, variable
from boundcalc.numeric import intervals
from boundcalc.prove.attempt import Attempt
from boundcalc.prove.judge import judge
from boundcalc.prove.subdivision import cover
from boundcalc.refute.points import Evaluator
from tests.kernel.meaning import value_of
from tests.oracle import mp, real
from tests.prove.known import ANALYSIS, as_claim
from tests.prove.unguarded import accepts, proves

# These need boxes, which a test of their own covers. The benchmark runs every claim.
_BY_BOXES = {"log-fit", "apery"}
QUICK = [name for name in ANALYSIS if name not in _BY_BOXES][::2]


def stated(text, given="", integer=""):
    conditions = [each for each in given.split(";") if each]
    return as_claim({"claim": text, "given": conditions, "integer": integer.split()})


def stored(name):
    return as_claim({"given": [], "integer": [], **ANALYSIS[name]})


def term(text):
    names = {name: variable(name) for name in parse(text).symbols}
    reader = TermReader(context_of(frozenset(), frozenset(), 0), granted=True)
    for each in names.values():
        reader.assume(each, ">")
    return reader.read(parse(text), names)


@pytest.mark.parametrize("name", QUICK)
def test_a_stored_claim_has_its_verdict(name):
    claim = stored(name)
    if ANALYSIS[name]["expect"] == "refuted":
        assert judge(claim, may_use_z3=False).verdict == "refuted"
    else:
        assert accepts(claim, json.loads(json.dumps(Attempt(claim).run())))


FALSE = [
    ("sum(1/k for k in 1..inf) >= 0", ""),
    ("sum(1/k^s for k in 1..inf) >= 0", "s >= 1"),
    ("sum(q^k for k in 0..inf) >= 0", "0 < q <= 1"),
    ("sum(q^k for k in 0..inf) == 1/(1 - q)", "q > 1"),
    ("sum(q^k for k in 0..inf) == q/(1 - q)", "0 <= q < 1"),
    ("sum(k*q^k for k in 1..inf) < q/(1 - q)^2", "0 < q < 1"),
    ("sum(c/(k*(k + 1)) for k in 0..inf) <= c", "c > 0"),
    ("sum(c/k^2 for k in 2..inf) == c*pi^2/6", "c > 0"),
    ("sum(x^k/k for k in 1..inf) >= 0", "0 < x <= 1"),
    ("0*sum(c*k for k in 1..inf) == 0", ""),
    ("integral(c/x^2 for x in -1..1) == -2*c", "c > 0"),
    ("integral(x^p for x in 0..1) == 1/(1 + p)", "p < -1"),
    ("integral(c/x for x in 0..1) >= 0", "c > 0"),
    ("integral(c*x for x in -inf..inf) == 0", "c > 0"),
    ("integral(exp(-a*x) for x in 0..inf) == 1/a", "a != 0"),
    ("integral(x^2 for x in 0..a) >= 0", ""),
    ("integral(c*x/x for x in -1..1) == 2*c", ""),
    ("integral(abs(x) for x in -a..a) == 0", "a > 0"),
    ("integral(exp(-x^2) for x in -inf..a) <= sqrt(pi)/2", "a <= 1"),
    ("sum(1/k for k in 1..n) <= integral(1/x for x in 1..n + 1)", "n >= 1"),
    ("floor(x) < floor(y)", "x < y"),
    ("ceil(x) + ceil(y) <= ceil(x + y)", ""),
    ("a*b^2 <= a^2*b", "a, b > 0"),
    ("abs(exp(x) - (1 + x + x^2/2 + x^3/6)) <= 0.002887", "0 <= x <= 1/2"),
]


@pytest.mark.parametrize(("text", "given"), FALSE)
def test_what_is_false_or_diverges_is_not_proved(text, given):
    claim = stated(text, given, "n")
    if "1/k for k in 1..inf" in text:  # its evaluation is an error at once
        assert Attempt(claim).run(0.05) is None
    else:
        assert not proves(claim, share=0.02)


def by_one_rule(claim, rule, *arguments):
    """Whether this one step proves every goal of the claim that is not evident."""
    goals = [goal for _, goal in premises_of(claim) if not goal.is_evident]
    step = Derivation(rule, encoded(arguments))
    return accepts(claim, Derivation("claim", (), (step,) * len(goals)))


@pytest.mark.parametrize(
    ("rule", "text", "given", "G", "F", "last", "is_a_proof"),
    [
        ("telescope_series", "sum(2^-k for k in 0..inf) == 2", "", "-2/2^k", "-2/2^k", 0, True),
        ("telescope_series", "sum(2^k for k in 0..inf) == -1", "", "2^k", "2^k", 0, False),
        ("telescope_series", "sum(2^-k for k in 0..inf) <= 1", "", "0", "-1/2^k", 0, False),
        ("telescope_series", "sum(2^-k for k in 0..inf) >= 2", "", "0", "-2/2^k", 0, False),
        ("telescope_series", "sum(1 for k in 1..inf) <= 0", "", "0", "ceil(k)", 0, False),
        ("integral_test", "sum(1/k^2 for k in 1..inf) <= 2", "", "0", "1/(1 - x)", 1, True),
        ("integral_test", "sum(1/k^2 for k in 1..inf) <= 1", "", "0", "-1/x", 0, False),
        ("integrate", "integral(1/x^2 for x in 1..2) == 1/2", "", "-1/x", "-1/x", 1, True),
        ("integrate", "integral(1/x^2 for x in -1..1) == -2", "", "-1/x", "-1/x", 1, False),
        ("integrate", "integral(x^2 for x in 0..a) >= 0", "a < 0", "0", "x^3", 1, False),
    ],
)
def test_a_primitive_is_checked(rule, text, given, G, F, last, is_a_proof):
    assert by_one_rule(stated(text, given), rule, 0, term(G), term(F), last) == is_a_proof


@pytest.mark.parametrize(("text", "given"), [("a - b >= 0", ""), ("a*b >= 0", "b >= 0")])
def test_variables_are_put_in_order_only_if_claim_and_domain_are_symmetric(text, given):
    assert all(goal.is_evident for _, goal in premises_of(stated(text, f"{given}; a >= b")))
    assert not by_one_rule(stated(text, given), "in_order", "a", "b")


@pytest.mark.parametrize(
    ("text", "end", "limit"),
    [
        ("x^5/2^x + 3", None, 3),
        ("ln(x)^3/sqrt(x)", None, 0),
        ("(2*x + 1)/(x + 3)", None, 2),
        ("ln(2*x + 1) - ln(x)", None, mp.log(2)),
        ("sqrt(x^2 + 3)/x", None, 1),
        ("erf(3 - x) + x*exp(-x^2)", None, -1),
        ("x*sqrt(ln(1/x)) + erf(sqrt(ln(1/x)))", "0", 1),
        ("exp(-1/x)/x^2 + exp(x)", "0", 1),
        ("ln(x)", None, None),
        ("2^x/x^9", None, None),
        ("x*exp(-a*x)*exp(x)", None, None),
        ("x*erf(x) - x + 1/x^a*x", None, None),
        ("ceil(1/x)", None, None),
        ("ln(x)/sqrt(x)", "0", None),
    ],
)
def test_a_limit_is_right_or_refused(text, end, limit):
    reader = TermReader(
        context_of(frozenset(), frozenset(), 0).assuming(variable("a"), frozenset({1}))
    )
    try:
        value = value_at_end(reader, term(text), "x", end and term(end), -1 if end else 1)
    except InvalidError:
        value = None
    if limit is None:
        assert value is None or reader.context.is_empty
    else:
        assert not reader.goals
        assert mp.almosteq(value_of(value, {}), limit, 1e-50, 1e-50)


@pytest.mark.parametrize("known", KNOWN_SERIES)
def test_the_series_that_the_kernel_cites(known):
    def value(text, k):
        names = {"k": k, "x": mp.mpf(3) / 8, "pi": mp.pi, "ln": mp.log, "exp": mp.exp}
        return eval(text.replace("^", "**"), {**names, "factorial": mp.factorial})

    with mp.workdps(30):
        total = mp.nsum(lambda k: value(known.term, k), [known.first, mp.inf])
        assert mp.almosteq(total, value(known.value, None), 1e-20)


def test_a_centred_enclosure_holds_the_values_and_is_tighter():
    program = Program({}, [parse("abs(exp(x*y) - 1 - x*y) + max(x, y)/100")], ["x", "y"])
    random = Random(0)
    for _ in range(30):
        corners = [random.randint(-40, 40) for _ in "xy"]
        box = [(intervals.point(c)[0] / 100, intervals.point(c + 3)[0] / 100) for c in corners]
        [tight], [plain] = program.run_centred(box, 128), program.run(box, 128)
        low, high = real(intervals.lower(tight)), real(intervals.upper(tight))
        assert high - low <= real(intervals.upper(plain) - intervals.lower(plain)) + 1e-30
        for _ in range(8):
            x, y = (mp.mpf(c + random.choice([0, 3, 1.5])) / 100 for c in corners)
            assert low - 1e-90 <= abs(mp.exp(x * y) - 1 - x * y) + max(x, y) / 100 <= high + 1e-90


def test_a_close_fit_is_proved_by_few_boxes():
    domain = Domain(claim := stored("log-fit"))
    assert accepts(claim, cover(domain, Evaluator(domain).read, by_taylor=True))
    domain = Domain(
        stated(ANALYSIS["log-fit"]["claim"].replace("0.000011", "0.000009"), "0 <= x <= 1")
    )
    assert cover(domain, Evaluator(domain).read, by_taylor=True) is None


@pytest.mark.parametrize(
    ("given", "verdict"),
    [
        ("x^2 == 2", "proved"),
        ("x == exp(-x)", "proved"),
        ("x^2 == -2", "not refuted"),
        ("x^2 == 2; x > 1.4143", "not refuted"),
        ("floor(x) == 1/2", "not refuted"),  # its sides change order, by a jump
        ("1/(x^2 - 2) == 0", "not refuted"),  # and these at a pole
    ],
)
def test_a_domain_is_met_only_by_a_true_root(given, verdict):
    assert judge(stated("x^2 + 1 > 0", given), may_use_z3=False).verdict == verdict


@pytest.mark.parametrize(
    ("claim", "given", "cause"),
    [
        ("sum(1/k^2 for k in 1..inf) <= 2", [], "inf"),
        ("sum(x/k^2 for k in 1..inf) <= x", ["0 < x < 1"], "inf"),
        ("integral(t for t in 0..x) <= 1", ["0 < x < 1"], "integral"),
        ("x < 1", ["x^2 == 2"], "root of an equation"),
    ],
)
def test_a_certificate_refuses_them(claim, given, cause):
    found = boundcalc.audit(claim=claim, given=given)
    with pytest.raises(boundcalc.BoundcalcError, match=cause):
        found.certificate()


def test_a_theorem_file_may_hold_them(tmp_path):
    path = tmp_path / "dudley.toml"
    path.write_text(
        'title = "Chaining"\nsymbols.d = "dimension"\n'
        'define.bound = "sum(1/k^2 for k in m..inf) + integral(sqrt(d*ln(1/x)/m) for x in 0..1)"\n'
        'define.trajectories = "m"\n',
        encoding="utf-8",
    )
    bounds = ((m, mp.zeta(2, m) + mp.sqrt(3 * mp.pi / m) / 2) for m in range(200, 300))
    least = next(m for m, bound in bounds if bound <= real("0.1"))
    assert boundcalc.samples(path, epsilon="0.1", d=3)["solved"].m == least > 200


@pytest.mark.parametrize("text", ["k^2 >= k", "(k - 3)*(k - 4) >= 0", "k^4 >= k^2"])
def test_a_whole_variable_needs_no_condition_to_be_taken_as_whole(text):
    # Each fails only strictly between two neighbouring whole numbers.
    assert boundcalc.audit(claim=text, integer="k")["claim"].verdict == "proved"
    assert boundcalc.audit(claim=text)["claim"].verdict == "refuted"
