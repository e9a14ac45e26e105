"""From the files that a statement applies to one of its methods, with every formula checked."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from boundcalc.compute.compiler import Compiler
from boundcalc.compute.program import Program
from boundcalc.expr.functions import CONSTANTS, FUNCTIONS
from boundcalc.expr.lexing import canonical_name
from boundcalc.expr.nodes import VECTOR, Node, symbol
from boundcalc.expr.scope import Definition, reachable
from boundcalc.expr.syntax import parse, parse_condition
from boundcalc.statements.printed_orders import check_side, with_constants_named
from boundcalc.statements.reading import (
    formulas_of,
    parameters_in,
    plain_part,
    vocabulary_of_parts,
)
from boundcalc.statements.renaming import renamed
from boundcalc.statements.schema import Part, Roles, SymbolSpec, TheoremFile, signature
from boundcalc.statements.statement import Method, Requirement, Standing
from boundcalc.support.errors import InputError, blaming, suggestion
from boundcalc.tex.dollars import has_latex
from boundcalc.tex.vocabulary import Vocabulary


class Layer(NamedTuple):
    """One part of one file. `where` starts a message about one of its keys."""

    part: Part
    source: str
    where: str
    is_method: bool
    is_built_in: bool


def merge(name: str, source: str, layers: Sequence[Layer]) -> Method:
    """One method from its layers, the most general first. Every formula is checked here."""
    symbols: dict[str, SymbolSpec] = {}
    signatures: dict[str, tuple[str, ...]] = {}
    definitions: dict[str, Definition] = {}
    files = [layer.part for layer in layers if isinstance(layer.part, TheoremFile)]
    roles = Roles(
        **{k: v for f in files for k, v in f.roles.model_dump(exclude_unset=True).items()}
    )
    if len({roles.target, *roles.computed.values()}) < len(Roles.model_fields):
        raise InputError(f"{layers[-1].where}roles: one name has two roles")
    layers, read_as = _without_latex(layers, roles)
    named, signs = with_constants_named([layer.part for layer in layers])
    layers = [layer._replace(part=part) for layer, part in zip(layers, named, strict=True)]
    for renaming in [layer for layer in layers if layer.part.renames]:
        layers = [
            each._replace(part=renamed(each.part, renaming.part.renames))
            if each.where != renaming.where
            else each
            for each in layers
        ]
    for layer in layers:
        for key, spec in layer.part.symbols.items():
            symbol, parameters = signature(key)
            changes = {field: getattr(spec, field) for field in spec.model_fields_set}
            symbols[symbol] = symbols.get(symbol, spec).model_copy(update=changes)
            signatures[symbol] = parameters or signatures.get(symbol, ())
        for key, text in layer.part.define.items():
            symbol, parameters = signature(key)
            if symbol == roles.target:
                raise InputError(f"{layer.where}define.{key}: {symbol} is reserved for the target")
            if symbol in definitions and symbol not in map(canonical_name, layer.part.replaces):
                raise InputError(
                    f"{layer.where}define.{key}: {symbol} is already defined by what this applies; "
                    f'rename it, or confirm with replaces = ["{symbol}"]'
                )
            definitions[symbol] = Definition(parse(text), parameters)

    parts = [layer.part for layer in layers]

    def last(field: str) -> str | None:
        return next(filter(None, (getattr(part, field) for part in reversed(parts))), None)

    vacuous, lower = last("vacuous"), [name for part in parts for name in part.lower]
    # The last file to list any outputs says which they are. A lower bound stays one throughout.
    listed = next(((*p.outputs, *p.lower) for p in reversed(parts) if p.outputs or p.lower), ())
    own = parts[-2:] if layers[-1].is_method else parts[-1:]
    standing = Standing(
        settings=own[-1].setting or own[0].setting,
        algorithm=own[-1].algorithm or own[0].algorithm,
        task=last("task"),
        conventions=tuple(dict.fromkeys(each for part in parts for each in part.conventions)),
    )
    # Coq proves a statement as it is shipped, so a corollary or a user's copy inherits no proof.
    coq_theorem = parts[-1].coq_theorem if layers[-1].is_built_in else None
    method = Method(
        name=name,
        source=source,
        symbols=symbols,
        signatures=signatures,
        definitions=definitions,
        requires=tuple(
            Requirement(parse_condition(text), layer.source, not layer.is_method, layer.is_built_in)
            for layer in layers
            for text in (*layer.part.requires, *_wholeness(layer, symbols))
        ),
        assumptions=tuple(dict.fromkeys(line for part in parts for line in part.assumptions)),
        repairs=tuple(dict.fromkeys(entry for part in parts for entry in part.repairs)),
        caveat=(coq_theorem and last("coq_caveat")) or last("caveat"),
        coq_theorem=coq_theorem,
        hint=last("hint"),
        outputs=tuple(dict.fromkeys(map(canonical_name, listed))),
        lower=frozenset(lower),
        grows=last("grows"),
        standing=standing,
        unavailable=last("unavailable"),
        vacuous=None if vacuous is None else parse(vacuous),
        roles=roles,
        read_as=read_as,
        signs=signs,
        renamed=frozenset(name for part in parts for name in part.renames),
        least=all(part.least for part in parts),
    )
    if not all(layer.is_built_in for layer in layers):  # the tests check ours, once for everyone
        _check_shadowing(layers)
        _check_formulas(method, layers)
        _check_outputs(method, layers[-1].where)
    return method


def _without_latex(layers: Sequence[Layer], roles: Roles) -> tuple[list[Layer], dict[str, str]]:
    """The layers in plain text, and how each definition or default that had LaTeX was read."""
    plain, read_as = [], dict[str, str]()
    for layer in layers:
        read_as = {key: text for key, text in read_as.items() if key not in layer.part.define}
        if keys := [key for key, text in formulas_of(layer.part).items() if has_latex(text)]:
            borrowed = [each.part for each in layers if each.is_built_in and not layer.is_built_in]
            vocabulary = vocabulary_of_parts([each.part for each in layers], borrowed)
            vocabulary |= Vocabulary(frozenset(roles.reserved), closed=True)
            layer = layer._replace(part=plain_part(layer.part, vocabulary, layer.where))
            read_as |= {
                re.sub(r"^(define|symbols)\.|\.default$", "", key): text
                for key, text in formulas_of(layer.part).items()
                if key in keys and not key.startswith("requires")  # those show as checked
            }
        plain.append(layer)
    return plain, read_as


def _wholeness(layer: Layer, symbols: Mapping[str, SymbolSpec]) -> list[str]:
    """A symbol that must be whole stays so when a user's corollary defines it."""
    names = [] if layer.is_built_in else [signature(key)[0] for key in layer.part.define]
    return [f"floor({n}) == {n}" for n in names if n in symbols and symbols[n].integer]


def _check_outputs(method: Method, where: str) -> None:
    for name in method.lower - {*method.scope, *method.symbols}:
        raise InputError(f"{where}lower: {name} is not defined{suggestion(name, method.scope)}")
    for name in method.outputs if method.signs else ():
        if name in method.scope and isinstance(body := method.scope[name].body, Node):
            with blaming(f"{where}define.{name}"):
                check_side(name, body, method.signs, name in method.lower)
    if method.grows and method.grows not in {*method.open_symbols, method.roles.size}:
        raise InputError(f"{where}grows: {method.grows} is not one of its symbols")
    for name in sorted(method.answers.union(set(method.outputs) - method.lower)):
        if used := method.lower & reachable([name], method.scope):
            raise InputError(
                f"{where}define.{name}: a guarantee may not rest on the lower bound {min(used)}; "
                "use an upper bound, or list this under lower too and use `evaluate`"
            )


def _check_shadowing(layers: Sequence[Layer]) -> None:
    """A file may have an e of its own, but not where that would change another file's formulas."""
    for index, layer in enumerate(layers):
        others = [other for i, other in enumerate(layers) if i < index or other.is_built_in]
        for table, keys in (("symbols", layer.part.symbols), ("define", layer.part.define)):
            for key in keys:
                name, parameters = signature(key)
                if name in CONSTANTS and not parameters:
                    users = [other for other in others if name not in other.part.symbols]
                elif name in FUNCTIONS and parameters:
                    users = [other for other in others if other.is_built_in]
                else:
                    continue
                formulas = [each for other in users for _, each, _ in _formulas(other.part)]
                if any(name in (each.calls if parameters else each.symbols) for each in formulas):
                    raise InputError(
                        f"{layer.where}{table}.{key}: what this applies uses the built-in {name}; "
                        "choose another name"
                    )


def _check_formulas(method: Method, layers: Sequence[Layer]) -> None:
    """Compile each formula, so that an unknown name or a cycle is reported with its key."""
    unknowns = {
        name: Definition(symbol(parameters[0]), parameters)
        for name in method.open_symbols
        if (parameters := method.signatures[name])
    }
    scope = {**unknowns, **method.scope}
    inputs = [name for name in {*method.roles.reserved, *method.open_symbols} if name not in scope]
    formulas = [
        (layer.where + key, expression, parameters)
        for layer in layers
        for key, expression, parameters in _formulas(layer.part)
    ]
    # Each formula alone comes first, or a slip would be blamed on a formula that only uses it.
    for written_out in (False, True):
        known = scope if written_out else {name: _stub(each) for name, each in scope.items()}
        compiler = Compiler(known, inputs, checking=True)
        for key, expression, parameters in formulas:
            with blaming(key):
                compiler.slot(expression, dict.fromkeys(parameters, compiler.slot(parse("1"), {})))
    for key, expression, _ in formulas:
        table, _, name = key.rpartition("define.")
        if not table or signature(name)[0] in method.used:
            with blaming(key):
                _check_numbers(expression, set(scope))


def _check_numbers(node: Node, own: set[str]) -> None:
    """Such as 1/0, which is a slip whatever the values. In a case or a sum it may never be met."""
    if node.parts and node.kind != VECTOR and not node.symbols and not node.calls & own:
        Program({}, [node])
    elif node.kind in ("+", "*", "^") or node.kind.isidentifier():
        for part in node.parts:
            _check_numbers(part, own)


def _stub(definition: Definition) -> Definition:
    return Definition(parse("1"), definition.parameters)


def _formulas(part: Part) -> list[tuple[str, Node, tuple[str, ...]]]:
    texts = formulas_of(part)
    parameters, found = parameters_in(texts), [("outputs", parse(n), ()) for n in part.outputs]
    return [
        (key, expression, parameters.get(key, ()))
        for key, text in texts.items()
        for expression in (
            [link.difference for link in parse_condition(text).links]
            if key.startswith("requires")
            else [parse(text)]
        )
    ] + found
