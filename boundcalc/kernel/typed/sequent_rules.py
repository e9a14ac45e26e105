"""The rules: each is a function from a sequent to premises that together imply it.

Each is stated above its code, with the premises over a line and the goal under it. G is any goal,
t R 0 is a comparison, and G[x := y] is G with y put in for x. The arguments come from the search,
so nothing is assumed of them: each formula among them goes through `admitted`.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from boundcalc.expr import nodes
from boundcalc.expr.functions import CONSTANTS
from boundcalc.expr.lexing import NAME
from boundcalc.expr.nodes import ZERO, Comparison, Condition, Node, call, multiply, symbol
from boundcalc.expr.substitution import replaced, substitute
from boundcalc.expr.types import shaped
from boundcalc.kernel.claim import Claim
from boundcalc.kernel.context import ANY, SIGNS
from boundcalc.kernel.terms import InvalidError, check
from boundcalc.kernel.typed.cited_facts import cited_facts
from boundcalc.kernel.typed.normal_form import Algebra, combined
from boundcalc.kernel.typed.obligations import obligations
from boundcalc.kernel.typed.sequent import Hypotheses, Sequent

Named = Sequence[tuple[str, Node]]  # values for names
Premises = Sequence[Sequent | Claim]  # a Claim is about numbers alone

_MAX_NESTING = 4


def by_numbers(sequent: Sequent, statement: Node, given: Sequence[Node], named: Named) -> Premises:
    """A claim about numbers, that C₁, …, Cₙ imply S, holds of any values v for its variables x.

    Γ ⊢ Cᵢ[x := v] for each i    C₁, …, Cᵢ₋₁ ⊢ Cᵢ is defined, for each i    C₁, …, Cₙ ⊢ S
    ─────────────────────────────────────────────────────────────────────────────────────
                                       Γ ⊢ S[x := v]
    """
    here, algebra = sequent.hypotheses, sequent.hypotheses.algebra
    values = {name: here.admitted(value) for name, value in named}
    variables = frozenset(values)
    check(all(re.fullmatch(NAME, name) for name in variables))
    constants = CONSTANTS.keys() - algebra.types.keys()
    check(all(truth.symbols <= variables | constants for truth in (statement, *given)))
    check(not any(map(algebra.rank, values.values())))
    conclusion = here.admitted(substitute(statement, values))
    conditions = [here.admitted(substitute(truth, values)) for truth in given]
    check(algebra.truth(conclusion) == sequent.goal)

    integers = frozenset(name for name, value in values.items() if algebra.is_whole(value))
    plain = Algebra(dict.fromkeys(variables, shaped()), integers, {})
    claims = []
    earlier: tuple[Condition, ...] = ()
    for truth in given:
        if any(obligations(truth, plain)):
            side = truth.parts[0] - truth.parts[1] if truth.kind in nodes.RELATIONS else truth
            is_defined = Condition((Comparison(side, "==", side),))  # true wherever it is defined
            claims.append(Claim(is_defined, earlier, integers, declared=variables))
        earlier += (Condition.of(truth),)
    claims.append(Claim(Condition.of(statement), earlier, integers, declared=variables))
    return [*here.goals(*conditions), *claims]


def by_signs(sequent: Sequent, *relations: str) -> Premises:
    """Such as t = 0 from t ≥ 0 and t ≤ 0.

    Γ ⊢ t Rᵢ 0 for each i
    ─────────────────────    if R allows each sign that all the Rᵢ allow
          Γ ⊢ t R 0
    """
    t, relation = _compared(sequent)
    check(ANY.intersection(*(SIGNS[each] for each in relations)) <= SIGNS[relation])
    return sequent.hypotheses.goals(*(call(each, t, ZERO) for each in relations))


def by_bound(sequent: Sequent, c: Node, fact: Node, rest: Node, is_spent: int) -> Premises:
    """A multiple of a fact f ρ 0 is taken away. ρ is =, or else ρ and R are each > or ≥.

    Γ ⊢ rest R 0    Γ ⊢ f ρ 0    Γ ⊢ c ≥ 0, unless ρ is =    Γ ⊢ t = c·f + rest
    ───────────────────────────────────────────────────────────────────────────
                                    Γ ⊢ t R 0

    With `is_spent`, ρ is >, and the premises have c > 0 and rest ≥ 0 instead.
    """
    here = sequent.hypotheses
    t, relation = _compared(sequent)
    c, rest, fact = map(here.admitted, (c, rest, fact))
    f, zero = fact.parts
    check(zero == ZERO and not any(map(here.algebra.rank, (c, f, rest))))
    check(fact.kind == "==" or {fact.kind, relation} <= {">", ">="})
    equation = call("==", t, multiply(c, f) + rest)
    if is_spent:
        check(fact.kind == ">")
        return here.goals(call(">=", rest, ZERO), fact, call(">", c, ZERO), equation)
    if fact.kind == "==":
        return here.goals(call(relation, rest, ZERO), fact, equation)
    return here.goals(call(relation, rest, ZERO), fact, call(">=", c, ZERO), equation)


def by_cases(sequent: Sequent, condition: Node) -> Premises:
    """A comparison C holds, or it does not.

    Γ, C ⊢ G    Γ, not C ⊢ G
    ────────────────────────
             Γ ⊢ G
    """
    here = sequent.hypotheses
    condition = here.admitted(condition)
    check(condition.kind in nodes.RELATIONS)
    cases = [here.assuming(case) for case in (condition, nodes.opposite(condition))]
    return [replace(sequent, hypotheses=case) for case in cases]


def by_weakening(sequent: Sequent) -> Premises:
    """The newest hypotheses Δ are not needed. G may not have their index.

     Γ ⊢ G
    ────────
    Γ, Δ ⊢ G
    """
    outer = sequent.hypotheses.outer
    if outer is None or not sequent.goal.symbols <= outer.names:
        raise InvalidError
    return [replace(sequent, hypotheses=outer)]


def by_rewriting(sequent: Sequent, old: Node, new: Node) -> Premises:
    """Equals for equals, which may be vectors or matrices.

    Γ ⊢ G[old := new]    Γ ⊢ old = new
    ──────────────────────────────────
                  Γ ⊢ G
    """
    here = sequent.hypotheses
    equation = here.admitted(call("==", old, new))
    return here.goals(_rewritten(sequent, *equation.parts), equation)


def by_splitting(sequent: Sequent, loop: Node, m: Node) -> Premises:
    """A sum L(a, b) over a..b is cut after a whole m. So is a product, a maximum or a minimum.

    Γ ⊢ G[L(a, b) := L(a, m) + L(m + 1, b)]    Γ ⊢ a − 1 ≤ m ≤ b
    ────────────────────────────────────────────────────────────
                               Γ ⊢ G

    For a maximum or a minimum, both parts must have a term.
    """
    here = sequent.hypotheses
    k, term, a, b = _range_of(here, loop, *nodes.LOOPS)
    m = here.admitted(m)
    check(here.algebra.is_whole(m))
    parts = [call(loop.kind, k, term, a, m), call(loop.kind, k, term, m + 1, b)]
    within = "<" if loop.kind in ("max over", "min over") else "<="
    goal = _rewritten(sequent, loop, combined(loop.kind, parts))
    return here.goals(goal, call(within, a - 1, m), call(within, m, b))


def by_shifting(sequent: Sequent, loop: Node, step: Node) -> Premises:
    """The index of a sum, a product, a maximum or a minimum moves by a whole step s.

    Γ ⊢ G[Σ f(k) over a..b := Σ f(k − s) over a + s..b + s]
    ───────────────────────────────────────────────────────
                             Γ ⊢ G
    """
    here = sequent.hypotheses
    k, term, a, b = _range_of(here, loop, *nodes.LOOPS)
    step = here.admitted(step)
    check(here.algebra.is_whole(step) and k.name not in step.symbols)
    moved = call(loop.kind, k, substitute(term, {k.name: k - step}), a + step, b + step)
    return here.goals(_rewritten(sequent, loop, moved))


def by_attaining(sequent: Sequent, loop: Node, name: str) -> Premises:
    """The maximum M of f over a..b is attained at some j, a new name. So is a minimum.

    Γ, a ≤ j ≤ b, M = f(j) ⊢ G[M := f(j)]    Γ ⊢ a ≤ b
    ──────────────────────────────────────────────────
                          Γ ⊢ G
    """
    here, j = sequent.hypotheses, symbol(name)
    k, term, a, b = _range_of(here, loop, "max over", "min over")
    attained = substitute(term, {k.name: j})
    there = here.assuming(
        call("<=", a, j), call("<=", j, b), call("==", loop, attained), index=name
    )
    return [*there.goals(_rewritten(sequent, loop, attained)), *here.goals(call("<=", a, b))]


def for_each(sequent: Sequent, name: str) -> Premises:
    """k is a new name, for a whole number.

      Γ, a ≤ k ≤ b ⊢ P(k)
    ───────────────────────
    Γ ⊢ P(k) for k in a..b
    """
    here, k = sequent.hypotheses, symbol(name)
    P, a, b = _quantified(sequent.goal)
    within = here.assuming(call("<=", a, k), call("<=", k, b), index=name)
    return within.goals(P(k))


def by_induction(sequent: Sequent, name: str, way: int) -> Premises:
    """k is a new name, for a whole number. For way = 1, and mirrored for −1:

    Γ, a ≤ b ⊢ P(a)    Γ, a ≤ k, k + 1 ≤ b, P(k) ⊢ P(k + 1)
    ───────────────────────────────────────────────────────
                    Γ ⊢ P(k) for k in a..b
    """
    here, k = sequent.hypotheses, symbol(name)
    P, a, b = _quantified(sequent.goal)
    check(way in (1, -1))
    if way == 1:
        start = a
        onward = here.assuming(call("<=", a, k), call("<=", k + 1, b), P(k), index=name)
    else:
        start = b
        onward = here.assuming(call("<=", a, k - 1), call("<=", k, b), P(k), index=name)
    return [*here.assuming(call("<=", a, b)).goals(P(start)), *onward.goals(P(k + way))]


def by_instance(sequent: Sequent, general: Node, m: Node) -> Premises:
    """What holds for each k holds for a whole m.

    Γ ⊢ P(k) for k in a..b    Γ ⊢ a ≤ m ≤ b
    ───────────────────────────────────────
                   Γ ⊢ P(m)
    """
    here, algebra = sequent.hypotheses, sequent.hypotheses.algebra
    general, m = here.admitted(general), here.admitted(m)
    P, a, b = _quantified(general)
    check(algebra.is_whole(m) and algebra.truth(P(m)) == sequent.goal)
    return here.goals(general, call("<=", a, m), call("<=", m, b))


def by_citing(sequent: Sequent, name: str, named: Named) -> Premises:
    """A fact of facts.toml says that its conditions Cᵢ imply S, whatever its variables x are.

    Γ ⊢ Cᵢ[x := v] for each i
    ─────────────────────────
          Γ ⊢ S[x := v]
    """
    here = sequent.hypotheses
    statement, given = cited_facts()[name].instance(dict(named), here.algebra)
    check(sequent.goal in [each.goal for each in here.goals(here.admitted(statement))])
    return here.goals(*map(here.admitted, given))


def by_quadratic_form(sequent: Sequent, name: str) -> Premises:
    """The meaning of PSD. x is a new name, for a vector of length d.

    Γ ⊢ Aᵀ = A    Γ ⊢ xᵀAx ≥ 0
    ──────────────────────────
         Γ ⊢ A in PSD(d)
    """
    here, x = sequent.hypotheses, symbol(name)
    check(sequent.goal.kind == nodes.MEMBER and sequent.goal.parts[1].kind == "PSD")
    A, space = sequent.goal.parts
    old = here.algebra
    wider = Algebra({**old.types, name: shaped(*space.parts)}, old.integers, old.definite)
    there = replace(here.assuming(index=name), algebra=wider)
    form = call(">=", call("dot", x, multiply(A, x)), ZERO)
    return [*here.goals(call("==", call("transpose", A), A)), *there.goals(form)]


def _compared(sequent: Sequent) -> tuple[Node, str]:
    """t and R, of a goal t R 0 about a number."""
    check(sequent.goal.kind in nodes.RELATIONS)
    check(not sequent.hypotheses.algebra.rank(sequent.goal.parts[0]))
    return sequent.goal.parts[0], sequent.goal.kind


def _quantified(truth: Node) -> tuple[Callable[[Node], Node], Node, Node]:
    """P, a and b, of P(k) for k in a..b."""
    check(truth.kind == nodes.FOR_ALL and truth.binds)
    k, body, a, b = truth.parts
    return lambda value: substitute(body, {k.name: value}), a, b


def _range_of(here: Hypotheses, loop: Node, *kinds: str) -> tuple[Node, ...]:
    check(loop.kind in kinds and loop.binds and all(map(here.algebra.is_whole, loop.parts[2:])))
    return here.admitted(loop).parts


def _rewritten(sequent: Sequent, old: Node, new: Node) -> Node:
    """The binders of a normal form are #1, #2 and so on. Neither formula has those free."""
    forms = {sequent.hypotheses.algebra.normal(old, depth) for depth in range(_MAX_NESTING)}
    check(not any(form.is_number for form in forms))  # 0 is also a vector
    goal = sequent.goal
    for form in sorted(forms, key=repr):
        goal = replaced(goal, form, symbol("#old"))
    return substitute(goal, {"#old": new})


SEQUENT_RULES: Mapping[str, Callable[..., Premises]] = {
    rule.__name__: rule
    for rule in (
        by_numbers,
        by_signs,
        by_bound,
        by_cases,
        by_weakening,
        by_rewriting,
        by_splitting,
        by_shifting,
        by_attaining,
        for_each,
        by_induction,
        by_instance,
        by_citing,
        by_quadratic_form,
    )
}
