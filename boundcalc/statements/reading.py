"""LaTeX in a file's formulas and in a user's values, read in the vocabulary of their statement."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from boundcalc.expr.nodes import VECTOR, Node
from boundcalc.expr.printing import name_to_latex
from boundcalc.expr.symbolic_input import check_constants
from boundcalc.expr.syntax import parse, parse_condition
from boundcalc.statements.schema import Part, SymbolSpec, signature
from boundcalc.statements.statement import Method, Statement
from boundcalc.support.errors import blaming
from boundcalc.support.files import read_toml
from boundcalc.tex.dollars import has_latex, plain_formulas, with_dollars
from boundcalc.tex.vocabulary import Vocabulary

AnyPart = TypeVar("AnyPart", bound=Part)

_OF_FORMULAS = ("define", "requires", "vacuous", "default", "free", "claim", "given")
_FILES = ("features", "kernel")  # a path may have a dollar sign


def read_with_macros(path: Path) -> dict[str, Any]:
    """A theorem file's tables, with the macros of its `preamble` expanded in every formula."""
    tables = read_toml(path)
    if not isinstance(preamble := tables.get("preamble"), str):
        return tables
    from boundcalc.tex.inclusion import preamble_macros

    def expanded(value: Any, is_formula: bool) -> Any:
        if isinstance(value, dict):
            return {
                key: macros.expand(each)
                if key == "latex" and isinstance(each, str) and not is_formula
                else expanded(each, is_formula or key in _OF_FORMULAS)
                for key, each in value.items()
            }
        if isinstance(value, list):
            return [expanded(each, is_formula) for each in value]
        return macros.expand(with_dollars(value)) if is_formula and has_latex(value) else value

    with blaming(f"{path}: preamble"):
        macros = preamble_macros(path.parent / preamble)
        return dict(expanded(tables, is_formula=False))


def vocabulary_of_parts(parts: Sequence[Part], borrowed: Iterable[Part] = ()) -> Vocabulary:
    r"""A name that is `borrowed` keeps to its own LaTeX, so |\mathcal{H}| is not a horizon H."""
    symbols = [item for part in parts for item in part.symbols.items()]
    formulas = [item for part in parts for item in part.define.items()]
    formulas += [(key, spec.default or "") for key, spec in symbols]
    signatures = [signature(key) for key, _ in formulas]
    vectors = [key for key, spec in symbols if spec.vector]
    vectors += [key for key, text in formulas if _is_a_vector(text)]
    others = (signature(key)[0] for part in borrowed for key in (*part.symbols, *part.define))
    return Vocabulary(
        numbers=frozenset(name for name, _ in signatures),
        vectors=frozenset(signature(key)[0] for key in vectors),
        functions={name: len(parameters) for name, parameters in signatures if parameters},
        notation={name: name_to_latex(name) for name in others}
        | {signature(key)[0]: spec.latex for key, spec in symbols if spec.latex},
    )


def vocabulary_of(methods: Iterable[Method]) -> Vocabulary:
    """For those who use the methods, and so borrow all their names."""
    vocabulary = Vocabulary()
    for method in methods:
        parameters = {**method.signatures, **{n: d.parameters for n, d in method.scope.items()}}
        names = frozenset([*parameters, *method.roles.reserved])
        vectors = {name for name, spec in method.symbols.items() if spec.vector}
        vectors |= {n for n, d in method.scope.items() if _is_listed(d.body)}
        functions = {name: len(each) for name, each in parameters.items() if each}
        notation = {name: name_to_latex(name) for name in names} | method.notation
        vocabulary |= Vocabulary(names, frozenset(vectors), functions, notation)
    return vocabulary


def _is_listed(body: object) -> bool:
    return isinstance(body, Node) and body.kind == VECTOR


def _is_a_vector(value: object) -> bool:
    return isinstance(value, str) and bool(re.match(r"\s*(\[|\$\[[^\]]*,[^\]]*\]\$)", value))


def formulas_of(part: Part) -> dict[str, str]:
    """Each formula and condition, by its key in the file."""
    found = {f"define.{key}": text for key, text in part.define.items()}
    found |= {f"requires.{index}": text for index, text in enumerate(part.requires)}
    for key, spec in part.symbols.items():
        texts = {"default": spec.default, **{f"free.{k}": text for k, text in spec.free or ()}}
        found |= {f"symbols.{key}.{k}": text for k, text in texts.items() if text}
    return found | ({"vacuous": part.vacuous} if part.vacuous else {})


def parameters_in(keys: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """Of the functions whose formulas stand under these keys."""
    return {key: signature(m[0])[1] for key in keys if (m := re.search(r"\w+\(.*\)", key))}


def plain_part(part: AnyPart, vocabulary: Vocabulary, where: str) -> AnyPart:
    """`where` starts a message about one of its keys."""
    texts = formulas_of(part)
    plain = plain_formulas(
        {where + key: text for key, text in texts.items()},
        vocabulary,
        {where + key: parameters for key, parameters in parameters_in(texts).items()},
    )
    for key in texts:
        with blaming(where + key):
            (parse_condition if key.startswith("requires") else parse)(plain[where + key])
    return with_formulas(part, {key: plain[where + key] for key in texts})


def with_formulas(part: AnyPart, plain: Mapping[str, str]) -> AnyPart:
    """The reverse of `formulas_of`."""

    def spec_with(key: str, spec: SymbolSpec) -> SymbolSpec:
        changes: dict[str, Any] = (
            {"default": plain[f"symbols.{key}.default"]} if spec.default else {}
        )
        if spec.free:
            ends = {k: plain[f"symbols.{key}.free.{k}"] for k, _ in spec.free}
            changes["free"] = spec.free.model_copy(update=ends)
        return spec.model_copy(update=changes)

    changes = {
        "define": {key: plain[f"define.{key}"] for key in part.define},
        "requires": tuple(plain[f"requires.{index}"] for index in range(len(part.requires))),
        "symbols": {key: spec_with(key, spec) for key, spec in part.symbols.items()},
        "vacuous": plain.get("vacuous"),
    }
    return part.model_copy(update=changes)


def plain_inputs(
    statements: Iterable[Statement],
    values: Mapping[str, Any],
    goals: Sequence[str] = (),
    unknown: str | None = None,
) -> tuple[dict[str, Any], tuple[str, ...]]:
    """The values, which may be lists, and the goals of `solve`, all without LaTeX."""
    texts = {f"the goal {n}" if goals[1:] else "the goal": each for n, each in enumerate(goals, 1)}
    goal_keys, owners, statements = list(texts), {}, list(statements)
    own = {*values, *(name for each in statements for name in each.parameters)}
    for name, value in values.items():
        listed = enumerate(value, 1) if isinstance(value, list | tuple) else ()
        for key, item in [(name, value), *((f"{name}[{n}]", item) for n, item in listed)]:
            check_constants([item], own)
            if has_latex(item) and name not in _FILES:
                texts[key], owners[key] = item, name
    if not any(map(has_latex, texts.values())):
        return dict(values), tuple(goals)
    methods = [method for statement in statements for method in statement.methods.values()]
    names = {*own, *filter(None, [unknown])}
    vectors = frozenset(
        n for n, v in values.items() if _is_a_vector(v) or isinstance(v, list | tuple)
    )
    vocabulary = vocabulary_of(methods) | Vocabulary(frozenset(names), vectors, closed=True)
    signatures = {name: each for m in methods for name, each in m.signatures.items() if each}
    parameters = {key: signatures.get(name, ()) for key, name in owners.items()}
    plain = plain_formulas(texts, vocabulary, parameters)
    read = {
        name: [plain.get(f"{name}[{n}]", item) for n, item in enumerate(value, 1)]
        if isinstance(value, list | tuple)
        else plain[name]
        for name, value in values.items()
        if name in owners.values()
    }
    return {**values, **read}, tuple(plain[key] for key in goal_keys)
