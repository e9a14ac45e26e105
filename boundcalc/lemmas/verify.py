"""`verify`: lemmas about MDPs, or decompositions, tested exactly on small random instances."""

from collections.abc import Mapping, Sequence
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from boundcalc.expr.symbolic_input import as_text, as_texts, assumed_in, one_or_many
from boundcalc.lemmas.examining import replayed, searched
from boundcalc.lemmas.lemma_files import LemmaSpec, lone_lemma, read_lemmas
from boundcalc.lemmas.lemma_results import LemmaResults
from boundcalc.lemmas.saved_scenes import holds_lemmas, saved_scenes
from boundcalc.lemmas.scene_source import most_of
from boundcalc.lemmas.scenes import LARGEST
from boundcalc.mdp.limits import whole
from boundcalc.support.array_files import read_json
from boundcalc.support.errors import InputError, blaming, shorten
from boundcalc.support.files import FilePath
from boundcalc.support.parallel import Progress, mapped

if TYPE_CHECKING:
    from boundcalc.bilinear.verifier.verification import Verification

LEMMA_EXAMPLES = 400
MAX_EXAMPLES = 10**6


def verify(
    *models: Any,
    claim: str | None = None,
    given: str | Sequence[str] = (),
    define: Mapping[str, str] | None = None,
    discounted: bool = False,
    examples: int | None = None,
    seed: int = 0,
    as_printed: bool = False,
    replay: FilePath | None = None,
    horizon: int | None = None,
    states: int | None = None,
    actions: int | None = None,
    hypotheses: int | None = None,
    jobs: int = 1,
    progress: Progress | None = None,
) -> "LemmaResults | Verification":
    """Test lemmas about MDPs, or decompositions, on random instances, exactly.

    Args:
        *models: A .toml file of claims. Or the paper's models by name, by default all; a
            `testing.Conjecture`; a .py file of conjectures, which is run; or a strategy whose
            instances have `decomposition()`.
        claim: A lemma. It may use the definitions of a file of claims.
        given, define, discounted: Its conditions, its own functions, and whether gamma replaces H.
        examples, seed: How many instances of each, by default 400 of a lemma and 100 of a model.
        as_printed: Use the paper's forms of the models, without their repairs.
        replay: A file of counterexamples to check again, in place of a search.
        horizon, states, actions, hypotheses: The most of each that an instance may have.
        jobs, progress: Processes to work with; a function to call with (done, total).

    Returns:
        For each lemma or model whether it `holds`, or else its `counterexample` or `violation`.

    Examples:
        >>> boundcalc.verify(claim="J(p) <= J(optimal)", given="p in policies", examples=20).holds
        True
        >>> boundcalc.verify("tabular", examples=5).holds
        True
    """
    if claim is None and (given or define or discounted):
        raise InputError("given, define and discounted describe a claim; add one with --claim")
    files = [Path(each) for each in models if _is_file_of_claims(each)]
    sizes = {"horizon": horizon, "states": states, "actions": actions}
    if replay is not None and any(size is not None for size in (*sizes.values(), hypotheses)):
        raise InputError("a replay takes its sizes from the saved instance")
    saved = None if replay is None else read_json(Path(replay))
    if claim is None and not files and not (saved and holds_lemmas(saved)):
        from boundcalc.bilinear.verifier.decompositions import verify_decompositions

        asked = horizon, states, actions, hypotheses
        return verify_decompositions(
            models, examples, seed, as_printed, replay, asked, jobs, progress
        )

    if len(files) < len(models):
        raise InputError("claims and decompositions are verified apart; give one or the other")
    if as_printed or hypotheses is not None:
        raise InputError("as_printed and hypotheses apply to decompositions, and not to claims")
    assumed = assumed_in([claim, *one_or_many(given)])
    keys = {
        "claim": as_text(claim),
        "given": [*as_texts(given), *assumed.conditions],
        "integer": assumed.integers,
        "define": {key: as_text(formula) for key, formula in (define or {}).items()},
        "discounted": discounted or None,
    }
    specs = _specs(files, keys)
    if saved is not None:
        return _replay(Path(replay or ""), saved, specs)
    examples = whole("examples", LEMMA_EXAMPLES if examples is None else examples, 1, MAX_EXAMPLES)
    H, S, A = (
        None if size is None else whole(name, size, 1, most)
        for (name, size), most in zip(sizes.items(), LARGEST.sizes, strict=True)
    )
    seed = whole("seed", seed, 0)
    search = partial(searched, examples=examples, seed=seed, limits=(H, S, A))
    most = dict(zip("HSA", most_of((H, S, A)).sizes, strict=True))
    if all(spec.discounted for spec in specs.values()):
        del most["H"]
    return LemmaResults(tuple(mapped(search, list(specs.items()), jobs, progress)), seed, most)


def _is_file_of_claims(model: object) -> bool:
    return isinstance(model, str | PathLike) and Path(model).suffix.lower() == ".toml"


def _specs(files: Sequence[Path], keys: Mapping[str, Any]) -> dict[str, LemmaSpec]:
    if keys["claim"] is not None:
        if len(files) > 1:
            raise InputError("a claim may use the definitions of one file only")
        return {"claim": lone_lemma(keys, *files)}
    specs: dict[str, LemmaSpec] = {}
    for file in dict.fromkeys(files):
        for name, spec in read_lemmas(file).items():
            if specs.setdefault(name, spec) is not spec:
                raise InputError(f"{file}: another file also has a claim called {shorten(name)}")
    return specs


def _replay(path: Path, data: dict[str, Any], specs: Mapping[str, LemmaSpec]) -> LemmaResults:
    """Against the claims that are given, which may have been mended, or else the saved ones."""
    if not holds_lemmas(data):
        raise InputError(f"{path} holds no counterexample to a claim")
    scenes, results = saved_scenes(data, path), []
    for name, scene in scenes.items():
        spec = specs.get(name) if specs else scene.lemma
        if spec is None and len(scenes) == len(specs) == 1:
            [spec] = specs.values()
        if spec is not None:
            with blaming(f"{path}: {shorten(name)}"):
                results.append(replayed(name, spec, scene))
    if not results:
        raise InputError(f"{path} holds no counterexample for {shorten(next(iter(specs)))}")
    return LemmaResults(tuple(results))
