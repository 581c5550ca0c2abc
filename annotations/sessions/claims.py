"""Giving the items of an example to a person, and taking them back. Callers hold the session's lock."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from annotations.models import AnnotationSession, AssignedOutput, Assignment, Participant
from annotations.sessions import attention_checks, unclaimed_work
from annotations.sessions.items import Item

# If its rater is inactive for this long, a claim can go to someone who has nothing else to do.
LEASE = timedelta(minutes=30)

Purpose, State = Assignment.Purpose, Assignment.State


@dataclass
class Offer:
    """An assignment that is about to be made."""

    item: Item
    # The ids of its predictions, in the order in which they are shown.
    shown: list[int]
    purpose: str = Purpose.RATING
    private: dict[str, Any] = field(default_factory=dict)


def lock(session: AnnotationSession) -> None:
    """Locks the session's queue until the transaction ends, and brings `session` up to date."""
    fields = ("state", "overlap", "item_count", "taxonomy_id")
    fresh = AnnotationSession.objects.select_for_update(no_key=True).values(*fields).get(pk=session.pk)
    for name, value in fresh.items():
        setattr(session, name, value)


def give(participant: Participant, position: int, items: Sequence[Item], lease: timedelta = LEASE) -> None:
    """The items' order and sides depend only on session, person and example, and ids rise in that order."""
    session, rater_id = participant.session, participant.rater_id
    chance = random.Random(f"{session.pk}:{session.sample_seed}:{rater_id}:{position}")
    offers = [Offer(item, chance.sample(item.predictions, len(item.predictions))) for item in items]
    if attention_checks.is_due(session, rater_id, position):
        for item in chance.sample(items, len(items)):
            shown = chance.sample(item.predictions, len(item.predictions))
            if private := attention_checks.plan(shown, chance, chance.randrange(len(shown))):
                offers.append(Offer(item, shown, Purpose.CHECK, private))
                break
    chance.shuffle(offers)
    assign(participant, offers, lease)


def assign(participant: Participant, offers: Sequence[Offer], lease: timedelta, page: int | None = None) -> None:
    """Makes them this person's next assignments. They expire together."""
    session, rater_id, until = participant.session, participant.rater_id, timezone.now() + lease
    there = session.assignments.filter(position__in={offer.item.position for offer in offers})
    earlier = {
        (item, purpose): pk
        for pk, item, purpose, rater in there.values_list("pk", "item", "purpose", "rater")
        if rater == rater_id
    }
    new = []
    for offer in offers:
        item = offer.item
        slot = item.seat(rater_id) if offer.purpose == Purpose.RATING else None
        claim = {"state": State.OPEN, "slot": slot, "order": participant.next_order, "page": page, "expires_at": until}
        participant.next_order += 1
        if before := earlier.get((item.key, offer.purpose)):
            # A released assignment comes back with its drafts, and with its outputs on the same sides.
            Assignment.objects.filter(pk=before, state=State.RELEASED).update(**claim)
        else:
            identity = {"session": session, "rater_id": rater_id, "position": item.position, "item": item.key}
            new.append((Assignment(**identity, **claim, purpose=offer.purpose, private=offer.private), offer.shown))
    Assignment.objects.bulk_create(assignment for assignment, _ in new)
    AssignedOutput.objects.bulk_create(
        AssignedOutput(assignment=assignment, prediction_id=prediction, order=order)
        for assignment, shown in new
        for order, prediction in enumerate(shown)
    )


def release(session: AnnotationSession, assignments: QuerySet[Assignment]) -> set[int]:
    """Puts the unfinished ones back in the queue, and returns their examples. Their drafts are kept."""
    unfinished = assignments.filter(state=State.OPEN).exclude(purpose=Purpose.ADJUDICATION)
    positions = set(unfinished.values_list("position", flat=True))
    if positions:
        unfinished.update(state=State.RELEASED, slot=None, expires_at=None)
        unclaimed_work.requeue(session, positions)
    return positions
