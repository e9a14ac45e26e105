"""Where LaTeX enters: what stands between dollar signs becomes plain text before it is parsed.

LaTeX has no reading without a vocabulary, while `parse` needs none. The reader itself, in
this folder, is imported only when there is LaTeX to read.
"""

import re
from collections.abc import Mapping

from boundcalc.expr.functions import CONSTANTS
from boundcalc.expr.lexing import NAME, canonical_name
from boundcalc.tex.vocabulary import Vocabulary

_KEYWORDS = {"if", "else", "for", "in", "and", "or", "not"}


def has_latex(text: object) -> bool:
    """The plain language has no dollar sign, no backslash, and no script in braces."""
    return isinstance(text, str) and bool(re.search(r"[$\\]|[_^]\{", text))


def with_dollars(text: str) -> str:
    r"""LaTeX that stands bare, in \[…\] or \(…\), or in a display's environment, as $…$."""
    text = re.sub(r"\\\\|\\[\[\]()]", lambda sign: sign[0] if sign[0] == "\\\\" else "$", text)
    return f"${text}$" if has_latex(text) and "$" not in text else text


def plain_formulas(
    texts: Mapping[str, str],
    vocabulary: Vocabulary,
    parameters: Mapping[str, tuple[str, ...]] = {},
) -> dict[str, str]:
    """Formulas or conditions that belong together, by the key with which an error starts.

    `parameters` are those of the formulas that define functions.
    """
    written = {key: with_dollars(text) for key, text in texts.items() if has_latex(text)}
    if not written:
        return dict(texts)
    from boundcalc.tex.from_latex import translate

    if not vocabulary.closed:
        marked = {**texts, **written}.values()
        outside = " ".join(re.sub(r"\$+[^$]*\$+", " 0 ", text) for text in marked)
        used = {canonical_name(name) for name in re.findall(rf"\b({NAME})\b(?!\s*\()", outside)}
        used -= {*_KEYWORDS, *CONSTANTS, *vocabulary.functions}
        vocabulary = vocabulary._replace(numbers=vocabulary.numbers | used)
    beside = [text for key, text in texts.items() if key not in written]
    return {**texts, **translate(written, vocabulary, parameters, beside)}
