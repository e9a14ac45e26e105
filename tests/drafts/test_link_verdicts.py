"""Links whose truth is known from textbooks, and true lines that must not be taken for slips."""

import pytest

import boundcalc

TRUE = r"""
(a + b)^2 = a^2 + 2ab + b^2
2(R_S(\mathcal{F}) + \epsilon) + \epsilon = 2R_S(\mathcal{F}) + 3\epsilon
V_h^k(s) - V_h^*(s) = (V_h^k(s) - Q_h^k(s, a)) + (Q_h^k(s, a) - V_h^*(s))
2H\sqrt{K} + 3H \le 5H\sqrt{K}
\sqrt{a} + \sqrt{b} \le \sqrt{2(a + b)}
\sum_{k=1}^K \frac{1}{\sqrt{k}} \le 2\sqrt{K}
\sum_{i=1}^n (2x_i + c) = nc + 2\sum_{j=1}^n x_j
\sum_{t=1}^T (x_t - x_{t+1}) = x_1 - x_{T+1}
\sum_{k=1}^K \sum_{h=1}^H 2 b_h^k = 2\sum_{h=1}^H \sum_{k=1}^K b_h^k
\sum_i 2 a_i b_i \le \sum_i a_i^2 + \sum_i b_i^2
\mathbb{E}[(X - \mathbb{E}[X])^2] = \mathbb{E}[X^2] - (\mathbb{E}[X])^2
\mathbb{E}\left[\frac{1}{n}\sum_{i=1}^n Z_i\right] = \frac{1}{n}\sum_{i=1}^n \mathbb{E}[Z_i]
\|x - \eta g\|^2 = \|x\|^2 - 2\eta \langle g, x \rangle + \eta^2 \|g\|^2
(x + y)^\top A (x + y) = x^\top A x + x^\top A y + y^\top A x + y^\top A y
\|a - c\| \le \|a - b\| + \|b - c\|
\langle u, v \rangle \le \frac{1}{2}\|u\|_2^2 + \frac{1}{2}\|v\|_2^2
\sup_{f \in F} \frac{2}{n} g(f) = \frac{2}{n} \sup_{h \in F} g(h)
\sum_{k=1}^K \sqrt{b_k(s_k)} \le \sqrt{K \sum_{j=1}^K b_j(s_j)}
\left(\sum_{i=1}^n a_i b_i\right)^2 \le \left(\sum_{i=1}^n a_i^2\right) \sum_{i=1}^n b_i^2
\sum_{s \in \mathcal{S}} \frac{\delta}{|\mathcal{S}|} = \delta
2\|\phi_h\|_{\Lambda_h^{-1}} = 2\sqrt{\phi_h^\top \Lambda_h^{-1} \phi_h}
H \cdot \mathbb{P}(E) \le H
(1 - \eta)^t \le \exp(-\eta t)
2\exp\left(-\frac{2n^2\epsilon^2}{n}\right) = 2\exp(-2n\epsilon^2)
\sqrt{H^3 SAK} + H \lesssim \sqrt{H^3 SAK}
\sum_{i \le n} \frac{x_i}{n} = \frac{1}{n} \sum_{j \le n} x_j
\sum_{i<j} 2 x_i x_j = 2 \sum_{i<j} x_j x_i
\mathbb{E}(X^2) - \mathbb{E}(X)^2 = \mathbb{E}[(X - \mathbb{E}X)^2]
L + O(1/n) + O(1/\sqrt{n}) = L + O(1/\sqrt{n})
"""
# Each is false in general, or true only under a reading that nothing here justifies.
NEVER_PROVED = r"""
\mathbb{E}[XY] = \mathbb{E}[X]\,\mathbb{E}[Y]
X \le \mathbb{E}[X] + \epsilon
G - \mathbb{E}[G] = 0
X \, \mathbb{E}[X] \ge 0
\mathbb{E}[X \mid Y] = \mathbb{E}[X]
V_h^{k+1} V_h^{k-1} = (V_h^k)^2
2x^{(k)} = x^k + x^k
f(x + y) = f(x) + f(y)
\sum_{i=1}^n a_i b_i = \left(\sum_{i=1}^n a_i\right) \sum_{i=1}^n b_i
\sum_{i=1}^n x_i = \sum_{i=1}^m x_i
\sum_{s} P(s' \mid s) = \sum_{u} P(u' \mid u)
\sup_x (f(x) + g(x)) = \sup_x f(x) + \sup_x g(x)
\sup_x (-f(x)) = -\sup_x f(x)
\sup_x f(x) + \sup_x g(x) \le \sup_x (f(x) + g(x))
\|a + b\|_1^2 = \|a\|_1^2 + 2\langle a, b \rangle + \|b\|_1^2
\langle u, v \rangle \le \|u\|_\infty \|v\|_\infty
x^\top A y = y^\top A x
X^\top Y = Y^\top X
u v^\top = v u^\top
O(n) - O(n) = 0
\mathbb{P}_h(V - W) \le 1
|x + y| = |x| + |y|
\sqrt{x^2} + y = x + y
\nabla (f + g) \cdot 2 = \nabla (2f) \cdot g
a \pm b + c = c + b \pm a
\mathbb{E}_P[X] = \mathbb{E}_Q[X]
\mathbb{E}_\pi[r] \le \mathbb{E}_{\pi'}[r] + 1
\mathbb{E}_{x \sim P}[f(x, y)] = \mathbb{E}_{y \sim P}[f(x, y)]
\sum_s f(s) = \sum_a f(a)
\max_s f(s) \le \max_a f(a)
\int_0^x f(x) dx = \int_0^y f(y) dy
\|2x\|_0 = 2\|x\|_0
\|x + y\|_{1/2} \le \|x\|_{1/2} + \|y\|_{1/2}
\pi \ge 1/2
A_{ij} + A_{ji} = 2A_{ij}
x_{1j} - x_j = 0
x_{i1} - x_i = 0
\sum_{i=1}^n \sum_{j=1}^n A_{ij} x_i = \sum_{i=1}^n \sum_{j=1}^n A_{ji} x_i
\sum_{i<j} a_j \sum_{i<j} b_j = \sum_{i<j} a_j b_j \sum_{i<j} 1
\sum_{i \ne j} x_i x_j = x_j \sum_{i \ne j} x_i
\sum_{i < j \le n} x_i x_j = x_i \sum_{i < j \le n} x_j
\mathbb{E}(X^2) - \mathbb{E}(X)^2 = 0
\mathbb{E}[X + 1; A] = \mathbb{E}[X; A] + 1
\theta^2 + \theta^1 \ge \theta^1
\infty - \infty = 0
\operatorname{vol} 2K = 2 \operatorname{vol} K
log 2x = 2 log x
\lambda_{\min}(A + B) \ge \lambda_{\min}(A - B)
\mathbb{E}^1[X] = \mathbb{E}[X]
\int x y \, dx \, dy = x \int y \, dx \, dy
"""
# Each is true under a hypothesis that a paper would state in words, or not at all.
NO_WOLVES = r"""
(1 + \eta)^2 \le 1 + 3\eta
\frac{1}{1 - \eta} \le 1 + 2\eta
\frac{1}{n - 1} \le \frac{2}{n}
\log(2n) \le 2\log n
H^2\sqrt{K} + H^3 \le 2H^2\sqrt{K}
\gamma^H \le \frac{1}{2}
\delta \le \frac{1}{2}
n \ge 2
x^2 \le x
\eta \|\nabla f(x) - \nabla f(y)\| \le \eta \beta \|x - y\|
\|a + b\|^2 \le \|a\|^2 + \|b\|^2
\mathbb{E}[(X + Y)^2] = \mathbb{E}[X^2] + \mathbb{E}[Y^2]
(\mathbb{E}[X])^2 \le \mathbb{E}[X^2]
f(x_{t+1}) \le f(x_t) - \frac{\eta}{2}\|\nabla f(x_t)\|^2
O(n) + O(n) = O(n)
H^2 \sqrt{K} + H^3 \lesssim H^2 \sqrt{K}
\sum_{t=1}^T \frac{1}{t^2} + 1 \le 1 + \sum_{t=1}^\infty \frac{1}{t^2}
\sum_{i=1}^n p_i^2 \le \sum_{i=1}^n p_i
V - S\frac{\gamma}{1 - \gamma} \ge V - \frac{\gamma}{1 - \gamma}
\log 8 = 3
\log 100 = 2
\pi \le 1/2
\pi (1 - \pi) \ge 0
5,500 \le 10,000
2 \cdot 3 = 2 \hspace{1pt} (1 + 2)
\langle v, Mv \rangle \ge 0
a^2 - b^2 \ge 0
f(x) + \|u\|^2 - \|v\|^2 \ge f(x)
\|x\|^4 - \epsilon \ge (1 - \epsilon)^2 - \epsilon
\mathbb{E}[(Z - (a + b)/2)^2] \le ((b - a)/2)^2
2Cn + n \le Cn
\frac{1}{3} = 0.33
1 + 1 = 0 \pmod 2
2x = x \implies x = 0
(2 - a)^2 + (1 - a) \le 5 - 4a
\frac{1}{1 - p} \le 1 + 2p
(I - \gamma P)(I + \gamma P) = I - \gamma^2 P^2
2^n \ge 2n
n^2 + 2 \ge 3n
1/3 = 0.\overline{3}
2:4 = 1:2
1 \le 2 \wedge 0 \le 3
1 = 2 \text{ or } 1 = 1
1 + 1 = 0 \quad (\text{mod } 2)
1 + 1 = 0 \quad \text{in } \mathbb{F}_2
1/4 = 25 \text{ per cent}
2 \overset{?}{<} 1
\begin{aligned} &1 + 1 = 2 \\ &-1 - 1 = -2 \end{aligned}
\mathrm{arg}\,\min_x 2f(x) = \mathrm{arg}\,\min_x f(x)
arg\min_x 2f(x) = arg\min_x f(x)
\operatorname{span} 2x = \operatorname{span} x
N(\epsilon/2) \ge N(2\epsilon)
\frac{1}{3} = .333
\log 2 = 0.301
2 < 1 \rightarrow 3 < 2
\begin{multlined} 2 \cdot 3 = 2 + 2 \\ + 2 \le 7 \end{multlined}
\begin{multlined} 2 \cdot 3 = 4 + 4 \\ - 2 \le 7 \end{multlined}
2 \cdot 3 = 4 + 4 \quad - 2 \le 7
e^\top e = 4
[2.5] = 2
[2.5 + 1] = 3
2[5/2] + 1 = 5
\{5/2\} = 1/2
"""
SLIPS = [
    (r"(\lambda c)^2 = \lambda^2 (|c|)", None),
    (r"(a + b)^2 = a^2 + ab + b^2", r"(a + b)^2 = a^2 + 2ab + b^2"),
    (r"2H\sqrt{K} + 3H \le 3H\sqrt{K}", None),
    (
        r"\sum_{k=1}^K \frac{1}{\sqrt{k}} \le \sqrt{K}",
        r"\sum_{k=1}^K \frac{1}{\sqrt{k}} \le 2\sqrt{K}",
    ),
    (r"\|x - y\|^2 = \|x\|^2 + 2\langle x, y \rangle + \|y\|^2", None),
    (r"\|x - \eta g\|^2 = \|x\|^2 - 2\eta \langle g, x \rangle + \eta \|g\|^2", None),
    (r"\|a - b\| \le \|a\| - \|b\|", r"\|a - b\| \le \|a\| + \|b\|"),
    (r"\sum_i (a_i + b_i)^2 \le \sum_i a_i^2 + \sum_i b_i^2", None),
    (r"2\sum_{k=1}^K \sqrt{b_k} \le \sqrt{K \sum_{k=1}^K b_k}", None),
    (r"f(x) + \eta \|g\|^2 \le f(x)", None),
    (r"2\langle u, v \rangle \le \|u\|_2 \|v\|_2", None),
    (r"\eta T + \frac{1}{\eta} \ge 3\sqrt{T}", r"\eta T + \frac{1}{\eta } \ge 2\sqrt {T}"),
    (r"H^2 \cdot H\sqrt{K} \lesssim H^2 \sqrt{K}", None),
]


def checked(latex, **options):
    return boundcalc.audit(tex=rf"\[ {latex} \]", **options).claims[0]


def lines(text):
    return text.strip().splitlines()


@pytest.mark.parametrize("latex", lines(TRUE))
def test_a_true_link_is_proved(latex):
    link = checked(latex)
    assert (link.verdict, bool(link.proof)) == ("proved", True), link.reason


@pytest.mark.parametrize("latex", lines(NEVER_PROVED))
def test_what_is_not_known_proves_nothing(latex):
    assert checked(latex).verdict in ("open", "suspect")


@pytest.mark.parametrize("latex", lines(NO_WOLVES))
def test_a_line_that_rests_on_a_hypothesis_is_not_flagged(latex):
    links = boundcalc.audit(tex=rf"\[ {latex} \]").claims
    assert {link.verdict for link in links} in ({"open"}, {"proved"}, {"open", "proved"})


@pytest.mark.parametrize(("latex", "repair"), SLIPS)
def test_a_slip_is_suspect_and_its_repair_is_proved(latex, repair):
    link = checked(latex)
    assert link.verdict == "suspect"
    assert checked(link.repair).verdict == "proved"
    assert repair is None or link.repair.replace(" ", "") == repair.replace(" ", "")


def test_a_counterexample_is_one():
    link = checked(r"(a + b)^2 \le a^2 + b^2")
    a, b = (eval(link.counterexample[name]) for name in "ab")
    assert (a + b) ** 2 > a**2 + b**2


@pytest.mark.parametrize(
    ("latex", "assumes"),
    [
        (r"H + 1 \le 2H", [r"$H \ge 1$"]),
        (r"\delta^2 + x \le \delta + x", [r"$\delta > 0$", r"$\delta < 1$"]),
        (r"H + H = 2H", []),
        (r"\log 4 = 2\log 2", []),
        (r"AB + 1 = 1 + BA", ["the factors of each product are numbers, or commute"]),
    ],
)
def test_a_proof_lists_just_the_conventions_that_it_needs(latex, assumes):
    assert list(checked(latex).assumes) == assumes


def test_a_link_is_refuted_only_without_variables():
    assert checked(r"2^{10} \le 1000").verdict == "refuted"
    assert checked(r"e^{2} \le 7").verdict == "refuted"
    assert checked(r"x^2 + 1 \le 3x").verdict != "refuted"


@pytest.mark.parametrize(
    ("latex", "needed"),
    [
        (r"\mathbb{E}[\sum_{t=1}^\tau X_t] = \sum_{t=1}^\tau \mathbb{E}[X_t]", r"\tau$ is not ran"),
        (r"\sum_i a_i = \sum_j a_j", "run over the same set"),
        (r"\int f(x) g(x) d\mu = f(x) \int g(x) d\mu", "is constant"),
        (r"\langle A, B \rangle \le \|A\|_2 \|B\|_2", "spectral"),
        (r"\langle A - C, B - C \rangle \le \|A - C\|_2 \|B - C\|_2", "spectral"),
        (r"\|x + y\|_p \le \|x\|_p + \|y\|_p", "is a norm"),
        (r"2[n/2] = n", "floor"),
        (r"|A + B| \le |A| + |B|", "absolute value"),
        (r"\log(1 + x) \le x", "natural"),
        (r"\beta^T \beta = \beta \beta^T", r"\beta^T$ is a power"),
        (r"f^2(x) + 1 \ge 1", "is a square"),
        (r"\sum_{i=1}^{n/2} 2 = n", "is a whole number"),
        (r"\sum_{t=1}^\infty (a_t - b_t) = \sum_{t=1}^\infty a_t - \sum_{t=1}^\infty b_t", "conv"),
        (r"L D = D L", "commute"),
        (r"\epsilon + \varepsilon = 2\epsilon", "are the same"),
        (r"x + o(1) - o(1) = x", "written alike"),
        (r"\mathrm{poly}(n) - \mathrm{poly}(n) = 0", "written alike"),
    ],
)
def test_a_proof_lists_what_the_link_is_false_without(latex, needed):
    link = checked(latex)
    assert link.verdict == "proved"
    assert any(needed in sentence for sentence in link.assumes)
