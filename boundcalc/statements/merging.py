"""From the files that a statement applies to one of its methods."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from boundcalc.expr.lexing import canonical_name
from boundcalc.expr.scope import Definition
from boundcalc.expr.syntax import parse, parse_condition
from boundcalc.statements.printed_orders import with_constants_named
from boundcalc.statements.reading import (
    formulas_of,
    plain_part,
    vocabulary_of_parts,
)
from boundcalc.statements.renaming import renamed
from boundcalc.statements.schema import Part, Roles, SymbolSpec, TheoremFile, signature
from boundcalc.statements.statement import Method, Requirement, Standing
from boundcalc.support.errors import InputError
from boundcalc.tex.dollars import has_latex
from boundcalc.tex.vocabulary import Vocabulary


class Layer(NamedTuple):
    """One part of one file. `where` starts a message about one of its keys."""

    part: Part
    source: str
    where: str
    is_method: bool
    is_built_in: bool


def merge(name: str, source: str, layers: Sequence[Layer]) -> tuple[Method, list[Layer]]:
    """One method from its layers, the most general first; and those layers as they were read."""
    symbols: dict[str, SymbolSpec] = {}
    signatures: dict[str, tuple[str, ...]] = {}
    definitions: dict[str, Definition] = {}
    files = [layer.part for layer in layers if isinstance(layer.part, TheoremFile)]
    renamed_roles = {key: getattr(f.roles, key) for f in files for key in f.roles.model_fields_set}
    roles = Roles.model_construct(**renamed_roles)  # each was checked with its file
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
    return method, layers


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
