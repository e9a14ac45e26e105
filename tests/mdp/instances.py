"""MDPs with classes of Q tables, for the tests of ranks and of runs. f* comes last."""

from fractions import Fraction

import numpy as np

from boundcalc import MDP


def exact(numerators, denominators):
    return np.vectorize(lambda p, q: Fraction(int(p), int(q)))(numerators, denominators)


def simplex(rng, *shape):
    weights = rng.integers(1, 30, shape)
    return exact(weights, weights.sum(axis=-1, keepdims=True))


def random_mdp(rng, S, A, H):
    """Rewards depend on the next state, and the start is spread out."""
    P, r = simplex(rng, H, S, A, S), exact(rng.integers(0, 11, (H, S, A, S)), 10)
    return MDP.from_arrays(P, r, layout="HSAS", start=simplex(rng, S))


def random_tables(rng, mdp, count):
    shape = (count, mdp.horizon, mdp.states, mdp.actions)
    return [*exact(rng.integers(0, 100 * mdp.horizon, shape), 100).tolist(), mdp.optimal_q()]


def rivals(rng, mdp, count):
    models = (random_mdp(rng, mdp.states, mdp.actions, mdp.horizon) for _ in range(count))
    return [model.optimal_q() for model in (*models, mdp)]


def lock_arrays(code, actions, prize):
    """State 0 is on track, and a wrong digit leads to state 1 for good.

    The last digit opens the lock with probability `prize`, which pays 1.
    """
    P = np.zeros((len(code), 2, actions, 2), dtype=object)
    r = np.zeros_like(P)
    P[..., 1] = 1
    for h, digit in enumerate(code):
        P[h, 0, digit] = 1, 0
    P[-1, 0, code[-1]], r[-1, 0, code[-1], 0] = (prize, 1 - prize), 1
    return P, r


def lock(code, actions):
    """A lock with a prize of 1/2, and the optimal Q of each lock whose code is one digit off.

    Those promise more the earlier they go wrong. A policy that leaves the track shows nothing of
    later digits, so optimism must try every one of them before it reaches f*.
    """

    def built(digits, prize):
        return MDP.from_arrays(*lock_arrays(digits, actions, prize), layout="HSAS", start=0)

    mdp = built(code, Fraction(1, 2))
    wrong = [
        built([*code[:h], a, *code[h + 1 :]], Fraction(1, 2) + Fraction(len(code) - h, 20))
        for h in range(len(code))
        for a in range(actions)
        if a != code[h]
    ]
    return mdp, [model.optimal_q() for model in (*wrong, mdp)]
