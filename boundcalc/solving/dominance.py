"""Lemma F.2's solution of m ≥ a·ln^α(bm), beside the true threshold."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated

from boundcalc.compute.program import Program, bound_on, decide
from boundcalc.expr.formula import Formula
from boundcalc.expr.functions import CONSTANTS
from boundcalc.expr.nodes import Comparison, Condition, Node, call, number, symbol
from boundcalc.expr.scope import Definition, variables, written_out
from boundcalc.expr.substitution import substitute
from boundcalc.expr.syntax import parse, parse_condition
from boundcalc.numeric.crossing import crossing
from boundcalc.numeric.digits import Side, exact_text, grouped
from boundcalc.output.display import Displayed
from boundcalc.output.json_form import Exact, WrittenAs
from boundcalc.output.text import heading, wrap, wrap_items
from boundcalc.solving.axis import MAX_M, MAX_M_DIGITS
from boundcalc.solving.problem import NoAnswerError, Problem, bind, whole_value
from boundcalc.solving.question import Question
from boundcalc.solving.sharper_dominance import least_kappa
from boundcalc.solving.size_goal import SizeGoal
from boundcalc.statements.catalogue import load
from boundcalc.statements.inputs import check_names, read_values
from boundcalc.support.errors import InputError

_AB_MIN = number(100)


def _exact(value: int | Formula) -> str:
    return exact_text(value) if isinstance(value, int) else str(value)


@dataclass(frozen=True, repr=False)
class Dominance(Displayed):
    """Integers, or formulas that hold under `provided` if an input was left symbolic.

    The inequality holds for every integer m from `threshold` on, and not just below it.
    `lemma` is None, and `reason` says why, where the lemma does not apply. `sharper` is
    a·(κ·ln(ab))^α with the least `kappa`, from which on it holds too; None where a·b is below 3,
    or alpha has no value.
    """

    inputs: Mapping[str, str]
    lemma: Annotated[int | Formula | None, WrittenAs(_exact)]
    threshold: Annotated[int | Formula, WrittenAs(_exact)]
    reason: str | None = None
    sharper: Annotated[int | Formula | None, WrittenAs(_exact)] = None
    kappa: Exact | None = None
    sharper_provided: Annotated[Formula | None, WrittenAs(str)] = None
    provided: tuple[Annotated[Formula, WrittenAs(str)], ...] = ()

    def __str__(self) -> str:
        def shown(value: int | Formula) -> str:
            return grouped(value) if isinstance(value, int) else str(value)

        lemma = f"no answer: {self.reason}" if self.lemma is None else f"m = {shown(self.lemma)}"
        lines = [
            heading("m ≥ a·ln^α(b·m)", self.inputs),
            wrap(lemma, "Lemma F.2: "),
            wrap(f"it holds for every m from {shown(self.threshold)} on", "threshold: "),
        ]
        if self.sharper is not None and self.kappa is not None:
            proviso = f", if {self.sharper_provided}" if self.sharper_provided else ""
            text = f"m = {shown(self.sharper)}{proviso} (κ = {exact_text(self.kappa)}; boundcalc's"
            lines.insert(2, wrap(f"{text} own lemma, not peer reviewed)", "sharper:   "))
        if self.provided:
            lines.append(wrap_items(map(str, self.provided), "; ", "provided:  "))
            lines.append("lambert_lower is the branch W₋₁ of the Lambert function.")
        return "\n".join(lines)


def dominance(**values: object) -> Dominance:
    """Solve m ≥ a·ln^alpha(b·m).

    Args:
        **values: `a`, `b`, `alpha` and the lemma's `c`. Leave one out, or give a formula in names
            of your own, to get expressions. For those, `ab_min` is a number that a·b is known to
            be at least, by default 100; a larger one allows a smaller κ.

    Returns:
        Lemma F.2's m as `lemma`, and the `threshold` from which every m will do.

    Examples:
        >>> boundcalc.dominance(a=100, b=1, alpha=1).threshold
        648
    """
    statement = load("lem-F.2")
    given = read_values(values, statement)
    known = given.pop("ab_min", None)
    check_names(statement, given, [])
    method = statement.methods["printed"]
    given = {name: value for name, value in given.items() if value.expression != symbol(name)}
    inputs = {name: value.text for name, value in given.items()}
    scope = {
        **method.scope,
        **{name: Definition(value.expression) for name, value in given.items()},
    }
    unknowns = variables(map(symbol, method.roots), scope).difference(CONSTANTS)
    if "m" in set[str]().union(*(value.expression.names for value in given.values())):
        raise InputError("a, b, c and alpha may not depend on m")
    if unknowns - {"m"}:
        problem = Problem(method, given, scope, tuple(sorted(unknowns)))
        return _with_sharper(_symbolic(problem), problem, known.expression if known else _AB_MIN)
    problem = bind(method, given)
    try:
        problem.check()
    except NoAnswerError as error:
        found = Dominance(inputs, None, _threshold(problem), reason=str(error))
    else:
        found = Dominance(inputs, whole_value("ceil(lemma)", scope), _threshold(problem))
    return _with_sharper(found, problem, parse("a*b"))


def _with_sharper(found: Dominance, problem: Problem, least_product: Node) -> Dominance:
    scope = problem.scope
    if variables([symbol("alpha"), least_product], scope).difference(CONSTANTS):
        return found
    alpha = bound_on(symbol("alpha"), scope)  # a larger alpha needs no less of kappa
    if alpha <= 0 or not decide(Condition.of(call(">=", least_product, number(3))), scope):
        return found
    kappa = least_kappa(bound_on(call("ln", least_product), scope, 6, Side.LOWER), alpha)
    size = substitute(parse("a*(kappa*ln(a*b))^alpha"), {"kappa": number(kappa)})
    if not problem.free:
        whole = whole_value("ceil(size)", {**scope, "size": Definition(size)})
        return replace(found, sharper=whole, kappa=kappa)
    from boundcalc.expr.to_sympy import tidied

    condition = written_out(call(">=", parse("a*b"), least_product), scope)
    sharper = Formula(tidied(written_out(size, scope)))
    return replace(found, sharper=sharper, kappa=kappa, sharper_provided=Formula(condition))


def _threshold(problem: Problem) -> int:
    scope = problem.scope
    inequality = SizeGoal(scope, Question("m", parse_condition("right_side <= m").links))
    if decide(parse_condition("kappa > e"), scope):
        last = whole_value("ceil(root)", scope)
        if last > 1 and not inequality.at(last - 1):
            return last
    # No integer with bm ≥ 1 fails. Below that the logarithm is negative, and any m that fails
    # comes before all that hold.
    start = whole_value("ceil(1/b)", scope)
    bracket = crossing(lambda m: (bool(inequality.at(m)), None), min(start, MAX_M))
    if bracket is None:
        raise InputError(f"b is too small: the threshold lies past the cap of 1e{MAX_M_DIGITS}")
    return bracket[1]


def _symbolic(problem: Problem) -> Dominance:
    from boundcalc.expr.to_sympy import tidied

    def shown(node: Node) -> Node:
        return tidied(written_out(node, problem.scope))

    scope, inputs = problem.scope, {name: value.text for name, value in problem.given.items()}
    Program(scope, [symbol("lemma"), symbol("root")], problem.free)  # refuses what cannot compile
    conditions = [r.condition for r in problem.varying] + [parse_condition("kappa >= e")]
    provided: tuple[Formula, ...] = ()
    for condition in conditions:
        links = tuple(
            Comparison(shown(k.left), k.relation, shown(k.right)) for k in condition.links
        )
        if any(link.left != link.right for link in links):
            provided += (Formula(Condition(links).truth),)
    lemma, root = (Formula(shown(symbol(name))) for name in ("lemma", "root"))
    try:
        problem.check()
    except NoAnswerError as error:
        return Dominance(inputs, None, root, str(error), provided=provided)
    return Dominance(inputs, lemma, root, provided=provided)
