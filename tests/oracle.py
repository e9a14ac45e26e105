"""The paper's bounds typed again, in mpmath, sharing nothing with the catalogue or its solvers."""

from fractions import Fraction

import mpmath

mp = mpmath.mp.clone()
mp.dps = 150
ln, sqrt, ceil = mp.log, mp.sqrt, mp.ceil

LINEAR = {"linear-qv": 12, "bellman-complete": 20, "linear-mixture": 16}
MODELS = ["finite-class", "low-occupancy", "bellman-rank", *LINEAR]
REFERENCE = {"delta": "0.05", "d": 10, "H": 20, "B_X": 1, "B_W": 20, "N": 10**6, "A": 4}


def real(value):
    value = Fraction(value)
    return mp.mpf(value.numerator) / value.denominator


def taken_by(model, values):
    unused = {"N", "A"} if model in LINEAR else set() if model == "bellman-rank" else {"A"}
    return {name: value for name, value in values.items() if name not in unused}


def eps_gen(model, m, values):
    H, d, B = values["H"], values["d"], real(values["B_X"]) * real(values["B_W"])
    if model in LINEAR:
        gamma = ceil(3 * d * ln(1 + 24 * B**2 * m))
        return LINEAR[model] * H * sqrt(gamma * ln(1 + 3 * B * sqrt(gamma * m)) / m)
    weight = 4 * values["A"] if model == "bellman-rank" else 1
    return H * sqrt(8 * weight * (1 + ln(values["N"])) / m)


def theorem_5_1(model, m, values, T=None):
    """(T, R, bound) at the batch size m."""
    H, d, B = values["H"], values["d"], real(values["B_X"]) * real(values["B_W"])
    error = eps_gen(model, m, values)
    T = T or H * int(ceil(3 * d * ln(1 + 3 * B**2 / error**2)))
    confidence = sqrt(ln(T * H / real(values["delta"])))
    return T, sqrt(T) * error * confidence, 3 * H * error * (1 + sqrt(T) * confidence)
