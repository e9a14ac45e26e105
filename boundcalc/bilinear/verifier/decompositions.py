"""The paper's models, and a user's own, against the definition of a Bilinear Class."""

import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import partial
from operator import call
from pathlib import Path
from typing import Any

from boundcalc.bilinear.models.registry import MODELS, instances
from boundcalc.bilinear.models.sizes import LARGEST, Sizes
from boundcalc.bilinear.verifier.conjecture import Conjecture, conjectures_in, running
from boundcalc.bilinear.verifier.rechecking import replayed
from boundcalc.bilinear.verifier.shrinking import EXAMPLES, check_examples, search
from boundcalc.bilinear.verifier.subjects import Subject, examine, named, sized, subjects_of
from boundcalc.bilinear.verifier.verification import Verification, Verified
from boundcalc.support.files import FilePath
from boundcalc.support.parallel import Progress, mapped


def verify_decompositions(
    models: Sequence[object],
    examples: int | None,
    seed: int,
    as_printed: bool,
    replay: FilePath | None,
    asked: Sequence[int | None],
    jobs: int,
    progress: Progress | None,
) -> Verification:
    """The arguments are those of `verify`, where `asked` holds its four sizes."""
    sizes = Sizes(*asked)
    examples = EXAMPLES if examples is None else examples
    given = subjects_of(models)
    if replay is not None:
        return replayed(Path(replay), given, as_printed)
    subjects = [sized(subject, sizes) for subject in given] or [
        Subject(name, Conjecture(name), sizes=sizes.within(LARGEST).cut_to(kind.largest))
        for name, kind in MODELS.items()
    ]
    check_examples(examples)
    searches = [_SubjectSearch(subject, examples, seed, as_printed) for subject in subjects]
    report = progress or (lambda done, total: None)
    shared = [each for each in searches if each.subject.can_travel]
    found = mapped(call, shared, jobs, lambda done, _: report(done, len(searches)))
    for each in searches:
        if not each.subject.can_travel:
            found.append(each())
            report(len(found), len(searches))
    by_name = {result.model: result for result in found}
    return Verification({subject.name: by_name[subject.name] for subject in subjects}, seed)


@dataclass(frozen=True)
class _SubjectSearch:
    subject: Subject
    examples: int
    seed: int
    as_printed: bool

    def __call__(self) -> Verified:
        _, conjecture, file, sizes = self.subject
        source = conjecture.instances
        strategy = instances(source, **sizes.given()) if isinstance(source, str) else source
        check = partial(examine, conjecture, self.as_printed)
        with running(file):
            found = search(strategy, check, self.examples, self.seed)
        return named(self.subject, self.as_printed, found)

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker gets a file's path, and none of its functions."""
        name, _, file, sizes = self.subject
        settings = self.examples, self.seed, self.as_printed
        if file is None:
            return _SubjectSearch, (self.subject, *settings)
        return partial, (_in_a_worker, file.absolute(), name, sizes, *settings)


def _in_a_worker(file: Path, name: str, sizes: Sizes, *settings: Any) -> Verified:
    with redirect_stdout(sys.stderr):  # what the file prints must not mix with the result
        return _SubjectSearch(Subject(name, conjectures_in(file)[name], file, sizes), *settings)()
