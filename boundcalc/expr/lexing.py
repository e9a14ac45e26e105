"""A plain formula as tokens, with one spelling for each sign, and the errors that point at one."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from boundcalc.numeric.numbers import DECIMAL
from boundcalc.support.errors import InputError, shorten

MAX_LENGTH = 50_000
MAX_TOKENS = 1000
MAX_NESTING = 40

NAME = r"[^\W\d_]\w*"
RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
END = ""

_WORD = rf"[^\W\d_][^\W{RAISED}]*"
_TOKEN = re.compile(
    rf"[0-9]+(?=\.\.)|\.\.|{DECIMAL}|⁻?[{RAISED}]+|[ΩΘ]\u0303|{_WORD}"
    r"|\*\*|[<>=!]=|\S"
)
_SPELLINGS = {
    **dict.fromkeys("−–", "-"),
    **dict.fromkeys("·⋅×∗", "*"),
    **dict.fromkeys("≤⩽", "<="),
    **dict.fromkeys("≥⩾", ">="),
    **{"**": "^", "÷": "/", "≠": "!=", "=": "==", "∈": "in", "∞": "inf"},
    **{"Ω\u0303": "Omegatilde", "Θ\u0303": "Thetatilde"},
}

# Digits with commas between them and no spaces, and the ways in which those may be one number.
_RUN = re.compile(r"(?:(?<![\w.])|(?<=\.\.))\d(?:\d|\.\d)*(?:,\d(?:\d|\.\d)*)+")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{2})*(,\d{3})+(\.\d+)?")
_DECIMAL_COMMA = re.compile(r"(\d+|[1-9]\d{0,2}(\.\d{3})+),\d+")
_LEADING_ZERO = re.compile(r",0\d")


@lru_cache(maxsize=1024)
def canonical_name(name: str) -> str:
    """A name with its Greek letters spelt out, so that ε and epsilon are one symbol."""

    def spell(character: str) -> str:
        words = unicodedata.name(character, "").split()
        if words[:1] != ["GREEK"] or words[2:3] != ["LETTER"]:
            return character
        word = words[-1].lower().replace("lamda", "lambda")
        return word.title() if words[1] == "CAPITAL" else word

    return "".join(map(spell, unicodedata.normalize("NFKC", name)))


class Tokens:
    """The tokens of a text, and how far they have been read.

    After one of the `owners` and a dot, a name is one token with them: linear-qv.solved.m.
    """

    def __init__(self, text: str, owners: Sequence[str] = ()) -> None:
        self.text = unicodedata.normalize("NFC", text)  # é may come as two characters
        self.position = self.depth = 0
        if len(text) > MAX_LENGTH:
            raise self.error(f"a formula may have at most {MAX_LENGTH:,} characters")
        pattern = _TOKEN
        if owners:
            longest_first = "|".join(map(re.escape, sorted(owners, key=len, reverse=True)))
            pattern = re.compile(rf"(?P<owned>(?:{longest_first})\.{_WORD})|{_TOKEN.pattern}")
        matches = list(pattern.finditer(self.text))
        self.owned = {match[0] for match in matches if match.lastgroup == "owned"}
        self.tokens = [_SPELLINGS.get(match[0], match[0]) for match in matches] + [END, END]
        self.spans = [match.span() for match in matches]
        if len(matches) > MAX_TOKENS and _count_outside_vectors(self.text) > MAX_TOKENS:
            raise self.error(f"a formula may have at most {MAX_TOKENS:,} numbers, names and signs")

    @property
    def token(self) -> str:
        return self.tokens[self.position]

    @property
    def following(self) -> str:
        return self.tokens[self.position + 1]

    def take(self, *wanted: str) -> str | None:
        if (token := self.token) not in wanted:
            return None
        self.position += 1
        return token

    def expect(self, wanted: str) -> None:
        if self.take(wanted) is None:
            raise self.unexpected(f"; {wanted} must come next" if wanted in ("else", "in") else "")

    def deeper(self) -> None:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise self.error(f"a formula may nest at most {MAX_NESTING} deep")

    def after_bracket(self, start: int) -> str | None:
        """The token that follows the round bracket which opens there, if one does."""
        if self.tokens[start : start + 1] != ["("]:
            return None
        depth = 0
        for index in range(start, len(self.tokens) - 1):
            depth += {"(": 1, "[": 1, ")": -1, "]": -1}.get(self.tokens[index], 0)
            if not depth:
                return self.tokens[index + 1]
        return None

    def error(self, cause: str) -> InputError:
        return InputError(f'cannot read "{shorten(self.text)}": {cause}')

    def unexpected(self, hint: str = "") -> InputError:
        if self.token == END:
            return self.error(f"it ends too soon{hint}")
        start = self.spans[self.position][0]
        if self.token == "," and (run := self._run_around(start)) and _as_one_number(run[0]):
            hint = f"; a number has no commas, so write {' or '.join(_as_one_number(run[0]))}"
        if not hint and (self.token[-1].isalnum() or self.token == "("):
            hint = " (write * to multiply)"
        return self.error(f"unexpected {shorten(self.token, 20)!r} at character {start + 1}{hint}")

    def check_commas(self, commas: Sequence[int], fewest_items: int) -> None:
        """Refuses a list that would still be a list if some of its commas were within a number."""
        for comma in commas:
            run = self._run_around(self.spans[comma][0])
            if run is None:
                continue
            numbers = _as_one_number(run[0])
            items_left = len(commas) + 1 - run[0].count(",")
            if (numbers and items_left >= fewest_items) or _LEADING_ZERO.search(run[0]):
                listed = run[0].replace(",", ", ")
                one_number = " or ".join(numbers) or "it without commas"
                raise self.error(
                    f"{run[0]} has two readings; write {one_number} for one number, "
                    f"or {listed} for a list"
                )

    def _run_around(self, offset: int) -> re.Match[str] | None:
        if not (self.text[offset - 1 : offset] + self.text[offset + 1 : offset + 2]).isdigit():
            return None
        return next((run for run in _RUN.finditer(self.text) if offset in range(*run.span())), None)


def _count_outside_vectors(text: str) -> int:
    """Of its tokens. The numbers in a vector have a limit of their own."""
    return len(_TOKEN.findall(re.sub(r"\[[-+/.,eE\d\s]*\]", "[]", text)))


def _as_one_number(run: str) -> list[str]:
    """The numbers that digits with commas may stand for: 1,500 is 1500 here, and 1.500 there."""
    numbers = [run.replace(",", "")] if _THOUSANDS.fullmatch(run) else []
    if _DECIMAL_COMMA.fullmatch(run):
        numbers.append(run.replace(".", "").replace(",", "."))
    return numbers
