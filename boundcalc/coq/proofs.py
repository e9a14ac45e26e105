"""Decides a statement about numbers, and writes its proof.

Ceilings, cases and sums are replaced by steps, each with a proof of its own, until the goal is
plain. A step matches by its text, so the largest goes first: it may have the others inside it.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import ROUND_FLOOR
from fractions import Fraction
from functools import cache
from itertools import groupby
from typing import NamedTuple

from boundcalc.coq import arithmetic
from boundcalc.coq.arithmetic import enclosure, enclosures, height, settings
from boundcalc.coq.box_signs import Box, Signs, signs_in
from boundcalc.coq.certificate import NoCertificateError
from boundcalc.coq.coq_terms import (
    AND,
    NAMED,
    NOT,
    OR,
    RELATIONS,
    ZERO,
    all_of,
    applied,
    number,
    unfolded,
    written,
)
from boundcalc.coq.replacements import RULES, TIE_RULES, Rewrite, Rule, entries
from boundcalc.expr.nodes import SYMBOL, VECTOR, Node, call
from boundcalc.numeric import intervals
from boundcalc.numeric.digits import significant
from boundcalc.support.errors import shorten
from boundcalc.support.precision import precision

MAX_STEPS, MAX_SIZE = 2000, 20_000
_SHORT_SIZE, _SHORT_BITS = 60, 500  # where lra is quicker than Interval
_LONG_GOAL, _LONG_DEFINITION, _FINER_BITS = 200, 15, 24
_TIE = frozenset([0])


class _Outcome(NamedTuple):
    signs: Signs  # of the left side less the right
    tactic: str | None  # for a tie by algebra, none
    bits: int = 0  # if balls decided it


class ProofWriter:
    """A name has one of the `values`, or else lies in the `box`, by the hypothesis range'NAME."""

    def __init__(
        self, values: Mapping[str, Node], box: Box | None = None, effort: Iterable[int] = ()
    ) -> None:
        self.values, self._box, self._effort = values, box or {}, iter(effort)
        self.crossings: list[Node] = []  # the values of `critical`
        self._steps: dict[Node, tuple[str, str]] = {}  # what each says, its name and its proof
        self._rationals: dict[Node, Fraction | None] = {}
        self._rewrite, self.plain = cache(self._find_rewrite), cache(self._plain)
        self.holds, self.exposed = cache(self._holds), cache(self._exposed)
        self._compare = cache(self._compared)

    def assertions(self) -> list[str]:
        """The steps that the proofs so far rely on."""
        steps = self._steps.items()
        return [
            f"assert ({name} : {written(claim)}) by ({proof})." for claim, (name, proof) in steps
        ]

    def rational(self, term: Node) -> Fraction | None:
        return arithmetic.rational(self.plain(term), self._rationals)

    def whole(self, ceiling: Node) -> int:
        if (value := self.rational(ceiling)) is None:
            raise self.undecided(ceiling)
        return int(value)

    def undecided(self, term: Node) -> NoCertificateError:
        why = "an exact tie, or a number too large or small"
        why = "bisection cannot show it where the sides meet" if self._box else why
        return NoCertificateError(f"a certificate cannot settle {shorten(_brief(term), 80)}: {why}")

    def proof(self, claim: Node) -> str:
        """One tactic. Anything that is asked for is first decided, so no proof is a guess."""
        if not self.holds(claim):
            raise NoCertificateError(f"a certificate cannot show {shorten(_brief(claim), 80)}")
        is_denied = claim.kind == NOT
        stated = claim.parts[0] if is_denied else claim
        kind, parts = stated.kind, stated.parts

        def sub(part: Node) -> str:
            return self.proof(call(NOT, part) if is_denied else part)

        if kind in RELATIONS:
            return self._comparison(*parts)
        if kind == NOT:
            return f"apply not_not; {self.proof(parts[0])}"
        if kind == NAMED:
            name = self._step(claim, lambda: f"unfold {stated.label.name}; {sub(unfolded(stated))}")
            return f"exact {name}"
        if kind == "each":
            spelt, ranges = self._each(stated)
            changed = call(NOT, spelt) if is_denied else spelt
            lemma = "not_each_over" if is_denied else "each_over"
            uses = [  # `use` would also replace a range in an inner loop
                f"apply ({lemma} {self._equation(r)})" if r.kind == "range" else self._use(r)
                for r in ranges
            ]
            return "; ".join([*uses, f"change ({written(changed)})", sub(spelt)])
        if (kind == AND) != is_denied:
            return _in_turn("apply neither" if is_denied else "split", [sub(p) for p in parts])
        index = self._first(parts, not is_denied) or 0
        skip, take = ("apply not_second", "apply not_first") if is_denied else ("right", "left")
        path = [f"do {index} {skip}"] if index else []
        return "; ".join([*path, *([take] if parts[index + 1 :] else []), sub(parts[index])])

    def _holds(self, claim: Node) -> bool:
        kind, parts = claim.kind, claim.parts
        if kind in RELATIONS:
            outcome = self._compare(*map(self.plain, parts))
            truths = {RELATIONS[kind](sign, 0) for sign in outcome.signs} if outcome else set()
            if len(truths) != 1:
                raise self.undecided(claim)
            return bool(truths.pop())
        if kind in (AND, OR):
            return (self._first(parts, kind == OR) is None) == (kind == AND)
        if kind == NOT:
            return not self.holds(parts[0])
        return self.holds(unfolded(claim) if kind == NAMED else self._each(claim)[0])

    def _first(self, claims: Sequence[Node], truth: bool) -> int | None:
        """The place of one that is known to have this truth; None if all have the other."""
        doubt = None
        for index, claim in enumerate(claims):
            try:
                if self.holds(claim) == truth:
                    return index
            except NoCertificateError as error:
                doubt = error
        if doubt:
            raise doubt
        return None

    def _each(self, claim: Node) -> tuple[Node, tuple[Node, ...]]:
        each, over = claim.parts
        if over.kind == VECTOR and [part.kind for part in over.parts] == ["critical"]:
            # At its value, so that the steps which showed that value serve here too.
            claims, ranges = [applied(each, self.plain(over.parts[0]))], over.parts
        else:
            claims, ranges = entries(self, call("map", each, over))
        return call(AND, *claims, call(AND)) if claims else call(AND), ranges

    def _find_rewrite(self, term: Node, in_a_tie: bool = False) -> Rewrite | None:
        rule: Rule | None = (TIE_RULES if in_a_tie else RULES).get(term.kind)
        return rule(self, term) if rule else None

    def _plain(self, term: Node, in_a_tie: bool = False) -> Node:
        """What Coq will have, once every step is used and every definition opened."""
        if rewrite := self._rewrite(term, in_a_tie):
            return self.plain(rewrite.result, in_a_tie)
        if term.kind == NAMED:
            return self.plain(unfolded(term), False)
        if term.kind == SYMBOL and term.label in self.values:
            return self.plain(self.values[term.label], False)
        plain = term.with_parts(*(self.plain(part, in_a_tie) for part in term.parts))
        if plain.size > MAX_SIZE:
            raise NoCertificateError(f"written out, a formula has more than {MAX_SIZE:,} parts")
        return plain

    def _exposed(self, term: Node, in_a_tie: bool = False) -> tuple[Node, ...]:
        """The outermost parts that a step must replace."""
        if self._rewrite(term, in_a_tie):
            return (term,)
        return tuple({each: 0 for part in term.parts for each in self.exposed(part, in_a_tie)})

    def uses(self, *sides: Node, in_a_tie: bool = False, bits: int = 0) -> list[str]:
        """The tactics that make a goal between these plain. With `bits`, a long definition gives
        way to an enclosure that fine, since Interval would read it again at each occurrence."""
        waiting, tactics = {each: 0 for side in sides for each in self.exposed(side, in_a_tie)}, []
        while waiting:
            del waiting[term := max(waiting, key=lambda each: each.size)]
            if bits and self._is_long(term):
                tactics.append(self._enclose(term, bits + _FINER_BITS))
                continue
            tactics.append(self._use(term, in_a_tie))
            result = self._replacement(term, in_a_tie).result
            waiting |= dict.fromkeys(self.exposed(result, in_a_tie), 0)
        return tactics

    def _replacement(self, exposed: Node, in_a_tie: bool) -> Rewrite:
        rewrite = self._rewrite(exposed, in_a_tie)
        assert rewrite
        return rewrite

    def _use(self, term: Node, in_a_tie: bool = False) -> str:
        return f"use {self._equation(term, in_a_tie)}"

    def _equation(self, term: Node, in_a_tie: bool = False) -> str:
        """The step that says what replaces the term."""
        result, tactic, goals, after = self._replacement(term, in_a_tie)

        def proof() -> str:
            proofs = [self.proof(goal) for goal in goals]
            rest = [f"[{' | '.join(proofs)}]"] if len(set(proofs)) > 1 else proofs[:1]
            return "; ".join([*map(self._use, after), tactic, *rest])

        return self._step(call("=", term, result), proof)

    def _is_long(self, term: Node) -> bool:
        if term.kind != NAMED or term.label.parameters or self.rational(term) is not None:
            return False
        return self.plain(term).size > _LONG_DEFINITION

    def _enclose(self, term: Node, bits: int) -> str:
        value, digits = enclosure(self.plain(term), bits), bits // 3
        with precision(bits):
            low = number(Fraction(significant(intervals.lower(value), digits, ROUND_FLOOR)))
            high = number(Fraction(significant(intervals.upper(value), digits)))
        claim = all_of(call("<=", low, term), call("<=", term, high))
        ending = f"split; enclosed {settings(bits)}"
        return f"use_bounds {self._step(claim, lambda: '; '.join([*self.uses(term), ending]))}"

    def _step(self, claim: Node, proof: Callable[[], str]) -> str:
        """The name of the step that says this. It is proved once, after those that it needs."""
        if claim not in self._steps:
            tactic = proof()
            if len(self._steps) >= MAX_STEPS:
                raise NoCertificateError(f"its proof would have more than {MAX_STEPS:,} steps")
            self._steps[claim] = f"step'{len(self._steps) + 1}", tactic
        return self._steps[claim][0]

    def _compared(self, a: Node, b: Node) -> _Outcome | None:
        """None if no tactic is known to tell."""
        difference = call("-", a, b)
        exact = self.rational(difference)
        if exact is not None:
            by_lra = _Outcome(frozenset([(exact > 0) - (exact < 0)]), "exactly")
            if not exact or (difference.size <= _SHORT_SIZE and height(exact) <= _SHORT_BITS):
                return by_lra
        if a == b:
            return _Outcome(_TIE, "tied; written_out; reflexivity")
        if difference.symbols:
            found = signs_in(difference, self._box, self._effort)
            ranges = " ".join(f"range'{name}" for name in self._box if name in difference.symbols)
            return found and _Outcome(found[0], f"generalize {ranges}; {found[1]}")
        for bits, (low, high) in enclosures(difference):
            if low > 0 or high < 0:
                return _Outcome(
                    frozenset([1 if low > 0 else -1]), f"enclosed {settings(bits)}", bits
                )
        if exact is not None:
            return by_lra
        tie = arithmetic.square_roots_in_tie(self.plain(a, True), self.plain(b, True))
        return None if tie is None else _Outcome(_TIE, None)

    def _comparison(self, left: Node, right: Node) -> str:
        a, b = self.plain(left), self.plain(right)
        _, ending, bits = self._compare(a, b) or _Outcome(_TIE, None)
        uses = self.uses(left, right, bits=bits if a.size + b.size > _LONG_GOAL else 0)
        return "; ".join([*uses, ending or self._by_algebra(a, b)])

    def _by_algebra(self, a: Node, b: Node) -> str:
        def square(root: Node) -> str:
            [x] = root.parts
            claim = call("=", call("*", root, root), x)
            return self._step(
                claim, lambda: f"apply sqrt_squared; {self.proof(call('<=', ZERO, x))}"
            )

        roots = arithmetic.square_roots_in_tie(self.plain(a, True), self.plain(b, True))
        squares = [square(root) for root in roots or ()]
        restated = f"tied; change ({written(a)} = {written(b)})"
        field = f"field [{' '.join(squares)}]" if squares else "field"
        ending = f"fractions; {field}; not_zero {settings(256)}"
        return "; ".join([restated, *self.uses(a, b, in_a_tie=True), ending])


def _in_turn(splitting: str, proofs: list[str]) -> str:
    """Of a conjunction's parts, one after another."""
    lines = []
    for proof, run in groupby(proofs[:-1]):
        line, times = f"{splitting}; [{proof} |]", len(list(run))
        lines.append(f"do {times} ({line})" if times > 1 else line)
    return ";\n".join([*lines, proofs[-1]]) if proofs else "constructor"


def _brief(term: Node) -> str:
    return written(term, in_section=True)
