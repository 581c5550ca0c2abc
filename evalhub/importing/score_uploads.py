"""Outside scores that are sent to a stored set over HTTP, as files or as a list of values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from django.core.files import File

from evalhub.accounts.models import User
from evalhub.benchmarks.models import EvalSet
from evalhub.benchmarks.textless import has_no_texts
from evalhub.importing import services
from evalhub.importing.outcomes import ImportedSet
from evalhub.importing.reading import read_for_set
from evalhub.importing.upload_files import UploadedFile
from scoring.data import OutsideScore
from scoring.formats.inputs import ReadOptions
from scoring.formats.reading import Handed, Reading
from scoring.outside.files import holds_only_scores


@dataclass(frozen=True)
class Described:
    """What the sender says of all the scores, in place of what the files suggest."""

    higher_is_better: bool | None = None
    by_people: bool = False
    note: str = ""

    def applied_to(self, scores: Sequence[OutsideScore]) -> list[OutsideScore]:
        return [
            replace(
                score,
                higher_is_better=score.higher_is_better if self.higher_is_better is None else self.higher_is_better,
                by_people=score.by_people or self.by_people,
                origin=self.note or score.origin,
            )
            for score in scores
        ]


@dataclass(frozen=True)
class StoredScores:
    # The names of the scores that were sent, whether or not they changed anything.
    names: list[str]
    imported: ImportedSet
    # What each file was read as.
    formats: Mapping[str, str]

    @property
    def changed(self) -> bool:
        return bool(self.imported.changes) or any(run.created for run in self.imported.runs)


def store_values(
    *,
    eval_set: EvalSet,
    system: str,
    name: str,
    values: Sequence[float | None],
    reasons: Sequence[str],
    described: Described,
    user: User,
) -> StoredScores:
    """`values` and `reasons` may still be anything. The import checks them."""
    score = OutsideScore(name, values, origin="sent over REST", reasons=reasons)
    return _store(eval_set, Reading(scores={system: [score]}), described, user)


def store_files(
    *,
    eval_set: EvalSet,
    files: Sequence[File],
    system: str,
    name: str,
    options: ReadOptions,
    described: Described,
    user: User,
) -> StoredScores:
    """`system` and `name` are for files that do not say them."""
    inputs = [UploadedFile("scores", file.name or "", file).as_input() for file in files]
    handed = Handed(scores=inputs, score_name=name, score_system=system)
    if len(inputs) == 1 and not (name or system) and has_no_texts(eval_set) and holds_only_scores(inputs[0], options):
        # It may be the set's own table again, which can bring more systems.
        handed = Handed(inputs[0])
    reading = read_for_set(eval_set, handed, options, user)
    return _store(eval_set, reading, described, user)


def _store(eval_set: EvalSet, reading: Reading, described: Described, user: User) -> StoredScores:
    # A set without texts reads its own table again as a whole. Here only the systems of that table count.
    given = [*reading.systems, *(system for dataset in reading.sets for system in dataset.systems)]
    systems = [replace(system, scores=described.applied_to(system.scores)) for system in given]
    scores = {system: described.applied_to(own) for system, own in reading.scores.items()}
    imported = services.import_runs(eval_set=eval_set, systems=systems, scores=scores, user=user)
    sent = [*(system.scores for system in systems), *scores.values()]
    return StoredScores(
        list(dict.fromkeys(each.name.strip() for own in sent for each in own)), imported, reading.formats
    )
