"""What the certificates of `samples`, `accuracy` and `evaluate` say."""

from collections.abc import Iterable
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

from boundcalc.coq.certificate import NoCertificateError
from boundcalc.expr.nodes import Comparison, Condition, Node, call, number, symbol
from boundcalc.expr.printing import to_text
from boundcalc.numeric.digits import Side
from boundcalc.solving.answer import Answer
from boundcalc.solving.problem import Problem

if TYPE_CHECKING:  # it is loaded only when a certificate is asked for
    from boundcalc.coq.guarantee import Guarantee
    from boundcalc.coq.module import Module

ASSUMED = (
    "Not proved: the statement itself. The arithmetic is checked here; that these formulas and "
    "conditions give a guarantee is assumed from the source that each module cites."
)


def title(answer: Answer) -> str:
    values = ", ".join(f"{key} = {text}" for key, text in answer.inputs.items())
    whose = f" for {answer.name}" if answer.name else ""
    return f"A certificate{whose} at {values}." if values else f"A certificate{whose}."


def remarks_on(answer: Answer, *remarks: str) -> list[str]:
    cited = f"{answer.method}: {answer.source}." if answer.source else f"{answer.method}."
    said = [cited, answer.caveat, *remarks]
    return [*filter(None, said), *(f"- Assumed: {line}" for line in answer.assumptions)]


def closed_form(size: str) -> tuple[str, Node]:
    """A name for the formula that gives the size, and how the size follows from it."""
    name = f"{size} formula"
    return name, call("==", symbol(size), call("max", number(1), call("ceil", symbol(name))))


def claim_conditions(
    module: "Module", conditions: Iterable[Condition], others: Iterable[Node]
) -> tuple[Node, Node]:
    """Claims that all is defined, and that the conditions hold."""
    links = [module.term(link.truth) for each in conditions for link in each.links]
    held = module.named("conditions", links)
    defined = module.defined([*links, *others])
    module.claim(defined)
    module.claim(held)
    return defined, held


class SizeWorking(NamedTuple):
    problem: Problem
    goal: Comparison | None

    def header(self, answer: Answer) -> list[str]:
        proved = (
            "Proved, for each method: at the values that its theorem states, every side condition "
            "holds, the bound is as small as was asked or reported, and the other numbers are as "
            "reported. Where the size is the least, one less fails."
        )
        return [title(answer), proved, ASSUMED]

    def module(self, answer: Answer) -> tuple["Module", list[str]]:
        from boundcalc.coq.module import Module

        problem, goal = self.problem, self.goal
        method, roles, scope = problem.method, problem.roles, dict(problem.scope)
        chosen: dict[str, Fraction | int | Node] = {roles.size: answer.m or 0}
        for name, each in scope.items():
            is_fixed = name not in problem.given and each is not method.scope.get(name)
            if is_fixed and isinstance(each.body, Node) and each.body.is_number:
                chosen[name] = each.body
        asked = [goal.truth] if goal else []
        if answer.choice == "closed form":
            formula, size = closed_form(roles.size)
            scope[formula], asked = scope[roles.size], [size, *asked]
        if answer.vacuous and method.vacuous is not None:
            asked.append(Comparison(symbol(roles.bound), ">=", method.vacuous).truth)
        module = Module(scope, problem.given, chosen)
        reported = {
            module.term(symbol(name)): Fraction(value)
            for name, value in answer.numbers.items()
            if name not in (*chosen, *problem.given, roles.cost)
        }
        if answer.trajectories is not None:
            cost = module.term(symbol(roles.cost))
            is_whole = module.prover.rational(cost) == answer.trajectories
            reported[cost if is_whole else call("ceil", cost)] = Fraction(answer.trajectories)
        goals = [module.term(each) for each in asked]
        held = [r.condition for r in method.requires if to_text(r.condition) in answer.checked]
        defined, conditions = claim_conditions(module, held, [*reported, *goals])
        for term in goals:
            module.claim(term)
        for term, value in reported.items():
            module.claim(module.reported(term, value))
        remarks = []
        if answer.choice == "least" and answer.m != 1:
            failure = module.failure(roles.size, "-", [defined, *goals, conditions])
            if failure is None:
                raise NoCertificateError(f"a certificate cannot show that {roles.size} - 1 fails")
            module.claim(failure, f"{roles.size} - 1 fails")
            if answer.m == answer.first:
                remarks.append(
                    f"That {roles.size} - 2 and all below it fail too is not proved here."
                )
            else:
                remarks.append(f"That every larger {roles.size} meets the goal is not proved here.")
        if answer.choice == "best":
            remarks.append(
                f"That no other {roles.size} within the budget does better is not proved."
            )
        if answer.vacuous:
            remarks.append("The bound is vacuous, so a side condition that fails is left out.")
        return module, remarks_on(answer, *remarks)

    def guarantee(self, answer: Answer) -> tuple["Guarantee", list[str]]:
        from boundcalc.coq import coq_terms
        from boundcalc.coq.formal_library import library_theorems
        from boundcalc.coq.guarantee import applied_to

        name, roles = self.problem.method.coq_theorem, self.problem.roles
        if name is None:
            raise NoCertificateError(
                f"the method {answer.method} of {answer.name} has no end-to-end proof; "
                "an ordinary certificate checks its arithmetic"
            )
        reported: dict[str, Fraction | int | None] = {roles.cost: answer.trajectories}
        if self.goal != roles.goal:
            reported[roles.target] = answer.bound
        numbers = {key: coq_terms.number(value or 0) for key, value in reported.items()}
        module, remarks = self.module(answer)
        return applied_to(library_theorems()[name], module, numbers), remarks


class OutputsWorking(NamedTuple):
    problem: Problem

    def header(self, answer: Answer) -> list[str]:
        proved = (
            "Proved: at these inputs every side condition holds, and each output is as reported."
        )
        return [title(answer), proved, ASSUMED]

    def module(self, answer: Answer) -> tuple["Module", list[str]]:
        from boundcalc.coq.module import Module

        problem = self.problem
        module = Module(problem.scope, problem.given, dict(answer.free))
        sides = {Side.UPPER: answer.upper, Side.LOWER: answer.lower}
        outputs = {name: module.term(symbol(name)) for side in sides.values() for name in side}
        claim_conditions(
            module, [each.condition for each in problem.method.requires], outputs.values()
        )
        for side, numbers in sides.items():
            for name, value in numbers.items():
                module.claim(module.reported(outputs[name], value, side))
        return module, remarks_on(answer)
