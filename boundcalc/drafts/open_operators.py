"""Sums, expectations, probabilities and named functions, as a draft writes them."""

from contextlib import suppress
from dataclasses import replace

from boundcalc.drafts import forms, habits
from boundcalc.drafts.chains import RELATING
from boundcalc.drafts.habits import EXTREMA, TRANSPOSED, bound_letters, bracket_at, unscripted
from boundcalc.drafts.templates import Unknowns, is_letter, is_symbol, name_of
from boundcalc.expr.nodes import Node, call, symbol
from boundcalc.tex.ambiguity import span_and_filter, variable_of
from boundcalc.tex.calls import built_in_call
from boundcalc.tex.excerpt import UnreadableError
from boundcalc.tex.grammar import INDICATORS, Start
from boundcalc.tex.index_ranges import span_of
from boundcalc.tex.rows import Row, TexAtom, everything_in, heads, spelling, terms
from boundcalc.tex.symbol_names import spelt

_BUILT_IN = {"log": "ln", "ln": "ln", "exp": "exp", "tanh": "tanh", "min": "min", "max": "max"}
_CHANCES = {spelt(each) for each in r"\Pr \mathrm{Pr} \mathrm{Prob} \mathbb{P} \mathbf{P}".split()}
_NONNEGATIVE = {"Var", "var", "KL", "kl", "TV", spelt(r"\mathbb{V}"), "D_{KL}", "d_{TV}", "D_{TV}"}


def reaching_terms(unknowns: Unknowns, row: Row) -> list[Row]:
    """A sum ends with its term, unless its index goes on. Then its body is put in brackets."""
    found: list[Row] = []
    for term in terms(row):
        if found and found[-1][-1].head in (*habits.REACHING, *EXTREMA):  # as in \sum_i -a_i
            term = found.pop() + term
        found.append(term)
    for at, term in enumerate(found):
        for place, atom in enumerate(term):
            letters = bound_letters(atom) if atom.head in (r"\sum", *EXTREMA) else []
            later = [n for n in range(at + 1, len(found)) if habits.has_free(found[n], letters)]
            if later:
                unknowns.guess(f"${unknowns.reader.page.written((atom,))}$ reaches past a sign")
                body = sum(found[at + 1 : later[-1] + 1], term[place + 1 :])
                bracket = TexAtom("(", body[0].start, body[-1].end, (body,), ")", spaced=True)
                rest = sum(found[later[-1] + 1 :], ())
                others = reaching_terms(unknowns, rest) if rest else []
                return [*found[:at], (*term[: place + 1], bracket), *others]
    return found


def operator_at(unknowns: Unknowns, row: Row) -> Start | None:
    atom, rest = row[0], row[1:]
    if habits.is_expectation(row):
        return _expectation(unknowns, atom, rest)
    is_of_a_list = (bracket := bracket_at(row, 1)) and "," in heads(bracket.parts[0])
    if atom.head in EXTREMA and (atom.sub or atom.head not in _BUILT_IN) and not is_of_a_list:
        return _applied(unknowns, EXTREMA[atom.head], atom, rest), ()
    if atom.head == r"\sum":
        return _applied(unknowns, forms.SUM, atom, rest), ()
    if atom.head == r"\int" and _has_one_variable(rest):
        binder, body = unknowns.opaque((atom, *rest[-2:])), unknowns.part(rest[:-2])
        variable = symbol(name_of(rest[-1]))
        is_a_measure = forms.stem(variable.name) not in forms.letters_in(body)  # as in f(x) d\mu
        return call(forms.INTEGRAL, binder, body, *([] if is_a_measure else [variable])), ()
    if atom.head in habits.REACHING or (atom.head in EXTREMA and atom.sub):
        return unknowns.opaque(row), ()
    return None


def _has_one_variable(integrand: Row) -> bool:
    """It ends with dx, and any other differential in it has an integral sign of its own."""
    body = heads(tuple(everything_in(integrand[:-2])))
    has_an_end = heads(integrand[-2:-1]) == ["d"] and is_letter(integrand[-1])
    return bool(body) and has_an_end and body.count("d") <= body.count(r"\int")


def _applied(unknowns: Unknowns, kind: str, operator: TexAtom, body: Row) -> Node:
    bound = [symbol(name) for name in bound_letters(operator)]
    binder, variable = unknowns.opaque((operator,)), variable_of(operator)
    is_plain = len(variable) == len(bound) == 1 and is_letter(variable[0])
    if kind == forms.SUM and is_plain and not span_and_filter(operator.sub)[1]:
        with suppress(UnreadableError):
            if len(ends := span_of(unknowns.reader, operator, operator.sub)) == 2:
                binder = call(forms.RANGE, *bound, *ends)
    unknowns.reader.first(body)
    return call(kind, binder, unknowns.part(body), *bound)


def _expectation(unknowns: Unknowns, operator: TexAtom, rest: Row) -> Start:
    """It ends with its bracket, unless that is a round one about a sum. Else it takes its term."""
    exponent = operator.sup if spelling(operator.sup) == "2" else ()
    operator = replace(operator, sup=()) if exponent else operator
    if unscripted(operator) in habits.EXPECTATIONS:  # in whatever font
        operator = replace(operator, head=r"\mathbb{E}", parts=())
    bracket = bracket_at(rest, 0)
    inside = bracket.parts[0] if bracket else ()
    if ";" in heads(inside):  # E[X; A] is over the event A only, so E[1; A] is not 1
        return unknowns.reader.raised(unknowns.opaque((operator, rest[0])), exponent), rest[1:]
    bars = (at for at, atom in enumerate(inside) if atom.head in "|:" and not atom.parts)
    end = next(bars, len(inside))
    is_a_factor = end == len(inside) and not habits.is_one_term(inside)  # as in E(X - Y)^2
    if not bracket or bracket.sub or (bracket.head == "(" and is_a_factor):
        value = _applied(unknowns, forms.EXPECTATION, operator, rest)
        if bracket and (rest[1:] or bracket.sup):
            unknowns.assumed.add("an expectation reaches to the end of its term")
        return unknowns.reader.raised(value, exponent), ()
    if bracket.head == "(" and end == len(inside) and rest[1:]:
        unknowns.guess("an expectation ends with its bracket")
    if bracket.sup:
        unknowns.guess("a power after an expectation's bracket is of the expectation")
    binder, body = unknowns.opaque((operator, *inside[end:])), unknowns.part(inside[:end])
    value = call(forms.EXPECTATION, binder, body, *map(symbol, bound_letters(operator)))
    return unknowns.reader.raised(value, exponent or bracket.sup), rest[1:]


def function_at(unknowns: Unknowns, row: Row) -> Start | None:
    atom, rest, bracket = row[0], row[1:], bracket_at(row, 1)
    if atom.head in _BUILT_IN and not atom.marks and (atom.head == "log" or not atom.sub):
        return _built_in(unknowns, row, bracket)
    if unscripted(atom) in INDICATORS and (indicator := _indicator(unknowns, row, bracket)):
        return indicator
    if unscripted(atom) in _CHANCES and heads(rest[:1]) == ["r"]:  # \mathbb{P}r
        return function_at(unknowns, (replace(rest[0], head=r"\Pr"), *rest[1:]))
    if bracket and (order := habits.order_of(atom)) and "," not in heads(bracket.parts[0]):
        value = call(order, unknowns.part(bracket.parts[0]))
        return unknowns.reader.raised(value, bracket.sup), rest[1:]
    if bracket and (kind := _range_of(atom, bracket)):
        return unknowns.reader.raised(unknowns.call(atom, bracket, kind), bracket.sup), rest[1:]
    if atom.head in habits.PREFIXES and rest:
        return _prefixed(unknowns, atom, rest)
    return None


def _built_in(unknowns: Unknowns, row: Row, bracket: TexAtom | None) -> Start:
    atom, base = row[0], row[0].sub
    if atom.head == "log" and unknowns.log_base and not base:
        base = (TexAtom(str(unknowns.log_base), atom.start, atom.end),)
    with suppress(UnreadableError):
        if atom.head not in EXTREMA or (bracket and "," in heads(bracket.parts[0])):
            return built_in_call(unknowns.reader, row, _BUILT_IN[atom.head], base, atom.sup)
    length = 2 if bracket else len(row)
    return unknowns.opaque(row[:length]), row[length:]


def _indicator(unknowns: Unknowns, row: Row, bracket: TexAtom | None) -> Start | None:
    """The same signs also stand for a vector of ones, and for the identity."""
    if habits.is_event(bracket) or (bracket and not row[0].sub and bracket.head != "("):
        return unknowns.opaque(row[:2], forms.CHANCE), row[2:]
    if any(atom.head in RELATING for atom in everything_in(row[0].sub)):
        return unknowns.opaque(row[:1], forms.CHANCE), row[1:]
    return None


def _range_of(function: TexAtom, bracket: TexAtom) -> str | None:
    r"""\mathbb{P}_h(V - W) is no probability, but a transition applied to a function."""
    name = unscripted(function)
    if name in (*_CHANCES, "P") and habits.is_event(bracket):
        return forms.CHANCE
    if name in _CHANCES and not function.sub and habits.is_one_term(bracket.parts[0]):
        return forms.CHANCE
    return forms.NONNEGATIVE if {name, habits.unraised(function)} & _NONNEGATIVE else None


def _prefixed(unknowns: Unknowns, operator: TexAtom, rest: Row) -> Start:
    r"""The gradient in \nabla f(x)^\top y is transposed. In \nabla x y, it may be of both."""
    length = 2 if is_symbol(rest[0]) and bracket_at(rest, 1, ("(",)) else 1
    last = rest[length - 1]
    is_transposed = spelling(last.sup) in TRANSPOSED and operator.head == r"\nabla"
    if not (bracket_at(rest, length - 1) or is_transposed or len(rest) == 1):
        return unknowns.opaque((operator, *rest)), ()
    template = unknowns.template()
    operand = (*rest[: length - 1], replace(last, sup=()) if is_transposed else last)
    shown = template.verbatim((operator,)) + template.verbatim(operand)
    kind = forms.NONNEGATIVE if operator.head == "Var" else forms.UNKNOWN
    value = forms.unknown(shown, *template.arguments, kind=kind)
    return call(forms.TRANSPOSE, value) if is_transposed else value, rest[length:]
