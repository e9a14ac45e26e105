"""A proof without its detours: a step goes where a later one serves in its place."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from boundcalc.kernel.claim import Derivation
from boundcalc.kernel.context import Premise
from boundcalc.kernel.further_rules import WITH_LIMITS_AND_Z3
from boundcalc.kernel.replay import decoded, replayed
from boundcalc.kernel.terms import InvalidError

_REACH = 3  # how many steps may be skipped at once


def pruned(premises: Sequence[Premise], proofs: Sequence[Derivation]) -> tuple[Derivation, ...]:
    waiting = [premise for premise in premises if not premise.goal.is_evident]
    return tuple(map(_pruned, waiting, proofs))


def _pruned(premise: Premise, proof: Derivation) -> Derivation:
    for later in _later(proof, _REACH):
        with suppress(InvalidError):
            replayed([premise], [later], WITH_LIMITS_AND_Z3)
            return _pruned(premise, later)
    if not proof.proofs:
        return proof
    below = WITH_LIMITS_AND_Z3[proof.rule](premise.goal, *map(decoded, proof.arguments))
    return proof._replace(proofs=pruned(below, proof.proofs))


def _later(proof: Derivation, reach: int) -> Iterator[Derivation]:
    """Those of the main line, the furthest first. z3 would take too long over each."""
    if reach and proof.proofs and not _uses_z3(last := proof.proofs[-1]):
        yield from _later(last, reach - 1)
        yield last


def _uses_z3(proof: Derivation) -> bool:
    return proof.rule == "z3" or any(map(_uses_z3, proof.proofs))
