"""Whose work an adjudication accepted. That matters once one of those raters is excluded."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import QuerySet

from annotations.models import AnnotationSession, Assignment, Participant
from annotations.rating.protocols.base import Protocol, Response
from annotations.rating.protocols.registry import protocol_of
from annotations.sessions.results.counting import SET_ASIDE, finished
from annotations.sessions.results.judgements import Judgement, load_judgements
from annotations.taxonomies.tree import TaxonomyTree

Purpose = Assignment.Purpose

# In an adjudication's `private`: the ids of the ratings that its lead chose from. An imported one has none.
CHOSEN_FROM = "chosen_from"


@dataclass(frozen=True)
class Acceptance:
    """An adjudication, by its id, that accepted all or part of a rating."""

    adjudication: int
    item: str
    position: int
    adjudicator: str
    counts: bool


def acceptances(session: AnnotationSession, ratings: QuerySet[Assignment]) -> dict[int, list[Acceptance]]:
    """Of these ratings, by their rater's id and in the order of the examples. Archived systems are left out."""
    return _acceptances(session, finished(ratings))


def _acceptances(session: AnnotationSession, ratings: QuerySet[Assignment]) -> dict[int, list[Acceptance]]:
    ratings = ratings.filter(purpose=Purpose.RATING)
    submitted = session.assignments.filter(state=Assignment.State.SUBMITTED)
    settled = submitted.filter(purpose=Purpose.ADJUDICATION, item__in=ratings.values("item"))
    if not (notes := dict(settled.values_list("pk", "private"))):
        return {}
    work = submitted.filter(item__in=settled.values("item"))
    runs = {pk: str(pk) for pk in session.runs.values_list("pk", flat=True)}
    judgements = load_judgements(work, TaxonomyTree(session.taxonomy), runs)
    originals = defaultdict(list)
    for each in judgements[Purpose.RATING]:
        originals[each.item].append(each)
    raters = dict(ratings.filter(item__in=settled.values("item")).values_list("pk", "rater"))
    protocol, found = protocol_of(session), defaultdict(list)
    for verdict in sorted(judgements[Purpose.ADJUDICATION], key=lambda each: (each.position, each.id)):
        private = notes.get(verdict.id, {})
        offered = [each for each in originals[verdict.item] if each.id in private.get(CHOSEN_FROM, [each.id])]
        place = (verdict.item, verdict.position, verdict.rater)
        for source in _sources(protocol, verdict, offered):
            if source.id in raters:
                found[raters[source.id]].append(Acceptance(verdict.id, *place, SET_ASIDE not in private))
    return dict(found)


def acceptances_of(participant: Participant) -> list[Acceptance]:
    session, rater_id = participant.session, participant.rater_id
    return acceptances(session, session.assignments.filter(rater=rater_id)).get(rater_id, [])


def acceptances_of_excluded(session: AnnotationSession) -> dict[int, list[Acceptance]]:
    excluded = session.participants.filter(excluded=True).values("rater")
    return acceptances(session, session.assignments.filter(rater__in=excluded))


def _sources(protocol: Protocol, verdict: Judgement, ratings: Sequence[Judgement]) -> list[Judgement]:
    """The ratings that say just what the verdict says. Without any, those that share a label or the answer with it."""
    answer, spans = _answer(protocol, verdict), set(verdict.spans)
    if same := [each for each in ratings if (_answer(protocol, each), set(each.spans)) == (answer, spans)]:
        return same
    return [each for each in ratings if spans & set(each.spans) or (answer and _answer(protocol, each) == answer)]


def _answer(protocol: Protocol, judgement: Judgement) -> Response:
    """It does not depend on the sides on which the outputs were shown."""
    in_order = list(judgement.systems) == sorted(judgement.systems)
    return judgement.response if in_order else protocol.swapped(judgement.response)


def set_accepted_counts(*, participant: Participant, counts: bool) -> bool:
    """Sets aside the adjudications that accepted this rater's work, or takes that back. Returns whether any changed.

    It covers archived systems too, so that the choice holds when one comes back.
    """
    session, rater_id = participant.session, participant.rater_id
    accepted = {} if counts else _acceptances(session, session.assignments.filter(rater=rater_id))
    adjudications = {each.adjudication for each in accepted.get(rater_id, ())}
    changed = []
    for each in session.assignments.filter(purpose=Purpose.ADJUDICATION).only("session", "private"):
        before = set(each.private.pop(SET_ASIDE, ()))
        after = before | {rater_id} if each.pk in adjudications else before - {rater_id}
        if after != before:
            each.private |= {SET_ASIDE: sorted(after)} if after else {}
            changed.append(each)
    return bool(Assignment.objects.bulk_update(changed, ["private"], batch_size=200))
