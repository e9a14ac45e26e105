"""From nodes to SymPy and back. Import this only where it is used: SymPy is slow to load.

SymPy simplifies as it builds, so what comes out may be defined where the node was not. It is for
users, and for proposals; it decides nothing.
"""

from collections.abc import Callable, Collection, Mapping
from fractions import Fraction
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from boundcalc.expr import nodes
from boundcalc.expr.functions import CONSTANTS, FUNCTIONS, OF_A_VECTOR
from boundcalc.expr.lexing import canonical_name
from boundcalc.expr.nodes import Node, call, number, symbol
from boundcalc.expr.syntax import parse
from boundcalc.numeric.crossing import crossing
from boundcalc.numeric.numbers import MAX_MAGNITUDE_BITS, to_fraction
from boundcalc.support.errors import InputError, shorten

_MAX_CRITICAL = 10**1000
_MAX_LISTED = 10_000


def to_sympy(
    node: Node, own: Collection[str] = (), values: Mapping[str, sympy.Expr] = {}
) -> sympy.Basic:
    """An ordinary expression, in plain symbols. The names in `own` are not the built-in ones."""

    def of(part: Node) -> Any:
        converted = to_sympy(part, own, values)
        is_indicator = part.kind in nodes.CONDITIONS and node.kind not in _TAKE_CONDITIONS
        return sympy.Piecewise((1, converted), (0, True)) if is_indicator else converted

    if node.is_number:
        return sympy.Rational(node.value)
    if node.is_symbol:
        if node.name in CONSTANTS and node.name not in {*own, *values}:
            return _built_in(node.name)
        return values.get(node.name, sympy.Symbol(node.name))
    if node.binds:
        variable, body, *over = node.parts
        local = sympy.Dummy(variable.name) if values else sympy.Symbol(variable.name)
        inner = to_sympy(body, own, {**values, variable.name: local})
        return _bound(node.kind, sympy.Lambda(local, inner), [of(part) for part in over])
    parts = [of(part) for part in node.parts]
    if node.kind in _FORMS:
        return _FORMS[node.kind](*parts)
    if node.kind in OF_A_VECTOR and node.kind not in own and len(parts) == 1:
        return _of_a_vector(node.kind, parts[0])
    if node.kind in FUNCTIONS and node.kind not in own:
        return _built_in(node.kind, *parts)
    if not node.is_call:
        raise InputError(f"SymPy has no form for {node.kind}")
    return sympy.Function(node.kind)(*parts)


def safe_power(base: sympy.Expr, exponent: sympy.Expr) -> sympy.Expr:
    """base^exponent, left as it is where SymPy would build a number past the size limit."""
    bits = sum(q.p.bit_length() + q.q.bit_length() for q in base.atoms(sympy.Rational))
    reach = max((abs(q.p) for q in exponent.atoms(sympy.Rational)), default=0)
    if bits * reach > MAX_MAGNITUDE_BITS:
        return sympy.Function("^")(base, exponent)
    return base**exponent


def _entry(vector: sympy.Basic, *indices: sympy.Expr) -> sympy.Expr:
    if not isinstance(vector, sympy.Tuple):
        return sympy.IndexedBase(vector)[indices]
    [index] = indices
    return sympy.Piecewise(*((x, sympy.Eq(index, k)) for k, x in enumerate(vector, start=1)))


_TAKE_CONDITIONS = (nodes.AND, nodes.OR, nodes.CASE)
_FORMS: dict[str, Callable[..., Any]] = {
    "+": sympy.Add,
    "*": sympy.Mul,
    "^": safe_power,
    "<": sympy.Lt,
    "<=": sympy.Le,
    ">": sympy.Gt,
    ">=": sympy.Ge,
    "==": sympy.Eq,
    "!=": sympy.Ne,
    nodes.AND: sympy.And,
    nodes.OR: sympy.Or,
    nodes.CASE: lambda truth, then, otherwise: sympy.Piecewise((then, truth), (otherwise, True)),
    nodes.VECTOR: sympy.Tuple,
    nodes.ENTRY: _entry,
}
_COMBINED = {"sum": sympy.Add, "prod": sympy.Mul, "max": sympy.Max, "min": sympy.Min}


class binomial_tail(sympy.betainc_regularized):  # type: ignore[misc]
    """SymPy's own, whose `lambdify` for mpmath forgets to regularise. Its second part is whole."""

    def _mpmathcode(self, printer: Any) -> str:
        arguments = ", ".join(map(printer._print, self.args))
        return f"{printer._module_format('mpmath.betainc')}({arguments}, regularized=True)"

    def _scipycode(self, printer: Any) -> str:
        return str(printer._print(sympy.betainc_regularized(*self.args)))

    _numpycode = _scipycode


def _binomial_cdf(k: sympy.Expr, n: sympy.Expr, p: sympy.Expr) -> sympy.Expr:
    whole = sympy.floor(k)
    within = binomial_tail(n - whole, whole + 1, 0, 1 - p)
    return sympy.Piecewise((0, whole < 0), (1, whole >= n), (within, True))


# The functions that SymPy has under no one name, and whose records do not say what they mean.
_SPELT_OUT: dict[str, Callable[..., sympy.Expr]] = {
    "lambert_lower": lambda x: sympy.LambertW(x, -1),
    "normal_quantile": lambda x: sympy.sqrt(2) * sympy.erfinv(2 * x - 1),
    "binomial_cdf": _binomial_cdf,
}


def _built_in(name: str, *arguments: sympy.Expr) -> sympy.Expr:
    record = FUNCTIONS[name] if arguments else CONSTANTS[name]
    if name in _SPELT_OUT:
        return _SPELT_OUT[name](*arguments)
    if record.sympy:
        twin = getattr(sympy, record.sympy)
        return twin(*arguments) if arguments else twin
    meaning = parse(record.means_throughout or record.means)
    return to_sympy(meaning, values=dict(zip(record.parameters, arguments, strict=True)))


def _of_a_vector(name: str, vector: sympy.Basic) -> sympy.Expr:
    if isinstance(vector, sympy.Tuple):
        return sympy.Integer(len(vector)) if name == "len" else _COMBINED[name](*vector)
    if not isinstance(vector, sympy.Symbol):
        return vector  # the max of one number
    if name == "len":
        return sympy.Symbol(f"len_{vector}")
    x = sympy.Dummy("x")
    return _bound(f"{name} over", sympy.Lambda(x, x), [vector])


def _bound(kind: str, term: sympy.Lambda, over: list[Any]) -> sympy.Expr:
    if kind == "critical":
        return critical(term)
    if len(over) == 1 and isinstance(over[0], sympy.Tuple):
        return {**_COMBINED, "all": sympy.And}[kind.split()[0]](*map(term, over[0]))
    [variable], body = term.variables, term.expr
    if len(over) == 1:  # a vector that has no value yet: its entries are v[1] to v[len_v]
        body, over = term(_entry(over[0], variable)), [1, _of_a_vector("len", over[0])]
    if kind in ("max over", "min over"):
        return (greatest if kind == "max over" else least)(sympy.Lambda(variable, body), *over)
    forms = {"sum over": Sum, "prod over": Product, nodes.INTEGRAL: sympy.Integral}
    if kind not in forms:
        raise InputError("SymPy has no form for a condition that holds for all of a range")
    if kind != nodes.INTEGRAL:
        # Past its start, a range is empty here. SymPy's would run backwards, and change sign.
        first, last = sympy.ceiling(over[0]), sympy.floor(over[1])
        over = [first, sympy.Max(last, first - 1)]
    return forms[kind](body, (variable, *over))


class _Looped:
    """SymPy's own sums and products do not lambdify, unless their ends are Python's integers."""

    sign: str
    empty: int

    def _code(self: Any, printer: Any) -> str:
        clauses = "".join(
            " for {} in range(int({}), int({}) + 1)".format(*map(printer._print, limits))
            for limits in reversed(self.limits)
        )
        terms = f"({printer._print(self.function)}{clauses})"
        reduce = printer._module_format("functools.reduce")
        return f"{reduce}(lambda a, b: a {self.sign} b, {terms}, {self.empty})"

    _lambdacode = _pythoncode = _numpycode = _mpmathcode = _code


class Sum(_Looped, sympy.Sum):  # type: ignore[misc]
    sign, empty = "+", 0


class Product(_Looped, sympy.Product):  # type: ignore[misc]
    sign, empty = "*", 1


class _Searched(sympy.Function):  # type: ignore[misc]
    """A function of a Lambda, which has a value once its other symbols have. It lambdifies."""

    is_real = is_commutative = True

    def _code(self, printer: Any) -> str:
        term, *ends = self.args
        code = f"lambda {printer._print(term.variables[0])}: {printer._print(term.expr)}"
        return f"{type(self).__name__}({', '.join([code, *map(printer._print, ends)])})"

    _lambdacode = _pythoncode = _numpycode = _mpmathcode = _code

    @classmethod
    def eval(cls, term: sympy.Lambda, *ends: sympy.Expr) -> Any:
        if term.free_symbols or not all(end.is_number for end in ends):
            return None
        return sympy.sympify(cls._imp_(term, *ends))


class critical(_Searched):
    """The least whole k ≥ 1 with k ≥ f(k)."""

    is_integer = is_positive = True

    @staticmethod
    def _imp_(f: Callable[[int], Any]) -> int:
        bracket = crossing(lambda k: (bool(k >= f(k)), None), _MAX_CRITICAL)
        if bracket is None:
            raise InputError("critical(k, f): no k ≥ f(k) was found")
        return bracket[1]

    def _eval_derivative(self, _: sympy.Symbol) -> sympy.Expr:
        return sympy.S.Zero  # between its jumps


def _terms(f: Callable[[int], Any], first: Any, last: Any) -> list[Any]:
    indices = range(int(sympy.ceiling(first)), int(sympy.floor(last)) + 1)
    if not 0 < len(indices) <= _MAX_LISTED:
        raise InputError(f"in SymPy, a maximum or minimum has from 1 to {_MAX_LISTED:,} terms")
    return [f(k) for k in indices]


class greatest(_Searched):
    """The maximum of f over a range of whole numbers."""

    @staticmethod
    def _imp_(f: Callable[[int], Any], first: Any, last: Any) -> Any:
        return max(_terms(f, first, last))


class least(_Searched):
    """The minimum of f over a range of whole numbers."""

    @staticmethod
    def _imp_(f: Callable[[int], Any], first: Any, last: Any) -> Any:
        return min(_terms(f, first, last))


def inert(node: Node) -> sympy.Expr:
    """For algebra on sums, products and powers alone: SymPy is not told what the functions are."""
    if node.is_number or node.is_symbol:
        return to_sympy(node, own=CONSTANTS)
    build = _FORMS[node.kind] if node.kind in ("+", "*", "^") else sympy.Function(node.kind)
    return build(*map(inert, node.parts))


def tidied(node: Node) -> Node:
    """With like terms and factors gathered. It has the node's value wherever that has one."""
    return from_sympy(inert(node))


_NAMES = {
    getattr(sympy, record.sympy): record.name
    for record in (*FUNCTIONS.values(), *CONSTANTS.values())
    if record.sympy
}
_KINDS = {twin: kind for kind, twin in _FORMS.items() if isinstance(twin, type)} | {sympy.Pow: "^"}
_LOOPS = {sympy.Sum: "sum over", Sum: "sum over", sympy.Integral: nodes.INTEGRAL}
_LOOPS |= dict.fromkeys((sympy.Product, Product), "prod over")
_SEARCHES = {critical: "critical", greatest: "max over", least: "min over"}


def from_sympy(expression: sympy.Basic) -> Node:
    """A float counts as the decimal that it prints as, as everywhere."""
    if isinstance(expression, sympy.Rational):
        return number(Fraction(expression.p, expression.q))
    if isinstance(expression, sympy.Float):
        return number(to_fraction(str(expression)))
    if isinstance(expression, sympy.Symbol | sympy.IndexedBase):
        is_dummy = isinstance(expression, sympy.Dummy)
        suffix = f"_{expression.dummy_index}" if is_dummy else ""
        return symbol(canonical_name(expression.name) + suffix)
    if expression in _NAMES:
        return symbol(_NAMES[expression])
    twin, parts = expression.func, expression.args
    if twin in _LOOPS and all(len(limits) == 3 for limits in expression.limits):
        node = from_sympy(expression.function)
        for variable, *ends in expression.limits:
            if twin is not sympy.Integral and (ends[1] + 1 - ends[0]).is_negative:
                raise InputError(f"{shorten(str(expression))} runs backwards; turn its range round")
            node = call(_LOOPS[twin], from_sympy(variable), node, *map(from_sympy, ends))
        return node
    if twin in _SEARCHES:
        term, *ends = parts
        return call(_SEARCHES[twin], *map(from_sympy, (*term.variables, term.expr, *ends)))
    if twin is sympy.Piecewise and parts[-1].cond is sympy.true:
        node = from_sympy(parts[-1].expr)
        for then, truth in reversed(parts[:-1]):
            node = call(nodes.CASE, from_sympy(truth), from_sympy(then), node)
        return node
    if twin is sympy.LambertW and parts[1:] == (-1,):
        return call("lambert_lower", from_sympy(parts[0]))
    if twin is binomial_tail:
        a, b, _, x = parts
        return call("binomial_cdf", *map(from_sympy, (b - 1, a + b - 1, 1 - x)))
    if twin is sympy.erfinv:
        return call("normal_quantile", from_sympy((parts[0] + 1) / 2)) / number(2) ** nodes.HALF
    if isinstance(expression, sympy.logic.boolalg.BooleanAtom):
        raise InputError(f"SymPy has reduced this to {expression}; build it with evaluate=False")
    if twin is sympy.Indexed:
        return call(nodes.ENTRY, *map(from_sympy, parts))
    if isinstance(expression, AppliedUndef):
        return call(expression.name, *map(from_sympy, parts))
    if twin in _KINDS or twin in _NAMES:
        return call(_KINDS.get(twin) or _NAMES[twin], *map(from_sympy, parts))
    raise InputError(f"the formula language has nothing for SymPy's {shorten(str(expression))}")
