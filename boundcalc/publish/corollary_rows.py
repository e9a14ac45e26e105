"""A derived corollary as rows of a table of formulas."""

from collections import Counter
from collections.abc import Iterable

from boundcalc.deriving.corollary import Corollary
from boundcalc.expr.nodes import Condition, Node, symbol
from boundcalc.expr.substitution import fresh, replaced
from boundcalc.output.grid import Cell
from boundcalc.output.spans import Math, Text, formula, joined
from boundcalc.publish.rate_notes import listed_conditions
from boundcalc.statements.statement import Method

_WORTH_A_LETTER = 6  # in parts


def corollary_rows(corollary: Corollary, method: Method) -> list[tuple[Text, Cell | Text]]:
    """Its size and its choices are equations. The rest are bounds, at that size."""
    nodes = {name: each.node for name, each in {**corollary.formulas, **corollary.free}.items()}
    if logarithm := _repeated_logarithm(nodes.values()):
        letter = fresh("Lambda", {*nodes, *method.symbols})
        nodes = {name: replaced(x, logarithm, symbol(letter)) for name, x in nodes.items()}
        nodes[letter] = logarithm
    rows: list[tuple[Text, Cell | Text]] = []
    for name, node in nodes.items():
        written: Text = displayed(formula(node, method.notation))
        if name in corollary.lower:
            written = joined([Math("≥", r"\ge"), written], " ")
        elif name in corollary.formulas and name not in (method.roles.size, *corollary.free):
            written = joined([Math("≤", r"\le"), written], " ")
        rows.append((formula(symbol(name), method.notation), written))
    return rows


def displayed(math: Math) -> Math:
    return Math(math.text, rf"\displaystyle {math.latex}" if r"\frac" in math.latex else math.latex)


def corollary_notes(corollary: Corollary, method: Method) -> tuple[Text, ...]:
    added = listed_conditions((Condition.of(x.node) for x in corollary.added), method.notation)
    needs = joined(["It also needs ", added, "."]) if added else ""
    return tuple(filter(None, (corollary._provenance, needs, *corollary.notes)))


def _repeated_logarithm(formulas: Iterable[Node]) -> Node | None:
    logarithms = (node for each in formulas for node in each.walk() if node.kind == "ln")
    counts = Counter(node for node in logarithms if node.size >= _WORTH_A_LETTER)
    repeated = [node for node, count in counts.items() if count > 1]
    return max(repeated, key=lambda node: node.size * counts[node], default=None)
