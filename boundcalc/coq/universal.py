"""A claim for all values that meet some conditions, by cases over a box that holds them.

Interval bisects a part by itself where one reason serves throughout it. It cannot use a condition
that ties variables together, nor that a number is whole, so for those the box is cut here.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from decimal import ROUND_CEILING, ROUND_FLOOR
from fractions import Fraction
from math import floor

from boundcalc.coq.box_signs import Box, over
from boundcalc.coq.certificate import NoCertificateError
from boundcalc.coq.coq_terms import AND, NOT, OR, number, unfolded, written
from boundcalc.coq.module import Module, filled
from boundcalc.coq.proofs import ProofWriter
from boundcalc.expr.nodes import NUMBER, Node, call
from boundcalc.expr.scope import Scope
from boundcalc.expr.substitution import substitute
from boundcalc.kernel.box_cuts import subdivide
from boundcalc.numeric import intervals
from boundcalc.numeric.digits import significant

MAX_PARTS = 2000
_MAX_DEPTH, _MAX_ENCLOSURES = 48, 60_000
_FEW = 256  # a whole number with no more values than this is fixed first: a sum may need it
_SIDE = 69  # the level of a comparison's side
_LOW, _HIGH = 0, 1
# The ends of the left side's range that each relation gives. The right side gets the other end.
_ENDS = {"<": [_HIGH], "<=": [_HIGH], ">": [_LOW], ">=": [_LOW], "=": [_LOW, _HIGH]}


class Universal(Module):
    def __init__(self, scope: Scope, variables: Sequence[str], integers: Collection[str]) -> None:
        super().__init__(scope, (), {}, ranging=variables)
        spelt = {name: self._translation.variable(name).label for name in variables}
        self._variables = list(spelt.values())
        self._integers = [spelt[name] for name in variables if name in integers]
        self._lemmas: list[str] = []
        self._effort = iter(range(_MAX_ENCLOSURES))

    def implication(self, conditions: Node, conclusion: Node) -> None:
        self._conditions, self._conclusion = conditions, conclusion
        self._either = call(OR, call(NOT, conditions), conclusion)

    def _theorem(self, name: str) -> str:
        names = " ".join(self._variables)
        box, bounding = self._bounded()
        cases = self._cases(box)
        whole = "".join(f"ceil {each} = {each} -> " for each in self._integers)
        given, either = written(self._conditions), written(self._either)
        stated = f"forall {names} : real, {whole}{given} -> {written(self._conclusion)}."
        proof = [
            " ".join(["intros", names, *(f"whole'{each}" for each in self._integers), "given'."]),
            f"enough (either' : {either}) by (destruct either'; [contradiction | easy]).",
            f"unfold {self._conditions.label.name} in given'.",
            *bounding,
            "clear given'.",
            *cases,
        ]
        lines = [f"Theorem {name}_certified :", filled(stated, 2), "Proof."]
        return "\n\n".join([*self._lemmas, "\n".join([*lines, *_indented(proof), "Qed."])])

    def _bounded(self) -> tuple[Box, list[str]]:
        """The box, and the sentences that get it from the conditions."""
        body = unfolded(self._conditions)
        links = body.parts if body.kind == AND else [body]
        ends: dict[int, dict[str, Fraction]] = {_LOW: {}, _HIGH: {}}
        sentences = []
        limits = [limit for link in links for limit in self._limits(link)]
        # One variable's end may wait for another's, so each limit is tried once for each variable.
        for link, x, other, side in limits * (len(self._variables) + 1):
            lows, highs = ends[_LOW], ends[_HIGH]
            box = {name: (lows[name], highs[name]) for name in lows if name in highs}
            if other.is_symbol and other.name in ends[side]:
                end, reason = ends[side][other.name], list[str]()
            elif found := self._end(other, box, side):
                end, reason = found
            else:
                continue
            known = ends[side].get(x)
            if known is None or (end > known if side == _LOW else end < known):
                ends[side][x] = end
                sentences += [f"assert ({written(link)}) by tauto.", *reason]
        if loose := [x for x in self._variables if x not in ends[_LOW] or x not in ends[_HIGH]]:
            raise NoCertificateError(f"{loose[0]} is not bounded on both sides")
        return {x: (ends[_LOW][x], ends[_HIGH][x]) for x in self._variables}, [
            *dict.fromkeys(sentences)
        ]

    def _limits(self, link: Node) -> Iterator[tuple[Node, str, Node, int]]:
        """The link, a variable that it limits, the formula that does so, and at which end."""
        if link.kind not in _ENDS:
            return
        left, right = link.parts
        found = [(left, right, end) for end in _ENDS[link.kind]]
        found += [(right, left, _LOW if end == _HIGH else _HIGH) for end in _ENDS[link.kind]]
        for x, other, end in found:
            if x.is_symbol and x.name in self._variables and x.name not in other.symbols:
                yield link, x.name, other, end

    def _end(self, limit: Node, box: Box, side: int) -> tuple[Fraction, list[str]] | None:
        """A number at or past the limit throughout the box, and the sentence that says so."""
        if limit.kind == NUMBER:
            return limit.label, []
        box = {name: ends for name, ends in box.items() if name in limit.symbols}
        is_upper = side == _HIGH
        ends = []
        with suppress(NoCertificateError):
            plain = self._prover(box).plain(limit)
            if (exact := self.prover.rational(plain)) is not None:
                ends = [exact]
            elif plain.symbols <= box.keys() and (value := over(plain, box)):
                edge = intervals.upper(value) if is_upper else intervals.lower(value)
                margin = Fraction(abs(edge) or 1) / 10**12
                wider = edge + margin if is_upper else edge - margin
                rounding = ROUND_CEILING if is_upper else ROUND_FLOOR
                ends = [Fraction(significant(each, 12, rounding)) for each in (edge, wider)]
        for end in ends:
            with suppress(NoCertificateError):
                smaller, larger = (limit, number(end)) if is_upper else (number(end), limit)
                claim = call("<=", smaller, larger)
                return end, [f"assert ({written(claim)}) by ({self._lemma(box, claim)})."]
        return None

    def _prover(self, box: Box) -> ProofWriter:
        return ProofWriter(self._translation.values, box, self._effort)

    def _cases(self, whole: Box) -> list[str]:
        """The sentences that cut the box into parts, and settle each by a lemma."""
        sentences = []

        def cut_of(box: Box, depth: int) -> tuple[str, Fraction] | None:
            if any(low > high for low, high in box.values()):
                sentences.append("exfalso; lra.")
                return None
            wide = [name for name, (low, high) in box.items() if low < high]
            try:
                sentences.append(f"{self._lemma(box, self._either)}.")
                return None
            except NoCertificateError:
                if not wide or depth == _MAX_DEPTH or len(self._lemmas) >= MAX_PARTS:
                    raise
            few = [x for x in wide if x in self._integers and box[x][1] - box[x][0] <= _FEW]
            x = few[0] if few else wide[depth % len(wide)]
            low, high = box[x]
            cut = (low + high) / 2
            if x in self._integers:
                cut = Fraction(floor(cut))
                sentences.append(f"destruct (whole_cut {written(number(cut), 0)} whole'{x}).")
            else:
                sentences.append(f"destruct (Rle_or_lt {x} {written(number(cut), 0)}).")
            return x, cut

        subdivide(whole, cut_of, self._integers, depth_first=True)
        return sentences

    def _lemma(self, box: Box, claim: Node) -> str:
        """States and proves the claim on this box, and gives the tactic that applies it."""
        if len(self._lemmas) >= MAX_PARTS:
            raise NoCertificateError(f"its proof would have more than {MAX_PARTS:,} cases")
        fixed = {x: number(low) for x, (low, high) in box.items() if low == high}
        prover = self._prover({x: box[x] for x in box if x not in fixed})
        ending, name = prover.proof(substitute(claim, fixed)), f"part'{len(self._lemmas) + 1}"
        within = (
            f"{x} = {written(fixed[x], _SIDE)}"
            if x in fixed
            else f"{written(number(a))} <= {x} <= {written(number(b))}"
            for x, (a, b) in box.items()
        )
        stated = " -> ".join([*within, written(claim)])
        start = " ".join(["intros", *("->" if x in fixed else f"range'{x}" for x in box)])
        proof = _indented([f"{start}.", *prover.assertions(), f"{ending}."])
        lines = [filled(f"Lemma {' '.join([name, *box])} : {stated}."), "Proof.", *proof, "Qed."]
        self._lemmas.append("\n".join(lines))
        return f"apply ({' '.join([name, *box])}); lra"


def _indented(sentences: Sequence[str]) -> list[str]:
    return [filled(sentence, 2) for sentence in sentences]
