"""The import directions of docs/architecture.md, and what the package promises."""

import ast
from pathlib import Path

import pytest

import boundcalc

PACKAGE = Path(boundcalc.__file__).parent
MAY_IMPORT = {
    "exact": set(),
    "formula": {"exact"},
    "bounds": {"exact", "formula"},
    "claims": {"exact", "formula"},
    "mdp": {"exact"},
    "bilinear": {"exact", "mdp"},
}
MAY_IMPORT["workflows"] = MAY_IMPORT["render"] = {*MAY_IMPORT, "workflows", "render"}
MAY_IMPORT["cli"] = MAY_IMPORT["render"]
DISPLAY = {"__str__", "__repr__", "_repr_html_", "_repr_markdown_"}


def imported(node, displaying=False):
    """The subpackages that a module imports; a result's display may import `render`."""
    names = []
    if isinstance(node, ast.ImportFrom):
        assert node.level == 0, "imports are absolute"
        names = [f"{node.module}.{alias.name}" for alias in node.names]
    elif isinstance(node, ast.Import):
        names = [
            f"{alias.name}.cli" if alias.name == "boundcalc" else alias.name for alias in node.names
        ]
    found = {name.split(".")[1] for name in names if name.startswith("boundcalc.")}
    displaying = displaying or getattr(node, "name", None) in DISPLAY
    inner = (imported(child, displaying) for child in ast.iter_child_nodes(node))
    return found.union(*inner) - ({"render"} if displaying else set())


def test_every_subpackage_has_a_rule():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == set(MAY_IMPORT)


@pytest.mark.parametrize("part", MAY_IMPORT)
def test_imports_run_one_way(part):
    allowed = {part, *MAY_IMPORT[part]}
    broken = {
        str(path.relative_to(PACKAGE)): wrong
        for path in (PACKAGE / part).rglob("*.py")
        if (wrong := imported(ast.parse(path.read_text(encoding="utf-8"))) - allowed)
    }
    assert broken == {}


@pytest.mark.parametrize("name", boundcalc.__all__)
def test_every_export_exists_and_is_documented(name):
    assert getattr(boundcalc, name).__name__ == name
    assert f"`{name}`" in (PACKAGE.parent / "docs/library.md").read_text(encoding="utf-8")
