"""A scene at which a lemma fails, laid out to be read, with both sides term by term."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from flint import arb

from boundcalc.compute.interpreter import whole_numbers
from boundcalc.expr import nodes
from boundcalc.expr.nodes import ZERO, Node, call, factors_of, symbol, terms_of
from boundcalc.expr.printing import to_latex, to_text
from boundcalc.lemmas.comparisons import ComparedSides
from boundcalc.lemmas.lemma import NO_VALUE, Lemma, Obstacle
from boundcalc.lemmas.quantities import Quantity
from boundcalc.lemmas.scenes import FIRST, Scene, as_fractions
from boundcalc.mdp import exhibit
from boundcalc.mdp.exhibit import Entries, Exhibit, Panel, applied, equals, label
from boundcalc.numeric.numbers import from_fmpq
from boundcalc.output.spans import Inline, Math

_MOST_TERMS, _MOST_VALUES, _MOST_LISTED = 12, 40, 500
_LETTERS = {"states": "s", "actions": "a"}
_SIGNS = {"<=": ("≤", r"\le"), ">=": ("≥", r"\ge"), "==": ("=", "="), "!=": ("≠", r"\ne")}

Binding = tuple[Node, Any]  # a binder, and the value of its variable


def failure_exhibit(lemma: Lemma, scene: Scene, failed: ComparedSides) -> Exhibit:
    working = _Working(lemma, scene)
    where = (" at ", _bindings(failed.bindings)) if failed.indices else ()
    headline = ("It fails", *where, ": it needs ", _needs(failed), ".")
    panels = [*working.sides(failed), working.values_read(failed), *working.scene_panels()]
    return Exhibit(headline, panels, scene.mdp())


def obstacle_exhibit(lemma: Lemma, scene: Scene, obstacle: Obstacle) -> Exhibit:
    working, what = _Working(lemma, scene), list[Inline](["A range, or the `if` after one,"])
    if obstacle.relation is not None:
        outer = list(zip(obstacle.relation.binders, obstacle.indices.values(), strict=True))
        node, at = working.least_undefined(obstacle.relation.written, outer)
        what = ["At ", _bindings(at), ", ", _formula(node)] if at else [_formula(node)]
    reason = str(obstacle.error).rpartition("is undefined: ")[2]
    advice = "Rule that out by a condition, or leave the term out with `if`."
    headline = (*what, f" is undefined: {reason}. {advice}")
    return Exhibit(headline, list(working.scene_panels()), scene.mdp())


def shown(value: Any, digits: int = 12) -> Math:
    return exhibit.number(value.str(digits) if isinstance(value, arb) else value)


def _needs(failed: ComparedSides) -> Math:
    kind = failed.relation.written.kind
    sign, sign_latex = _SIGNS.get(kind, (kind, kind))
    left, right = shown(failed.left, failed.digits), shown(failed.right, failed.digits)
    return Math(f"{left.text} {sign} {right.text}", f"{left.latex} {sign_latex} {right.latex}")


def _bindings(at: Sequence[Binding]) -> Math:
    pairs = []
    for binder, value in at:
        variable, _, *over = binder.parts
        letter = _LETTERS.get(over[0].name) if len(over) == 1 else None
        value = label(letter, value) if letter else shown(value)
        pairs.append(equals(exhibit.symbol(variable.name), value))
    return Math(", ".join(each.text for each in pairs), r",\ ".join(each.latex for each in pairs))


def _formula(node: Node) -> Math:
    return Math(to_text(node), to_latex(node))


class _Working:
    def __init__(self, lemma: Lemma, scene: Scene) -> None:
        self.lemma, self.scene, self.world = lemma, scene, lemma.world(scene)
        self.steps = exhibit.steps_of(scene.mdp())

    def value(self, node: Node, at: Sequence[Binding]) -> Any:
        """Each index is bound by a sum of one term, so that it hides what it hid in the claim."""
        for binder, index in reversed(at):
            only = nodes.number(from_fmpq(index) if not isinstance(index, int) else index)
            node = call("sum over", binder.parts[0], node, only, only)
        lowering = self.lemma.lowering
        run = lowering.compiled(lowering.lowered(node))
        return run(self.lemma.world(self.scene).point)

    def sides(self, failed: ComparedSides) -> Iterator[Panel]:
        at, (left, right) = failed.bindings, failed.relation.written.parts
        for name, side, value in [("left", left, failed.left), ("right", right, failed.right)]:
            terms = terms_of(side)
            lines: list[Entries] = []
            for term in terms:
                if len(terms) > 1 and not term.is_number:
                    lines.append([(_formula(term), " = ", self._product(term, at))])
                lines += self._summands(term, at)
            total = self._product(side, at) if len(terms) == 1 else shown(value)
            yield Panel((f"the {name} side is ", total), lines, is_kept_empty=True)

    def least_undefined(self, node: Node, at: list[Binding]) -> tuple[Node, list[Binding]]:
        """The innermost part of an undefined formula that is undefined too."""
        inner = [(part, at) for part in node.parts]
        if node.kind in nodes.LOOPS and self._has_value(
            node.with_parts(node.parts[0], ZERO, *node.parts[2:]), at
        ):
            inner = [(body, every) for _, body, every in self._terms(node, at, [])]
        elif node.kind == nodes.CASE and self._has_value(node.parts[0], at):
            inner = [inner[1 if self.value(node.parts[0], at) else 2]]
        elif node.kind not in ("+", "*", "^", "abs", *nodes.RELATIONS):
            inner = []
        for part, bindings in inner:
            if not self._has_value(part, bindings):
                return self.least_undefined(part, bindings)
        return node, at

    def _has_value(self, node: Node, at: Sequence[Binding]) -> bool:
        try:
            self.value(node, at)
        except NO_VALUE:
            return False
        return True

    def _summands(self, term: Node, at: Sequence[Binding]) -> Iterator[Entries]:
        """Of each sum or maximum that is a factor of the term."""
        for factor in factors_of(term):
            loop = factor.parts[0] if factor.kind in ("abs", "^") else factor
            if loop.kind not in nodes.LOOPS:
                continue
            listed = list(islice(self._terms(loop, at, []), _MOST_LISTED))
            telling = [each for each in listed if not arb(self.value(*each[1:])).is_zero()]
            for own, body, every in telling[:_MOST_TERMS]:
                yield [("at ", _bindings(own), ", the term is ", self._product(body, every))]
            if len(telling) > _MOST_TERMS or len(listed) == _MOST_LISTED:
                yield ["and more terms"]
            elif len(telling) < len(listed):
                yield [f"every {'other ' if telling else ''}term is 0"]

    def _terms(
        self, loop: Node, at: Sequence[Binding], own: list[Binding]
    ) -> Iterator[tuple[list[Binding], Node, list[Binding]]]:
        _, body, *over = loop.parts
        if len(over) == 2:
            indices: Sequence[Any] = whole_numbers(*(self.value(end, at) for end in over))
        else:
            indices = range(int(self._size(over[0], at)))
        for index in indices:
            here, every = [*own, (loop, index)], [*at, (loop, index)]
            if body.kind == loop.kind:
                yield from self._terms(body, every, here)
            else:
                yield here, body, every

    def _size(self, collection: Node, at: Sequence[Binding]) -> Any:
        return self.value(call("sum over", symbol(" "), nodes.ONE, collection), at)

    def _product(self, term: Node, at: Sequence[Binding]) -> Math:
        """Such as 1/2 · (-1) = -1/2, or just the value."""
        total = shown(self.value(term, at))
        if term.kind == nodes.CASE and term.parts[2] == ZERO:
            term = term.parts[1]
        if len(set(factors_of(term)) - {nodes.MINUS_ONE}) < 2:
            return total
        try:
            values = [shown(self.value(each, at)) for each in factors_of(term)]
        except NO_VALUE:
            return total
        text = " · ".join(f"({v.text})" if v.text.startswith("-") else v.text for v in values)
        latex = r" \cdot ".join(
            f"({v.latex})" if v.text.startswith("-") else v.latex for v in values
        )
        return equals(Math(text, latex), total)

    def values_read(self, failed: ComparedSides) -> Panel:
        """The values and occupancies that the two sides use."""
        reads = self.world.entries_read(failed.again)
        is_cut = False
        lines: dict[Quantity, dict[tuple[int, ...], Math]] = {}
        for quantity, place, value in reads:
            is_left_out = quantity.kind.startswith("d") and value == 0
            is_cut |= is_left_out
            if quantity.kind[0] in "VQd" and not is_left_out and place[0] < self.scene.shape.H:
                entry = equals(self._labelled(quantity, place), shown(value))
                lines.setdefault(quantity, {})[place] = entry
        shortened = [
            [line[place] for place in sorted(line)[:_MOST_VALUES]] for line in lines.values()
        ]
        return Panel(
            "the values used" + (", without occupancies of 0" if is_cut else ""), shortened
        )

    def _labelled(self, quantity: Quantity, place: tuple[int, ...]) -> Math:
        assert quantity.policy is not None
        policy, letter = exhibit.symbol(quantity.policy.text), quantity.kind[0]
        name = Math(f"{letter}^{policy.text}", f"{letter}^{{{policy.latex}}}")
        if quantity.name != FIRST:
            model = exhibit.symbol(quantity.name)
            name = Math(f"{model.text}.{name.text}", f"{model.latex}.{name.latex}")
        h, *indices = place
        labels = (label(axis, index) for axis, index in zip("sa", indices, strict=False))
        return applied(name, self.steps[h], *labels)

    def scene_panels(self) -> Iterator[Panel]:
        yield exhibit.mdp_panel(self.scene.mdp())
        for slot in self.scene.arrays:
            if slot.sort == "P" and slot.name != FIRST:
                yield exhibit.mdp_panel(self.scene.mdp(slot.name), slot.name)
        yield from self._named()

    def _named(self) -> Iterator[Panel]:
        """The policies, tables and numbers."""
        quantities = self.lemma.lowering.quantities.values()
        rules = {
            q.policy.text: q.policy for q in quantities if isinstance(q, Quantity) and q.policy
        }
        arrays = {slot: as_fractions(array) for slot, array in self.scene.arrays.items()}
        policies = {slot.name: table for slot, table in arrays.items() if slot.sort == "policy"}
        for text, rule in rules.items():
            if rule.kind not in ("named", "uniform"):
                try:
                    policies[text] = as_fractions(self.world.chances(rule))
                except NO_VALUE:  # it stands in a branch that was not taken
                    continue
        for text, policy in policies.items():
            name = exhibit.symbol(text)
            yield Panel(("the policy ", name), exhibit.policy_lines(name, self.steps, policy))
        numbers = []
        for slot, table in arrays.items():
            name = exhibit.symbol(slot.name)
            if slot.sort == "table":
                yield Panel(("the table ", name), exhibit.table_lines(name, self.steps, table))
            elif slot.sort == "number":
                letter = _LETTERS.get(self.lemma.ranges.get(slot.name, ""))
                numbers.append(equals(name, label(letter, int(table)) if letter else shown(table)))
        yield Panel("the numbers", [numbers] if numbers else [])
