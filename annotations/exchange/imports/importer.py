"""Lets the upload page, REST and the command import files of ratings."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from django.db import transaction
from django.template.defaultfilters import pluralize
from django.utils import timezone

from annotations.exchange.imports import writing
from annotations.exchange.imports.assignments import ImportedAssignment, protocol_for, regroup
from annotations.exchange.imports.taxonomies import TaxonomyNeeds, taxonomy_for
from annotations.models import AnnotationSession, Assignment
from annotations.rating.protocols.base import Protocol
from annotations.sessions.rater_names import IMPORTED
from annotations.sessions.results.scores import refresh_scores
from evalhub.accounts.models import User
from evalhub.benchmarks.loading import load_examples, load_outputs
from evalhub.benchmarks.models import EvalSet, Run
from evalhub.importing.bulk import BulkWriter
from evalhub.importing.rating_files import DatasetWithRatings, Publish, RatingsImporter
from evalhub.jobs import queue
from scoring.data import Dataset, SystemOutputs
from scoring.errors import InputError
from scoring.formats import reading
from scoring.formats.files import InputFile
from scoring.formats.inputs import ReadOptions
from scoring.human.formats.brat import declares_error_labels
from scoring.human.formats.jsonl import rating_lines
from scoring.human.formats.reading import holds_ratings, read_rated_set
from scoring.human.formats.records import RatedSet, Record

# The key in `AnnotationSession.options` by which an imported session is recognised when its file comes again.
DIGEST = "imported"
MAX_RATERS = 10_000
_MAX_RATER_NAME = 150 - len(IMPORTED)


@dataclass(frozen=True)
class RatedSession:
    rated: RatedSet
    protocol: Protocol
    work: list[ImportedAssignment]
    needs: TaxonomyNeeds
    digest: str
    chose_reference: bool
    # Fields of the session that replace the usual ones.
    described: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, rated: RatedSet, file: str, *, chose_reference: bool = False, **described: Any) -> "RatedSession":
        protocol = protocol_for(rated.ratings)
        work = regroup(rated, protocol, file)
        raters = {each.rater for each in work}
        if len(raters) > MAX_RATERS or max(map(len, raters), default=0) > _MAX_RATER_NAME:
            cause = f"has over {MAX_RATERS:,} raters, or one whose name has over {_MAX_RATER_NAME} characters."
            raise InputError(cause, file=file)
        needs = TaxonomyNeeds((span for each in work for span in each.spans), file)
        return cls(rated, protocol, work, needs, _digest(rated), chose_reference, described)

    def joined_to(self, dataset: Dataset) -> DatasetWithRatings:
        return DatasetWithRatings(**{each.name: getattr(dataset, each.name) for each in fields(Dataset)}, ratings=self)

    @property
    def rows(self) -> int:
        return sum(1 + len(each.systems) + 3 * len(each.spans) for each in self.work)

    def fitted(self, dataset: Dataset, stored: EvalSet) -> Dataset:
        """Keeps what a stored set has and the file lacks: its gold, and the outputs that nobody rated."""
        examples, names = list(load_examples(stored).values()), tuple(stored.reference_names)
        if self.chose_reference or not names:
            pairs = zip(examples, dataset.examples, strict=True)
            examples, names = [replace(old, references=new.references) for old, new in pairs], dataset.reference_names
        systems = [_with_unrated_outputs(system, stored) for system in dataset.systems]
        return replace(dataset, examples=examples, reference_names=names, systems=systems)

    def stage(
        self, *, eval_set: EvalSet, runs: Sequence[Run], hidden: EvalSet, writer: BulkWriter, user: User | None
    ) -> Publish:
        known = eval_set.sessions.filter(**{f"options__{DIGEST}": self.digest})
        if known.exists():
            return list
        with transaction.atomic():
            session = hidden.sessions.create(taxonomy=taxonomy_for(self.needs, eval_set.name), **self._fields(user))
            session.runs.set(runs)
        by_name = {system.name: run for system, run in zip(self.rated.dataset.systems, runs, strict=True)}
        writing.write_work(session, self.work, self.rated, by_name, writer)

        def publish() -> list[str]:
            if known.exists():
                return []
            session.eval_set = eval_set
            session.save(update_fields=["eval_set"])
            if job := refresh_scores(session=session):
                # The job runs at once unless a worker has it, so the human scores are there when the import returns.
                transaction.on_commit(lambda: queue.execute(job.pk))
            ratings = [each for each in self.work if each.purpose == Assignment.Purpose.RATING]
            raters = len({each.rater for each in ratings})
            return [f"session {session.pk} holds {len(ratings):,} ratings by {raters} rater{pluralize(raters)}"]

        return publish

    def _fields(self, user: User | None) -> dict[str, Any]:
        ratings = [each for each in self.work if each.purpose == Assignment.Purpose.RATING]
        per_item = Counter((each.position, *sorted(each.systems)) for each in ratings)
        return {
            "name": "Imported ratings",
            "state": AnnotationSession.State.CLOSED,
            "closed_at": timezone.now(),
            "protocol": self.protocol.name,
            "options": {**self.protocol.check_options({}), DIGEST: self.digest},
            "overlap": max(per_item.values(), default=1),
            "positions": sorted({each.position for each in self.work}),
            "item_count": len(per_item),
            "created_by": user,
            **self.described,
        }


def _with_unrated_outputs(system: SystemOutputs, stored: EvalSet) -> SystemOutputs:
    """The system's stored outputs, if the rated ones are among them."""
    run = stored.runs.live().filter(system__name=system.name).order_by("version").last()
    outputs = load_outputs(run) if run else []
    if outputs and all(
        not new or (old and old.text == new.text) for old, new in zip(outputs, system.outputs, strict=True)
    ):
        return replace(system, outputs=outputs)
    return system


def _digest(rated: RatedSet) -> str:
    """A hash of the ratings and their texts, which does not depend on which system is the reference."""
    bare = [replace(example, references=()) for example in rated.dataset.examples]
    digest = hashlib.sha256()
    for line in rating_lines(
        Record(each.rating, bare[each.rating.item.example], each.target) for each in rated.records()
    ):
        digest.update(line.encode(errors="surrogatepass"))
    return digest.hexdigest()


def _refuse_brat(files: Sequence[InputFile]) -> None:
    if conf := next(filter(declares_error_labels, files), None):
        cause = (
            "belongs to a brat export of error labels, which lacks the sources and scores of the ratings. "
            "To import a session, export it in the format ratings, mqm, jsonl or csv."
        )
        raise InputError(cause, file=conf.name)


def _read(file: InputFile, options: ReadOptions, reference: str) -> DatasetWithRatings:
    rated = read_rated_set(file, reference=reference, encoding=options.encoding)
    dataset = reading.finish(rated.dataset, options)
    if not dataset.reference_names:
        if dataset.metrics:
            raise InputError("has no references for metrics. Name a system as one (--reference).", file=file.name)
        dataset.warnings.append(
            f"{file.name} has no references. For automatic metrics, import it with a system as the reference."
        )
    return RatedSession.of(rated, file.name, chose_reference=bool(reference)).joined_to(dataset)


IMPORTER = RatingsImporter(
    recognises=lambda file, options: holds_ratings(file, options.encoding),
    refuse=_refuse_brat,
    read=_read,
    discard=writing.discard,
    suffixes=(".tsv", ".jsonl"),
)
