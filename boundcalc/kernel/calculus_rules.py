"""The rules that let one variable x move. inference.py has the notation, and these two are new:

Γ∖x    what Γ says of the other variables
f      the goal's term, divided by a positive `scale`, as a function of x

The first three rules are the mean value theorem. A term is continuous wherever it is defined,
`limit` shows that it has a value at an end, and `derivative` that it is smooth in between.
"""

from boundcalc.kernel.context import POSITIVE, Bound, Context, Goal
from boundcalc.kernel.derivatives import derivative, limit
from boundcalc.kernel.inference import Inference, as_atom, inequality, rule
from boundcalc.kernel.reader import TermReader
from boundcalc.kernel.terms import ZERO, Term, check, variable

_MAX_SKIPPED = 16


@rule
def monotone(step: Inference, goal: Goal, name: str, start: Term, side: int, scale: Term) -> None:
    """f does not fall on the way from `start` to x. For side = 1, and mirrored for −1:

    Γ ⊢ x ≥ start    Γ∖x ⊢ f(start) ≻ 0    Γ∖x, start < x < its upper bounds ⊢ f′(x) ≥ 0
    ────────────────────────────────────────────────────────────────────────────────────
                                       Γ ⊢ scale·f(x) ≻ 0

    Where x > start and f(start) = 0, a strict goal follows from f′(x) > 0 instead.
    """
    check(side in (1, -1))
    relation, start = inequality(goal), step.rebuild(start)
    f = _scaled(step, goal, scale)
    is_apart = relation == ">" and step.context.shows((variable(name) - start) * side, POSITIVE)
    others, bounds = _without(step, name, [Bound(side, start, is_apart)])
    at_start = TermReader(others)
    value = limit(at_start, f, name, start)
    rises_strictly = is_apart and value == ZERO
    step.need("value", value, ">=" if rises_strictly else relation, at_start)
    beyond = _beyond(others, name, start, side, bounds)
    step.need("derivative", _slope(beyond, f, name) * side, ">" if rises_strictly else ">=", beyond)


@rule
def least_at(step: Inference, goal: Goal, name: str, turn: Term, scale: Term) -> None:
    """f falls as far as `turn`, and rises after it. In the last two premises x keeps its bounds.

    Γ∖x ⊢ f(turn) ≻ 0    Γ∖x, x > turn ⊢ f′(x) ≥ 0    Γ∖x, x < turn ⊢ f′(x) ≤ 0
    ───────────────────────────────────────────────────────────────────────────
                                 Γ ⊢ scale·f(x) ≻ 0
    """
    relation, turn = inequality(goal), step.rebuild(turn)
    f = _scaled(step, goal, scale)
    others, bounds = _without(step, name, [], turn)
    at_turn = TermReader(others)
    step.need("value", limit(at_turn, f, name, turn), relation, at_turn)
    for side in (1, -1):
        beyond = _beyond(others, name, turn, side, bounds)
        step.need("derivative", _slope(beyond, f, name) * side, ">=", beyond)


@rule
def concave(step: Inference, goal: Goal, name: str, low: Term, high: Term, scale: Term) -> None:
    """A concave f is least at an end.

    Γ ⊢ low ≤ x ≤ high    Γ∖x ⊢ f(low), f(high) ≻ 0    Γ∖x, low < x < high ⊢ f″(x) ≤ 0
    ──────────────────────────────────────────────────────────────────────────────────
                                    Γ ⊢ scale·f(x) ≻ 0
    """
    relation, low, high = inequality(goal), step.rebuild(low), step.rebuild(high)
    f = _scaled(step, goal, scale)
    ends = [Bound(1, low, strict=False), Bound(-1, high, strict=False)]
    others, _ = _without(step, name, ends)
    for end in (low, high):
        at_end = TermReader(others)
        step.need("value", limit(at_end, f, name, end), relation, at_end)
    between = _strictly_within(others, name, ends)
    slope = derivative(between, f, name)
    step.need("curvature", derivative(between, slope, name), "<=", between)


@rule
def induction(step: Inference, goal: Goal, name: str, start: Term) -> None:
    """For a whole n and a whole `start`. In the last premise, n + 1 keeps the upper bounds of n.

    Γ ⊢ n ≥ start    Γ∖n ⊢ t(start) R 0    Γ∖n, n ≥ start, t(n) R 0 ⊢ t(n + 1) R 0
    ──────────────────────────────────────────────────────────────────────────────
                                     Γ ⊢ t(n) R 0
    """
    n, start = variable(name), step.rebuild(start)
    check(step.context.is_whole(n) and step.context.is_whole(start))
    others, bounds = _without(step, name, [Bound(1, start, strict=False)])

    base = TermReader(others)
    step.need("base", base.rebuild(goal.term, {as_atom(n): start}), goal.relation, base)

    onward = TermReader(others)
    onward.assume(n - start, ">=")
    for bound in bounds:
        if bound.side < 0:
            onward.assume(bound.gap(n + 1), bound.relation)
    with onward.granting(True):  # that t(n) is defined is part of the hypothesis
        onward.assume(onward.rebuild(goal.term), goal.relation)
    step.need("step", onward.rebuild(goal.term, {as_atom(n): n + 1}), goal.relation, onward)


@rule
def telescope(step: Inference, goal: Goal, total: Term, F: Term, way: int, skipped: int) -> None:
    """`total` is Σ a(k) for k from `first` to `last`. For way = 1, and mirrored for −1:

    Γ ⊢ m ≤ last + 1    Γ, m ≤ k ≤ last ⊢ a(k) ≤ F(k) − F(k − 1)    Γ, total ≤ B ⊢ t R 0
    ────────────────────────────────────────────────────────────────────────────────────
                                        Γ ⊢ t R 0

    Here m = first + skipped, and B = a(first) + … + a(m − 1) + F(last) − F(m − 1).
    """
    check(total.atom in goal.term.atoms and as_atom(total).kind == "sum")
    check(way in (1, -1) and 0 <= skipped <= _MAX_SKIPPED)
    binder, a, first, last = as_atom(total).parts
    check(step.context.is_whole(first) and step.context.is_whole(last))
    m = first + skipped

    def at(reader: TermReader, term: Term, place: Term) -> Term:
        return reader.rebuild(term, {as_atom(binder): place})

    step.need("length", last + 1 - m, ">=")
    head = sum((at(step, a, first + i) for i in range(skipped)), ZERO)
    bound = head + at(step, F, last) - at(step, F, m - 1)
    each, k = step.over(m, last)
    increase = at(each, F, k) - at(each, F, k - 1)
    relation = ">=" if way == 1 else "<="  # B lies above the total, or else below it
    step.need("term", increase - at(each, a, k), relation, each)
    step.assume(bound - total, relation)
    step.need("rest", goal.term, goal.relation)


def _scaled(step: Inference, goal: Goal, scale: Term) -> Term:
    scale = step.rebuild(scale)
    step.need("scale", scale, ">")
    return goal.term / scale


def _slope(reader: TermReader, f: Term, name: str) -> Term:
    return ZERO if reader.context.is_empty else derivative(reader, f, name)


def _without(
    step: Inference, name: str, ends: list[Bound], *places: Term
) -> tuple[Context, list[Bound]]:
    """Γ∖x, and the bounds on x in terms of the other variables.

    The `ends` are among those bounds, and become premises. Neither they nor the `places` may
    move with x.
    """
    x, old = step.rebuild(variable(name)), step.context
    fixed = [*places, *(end.value for end in ends)]
    check(not any(name in term.names for term in fixed))
    for end in ends:
        step.need("bound", end.gap(x), end.relation)
    bounds = ends + [bound for bound in old.bounds(as_atom(x)) if name not in bound.value.names]

    others = TermReader(
        old.keeping(fact for fact in old.facts if name not in fact.names), granted=True
    )
    for other in map(variable, sorted(old.names - {name})):
        for bound in old.ends(other):
            others.assume(bound.gap(other), bound.relation)
    for term in (*fixed, *(bound.value for bound in bounds)):
        others.rebuild(term)  # it is defined in Γ, which says something of its variables
    lows = [bound for bound in bounds if bound.side > 0]
    highs = [bound for bound in bounds if bound.side < 0]
    for low in lows:
        for high in highs:
            others.assume(high.value - low.value, ">" if low.strict or high.strict else ">=")
    check(not others.goals)
    return others.context, bounds


def _beyond(others: Context, name: str, start: Term, side: int, bounds: list[Bound]) -> TermReader:
    """The values of x on one side of `start`, as far as the bounds that lie ahead."""
    ahead = [bound for bound in bounds if bound.side != side]
    return _strictly_within(others, name, [Bound(side, start, strict=True), *ahead])


def _strictly_within(others: Context, name: str, bounds: list[Bound]) -> TermReader:
    """The real values of x strictly within the bounds, whether or not x was whole."""
    reader = TermReader(others.keeping(others.facts, others.integers - {name}))
    for bound in bounds:
        reader.assume(bound.gap(variable(name)), ">")
    return reader
