"""The Hilbert-space, extended and auxiliary results, each against a value worked out apart."""

import numpy as np
import pytest
from hypothesis import given, settings

import boundcalc
from tests.oracle import REFERENCE, ceil, ln, mp, real, sqrt, taken_by
from tests.solving.test_solvers import problems

SMALL = {"epsilon": "0.1", "delta": "0.05", "H": 5}
NORMS = {"B_X": 1, "B_W": 5}
DECAY = {"decay_scale": 1, **SMALL, **NORMS}
OWN = {"eps_gen": "H*sqrt(40/m)", "conf": "sqrt(ln(1/delta))", "d": 4, **SMALL, **NORMS}
ROUTES = {"linear-qv": "cor-5.3", "bellman-complete": "cor-5.5", "linear-mixture": "cor-5.7"}
ROUTES |= {"low-occupancy": "cor-5.8"}


# The same values, for the formulas below. The E numbers are those of docs/errata.md.
EPSILON, DELTA, H = real(SMALL["epsilon"]), real(SMALL["delta"]), SMALL["H"]
B_X, B_W, D = NORMS["B_X"], NORMS["B_W"], OWN["d"]


def solved(name, **values):
    return boundcalc.samples(name, method="solved", **values)["solved"]


def least_above(f):
    """The least whole k with k ≥ f(k), for an f that rises."""
    k = 1
    while k < (needed := f(k)):
        k = int(ceil(needed))
    return k


def information_gain(n, d, reach):
    """Lemma F.3: γ_n ≤ d·ln(1 + n·B_X²/(d·λ)), for reach = B_X²/λ."""
    return d * ln(1 + n * reach / d)


def critical(steps, d, reach):
    """Equations (5) and (6): the least k that is at least γ_k, summed over the steps."""
    return least_above(lambda k: steps * information_gain(k, d, reach))


def critical_in_closed_form(d, reach):
    """Lemma F.3: it is at most ⌈3d·ln(1 + 3·B_X²/λ)⌉."""
    return int(ceil(3 * d * ln(1 + 3 * reach)))


def log_cover(T, epsilon, B_X, B_W):
    """Theorem C.1: ln|C| ≤ T·ln(1 + 3·B_W·B_X·√T/ε)."""
    return T * ln(1 + 3 * B_W * B_X * sqrt(T) / epsilon)


def log_cover_at(m, critical_gain, B_W=B_W):
    """Equation (9): that for ε = 1/√m, where T is the critical gain at λ = 1/(8·B_W²·m)."""
    reach = mp.mpf(B_X**2 * 8 * B_W**2 * m)
    return log_cover(critical_gain(1, reach), 1 / sqrt(m), B_X, B_W)


def in_dimension(d):
    return lambda steps, reach: critical(steps, d, reach)


def critical_if_exponential(steps, reach):
    """The same where x_j² ≤ exp(−j): j coordinates are split off, and every j is tried."""

    def gain(t):
        return min(j * ln(1 + t / j) + t * mp.exp(-j) / (mp.e - 1) for j in range(1, 90))

    return least_above(lambda k: steps * gain(k * reach))


def critical_if_polynomial(steps, reach):
    """The same where x_j² ≤ j^−4, at the least j whose tail, 1/(3j³), takes a quarter of k."""
    j = ceil(mp.cbrt(4 * steps * reach / 3))
    return least_above(lambda k: steps * (j * ln(1 + k * reach / j) + k * reach / (3 * j**3)))


def corollary_5_3(m, critical_gain, H=H, B_W=B_W):
    """T, and the bounds of Theorem 5.2 and of Equation (11)."""
    error = 12 * H * sqrt(log_cover_at(m, critical_gain, B_W) / m)  # (10) has its square
    T = critical_gain(H, B_X**2 * B_W**2 / error**2)
    deviation = sqrt(T * ln(T * H / DELTA))
    return T, {"solved": 3 * H * error * (1 + deviation), "printed": 6 * H * error * deviation}


def check_corollary_5_3(result, critical_gain, **sizes):
    T, reached = corollary_5_3(result.m, critical_gain, **sizes)
    _, just_before = corollary_5_3(result.m - 1, critical_gain, **sizes)
    assert result.T == T
    assert reached[result.method] <= EPSILON < just_before[result.method]


def test_corollary_5_3_in_finite_dimension():
    result = solved("cor-5.3", epsilon=0.1, **taken_by("linear-qv", REFERENCE))
    check_corollary_5_3(result, in_dimension(10), H=20, B_W=20)


def test_exponential_decay():
    both = boundcalc.samples(
        "cor-5.3", method="solved,printed", decay="exponential", decay_rate=1, **DECAY
    )
    for result in both.values():
        check_corollary_5_3(result, critical_if_exponential)
    # On-policy, one trajectory serves every step. The corollary counts one for each of the 5.
    assert [result.trajectories // (result.m * result.T) for result in both.values()] == [1, 5]


def test_polynomial_decay():
    fast = solved("cor-5.3", decay="polynomial", decay_rate=4, **DECAY)
    check_corollary_5_3(fast, critical_if_polynomial)
    assert fast.choice == "certified"
    for rate in (1.8, 1.3):
        reason = solved("cor-5.3", decay="polynomial", decay_rate=rate, **DECAY).reason
        assert "no m up to 1e1000 brings" in reason
        assert "only if decay_rate > 2" in reason


@settings(max_examples=25)
@given(problems().filter(lambda problem: problem[0] in ROUTES))
def test_the_hilbert_space_route_is_never_worse(problem):
    model, epsilon, values = problem
    direct, route = (solved(name, epsilon=epsilon, **values) for name in (model, ROUTES[model]))
    assert route.trajectories <= direct.trajectories


def test_a_finite_set_in_place_of_d():
    flat = np.array([[1, 0, 0, 0], [0, 1, 0, 0], [0.6, 0.8, 0, 0]])
    in_the_plane, from_set = (
        solved("cor-5.5", **SMALL, **NORMS, **x) for x in ({"d": 2}, {"features": flat})
    )
    assert from_set.T == in_the_plane.T
    assert from_set.m == pytest.approx(in_the_plane.m, rel=0.02)


FOUR = {"d": D, **SMALL, **NORMS}
FACTORS = {"factors": 3, "values": 2, "parents": 2, "A": 2, "N": 100, **SMALL}
WITNESS = {"A": 2, "N": 100, "F": 10, "kappa": 0.5, **FOUR}


def linear_error(square):
    """Corollaries 5.5 and 5.7 have ε_gen² = square·H²·d̃_m(Φ)/m."""
    return lambda m: H * sqrt(square * log_cover_at(m, in_dimension(D)) / m)


def own_error(m):
    return H * sqrt(real(40) / m)  # as OWN gives it


def low_occupancy_error(N):
    """Corollary 5.8, for N hypotheses."""
    return lambda m: H * sqrt(8 * (1 + ln(N)) / m)


def witness_error(m):
    """Equation (16), times H (E18)."""
    spread = 2 * WITNESS["A"] * ln(2 * WITNESS["N"] * WITNESS["F"])
    return H * (sqrt(spread / m) + spread / (3 * m))


def factored_dimension():
    """The L of Section 6.2.2: a coordinate for each factor, action and setting of the parents."""
    return FACTORS["factors"] * FACTORS["A"] * FACTORS["values"] ** FACTORS["parents"]


def factored_norms():
    """B_X² and B_W², which the paper leaves open.

    For each factor and action, X has the distribution of the parents' values, divided by A. Its
    squares add up to at most 1/A². Each entry of W is an ℓ₁ distance of two distributions, so ≤ 2.
    """
    A = FACTORS["A"]
    return FACTORS["factors"] * A * (1 / real(A)) ** 2, factored_dimension() * 2**2


def factored_error(m):
    """The paper gives none. This is Lemma F.1 over both tails, as in the proof of Corollary 5.8.

    In Section 6.2.2 a discriminator has a sign for each coordinate and next value, and it adds up
    one sign for each factor. The discrepancy is a difference of two such sums.
    """
    discriminators = 2 ** (factored_dimension() * FACTORS["values"])
    B = 2 * FACTORS["factors"]
    return sqrt(2) * B * sqrt((1 + ln(2 * FACTORS["N"] * discriminators)) / m)


def theorem_5(error, T, conf):
    """The bound of Theorems 5.1 and 5.2."""
    return 3 * H * error * (1 + sqrt(T) * conf)


def theorem_6(xi, beta=1):
    """Lemma 5.2 at λ = ε_gen²/B_W² and γ_T ≤ T, with the radius over β and the root in ξ (E6)."""

    def bound(error, T, conf):
        return H * xi(sqrt((4 * error**2 + 4 * T * (error * conf / beta) ** 2) * (mp.e - 1)))

    return bound


@pytest.mark.parametrize(
    ("name", "values", "error", "bound", "rollouts"),
    [
        ("thm-5.1", OWN, own_error, theorem_5, H),
        ("thm-5.2", OWN, own_error, theorem_5, H),
        ("cor-5.5", FOUR, linear_error(400), theorem_5, 1),
        ("cor-5.7", FOUR, linear_error(256), theorem_5, 1),
        ("cor-5.8", {"N": 9, **FOUR}, low_occupancy_error(9), theorem_5, 1),
        ("thm-6.1", {"xi": "sqrt(x)", "beta": 0.5, **OWN}, own_error, theorem_6(sqrt, 0.5), H),
        (
            "thm-6.2",
            {"xi": "c*x", "c": 3, "beta": 2, **OWN},
            own_error,
            theorem_6(lambda x: 3 * x, 2),
            H,
        ),
        # The ξ of Lemma 6.1, of Lemma 6.2 and of Section 6.2.2.
        ("knr", {"sigma": 2, **OWN}, own_error, theorem_6(lambda x: H * sqrt(x) / 2), 1),
        ("witness-rank", WITNESS, witness_error, theorem_6(lambda x: x / WITNESS["kappa"]), H),
        ("factored", FACTORS, factored_error, theorem_6(lambda x: FACTORS["A"] * H * x), H),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_least_m(name, values, error, bound, rollouts):
    d, B_X_squared, B_W_squared = D, B_X**2, B_W**2
    if name == "factored":
        d = factored_dimension()
        B_X_squared, B_W_squared = factored_norms()

    def at(m):
        """T, R and the bound, with λ = ε_gen²/B_W² as in Theorem 5.2."""
        reach = B_X_squared * B_W_squared / error(m) ** 2
        T = H * critical_in_closed_form(d, reach) if name == "thm-5.1" else critical(H, d, reach)
        c = ln(T * H / DELTA)
        conf = c if name == "witness-rank" else sqrt(c)  # Equation (17) has no root
        return T, sqrt(T) * error(m) * conf, bound(error(m), T, conf)

    result = solved(name, **values)
    T, R, reached = at(result.m)
    assert reached <= EPSILON < at(result.m - 1)[2]
    assert (result.T, result.trajectories) == (T, result.m * T * rollouts)
    assert 0 <= real(result.R) / R - 1 < 1e-15


@pytest.mark.parametrize(("name", "constant"), [("cor-D.2", 8), ("cor-D.3", 4)])
def test_uniform_deviations(name, constant):
    m = 10**4
    logs = 2 * log_cover_at(m, in_dimension(D)) + 2 * ln(1 / DELTA)
    expected = constant / sqrt(m) + 2 * H * sqrt(logs / m)
    result = boundcalc.accuracy(name, m=m, delta=0.05, H=H, d=D, **NORMS)["solved"]
    assert 0 <= real(result.bound) / expected - 1 < 1e-12


def test_lemma_F_1_has_both_tails():
    """√2·B·√(ln(2/δ)/m) ≤ ε, where the paper has ln(1/δ) (E2)."""
    B = 3
    least = ceil(2 * B**2 * ln(2 / DELTA) / EPSILON**2)
    assert solved("lem-F.1", epsilon=0.1, delta=0.05, B=B).m == least


def lemma_D_1(d, radius, epsilon):
    size = (1 + 2 * radius / epsilon) ** d
    return {"size": size, "log_size": ln(size)}


def logarithm_of_lemma_D_1(**values):
    """A size of hundreds of thousands of digits is left out."""
    return {"log_size": lemma_D_1(**values)["log_size"]}


def lemma_F_3(d, B_X, lambda_, n):
    reach = B_X**2 / lambda_
    gamma = information_gain(n, d, reach)
    return {"gamma": gamma, "critical_gamma": critical_in_closed_form(d, reach)}


def theorem_C_1(d, epsilon, T, B_X, B_W):
    lambda_ = epsilon**2 / (8 * B_W**2)
    gamma = information_gain(T, d, B_X**2 / lambda_)
    error = epsilon * sqrt(mp.exp(gamma / T) - 1)
    return {"log_size": log_cover(T, epsilon, B_X, B_W), "error": error}


def corollary_D_1(**values):
    cover = theorem_C_1(**values)
    return {"log_size": cover["log_size"], "bellman_error": 2 * cover["error"]}


def lemma_5_2(eps_gen, conf, T, lambda_, d, H, B_X, B_W):
    deviation = eps_gen * conf  # what Lemmas 5.1 and 5.2 call ε_gen
    gamma = H * information_gain(T, d, B_X**2 / lambda_)  # Equation (5)
    square = (4 * lambda_ * B_W**2 + 4 * T * deviation**2) * (mp.exp(gamma / T) - 1)
    return {"deviation": deviation, "R": sqrt(T) * deviation, "suboptimality": H * sqrt(square)}


def lemma_5_2_at_1_over_m(eps_gen, m, delta, **values):
    """conf is a constant here, so δ has no effect."""
    assert eps_gen == "1/m"
    return lemma_5_2(1 / m, **values)


COVER = {"d": D, "epsilon": 0.5, "T": 50, **NORMS}
RUN = {"eps_gen": "1/m", "conf": 2, "m": 20, "T": 20, "lambda_": 0.04, "delta": 0.1}


@pytest.mark.parametrize(
    ("name", "values", "formulas"),
    [
        ("lem-D.1", {"d": 3, "radius": 2, "epsilon": 1}, lemma_D_1),
        ("lem-D.1", {"d": 10**6, "radius": 2, "epsilon": 1}, logarithm_of_lemma_D_1),
        ("lem-F.3", {"d": 2, "B_X": 3, "lambda_": 0.5, "n": 7}, lemma_F_3),
        ("thm-C.1", COVER, theorem_C_1),
        ("cor-D.1", COVER, corollary_D_1),
        ("lem-5.2", {"d": D, "H": H, **RUN, **NORMS}, lemma_5_2_at_1_over_m),
    ],
)
def test_values(name, values, formulas):
    exact = {key: x if isinstance(x, str) else real(str(x)) for key, x in values.items()}
    expected = formulas(**exact)
    upper = boundcalc.evaluate(name, **values).upper
    assert set(upper) == set(expected)
    assert all(0 <= real(upper[key]) / expected[key] - 1 < 1e-10 for key in expected)


def one_hot(d, largest, parts=1):
    """Features with a single 1 in each of their parts, and d weights of at most `largest`."""
    return {"d": d, "B_X": f"sqrt({parts})", "B_W": f"{largest}*sqrt({d})"}


@pytest.mark.parametrize(
    ("name", "natural", "model", "mapped"),
    [
        # A weight is a value Q(s, a).
        ("tabular", {"S": 8, "A": 2}, "bellman-complete", one_hot(8 * 2, H)),
        ("linear-mdp", {"d": 3, **NORMS}, "bellman-complete", {"d": 3, **NORMS}),
        # It is a value Q(z, a) or V(z), and the features of the two stand side by side.
        ("state-aggregation", {"Z": 3, "A": 2}, "linear-qv", one_hot(3 * 2 + 3, H, parts=2)),
        # It is the Bellman error at a latent state, and X is a distribution over those.
        ("block-mdp", {"S": 4, "A": 2, "N": 9}, "bellman-rank", one_hot(4, H + 1)),
        ("reactive-pomdp", {"S": 9, "A": 2, "N": 9}, "bellman-rank", one_hot(9, H + 1)),
        ("feature-selection", {"d": 3, "A": 2, "N": 9, **NORMS}, "bellman-rank", {"d": 3, **NORMS}),
    ],
)
def test_reductions(name, natural, model, mapped):
    mapped |= {"A": 2, "N": 9} if model == "bellman-rank" else {}
    ours, theirs = (
        boundcalc.samples(name, **natural, **SMALL),
        boundcalc.samples(model, **mapped, **SMALL),
    )
    assert ours.answered
    assert [r.trajectories for r in ours.values()] == [r.trajectories for r in theirs.values()]


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("samples lqr epsilon=0.1 d=3", 1, "it gives no generalisation error"),
        ("samples reactive-psr", 1, "gives no definition"),
        ("samples knr epsilon=0.1 d=3", 2, "the squared loss is unbounded"),
        ("samples lem-D.1 epsilon=1 d=1 radius=1", 2, "use `boundcalc evaluate`"),
        ("evaluate lem-F.1 B=1 delta=0.1", 2, "for samples and accuracy"),
        ("evaluate lem-D.1 d=1 radius=1", 2, "needs a value for epsilon"),
        ("show cor-5.3 decay=polynomial", 0, "decay_rate > 1"),
    ],
)
def test_what_is_left_open_is_said(cli, line, status, message):
    outcome = cli(line)
    assert outcome.status == status
    assert message in " ".join((outcome.out + outcome.err).split())


def test_the_witness_error_holds_where_equation_16_does_not():
    # One action, and a discriminator that is 0 or H with equal chances: the exact tail at m = 100.
    m, H, delta = 100, 20, 0.25
    values = {"A": 1, "N": 2, "F": 2, "kappa": 1, "d": 1, "H": H, "delta": delta, **NORMS}
    result = boundcalc.accuracy("witness-rank", m=m, **values)["solved"]
    eps_gen = real(result.R) / sqrt(result.T) / ln(result.T * H / delta)  # R = √T·ε_gen·conf
    repaired = eps_gen * ln(1 / delta)  # Equation (17)

    def tail(error):
        """With k values of H, the mean is H·|k − m/2|/m from its expectation."""
        too_far = [k for k in range(m + 1) if H * abs(k - m / 2) > m * error]
        return sum(mp.binomial(m, k) for k in too_far) / 2**m

    assert tail(repaired) < delta < tail(repaired / H)
