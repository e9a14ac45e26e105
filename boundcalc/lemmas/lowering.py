"""From a formula about MDPs to one of numbers alone, which the interpreter runs.

Policies, tables and models are the same throughout a claim, so V(greedy(f), h, s) becomes a call,
at h and s, of one function that a `World` supplies.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from boundcalc.compute.interpreter import Interpreter, Run
from boundcalc.expr import nodes
from boundcalc.expr.functions import FUNCTIONS, Function
from boundcalc.expr.nodes import ZERO, Node, call, multiply, symbol
from boundcalc.expr.printing import to_text
from boundcalc.expr.scope import Definition, Scope, Variable, resolve, written_out
from boundcalc.lemmas.moments import APPLIED, OUTCOMES, TRAJECTORY, USAGE, without_moments
from boundcalc.lemmas.quantities import (
    ACTION_AT,
    ARGUMENTS,
    OF_A_MEAN,
    SIZES,
    STATE_AT,
    TOTAL_WEIGHT,
    PolicyRule,
    Quantity,
    Remembered,
)
from boundcalc.lemmas.scenes import AXES, FIRST, Slot
from boundcalc.support.errors import InputError, shorten, suggestion

# The built-in functions by their arguments, of which p is a policy.
_OF_AN_MDP = {
    "P": ["hsat"],
    "r": ["hsa"],
    "start": ["s"],
    "J": ["p"],
    "V": ["phs"],
    "Q": ["phsa"],
    "d": ["phs", "phsa"],
    "trajectories": ["p"],
}
_POLICIES = ("optimal", "uniform")
_IN_MODEL = "in the model"  # (model, function), where the function is not to be written out
_RANGES = {"s": "states", "t": "states", "a": "actions", "h": "steps"}
_COLLECTIONS = {symbol(SIZES[name]): name for name in _RANGES.values()}
_NUMBERS = "numbers"  # any other range, such as 0..h
# The quantities that are distributions, and over how many of their last arguments.
_DISTRIBUTIONS = {"start": 1, "P": 1, "policy": 1, "chances": 1, "d of states": 1, "d": 2}


@dataclass
class _Index:
    """A bound variable. That of a mean runs over whatever it first stands for."""

    over: str | None = None  # states, actions, steps or numbers


_Bound = Mapping[str, _Index]


class Lowering:
    """`declared` has the sort of each name that the conditions bring in. A model's is P.

    Of the numbers, some are `whole`, and some of those lie in `ranges`: states, actions or steps.
    """

    def __init__(
        self,
        declared: dict[str, Slot],
        whole: Collection[str],
        ranges: Mapping[str, str],
        scope: Scope,
        is_discounted: bool,
    ) -> None:
        self.quantities: dict[str, Quantity | Remembered] = {}
        self._loops: dict[str, Node] = {}
        self._declared, self._is_discounted = declared, is_discounted
        self._ranges = ranges
        self._given = {*SIZES.values(), *OF_A_MEAN, *ARGUMENTS}
        numbers = {name for name, slot in declared.items() if slot.sort == "number"}
        self._given |= numbers
        self._reals = numbers.difference(whole)
        self.interpreter = Interpreter(self._given)
        self._rules: dict[Node, PolicyRule] = {}
        self._unfinished: set[Node] = set()
        self._aliases = {name for name, each in scope.items() if not each.parameters}
        self._scope = {
            name: Definition(self._prepared(each.body, each.parameters), each.parameters)
            for name, each in scope.items()
            if isinstance(each.body, Node)
        }

    def lowered(self, node: Node) -> Node:
        return self._number(written_out(self._prepared(node, ()), self._scope), {})

    def compiled(self, lowered: Node, local: Collection[str] = ()) -> Run:
        return self.interpreter.compiled(lowered, local)

    def _prepared(self, node: Node, parameters: Collection[str]) -> Node:
        """With a called name as a symbol wherever something else may be put in its place."""

        def walk(node: Node) -> Node:
            if node.kind == nodes.OF_MODEL:
                model, inner = node.parts
                function = call(_IN_MODEL, model, symbol(f" {inner.name}"))
                return call(APPLIED, function, *map(walk, inner.parts))
            if node.kind == APPLIED and node.parts[0].is_call and node.parts[0].kind != APPLIED:
                function, *more = node.parts
                if function.kind != nodes.OF_MODEL:
                    return walk(call(function.kind, *function.parts, *more))
            parts = [walk(part) for part in node.parts]
            if node.is_call and (node.kind in parameters or node.kind in self._aliases):
                return call(APPLIED, symbol(node.kind), *parts)
            return node.with_parts(*parts) if parts else node

        return walk(without_moments(node))

    def _number(self, node: Node, bound: _Bound) -> Node:
        if node.is_symbol:
            return node if node.name in bound else self._constant(node)
        if node.kind in nodes.LOOPS and not bound.keys() <= node.symbols:
            return self._remembered(
                node, {name: bound[name] for name in bound.keys() & node.symbols}
            )
        if node.binds:
            return (self._mean if node.parts[-1] == OUTCOMES else self._binder)(node, bound)
        if node.kind == nodes.MEMBER:
            raise InputError(f"{_shown(node)} can stand only as a condition of its own")
        if node.kind in (nodes.ENTRY, nodes.VECTOR):
            raise InputError(
                f"{_shown(node)}: a lemma has no sequences or vectors; write a table as f(h, s, a)"
            )
        if node.is_call:
            return self._call(*_unapplied(node), bound)
        return node.with_parts(*(self._number(part, bound) for part in node.parts))

    def _binder(self, node: Node, bound: _Bound) -> Node:
        variable, body, *over = node.parts
        if variable.name.startswith(TRAJECTORY):
            ends = [self._trajectories(over[0], bound)]
        elif len(over) == 1:
            ends = [self._collection(over[0], bound)]
        else:
            ends = [self._number(each, bound) for each in over]
        index = _Index(_COLLECTIONS.get(ends[0], _NUMBERS) if ends else _NUMBERS)
        body = self._number(body, {**bound, variable.name: index})
        lowered = node.with_parts(variable, body, *ends)
        is_finite = node.kind in (*nodes.LOOPS, nodes.FOR_ALL) and ends[-1] != symbol("inf")
        if not is_finite and lowered.calls & self._given:
            raise InputError(
                "a series or an integral may hold only numbers, and no quantity of the MDP"
            )
        return lowered

    def _mean(self, term: Node, bound: _Bound) -> Node:
        """Weights that are not those of a built-in distribution are checked in each scene."""
        indices: dict[Node, _Index] = {}
        while term.binds:
            variable, term, _ = term.parts
            indices[variable] = _Index()
        inner = {**bound, **{variable.name: index for variable, index in indices.items()}}
        weight = self._number(term.parts[0], inner)
        if any(index.over == "steps" for index in indices.values()):  # d(p), without its h
            raise InputError(f"{USAGE}; with --discounted, h is left out")
        term = self._number(term, inner)

        def over_all(kind: str, body: Node) -> Node:
            for variable, index in reversed(indices.items()):
                body = call(kind, variable, body, symbol(SIZES[index.over or "actions"]))
            return body

        if self._is_distribution(weight, list(indices)):
            return over_all("sum over", term)
        total = call(TOTAL_WEIGHT, over_all("sum over", weight), over_all("min over", weight))
        return multiply(total, over_all("sum over", term))

    def _is_distribution(self, weight: Node, variables: list[Node]) -> bool:
        quantity, count = self.quantities.get(weight.kind), len(variables)
        if not isinstance(quantity, Quantity) or _DISTRIBUTIONS.get(quantity.kind) != count:
            return False
        fixed = {symbol(name) for part in weight.parts[:-count] for name in part.symbols}
        return list(weight.parts[-count:]) == variables and fixed.isdisjoint(variables)

    def _remembered(self, loop: Node, bound: _Bound) -> Node:
        lowered, indices = self._number(loop, bound), sorted(bound)
        if any(name.startswith(TRAJECTORY) for name in indices):
            return lowered
        key = f"loop {len(self._loops)}"
        self._loops[key] = lowered
        self._given.add(key)
        indices = indices or [SIZES["states"]]  # a call needs an argument
        self.quantities[key] = Remembered(self.compiled(lowered, indices), tuple(indices))
        return call(key, *map(symbol, indices))

    def symbols_in(self, lowered: Node) -> frozenset[str]:
        """With those of the loops that it remembers."""
        within = (self.symbols_in(self._loops[key]) for key in lowered.calls & self._loops.keys())
        return lowered.symbols.union(*within)

    def _meaning(self, node: Node) -> Variable | Definition | Function | None:
        """What a symbol or a call means in any formula. If None, it may be a word of MDPs."""
        variables = {*self._given, *self._declared} if node.is_symbol else ()
        try:
            return resolve(node, self._scope, variables)
        except InputError:
            if node.is_call and node.name in self._scope:
                raise  # a definition, with too many arguments or too few
            return None

    def _constant(self, node: Node) -> Node:
        name, meaning = node.name, self._meaning(node)
        if meaning is None:
            return self._size(name)
        if isinstance(meaning, Variable) and name not in self._given:  # a policy, table or MDP
            raise _not_a_number(name)
        return node

    def _size(self, name: str) -> Node:
        """S, A, H or gamma, which are the only numbers that an MDP brings with it."""
        if name in _POLICIES or (name in self._scope and name not in SIZES):
            raise _not_a_number(name)
        if name in ("H", "steps") and self._is_discounted:
            raise InputError(f"a discounted claim has no {name}, but gamma; leave out every h")
        if name == "gamma" and not self._is_discounted:
            raise InputError("gamma needs --discounted, or in a file discounted = true")
        if name in _RANGES.values():
            raise InputError(
                f"{name} is a range, as in `for x in {name}`; the sizes are S, A and H"
            )
        if name in SIZES:
            return symbol(SIZES[name])
        if name in ("policies", "tables", "mdps", "kernels"):
            raise InputError(f"nothing can run over all {name}; say `x in {name}` as a condition")
        if name in _RANGES:
            raise InputError(f"{name} has no value; add: for {name} in {_RANGES[name]}")
        hint = suggestion(name, [*self._declared, *self._scope, *SIZES])
        raise InputError(
            f"unknown name {name}{hint}; a number needs a condition, such as {name} > 0"
        )

    def _collection(self, node: Node, bound: _Bound) -> Node:
        is_range = node.is_symbol and node.name in _RANGES.values()
        if is_range and not (node.name == "steps" and self._is_discounted):
            return symbol(SIZES[node.name])
        self._number(node, bound)  # which may have a better message
        raise InputError(
            f"for runs over states, actions, steps or a range such as 0..h, not {_shown(node)}"
        )

    def _trajectories(self, node: Node, bound: _Bound) -> Node:
        if self._is_discounted:
            raise InputError("a discounted trajectory has no end; take the mean over d(p)")
        function, arguments = _unapplied(node)
        model = self._model(function.parts[0]) if function.kind == _IN_MODEL else FIRST
        return self._of_an_mdp(model, "trajectories", arguments, bound)

    def _call(self, function: Node, arguments: list[Node], bound: _Bound) -> Node:
        """`function` is a name, a model's function, or a policy that is made from something."""
        if function.kind == _IN_MODEL:
            model, name = self._model(function.parts[0]), function.parts[1].name.strip()
            if name == "trajectories":
                raise InputError(USAGE)
            if name not in _OF_AN_MDP:
                raise InputError(f"an MDP has {', '.join(_OF_AN_MDP)}, and no {name}")
            return self._of_an_mdp(model, name, arguments, bound)
        if not function.is_symbol:
            return self._chance(function, arguments, bound)
        name, slot = function.name, self._declared.get(function.name)
        if slot and slot.sort in ("policy", "table"):
            quantity = Quantity(slot.sort, AXES[slot.sort], name)
            return self._read(name, quantity, self._indices(name, ["hsa"], arguments), bound)
        written = call(name, *arguments)
        if isinstance(self._meaning(written), Definition):
            return self._number(written_out(written, self._scope), bound)
        if name in _POLICIES:
            return self._chance(function, arguments, bound)
        if name == "trajectories":
            raise InputError(USAGE)
        if name in _OF_AN_MDP:
            return self._of_an_mdp(FIRST, name, arguments, bound)
        if name == "greedy":
            raise InputError("greedy(f) is a policy, and not a number")
        is_size = name in ("S", "A", "gamma" if self._is_discounted else "H")
        if is_size or name in bound or (slot and slot.sort == "number"):  # gamma(1 - gamma)
            raise InputError(f"{name} is not a function: write * to multiply")
        lowered = call(name, *(self._number(each, bound) for each in arguments))
        # The interpreter resolves the rest, and refuses what is no built-in function.
        if slot or (len(name) <= 2 and name not in FUNCTIONS):
            raise InputError(
                f"unknown function {name}; declare it: {name} in policies, or in tables"
            )
        return lowered

    def _chance(self, policy: Node, arguments: list[Node], bound: _Bound) -> Node:
        """That of an action, under a policy such as optimal or greedy(f)."""
        rule = self._policy(policy)
        indices = self._indices(rule.text, ["hsa"], arguments)
        return self._read(rule.text, Quantity("chances", "hsa", FIRST, rule), indices, bound)

    def _of_an_mdp(self, model: str, name: str, given: list[Node], bound: _Bound) -> Node:
        shown, forms = f"{model}.{name}" if model else name, _OF_AN_MDP[name]
        indices = self._indices(shown, forms, given)
        if not forms[0].startswith("p"):
            owner = FIRST if name == "start" else model
            return self._read(shown, Quantity(name, forms[0], owner), indices, bound)
        rule, axes = self._policy(indices[0]), forms[-1][1 : len(indices)]
        kind = "d of states" if (name, axes) == ("d", "hs") else name
        return self._read(shown, Quantity(kind, axes, model, rule), indices[1:] or [ZERO], bound)

    def _indices(self, name: str, forms: Sequence[str], given: list[Node]) -> list[Node]:
        """The arguments, with a step of 0 put in where there is a discount."""
        written = [form.replace("h", "") if self._is_discounted else form for form in forms]
        for form, own in zip(forms, written, strict=True):
            if len(own) == len(given):
                place = form.find("h") if own != form else None
                return given if place is None else [*given[:place], ZERO, *given[place:]]
        usage = " or ".join(f"{name}({', '.join(form)})" for form in written)
        would_fit = any("h" in form and len(form) == len(given) + 1 for form in written)
        advice = "; with --discounted, h is left out" if would_fit else ""
        raise InputError(f"{name} is written {usage}{advice}")

    def _read(self, name: str, what: Quantity, indices: list[Node], bound: _Bound) -> Node:
        for axis, index in zip(what.axes, indices, strict=False):
            self._check_index(name, index, _RANGES[axis], bound)
        # With a space, so that it is no name of the language's.
        key = f"{name} {what.axes} {what.policy.text if what.policy else ''}"
        self.quantities[key] = what
        self._given.add(key)
        return call(key, *(self._number(index, bound) for index in indices))

    def _check_index(self, function: str, index: Node, needed: str, bound: _Bound) -> None:
        """Papers write p(a | s) and P(t | s, a), and that order would test another claim."""
        name = index.name
        if not index.is_symbol:
            over = {STATE_AT: "states", ACTION_AT: "actions"}.get(index.kind, _NUMBERS)
            name = "an entry of the trajectory"
        elif name in bound:
            over = bound[name].over = bound[name].over or needed
        elif name in self._reals:
            raise InputError(f"{name} has no range; add: for {name} in {needed}")
        else:
            over = self._ranges.get(name, _NUMBERS)
        if over not in (needed, _NUMBERS):
            raise InputError(
                f"{name} is one of the {over}, but stands where {function} takes one of the "
                f"{needed}; the order is step, state, action, next state"
            )

    def _model(self, node: Node) -> str:
        slot = self._declared.get(node.name) if node.is_symbol else None
        if slot is None or slot.sort != "P":
            raise InputError(
                f"{_shown(node)} is not an MDP; declare it: M in mdps, or M in kernels"
            )
        return slot.name

    def _policy(self, node: Node) -> PolicyRule:
        if node not in self._rules:
            if node in self._unfinished:
                raise InputError(f"the policy {_shown(node)} refers to itself")
            self._unfinished.add(node)
            self._rules[node] = self._new_policy(node)
        return self._rules[node]

    def _new_policy(self, node: Node) -> PolicyRule:
        text, slot = _shown(node, width=10**4), self._declared.get(node.name)
        if node.is_symbol and slot and slot.sort == "policy":
            return PolicyRule("named", text, slot.name)
        if node.is_symbol and node.name in self._scope:
            return PolicyRule("formula", text, formula=self._table(node))
        if node.is_symbol and not slot and node.name in _POLICIES:
            return PolicyRule("optimal" if node.name == "optimal" else "uniform", text)
        if node.kind == "optimal" and len(node.parts) == 1:
            return PolicyRule("optimal", text, self._model(node.parts[0]))
        if node.kind == "greedy" and len(node.parts) == 1:
            return PolicyRule("greedy", text, formula=self._table(node.parts[0]))
        name = node.name if node.is_symbol and not slot else "p"
        raise InputError(
            f"{_shown(node)} is not a policy; write optimal or greedy(f), or give the condition "
            f"{name} in policies"
        )

    def _table(self, node: Node) -> Run:
        """A function of (h, s, a): a table, a definition, or one such as Q(p)."""
        arguments = [symbol(name) for name in ARGUMENTS[self._is_discounted :]]
        bound = {name: _Index(_RANGES[axis]) for name, axis in zip(ARGUMENTS, "hsa", strict=True)}
        return self.compiled(self._number(call(APPLIED, node, *arguments), bound))


def _not_a_number(name: str) -> InputError:
    return InputError(f"{name} is not a number here: give it its arguments")


def _unapplied(node: Node) -> tuple[Node, list[Node]]:
    """What is called, and all its arguments."""
    if node.kind != APPLIED:
        return symbol(node.kind), list(node.parts)
    function, *arguments = node.parts
    is_policy = function.kind == "greedy" or (function.kind, len(function.parts)) == ("optimal", 1)
    if function.is_symbol or function.kind == _IN_MODEL or is_policy:
        return function, arguments
    if not function.is_call:
        raise InputError(f"{_shown(function)} is not a function: write * to multiply")
    function, earlier = _unapplied(function)
    return function, [*earlier, *arguments]


def _shown(node: Node, width: int = 60) -> str:
    def restored(node: Node) -> Node:
        if node.kind == APPLIED and node.parts[0].kind == _IN_MODEL:
            (model, name), arguments = node.parts[0].parts, map(restored, node.parts[1:])
            return call(nodes.OF_MODEL, model, call(name.name.strip(), *arguments))
        return node.with_parts(*map(restored, node.parts)) if node.parts else node

    return shorten(to_text(restored(node)), width)
