"""A method's symbolic form for display: its definitions, its conditions and its Õ rates."""

from contextlib import suppress

from sympy import Expr, Symbol

from boundcalc.bounds.statement import OUTPUTS, Method
from boundcalc.formula.algebra import written_out
from boundcalc.formula.rate import NoRateError, Rate, Rates, Regime
from boundcalc.formula.syntax import Comparison, call


def equations(method: Method) -> list[tuple[Expr, Expr]]:
    """The definitions in use as (left, right): the answers first, then what they refer to."""
    names = [name for name in (*method.outputs, *OUTPUTS, *method.scope) if name in method.used]
    pairs = []
    for name in dict.fromkeys(names):
        definition = method.scope.get(name)
        if definition and isinstance(definition.body, Expr):
            parameters = [Symbol(parameter) for parameter in definition.parameters]
            pairs.append((call(name, *parameters) if parameters else Symbol(name), definition.body))
    return pairs


def rates(method: Method) -> dict[str, Expr]:
    """The Õ rates of m, T and the trajectories as epsilon falls, where they can be derived.

    There are none for a method with free parameters, whose values only a search finds.
    """
    found: dict[str, Expr] = {}
    free = any(spec.free and name in method.used for name, spec in method.open_symbols.items())
    unknown = any(
        (spec.depends_on_m or method.signatures[name]) and name in method.used
        for name, spec in method.open_symbols.items()
    )
    if free or unknown or not method.is_solvable:
        return found
    regime = _regime(method)
    scope = {name: definition for name, definition in method.scope.items() if name != "m"}
    with suppress(NoRateError):
        rules = Rates(regime, {"m": _rate_of_m(method, regime)})
        for name in ("m", "T", "trajectories"):
            if name == "m" or name in scope:
                found[name] = rules.expression(rules.of(written_out(Symbol(name), scope)))
    return found


def _rate_of_m(method: Method, regime: Regime) -> Rate:
    m, rules = Symbol("m"), Rates(regime)
    if "m" in method.scope:
        return rules.of(written_out(m, method.scope))
    floors = [
        rules.of(written_out(low, method.scope)) for low, high in _orderings(method) if high == m
    ]
    bound = written_out(Symbol("bound"), method.scope)
    rate = rules.leading([rules.solve(bound, m, Symbol("epsilon")), *floors])
    if not rules.is_polynomial(rate):
        raise NoRateError  # ln m, which was dropped, is then no mere logarithm
    return rate


def _orderings(method: Method) -> list[tuple[Expr, Expr]]:
    """(smaller, larger) for each inequality that the method requires."""
    links: list[Comparison] = [link for r in method.requires for link in r.condition.links]
    return [
        (link.left, link.right) if link.relation[0] == "<" else (link.right, link.left)
        for link in links
        if link.relation[0] in "<>"
    ]


def _regime(method: Method) -> Regime:
    pairs = _orderings(method)
    return Regime(
        large={"m"} | {b.name for a, b in pairs if b.is_Symbol and a.is_Rational and a > 0},
        small={"epsilon"} | {a.name for a, b in pairs if a.is_Symbol and not b.free_symbols},
        kept_logs={name for name, spec in method.symbols.items() if spec.keep_log},
        order=tuple(name for name in method.symbols if name != "epsilon"),
    )
