"""The sessions of a file of ratings, as an import stores them with their set."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from annotations.exchange.imports.esa_sessions import EsaWave
from annotations.exchange.imports.sessions import RatedSession
from annotations.rating.protocols.esa import SpansAndScore
from annotations.sessions.results.measures import FROM_APPRAISE
from evalhub.accounts.models import User
from evalhub.benchmarks.loading import load_examples, load_outputs
from evalhub.benchmarks.models import EvalSet, Run
from evalhub.importing.bulk import BulkWriter
from evalhub.importing.rating_files import DatasetWithRatings, Publish
from scoring.data import Dataset, Settings, SystemOutputs, parts_of
from scoring.formats.inputs import ReadOptions
from scoring.human.formats.records import RatedSet
from scoring.human.formats.sessions import by_session


@dataclass(frozen=True)
class RatedFile:
    """The sessions that come with one dataset."""

    sessions: Sequence[RatedSession]
    # What the user asked for, as against what the file says.
    options: ReadOptions = field(default_factory=ReadOptions)
    chose_reference: bool = False
    # The dataset is a stored set's own, with the versions of its systems that were rated.
    joins: bool = False

    def joined_to(self, dataset: Dataset) -> DatasetWithRatings:
        return DatasetWithRatings(**parts_of(dataset), ratings=self)

    @property
    def rows(self) -> int:
        return sum(session.rows for session in self.sessions)

    @property
    def count(self) -> int:
        return sum(session.rating_count for session in self.sessions)

    def fitted(self, dataset: Dataset, stored: EvalSet) -> Dataset:
        """Keeps what a stored set has: its gold, the outputs that nobody rated, and the way that it is scored."""
        reweighed = [warning for session in self.sessions for warning in session.other_weights(stored)]
        dataset = replace(dataset, warnings=list(dict.fromkeys([*dataset.warnings, *reweighed])))
        if self.joins:
            return dataset
        examples, names = list(load_examples(stored).values()), tuple(stored.reference_names)
        if self.chose_reference or not names:
            pairs = zip(examples, dataset.examples, strict=True)
            examples, names = [replace(old, references=new.references) for old, new in pairs], dataset.reference_names
        systems = [_with_unrated_outputs(system, stored) for system in dataset.systems]
        dataset = replace(dataset, examples=examples, reference_names=names, systems=systems)
        if not (stored.lang or stored.tokenize or stored.options):
            return dataset
        asked = self.options
        return replace(dataset, source_lang=asked.source_lang, settings=Settings(asked.lang, asked.tokenize))

    def stage(
        self, *, eval_set: EvalSet, runs: Sequence[Run], hidden: EvalSet, writer: BulkWriter, user: User | None
    ) -> Publish:
        steps = []
        for session in self.sessions:
            by_name = {system.name: run for system, run in zip(session.rated.dataset.systems, runs, strict=True)}
            steps.append(session.stage(eval_set=eval_set, runs=by_name, hidden=hidden, writer=writer, user=user))
        return lambda: [change for publish in steps for change in publish()]


class RatingsBesideSet(RatedFile):
    """They came with the set's own files, which update a stored set as they would without them."""

    def fitted(self, dataset: Dataset, stored: EvalSet) -> Dataset:
        return dataset


def _with_unrated_outputs(system: SystemOutputs, stored: EvalSet) -> SystemOutputs:
    """The outputs of the system's latest version that has the rated ones."""
    for run in stored.runs.live().filter(system__name=system.name).order_by("-version"):
        outputs = load_outputs(run)
        if all(not new or (old and old.text == new.text) for old, new in zip(outputs, system.outputs, strict=True)):
            return replace(system, outputs=outputs)
    return system


def sessions_in(rated: RatedSet, file: str) -> list[RatedSession]:
    sessions = []
    for described, ratings in by_session(rated.ratings, file):
        session = RatedSession.of(replace(rated, ratings=ratings), described, file)
        is_esa = described.options.get(FROM_APPRAISE) and session.fields["protocol"] == SpansAndScore.name
        sessions.append(EsaWave.of(session.rated, described, file) if is_esa else session)
    return sessions
