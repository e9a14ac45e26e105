"""Text with formulas and numbers in it, in no particular format."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import ROUND_CEILING
from fractions import Fraction

from boundcalc.expr.lexing import NAME
from boundcalc.expr.nodes import Condition, Node
from boundcalc.expr.printing import to_latex, to_text
from boundcalc.numeric.digits import exact_text, grouped, short_text
from boundcalc.output.text import letter


@dataclass(frozen=True, slots=True)
class Math:
    """A formula, as plain text and as LaTeX. The LaTeX is trusted, so it is never a user's text."""

    text: str
    latex: str
    is_pasted: bool = False  # the LaTeX came first, and the text may say less


@dataclass(frozen=True, slots=True)
class Number:
    text: str  # as it is shown: 19,520 or 6.71e24
    exact: str  # what CSV and JSON hold


@dataclass(frozen=True, slots=True)
class Latex:
    """What a user asked to have set as LaTeX, and the text that other formats show for it."""

    text: str
    source: str


Inline = str | Math | Number | Latex
Text = Inline | tuple[Inline, ...]  # a str is always escaped


def count(value: int) -> Number:
    """An integer in full."""
    return Number(grouped(value), exact_text(value))


def rounded(value: Fraction | int, digits: int = 3, rounding: str = ROUND_CEILING) -> Number:
    """A number to so many digits; rounded up unless told otherwise."""
    text = short_text(value, digits, rounding)
    mantissa, e, exponent = text.partition("e")
    if e and digits > 1:  # 6.70e24 and not 6.7e24, so that a column lines up
        whole, _, decimals = mantissa.partition(".")
        text = f"{whole}.{decimals.ljust(digits - 1, '0')}e{exponent}"
    elif "." in text and Fraction(text) != value:  # and 0.00300, which is not exactly 0.003
        text += "0" * (digits - len(text.replace(".", "").lstrip("-0")))
    return Number(text, exact_text(value))


def formula(item: Node | Condition, notation: Mapping[str, str] | None = None) -> Math:
    return Math(re.sub(NAME, lambda name: letter(name[0]), to_text(item)), to_latex(item, notation))


def spans(text: Text) -> tuple[Inline, ...]:
    return text if isinstance(text, tuple) else (text,)


def joined(items: Iterable[Text], separator: str = "") -> tuple[Inline, ...]:
    """The texts that are not empty, as one."""
    whole: list[Inline] = []
    for item in filter(None, items):
        whole += [separator, *spans(item)] if whole else spans(item)
    return tuple(whole)


def plain(text: Text) -> str:
    return "".join(span if isinstance(span, str) else span.text for span in spans(text))
