"""A link's text as nodes, and then in each form in which it may be proved."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import NamedTuple

from boundcalc.drafts import facts, forms
from boundcalc.drafts.chain_steps import DraftPremise
from boundcalc.drafts.conventions import Assumed, usual_range
from boundcalc.drafts.draft_links import DraftLink
from boundcalc.drafts.forms import quantities_in
from boundcalc.drafts.habits import Usage, usage_in
from boundcalc.drafts.linearity import Linearity
from boundcalc.drafts.open_notation import OpenNotation
from boundcalc.drafts.polynomials import TooManyMonomialsError, polynomial_of
from boundcalc.drafts.scalar_forms import STATED, FormGround, ScalarForm
from boundcalc.expr import nodes
from boundcalc.expr.nodes import ZERO, Node, call, factors_of
from boundcalc.expr.substitution import replaced
from boundcalc.tex.atoms import atoms, on_one_line
from boundcalc.tex.excerpt import UnreadableError
from boundcalc.tex.grammar import compared
from boundcalc.tex.rows import Row

_OF_VECTORS = (forms.NORM, forms.DOT, forms.TRANSPOSE)
_MAX_SIZE = 600  # nodes, once the definitions are put in
_UNSPECIFIED = re.compile(r"(?<![A-Za-z_^])(?:o|O\}?_\S+?|poly(?:log)?\}?)\s*(?:\\[a-z]+\s*)?\(")

Definitions = Sequence[tuple[str, Node]]  # each as it is shown, and as an equation


@lru_cache(maxsize=1024)
def row_of(text: str) -> Row:
    return on_one_line(atoms(text, as_printed=True))


@lru_cache(maxsize=1024)
def condition_of(premise: DraftPremise) -> Node:
    text = premise.text
    if premise.relation == r"\in" and (count := re.fullmatch(r"\[([^,]*)\]", premise.right)):
        text = rf"1 \le {premise.left} \le {count[1]}"
    elif premise.relation == r"\in" and re.fullmatch(r"\\mathbb\W*N\}?", premise.right):
        text = rf"{premise.left} \ge 0"
    notation = OpenNotation(text, _usage(text))
    condition = notation.reader.condition(row_of(text))
    if notation.is_guess and premise.role == "given":
        raise UnreadableError(0, "it has two readings, so put in brackets")
    return condition


class _ReadSide(NamedTuple):
    node: Node
    assumes: tuple[str, ...]
    is_guess: bool


@lru_cache(maxsize=256)
def _usage(text: str) -> Usage:
    return usage_in(row_of(text))


@lru_cache(maxsize=256)  # a repair changes one side only
def _side(text: str, usage: Usage, log_base: int | None) -> _ReadSide:
    notation = OpenNotation(text, usage, log_base)
    node = notation.side(row_of(text))
    return _ReadSide(node, tuple(notation.assumed.sentences), notation.is_guess)


class ReadLink:
    """Raises UnreadableError if a side is no formula. Without a `log_base`, log is natural."""

    def __init__(self, link: DraftLink, log_base: int | None = None) -> None:
        if not (link.left and link.right):
            raise UnreadableError(0, "one side is missing")
        usage = _usage(link.left).beside(_usage(link.right))
        left, right = _side(link.left, usage, log_base), _side(link.right, usage, log_base)
        self.link = link
        self.statement = compared(left.node, link.relation, right.node)
        self.assumes = (*left.assumes, *right.assumes, *_taken_as_one(link.text))
        self.is_guess = left.is_guess or right.is_guess

    @cached_property
    def premises(self) -> list[tuple[DraftPremise, Node]]:
        found = []
        for premise in self.link.premises:
            with suppress(UnreadableError):
                found.append((premise, condition_of(premise)))
        return found

    @cached_property
    def stated(self) -> list[Node]:
        return [condition for premise, condition in self.premises if premise.role in STATED]

    @cached_property
    def definitions(self) -> Definitions:
        """A letter that a sum of the link runs over is not the one that was defined."""
        operators = (each for each in self.statement.walk() if each.kind in forms.OPERATORS)
        bound = {index for each in operators for index in each.parts[2:]}
        return [
            (f"${premise.text}$", equation)
            for premise, equation in self.premises
            if premise.role in ("definition", "given")
            and _is_a_definition(equation)
            and equation.parts[0] not in bound
        ]

    def defined(self, definitions: Definitions) -> tuple[Node, tuple[str, ...]]:
        """The statement with these put in, and those of them that it had a use for."""
        statement, used = self.statement, []
        for shown, equation in [*definitions] * 2:
            changed = replaced(statement, *equation.parts)
            if changed != statement and changed.size < _MAX_SIZE and shown not in used:
                statement = changed
                used.append(shown)
        return statement, tuple(used)

    def forms(self, definitions: Definitions | None = None) -> Iterator[ScalarForm]:
        """The plainest first: without and with its definitions, or else with just these."""
        versions = [
            self.defined(each)
            for each in ([(), self.definitions] if definitions is None else [definitions])
        ]
        seen = set()
        for statement, used in dict.fromkeys(versions):
            has_vectors = any(each.kind in _OF_VECTORS for each in statement.walk())
            for expand in (False, True)[: 1 + has_vectors]:
                with suppress(TooManyMonomialsError):
                    for form in self._flattened(statement, used, expand):
                        if form.statement not in seen:
                            seen.add(form.statement)
                            yield form

    def _flattened(
        self, statement: Node, used: tuple[str, ...], expand: bool
    ) -> Iterator[ScalarForm]:
        linearity = Linearity(statement, expand)
        flat: Node | None = linearity.flat(statement)
        stated, nearby, remarks = [], [], []
        for premise, condition in self.premises:
            if premise.role == "definition":
                continue
            whole = Linearity(statement, expand).flat(condition)
            # What is stated of a_i proves nothing of a_j, and yet may be meant of it.
            if premise.role not in STATED or any(map(forms.kind_of, whole.walk())):
                nearby.append(whole)
                remarks += [whole] if premise.role != "nearby" else []
            if premise.role in STATED:
                parts = whole.parts if whole.kind == nodes.AND else [whole]
                # A link does not prove itself.
                stated += [
                    FormGround(each, premise.role)
                    for each in parts
                    if not _says_the_same(each, flat) or premise.role == "given"
                ]
        is_termwise = False
        while flat is not None:
            grounds = self._grounds(flat, stated, linearity)
            assumes = (*self.assumes, *linearity.assumed.sentences)
            yield ScalarForm(
                flat, grounds, used, assumes, tuple(nearby), tuple(remarks), is_termwise
            )
            flat, is_termwise = linearity.termwise(flat), True

    def _grounds(
        self, statement: Node, stated: list[FormGround], linearity: Linearity
    ) -> tuple[FormGround, ...]:
        known = dict.fromkeys(quantities_in(statement))
        for _ in range(2):
            found = [
                each for each in stated if any(q in known for q in quantities_in(each.condition))
            ]
            known |= dict.fromkeys(q for each in found for q in quantities_in(each.condition))
        quantities = list(known)
        true = list(facts.ranges(quantities))
        if statement.kind != "==":
            true += (products := list(facts.cauchy_schwarz(quantities)))
            if any(linearity.vectors.may_be_of_matrices(each.parts[0]) for each in products):
                linearity.assumed.add("no norm is the spectral norm of a matrix")
            true += facts.triangles(quantities, linearity.vectors.norms)
        found += [FormGround(each, "fact") for each in true]
        domains = list(facts.domains(statement))
        if not self.link.is_complete:
            usual = [each for quantity in quantities for each in usual_range(quantity, statement)]
            # Nobody means a and b to be negative in the root or the logarithm of ab.
            rooted = (f for each in domains if each.kind != "!=" for f in factors_of(each.parts[0]))
            usual += [
                call(">=", f, ZERO)
                for f in rooted
                if forms.letter_of(f) and not any(usual_range(f, f))
            ]
            found += [FormGround(each, "usual") for each in usual]
        found += [FormGround(each, "defined") for each in domains]
        return tuple({each.condition: each for each in reversed(found)}.values())[::-1]


def _taken_as_one(text: str) -> Iterator[str]:
    """What is read as one quantity, though the author may mean two."""
    if r"\epsilon" in text and r"\varepsilon" in text:
        yield r"$\epsilon$ and $\varepsilon$ are the same"
    if len(_UNSPECIFIED.findall(text)) > 1:
        yield "terms such as $o(1)$ are equal where they are written alike"


def _says_the_same(condition: Node, statement: Node | None) -> bool:
    """Such as a - b >= 0 and b <= a."""
    if statement is None or condition.kind not in nodes.RELATIONS:
        return False

    def gap(relation: Node) -> tuple[bool, object]:
        low, high = relation.parts[::-1] if relation.kind[0] == ">" else relation.parts
        return relation.kind[0] in "<>", polynomial_of(high - low, Assumed()).terms

    return gap(condition) == gap(statement)


def _is_a_definition(equation: Node) -> bool:
    if equation.kind != "==":
        return False
    name, value = equation.parts
    return forms.is_quantity(name) and name not in value.walk()
