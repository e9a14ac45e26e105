"""The one record for an answer: numbers, the question that they answer, and their grounds."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, Literal, Protocol, runtime_checkable

from boundcalc.coq.certificate import Certificate, NoCertificateError
from boundcalc.numeric.digits import Side, exact_text, grouped, short_text
from boundcalc.output.display import Displayed
from boundcalc.output.json_form import Count, Exact, ExactNumber, json_of
from boundcalc.output.text import bullets, heading, letter, wrap, wrap_items
from boundcalc.solving.figures import about, bound_text, value_text
from boundcalc.statements.schema import Roles

if TYPE_CHECKING:
    from boundcalc.coq.guarantee import Guarantee
    from boundcalc.coq.module import Module

# What was asked for: by `samples` or `accuracy`, by `solve`, by `evaluate`, or as a `limit`.
Sought = Literal["size", "value", "outputs", "limit"]
# How the unknown was chosen. "certified" meets the goal, but a better value was not ruled out.
Choice = Literal["least", "greatest", "best", "certified", "closed form", "given"]

_GROUNDS = ("source", "caveat", "assumptions", "checked", "repairs", "notes", "read_as")
_SEARCH = ("first", "threshold", "goal", "searched", "choice")
_JSON_KEYS = {
    "size": ("m", "T", "R", "trajectories", "bound", "free", "vacuous", *_SEARCH, *_GROUNDS),
    "value": ("value", "upper", "lower", *_SEARCH, *_GROUNDS),
    "outputs": ("name", "inputs", "upper", "lower", "free", "goal", *_GROUNDS),
    "limit": ("trajectories", "name", *_GROUNDS),
}
_CHOICES = {
    "least": "least {}",
    "best": "best {} within the budget",
    "certified": "a certified {}",
    "closed form": "closed form",
    "given": "at the given {}",
}
_GAINS = {"gamma": "information gain", "critical_gamma": "critical gain"}


class AnswerWorking(Protocol):
    """The formulas behind an answer, from which its certificate is written."""

    def header(self, answer: "Answer") -> list[str]: ...

    def module(self, answer: "Answer") -> tuple["Module", list[str]]: ...


@runtime_checkable
class GuaranteeWorking(Protocol):
    """The formulas behind an answer to which a theorem of the formal library may apply."""

    def header(self, answer: "Answer") -> list[str]: ...

    def guarantee(self, answer: "Answer") -> tuple["Guarantee", list[str]]: ...


@dataclass(frozen=True, repr=False, kw_only=True)
class Answer(Displayed):
    """One method's answer, or in `reason` why it has none.

    A number in `upper` is exact or rounded up, and one in `lower` exact or rounded down. One in
    `chosen` is certified as it stands. `tuned` names the parameters that were optimised or pinned,
    so that the answer can be rechecked by substitution.
    """

    kind: Sought = "outputs"
    name: str = ""
    method: str = ""
    source: str = ""
    inputs: Mapping[str, str] = field(default_factory=dict)
    reason: str | None = None

    goal: str | None = None
    unknown: str | None = None
    searched: str | None = None  # the values of the unknown among which the answer was sought

    chosen: Mapping[str, ExactNumber] = field(default_factory=dict)
    upper: Mapping[str, Exact] = field(default_factory=dict)
    lower: Mapping[str, Exact] = field(default_factory=dict)
    tuned: tuple[str, ...] = ()
    choice: Choice | None = None
    first: ExactNumber | None = None  # the best value that meets the goal at all, if that was shown
    threshold: ExactNumber | None = None  # the goal holds from here on, if that was shown
    fails_at: ExactNumber | None = None  # a value beyond the answer that fails the goal
    vacuous: bool = False
    # What the statement calls m, T, R and the rest.
    roles: Roles = field(default_factory=Roles.model_construct)

    caveat: str | None = None
    assumptions: tuple[str, ...] = ()
    checked: tuple[str, ...] = ()
    read_as: Mapping[str, str] = field(default_factory=dict)  # the formulas that had LaTeX
    repairs: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    _working: AnswerWorking | None = field(default=None, compare=False)

    @property
    def numbers(self) -> dict[str, int | Fraction]:
        """Every number that it has, under the statement's own names."""
        return {**self.chosen, **self.lower, **self.upper}

    def side(self, name: str) -> Side | None:
        """The way in which a number may be rounded, if any."""
        if name in self.upper:
            return Side.UPPER
        return Side.LOWER if name in self.lower else None

    @property
    def value(self) -> ExactNumber | None:
        return self.numbers.get(self.unknown or "")

    @property
    def m(self) -> Count | None:
        return self._count(self.roles.size)

    @property
    def T(self) -> ExactNumber | None:
        return self.chosen.get(self.roles.iterations)

    @property
    def R(self) -> Exact | None:
        return self.upper.get(self.roles.radius)

    @property
    def bound(self) -> Exact | None:
        return self.upper.get(self.roles.bound)

    @property
    def bound_asked_for(self) -> Fraction | None:
        """The bound, if it is the answer, as it is where no target was given."""
        return None if self.roles.target in self.inputs else self.bound

    @property
    def trajectories(self) -> Count | None:
        return self._count(self.roles.cost)

    @property
    def free(self) -> dict[str, Exact]:
        return {name: Fraction(self.numbers[name]) for name in self.tuned}

    @property
    def outputs(self) -> dict[str, tuple[Side, Fraction]]:
        """The numbers that are bounds, each with its side."""
        upper = {name: (Side.UPPER, value) for name, value in self.upper.items()}
        return upper | {name: (Side.LOWER, value) for name, value in self.lower.items()}

    def _count(self, name: str) -> int | None:
        value = self.numbers.get(name)
        return int(value) if value is not None and value.denominator == 1 else None

    def certificate(self, *, end_to_end: bool = False) -> Certificate:
        """A Coq file that rechecks this answer, and its theorem too if `end_to_end`."""
        return guarantees_of([self]) if end_to_end else certificate_of([self])

    def to_json(self) -> dict[str, object]:
        if self.reason is not None:
            return json_of(self, ("source", "reason"))
        keys = _JSON_KEYS[self.kind]
        written = json_of(self, keys, optional=set(keys) - {"caveat"})
        if self.kind == "size":  # a free parameter is a key of its own too
            for name, value in self.free.items():
                written.setdefault(name, exact_text(value))
        return written

    def __str__(self) -> str:
        if self.kind == "limit":
            return self.summary
        above = [heading(self.name, self.inputs)] if self.kind == "outputs" else []
        return "\n".join([*above, self.summary, *goals_of([self]), *grounds_of([self])])

    @property
    def summary(self) -> str:
        """The numbers, and what must be said beside them."""
        if self.reason is not None:
            return wrap(f"{self.method}: no answer: {self.reason}", rest="  ")
        if self.kind == "limit":
            return _limit_text(self)
        lines = {"size": _size_lines, "value": _value_lines, "outputs": _output_lines}[self.kind]
        remarks = filter(None, (_earlier(self), self.caveat, *self.notes))
        return "\n".join([*lines(self), *(wrap(remark, "  ") for remark in remarks)])


def certificate_of(answers: Sequence[Answer]) -> Certificate:
    """One module for each method that has an answer."""
    from boundcalc.coq.assembly import Builder, certificate

    header: list[str] = []
    modules: dict[str, Builder | str] = {}
    for answer in answers:
        if answer.reason is not None:
            modules[answer.method] = "it has no answer"
            continue
        working = answer._working
        if working is None:
            raise NoCertificateError("this answer was not computed here, and has no certificate")
        header = working.header(answer)
        modules[answer.method] = partial(working.module, answer)
    return certificate(header, modules)


def guarantees_of(answers: Sequence[Answer]) -> Certificate:
    """Raises NoCertificateError unless each method that has an answer has a proof in Coq."""
    from boundcalc.coq.end_to_end import end_to_end

    title = ""
    guarantees: dict[str, tuple[Guarantee, list[str]] | str] = {}
    for answer in answers:
        if answer.reason is not None:
            guarantees[answer.method] = "it has no answer"
        elif answer.vacuous:
            guarantees[answer.method] = "its bound is vacuous"
        elif isinstance(answer._working, GuaranteeWorking):
            title = answer._working.header(answer)[0]
            guarantees[answer.method] = answer._working.guarantee(answer)
        else:
            raise NoCertificateError("only samples and accuracy have end-to-end certificates")
    return end_to_end(title, guarantees)


def _size_lines(answer: Answer) -> list[str]:
    roles, T = answer.roles, answer.T
    total = None if answer.trajectories is None else short_text(answer.trajectories)
    figures = [f"{roles.size} = {grouped(answer.m or 0)}"]
    if isinstance(T, int):
        figures.append(f"{roles.iterations} = {grouped(T)}")
    elif T is not None:
        figures.append(about(roles.iterations, T))
    if answer.R is not None:
        figures.append(about(roles.radius, answer.R))
    claim = f"at most {total} {roles.cost}" if total else figures[0]
    if answer.bound_asked_for is not None:
        claim = f"{roles.bound} ≤ {short_text(answer.bound_asked_for, 4)}"
        claim += ", which is vacuous" if answer.vacuous else ""
        figures += [f"{roles.cost} ≤ {total}"] if total else []
    figures += _settings({k: v for k, v in answer.free.items() if k != roles.iterations})
    choice = _CHOICES[answer.choice or "certified"].format(roles.size)
    if answer.tuned and answer.choice in ("least", "best"):
        choice = f"{answer.choice} {roles.size} at these values"
    return [
        wrap(f"{answer.method}: {claim} ({answer.source}, {choice})", rest="    "),
        wrap_items(figures, "   ", "  "),
    ]


def _settings(values: Mapping[str, Fraction]) -> list[str]:
    return [f"{letter(name)} = {short_text(value, 30)}" for name, value in values.items()]


def _value_lines(answer: Answer) -> list[str]:
    how = str(answer.choice)
    if answer.choice == "certified":
        how += "; a better value was not ruled out"
    cited = f"{answer.source}, {how}" if answer.source else how
    found = f"{letter(str(answer.unknown))} = {value_text(answer.value or 0)}"
    lines = [wrap(f"{answer.method}: {found} ({cited})", rest="    ")]
    if there := [f"{name} {bound_text(x, side)}" for name, (side, x) in answer.outputs.items()]:
        lines.append(wrap_items(there, "   ", "  "))
    return lines


def _output_lines(answer: Answer) -> list[str]:
    lines = [f"By {answer.source}:"]
    labels = _GAINS if answer.name in ("information-gain", "lem-F.3") else {}
    for name, value in answer.upper.items():
        line = f"  {labels.get(name, name)} {bound_text(value, Side.UPPER)}"
        if name in answer.lower:
            how = ", by greedy selection" if labels else ""
            is_exact = not labels and answer.lower[name] == value
            line += (
                "" if is_exact else f"   (and {bound_text(answer.lower[name], Side.LOWER)}{how})"
            )
        lines.append(line)
    for name, value in answer.lower.items():
        if name not in answer.upper:
            lines.append(f"  {name} {bound_text(value, Side.LOWER)}")
    if answer.tuned:
        lines.append(wrap_items(_settings(answer.free), "   ", "  at "))
    return lines


def _limit_text(answer: Answer) -> str:
    least = short_text(answer.trajectories or 0, rounding=Side.LOWER.rounding)
    claim = f"at least {least} {answer.roles.cost} for any learner, on the hardest instance"
    return wrap(f"lower bound: {claim} ({answer.name}). {answer.caveat or ''}", rest="  ")


def _earlier(answer: Answer) -> str | None:
    if answer.first is None or answer.first == answer.value:
        return None
    first = f"{letter(str(answer.unknown))} = {value_text(answer.first)}"
    return f"The goal first holds at {first}, and then fails again."


def goals_of(answers: Sequence[Answer]) -> list[str]:
    """The question that each answers, and the values that were searched."""

    def goal(answer: Answer) -> list[str]:
        among = f", searching {answer.searched}" if answer.searched else ""
        return [f"{answer.goal}{among}"] if answer.goal else []

    marked = _marked(answers, goal)
    return [wrap(mark + text, "Goal: ") for mark, texts in marked.items() for text in texts]


def grounds_of(answers: Sequence[Answer], with_conditions: bool = True) -> list[str]:
    """What the answers rest on."""

    def listed(title: str, facts: Callable[[Answer], Sequence[str]]) -> list[str]:
        marked = _marked(answers, facts)
        return bullets(title, (mark + fact for mark, some in marked.items() for fact in some))

    lines = listed("Read from LaTeX:", lambda a: [f"{k} = {v}" for k, v in a.read_as.items()])
    lines += listed("Assumed, not checked:", lambda answer: answer.assumptions)
    checked = _marked(answers, lambda answer: answer.checked)
    if checked and not with_conditions:
        count = sum(map(len, checked.values()))
        lines.append(f"Checked: the conditions on the numbers (`--conditions` lists all {count})")
    elif checked:
        lines.append("Checked:")
        lines += [wrap_items(facts, "; ", f"  - {mark}", "    ") for mark, facts in checked.items()]
    if repairs := {entry for answer in answers for entry in answer.repairs}:
        ordered = ", ".join(sorted(repairs, key=lambda entry: (len(entry), entry)))
        lines.append(wrap(f"Errata repaired: {ordered} (see `boundcalc audit`)", rest="  "))
    return ["", *lines] if lines else []


def _marked(
    answers: Sequence[Answer], facts: Callable[[Answer], Sequence[str]]
) -> dict[str, list[str]]:
    """The facts that all share come first. The others stand under the names of their methods."""
    answered = [answer for answer in answers if answer.reason is None]
    groups: dict[str, list[str]] = {}
    for fact in dict.fromkeys(fact for answer in answered for fact in facts(answer)):
        users = [answer.method for answer in answered if fact in facts(answer)]
        mark = "" if len(users) == len(answered) else f"[{', '.join(users)}] "
        groups.setdefault(mark, []).append(fact)
    return dict(sorted(groups.items(), key=lambda group: bool(group[0])))
