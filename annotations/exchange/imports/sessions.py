"""One session's ratings from a file, checked and ready to be stored."""

import hashlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.template.defaultfilters import pluralize
from django.utils import timezone

from annotations.exchange.imports import writing
from annotations.exchange.imports.assignments import ImportedAssignment, protocol_for, regroup
from annotations.exchange.imports.taxonomies import TaxonomyNeeds, taxonomy_for
from annotations.models import AnnotationSession, Assignment
from annotations.models.raters import MAX_NAME as MAX_RATER_NAME
from annotations.rating.protocols.base import Protocol
from annotations.sessions.access import UNSCORED
from annotations.sessions.results.scores import refresh_scores
from annotations.taxonomies.tree import TaxonomyTree
from evalhub.accounts.models import User
from evalhub.benchmarks.models import EvalSet, Run
from evalhub.importing.bulk import BulkWriter
from evalhub.importing.rating_files import Publish
from evalhub.jobs import queue
from scoring.errors import InputError
from scoring.human.formats.jsonl import rating_lines
from scoring.human.formats.records import RatedSet, Record
from scoring.human.formats.sessions import SessionDescription

# The key in `AnnotationSession.options` by which an imported session is recognised when its file comes again.
DIGEST = "imported"
MAX_RATERS = 10_000
_MAX_NAME = 200


@dataclass(frozen=True)
class RatedSession:
    rated: RatedSet
    work: list[ImportedAssignment]
    needs: TaxonomyNeeds
    # The values of the `AnnotationSession`.
    fields: Mapping[str, Any]

    @classmethod
    def of(cls, rated: RatedSet, described: SessionDescription, file: str, **fields: Any) -> "RatedSession":
        protocol = protocol_for(rated.ratings, described.protocol)
        work = regroup(rated, protocol, file)
        raters = {each.rater for each in work}
        if len(raters) > MAX_RATERS or max(map(len, raters), default=0) > MAX_RATER_NAME:
            cause = f"has over {MAX_RATERS:,} raters, or one whose name has over {MAX_RATER_NAME} characters."
            raise InputError(cause, file=file)
        needs = TaxonomyNeeds((span for each in work for span in each.spans), file, major=described.major)
        per_item = Counter((each.position, *sorted(each.systems)) for each in _ratings(work))
        usual = {
            "name": " ".join(described.name.split())[:_MAX_NAME] or "Imported ratings",
            "state": AnnotationSession.State.CLOSED,
            "protocol": protocol.name,
            "options": {**_options(protocol, described), DIGEST: _digest(rated)},
            "overlap": max(per_item.values(), default=1),
            "positions": sorted({each.position for each in work}),
            "item_count": len(per_item),
        }
        return cls(rated, work, needs, usual | fields)

    @property
    def rating_count(self) -> int:
        return len(_ratings(self.work))

    @property
    def rows(self) -> int:
        return sum(1 + len(each.systems) + 3 * len(each.spans) for each in self.work)

    def stored_in(self, eval_set: EvalSet) -> QuerySet[AnnotationSession]:
        return eval_set.sessions.filter(**{f"options__{DIGEST}": self.fields["options"][DIGEST]})

    def other_weights(self, eval_set: EvalSet) -> list[str]:
        """A warning if these ratings are stored already, and score otherwise there than their file does."""
        return [
            f"{eval_set.slug}: session {each.pk} has these ratings already and keeps its own weights, which are not "
            f"the file's. A manager can change them on the task's Taxonomy page, in {each.taxonomy.name!r}."
            for each in self.stored_in(eval_set)
            if not self.needs.met_by(TaxonomyTree(each.taxonomy))
        ]

    def stage(
        self, *, eval_set: EvalSet, runs: Mapping[str, Run], hidden: EvalSet, writer: BulkWriter, user: User | None
    ) -> Publish:
        known = self.stored_in(eval_set)
        if known.exists():
            return list
        rated_runs = {system: runs[system] for each in self.work for system in each.systems}
        with transaction.atomic():
            taxonomy = taxonomy_for(self.needs, eval_set)
            session = hidden.sessions.create(
                taxonomy=taxonomy, created_by=user, closed_at=timezone.now(), **self.fields
            )
            session.runs.set(rated_runs.values())
        writing.write_work(session, self.work, self.rated, rated_runs, writer)
        return lambda: [] if known.exists() else [self._publish(session, eval_set)]

    def _publish(self, session: AnnotationSession, eval_set: EvalSet) -> str:
        session.eval_set = eval_set
        session.save(update_fields=["eval_set"])
        if session.options.get(UNSCORED) and not eval_set.sessions.filter(standing=True).exists():
            _make_standing(session)
            labels = sum(len(each.spans) for each in self.work)
            return f"the examples page has {labels:,} label{pluralize(labels)}"
        score_now(session)
        ratings = _ratings(self.work)
        raters = len({each.rater for each in ratings})
        held = f"{len(ratings):,} rating{pluralize(ratings)}"
        by_models = sum(each.purpose == Assignment.Purpose.MODEL for each in self.work)
        further = f", and {by_models:,} model-labelled one{pluralize(by_models)}" if by_models else ""
        return f"session {session.pk} holds {held} by {raters} rater{pluralize(raters)}{further}"


def score_now(session: AnnotationSession) -> None:
    """The job runs at once unless a worker has it, so the human scores are there when the import returns."""
    if job := refresh_scores(session=session):
        transaction.on_commit(lambda: queue.execute(job.pk))


def _ratings(work: list[ImportedAssignment]) -> list[ImportedAssignment]:
    return [each for each in work if each.purpose == Assignment.Purpose.RATING]


def _options(protocol: Protocol, described: SessionDescription) -> dict[str, bool]:
    known = {option.name for option in protocol.options}
    options = protocol.check_options({name: value for name, value in described.options.items() if name in known})
    return {**options, UNSCORED: True} if described.standing else options


def _make_standing(session: AnnotationSession) -> None:
    """Such a session has no team and no queue, and its work is never finished."""
    session.standing, session.state, session.closed_at = True, AnnotationSession.State.OPEN, None
    session.positions, session.item_count = [], 0
    session.save()
    session.runs.clear()
    session.participants.all().delete()
    session.assignments.update(state=Assignment.State.OPEN, slot=None, submitted_at=None)


def _digest(rated: RatedSet) -> str:
    """A hash of the ratings and their texts, which does not depend on which system is the reference."""
    bare = [replace(example, references=(), tags=()) for example in rated.dataset.examples]
    digest = hashlib.sha256()
    for line in rating_lines(
        Record(each.rating, bare[each.rating.item.example], each.target) for each in rated.records()
    ):
        digest.update(line.encode(errors="surrogatepass"))
    return digest.hexdigest()
