import pytest
import sympy

import boundcalc
from boundcalc import InputError
from boundcalc.expr.printing import to_text
from boundcalc.statements.catalogue import built_in_names, load
from boundcalc.statements.outline import rates
from boundcalc.statements.reading import read_with_macros
from boundcalc.statements.schema import TheoremFile
from boundcalc.statements.shipped import trusted_file
from boundcalc.support.files import validate
from tests import oracle


def algebraic(text):
    return sympy.sympify(text, {name: sympy.Symbol(name) for name in "NS"})


def rate(name, method="solved"):
    found = rates(boundcalc.show(name).methods[method]).get("trajectories")
    return found and algebraic(to_text(found))


@pytest.mark.parametrize("method", ["printed", "solved"])
@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("cor-5.1", "d^2*H^7*ln(N)/epsilon^2"),
        ("cor-5.2", "d^3*H^6/epsilon^2"),
        ("cor-5.4", "d^3*H^6/epsilon^2"),
        ("cor-5.6", "d^3*H^6/epsilon^2"),
        ("cor-5.9", "d^2*H^7*A*ln(N)/epsilon^2"),
    ],
)
def test_rates_are_the_papers(label, expected, method):
    assert rate(label, method) == algebraic(expected)


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ('bound = "sqrt(x/m) + y/m"', "x/epsilon^2 + y/epsilon"),
        ('bound = "sqrt(H*ln(m)/m) + H/m"', "H/epsilon^2"),
        ('bound = "sqrt(ln(2^H)/m)"', "H/epsilon^2"),
        ('bound = "(H/m)^(1/3)/(1 - x)"', "H/((1 - x)^3*epsilon^3)"),
        ('bound = "1/ln(m)"', None),
        ('bound = "sqrt(2^H*ln(m)/m)"', "H*2^H/epsilon^2"),
        ('bound = "exp(-m)"', "ln(1/epsilon)"),
    ],
)
def test_rates_of_other_shapes(theorem, lines, expected):
    head = 'requires = ["H >= 1"]\nsymbols = {H = "", x = "", y = ""}\n[define]\ntrajectories = "m"'
    found = rate(theorem(f"{head}\n{lines}"))
    assert found is None if expected is None else sympy.simplify(found - algebraic(expected)) == 0


def test_every_statement_shows_in_every_format(cli):
    for entry in cli("list --json").json["statements"]:
        for flags in ("", "--format latex", "--json"):
            outcome = cli(f"show {entry['name']} {flags}")
            assert (outcome.status, outcome.err) == (0, "")
        assert boundcalc.show(entry["name"])._repr_markdown_().startswith("**")


def test_one_method_is_shown_without_the_parameters_of_the_others():
    # Theorem 5.1 fixes T and R, and has no cover of its own to tune.
    of_the_paper = {"delta", "d", "H", "B_X", "B_W"}
    assert set(boundcalc.show("linear-qv", method="solved").parameters) == of_the_paper
    assert set(boundcalc.show("linear-qv", method="sharp").parameters) > {*of_the_paper, "T", "eta"}


def test_a_shipped_file_is_valid_and_reads_alike_on_trust():
    for path in sorted(set(built_in_names().values())):
        tables = read_with_macros(path)
        trusted, checked = trusted_file(tables), validate(TheoremFile, tables, path)
        assert trusted == checked, path
        assert trusted.model_dump(exclude_unset=True) == checked.model_dump(exclude_unset=True)


def test_the_shipped_formulas_pass_the_checks_that_loading_spares_them(theorem):
    for path in sorted(set(built_in_names().values())):
        if path.parent.name != "parts":
            mine = theorem(f'applies = ["{path.stem}"]')  # this assembles each of its cases too
            assert load(mine).methods.keys() == load(path.stem).methods.keys()


def test_a_users_corollary_of_theorem_5_1(theorem):
    path = theorem(
        'applies = ["thm-5.1"]\nsymbols.N = ""\n[define]\n'
        'eps_gen = "H*sqrt(8*(1 + ln(N))/m)"\n"conf(x)" = "sqrt(-ln(x))"'
    )
    values = {"H": 5, "d": 4, "N": 1000, "B_X": 1, "B_W": 1, "delta": "0.05"}
    answer = boundcalc.samples(path, epsilon=0.31, **values)["solved"]
    assert answer.first == 48123149826 < answer.m  # T steps up between them
    for m in (answer.first, answer.m):
        before, at = (oracle.theorem_5_1("finite-class", n, values)[2] for n in (m - 1, m))
        assert at <= oracle.real("0.31") < before


def test_a_file_applies_its_neighbour_and_inherits_its_methods(theorem):
    theorem(
        'symbols.a = ""\nmethods.one.define.bound = "a/m"\nmethods.two.define.m = "2*a"',
        "base.toml",
    )
    results = boundcalc.samples(theorem('applies = ["base.toml"]\ndefine.a = 2.5'), epsilon=0.1)
    assert {name: result.m for name, result in results.items()} == {"one": 25, "two": 5}


def test_a_file_saved_on_windows(tmp_path):
    path = tmp_path / "théorème à moi.toml"
    path.write_bytes('title = "É"\r\n[define]\r\nbound = "1/m"\r\n'.encode("utf-8-sig"))
    assert boundcalc.samples(path, ε=0.1)["solved"].m == 10
    path.write_bytes('title = "É"'.encode("utf-16"))
    with pytest.raises(InputError, match="save it as UTF-8"):
        boundcalc.show(path)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("[define", "not valid TOML"),
        ('defines.bound = "1/m"', "defines: unknown key"),
        ("format = 2", "format: "),
        ('define.bound = "1/(m"', "define.bound: cannot read"),
        ("define.bound = true", "define.bound: "),
        ('define = {bound = "a/m", a = "2*x"}', "define.a: unknown name x"),
        ('define.bound = "bound/m"', "define.bound: bound refers to itself"),
        ('requires = ["m"]', "requires.0: .*needs one of"),
        ('requires = ["x > 0"]', "requires.0: unknown name x"),
        ('define.epsilon = "1"', "define.epsilon: .*reserved"),
        ('define."a b" = "1"', "define.a b: a key here is a name"),
        ("symbols.a = {latex = '\\input{x}'}", r"symbols.a.latex: \\input"),
        ("symbols.a = {latex = 'a}'}", "symbols.a.latex: .*balanced"),
        ('applies = ["thm-5.1"]\ndefine.B = "2"', "define.B: B is already defined"),
        ('applies = ["mine.toml"]', "applies itself"),
        ('applies = ["thm-51"]', "applies: unknown statement thm-51 .did you mean thm-5.1"),
        ('methods.x.define.bound = "y"', "methods.x.define.bound: unknown name y"),
        ('define.a = "1"', "define.bound: there is no bound"),
    ],
)
def test_a_broken_file_names_its_key(theorem, body, message):
    with pytest.raises(InputError, match=message):
        boundcalc.samples(theorem(body), epsilon=1)


def test_users_text_stays_text_in_latex(cli, theorem):
    path = theorem("assumptions = ['10% of \\input{x}']\ndefine.bound = '1/m'")
    assert r"10\% of \textbackslash{}input\{x\}" in cli(f"show {path} --format latex").out
