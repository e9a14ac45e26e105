"""What a statement's models, methods and symbols are called on the page."""

import re
from collections.abc import Iterable, Mapping

from boundcalc.expr.functions import CONSTANTS, FUNCTIONS, GREEK
from boundcalc.expr.lexing import NAME, canonical_name
from boundcalc.expr.nodes import symbol
from boundcalc.expr.printing import to_latex
from boundcalc.expr.syntax import parse, parse_condition
from boundcalc.numeric.digits import exact_text, grouped
from boundcalc.numeric.numbers import to_fraction
from boundcalc.output.spans import Inline, Math, Number, Text, formula, joined, plain
from boundcalc.statements.statement import Statement
from boundcalc.support.errors import InputError, shorten, suggestion

_WORDS = {"trajectories": "Trajectories", "bound": "Bound", "model": "Model", "method": "Method"}
_RELATION = "<=|>=|==|!=|<|>"
# Formulas are printed with spaces only around these signs, and after a comma within brackets.
_RUN = re.compile(rf"\S+(?: (?:[-+]|{_RELATION}) \S+)*")


class Labels:
    """What things are called on the page: a user's name for them, or else their title or symbol."""

    def __init__(
        self, statements: Mapping[str, Statement], rename: Mapping[str, str], keys: Iterable[str]
    ) -> None:
        methods = [method for s in statements.values() for method in s.methods.values()]
        declared = [*(m.symbols for m in methods), *(s.parameters for s in statements.values())]
        specs = [item for each in reversed(declared) for item in each.items()]
        self.notation = {name: spec.latex for name, spec in specs if spec.latex}
        self.symbols = {*GREEK, *(name for name, _ in specs), *keys}
        self.defined = {name for m in methods for name in (*m.scope, *m.roles.reserved)}
        self.outputs = {name for method in methods for name in method.outputs}
        self.statements, self.rename = statements, rename
        known = [*statements, *(method.name for method in methods), *_WORDS, *keys]
        for key in rename:
            if key not in known:
                raise InputError(
                    f"rename: nothing is called {shorten(key)}{suggestion(key, known)}"
                )

    def model(self, name: str) -> str:
        if name not in self.statements:  # several that one goal joins, or none
            return " and ".join(map(self.model, filter(None, name.split(", "))))
        title = self.statements[name].title
        is_shared = sum(other.title == title for other in self.statements.values()) > 1
        return self.rename.get(name, f"{title} ({name})" if is_shared else title)

    def method(self, name: str) -> str:
        return self.rename.get(name, name)

    def heading(self, key: str) -> Inline:
        is_word = (
            key in self.outputs
            and key not in (*GREEK, *self.notation)
            and re.fullmatch("[a-z]{3}[a-z_]*", key)
        )
        word = key.replace("_", " ").capitalize() if is_word else _WORDS.get(key)
        return self.rename.get(key) or word or self.symbol(key)

    def symbol(self, name: str) -> Math:
        return formula(symbol(name), self.notation)

    def value(self, text: str) -> Inline:
        """A value as the user wrote it: a number, a formula, or a word or file name."""
        if match := re.fullmatch(r"(-?[0-9]+(?:\.[0-9]+)?)(?:[eE](?:(-)|\+)?0*([0-9]+))?", text):
            shown = f"{match[1]}e{match[2] or ''}{match[3]}" if match[3] else text
            number = to_fraction(text)
            return Number(grouped(int(number)) if text.isdigit() else shown, exact_text(number))
        if re.fullmatch(r"\[[-0-9., ]+\]", text):
            return Math(text, text)
        if re.fullmatch(NAME, text) and canonical_name(text) not in self.symbols:
            return text
        try:
            return Math(text, formula(parse(text), self.notation).latex)
        except InputError:
            return text

    def setting(self, key: str, text: str) -> Text:
        name = "a budget" if key == "trajectories" else self.rename.get(key) or self.symbol(key)
        return name, " of " if key == "trajectories" else " = ", self.value(text)

    def sentence(self, text: str) -> Text:
        """A message, with identifiers such as epsilon and B_W set as symbols."""
        pieces = re.split(rf"({NAME})", text.replace("<=", "≤").replace(">=", "≥"))
        return joined(
            self.symbol(piece)
            if piece in ("m", *self.notation, *GREEK)
            or (piece in self.symbols and piece != "a" and (len(piece) == 1 or "_" in piece))
            else piece
            for piece in pieces
        )

    def message(self, text: str) -> Text:
        """A sentence of boundcalc's own, whose formulas are typeset whole."""
        pieces: list[Text] = []
        done = 0
        for run in _RUN.finditer(_without_inner_spaces(text)):
            start, end = run.start(), run.start() + len(run[0].rstrip(".,;:"))
            if latex := self._latex_of(text[start:end]):
                whole = Math(plain(self.sentence(text[start:end])), latex)
                pieces += [self.sentence(text[done:start]), whole]
                done = end
        return joined([*pieces, self.sentence(text[done:])])

    def _latex_of(self, text: str) -> str | None:
        """Only of a formula that has a sign or a call in it, and whose names are all known."""
        if text.startswith("(") and text.endswith(")") and text.count("(") == 1:
            return None  # its brackets belong to the sentence
        if not re.search(r"[*/^<>(]| [-+] |[=!]=", text):
            return None
        try:
            item = parse_condition(text) if re.search(_RELATION, text) else parse(text)
        except InputError:
            return None
        known = {*self.symbols, *self.defined, *FUNCTIONS, *CONSTANTS}
        return to_latex(item, self.notation) if item.names and item.names <= known else None


def _without_inner_spaces(text: str) -> str:
    """With each space within brackets filled in, so that max(a, b) is one word."""
    depth, kept = 0, []
    for character in text:
        depth = max(0, depth + (character == "(") - (character == ")"))
        kept.append("_" if depth and character == " " else character)
    return "".join(kept)
