"""One answer as a Coq module: the definitions, the inputs, and a theorem with its proof."""

import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import groupby

from boundcalc.coq.coq_terms import (
    AND,
    NOT,
    ONE,
    Named,
    all_of,
    number,
    written,
)
from boundcalc.coq.identifiers import WIDTH, Names, comment
from boundcalc.coq.prelude import RESERVED
from boundcalc.coq.proofs import ProofWriter
from boundcalc.coq.translation import CANDIDATES, Translation
from boundcalc.expr import nodes
from boundcalc.expr.nodes import VECTOR, Node, call
from boundcalc.expr.scope import Scope, own_names
from boundcalc.expr.substitution import substitute
from boundcalc.numeric.digits import Side

_TIGHT = 79  # the level of a conjunction's part


class Module:
    """Those of the `given` names that are plain numbers in `scope` are its inputs. The theorem is
    at the `chosen` values, which override the scope. `shown` says what to call a name, and the
    `ranging` ones have no value."""

    def __init__(
        self,
        scope: Scope,
        given: Iterable[str],
        chosen: Mapping[str, Fraction | int | Node],
        shown: Callable[[str], str] = str,
        ranging: Iterable[str] = (),
    ) -> None:
        inputs = {
            name: each.body
            for name in given
            if name not in chosen and (each := scope.get(name)) and not each.parameters
            if isinstance(each.body, Node) and not own_names(each.body)
            if scope.keys().isdisjoint(each.body.names)
        }
        self._names = Names(RESERVED)
        point = {name: x if isinstance(x, Node) else nodes.number(x) for name, x in chosen.items()}
        variables = inputs | point | dict.fromkeys(ranging)
        self._translation = Translation(scope, variables, self._names, shown)
        self._chosen = [self._translation.variable(name).label for name in chosen]
        self.prover = ProofWriter(self._translation.values)
        self.term, self.domain = self._translation.term, self._translation.domain
        self._claims: list[tuple[Node, str]] = []

    @property
    def claims(self) -> list[Node]:
        return [term for term, _ in self._claims]

    @property
    def values(self) -> Mapping[str, Node]:
        """Of the variables that were met, by their names in Coq."""
        return self._translation.values

    def named(self, name: str, parts: Sequence[Node]) -> Node:
        """A definition that says all of these."""
        unique = dict.fromkeys(parts)
        return self._translation.define(self._names.fresh(name), all_of(*unique))()

    def defined(self, terms: Iterable[Node]) -> Node:
        """That none of these takes a logarithm, a root or a quotient that has no value."""
        return self.named("defined", [n for each in terms for n in self.domain(each)])

    def reported(self, term: Node, value: Fraction | int, side: Side = Side.UPPER) -> Node:
        is_exact = self.prover.rational(term) == value
        return call("=" if is_exact else "<=" if side is Side.UPPER else ">=", term, number(value))

    def failure(self, name: str, sign: str, claims: Iterable[Node]) -> Node | None:
        """That the first of the claims to do so fails, with the variable one more or less."""
        variable = self._translation.variable(name)
        moved = (substitute(each, {variable.name: call(sign, variable, ONE)}) for each in claims)
        return next((call(NOT, each) for each in moved if not self.prover.holds(each)), None)

    def claim(self, term: Node, remark: str = "") -> None:
        if all(term != other for other, _ in self._claims):
            self._claims.append((term, remark))

    def text(self, name: str) -> str:
        """Raises NoCertificateError if a claim has no proof."""
        theorem = self._theorem(name)  # its proof finds the values of `critical`
        return "\n\n".join([f"Module {name}.", *self._premises(), theorem, f"End {name}."])

    def _theorem(self, name: str) -> str:
        proofs = [self.prover.proof(term) for term, _ in self._claims]
        values = self._translation.values
        point = [f"let {each} := {written(values[each])} in" for each in self._chosen]
        lines = [f"Theorem {name}_certified :", *(filled(line, 2) for line in point)]
        for index, (term, remark) in enumerate(self._claims, 1):
            ending = "." if index == len(self._claims) else f" {AND}"
            lines += [comment(remark, indent="  ")] if remark else []
            lines.append(filled(written(term, _TIGHT) + ending, 2))
        lines += ["Proof.", *([filled(f"intros {' '.join(self._chosen)}.", 2)] if point else [])]
        lines += [filled(each, 2) for each in self.prover.assertions()]
        lines += [filled(f"split; [{proof} |].", 2) for proof in proofs[:-1]]
        lines += [filled(f"{proofs[-1]}.", 2), "Qed."]
        return "\n".join(lines)

    def _premises(self) -> list[str]:
        """The definitions and the inputs."""
        translation, blocks = self._translation, []
        if CANDIDATES in translation.used:
            listed = call(VECTOR, *self.prover.crossings)
            blocks.append(filled(f"Definition {CANDIDATES} : list real := {written(listed)}."))
        used = [name for name in translation.variables.values() if name in translation.used]
        declared = [f"Variables {self._typed(used)}."] if used else []
        lines = [*map(filled, declared), *map(self._definition, translation.definitions)]
        blocks.append("\n".join(["Section definitions'.", *lines, "End definitions'."]))
        inputs = [
            filled(f"Definition {name} := {written(value)}.")
            for name in used
            if name not in self._chosen and (value := translation.values.get(name))
        ]
        return blocks + (["\n".join([comment("The inputs."), *inputs])] if inputs else [])

    def _definition(self, named: Named) -> str:
        start = " ".join(filter(None, ["Definition", named.name, self._typed(named.parameters)]))
        if named.body.kind == AND and named.body.parts:
            parts = [written(part, _TIGHT, in_section=True) for part in named.body.parts]
            body = f" {AND}\n".join(filled(part, 2) for part in parts)
            return f"{start} :=\n{body}."
        return filled(f"{start} := {written(named.body, in_section=True)}.")

    def _typed(self, names: Iterable[str]) -> str:
        runs = groupby(names, lambda name: name in self._translation.vectors)
        return " ".join(f"({' '.join(run)} : {'list ' if many else ''}real)" for many, run in runs)


def filled(sentence: str, indent: int = 0) -> str:
    first, rest = " " * indent, " " * (indent + 2)
    return "\n".join(
        line
        for index, part in enumerate(sentence.split("\n"))
        for line in textwrap.wrap(
            part,
            WIDTH,
            initial_indent=rest if index else first,
            subsequent_indent=rest + ("  " if index else ""),
            break_long_words=False,
            break_on_hyphens=False,
        )
    )
