"""`derive`: from a theorem to its corollary."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from functools import partial

from boundcalc.deriving import closed_forms
from boundcalc.deriving.argument import Letters, Words, proof_of, statement_of
from boundcalc.deriving.corollary import WRITTEN_OUT, Corollaries, Corollary
from boundcalc.deriving.corollary_file import Ancestry
from boundcalc.deriving.ground import NoCorollaryError
from boundcalc.deriving.monomials import bare
from boundcalc.deriving.planning import CheckedPlan, planned
from boundcalc.deriving.positivity import NotPositiveError, can_hold, with_what_it_needs
from boundcalc.deriving.theorem import Theorem, written_theorem
from boundcalc.deriving.tuning_exactly import simplest, with_optima
from boundcalc.expr.formula import Formula
from boundcalc.expr.nodes import ONE, Comparison, Node, call, number, symbol
from boundcalc.expr.printing import to_text
from boundcalc.expr.substitution import substitute
from boundcalc.kernel.terms import InvalidError
from boundcalc.numeric.digits import exact_text
from boundcalc.orders.proved_rates import Rate, rate_of
from boundcalc.output.text import letter
from boundcalc.prove.judgement import Judgement
from boundcalc.solving.problem import MissingValueError, NoAnswerError, missing_message
from boundcalc.solving.request import read_request
from boundcalc.statements.cases import Methods, select_methods
from boundcalc.statements.catalogue import Name, load
from boundcalc.statements.inputs import Given, named_values
from boundcalc.statements.method_orders import proved_rates, regime_of
from boundcalc.statements.statement import Method, whole_size
from boundcalc.support.errors import InputError, shorten

# The least size to consider, and the multiple of L that each logarithm is first taken for.
_TRIES = ((1, Fraction(5, 4)), (3, Fraction(5, 4)), (3, Fraction(4)))
_DERIVED: dict[str, Corollary] = {}  # a table asks for each several times
_LONGEST_EXACT = 12  # parts, besides the size, of a cost that is given exactly and not bounded


def derive(
    name: Name, /, *, method: Methods = None, proof: bool = False, **values: object
) -> Corollaries:
    """Closed forms for the size that meets a theorem's goal, and for what it costs, with a proof.

    Args:
        name: A built-in statement, or the path of a theorem file.
        method: The methods to use; by default all.
        proof: Whether the result shows its proofs when it is printed. It holds them either way.
        **values: Numbers or formulas to put in; the other inputs stay as symbols. A formula for
            `m` is a closed form of your own, which is then proved or refuted.

    Returns:
        Each method's `m`, `T`, `R` and `trajectories` or its `outputs`, as formulas; the values of
        its `free` parameters; the `rate` of each; what it `requires`; and its `proof`.

    Examples:
        >>> boundcalc.derive("lem-F.1")["solved"].m
        ceil(2*B^2*ln(2/delta)/epsilon^2)
    """
    loaded, named = load(name), named_values(values)
    keys = [case.partition("=")[0] for case in loaded.cases]
    if keys[:1] == list(loaded.cases[:1]) and named.keys().isdisjoint(keys):
        named |= {key: key for key in keys[:1]}  # such as d, which then stays a symbol
    request = read_request(loaded, named, loaded.roles.reserved)
    statement, results, new = request.statement, {}, set[str]()
    methods = select_methods(statement, method)
    for each in methods:
        try:
            theorem = written_theorem(each, request.given)
            new |= {*theorem.problem.method.symbols} - {*each.symbols}
            results[each.name] = corollary_of(theorem)
        except MissingValueError as error:
            if len(methods) == 1:
                raise InputError(missing_message(statement, error.names)) from None
            results[each.name] = Corollary(each.name, each.source, str(error))
        except NoAnswerError as error:
            results[each.name] = Corollary(each.name, each.source, str(error))
    given = _put_in(request.given, statement.roles.size)
    origin = Ancestry(statement, given, sorted(new))
    return Corollaries(statement.name, request.inputs, results, origin, bool(proof))


def _put_in(given: Mapping[str, Given], size: str) -> dict[str, str]:
    return {n: x.text for n, x in given.items() if x.expression != symbol(n) and n != size}


def derived_from(method: Method) -> Corollary:
    """With no value given. If it has no corollary, the result has a `reason`."""
    key = repr(method)
    if key not in _DERIVED:
        try:
            _DERIVED[key] = corollary_of(written_theorem(method, {}))
        except (NoAnswerError, InputError) as error:
            _DERIVED[key] = Corollary(method.name, method.source, str(error))
    return _DERIVED[key]


def all_rates(method: Method) -> dict[str, Rate]:
    """Those of the theorem itself; or where it has free parameters, those of its corollary."""
    own = proved_rates(method)
    has_free = any(spec.free and name in method.used for name, spec in method.open_symbols.items())
    return (
        {**own, **derived_from(method)._rates} if has_free and not method.has_closed_form else own
    )


def corollary_of(theorem: Theorem) -> Corollary:
    method = theorem.problem.method
    if theorem.goal is None and not method.outputs:
        raise NoAnswerError("it has no bound to solve and no `outputs`, so nothing to derive")
    if theorem.given and not can_hold(theorem):
        raise NoAnswerError("no corollary: no values were found that meet its conditions")
    try:
        if theorem.goal is None:
            return _of_outputs(theorem)
        return (
            _of_closed_form(theorem) if theorem.closed_form else _of_goal(theorem, *_plan(theorem))
        )
    except NoCorollaryError as error:
        term = shorten(to_text(Letters(theorem, None).spelt_out(error.term)), 120)
        raise NoAnswerError(f"no corollary: {term} {error.why}") from None


def _plan(theorem: Theorem) -> tuple[Theorem, set[str], CheckedPlan]:
    """The theorem with what it needs; the parameters that were only balanced; and its plan."""
    with _within_the_rules(theorem):
        _, (tuned, _) = with_what_it_needs(theorem, with_optima)
    errors = []
    for smallest, guess in _TRIES if theorem.free else _TRIES[:2]:
        attempt = partial(planned, smallest=smallest, guess=guess)
        try:
            with _within_the_rules(theorem):
                final, plan = with_what_it_needs(tuned, attempt)
            return final, set(final.free), plan
        except NoCorollaryError as error:
            errors.append(error)
    raise errors[1] if isinstance(errors[0], NotPositiveError) else errors[0]


@contextmanager
def _within_the_rules(theorem: Theorem) -> Iterator[None]:
    """Where the kernel refuses a step, name the part that is most likely the cause."""
    try:
        yield
    except InvalidError:
        part = _hardest_part(theorem)
        raise NoCorollaryError(part, "is beyond the rules for corollaries") from None


def _hardest_part(theorem: Theorem) -> Node:
    """The first function of the size that is neither a logarithm nor a rounding; or the bound."""
    assert theorem.goal is not None
    plain = ("+", "*", "^", "ln", "log2", "log10", "ceil", "floor", "min", "max", "critical")
    parts = (node for link in theorem.needs for node in link.difference.walk())
    odd = (x for x in parts if x.parts and x.symbols and x.kind not in plain)
    return next(odd, theorem.goal.left)


def _of_goal(
    original: Theorem, theorem: Theorem, balanced: set[str], plan: CheckedPlan
) -> Corollary:
    m = theorem.size.name
    size = theorem.closed_form or call("ceil", plan.promise.threshold)
    at_size = {m: size if size.kind == "ceil" else call("ceil", size)}
    choices = {**theorem.chosen, **plan.promise.chosen}
    costs = dict(plan.bounds)

    def is_given_exactly(name: str, node: Node) -> bool:
        is_short = node.is_symbol or (plan.logarithm is None and node.size <= _LONGEST_EXACT)
        return name not in theorem.costs or (name in costs and is_short)

    exact = {
        name: substitute(substitute(node, plan.promise.chosen), at_size)
        for name, node in theorem.reported.items()
        if is_given_exactly(name, node)
    }
    plan = plan.without_costs(exact)
    letters = Letters(theorem, plan)
    statement = statement_of(theorem, plan, letters, choices, plan.bounds)
    paragraphs = list(proof_of(theorem, plan, letters))
    free = {name: substitute(value, at_size) for name, value in choices.items()}
    found = _result(original, theorem, {m: size, **costs, **exact}, free, balanced)
    if moving := [letter(name) for name, value in choices.items() if m in value.symbols]:
        note = f"A larger {m} needs its own {', '.join(moving)}, by the formula in the proof."
        found = replace(found, notes=(*found.notes, note))
    if dominance := plan.dominance:
        used = {"a": dominance.a.unwrapped, "b": dominance.b.unwrapped}
        used |= {"alpha": number(dominance.alpha), "kappa": number(dominance.kappa)}
        found = replace(found, dominance={key: _formula(x, theorem) for key, x in used.items()})
    return _with_words(found, theorem, letters, statement, paragraphs)


def _of_closed_form(theorem: Theorem) -> Corollary:
    assert theorem.closed_form is not None
    try:
        final, balanced, plan = _plan(theorem)
        if final.given == theorem.given and (
            longer := closed_forms.past_the_threshold(theorem.closed_form, final, plan)
        ):
            return replace(_of_goal(theorem, final, balanced, longer), verdict="proved")
    except NoCorollaryError:
        pass
    return _judged(theorem, closed_forms.by_search(theorem.closed_form, theorem))


def _judged(theorem: Theorem, judgement: Judgement) -> Corollary:
    assert theorem.closed_form is not None
    assert theorem.goal is not None
    method, letters = theorem.problem.method, Letters(theorem, None)
    if judgement.verdict == "proved":
        size = whole_size(theorem.closed_form)
        found = _result(theorem, theorem, {theorem.size.name: size}, {}, set())
        goal = Comparison(letters.named(theorem.goal.left), "<=", theorem.goal.right)
        statement: Words = ["Then ", goal.truth, " at ", call("==", theorem.size, size), "."]
        found = _with_words(found, theorem, letters, statement, [])
        notes = (
            *found.notes,
            f"This is proved at that {theorem.size.name}, and not at larger ones.",
        )
        return replace(found, verdict="proved", proof=judgement.proof, notes=notes)
    if theorem.unnamed:  # the values at which it fails need not be theirs
        names = ", ".join(theorem.unnamed)
        reason = f"its closed form is neither proved nor refuted without a value for {names}"
        return Corollary(method.name, method.source, reason, verdict="not refuted")
    reason = "its closed form is neither proved by these steps nor refuted"
    if (point := judgement.counterexample) is not None:
        values = ", ".join(f"{name} = {exact_text(value)}" for name, value in point.items())
        reason = f"its closed form is refuted{' at ' * bool(values)}{values}: {judgement.evidence}"
    return Corollary(
        method.name, method.source, reason, verdict=judgement.verdict, counterexample=point
    )


def _of_outputs(original: Theorem) -> Corollary:
    theorem, (tuned, balanced) = with_what_it_needs(original, with_optima)
    lower, letters = theorem.problem.method.lower, Letters(tuned, None)
    checked = {name: simplest(node, tuned) for name, node in tuned.costs.items() if tuned.chosen}
    formulas = {name: checked.get(name) or node for name, node in tuned.reported.items()}
    found = _result(original, tuned, formulas, tuned.chosen, balanced)
    if not all(map(checked.get, formulas)):
        found = replace(found, _provenance=WRITTEN_OUT)
    choices = [call("==", symbol(name), value) for name, value in tuned.chosen.items()]
    results = [call(">=" if n in lower else "<=", symbol(n), x) for n, x in formulas.items()]
    opening: Words = ["Choose ", choices, ". "] if choices else []
    statement: Words = [*opening, "Then ", results, "."]
    how = (
        "Put these values into the theorem, and gather like terms."
        if choices
        else "This is the theorem, written out."
    )
    return _with_words(found, tuned, letters, statement, [("outputs", [how])])


def _result(
    original: Theorem,
    theorem: Theorem,
    formulas: Mapping[str, Node],
    free: Mapping[str, Node],
    balanced: set[str],
) -> Corollary:
    method = theorem.problem.method
    large = method.grows if method.grows in theorem.inputs else None
    target = method.roles.target if theorem.goal else None
    small = [Comparison(symbol(target), "<=", ONE)] if target and target in theorem.inputs else []
    given = (*theorem.given, *small)
    regime = replace(regime_of(method), given=given, integers=theorem.integers, large=large)
    wanted = {name: x for name, x in formulas.items() if name != method.roles.radius and x.symbols}
    rates = {name: rate_of(x, regime, name in method.lower) for name, x in wanted.items()}
    assumed = dict.fromkeys([*small, *(k for rate in rates.values() if rate for k in rate.assumes)])

    def shown(nodes: Mapping[str, Node]) -> dict[str, Formula]:
        return {name: _formula(node, theorem) for name, node in nodes.items()}

    named = shown(formulas)
    fields = {key: named.get(name) for key, name in method.roles.computed.items() if key != "bound"}
    return Corollary(
        method.name,
        method.source,
        **(fields if theorem.goal else {}),  # type: ignore[arg-type]
        outputs={name: named[name] for name in method.outputs if name in named},
        lower=tuple(name for name in method.outputs if name in method.lower),
        free=shown(free),
        rate=shown({name: rate.formula for name, rate in rates.items() if rate}),
        rate_assumes=tuple(_formula(link.truth, theorem) for link in assumed),
        requires=tuple(_formula(truth, theorem) for truth in theorem.shortest_given),
        added=tuple(_formula(k.truth, theorem) for k in theorem.given if k not in original.given),
        assumptions=method.assumptions,
        caveat=method.caveat and f"Of the theorem: {method.caveat}",
        notes=tuple(_notes(theorem, balanced)),
        _rates={n: replace(x, assumes=(*small, *x.assumes)) for n, x in rates.items() if x},
        _roles=method.roles,
    )


def _notes(theorem: Theorem, balanced: set[str]) -> Iterator[str]:
    if balanced:
        yield (
            f"The leading terms were balanced to choose {', '.join(map(letter, sorted(balanced)))}."
            " That is a choice, and need not be the best."
        )
    for name in theorem.unnamed if theorem.goal else ():
        about = theorem.problem.method.symbols[name].about or "a constant with no known value"
        yield f"{letter(name)} is {about}. It is taken not to change with {theorem.size.name}."


def _with_words(
    found: Corollary,
    theorem: Theorem,
    letters: Letters,
    statement: Words,
    paragraphs: list[tuple[str, Words]],
) -> Corollary:
    start: Words = [f"Under the assumptions of {theorem.problem.method.source}"]
    if theorem.shortest_given:
        conditions = [word for truth in theorem.shortest_given for word in (", ", truth)][1:]
        start = [*start, ", suppose that ", *conditions]
    return replace(
        found,
        proof=tuple(letters.line(n, *each) for n, each in enumerate(paragraphs, start=1)),
        _abbreviated=tuple(_equations(found, theorem, letters)),
        _statement=letters.line(0, "statement", [*start, ". ", *statement]),
    )


def _equations(found: Corollary, theorem: Theorem, letters: Letters) -> Iterator[str]:
    for name, formula in {**found.formulas, **found.free}.items():
        is_exact = name == theorem.size.name or name in found.free
        sign = "=" if is_exact else "≥" if name in found.lower else "≤"
        yield f"{letter(name)} {sign} {to_text(letters.with_last_logarithm(formula.node))}"
    if letters.last_logarithm is not None and not theorem.closed_form:
        yield f"where {letters.as_text([letters.last_logarithm])}"


def _formula(node: Node, theorem: Theorem) -> Formula:
    return Formula(bare(node), theorem.problem.method.notation, frozenset(theorem.inputs))
