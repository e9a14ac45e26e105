"""Text with formulas and numbers in it, in each format's markup."""

import html as html_text
import re
from collections.abc import Callable
from typing import Annotated

from boundcalc.output import escape
from boundcalc.output.json_form import WrittenAs
from boundcalc.output.spans import Latex, Math, Number, Text, spans

# A longer number may break at its commas.
LONG_NUMBER = 45


def text(content: Text) -> str:
    return _marked_up(content, escape.one_line, lambda math: math.text, lambda number: number.text)


def latex(content: Text) -> str:
    source = _marked_up(
        content,
        escape.latex,
        lambda math: f"${math.latex}$",
        lambda number: f"${number_latex(number)}$",
        is_latex=True,
    )
    return source.replace("$ = $", "$~=~$")  # a value stays on the line of its name


def markdown(content: Text) -> str:
    def dollars(math: Math) -> str:
        # A bar would end the cell, and Markdown takes the backslash from \, \{ and \}.
        safe = {
            "|": r"\vert ",
            r"\,": " ",
            r"\{": r"\lbrace ",
            r"\}": r"\rbrace ",
            "<": r"\lt ",
        }
        source = re.sub(r"[|<]|\\[,{}]", lambda sign: safe[sign[0]], math.latex)
        return f"${source.strip()}$"

    line = _marked_up(content, escape.markdown, dollars, lambda number: number.text)
    # At the start of a paragraph, these would open a list or draw a rule.
    return re.sub(r"^(\d+(?=[.)](?: |$))|(?=\+(?: |$)|-(?:[ -]|$)))", r"\1\\", line)


def html(content: Text) -> str:
    def escaped(words: str) -> str:
        return html_text.escape(escape.one_line(words))

    def scripted(math: Math) -> str:
        source = escaped(math.text.replace("<=", "≤").replace(">=", "≥"))
        source = re.sub(r"(?<=\w)_(\w+)", r"<sub>\1</sub>", source)
        source = re.sub(r"\^(?:([^\W_]+)(?![\w(<])|\(([^()]*)\))", r"<sup>\1\2</sup>", source)
        return re.sub(r"\*(?=[\w(])", "·", source)

    def power_of_ten(number: Number) -> str:
        return re.sub(r"e(-?\d+)$", r"×10<sup>\1</sup>", number.text).replace("-", "−")

    return _marked_up(content, escaped, scripted, power_of_ten)


def number_latex(number: Number) -> str:
    mantissa, _, exponent = number.text.partition("e")
    if not exponent:
        comma = r"{,}\allowbreak" if len(mantissa) > LONG_NUMBER else "{,}"
        return mantissa.replace(",", comma)
    power = f"10^{{{exponent}}}"
    return power if mantissa == "1" else rf"{mantissa} \times {power}"


def _marked_up(
    content: Text,
    words: Callable[[str], str],
    math: Callable[[Math], str],
    number: Callable[[Number], str],
    is_latex: bool = False,
) -> str:
    parts = []
    for span in spans(content):
        if isinstance(span, str):
            # Escaping trims, and the spaces next to a formula must stay.
            parts.append(re.sub(r"(?s)[^ ](.*[^ ])?", lambda inner: words(inner[0]), span))
        elif isinstance(span, Latex):
            parts.append(f"{{{span.source}}}" if is_latex else words(span.text))
        else:
            parts.append(math(span) if isinstance(span, Math) else number(span))
    return re.sub(" +", " ", "".join(parts)).strip()


WrittenText = Annotated[Text, WrittenAs(text)]  # JSON holds it without markup
