"""Definitions 4.3, 6.1 and 6.3, checked for every f, g and h of one instance, with no tolerance."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from fractions import Fraction
from inspect import signature
from itertools import pairwise, product
from operator import mul, sub
from typing import Annotated, Any, Literal, NamedTuple

from boundcalc.bilinear.theory.transforms import Transform, shortfalls
from boundcalc.mdp.hypotheses import FiniteProcess, Law, Process
from boundcalc.mdp.kernel import exact
from boundcalc.mdp.process import MDP
from boundcalc.mdp.reals import ExactReal, Irrational
from boundcalc.output.display import Recorded
from boundcalc.output.json_form import Count, WrittenAs, json_of
from boundcalc.support.errors import InputError, blaming, shorten

Estimation = Literal["on-policy", "uniform"]
Discriminator = Callable[[int, int, int], Any]  # v(s, a, s')
MemberVectors = list[list[tuple[ExactReal, ...]]]  # [h][hypothesis]

_ZERO: ExactReal = Fraction(0)


@dataclass(frozen=True)
class Decomposition:
    """W(g, h), X(f, h), and loss(f, o, g, h) for the discrepancy ℓ_f(o_h, g).

    The transition `o` has `r`, `s`, `a` and `s_next`. With `estimation="uniform"`, its action is
    uniform in Equation (2).

    `xi` or `zeta` asks for Definition 6.1. Without `zeta` the second property is an equality.
    `discriminators(h)` lists the functions `v(s, a, s_next)` of F_{h+1} and asks for Definition
    6.3; the loss then takes v last, and the left of (14) is taken to be the Bellman error.
    `covers_values=False` lets F miss a V_f or leave [0, H], which 6.3 forbids.
    `beta` asks for Assumption 6.1 too, which the theorems need: ξ is concave and ζ(z) ≥ β·z.
    """

    W: Callable[[Any, int], Iterable[Any]]
    X: Callable[[Any, int], Iterable[Any]]
    loss: Callable[..., Any]
    _: KW_ONLY
    estimation: Estimation = "on-policy"
    xi: Callable[[Any], Any] | None = None
    zeta: Callable[[Any], Any] | None = None
    discriminators: Callable[[int], Iterable[Discriminator]] | None = None
    covers_values: bool = True
    beta: Fraction | int | None = None

    def __post_init__(self) -> None:
        check_estimation(self.estimation)
        with blaming("beta"):
            if self.beta is not None and exact(self.beta) <= 0:
                raise InputError(f"it is {self.beta}, but it must be positive")


class Working(NamedTuple):
    """How the two sides of a failed equation came about."""

    terms: list[
        tuple[ExactReal, Any, ExactReal]
    ]  # the probability of each o_h, it, and the value there
    W: tuple[ExactReal, ...]  # W(g) − W(f*)
    X: tuple[ExactReal, ...]


WrittenReal = Annotated[ExactReal, WrittenAs(str)]


@dataclass(frozen=True)
class Equation(Recorded):
    """One equation at one f, g and h. Hypotheses are given by their place in the class."""

    equation: str
    f: Count
    g: Count
    h: Count
    f_star: Count
    left: WrittenReal
    relation: Literal["=", "≤", "≥"]
    right: WrittenReal
    at: tuple[WrittenReal, ...] = ()  # for Assumption 6.1: where ξ or ζ was taken
    working: Working | None = field(default=None, compare=False, repr=False)

    @property
    def holds(self) -> bool:
        if self.relation == "=":
            return self.left == self.right
        return not (self.right < self.left if self.relation == "≤" else self.left < self.right)

    def to_json(self) -> dict[str, object]:
        keys = ["equation", "f", "g", "h", "f_star", "left", "relation", "right"]
        return json_of(self, [*keys, "at"] if self.at else keys)


@dataclass(frozen=True)
class Comparisons:
    """How many comparisons were made, how many had a non-zero side, and the one that failed."""

    cases: int
    nonzero: int
    violation: Equation | None


class RangeError(InputError):
    """A discriminator leaves [0, H]. Where the paper chose it, that is a counterexample."""

    violation: Equation


def check_estimation(estimation: object) -> None:
    if estimation not in ("on-policy", "uniform"):
        raise InputError(f"estimation is 'on-policy' or 'uniform', not {estimation!r}")


def takes(function: Any, count: int) -> bool:
    """Whether it can be called with this many arguments."""
    try:
        signature(function).bind(*range(count))
    except TypeError:
        return False
    except ValueError:  # compiled code need not say
        return True
    return True


def check_takes(name: str, function: Any, *arguments: str) -> None:
    if not takes(function, len(arguments)):
        raise InputError(f"{name} must be a function of ({', '.join(arguments)})")


def realised(
    process: MDP | Process, hypotheses: Iterable[Any]
) -> tuple[Process, list[Any], list[int]]:
    """The process, the class, and the places in it that could be f*."""
    if not isinstance(process, MDP | Process):
        raise InputError(f"expected an MDP, not {shorten(repr(process))}")
    if not isinstance(hypotheses, Iterable):
        raise InputError(f"expected a list of hypotheses, not {shorten(repr(hypotheses))}")
    process = FiniteProcess(process) if isinstance(process, MDP) else process
    members = list(hypotheses)
    optimal = [index for index, f in enumerate(members) if process.is_optimal(f)]
    if not optimal:
        raise InputError(
            "the class has no f*: no hypothesis has Q = Q*; add Hypothesis(mdp.optimal_q())"
        )
    return process, members, optimal


def check(process: MDP | Process, hypotheses: Iterable[Any], claim: Decomposition) -> Comparisons:
    """Stops at the first violation. Raises InputError where the definition does not apply."""
    if not isinstance(claim, Decomposition):
        raise InputError(f"expected Decomposition(W, X, loss), not {shorten(repr(claim))}")
    check_takes("W", claim.W, "g", "h")
    check_takes("X", claim.X, "f", "h")
    check_takes("the loss", claim.loss, *("foghv" if claim.discriminators else "fogh"))
    process, members, optimal = realised(process, hypotheses)
    # Several hypotheses can share Q* and differ in W. The definition needs one of them to work.
    failures = []
    for f_star in optimal:
        result = _tally(_comparisons(process, members, claim, f_star))
        if result.violation is None:
            return result
        failures.append(result)
    failed = failures[0].violation
    assert failed is not None
    working = _working(process, members, claim, failed)
    return replace(failures[0], violation=replace(failed, working=working))


def _working(
    process: Process, members: Sequence[Any], claim: Decomposition, failed: Equation
) -> Working | None:
    if failed.at:
        return None
    f, g, h = members[failed.f], members[failed.g], failed.h
    if failed.equation in ("1", "12", "14"):
        if not hasattr(f, "residual"):  # under Gaussian noise, the error is no finite sum
            return None
        terms = [(p, o, f.residual(h, o)) for p, o in process.observed(f, h, False)]
    else:
        law = process.observed(f, h, claim.estimation == "uniform")
        family = _family(members, claim, h, failed.f_star)
        means = [mean_loss(claim.loss, law, f, g, h, *v) for v in family]
        if failed.equation == "property 3":
            means = list(map(_size, means))
        v = family[means.index(max(means))]
        terms = [(p, o, claim.loss(f, o, g, h, *v)) for p, o in law]
    W, X = _vectors(claim, members, h)
    return Working(terms, tuple(map(sub, W[failed.g], W[failed.f_star])), X[failed.f])


def _tally(comparisons: Iterable[Equation]) -> Comparisons:
    cases = nonzero = 0
    for comparison in comparisons:
        cases += 1
        nonzero += bool(comparison.left or comparison.right)
        if not comparison.holds:
            return Comparisons(cases, nonzero, comparison)
    return Comparisons(cases, nonzero, None)


def _comparisons(
    process: Process, members: Sequence[Any], claim: Decomposition, star: int
) -> Iterator[Equation]:
    first, second = ("1", "2")
    if claim.discriminators:
        first, second = ("14", "15")
    elif claim.xi or claim.zeta:
        first, second = ("12", "13")
    met = []
    for h in range(process.horizon):
        W, X = _vectors(claim, members, h)
        W = [tuple(w - w_star for w, w_star in zip(row, W[star], strict=True)) for row in W]
        forms = [[_size(sum(map(mul, W_g, X_f), _ZERO)) for W_g in W] for X_f in X]
        xi, zeta = _applied("xi", claim.xi, forms), _applied("zeta", claim.zeta, forms)
        met += [form for row in forms for form in row]
        family = _family(members, claim, h, star)
        for i, f in enumerate(members):
            error = _size(process.bellman_error(f, h))
            yield Equation(first, i, i, h, star, error, "≤", xi[i][i])
            law = process.observed(f, h, claim.estimation == "uniform")
            for j, g in enumerate(members):
                means = [mean_loss(claim.loss, law, f, g, h, *v) for v in family]
                if j == star and second != "2":
                    yield Equation("property 3", i, j, h, star, max(map(_size, means)), "=", _ZERO)
                relation: Literal["=", "≥"] = "≥" if claim.zeta else "="
                yield Equation(second, i, j, h, star, _size(max(means)), relation, zeta[i][j])
    if claim.beta is not None:
        transforms = _transform("xi", claim.xi), _transform("zeta", claim.zeta)
        for clause, at, left, right in shortfalls(*transforms, exact(claim.beta), met):
            yield Equation(clause, star, star, 0, star, left, "≥", right, at)


def mean_loss(
    loss: Callable[..., Any], law: Law, f: Any, g: Any, h: int, *v: Discriminator
) -> ExactReal:
    values = ((p, _number("the loss", loss(f, o, g, h, *v))) for p, o in law)
    return sum((p * value for p, value in values if isinstance(value, Irrational) or value), _ZERO)


def _transform(name: str, function: Callable[[Any], Any] | None) -> Transform:
    return lambda x: _number(name, function(x)) if function else x


def _size(x: ExactReal) -> ExactReal:
    return -x if x < 0 else x


def _number(origin: str, value: object) -> ExactReal:
    try:
        return value if isinstance(value, Irrational) else exact(value)
    except InputError as error:
        raise InputError(f"{origin} must give exact numbers, but {error}") from None


def _vectors(claim: Decomposition, members: Sequence[Any], h: int) -> MemberVectors:
    def vector(name: str, value: Iterable[Any]) -> tuple[ExactReal, ...]:
        try:
            entries = iter(value)
        except TypeError:
            raise InputError(f"{name} must give a vector, not {shorten(repr(value))}") from None
        return tuple(_number(name, entry) for entry in entries)

    W = [vector(f"W at h = {h}", claim.W(g, h)) for g in members]
    X = [vector(f"X at h = {h}", claim.X(f, h)) for f in members]
    if len({*map(len, W), *map(len, X)}) > 1:
        of_W, of_X = (" or ".join(map(str, sorted({*map(len, side)}))) for side in (W, X))
        raise InputError(f"at h = {h}, W has {of_W} entries and X has {of_X}; they must match")
    return [W, X]


def _applied(
    name: str, function: Callable[[Any], Any] | None, forms: list[list[ExactReal]]
) -> list[list[ExactReal]]:
    """ξ or ζ of each form. That it never decreases can be checked only at these points."""
    if function is None:
        return forms
    values = [[_number(name, function(x)) for x in row] for row in forms]
    if at_zero := _number(name, function(_ZERO)):
        raise InputError(f"{name}(0) must be 0, but it is {at_zero}")
    pairs = (pair for rows in zip(forms, values, strict=True) for pair in zip(*rows, strict=True))
    for (x, low), (y, high) in pairwise(sorted([(_ZERO, _ZERO), *pairs], key=lambda p: p[0])):
        if high < low:
            raise InputError(f"{name} must not decrease, but {name}({y}) < {name}({x})")
    return values


def _family(
    members: Sequence[Any], claim: Decomposition, h: int, star: int
) -> list[tuple[Discriminator, ...]]:
    """The loss's extra arguments: each discriminator in turn, or once none."""
    if claim.discriminators is None:
        return [()]
    family = list(claim.discriminators(h))
    if not family:
        raise InputError(f"there are no discriminators at h = {h}")
    if claim.covers_values:
        H, S, A = members[0].shape
        points = list(product(range(S), range(A), range(S)))
        tables = [[_number("a discriminator", v(*point)) for point in points] for v in family]
        for in_range in (
            Equation("range", star, star, h, star, min(map(min, tables)), "≥", _ZERO),
            Equation("range", star, star, h, star, max(map(max, tables)), "≤", Fraction(H)),
        ):
            if not in_range.holds:
                error = RangeError(f"at h = {h}, a discriminator leaves [0, H] = [0, {H}]")
                error.violation = in_range
                raise error
        for index, f in enumerate(members):
            if [f.V[h + 1][s_next] for _, _, s_next in points] not in tables:
                raise InputError(f"at h = {h}, no discriminator is V[h + 1] of hypothesis {index}")
    return [(v,) for v in family]
