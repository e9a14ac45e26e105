"""From files to links, and what the command makes of them."""

import json
import re
from pathlib import Path

import pytest

import boundcalc
from boundcalc import InputError
from boundcalc.drafts import verdicts

SLIP, TRUE = r"(a + b)^2 = a^2 + ab + b^2", r"a + a = 2a"


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")


def claims(text, **options):
    return boundcalc.audit(tex=text, **options).claims


def test_each_link_has_its_file_line_and_label():
    write(
        "defs.sty", r"\newcommand{\sq}[1]{#1^2}\def\beq{\begin{equation}}\def\eeq{\end{equation}}"
    )
    write("main.tex", "\\usepackage{defs}\n\\begin{document}\n\\input{parts/one}\n\\beq 1<2 \\eeq\n"
          "\\end{document}\n\\[ 2 < 1 \\]")  # fmt: skip
    write(
        "parts/one.tex",
        r"""% \[ 3 < 1 \]
\begin{align}
  \sq{(a+b)} &= \sq a + 2ab + \sq b \label{eq:first} \\
  &\le 2\sq a
     + 2\sq b. \label{eq:second}
\end{align}
\iffalse \[ 4 < 1 \] \fi \begin{verbatim} \[ 5 < 1 \] \end{verbatim}""",
    )
    found = [(c.file, c.line, c.label, c.verdict) for c in boundcalc.audit("main.tex").claims]
    assert found == [
        ("parts/one.tex", 3, "eq:first", "proved"),
        ("parts/one.tex", 4, "eq:second", "proved"),
        ("main.tex", 4, None, "proved"),
    ]


@pytest.mark.parametrize(
    ("display", "links"),
    [
        (r"$$ a = b < c $$", ["a=b", "b<c"]),
        (r"\begin{eqnarray*} a &=& b \\[2pt] && + c \\ &<& d \end{eqnarray*}", ["a=b+c", "b+c<d"]),
        (r"\begin{multline} a + \\ b = c \\ + d \end{multline}", ["a+b=c+d"]),
        (r"\begin{gather} a = b \\ -c = d \end{gather}", ["a=b", "-c=d"]),
        (r"\begin{alignat}{2} a &= b &\quad c &= d \end{alignat}", ["a=b", "c=d"]),
        (r"\[ \begin{split} & a \\ ={}& b \\ <{}& c \end{split} \]", ["a=b", "b<c"]),
        (r"\begin{align} a &= b && \text{(since $x = y$)} \\ &< c \end{align}", ["a=b", "b<c"]),
        (r"\begin{align} a &= b \quad \text{as } x > 0 \\ &< c \end{align}", ["a=b", "b<c"]),
        (r"\begin{align} a &= b \intertext{and so} &< c \end{align}", ["a=b", "b<c"]),
        (r"\begin{align} a &= b & (\text{by Jensen}) \\ &< c \end{align}", ["a=b", "b<c"]),
        (r"\[ a \overset{(i)}{<} \underbrace{b}_{= 0} \tag{$x = y$} \]", ["a<{b}"]),
        (r"\[ a = b, \quad \forall t > 1 \]", ["a=b"]),
        (r"\[ \text{for all } t > 1, \quad a = b \]", ["a=b"]),
        (r"\[ a = b \quad \text{and} \quad c = d \]", ["a=b", "c=d"]),
        (r"\begin{align} a &= bb, \quad i = 1, \dots, n \\ &< 0 \end{align}", ["a=bb", "bb<0"]),
        (r"\begin{align} a &= b \\ &\quad - c < d \end{align}", ["a=b-c", "b-c<d"]),
        (r"\begin{align} a &= b & c &= d \\ &< e & &< f \end{align}", ["a=b", "b<e", "c=d", "d<f"]),
        (r"\begin{align} a &= b && < c \end{align}", ["a=b", "b<c"]),
        (r"\begin{align} a &= b \\ +c &= d \end{align}", ["a=b", "+c=d"]),
        (r"\[ a = b \qquad -c = d \]", ["a=b", "-c=d"]),
        (r"\[ x := a + b < c \]", ["a+b<c"]),
        (r"\[ P(a < b | c) = 1 \]", ["P(a<b|c)=1"]),
        (r"\[ ||x|| < |S||A| \]", [r"\|x\|<|S||A|"]),
        (r"\[ x \in S, \quad X \overset{d}{=} Y \]", []),
    ],
)
def test_a_display_is_cut_into_its_links(display, links):
    assert [link.claim.replace(" ", "") for link in claims(display)] == links


def test_a_link_has_the_label_of_the_number_that_a_reader_would_cite():
    rows = r"a &= b \\ &= c \notag \\ &= d \label{x} \\ &= e"
    labels = [link.label for link in claims(rf"\begin{{align}} {rows} \end{{align}}")]
    assert labels == [None, "x", "x", None]
    whole = claims(
        r"\begin{equation}\label{y}\begin{split} a &= b \\ &= c \end{split}\end{equation}"
    )
    assert [link.label for link in whole] == ["y", "y"]


def test_a_link_that_cannot_be_read_stops_no_other():
    found = claims(
        r"\begin{align} (a &= 1 \\ &= 2 - 1 \end{align} \[ x \approx y \] \[ {a = 1 \] \[ 1 < 2 \]"
    )
    assert [link.verdict for link in found] == ["skipped", "proved", "skipped", "skipped", "proved"]
    assert all(link.reason for link in found if link.verdict == "skipped")


def test_a_proof_uses_its_theorem_and_the_definitions():
    lemma = r"\begin{lemma}\label{l} Let $x \in [0, 1]$. Then $y \le 1$. \end{lemma}"
    links = r"\[ 2x^2 + z \le 2x + z \] \[ y + z \le 1 + z \] \[ 2u = 2x + 2 \]"
    other = r"\begin{lemma} Let $x > 5$. \end{lemma}"
    inside = claims(
        rf"$u := x + 1$ {lemma} {other} \begin{{proof}}[Of \ref{{l}}] {links} \end{{proof}}"
    )
    assert [link.verdict for link in inside] == ["proved", "open", "proved"]
    assert list(inside[0].assumes) == [r"$0 \le x$", r"$x \le 1$"]
    assert list(inside[2].assumes) == ["$u = x + 1$"]
    assert claims(lemma + links)[0].verdict == "open"


def test_a_definition_is_not_put_in_for_an_index():
    [link] = claims(r"Let $a = b$. \[ \sum_{a=1}^n ab = \sum_{a=1}^n a^2 \]")
    assert link.verdict != "proved"


def test_a_link_is_not_proved_from_itself():
    lemma = r"\begin{lemma} If $2f(a) - 2f(b) \ge 0$, then \[ 2f(a) \ge 2f(b) \] \end{lemma}"
    assert claims(lemma)[0].verdict == "open"


def test_what_is_said_nearby_excuses_a_link():
    link = r"\[ 3\sqrt{n} + 2 \le 4\sqrt{n} \]"
    assert claims(link)[0].verdict == "suspect"
    assert claims(rf"Since $n \ge 4$, {link}")[0].verdict == "open"
    assert claims(rf"For sufficiently large $n$, {link}")[0].verdict == "open"


def test_comments_give_conditions_to_the_end_of_their_environment():
    link = r"\[ x^2 + x \le 2x \]"
    proof = f"\\begin{{proof}}\n% boundcalc: given 0 <= x <= 1\n{link}\\end{{proof}}"
    text = f"% boundcalc: complete\n{proof}{link}"
    assert [each.verdict for each in claims(text)] == ["proved", "refuted"]
    assert claims(link, given=r"$x \in [0, 1]$")[0].verdict == "proved"
    assert (
        claims(r"\[ \hat\mu_1^2 \le 2\hat\mu_1 \]", given="0 < mu_hat_1 < 2")[0].verdict == "proved"
    )
    with pytest.raises(InputError, match="text:1: cannot read"):
        claims(f"% boundcalc: given x <\n{link}")
    with pytest.raises(InputError, match="text:1: cannot follow"):
        claims(f"% boundcalc: compleet\n{link}")


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (rf"\[ {TRUE} \] \[ f(x) \le g(x) \]", 0),
        (rf"\[ {SLIP} \]", 3),
        (rf"\[ {SLIP} \] \[ 2 < 1 \]", 1),
        (f"% boundcalc: accept\n\\[ {SLIP} \\]", 0),
        (f"% boundcalc: accept\n\\[ {TRUE} \\] \\[ {SLIP} \\]", 3),
        (f"\\[ {SLIP} \\] % boundcalc: accept, as it is meant\n", 0),
        (f"\\begin{{gather}}\n{SLIP} % boundcalc: accept\n\\\\\n{TRUE}\\end{{gather}}", 0),
        (f"\\begin{{gather}}\n{TRUE} \\\\ % boundcalc: accept\n{SLIP}\\end{{gather}}", 3),
    ],
)
def test_the_exit_status(text, status, cli):
    write("main.tex", text)
    assert cli("audit main.tex").status == status


def test_the_worst_comes_first_and_the_counts_last(cli):
    write(
        "main.tex", f"\\[ {TRUE} \\label{{a}} \\]\n\\[ {SLIP} \\]\n\\[ 2 < 1 \\]\n\\input{{gone}}"
    )
    out = cli("audit main.tex").out
    assert re.findall(r"^main.tex:(\d): (\w+)", out, re.M) == [
        ("3", "refuted"),
        ("2", "suspect"),
        ("4", "gone"),
    ]
    assert "3 links: 1 proved, 0 open, 0 skipped, 1 suspect, 1 refuted." in out
    [only] = json.loads(cli("audit main.tex --label a --json").out)["claims"]
    assert only.keys() >= {"file", "line", "label", "claim", "verdict", "assumes", "reason"}
    assert (only["line"], only["verdict"]) == (1, "proved")
    assert cli("audit main.tex --label b").status == 2


def test_no_file_outside_the_folder_is_read_unless_asked(tmp_path):
    (tmp_path / "outside.tex").write_text(r"\[ 2 < 1 \]")
    Path("linked.tex").symlink_to(tmp_path / "outside.tex")
    write("main.tex", rf"\input{{../outside}} \input{{linked}} \input{{{tmp_path}/outside.tex}}")
    result = boundcalc.audit("main.tex")
    assert (len(result.claims), len(result.unread)) == (0, 3)
    assert len(boundcalc.audit("main.tex", root="..").claims) == 3
    assert not claims(r"\input{linked} \input{main}")


def test_an_input_that_never_ends_is_refused():
    write("main.tex", "\\input{other}")
    write("other.tex", "\n\\input main ")
    with pytest.raises(InputError, match=r"other\.tex:2: main is input without end"):
        boundcalc.audit("main.tex")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "latin-1"])
def test_a_file_is_read_as_it_was_saved(encoding):
    Path("main.tex").write_bytes(f"Hölder\r\n\\[ {TRUE} % ü\r\n\\]".encode(encoding))
    assert [(c.line, c.verdict) for c in boundcalc.audit("main.tex").claims] == [(2, "proved")]


def test_a_second_run_checks_only_what_changed(monkeypatch):
    seen, examined = [], verdicts.examined
    monkeypatch.setattr(verdicts, "examined", lambda link: seen.append(link.text) or examined(link))
    write("main.tex", rf"\[ {TRUE} \] \input{{more}}")
    first = boundcalc.audit("main.tex")
    assert boundcalc.audit("main.tex") == first
    write("more.tex", r"\[ 2 < 1 \]")
    assert boundcalc.audit("main.tex").is_refuted
    write("more.tex", r"\[ 1 < 2 \]")
    assert boundcalc.audit("main.tex").passed
    assert seen == [TRUE, "2 < 1", "1 < 2"]


def test_the_page_stands_alone_and_keeps_text_as_text(cli):
    write(
        "main.tex", rf"\[ {SLIP} \label{{<b>}} \] \[ x < \text{{<script> a</script>}} + \frac12 \]"
    )
    assert cli("audit main.tex -o report.html").status == 3
    page = Path("report.html").read_text(encoding="utf-8")
    assert "<msup><mi>a</mi><mrow><mn>2</mn></mrow></msup>" in page
    assert not re.search(r"<script|<b>|src=|https?:", page)
    assert cli("audit main.tex -o main.tex").status == 2


@pytest.mark.parametrize(
    "hard",
    [
        r"\log" * 300 + " x y = 1",
        "a/b(" * 35 + "c" + " + 1)" * 35 + " = 1",
        "(" * 500 + "x = 1",
        "|" * 501 + "x = 1",
        "9^{9^{9^9}} = 2",
        "(a + b + c + d)^6" * 9 + " = f((a + b + c + d)^6 (p + q + r)^6)",
        r"\sum_{i=1}^n" * 200 + " x_i = x_1",
        r"\frac{}{} = x^{} + \sqrt{} + \hat{} + \|\| + \langle\rangle",
    ],
)
def test_a_hard_link_costs_no_other(hard):
    found = claims(rf"$ unclosed \iffalse \begin{{equation}} {hard} \end{{equation}} \[ 1 < 2 \]")
    assert found[-1].verdict == "proved"
    assert found[:-1]
    assert not any(verdicts.INTERNAL_FAULT in link.reason for link in found)
