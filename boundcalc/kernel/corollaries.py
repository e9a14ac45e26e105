"""What a corollary says, and the check of its proof."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import floor, inf
from typing import NamedTuple

from boundcalc.expr.nodes import ONE, ZERO, Comparison, Node, call, number, symbol
from boundcalc.expr.substitution import fresh, substitute
from boundcalc.kernel.corollary_rules import CorollaryChecker
from boundcalc.kernel.order_rules import Reason
from boundcalc.kernel.region import Region
from boundcalc.kernel.replay import as_a_proof
from boundcalc.kernel.terms import check


class ProofStep(NamedTuple):
    link: Comparison
    reason: Reason


@dataclass(frozen=True)
class Promise:
    """For all inputs that meet `given`, and with the free parameters as `chosen`:

    - `needs` are defined and hold at every whole size from `threshold` on;
    - `costs` are too, at the least such size.

    Definitions have been written out. A chosen value may use the inputs and the size.
    """

    inputs: frozenset[str]
    integers: frozenset[str]  # among the inputs and the free parameters
    given: tuple[Comparison, ...]
    size: str
    threshold: Node
    needs: tuple[Comparison, ...]
    costs: tuple[Comparison, ...] = ()
    chosen: Mapping[str, Node] = field(default_factory=dict)
    smallest: int = 1  # no size in question is less
    at_least: tuple[Node, ...] = ()  # nor less than these, of which the threshold is a maximum
    # Steps such as 1 ≤ H/epsilon, which ranges miss, and which a logarithm may need to be positive.
    floors: tuple[ProofStep, ...] = ()


class CriticalValue(NamedTuple):
    """Variables for n = critical(k, f), and for j = max(1, n − 1), which is 1 or below f(j)."""

    n: Node
    j: Node
    at_j: Node  # f(j)
    before: frozenset[str]  # the variables that there were before these two

    @property
    def links(self) -> tuple[Comparison, ...]:
        """All that a proof may use of the two. Only the last link speaks of f."""
        return (
            Comparison(ONE, "<=", self.n),
            Comparison(ONE, "<=", self.j),
            Comparison(self.n, "<=", self.j + 1),
            Comparison(self.j, "<=", call("max", ONE, self.at_j)),
        )


class Scenario:
    """The points that a promise speaks of, as a region: the inputs, the size and the rest."""

    def __init__(self, promise: Promise, formulas: Iterable[Node], is_least: bool = False) -> None:
        self._variables, self._given = set(promise.inputs), list(promise.given)
        self._integers = set(promise.integers & promise.inputs)
        self.crossings: dict[Node, CriticalValue] = {}
        self._add_floors(promise.floors)
        self._add_size(promise, is_least)
        self._add_floors(promise.floors)
        for name, value in promise.chosen.items():
            self._add_chosen(name, value, name in promise.integers)
        formulas = list(formulas)
        self._reserved = {node.name for each in formulas for node in each.walk() if node.is_symbol}
        for formula in formulas:
            self.plain(formula)
        self.region = self._so_far()

    def _so_far(self) -> Region:
        return Region(self._variables, self._given, self._integers)

    def _add_floors(self, steps: Iterable[ProofStep]) -> None:
        """Those whose variables are all there by now."""
        for link, reason in steps:
            if link.difference.symbols <= self._variables and link not in self._given:
                CorollaryChecker(self._so_far()).show(link, reason)
                self._given.append(link)

    def _add_size(self, promise: Promise, is_least: bool) -> None:
        """A whole m ≥ M > 0 is at least 1, and the least is at most M + 1."""
        m = symbol(promise.size)
        threshold = self._so_far().range(promise.threshold)
        check(threshold.signs == {1} and promise.size not in self._variables)
        check(promise.smallest == 1 or threshold.low >= promise.smallest)
        self._variables.add(promise.size)
        self._integers.add(promise.size)
        self._given.append(Comparison(number(promise.smallest), "<=", m))
        self._given.append(Comparison(promise.threshold, "<=", m))
        for limit in promise.at_least:
            check(promise.threshold.kind == "max" and limit in promise.threshold.parts)
            self._given.append(Comparison(limit, "<=", m))
        if is_least:
            self._given.append(Comparison(m, "<=", promise.threshold + 1))

    def _add_chosen(self, name: str, value: Node, is_whole: bool) -> None:
        """A variable that equals the value, and so lies in its range."""
        x = symbol(name)
        within = self._so_far().range(value)
        check(name not in self._variables and (value.kind == "ceil" or not is_whole))
        self._variables.add(name)
        if is_whole:
            self._integers.add(name)
        self._given.append(Comparison(x, "==", value))
        if within.signs == {1}:
            self._given.append(Comparison(ZERO, "<", x))
        if 1 <= within.low < inf:
            self._given.append(Comparison(number(floor(within.low)), "<=", x))

    def plain(self, node: Node) -> Node:
        """With a variable in the place of each critical(k, f), the inner ones first."""
        if "critical" not in node.calls:
            return node
        check(node.kind == "critical" or not node.binds)
        if node.kind != "critical":
            return node.with_parts(*map(self.plain, node.parts))
        if node not in self.crossings:
            k, f = node.parts
            check(node.symbols <= self._variables and k.name not in self._variables)
            f = self.plain(f)
            before = frozenset(self._variables)
            n, j = self._new_variable("n"), self._new_variable("k")
            self.crossings[node] = CriticalValue(n, j, substitute(f, {k.name: j}), before)
            self._add_crossing(self.crossings[node])
        return self.crossings[node].n

    def _add_crossing(self, crossing: CriticalValue) -> None:
        """A region takes its conditions to be defined, so f(j) is checked before it is in one."""
        *without_f, with_f = crossing.links
        self._given += without_f
        self._so_far().check_defined(crossing.at_j)
        self._given.append(with_f)

    def _new_variable(self, wanted: str) -> Node:
        name = fresh(wanted, self._variables | self._reserved)
        self._variables.add(name)
        return symbol(name)


def sides_of(links: Iterable[Comparison]) -> list[Node]:
    return [side for link in links for side in (link.left, link.right)]


@as_a_proof()
def replay_corollary(
    promise: Promise, for_needs: Sequence[ProofStep], for_costs: Sequence[ProofStep]
) -> None:
    """Raises InvalidError, unless the steps show all that is promised."""
    formulas = sides_of((*promise.needs, *promise.costs))
    shown = _replay(Scenario(promise, formulas), set(), for_needs, promise.needs)
    if promise.costs:  # what holds at every size holds at the least
        _replay(Scenario(promise, formulas, is_least=True), shown, for_costs, promise.costs)


def _replay(
    scenario: Scenario,
    shown: set[Comparison],
    steps: Sequence[ProofStep],
    goals: Sequence[Comparison],
) -> set[Comparison]:
    checker = CorollaryChecker(scenario.region)
    checker.shown |= shown
    for link, reason in steps:
        checker.show(link, reason)
    for crossing in scenario.crossings.values():
        _check_that_it_exists(crossing, checker)
    for goal in goals:
        left, right = scenario.plain(goal.left), scenario.plain(goal.right)
        link = upright(Comparison(left, goal.relation, right))
        check(link in checker.shown or scenario.region.shows(link))
    return checker.shown


def _check_that_it_exists(crossing: CriticalValue, checker: CorollaryChecker) -> None:
    """If no k reached f(k), every whole j would be in the region. A bound on j rules that out."""
    bounds = [link.right for link in checker.shown if link.left == crossing.j]
    check(any(bound.symbols <= crossing.before for bound in bounds))


def upright(link: Comparison) -> Comparison:
    """a > b as b < a, and a ≥ b as b ≤ a."""
    if link.relation in (">", ">="):
        return Comparison(link.right, link.relation.replace(">", "<"), link.left)
    return link
