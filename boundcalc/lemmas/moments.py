"""E(…) and Var(…), rewritten as the sums that they stand for."""

from boundcalc.expr import nodes
from boundcalc.expr.nodes import ZERO, Node, add, call, multiply, negate, number, power, symbol
from boundcalc.expr.substitution import fresh, substitute
from boundcalc.lemmas.quantities import ACTION_AT, CHANCE, SIZES, STATE_AT
from boundcalc.support.errors import InputError

APPLIED = "applied to"  # (function, argument, …), where the function may have some already
TRAJECTORY = "a trajectory"  # how the name of a variable that holds one starts
OUTCOMES = symbol("its outcomes")  # a range that is known once the definitions are written out

USAGE = (
    "E and Var run over a distribution, as in E(… for t in P(h, s, a)), for a in p(h, s), "
    "for s in start, for s, a in d(p, h) or for s, a in trajectories(p)"
)


def without_moments(node: Node) -> Node:
    if node.kind not in nodes.MOMENTS:
        return node.with_parts(*map(without_moments, node.parts)) if node.parts else node
    mean = _mean(node, exponent=1)
    if nodes.MOMENTS[node.kind] == "E":
        return mean
    return add(_mean(node, exponent=2), negate(power(mean, number(2))))


def _mean(node: Node, exponent: int) -> Node:
    """Of a power of the term. The reader nests the clauses, and gives only the first a place."""
    variable, body, distribution, *more = node.parts
    if more or (distribution.is_symbol and distribution.name in SIZES):
        raise InputError(USAGE)

    def continues(inner: Node) -> bool:
        return inner.kind == node.kind and inner.place is None

    variables = [variable]
    while continues(body) and body.parts[2].place == distribution.place:  # for s, a in …
        variables.append(body.parts[0])
        body = body.parts[1]
    if continues(body):
        term = _mean(body, exponent)
    else:
        term = without_moments(body)
        term = term if exponent == 1 else power(term, number(exponent))
    head = distribution.parts[1] if distribution.kind == nodes.OF_MODEL else distribution
    if len(variables) > 2:
        raise InputError(USAGE)
    if head.kind == "trajectories":
        return _over_trajectories(variables, term, distribution)
    return _weighted(variables, term, without_moments(distribution))


def _weighted(variables: list[Node], term: Node, distribution: Node) -> Node:
    """A term that has no probability is left out, so it need not be defined."""
    # In `for s in P(h, s, a)`, the second s is an outer one.
    apart = {
        each.name: symbol(fresh(each.name, distribution.symbols | term.symbols - {each.name}))
        for each in variables
    }
    weight = call(APPLIED, distribution, *apart.values())
    total = call(nodes.CASE, weight, multiply(weight, substitute(term, apart)), ZERO)
    for variable in reversed(apart.values()):
        total = call("sum over", variable, total, OUTCOMES)
    return total


def _over_trajectories(variables: list[Node], term: Node, trajectories: Node) -> Node:
    """Within the term, s[h] and a[h] are the state and the action at step h."""
    path = symbol(TRAJECTORY)
    sequences = [call(STATE_AT, path), call(ACTION_AT, path)]
    names = dict(zip((STATE_AT, ACTION_AT), (each.name for each in variables), strict=False))
    # This renames the trajectory of any mean within the term, which would hide this one.
    term = substitute(term, dict(zip(names.values(), sequences, strict=False)))

    def read(node: Node) -> Node:
        if node.kind == nodes.ENTRY and node.parts[0] in sequences and len(node.parts) == 2:
            return call(node.parts[0].kind, path, read(node.parts[1]))
        if node in sequences:
            name = names[node.kind]
            raise InputError(f"along a trajectory, {name} is a sequence: write {name}[h]")
        return node.with_parts(*map(read, node.parts)) if node.parts else node

    return call("sum over", path, multiply(call(CHANCE, path), read(term)), trajectories)
