"""A set has one session for all its ratings from Appraise, so that files give the same scores together or in turn."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import CharField, Count, Exists, OuterRef, QuerySet, Value
from django.db.models.functions import Cast, Concat
from django.template.defaultfilters import pluralize
from django.utils import timezone

from annotations.exchange.imports import writing
from annotations.exchange.imports.sessions import RatedSession, score_now
from annotations.exchange.imports.taxonomies import esa_taxonomy
from annotations.models import AnnotationSession, Assignment, Participant, Rater
from annotations.sessions.results.measures import FROM_APPRAISE
from evalhub.accounts.models import User
from evalhub.benchmarks.models import EvalSet, Run
from evalhub.importing.bulk import BulkWriter
from evalhub.importing.rating_files import Publish
from scoring.human.formats.records import RatedSet
from scoring.human.formats.sessions import SessionDescription

ESA_SESSION = SessionDescription(name="ESA ratings from Appraise", options={FROM_APPRAISE: True})
_UPDATED_AT_ONCE = 500
# A spreadsheet may round a time by this much.
_ROUNDING = timedelta(seconds=1)


class _Stored(NamedTuple):
    pk: int
    item: str
    slot: int | None
    response: dict[str, Any]
    ended: datetime

    def gives_way_to(self, response: dict[str, Any], ended: datetime | None) -> bool:
        if ended is None or (response == self.response and abs(ended - self.ended) < _ROUNDING):
            return False
        return ended >= self.ended


def esa_sessions(eval_set: EvalSet) -> QuerySet[AnnotationSession]:
    return eval_set.sessions.filter(options__has_key=FROM_APPRAISE).order_by("pk")


@dataclass(frozen=True)
class EsaWave(RatedSession):
    """The ratings that one import brings for one set."""

    # It came along with outputs, which may have changed since they were rated.
    beside_outputs: bool = False

    @classmethod
    def of(cls, rated: RatedSet, described: SessionDescription, file: str, **fields: Any) -> "EsaWave":
        plain = RatedSession.of(rated, described, file, **fields)
        options = {**plain.fields["options"], FROM_APPRAISE: True}
        return cls(rated, plain.work, plain.needs, {**plain.fields, "options": options})

    def other_weights(self, eval_set: EvalSet) -> list[str]:
        return []

    def stage(
        self, *, eval_set: EvalSet, runs: Mapping[str, Run], hidden: EvalSet, writer: BulkWriter, user: User | None
    ) -> Publish:
        first = esa_sessions(eval_set).first()
        stored = _ratings_in(first) if first else {}
        work = [
            each
            for each in self.work
            if (old := stored.get((runs[each.systems[0]].pk, each.position, each.rater))) is None
            or old.gives_way_to(each.response, each.submitted_at)
        ]
        if first and self.beside_outputs:
            # A stored rating stays with its version.
            key = ("outputs__prediction__run__system", "position", "rater__name", "submitted_at")
            known = set(_imported(first).values_list(*key))
            work = [
                each
                for each in work
                if (runs[each.systems[0]].system_id, each.position, each.rater, each.submitted_at) not in known
            ]
        if not work:
            return list
        with transaction.atomic():
            taxonomy = esa_taxonomy(eval_set.task, first.taxonomy if first else None)
            wave = hidden.sessions.create(taxonomy=taxonomy, created_by=user, closed_at=timezone.now(), **self.fields)
            wave.runs.set({runs[each.systems[0]] for each in work})
        writing.write_work(wave, work, self.rated, runs, writer)
        return lambda: self._add(wave, eval_set)

    def _add(self, wave: AnnotationSession, eval_set: EvalSet) -> list[str]:
        """The set is locked, and another import may have made its session since this one was staged."""
        session = esa_sessions(eval_set).select_for_update().first()
        if session is None:
            return [self._publish(wave, eval_set)]
        added, replaced = _move_ratings(wave, session)
        added += _move_model_ratings(wave, session)
        if not (added or replaced):
            return []
        _widen(session, wave)
        score_now(session)
        later = f", and {replaced:,} later one{pluralize(replaced)} in place of earlier ones" if replaced else ""
        return [f"session {session.pk} has {added:,} more rating{pluralize(added)}{later}"]


def _submitted(session: AnnotationSession) -> QuerySet[Assignment]:
    return session.assignments.filter(purpose=Assignment.Purpose.RATING, state=Assignment.State.SUBMITTED)


def _imported(session: AnnotationSession) -> QuerySet[Assignment]:
    """A file's rater is never the person or the model of that name who has rated here since."""
    return _submitted(session).filter(rater__kind=Rater.Kind.IMPORTED)


def _ratings_in(session: AnnotationSession) -> dict[tuple[int, int, str], _Stored]:
    """By run, position and the rater's name."""
    key = ("outputs__prediction__run", "position", "rater__name")
    rows = _imported(session).values_list(*key, "pk", "item", "slot", "response", "submitted_at")
    return {row[:3]: _Stored(*row[3:]) for row in rows}


def _move_ratings(wave: AnnotationSession, session: AnnotationSession) -> tuple[int, int]:
    """Returns how many were added, and how many replace a rater's earlier rating. That is kept, and counts nowhere."""
    stored = _ratings_in(session)
    next_slot: Counter[str] = Counter()
    for item, slot in session.assignments.exclude(slot=None).values_list("item", "slot"):
        next_slot[item] = max(next_slot[item], (slot or 0) + 1)
    by_slot: dict[int | None, list[int]] = defaultdict(list)
    replaced = []
    for key, new in _ratings_in(wave).items():
        if (old := stored.get(key)) is None:
            by_slot[next_slot[new.item]].append(new.pk)
            next_slot[new.item] += 1
        elif old.gives_way_to(new.response, new.ended):
            by_slot[old.slot].append(new.pk)
            replaced.append(old.pk)
    # A person has one assignment for each item, so the earlier one is numbered.
    numbered = Concat("item", Value("#"), Cast("pk", CharField()))
    _update(replaced, state=Assignment.State.RELEASED, slot=None, item=numbered)
    for slot, ids in by_slot.items():
        _update(ids, session=session, slot=slot)
    return sum(map(len, by_slot.values())) - len(replaced), len(replaced)


def _move_model_ratings(wave: AnnotationSession, session: AnnotationSession) -> int:
    """Those of items that the model has not tried in the session."""
    tried = session.assignments.filter(purpose=OuterRef("purpose"), rater=OuterRef("rater"), item=OuterRef("item"))
    new = wave.assignments.filter(~Exists(tried), purpose=Assignment.Purpose.MODEL)
    _update(ids := list(new.values_list("pk", flat=True)), session=session)
    return len(ids)


def _update(ids: list[int], **values: Any) -> None:
    for start in range(0, len(ids), _UPDATED_AT_ONCE):
        Assignment.objects.filter(pk__in=ids[start : start + _UPDATED_AT_ONCE]).update(**values)


def _widen(session: AnnotationSession, wave: AnnotationSession) -> None:
    """To the systems, raters and examples of the wave."""
    session.runs.add(*wave.runs.all())
    raters = wave.participants.values_list("rater", flat=True)
    Participant.objects.bulk_create((Participant(session=session, rater_id=pk) for pk in raters), ignore_conflicts=True)
    per_item = list(_submitted(session).values("item").annotate(raters=Count("pk")).values_list("raters", flat=True))
    session.positions = sorted({*session.positions, *wave.positions})
    session.item_count, session.overlap = len(per_item), max(per_item, default=1)
    session.save(update_fields=["positions", "item_count", "overlap"])
