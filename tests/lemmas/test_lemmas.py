import json
from fractions import Fraction as F
from itertools import product
from pathlib import Path
from random import Random

import pytest
from flint import arb, fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

import boundcalc
from boundcalc import MDP, InputError, testing
from boundcalc.expr.syntax import parse
from boundcalc.lemmas.anchors import settled
from boundcalc.lemmas.lemma_files import LemmaSpec, read_lemmas
from boundcalc.lemmas.scene_draws import DISCOUNTS, draw_scene
from boundcalc.lemmas.scene_moves import neighbour, places, plainer, smaller
from boundcalc.lemmas.scenes import Shape, Slot, as_fractions
from boundcalc.support.precision import precision
from tests.mdp import trajectories

HERE = Path(__file__).parent
CATALOGUE = sorted((HERE.parents[1] / "examples" / "lemmas").glob("*.toml"))
NAMES = ["p, q in policies", "f in tables", "M in mdps", "K in kernels"]
WRONG_ROLL_IN = "J(p) - J(q) == sum(E(Q(q, h, s, a) - V(q, h, s) for s in d(q, h) for a in p(h, s)) for h in steps)"  # noqa: E501


def lemma_of(discounted=False, define=None):
    spec = LemmaSpec(claim="0 <= 1", given=NAMES, discounted=discounted, define=define or {})
    return spec.lemma()


def drawn(seed, shape, define=None):
    """A function from a formula to its value in a random scene, and that scene's arrays."""
    lemma = lemma_of(shape.gamma is not None, define)
    scene = settled(draw_scene(Random(seed), shape, lemma.slots, (), ()))

    def value(text):
        run = lemma.lowering.compiled(lemma.lowering.lowered(parse(text)))
        return as_fractions(run(lemma.world(scene).point))

    return value, {slot: as_fractions(array) for slot, array in scene.arrays.items()}


def certain(actions, A):
    return [[[int(a == b) for b in range(A)] for a in step] for step in actions]


@pytest.mark.parametrize("seed", range(4))
def test_the_quantities_against_a_sum_over_trajectories(seed):
    value, arrays = drawn(seed, Shape(3, 2, 2))
    start, p, f = arrays[Slot("start")], arrays[Slot("policy", "p")], arrays[Slot("table", "f")]
    greedy = certain([[row.index(max(row)) for row in step] for step in f], 2)
    for model, (name, policy) in product(["", "M", "K"], [("p", p), ("greedy(f)", greedy)]):
        P, r = arrays[Slot("P", model)], arrays[Slot("r", "M" if model == "M" else "")]
        of = model and f"{model}."
        for h, s in product(range(3), range(2)):
            assert value(f"{of}V({name}, {h}, {s})") == trajectories.value(P, r, policy, h, s)
            assert value(f"{of}Q({name}, {h}, {s}, 1)") == trajectories.value(P, r, policy, h, s, 1)
            for a, rest in [(None, ""), (1, ", 1")]:
                expected = trajectories.occupancy(P, r, policy, start, h, s, a)
                assert value(f"{of}d({name}, {h}, {s}{rest})") == expected
        returns = [
            (mass * chance, sum(reward for _, _, reward in steps))
            for s, mass in enumerate(start)
            for chance, steps in trajectories.paths(P, r, policy, 0, s)
        ]
        mean = sum(chance * total for chance, total in returns)
        assert value(f"{of}J({name})") == mean
        spread = (
            f"Var(sum({of}r(h, s[h], a[h]) for h in steps) for s, a in {of}trajectories({name}))"
        )
        assert value(spread) == sum(chance * (total - mean) ** 2 for chance, total in returns)
    P, r = arrays[Slot("P")], arrays[Slot("r")]
    every = product(product(range(2), repeat=2), repeat=3)
    assert value("V(optimal, 0, 1)") == max(
        trajectories.value(P, r, certain(e, 2), 0, 1) for e in every
    )
    assert value("V(p, H, 0) + Q(p, H, 1, 1) + f(H, 0, 0)") == 0


@pytest.mark.parametrize("seed", range(3))
def test_the_discounted_quantities_against_the_first_steps(seed):
    """After five steps at γ = 1/100, less than 2e-10 is left."""
    value, arrays = drawn(seed, Shape(1, 2, 2, fmpq(1, 100)))
    P, r, p = (arrays[slot] * 5 for slot in (Slot("P"), Slot("r"), Slot("policy", "p")))
    gamma, start = F(1, 100), arrays[Slot("start")]
    visits = sum(gamma**h * trajectories.occupancy(P, r, p, start, h, 1, 0) for h in range(5))
    for text, expected in [
        ("V(p, 1)", trajectories.value(P, r, p, 0, 1, gamma=gamma)),
        ("Q(p, 0, 1)", trajectories.value(P, r, p, 0, 0, 1, gamma=gamma)),
        ("d(p, 1, 0)", (1 - gamma) * visits),
    ]:
        assert 0 <= value(text) - expected < F(2, 10**10)


def test_means_and_variances_are_the_sums_that_they_stand_for():
    value, arrays = drawn(5, Shape(2, 3, 2))
    P, r = arrays[Slot("P")], arrays[Slot("r")]
    law = [(p, r[1][t][0]) for t, p in enumerate(P[0][2][1])]
    mean = sum(p * x for p, x in law)
    variance = sum(p * (x - mean) ** 2 for p, x in law)
    assert variance > 0
    assert value("sum(E(r(1, s, 0) for s in P(0, s, 1)) for s in 2..2)") == mean
    assert (
        value("Var(r(1, t, 0) - r(1, u, 0) for t in P(0, 2, 1) for u in P(0, 2, 1))")
        == 2 * variance
    )
    assert value("Var(Var(r(1, t, 0) for t in P(0, 2, 1)) for u in P(0, 2, 1))") == 0


@pytest.mark.parametrize("shape", [Shape(2, 3, 2), Shape(2, 2, 3)])
def test_a_mean_over_a_definition_runs_over_what_its_variable_stands_for(shape):
    define = {
        "under(h, s, t)": "sum(p(h, s, a)*P(h, s, a, t) for a in actions)",
        "flat(s)": "1/S",
        "both(s, a)": "start(s)*p(0, s, a)",
        "mean(law)": "E(r(0, s, 0) for s in law(0))",
    }
    value, arrays = drawn(5, shape, define)
    start, P, r, p = (arrays[Slot(*each)] for each in [["start"], ["P"], ["r"], ["policy", "p"]])
    states, actions = range(shape.S), range(shape.A)
    for text, terms in {
        "E(t + 1 for t in under(0, 1))": [
            p[0][1][a] * P[0][1][a][t] * (t + 1) for a in actions for t in states
        ],
        "E(r(0, s, 0) + s for s in flat)": [(r[0][s][0] + s) / shape.S for s in states],
        "E(s + a for s, a in both)": [
            start[s] * p[0][s][a] * (s + a) for s in states for a in actions
        ],
        "mean(d(p))": [start[s] * r[0][s][0] for s in states],
    }.items():
        assert value(text) == sum(terms)


@pytest.mark.parametrize("weights", ["f(0, 0)", "d(p, 0, 0)", "signed"])
def test_a_mean_needs_weights_that_are_a_distribution(weights):
    define = {"signed(a)": "2 if a == 0 else -1 if a == 1 else 0"}
    claim, given = f"E(1 for a in {weights}) == 1", [*NAMES, "A >= 2"]
    found = boundcalc.verify(claim=claim, given=given, define=define, examples=10)["claim"]
    assert found.verdict == "undefined"
    assert "weights are not a distribution" in " ".join(str(found).split())


def test_two_trajectories_are_independent():
    value, arrays = drawn(1, Shape(2, 2, 2))
    start, P, r, p = (arrays[Slot(*each)] for each in [["start"], ["P"], ["r"], ["policy", "p"]])
    law = [
        (mass * chance, sum(reward for _, _, reward in steps))
        for s, mass in enumerate(start)
        for chance, steps in trajectories.paths(P, r, p, 0, s)
    ]
    expected = sum(u * v * (x - y) ** 2 for (u, x), (v, y) in product(law, law))
    gap = "sum(r(h, s[h], a[h]) - r(h, t[h], b[h]) for h in steps)^2"
    inner, outer = "for t, b in trajectories(p)", "for s, a in trajectories(p)"
    assert value(f"E({gap} {outer} {inner})") == value(f"E(E({gap} {inner}) {outer})") == expected
    assert expected > 0


@pytest.mark.parametrize("discounted", [False, True])
def test_every_scene_that_the_search_can_make_is_an_mdp_with_policies_and_tables(discounted):
    rng, lemma, discounts = Random(0), lemma_of(discounted), DISCOUNTS if discounted else []
    for _ in range(40):
        shape = Shape(1, 2, 2, rng.choice(DISCOUNTS)) if discounted else Shape(2, 2, 2)
        sketch = draw_scene(rng, shape, lemma.slots, (), [fmpq(9, 10)])
        for _ in range(10):
            sketch = neighbour(rng, sketch, discounts, ())
        plain = settled(sketch)
        simpler = [*smaller(plain), *plainer(plain, *rng.choice(list(places(plain))))]
        for scene in [plain, *simpler, *map(plain.with_discount, discounts[:1])]:
            for slot, array in scene.arrays.items():
                top = scene.shape.top if slot.sort == "table" else 1
                assert array.shape == scene.shape.of(slot)
                assert all(0 <= x <= top for x in array.flat)
                assert not slot.is_distribution or set(array.sum(-1, keepdims=True).flat) == {1}


def test_the_verdicts_on_the_textbook_lemmas():
    results = boundcalc.verify(HERE / "textbook.toml", examples=60)
    assert [name for name, each in results.items() if not each.passed] == []
    for each in results.values():
        if each.counterexample:
            mdp = each.counterexample.mdp
            assert max(mdp.states, mdp.actions, len(mdp.kernels)) <= 3


@pytest.mark.parametrize("file", CATALOGUE, ids=lambda path: path.stem)
def test_the_catalogue(file):
    assert testing.check_claim(file, examples=20).holds


@pytest.mark.parametrize(
    "name",
    ["bonus-at-half", "greedy-loss-without-2", "ratio-of-policies", "variance-is-linear-in-H"],
)
def test_a_slip_that_needs_construction_or_a_climb(name):
    spec = read_lemmas(HERE / "slips.toml")[name]
    found = boundcalc.verify(claim=spec.claim, given=spec.given, define=spec.define)
    assert found["claim"].verdict == "refuted"


def test_an_equation_with_conditions_gets_the_effort_of_a_climb():
    """A policy can be greedy wherever it goes, and poor in the state that it should go to."""
    local = "Q(p, h, s, a) <= V(p, h, s) for h in steps for s in states for a in actions"
    given = ["p in policies", f"{local} if d(p, h, s) > 0"]
    assert boundcalc.verify(claim="J(p) == J(optimal)", given=given)["claim"].counterexample


def test_a_constant_that_is_a_little_too_small():
    spec = read_lemmas(HERE / "variants.toml")["residual-to-loss-without-2"]
    assert boundcalc.verify(claim=spec.claim, given=spec.given, discounted=True)[
        "claim"
    ].counterexample


def test_a_counterexample_is_one_by_the_library_too():
    claim = "V(optimal, t) - V(greedy(f), t) <= epsilon/(1 - gamma) for t in states"
    close = "abs(f(s, a) - Q(optimal, s, a)) <= epsilon for s in states for a in actions"
    found = boundcalc.verify(claim=claim, given=["f in tables", close], discounted=True)
    example = found["claim"].counterexample
    mdp, f, epsilon = example.mdp, example.values["f"], example.values["epsilon"]
    Q, t = mdp.policy_q(mdp.optimal_policy()), example.at["t"]
    assert all(
        abs(x - q) <= epsilon for s in range(mdp.states) for x, q in zip(f[s], Q[s], strict=True)
    )
    loss = mdp.optimal_values()[t] - mdp.policy_values([row.index(max(row)) for row in f])[t]
    assert example.left == loss > epsilon / (1 - mdp.discount) == example.right


def test_the_largest_ratio_shows_a_loose_constant():
    """The greatest value is H, and it is reached."""
    found = boundcalc.verify(claim="J(optimal) <= 4*H and 2*H >= J(uniform)", examples=30)["claim"]
    assert [each.ratio for each in found.tightness] == [F(1, 4), F(1, 2)]


@pytest.mark.parametrize(
    "conditions",
    [
        ["J(p) > H"],
        ["J(p) == 1/7919"],
        ["H > 50"],
        ["S == 1 or J(p) > H"],
    ],
)
def test_conditions_that_are_seldom_met_are_no_pass(conditions):
    found = boundcalc.verify(claim="J(p) >= 0", given=["p in policies", *conditions], examples=20)
    assert (found["claim"].verdict, found.passed) == ("no evidence", False)


def test_each_comparison_of_a_claim_must_be_tested():
    claim = "J(optimal) <= H and (J(optimal) < 0 for h in steps if h > 20)"
    found = boundcalc.verify(claim=claim, examples=10)["claim"]
    assert found.verdict == "no evidence"
    assert "only 0 tested J(optimal) < 0" in found.notes[0]


@pytest.mark.parametrize(
    ("claim", "given"),
    [("n <= 50", "n in 1..60"), ("n > -3", "n in -5..5"), ("floor(x) == x", "x >= 1")],
)
def test_a_number_is_drawn_from_all_of_its_range(claim, given):
    assert boundcalc.verify(claim=claim, given=given, examples=50)["claim"].verdict == "refuted"


def test_a_claim_that_is_undefined_somewhere_does_not_pass(cli):
    line = 'verify --given "p, q in policies" --examples 20 --claim "{} >= 0 for h in steps"'
    status, out, _ = cli(line.format("sum(d(p, h, s)/d(q, h, s) for s in states)"))
    assert status == 1
    assert "UNDEFINED" in out
    assert ", 1/d(q, h, s) is undefined: it divides by zero" in out
    assert cli(line.format("E(d(p, h, s)/d(q, h, s) for s in d(q, h))")).status == 0


@pytest.mark.parametrize(
    ("claim", "keys", "holds"),
    [
        ("at(p, 0) == at(q, 0)", {"define": {"at(p, a)": "p(0, 0, a)"}}, False),
        ("of(M) == of(K)", {"define": {"of(M)": "M.r(0, 0, 0)"}}, False),
        ("g(0, 0, 0) == 1 or g(0, 0, 0) == 0", {"define": {"g": "greedy(f)"}}, True),
        ("V(0, 0) == f(0, 0, 0)", {"define": {"V(h, s)": "f(h, s, 0)"}}, True),
        ("sum(1 for H in steps) == H", {}, True),
        ("M.J(optimal(M)) >= M.J(p)", {}, True),
        ("M.J(optimal) >= M.J(p)", {}, False),
        ("J(p) > 0 or r(0, 0, 0) > 0", {}, False),
        ("ln(exp(J(p))) == J(p)", {}, True),
        ("sqrt(J(p)) <= J(p)", {}, False),
    ],
)
def test_what_names_mean(claim, keys, holds):
    verdict = boundcalc.verify(claim=claim, given=NAMES, examples=20, **keys)["claim"].verdict
    assert verdict == ("passed" if holds else "refuted")


def test_a_claim_may_declare_its_policies():
    assert boundcalc.verify(
        claim="V(p, 0, s) <= H for s in states for p in policies", examples=9
    ).holds


def test_a_name_of_the_users_does_not_change_the_ranges():
    given = ["S in states", "A in actions"]
    assert boundcalc.verify(claim="r(0, S, A) <= 1", given=given, examples=9).holds
    define = {"A(s, a)": "Q(optimal, 0, s, a) - V(optimal, 0, s)"}
    assert boundcalc.verify(claim="A(0, A - 1) <= 0", define=define, examples=9).holds


def test_the_discount_is_not_the_gamma_function():
    with pytest.raises(InputError, match=r"write \* to multiply"):
        boundcalc.verify(claim="gamma(1 - gamma) <= 1/4", discounted=True)


def test_a_state_or_a_step_may_be_declared():
    given = ["pi in policies", "s in states", "k in 1..H"]
    assert boundcalc.verify(claim="V(pi, k, s) <= H - k", given=given, examples=20).holds
    assert not boundcalc.verify(claim="V(pi, k - 1, s) <= H - k", given=given, examples=20).holds


@pytest.mark.parametrize(
    ("claim", "given", "cause"),
    [
        ("J(p) <= H", [], "give the condition p in policies"),
        ("J(p) <= H", ["p in polices"], "did you mean policies"),
        ("V(optimal, 0, s) <= H", [], "add: for s in states"),
        ("1 <= 2", ["r(h, 0, 0) > 0"], "add: for h in steps"),
        ("J(optimal) <= 1/(1 - gamma)", [], "needs --discounted"),
        ("V(optimal, 0) <= H", [], r"written V\(p, h, s\); with --discounted"),
        ("J(optimal) <= C", [], "unknown name C"),
        ("g(0, 0, 0) <= H", [], "g in policies, or in tables"),
        ("M.J(optimal) <= H", [], "M in mdps"),
        ("E(s for s in states) <= S", [], "run over a distribution"),
        ("E(s for s in start if s > 0) <= S", [], "unexpected 'if'"),
        ("E(s for s, a in trajectories(optimal)) <= S", [], r"write s\[h\]"),
        ("sum(t for t in P(0, 0, 0)) <= S", [], "P is written"),
        ("p <= 1", ["p in policies"], "not a number"),
        ("J(optimal) <= O(H)", [], "unknown function O"),
        (
            "P(0, t, s, a) <= 1 for s, t in states for a in actions",
            [],
            "where P takes one of the a",
        ),
        ("uniform(0, a, s) <= 1", ["s in states", "a in actions"], "a is one of the actions"),
        ("E(r(0, s, a) for a, s in d(optimal, 0)) <= 1", [], "s is one of the actions"),
        ("E(r(0, s[0], a[0]) for a, s in trajectories(optimal)) <= 1", [], "one of the actions"),
        ("E(r(0, s, a) for s, a in d(optimal)) <= 1", [], "with --discounted, h is left out"),
        ("H(H - 1) >= 0", [], r"write \* to multiply"),
        ("sum(step(step + 1) for step in steps) >= 0", [], r"write \* to multiply"),
        ("sum(J(optimal)/2^k for k in 1..inf) <= H", [], "may hold only numbers"),
        ("trajectories(optimal) >= 0", [], "run over a distribution"),
        ("sum(w for w in trajectories(optimal)) >= 0", [], "run over a distribution"),
        ("J(optimal) <= steps", [], "steps is a range"),
        ("[H, 1] == [H, 1]", [], "no sequences or vectors"),
    ],
)
def test_refusals(claim, given, cause):
    with pytest.raises(InputError, match=cause):
        boundcalc.verify(claim=claim, given=given, examples=1)


def test_a_counterexample_is_saved_replayed_and_inspected(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    line = f'verify --claim "{WRONG_ROLL_IN}" --given "p, q in policies"'
    found = cli(f"{line} --save found.json --save-mdp mdp.json")
    assert found.status == 1
    assert "P_0(s1 | s0, a" in found.out or "P_0(s0 | s1, a" in found.out
    [saved] = json.loads(Path("found.json").read_text())["claims"]
    example = saved["counterexample"]
    mdp, p, q = MDP.from_file("mdp.json"), *example["policies"].values()
    assert mdp.policy_value(p) - mdp.policy_value(q) == F(example["left"]) != F(example["right"])
    assert cli("inspect mdp.json").status == 0
    assert cli("verify --replay found.json --json").json["claims"][0]["counterexample"] == example
    assert cli(f"{line.replace('d(q, h)', 'd(p, h)')} --replay found.json").status == 0

    example["mdp"]["P"][0][0][0] = ["1", "1"]
    Path("found.json").write_text(json.dumps(example))
    assert "P: its probabilities must sum to 1" in cli("verify --replay found.json").err


@pytest.mark.parametrize(
    ("mended", "status", "note"),
    [
        ('"J(p) <= H" --given "H in 1..3"', 0, "Only what was saved"),
        ('"J(p) < 1" --given "J(p) < 1"', 1, "does not meet these conditions"),
        ('"J(p) < 1 for h in steps if h > 30"', 1, "leaves the saved counterexample out"),
        ('"exp(J(p)) < exp(J(p))"', 1, "If they are equal"),
        ('"sum(J(p) for k in 1..10^6) >= 0"', 1, "too large"),
    ],
)
def test_a_replay_that_tests_nothing_is_no_pass(cli, tmp_path, mended, status, note):
    file = tmp_path / "found.json"
    boundcalc.verify(claim="J(p) < 1", given="p in policies").save(file)
    found = cli(f'verify --replay {file} --given "p in policies" --claim {mended}')
    assert (found.status, "passed" in found.out) == (status, status == 0)
    assert note in " ".join(found.out.split())


def test_latex_output_does_not_hide_that_nothing_was_tested(cli):
    found = cli('verify --claim "H < 0" --given "H > 50" --format latex')
    assert (found.status, "NO EVIDENCE" in found.err) == (1, True)


def test_irrational_sides_are_printed_with_the_digits_that_tell_them_apart():
    found = boundcalc.verify(claim="sqrt(2) + 1e-20 <= sqrt(2)")["claim"].counterexample
    with precision(256):
        assert arb(found.left) > arb(found.right)
    assert f"{found.left} ≤ {found.right}" in " ".join(str(found).split())


def test_a_seed_gives_one_result_in_any_number_of_processes():
    alone, shared = (boundcalc.verify(HERE / "textbook.toml", examples=3, jobs=n) for n in (1, 2))
    assert alone.to_json() == shared.to_json()


def test_under_pytest_a_failure_shows_its_mdp():
    with pytest.raises(AssertionError, match=r"r_0\(s0, a0\) = "):
        testing.check_claim(WRONG_ROLL_IN, given="p, q in policies")


@settings(max_examples=15)
@given(st.data(), st.sampled_from([None, F(9, 10)]))
def test_the_strategies_give_policies_and_pairs_that_fit(data, discount):
    first, second = data.draw(testing.mdp_pairs(discount=discount, same_rewards=True))
    assert [k.reward for k in first.kernels] == [k.reward for k in second.kernels]
    assert (first.start, second.discount) == (second.start, discount)
    for mdp in (second, data.draw(testing.mdps(discount=discount))):
        policy = data.draw(testing.policies(mdp, deterministic=data.draw(st.booleans())))
        assert mdp.policy_value(policy) <= mdp.optimal_value()


@pytest.mark.parametrize("packages", [(), ("tikz",)])
def test_counterexamples_compile_as_latex(compiled, packages):
    claim = "abs(M_1.J(p_hat) - J(greedy(f))) + E(s for s in start) <= sqrt(H)*J(p_hat) + 1"
    given = ["p_hat in policies", "M_1 in mdps", "f in tables"]
    lemma = boundcalc.verify(claim=claim, given=given)
    models = boundcalc.verify("linear-qv", "factored", as_printed=True, examples=10)
    text = compiled(lemma.to_latex() + models.to_latex(), packages=packages)
    assert text.count("theMDP,withS=") == 3
    assert text.count("Anarrowshows") == 3 * len(packages)


@pytest.mark.parametrize("relation", ["<", "!="])
def test_sides_that_seem_equal_are_no_evidence_for_a_strict_claim(relation):
    claim = f"ln(exp(J(p) + 1)) {relation} J(p) + 1"
    assert not boundcalc.verify(claim=claim, given="p in policies", examples=10).holds


def test_a_strict_claim_does_not_pass_if_its_sides_seem_equal_in_some_mdps():
    """It is false wherever p is optimal."""
    claim = "exp(J(p) + 1) < exp(J(optimal) + 1)"
    found = boundcalc.verify(claim=claim, given="p in policies", examples=20)
    assert found["claim"].verdict == "no evidence"
