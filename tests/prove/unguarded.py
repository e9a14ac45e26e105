"""The prover with nothing to shield the checker from a false claim."""

from contextlib import suppress
from unittest.mock import patch

from boundcalc.kernel.boxes import replay_boxes
from boundcalc.kernel.domain import Domain
from boundcalc.kernel.further_rules import WITH_LIMITS_AND_Z3
from boundcalc.kernel.replay import replay
from boundcalc.kernel.terms import InvalidError
from boundcalc.prove import attempt, subdivision
from boundcalc.refute.points import Reading


def accepts(claim, proof):
    with suppress(InvalidError):
        if proof[0] == "boxes":
            replay_boxes(claim, proof)
        else:
            replay(claim, proof, WITH_LIMITS_AND_Z3)
        return True
    return False


def proves(claim, share=0.01, with_z3=False):
    """There is no search for a counterexample, and floats do not prune goals that look false."""
    with (
        patch.object(attempt, "is_plausible", lambda goal: True),
        patch.object(subdivision, "MAX_BOXES", 40),
    ):
        proof = attempt.Attempt(claim, with_z3).run(share)
        proof = proof or subdivision.cover(Domain(claim), lambda _: Reading("undecided"))
    return bool(proof) and accepts(claim, proof)
