import csv
import io
import re
from fractions import Fraction

import pytest

import boundcalc
from boundcalc.output.table_formats import TableData
from boundcalc.solving.swept_values import Listed
from tests import oracle

VALUES = "delta=0.05 d=10 H=20 B_X=1 B_W=20"
SOLVED = f"table linear-qv --method solved {VALUES}"
SAWTOOTH = {"delta": "0.05", "d": 2, "H": 64, "N": 10**11, "B_X": 1, "B_W": 1}
# Its least m is a/epsilon^2.
ROOT = '[symbols]\na = "a"\n[define]\nbound = "sqrt(a/m)"\ntrajectories = "m"\n'


@pytest.mark.parametrize(
    ("given", "is_integer", "expected"),
    [
        ("0.1, 1/20,0.1", False, ["0.1", "1/20"]),
        ("max(a, b),2", False, ["max(a, b)", "2"]),
        ("0.01..1:5", False, ["0.01", "0.0316", "0.1", "0.316", "1"]),
        ("1..0.01:3,5", False, ["1", "0.1", "0.01", "5"]),
        ("0..1:5:linear", False, ["0", "0.25", "0.5", "0.75", "1"]),
        ("2..6", True, ["2", "3", "4", "5", "6"]),
        ("1..1000:7", True, ["1", "3", "10", "32", "100", "316", "1000"]),
        ("1..10^5000:3", True, ["1", "1e2500", "10^5000"]),
        ("../data/a.npz", False, ["../data/a.npz"]),
        ([0.1, Fraction(1, 3), 7], False, ["0.1", "1/3", "7"]),
    ],
)
def test_lists_and_ranges(given, is_integer, expected):
    assert Listed("x", given, is_integer, 5).items() == expected


@pytest.mark.parametrize("text", ["0.1..0.2:1000", "1..1.001:1000", "100..101:1000:linear"])
def test_a_dense_range_keeps_every_point_in_order(text):
    points = [Fraction(point) for point in Listed("x", text, False, 5).items()]
    assert len(points) == 1000
    assert points == sorted(points)


def test_every_cell_is_the_least_m_of_its_own_row(cli):
    line = "table linear-qv bellman-rank --method solved epsilon=0.1,1 d=2..40:3 N=1000,1e9 A=4"
    rows = cli(f"{line} delta=0.05 H=20 B_X=1 B_W=20 --json").json["rows"]
    assert len(rows) == 6 + 12  # linear-qv takes no N, so its rows are not repeated
    for row in rows:
        values = {key: int(row[key]) for key in ("d", "H", "N", "A", "B_X", "B_W") if row[key]}
        values["delta"], m = row["delta"], int(row["m"])
        T, _, bound = oracle.theorem_5_1(row["model"], m, values)
        below = oracle.theorem_5_1(row["model"], m - 1, values)[2]
        assert bound <= oracle.real(row["epsilon"]) < below
        assert int(row["T"]) == T


def test_an_m_of_over_nine_digits_is_rounded_up_except_in_the_data(cli, theorem):
    line = f"table {theorem(ROOT)} epsilon=1 a=528404785,528404785911"
    rows = [row.split() for row in cli(line).out.splitlines() if row.lstrip().startswith("528,")]
    assert [row[1:] for row in rows] == [["528,404,785", "5.29e8"], ["5.29e11", "5.29e11"]]
    assert cli(f"{line} --json").json["rows"][1]["m"] == "528404785911"
    assert ",528404785911,528404785911," in cli(f"{line} --format csv").out
    assert cli(f"{line} --full-m").out.count("528,404,785,911") == 2


@pytest.mark.parametrize("first", [False, True])
@pytest.mark.parametrize("epsilon", ["10", "1", "0.3", "0.07"])
def test_the_row_that_is_shown_holds_at_the_m_that_is_shown(epsilon, first):
    keys = dict(method="solved", epsilon=epsilon, first=first, **SAWTOOTH)
    last = boundcalc.table("finite-class", **keys).render("markdown").split("|\n")[2]
    m, T, R, total = (re.sub("<.*>|,", "", cell).strip() for cell in last.split("|")[2:])
    assert len(m) <= len("1.23456789e20")
    true_T, true_R, bound = oracle.theorem_5_1("finite-class", int(Fraction(m)), SAWTOOTH)
    assert bound <= oracle.real(epsilon)
    assert (true_T, True) == (int(T), true_R <= oracle.real(R))
    assert Fraction(m) * 64 * true_T <= Fraction(total)


def test_a_closed_form_is_rechecked_if_it_has_a_bound_and_else_says_so(cli, theorem):
    row = cli(f"table linear-qv epsilon=0.1 {VALUES} --method printed --columns m,T").out.split()
    m, T = int(Fraction(row[-2])), int(row[-1].replace(",", ""))
    assert "e26" in row[-2]
    assert oracle.theorem_5_1("linear-qv", m, oracle.REFERENCE, T)[2] <= 0.1
    path = theorem('define.m = "1234567891234/epsilon"')
    assert "1.24e12 [a]" in cli(f"table {path} epsilon=1").out


def test_an_m_within_a_budget_is_rounded_down(cli, theorem):
    out = cli(f"table {theorem(ROOT)} trajectories=528404785911 a=1 --columns m").out
    assert re.search(r" 5\.28\d*e11", out)


def test_the_formula_in_a_note_is_typeset(theorem):
    start = 'requires = ["a <= max(2, sqrt(b))/3"]\nsymbols = { a = "", b = "" }\n'
    path = theorem(start + 'define.bound = "a/m"')
    table = boundcalc.table(path, epsilon=1, a=[0.5, 9], b=1)
    assert r"$a \le \frac{\max\left(2, \sqrt{b}\right)}{3}$" in table.render("latex")
    assert "a ≤ max(2, sqrt(b))/3" in " ".join(str(table).split())


def test_a_rounded_m_is_raised_past_the_sawtooth():
    # The least m is 36,763,898,652,930, and 3.68e13 fails.
    table = boundcalc.table("finite-class", method="solved", round_m=True, epsilon=10, **SAWTOOTH)
    (row,) = TableData.of(table).rows
    candidates = (k * 10**11 for k in range(368, 400))
    m = next(m for m in candidates if oracle.theorem_5_1("finite-class", m, SAWTOOTH)[2] <= 10)
    T, R, _ = oracle.theorem_5_1("finite-class", m, SAWTOOTH)
    assert m > 368 * 10**11
    assert (int(row["m"]), int(row["T"]), int(row["trajectories"])) == (m, T, m * 64 * T)
    assert 0 <= oracle.real(row["R"]) - R < 1e-12


def test_rounding_keeps_the_free_parameters_and_leaves_a_closed_form_alone(cli):
    line = f"table linear-qv epsilon=0.1 {VALUES} --columns m,T,lambda,eta,bound --json"
    exact, short = (cli(line + flag).json for flag in ("", " --round-m"))
    before, after = exact["rows"][0], short["rows"][0]
    assert all(before[key] == after[key] != "" for key in ("T", "lambda", "eta"))
    assert len(after["m"].rstrip("0")) <= 3
    assert Fraction(after["bound"]) < Fraction(before["bound"]) <= Fraction(1, 10)
    assert short["rows"][2]["m"] == "139861635053765455896313638"
    assert "machine-checked, for finite distributions" in short["notes"][0]


def test_rounding_holds_a_value_that_depends_on_epsilon_at_the_target(cli, theorem):
    path = theorem(ROOT + 'R = "a"\n')
    (row,) = cli(f"table {path} epsilon=1/7 a=1e5*epsilon --round-m --digits 1 --json").json["rows"]
    assert (row["m"], row["R"]) == ("700000", "100000/7")
    (row,) = cli(f"table {path} epsilon=1/8 a=9e4*epsilon --round-m --digits 1 --json").json["rows"]
    assert (row["m"], row["R"]) == ("800000", "11250")


def test_a_cell_without_an_answer_stays_with_its_reason(cli):
    outcome = cli(f"table low-occupancy epsilon=0.1,30 N=1e6 {VALUES} --method solved,printed")
    assert outcome.status == 0
    assert "Theorem 5.1 needs 0 < ε < H" in outcome.out
    assert "no closed form" in outcome.out
    assert cli(f"table low-occupancy epsilon=0.1 N=9 {VALUES} --method printed").status == 1


def test_across_puts_each_result_under_its_own_heading(cli, theorem):
    (first, second) = cli(f"table {theorem(ROOT)} epsilon=1,1/2 a=3,5 --across a --json").json[
        "rows"
    ]
    assert [first["trajectories (a=3)"], first["trajectories (a=5)"]] == ["3", "5"]
    assert [second["trajectories (a=3)"], second["trajectories (a=5)"]] == ["12", "20"]


def test_a_budget_gives_bounds(cli, theorem):
    rows = cli(f"table {theorem(ROOT)} trajectories=16,400 a=4 --json").json["rows"]
    assert [(row["m"], row["bound"]) for row in rows] == [("16", "0.5"), ("400", "0.1")]


def test_words_and_formulas_pass_through(cli):
    line = "table cor-5.3 decay=exponential decay_scale=1 decay_rate=1,2 epsilon=0.1 delta=0.05"
    rows = cli(f"{line} H=5 B_X=1 'B_W=max(k, 2)' k=5 --method solved --json").json["rows"]
    assert rows[0]["m"] == "303654059607994703"


def test_the_same_input_gives_the_same_bytes_with_any_jobs(cli, theorem):
    line = f"table {theorem(ROOT)} linear-qv --method solved epsilon=0.1..1:4 a=2 {VALUES}"
    assert cli(f"{line} --format latex").out == cli(f"{line} --format latex --jobs 2").out != ""


def test_the_terminal_fits_and_the_caption_has_the_fixed_values_and_sources(cli):
    out = cli(f"table linear-qv low-occupancy epsilon=0.1,1e-30 N=1e6 {VALUES} --method solved").out
    assert max(map(len, out.splitlines())) <= 80
    assert all(fact in out for fact in ("δ = 0.05", "B_W = 20", "N = 1e6", "5.1"))


def test_labels_stay_text(cli, theorem):
    line = f"table {theorem(ROOT)} linear-qv epsilon=1 a=1 {VALUES} --method solved"
    html = cli(f"{line} --rename 'linear-qv=<script>&' --format html").out
    assert "&lt;script&gt;&amp;" in html
    assert r"| a\|b \*c\* |" in cli(f"{line} --rename 'linear-qv=a|b *c*' --format markdown").out
    path = theorem(f'caveat = "x"\n{ROOT}')
    out = cli(f"table {path} epsilon=1 a=1 --rename solved==1+1 --format csv").out
    assert next(csv.DictReader(io.StringIO(out)))["notes"] == "'=1+1: x"


def test_a_template_of_the_users_own(cli, theorem, tmp_path):
    template = tmp_path / "mine.tex"
    template.write_text("<@ for row in rows @>{{<@= row.cells[-1] @>}}<@ endfor @>")
    line = f"table {theorem(ROOT)} epsilon=1 a=3,4 --format latex --template {template}"
    assert cli(line).out == "{{$3$}}{{$4$}}"
    template.write_text("<@= rowz @>")
    assert "'rowz' is undefined" in cli(line).err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"{SOLVED} epsilon=0.1,banana", "banana has no value"),
        (f"{SOLVED} epsilon=0.1,0.0.5", "cannot read"),
        (f"{SOLVED} epsilon=0.1,,0.2", "empty item"),
        (f"{SOLVED} trajectories=1,000,000", "commas separate values"),
        (f"{SOLVED} m=24,269,867", "commas separate values"),
        (f"{SOLVED} epsilon=0..1", "add :linear"),
        (f"{SOLVED} epsilon=0...1", "not a range"),
        (f"{SOLVED} epsilon=0.1..1:999999999", "from 2 to 10,000"),
        (f"{SOLVED} epsilon=30,40", "0 < epsilon < H"),
        (f"{SOLVED} eps=0.1", "did you mean epsilon"),
        (SOLVED, "give one of epsilon"),
        (f"{SOLVED} finite-class epsilon=0.1", "needs a value for N"),
        (f"{SOLVED} epsilon=1 --columns trajectory", "did you mean trajectories"),
        (f"{SOLVED} epsilon=1 --across x", "across = x"),
        (f"{SOLVED} epsilon=1 --digits 0", "digits"),
        (f"{SOLVED} epsilon=1 --rename solvd=x", "did you mean solved"),
        (f"{SOLVED} epsilon=1 --label a}}b", "label"),
        (f"{SOLVED} epsilon=1 -o a.docx", "ends in one of"),
        (f"{SOLVED} epsilon=1 -o nowhere/a.tex", "no folder"),
        (f"{SOLVED} m=100 --round-m", "only for a target"),
        ("table linear-qv epsilon=0.1..1:999 delta=0.01..0.1:999", "the limit is 100,000"),
        ("table --kind rates H=3", "takes no values"),
        ("table", "at least one statement"),
    ],
)
def test_bad_input(cli, line, message):
    outcome = cli(line)
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err


def test_a_failure_leaves_the_old_file(cli, tmp_path):
    path = tmp_path / "old.tex"
    path.write_text("old")
    assert cli(f"{SOLVED} epsilon=30 -o {path}").status == 2
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("old.tex", "old")]


def test_rates_are_the_papers_and_quoted_ones_are_marked(cli):
    rows = cli("table --kind rates --method printed --json").json["rows"]
    by_source = {row["source"]: row for row in rows}
    assert by_source["Corollary 5.4"]["trajectories"] == "Õ(d^3*H^6/ε^2)"
    assert by_source["Corollary 5.9"]["trajectories"] == "Õ(d^2*H^7*A*ln(N)/ε^2)"
    zanette = by_source["Zanette et al. (2020)"]
    assert (zanette["model"], zanette["m"]) == ("bellman-complete", "")
    assert zanette["notes"][0].startswith("Quoted")
    lower = {row["source"] for row in rows if "A lower bound." in row["notes"]}
    assert lower == {"Theorem G.1", "Weisz et al. (2021)"}


def test_formulas_define_what_they_refer_to(cli):
    rows = cli("table --kind formulas bellman-rank --method printed --json").json["rows"]
    formulas = {row["quantity"]: row["formula"] for row in rows}
    assert formulas["m"] == "ceil(41472*a*Lambda^2)"
    assert {"T", "R", "a", "Lambda", "L", "B", "eps_gen"} <= set(formulas)
