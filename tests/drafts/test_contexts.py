"""What the text around a link says of it. Each case is set beside one that lacks those words."""

import pytest

import boundcalc

FROM_FOUR = r"3\sqrt{n} + 2 \le 4\sqrt{n}"  # true just if n >= 4
UP_TO_ONE = r"\[ 2x + z \le 2 + z \]"
FILLER = "$a$ " * 50
COMPLETE = "% boundcalc: complete\n"


def verdicts(text):
    return [link.verdict for link in boundcalc.audit(tex=text).claims]


@pytest.mark.parametrize(
    "text",
    [
        r"\[ LINK \quad \text{for $n \ge 4$} \]",
        r"\[ LINK \tag{as $n \ge 4$} \]",
        r"\[ LINK \quad (n \ge 4) \]",
        r"\begin{align} LINK && (\text{since } n \ge 4) \end{align}",
        r"\[ 3\sqrt{n} + 2 \overset{n \ge 4}{\le} 4\sqrt{n} \]",
        rf"Throughout, $n \ge 4$. {FILLER} \section{{Proofs}} \[ LINK \]",
        r"\begin{assumption} $n \ge 4$. \end{assumption} \begin{proof} \[ LINK \] \end{proof}",
        r"For $n \in \{4, 5, \dots\}$, \[ LINK \]",
        r"As $n \to \infty$, \[ LINK \]",
        r"\begin{proof} Large $n$: \begin{itemize} \item \begin{itemize} \item \[ LINK \]",
        r"Choose $n$ so that \[ LINK \]",
        r"Assume that, for all $k$, \[ LINK \]",
        r"Assume that \[ 0 \le LINK \]",
        r"\begin{definition} Call $n$ good where \[ LINK \] \end{definition}",
        r"\[ \exists n: LINK \]",
        r"\begin{align} \min\ & n \\ \text{s.t.}\ & n \ge 0 \\ & LINK \end{align}",
        r"Hence \[ LINK, \] a contradiction.",
    ],
)
def test_the_text_excuses_a_link(text):
    assert verdicts(rf"\[ {FROM_FOUR} \]") == ["suspect"]
    assert verdicts(text.replace("LINK", FROM_FOUR))[-1] == "open"


@pytest.mark.parametrize(
    ("definition", "link", "of_the_constant"),
    [
        ("e = 3", "e^2 = 9", "refuted"),
        ("e = 3", "e^2 + 1 < 9", "proved"),
        ("e = 3", "2e = 6", "refuted"),
        ("e = y - z", "e + 1 < 3.9", "proved"),
        (r"e \in [0, 1]", "e^2 + 1 > 8", "proved"),
        ("e > 5", "e^2 + 1 < 9", "proved"),
        (r"\pi = 1/2", r"2\pi > 6", "proved"),
    ],
)
def test_a_defined_letter_is_not_the_constant(definition, link, of_the_constant):
    assert verdicts(rf"\[ {link} \]") == [of_the_constant]
    assert verdicts(rf"Let ${definition}$. Then \[ {link} \]") == ["open"]


def test_a_display_may_define_e():
    assert verdicts(r"Define \[ e = 3. \] So \[ e > 0 \] and \[ e^2 + 1 < 9 \]") == ["open"] * 3
    assert verdicts(r"\[ e = 2.9 \]") == ["refuted"]


def test_what_another_proof_says_excuses_nothing():
    text = rf"\begin{{proof}} Let $n \ge 4$. \end{{proof}} \[ {FROM_FOUR} \]"
    assert verdicts(text) == ["suspect"]


@pytest.mark.parametrize(
    ("words", "link"),
    [
        (r"Let $x_i \in \{0, 1\}$.", r"(x_j + y)^2 = x_j + 2x_j y + y^2"),
        (r"Let $f\colon X \to [0, 1]$.", r"f(x)^2 + f(x) \le 2f(x)"),
        (r"Let $a_j \in [0, 1]$.", r"\sum_{i=1}^n 2a_i^2 \le 2\sum_{i=1}^n a_i"),
        ("Constants may change from line to line.", r"2Cn \le Cn"),
        (COMPLETE + "% boundcalc: given $a_i \\ge 0$\n", r"a_1 + a_2 \ge a_1 - a_2"),
    ],
)
def test_what_is_said_of_a_letter_is_said_of_each_index(words, link):
    assert verdicts(rf"{COMPLETE * (COMPLETE in words)} \[ {link} \]")[0] in ("suspect", "refuted")
    assert verdicts(rf"{words} \[ {link} \]") == ["open"]


def test_a_slip_is_not_hidden_by_a_set_on_which_it_fails():
    text = r"Let $x_i \in \{0, 1\}$. \[ (x_j + y)^2 = x_j^2 + 3x_j y + y^2 \]"
    assert verdicts(text) == ["suspect"]


@pytest.mark.parametrize(
    "text",
    [
        r"\[ x^2 \le x \quad \text{for $0 \le x \le 1$} \]",
        r"\[ x^2 \le x \quad \forall x \in \{0, 1\} \]",
        r"\[ x^2 \ge x \quad \forall x \in \mathbb{N} \]",
        r"\[ x + 1 \ge 1 \quad \forall x \in \mathbb{R}_+ \]",
        r"\[ x^2 \le x \implies x \le 1 \]",
        r"Suppose that \[ x^2 \le x \]",
        r"\[ f(x) = x^2 \]",
        r"\[ Ix = x \]",
    ],
)
def test_complete_hypotheses_include_those_of_the_display(text):
    assert verdicts(COMPLETE + r"\[ x^2 \le x \quad \forall x \in \mathbb{R} \]") == ["refuted"]
    assert "refuted" not in verdicts(COMPLETE + text)


@pytest.mark.parametrize(
    ("proof", "verdict"),
    [
        (r"\begin{proof}", "proved"),
        (r"\begin{proof}[Sketch]", "proved"),
        (r"\begin{proof}[Proof of Lemma 1]", "open"),
        (r"\begin{proof} [Proof of Lemma \ref{one}]", "open"),
        (r"\begin{proofof}{one}", "open"),
        (r"\begin{proofof}{two}", "proved"),
        (r"\section{Proof of Lemma \ref{one}} \begin{proof}", "open"),
        (r"\section{More} \section{Proof of Lemma \ref{two}}", "proved"),
        (r"\section{Appendix} \begin{proof}", "open"),
    ],
)
def test_a_proof_has_the_hypotheses_of_its_own_theorem_only(proof, verdict):
    one = r"\begin{lemma}\label{one} Let $x$ be real. \end{lemma}"
    two = r"\begin{lemma}\label{two} Let $x \le 1$. \end{lemma}"
    assert verdicts(one + two + proof + UP_TO_ONE) == [verdict]


@pytest.mark.parametrize(
    ("statement", "verdict"),
    [
        (r"Let $y > 0$, $x \le 1$ and $n > 1$.", "proved"),
        (r"For every $n$ and $x \le 1$, it is so.", "proved"),
        (r"For every $n$, $x \le 1$.", "open"),
        (r"With probability $1 - \delta$, $x \le 1$.", "open"),
        (r"Let $n$ be odd. The root is $x \le 1$.", "open"),
        (r"Let \[ x = \min(y, 1). \]", "proved"),
        (r"We have \[ x = \min(y, 1). \]", "open"),
    ],
)
def test_a_conclusion_is_no_hypothesis_of_its_own_proof(statement, verdict):
    text = rf"\begin{{lemma}} {statement} \end{{lemma}} \begin{{proof}} {UP_TO_ONE} \end{{proof}}"
    assert verdicts(text)[-1] == verdict


def test_a_side_condition_is_of_its_own_line():
    rows = r"2x + z &\le 2 + z && \text{if } x \le 1 \\ 3x + z &\le 3 + z && \text{otherwise}"
    assert verdicts(rf"\begin{{align}} {rows} \end{{align}}") == ["proved", "open"]
    assert verdicts(r"\[ 2x + z \le 2 + z \quad \text{unless } x \le 1 \]") == ["open"]


def test_a_definition_ends_with_its_proof_or_with_a_new_meaning():
    defined, link = r"Let $u := 2x$.", rf"\section{{B}} {FILLER} \[ u + x = 3x \]"
    nested = rf"\begin{{proof}} \begin{{itemize}} \item {defined} \end{{itemize}} \end{{proof}}"
    assert verdicts(defined + link) == ["proved"]
    assert verdicts(nested + link) == verdicts(rf"{defined} Let $u$ be real. {link}") == ["open"]


@pytest.mark.parametrize(
    ("condition", "link", "without"),
    [
        (r"t \in [0, 1]", r"t^2 + 1 \ge t + 1", "proved"),
        (r"\delta > 1", r"\delta^2 + 1 \le \delta + 1", "proved"),
        (r"\lambda < 0", r"\|\lambda x\| = \lambda \|x\|", "proved"),
        (r"\lambda < 0", r"\|\lambda x\| = -\lambda \|x\|", "suspect"),
        (r"\pi \in [0, 1]", r"\pi^2 \le \pi", "refuted"),
    ],
)
def test_the_text_overrules_a_convention(condition, link, without):
    assert verdicts(rf"\[ {link} \]") == [without]
    assert verdicts(rf"Let ${condition}$. \[ {link} \]") == ["open"]
