"""A best-first search through the goals that moves lead to, with its effort counted."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import inf, sqrt

import numpy as np

from boundcalc.kernel.claim import Claim, Derivation
from boundcalc.kernel.claim_goals import premises_of
from boundcalc.kernel.context import Context, Goal
from boundcalc.kernel.further_rules import WITH_LIMITS_AND_Z3
from boundcalc.kernel.replay import encoded
from boundcalc.kernel.terms import InvalidError
from boundcalc.prove.moves import moves
from boundcalc.prove.patterns import Move, atoms_within, is_loose
from boundcalc.prove.pruning import pruned
from boundcalc.refute.float_points import (
    SPECIAL_FUNCTIONS,
    Samples,
    is_plausible,
    kept_in,
    samples_of,
)

MAX_WORK = 24_000  # about one for each monomial of each goal that is made
_Z3_WORK = 150
_OPERATIONS_PER_WORK = 50
_MAX_DEPTH = 40
_WEIGHTS = {"variable": 1.0, "root": 1.5}  # of an atom, in the estimate of a goal; others have 2.5
_SIDE_ROLES, _SIDE = ("defined", "bound", "sign", "scale"), 0.3  # these are mostly easy
_WIDENING, _PATIENCE, _OTHERS = 0.2, 0.05, 0.4


@dataclass(eq=False)
class _Task:
    goal: Goal
    size: float
    estimate: float
    moves: Iterator[Move] | None
    options: list[tuple[Move, list["_Task"]]] = field(default_factory=list)
    visits: int = 0
    proof: Derivation | None = None


class Attempt:
    """It can be run in parts, between which the caller may look for a counterexample."""

    def __init__(self, claim: Claim, with_z3: bool = False) -> None:
        self.work, self._with_z3 = 0, with_z3
        self._samples: dict[Context, Samples] = {}
        self._nodes: dict[Goal, _Task] = {}
        self._goals: list[Goal] | None
        try:
            self._premises = premises_of(claim)
            self._goals = [goal for _, goal in self._premises if not goal.is_evident]
        except (InvalidError, RecursionError):
            self._goals = None

    def run(self, share: float = 1) -> Derivation | None:
        """A proof, if one is found before this share of all the work allowed is spent."""
        with np.errstate(all="ignore"), kept_in(self._samples):
            if self._goals is None or not all(map(is_plausible, self._goals)):
                return None
            for goal in self._goals:
                while not (node := self._node(goal)).proof:
                    if node.estimate == inf or self.work > share * MAX_WORK:
                        return None
                    before = SPECIAL_FUNCTIONS.operations
                    self._advance(node, set())
                    self.work += (SPECIAL_FUNCTIONS.operations - before) // _OPERATIONS_PER_WORK
        proofs = _proofs([self._node(goal) for goal in self._goals])
        return Derivation("claim", (), pruned(self._premises, proofs))

    def _node(self, goal: Goal, role: str = "") -> _Task:
        if goal not in self._nodes:
            size = _size(goal) * (_SIDE if role in _SIDE_ROLES else 1)
            self._nodes[goal] = _Task(goal, size, size, moves(goal, self._with_z3))
        return self._nodes[goal]

    def _advance(self, node: _Task, above: set[_Task]) -> None:
        """Try one more move, at the goal below this one that looks most promising."""
        above = above | {node}
        node.visits += 1
        self.work += 1

        def scores() -> list[float]:
            """Of going on with each move that was made, and last of trying a new one."""
            found = [
                move.cost + (inf if above.intersection(nodes) else _together(nodes))
                for move, nodes in node.options
            ]
            more = node.size * (1 + _WIDENING * len(found))
            return [*found, more if node.moves and len(above) < _MAX_DEPTH else inf]

        before = scores()
        best = before.index(min(before))
        if best == len(node.options):
            self._widen(node)
        elif before[best] < inf:
            _, below = node.options[best]
            if unproved := [each for each in below if not each.proof]:
                self._advance(max(unproved, key=lambda each: each.estimate), above)
        for move, nodes in node.options:
            if all(each.proof for each in nodes):
                node.proof = Derivation(move.rule, encoded(move.arguments), _proofs(nodes))
                return
        node.estimate = min(scores()) + _PATIENCE * node.visits

    def _widen(self, node: _Task) -> None:
        self.work += _bulk(node.goal)
        for move in node.moves or ():
            nodes = self._after(node.goal, move)
            if nodes is not None and all(nodes != other for _, other in node.options):
                node.options.append((move, nodes))
                return
        node.moves = None

    def _after(self, goal: Goal, move: Move) -> list[_Task] | None:
        """What a move leaves to be proved; None if it does not apply, or leaves something false."""
        self.work += _Z3_WORK if move.rule == "z3" else _bulk(goal)
        try:
            premises = WITH_LIMITS_AND_Z3[move.rule](goal, *move.arguments)
            goals = [each for _, each in premises]
            is_promising = _is_promising(goal, move, [g for g in goals if not g.is_evident])
        except InvalidError:
            return None
        self.work += sum(map(_bulk, goals)) // 2
        if goal in goals or not is_promising:
            return None
        nodes = [self._node(each, role) for role, each in premises if not each.is_evident]
        if move.then and not goals[-1].is_evident:
            if (below := self._after(goals[-1], move.then)) is None:
                return None
            size = _together(below)
            nodes[-1] = _Task(goals[-1], size, size, None, [(move.then._replace(cost=0), below)])
        return nodes


def _together(nodes: Sequence[_Task]) -> float:
    """The hardest goal counts in full, and the others in part."""
    estimates = [node.estimate for node in dict.fromkeys(nodes) if not node.proof]
    return (1 - _OTHERS) * max(estimates, default=0) + _OTHERS * sum(estimates)


def _proofs(nodes: Sequence[_Task]) -> tuple[Derivation, ...]:
    return tuple(node.proof for node in nodes if node.proof)


def _is_promising(goal: Goal, move: Move, left: list[Goal]) -> bool:
    own = samples_of(goal.context)
    parent = own.naming(*move.arguments[:2]) if move.rule == "let" else own
    for each in left:
        is_blind = not samples_of(each.context, parent).count
        if not is_plausible(each) or (is_blind and move.rule in ("swap", "let")):
            return False
    return True


def _bulk(goal: Goal) -> int:
    """Roughly the work of handling a goal once."""
    return 2 + (len(goal.term.key) + sum(len(fact.key) for fact in goal.context.facts) // 2) // 40


def _size(goal: Goal) -> float:
    """A guess at how hard the goal is."""
    term = goal.term
    loose = [a for a in term.atoms if len(a.names) == 1 and is_loose(a, term) and a.kind != "sum"]
    names = {name for atom in loose for name in atom.names}
    tangled = (atom for atom in atoms_within(term) if atom.names - names)
    weights = sum(_WEIGHTS.get(atom.kind, 2.5) for atom in tangled)
    return 0.5 + 0.8 * len(loose) + weights + 0.6 * sqrt(len(term.top))
