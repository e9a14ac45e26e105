"""One method of a statement, as a goal sees it: its outputs as functions of the unknown."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from boundcalc.compute.program import Program, verdict
from boundcalc.compute.steps import NoValueError
from boundcalc.expr.nodes import Comparison, Node, call, number, symbol
from boundcalc.expr.scope import Definition, reachable
from boundcalc.expr.substitution import rename_calls, substitute
from boundcalc.expr.syntax import parse
from boundcalc.numeric import intervals
from boundcalc.numeric.crossing import middle
from boundcalc.numeric.digits import exact_text
from boundcalc.numeric.intervals import Interval, UnenclosedError
from boundcalc.solving.answer import Answer
from boundcalc.solving.axis import MAX_M
from boundcalc.solving.problem import MissingValueError, NoAnswerError, bind
from boundcalc.solving.request import Request, as_keywords
from boundcalc.solving.search import GAVE_UP
from boundcalc.solving.solvers import accuracy, samples
from boundcalc.statements.inputs import Given
from boundcalc.statements.statement import Method
from boundcalc.support.errors import InputError, UndecidedError

_RANGES_OF_M = 200


class MethodOutputs:
    """One method's outputs. Its names get a prefix, so that two methods can share a program.

    Where m or a free parameter is not given, it is `chosen`: by `samples` if there is a target,
    and else by `accuracy`.
    """

    def __init__(
        self, request: Request, method: Method, prefix: str, unknown: str, wanted: Iterable[str]
    ) -> None:
        self.request, self.method, self.prefix, self.unknown = request, method, prefix, unknown
        roles, given = method.roles, {**request.given, unknown: Given("1", number(1))}
        if unknown in method.definitions and unknown != roles.cost:
            raise NoAnswerError(f"it computes {unknown}, which so cannot be solved for")
        if roles.size in given and method.has_closed_form:
            raise NoAnswerError(f"it is a closed form, and takes no {roles.size}")
        problem = bind(method, given, wanted)
        scope = {name: each for name, each in problem.scope.items() if name != unknown}
        if roles.target not in given and roles.bound in scope:
            scope[roles.target] = Definition(symbol(roles.bound))
        needed = reachable(method.with_conditions(wanted), scope)
        self.by_target = (
            roles.target in given and roles.size not in given and roles.cost not in given
        )
        is_sized = method.is_solvable and roles.size in needed - set(given)
        self.chosen = [*([roles.size] if is_sized else []), *problem.free]
        if self.chosen and roles.radius in method.open_symbols and roles.radius not in given:
            self.chosen.append(roles.radius)
        if self.chosen and not (method.is_solvable and set(roles.askable) & set(given)):
            raise MissingValueError([roles.target] if is_sized else self.chosen)
        if missing := set(roles.reserved) & needed - {*given, *scope, *self.chosen}:
            raise MissingValueError(sorted(missing))
        fixed = {n: v for n, v in problem.given.items() if unknown not in reachable([n], scope)}
        self.problem = replace(problem, given=fixed, scope=scope, free=(unknown, *self.chosen))
        self.problem.check()
        whole = [
            n
            for n in set(problem.given) - {*fixed, unknown}
            if n in method.symbols and method.symbols[n].integer
        ]
        self.links = self.problem.varying_links
        self.links += [Comparison(call("floor", symbol(n)), "==", symbol(n)) for n in whole]
        if is_sized and self.by_target and roles.bound in scope:
            self.links.insert(0, roles.goal)
        self.fault: str | None = None  # why it had no answer, if it never had one
        self._answered = False

    def renamed(self, expression: Node, parameters: Sequence[str] = ()) -> Node:
        scope = self.problem.scope
        own = {*scope, *self.chosen}.difference(parameters)
        functions = {name: self.prefix + name for name, each in scope.items() if each.parameters}
        values = {name: symbol(self.prefix + name) for name in own}
        return rename_calls(substitute(expression, values), functions)

    def output(self, name: str) -> Node:
        """As `samples` reports it: the trajectories are a whole number."""
        is_count = name == self.method.roles.cost and self.method.is_solvable
        return call("ceil", self.renamed(symbol(name))) if is_count else self.renamed(symbol(name))

    def scope(self) -> dict[str, Definition]:
        return {
            self.prefix + name: each._replace(body=self.renamed(each.body, each.parameters))
            if isinstance(each.body, Node)
            else each
            for name, each in self.problem.scope.items()
        }

    def at(self, value: Fraction) -> list[Interval] | None:
        """What is chosen at this value of the unknown; None if the method has no answer there."""
        texts = {name: given.text for name, given in self.request.given.items()}
        texts[self.unknown] = exact_text(value)
        roles = self.method.roles
        if not self.by_target:
            texts.pop(roles.target, None)
        try:
            ask = samples if self.by_target else accuracy
            result = ask(self.request.statement, method=self.method.name, **as_keywords(texts))[
                self.method.name
            ]
        except InputError as error:
            result = Answer(reason=str(error))
        self._answered |= result.reason is None
        self.fault = None if self._answered else self.fault or result.reason
        if result.reason and (result.reason.startswith("undecided") or GAVE_UP in result.reason):
            raise UndecidedError(result.reason)
        return None if result.reason else [intervals.point(result.numbers[n]) for n in self.chosen]

    @property
    def has_ranges(self) -> bool:
        """A search for free parameters, or within a budget, says nothing about a whole range."""
        return not self.chosen or (self.by_target and self.chosen == [self.method.roles.size])

    def over(self, unknown: Interval, bits: int, fineness: int) -> tuple[Interval | None, int]:
        """A range that holds the m of `samples` for each value that has one; and the work done."""
        if self.method.has_closed_form:
            [m] = self._closed_form.run([unknown], bits)
            return m, self._closed_form.cost
        program, tried = self._search, 0

        def passes(low: int, high: int) -> bool | None:
            nonlocal tried
            tried += 1
            try:
                return verdict(
                    self.links, program.run([unknown, intervals.between(low, high)], bits)
                )
            except (NoValueError, UnenclosedError) as error:
                return False if isinstance(error, NoValueError) else None

        def passes_from(start: int) -> bool:
            waiting, last_try = [(start, MAX_M)], tried + _RANGES_OF_M
            while waiting and tried < last_try:
                low, high = waiting.pop()
                holds = passes(low, high)
                if holds is False or (holds is None and low == high):
                    return False
                if holds is None:
                    split = middle(low, high)
                    waiting += [(split + 1, high), (low, split)]
            return not waiting

        waiting = [(1, MAX_M)]
        while waiting:
            low, high = waiting.pop()
            if passes(low, high) is False:
                continue
            if (high - low) * fineness < low or tried >= _RANGES_OF_M:
                margins = ((low << shift) // fineness + 1 for shift in range(4, 64, 6))
                top = next((low + gap for gap in margins if passes(low + gap, low + gap)), MAX_M)
                if top >= MAX_M or not (self.method.least and passes_from(top)):
                    top = MAX_M
                return intervals.between(low, top), tried * program.cost
            split = middle(low, high)
            waiting += [(split + 1, high), (low, split)]
        return None, tried * program.cost

    @cached_property
    def _closed_form(self) -> Program:
        m = parse(f"max(1, ceil({self.method.roles.size}))")
        return Program(self.problem.scope, [m], [self.unknown], where_defined=True)

    @cached_property
    def _search(self) -> Program:
        return Program(self.problem.scope, self.links, self.problem.free, where_defined=True)
