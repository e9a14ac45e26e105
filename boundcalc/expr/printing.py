"""Expressions as text, which parses back to the same value, and as LaTeX.

SymPy's printers reorder and evaluate what they print; these keep the author's form.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from boundcalc.expr import nodes
from boundcalc.expr.functions import FUNCTIONS, GREEK
from boundcalc.expr.nodes import (
    HALF,
    MINUS_ONE,
    ONE,
    SYMBOL,
    ZERO,
    Condition,
    Node,
    factors_of,
    multiply,
    number,
    power,
)
from boundcalc.expr.order_signs import ORDER_SIGNS
from boundcalc.numeric.digits import exact_text

# What a symbol may share with a function, such as \Phi.
LETTERS = {each.latex for each in FUNCTIONS.values() if each.latex[1:] in GREEK}
COUNTERS = tuple("hijklmn")  # letters that a reader takes for whole numbers
# By name and number of arguments.
_LINEAR_ALGEBRA = {
    ("dot", 2): r"\left\langle #1, #2\right\rangle",
    ("norm", 1): r"\left\lVert #1\right\rVert",
    ("norm", 2): r"\left\lVert #1\right\rVert_{#2}",
    ("det", 1): r"\det\left(#1\right)",
    ("trace", 1): r"\operatorname{tr}\left(#1\right)",
    ("lambda_min", 1): r"\lambda_{\min}\left(#1\right)",
    ("lambda_max", 1): r"\lambda_{\max}\left(#1\right)",
}
_RAISED = {"inv": "-1", "transpose": r"\top"}
SPECIALLY_TYPESET = {*FUNCTIONS, *_RAISED, *(name for name, _ in _LINEAR_ALGEBRA)}

_FOR_ALL, _OR, _AND, _CASE, _SUM, _PRODUCT, _POWER, _ATOM = range(8)


@lru_cache(maxsize=1024)
def to_text(item: Node | Condition) -> str:
    return _Text().show(item)


def to_latex(item: Node | Condition, notation: Mapping[str, str] | None = None) -> str:
    """`notation` gives names their declared LaTeX."""
    return _Latex(notation or {}, item.names).show(item)


def name_to_latex(name: str) -> str:
    """The LaTeX of a name that declares none: B_X is B_{X}, and Hnorm is one upright word."""

    def word(part: str) -> str:
        if part in GREEK:
            return r"\varepsilon" if part == "epsilon" else "\\" + part
        plain = re.sub(r"[^A-Za-z0-9]", lambda match: r"\_" if match[0] == "_" else "?", part)
        return plain if len(plain) == 1 or plain.isdigit() else rf"\mathrm{{{plain}}}"

    stem, _, index = name.partition("_")
    return f"{word(stem)}_{{{word(index)}}}" if index else word(name)


class _Text:
    def show(self, item: Node | Condition) -> str:
        return self.ranked(item.truth if isinstance(item, Condition) else item)[0]

    def within(self, expression: Node, rank: int) -> str:
        text, own = self.ranked(expression)
        return text if own >= rank else self.bracket(text)

    def ranked(self, expression: Node) -> tuple[str, int]:
        """The expression, and how tightly it binds."""
        kind = expression.kind
        if kind == SYMBOL:
            return self.name(expression.name), _ATOM
        if expression.is_whole_number and expression.value >= 0:
            return exact_text(expression.value), _ATOM
        if kind == "^" and not _is_divisor(expression):
            base, exponent = expression.parts
            if exponent == HALF:
                return self.call("sqrt", [self.show(base)]), _ATOM
            return self.power(base, exponent), _POWER
        if kind in (nodes.AND, nodes.OR, *nodes.RELATIONS):
            return self.condition(expression), _OR if kind == nodes.OR else _AND
        if kind == nodes.CASE:
            return self.case(*expression.parts)
        if kind in nodes.LOOPS:
            return self.loop(nodes.LOOPS[kind], *expression.parts)
        if kind in nodes.MOMENTS:
            return self.moment(expression), _ATOM
        if kind == nodes.VECTOR:
            return self.vector([self.show(entry) for entry in expression.parts]), _ATOM
        if kind == nodes.ENTRY:
            return self.entry(*expression.parts), _ATOM
        if kind == nodes.INTEGRAL:
            return self.integral(*expression.parts)
        if kind == nodes.FOR_ALL:
            return self.for_all(expression), _FOR_ALL
        if kind == nodes.MEMBER:
            element, collection = map(self.show, expression.parts)
            return f"{element} {self.relation('in')} {collection}", _AND
        if kind == nodes.SPACE:
            return self.space(expression.parts), _ATOM
        if kind == nodes.OF_MODEL:
            return ".".join(map(self.show, expression.parts)), _ATOM
        if expression.is_call:
            return self.applied(kind, expression.parts)
        if expression.kind == "+":
            first, *others = (
                self.within(term, _PRODUCT if term.kind == "+" else _SUM)
                for term in expression.parts
            )
            signed = (f" - {term[1:]}" if term[0] == "-" else f" + {term}" for term in others)
            return first + "".join(signed), _SUM
        return self.product(expression)

    def condition(self, truth: Node) -> str:
        """Comparisons that share a side are one chain."""
        kind, text, last = truth.kind, "", None
        for part in [truth] if kind in nodes.RELATIONS else truth.parts:
            joint = self.relation("or" if kind == nodes.OR else "and") if text else ""
            if part.kind not in nodes.RELATIONS:
                text, last = f"{text} {joint} {self.within(part, _AND)}", None
                continue
            left, right = (self.within(side, _SUM) for side in part.parts)
            is_chained = kind == nodes.AND and left == last and not part.parts[0].is_number
            start = "" if is_chained else f" {joint} {left}"
            text, last = f"{text}{start} {self.relation(part.kind)} {right}", right
        return text.strip()

    def case(self, condition: Node, then: Node, otherwise: Node) -> tuple[str, int]:
        branch, test = self.within(then, _SUM), self.within(condition, _OR)
        return f"{branch} if {test} else {self.show(otherwise)}", _CASE

    def loop(self, kind: str, variable: Node, term: Node, *over: Node) -> tuple[str, int]:
        term, where = _filtered(kind, term)
        return f"{kind}({self.show(term)}{self.clause(variable, over, where)})", _ATOM

    def integral(self, variable: Node, integrand: Node, *over: Node) -> tuple[str, int]:
        return self.loop("integral", variable, integrand, *over)

    def moment(self, node: Node) -> str:
        """The reader makes a node of each variable, and those of one `for` share their place."""
        kind, clauses, last = node.kind, list[tuple[list[str], str]](), None
        while node.kind == kind and (not clauses or node.place is None):
            variable, node, *over = node.parts
            if not clauses or over[0].place != last:
                clauses.append(([], "..".join(map(self.show, over))))
            clauses[-1][0].append(self.show(variable))
            last = over[0].place
        words = self.relation("for"), self.relation("in")
        listed = (f" {words[0]} {', '.join(names)} {words[1]} {over}" for names, over in clauses)
        return self.name(nodes.MOMENTS[kind]) + self.bracket(self.show(node) + "".join(listed))

    def for_all(self, truth: Node) -> str:
        clauses = ""
        while truth.kind == nodes.FOR_ALL:
            variable, body, *over = truth.parts
            truth, where = _filtered("all", body)
            clauses += self.clause(variable, over, where)
        return self.show(truth) + clauses

    def clause(self, variable: Node, over: Sequence[Node], where: Node | None) -> str:
        span = "..".join(self.within(each, _SUM) for each in over)
        such_that = "" if where is None else f" if {self.within(where, _OR)}"
        return f" for {self.show(variable)} in {span}{such_that}"

    def space(self, dimensions: Sequence[Node]) -> str:
        if len(dimensions) == 1:
            return f"R^{self.within(dimensions[0], _ATOM)}"
        return f"R^({', '.join(map(self.show, dimensions))})" if dimensions else "R"

    def vector(self, entries: list[str]) -> str:
        return f"[{', '.join(entries)}]"

    def entry(self, vector: Node, *indices: Node) -> str:
        return f"{self.within(vector, _ATOM)}[{', '.join(map(self.show, indices))}]"

    def applied(self, name: str, arguments: Sequence[Node]) -> tuple[str, int]:
        return self.call(name, [self.show(part) for part in arguments]), _ATOM

    def product(self, expression: Node) -> tuple[str, int]:
        negative, above, below = False, [], []
        first, *others = factors_of(expression)
        # -a/b is parsed as (-a)/b, and its sign belongs in front.
        is_signed = first.kind == "*" and first.parts[0] == MINUS_ONE
        for factor in (*(first.parts if is_signed else [first]), *others):
            if factor.is_number:
                top, bottom = factor.value.as_integer_ratio()
                negative ^= top < 0
                above += [number(abs(top))] if abs(top) != 1 else []
                below += [number(bottom)] if bottom != 1 else []
            elif _is_divisor(factor):
                base, exponent = factor.parts
                below.append(base if exponent == MINUS_ONE else power(base, -exponent))
            else:
                above.append(factor)
        text = self.quotient(above or [ONE], below)
        return (f"-{text}", _SUM) if negative else (text, _PRODUCT)

    def quotient(self, above: list[Node], below: list[Node]) -> str:
        top = "*".join(self.within(factor, _PRODUCT) for factor in above)
        if len(below) > 1:
            return f"{top}/({self.quotient(below, [])})"
        return f"{top}/{self.within(below[0], _POWER)}" if below else top

    def power(self, base: Node, exponent: Node) -> str:
        return f"{self.within(base, _ATOM)}^{self.within(exponent, _ATOM)}"

    def call(self, name: str, arguments: list[str]) -> str:
        return f"{name}({', '.join(arguments)})"

    def bracket(self, text: str) -> str:
        return f"({text})"

    def name(self, name: str) -> str:
        return name

    def relation(self, relation: str) -> str:
        return relation


_LATEX_RELATIONS = {"<=": r"\le", ">=": r"\ge", "==": "=", "!=": r"\ne", "in": r"\in"}
_LATEX_RELATIONS |= {word: rf"\text{{ {word} }}" for word in ("and", "or", "for")}


class _Latex(_Text):
    def __init__(self, notation: Mapping[str, str], names: Iterable[str]) -> None:
        self.notation = notation
        self.taken = {*notation.values(), *map(name_to_latex, set(names) - set(FUNCTIONS))}

    def quotient(self, above: list[Node], below: list[Node]) -> str:
        if not below:
            first, *others = (self.within(factor, _PRODUCT) for factor in above)
            # Side by side, 2 and 3 would read as 23, and 2 and ½ as two and a half.
            numeric = re.compile(r"\d|\\frac\{\d")
            return first + "".join((r" \cdot " if numeric.match(f) else r"\,") + f for f in others)
        top, bottom = (self.show(multiply(*factors)) for factors in (above, below))
        return rf"\frac{{{top}}}{{{bottom}}}"

    def power(self, base: Node, exponent: Node) -> str:
        raised = to_text(exponent) if exponent.is_number else self.show(exponent)
        # \ln(x)^2 may be the logarithm of a square.
        if base.kind in ("ln", "log2", "log10", "tanh") and base.kind not in self.notation:
            argument = self.bracket(self.show(base.parts[0]))
            return f"{FUNCTIONS[base.kind].latex}^{{{raised}}}{argument}"
        text = self.operand(base)
        has_a_script = base.is_symbol and re.search(r"[\^']", text)
        return f"{{{text}}}^{{{raised}}}" if has_a_script else f"{text}^{{{raised}}}"

    def operand(self, base: Node) -> str:
        """Of a power or a factorial."""
        is_open = base.kind in ("exp", "ln", "log2", "log10", "tanh")
        return self.bracket(self.show(base)) if is_open else self.within(base, _ATOM)

    def vector(self, entries: list[str]) -> str:
        return super().vector(entries) if entries[1:] else f"[{entries[0]},]"  # [K] is 1..K

    def applied(self, name: str, arguments: Sequence[Node]) -> tuple[str, int]:
        if name in _RAISED and len(arguments) == 1 and name not in self.notation:
            return f"{{{self.operand(arguments[0])}}}^{{{_RAISED[name]}}}", _POWER
        if name != "factorial" or name in self.notation:
            return super().applied(name, arguments)
        # The sign follows its argument, and binds as a power does.
        return self.call(name, [self.operand(part) for part in arguments]), _POWER

    def call(self, name: str, arguments: list[str]) -> str:
        if name == "critical":
            k, body = arguments
            return rf"\min\left\{{{k} \in \mathbb{{N}}_{{+}} : {k} \ge {body}\right\}}"
        if name in ORDER_SIGNS and name.endswith("tilde") and name not in self.notation:
            sign = self.name(name.removesuffix("tilde"))
            return rf"\tilde{{{sign}}}" + self.bracket(", ".join(arguments))
        built_in = FUNCTIONS.get(name) if name not in self.notation or name == "sqrt" else None
        form = (built_in and built_in.latex) or self.name(name)
        if name not in self.notation:
            form = _LINEAR_ALGEBRA.get((name, len(arguments)), form)
        if built_in and form.partition("^")[0] in self.taken:
            form = rf"\operatorname{{{name}}}".replace("_", r"\_")
        if "#" in form:
            return re.sub(r"#(\d)", lambda place: arguments[int(place[1]) - 1], form)
        return form + self.bracket(", ".join(arguments))

    def case(self, condition: Node, then: Node, otherwise: Node) -> tuple[str, int]:
        rows = [rf"{self.show(then)} & \text{{if }} {self.show(condition)}"]
        while otherwise.kind == nodes.CASE:
            condition, then, otherwise = otherwise.parts
            rows.append(rf"{self.show(then)} & \text{{else if }} {self.show(condition)}")
        rows.append(rf"{self.show(otherwise)} & \text{{otherwise}}")
        return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}", _CASE

    def loop(self, kind: str, variable: Node, term: Node, *over: Node) -> tuple[str, int]:
        k, ends = self.show(variable), [self.show(each) for each in over]
        term, where = _filtered(kind, term)
        such_that = "" if where is None else rf" :\, {self.show(where)}"
        if len(ends) == 1:
            # \in [a, b] would read as an interval.
            listed = rf"\{{{', '.join(map(self.show, over[0].parts))}\}}"
            span = rf"_{{{k} \in {listed if over[0].kind == nodes.VECTOR else ends[0]}{such_that}}}"
        elif kind in ("max", "min") and k not in COUNTERS:
            span = rf"_{{{k} = {ends[0]}, \dots, {ends[1]}}}"
        elif kind in ("max", "min") or such_that:
            span = rf"_{{{ends[0]} \le {k} \le {ends[1]}{such_that}}}"
        else:
            span = f"_{{{k}={ends[0]}}}^{{{ends[1]}}}"
        # It is bracketed wherever it has a neighbour, so that the term's end is plain.
        return f"\\{kind}{span} {self.within(term, _PRODUCT if kind == 'sum' else _POWER)}", _CASE

    def entry(self, vector: Node, *indices: Node) -> str:
        return f"{{{self.within(vector, _ATOM)}}}_{{{', '.join(map(self.show, indices))}}}"

    def integral(self, variable: Node, integrand: Node, *over: Node) -> tuple[str, int]:
        limits = "^".join(f"{{{self.show(each)}}}" for each in over)
        return rf"\int_{limits} {self.within(integrand, _PRODUCT)}\,d{self.show(variable)}", _CASE

    def clause(self, variable: Node, over: Sequence[Node], where: Node | None) -> str:
        k, ends = self.show(variable), [self.show(each) for each in over]
        span = rf"{k} = {ends[0]}, \dots, {ends[1]}" if ends[1:] else rf"{k} \in {ends[0]}"
        such_that = "" if where is None else rf" \text{{ with }} {self.show(where)}"
        return rf" \text{{ for }} {span}{such_that}"

    def space(self, dimensions: Sequence[Node]) -> str:
        sizes = r" \times ".join(map(self.show, dimensions))
        return rf"\mathbb{{R}}^{{{sizes}}}" if sizes else r"\mathbb{R}"

    def bracket(self, text: str) -> str:
        return (
            rf"\left({text}\right)"
            if re.search(r"\\(frac|sqrt|left|sum|prod|begin|binom)", text)
            else f"({text})"
        )

    def name(self, name: str) -> str:
        return self.notation.get(name) or (r"\infty" if name == "inf" else name_to_latex(name))

    def relation(self, relation: str) -> str:
        return _LATEX_RELATIONS.get(relation, relation)


def _is_divisor(factor: Node) -> bool:
    return factor.kind == "^" and factor.parts[1].is_number and factor.parts[1].value < 0


def _filtered(kind: str, term: Node) -> tuple[Node, Node | None]:
    """The term of a sum or product, and the condition that picks the terms, if there is one."""
    if term.kind == nodes.CASE and term.parts[2] == {"sum": ZERO, "prod": ONE, "all": ONE}.get(
        kind
    ):
        return term.parts[1], term.parts[0]
    return term, None
