"""What a user asks `solve`: whose outputs the goal names, and which values each statement takes."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple, TypeVar

from boundcalc.expr.lexing import canonical_name
from boundcalc.expr.nodes import Condition, symbol
from boundcalc.expr.scope import Definition, Scope, reachable
from boundcalc.expr.substitution import substitute_in
from boundcalc.expr.symbolic_input import as_texts, assumed_in, one_or_many
from boundcalc.expr.syntax import parse_condition
from boundcalc.solving.goal_outputs import MethodOutputs
from boundcalc.solving.problem import (
    NoAnswerError,
)
from boundcalc.solving.request import Request, read_request
from boundcalc.statements.catalogue import Name
from boundcalc.statements.inputs import input_name, read_values, taken_by
from boundcalc.statements.statement import Method, Statement
from boundcalc.support.errors import InputError, blaming, shorten, suggestion

Whole = TypeVar("Whole")  # however a command lets one say that the unknown is whole


class Output(NamedTuple):
    """A name in the goal that belongs to a statement, and perhaps to one of its methods."""

    written: str
    statement: int
    method: str | None
    name: str


def stated_goal(
    such_that: object, unknown: str | None, integer: Whole
) -> tuple[list[str], Whole | bool]:
    """The conditions as text, and `integer`, each with what SymPy assumes of the unknown."""
    conditions = one_or_many(such_that)
    assumed = assumed_in(conditions, only=input_name(str(unknown).strip()))
    return [*map(str, as_texts(conditions)), *assumed.conditions], integer or bool(assumed.integers)


class NamedGoal:
    """`outputs` has each statement's name in the goal, under the plain name that `goal` uses.

    The `statements` are those that the `names` load. The goal may call one by either's name.
    """

    def __init__(
        self,
        names: Sequence[Name],
        statements: Sequence[Statement],
        goal: str,
        unknown: str,
        given: Collection[str],
    ) -> None:
        self.unknown, self.outputs = unknown, dict[str, Output]()
        self.statements = list(statements)
        with blaming("the goal"):
            self.goal = self._read(goal, names)
            self._find_owners(given)

    @property
    def varied(self) -> Statement | None:
        """The statement that has an answer for each of its methods, since the goal names none."""
        statements = (self.statements[index] for index in self.unsettled)
        return max(statements, key=lambda statement: len(statement.methods), default=None)

    @property
    def is_a_count(self) -> bool:
        """Whether a statement says that the unknown is whole."""
        return any(
            (self.unknown in method.symbols and method.symbols[self.unknown].integer)
            or (method.is_solvable and self.unknown in (method.roles.size, method.roles.cost))
            for statement in self.statements
            for method in statement.methods.values()
        )

    @property
    def unsettled(self) -> list[int]:
        """The statements for which the goal names no method, or leaves it open somewhere."""
        uses = [
            [o for o in self.outputs.values() if o.statement == i]
            for i in range(len(self.statements))
        ]
        return [i for i, own in enumerate(uses) if not own or any(o.method is None for o in own)]

    def _read(self, goal: str, names: Sequence[Name]) -> Condition:
        """With plain names for those such as sharp.m, ucb.regret and linear-qv.solved.m."""
        owners: dict[str, tuple[int, str | None]] = {}
        for index, (given, statement) in enumerate(zip(names, self.statements, strict=True)):
            owners |= {method: (index, method) for method in statement.methods if len(names) == 1}
            for name in {statement.name, given if isinstance(given, str) else statement.name}:
                if owners.setdefault(name, (index, None))[0] != index:
                    raise InputError(f"two statements are called {name}; rename one of the files")
                owners |= {f"{name}.{method}": (index, method) for method in statement.methods}

        condition, plain = parse_condition(goal, tuple(owners)), {}
        for node in condition.truth.walk():
            if node.is_symbol and "." in node.name:
                owner, _, name = node.name.rpartition(".")
                output = Output(node.name, *owners[owner], canonical_name(name))
                key = canonical_name(re.sub(r"\W", "_", f"of{output.statement}_{node.name}"))
                self.outputs[key], plain[node.name] = output, symbol(key)
        return substitute_in(condition, plain)

    def _find_owners(self, named: Collection[str]) -> None:
        for name in sorted(self.goal.truth.symbols - {self.unknown}):
            having = [
                i
                for i, s in enumerate(self.statements)
                if any(_has(m, name) for m in s.methods.values())
            ]
            if len(having) > 1 and name not in named:
                raise InputError(
                    f"say whose {name} it is, as in {self.statements[having[0]].name}.{name}"
                )
            if len(having) == 1:
                self.outputs[name] = Output(name, having[0], None, name)


class Asked(NamedGoal):
    """The goal, with the values that each statement takes."""

    def __init__(
        self,
        names: Sequence[Name],
        statements: Sequence[Statement],
        goal: str,
        unknown: str,
        named: Mapping[str, object],
    ) -> None:
        super().__init__(names, statements, goal, unknown, named)
        self.requests = [_request(statement, unknown, named) for statement in self.statements]
        self.statements = [request.statement for request in self.requests]
        with blaming("the goal"):
            self._find_owners(named)  # the case that the values chose may have further names
        words = {k: v for r in self.requests for k, v in r.inputs.items() if k not in r.given}
        own = read_values({key: value for key, value in named.items() if key not in words})
        self.scope = {key: Definition(value.expression) for key, value in own.items()}
        self.inputs = {key: words[key] if key in words else own[key].text for key in named}
        self._check_use()
        self._check_goal()

    def sources(self, current: str) -> tuple[list[MethodOutputs], Scope]:
        """Those that the goal uses where an open method is `current`, and its scope over them."""
        wanted: dict[tuple[int, str], list[str]] = {
            self._method(i, None, current): [] for i in self.unsettled
        }
        for key, output in self.outputs.items():
            wanted.setdefault(self._method(output.statement, output.method, current), []).append(
                key
            )
        sources, scope = list[MethodOutputs](), dict(self.scope)
        for (index, name), keys in wanted.items():
            statement, outputs = self.statements[index], {key: self.outputs[key] for key in keys}
            method = statement.methods[name]
            for output in outputs.values():
                if not method.unavailable and not _has(method, output.name):
                    others_may = output.method is None and len(statement.methods) > 1
                    cause = f"no {output.name}{suggestion(output.name, method.scope)}"
                    raise (NoAnswerError if others_may else InputError)(
                        f"{statement.name}.{name} has {cause}"
                    )
            needs = [self.unknown, *(output.name for output in outputs.values())]
            source = MethodOutputs(
                self.requests[index], method, f"{len(sources)}:", self.unknown, needs
            )
            sources.append(source)
            scope |= {key: Definition(source.output(each.name)) for key, each in outputs.items()}
        return sources, scope

    def _method(self, index: int, name: str | None, current: str) -> tuple[int, str]:
        methods = self.statements[index].methods
        if name is None and current not in methods and len(methods) > 1:
            raise NoAnswerError(f"{self.statements[index].name} has no method {current}")
        return index, name or (current if current in methods else next(iter(methods)))

    def _check_goal(self) -> None:
        """A comparison of given values holds or fails whatever the unknown is."""
        computed = {key for key, output in self.outputs.items() if output.name not in self.inputs}
        sizes = {name for each in self.statements for name in each.roles.askable}
        repeated = []
        for link in self.goal.links:
            names = link.difference.names
            given = {self.outputs[key].name if key in self.outputs else key for key in names}
            if reachable(names | given, self.scope).isdisjoint({self.unknown, *computed}):
                repeated.append(sorted(given.intersection(self.inputs)))
        suspects = [name for names in repeated for name in names if name in sizes]
        if self.statements and len(repeated) == len(self.goal.links):
            suspects += [name for names in repeated for name in names]
        if suspects:
            name = suspects[0]
            raise InputError(
                f"the goal only repeats the input {name} = {shorten(self.inputs[name])}, and so "
                f"says nothing of {self.unknown}; leave that value out and give what is to be "
                "reached, or state a goal for an output, such as the bound"
            )

    def _check_use(self) -> None:
        unnamed = [n for s in self.statements for n, spec in s.parameters.items() if spec.absolute]
        if shared := sorted(name for name in unnamed if unnamed.count(name) > 1):
            raise InputError(
                f"two statements each have an unnamed constant {shared[0]}; rename one"
            )
        used = reachable(self.goal.names, self.scope)
        for request in self.requests:
            used |= reachable(request.inputs, self.scope) | _takes(request.statement)
        for name in (*self.inputs, self.unknown):
            if name not in used:
                kind = "the unknown" if name == self.unknown else "the value of"
                raise InputError(f"nothing uses {kind} {shorten(name)}{suggestion(name, used)}")


def _request(statement: Statement, unknown: str, named: Mapping[str, object]) -> Request:
    """The unknown is given a stand-in, since it may choose a case, as d does."""
    values = {**named, unknown: 1}
    keys = taken_by(statement, {k: v if isinstance(v, str) else "" for k, v in values.items()})
    request = read_request(statement, {key: values[key] for key in keys}, statement.roles.askable)
    given = {key: value for key, value in request.given.items() if key != unknown}
    inputs = {key: request.inputs[key] for key in keys if key != unknown}
    return request._replace(given=given, inputs=inputs)


def _takes(statement: Statement) -> set[str]:
    roles, methods = statement.roles, statement.methods.values()
    sizes = (
        n for n in roles.askable for m in methods if m.is_solvable or n in m.used - {roles.cost}
    )
    return {*statement.parameters, *sizes}


def _has(method: Method, name: str) -> bool:
    is_reserved = name in method.roles.reserved and (method.is_solvable or name in method.used)
    return is_reserved or name in method.definitions or name in method.symbols
