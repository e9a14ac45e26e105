"""Local searches in floats that take the same steps on every machine.

They use only the four operations and `fsum`, which IEEE 754 fixes to the last bit. `sum`, `**`,
`math.exp` and linear algebra libraries all differ between platforms or versions of Python.
"""

from collections.abc import Callable, Sequence
from itertools import starmap
from math import fsum
from operator import mul

Vector = Sequence[float]
# At a point: the objective, and then each constraint's slack, which is not to be negative.
Landscape = Callable[[Vector], Vector]
Tangent = tuple[float, Vector]  # a constraint's slack and gradient

_GOLDEN = 0.3819660112501051
_DIFFERENCE = 1e-6
_TOLERANCE = 1e-9
_MAX_PRICE = 1e4  # of a unit of slack; it keeps a step finite when the constraints conflict
_MAX_STEPS = 200


def root(f: Callable[[float], float], low: float, high: float, within: float) -> float:
    """Where f, of opposite signs at the ends, is nearly 0: the Illinois rule of false position."""
    a, b, at_a, at_b = low, high, f(low), f(high)
    for _ in range(_MAX_STEPS):
        if abs(b - a) <= within or abs(at_b) <= within / 100:
            break
        c = b - at_b * (b - a) / (at_b - at_a)
        at_c = f(c)
        a, at_a = (b, at_b) if (at_c < 0) != (at_b < 0) else (a, at_a / 2)
        b, at_b = c, at_c
    return b


def valley(f: Callable[[float], float], low: float, high: float, within: float) -> float:
    """Where f, which falls and then rises, is least, by golden sections. Ties go to the right."""
    best = low + _GOLDEN * (high - low)
    at_best = f(best)
    while high - low > within:
        far = high if high - best > best - low else low
        other = best + _GOLDEN * (far - best)
        at_other = f(other)
        (left, at_left), (right, at_right) = sorted([(best, at_best), (other, at_other)])
        if at_left < at_right:
            high, best, at_best = right, left, at_left
        else:
            low, best, at_best = left, right, at_right
    return best


def minimise(measure: Landscape, start: Vector, box: Sequence[tuple[float, float]]) -> Vector:
    """A local minimum within the box, by sequential quadratic programming.

    This is Powell's method (1978): BFGS updates, and a line search on an exact penalty.
    """
    units = [[float(i == j) for j in range(len(box))] for i in range(len(box))]
    inverse: Sequence[Vector] = units  # of the Lagrangian's Hessian
    x, values = start, measure(start)
    slopes, penalties = _slopes(measure, x, values, box), [0.0 for _ in values[1:]]

    def merit(at: Vector) -> float:
        return at[0] - _dot(penalties, [min(0.0, slack) for slack in at[1:]])

    for _ in range(_MAX_STEPS):
        rows: list[Tangent] = list(zip(values[1:], slopes[1:], strict=True))
        for u, (low, high), unit in zip(x, box, units, strict=True):
            rows += [(u - low, unit), (high - u, [-each for each in unit])]
        step, prices = _quadratic_step(inverse, slopes[0], rows)
        prices = prices[: len(penalties)]
        penalties = [
            max(2 * new, (old + new) / 2) for old, new in zip(penalties, prices, strict=True)
        ]
        promised = merit(values) - merit(_plus(values, 1, _times(slopes, step)))
        length = 1.0
        while length * promised > _TOLERANCE:
            moved = _plus(x, length, step)
            trial = [max(low, min(u, high)) for u, (low, high) in zip(moved, box, strict=True)]
            reached = measure(trial)
            if merit(values) - merit(reached) >= length * promised / 10:
                break
            length /= 3
        else:
            break
        before, slopes = slopes, _slopes(measure, trial, reached, box)
        turn = _plus(_lagrangian(slopes, prices), -1, _lagrangian(before, prices))
        inverse = _updated(inverse, _plus(trial, -1, x), turn, length * promised)
        x, values = trial, reached
    return x


def _slopes(
    measure: Landscape, x: Vector, values: Vector, box: Sequence[tuple[float, float]]
) -> list[Vector]:
    """The gradient of each value, by differences towards the middle of the box."""
    columns = []
    for i, (low, high) in enumerate(box):
        h = _DIFFERENCE if x[i] - low < high - x[i] else -_DIFFERENCE
        beside = measure([*x[:i], x[i] + h, *x[i + 1 :]])
        columns.append([change / h for change in _plus(beside, -1, values)])
    return list(zip(*columns, strict=True))


def _quadratic_step(
    inverse: Sequence[Vector], slope: Vector, rows: Sequence[Tangent]
) -> tuple[Vector, Vector]:
    """The least of the quadratic model, and each row's multiplier, by Hildreth's dual ascent."""
    step, prices = [-each for each in _times(inverse, slope)], [0.0 for _ in rows]
    pushes = [_times(inverse, gradient) for _, gradient in rows]
    for _ in range(_MAX_STEPS):
        before = step
        for i, ((slack, gradient), push) in enumerate(zip(rows, pushes, strict=True)):
            left = slack + _dot(gradient, step)
            gain = _dot(gradient, push)
            if (left < 0 or prices[i]) and gain > 0:
                price = max(0.0, min(prices[i] - left / gain, _MAX_PRICE))
                step, prices[i] = _plus(step, price - prices[i], push), price
        if max(map(abs, _plus(step, -1, before))) < _TOLERANCE:
            break
    return step, prices


def _lagrangian(slopes: Sequence[Vector], prices: Vector) -> Vector:
    return _times(list(zip(*slopes, strict=True)), [1.0, *(-price for price in prices)])


def _updated(inverse: Sequence[Vector], s: Vector, y: Vector, saved: float) -> Sequence[Vector]:
    """BFGS, after the step s changed the gradient by y. With no curvature, steps along s grow."""
    Hy, sy = _times(inverse, y), _dot(s, y)
    if sy <= saved / 1e3:
        return [_plus(row, 4 * s[i] / saved, s) for i, row in enumerate(inverse)]
    scale = (1 + _dot(y, Hy) / sy) / sy
    return [
        _plus(_plus(row, scale * s[i] - Hy[i] / sy, s), -s[i] / sy, Hy)
        for i, row in enumerate(inverse)
    ]


def _dot(a: Vector, b: Vector) -> float:
    return fsum(starmap(mul, zip(a, b, strict=True)))


def _times(matrix: Sequence[Vector], vector: Vector) -> list[float]:
    return [_dot(row, vector) for row in matrix]


def _plus(a: Vector, factor: float, b: Vector) -> list[float]:
    return [u + factor * v for u, v in zip(a, b, strict=True)]
