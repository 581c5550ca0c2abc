"""The work that nobody has claimed. An example has one ticket for each person that it still lacks.

A ticket is never changed, only replaced by one with a higher id. So a ticket that had nothing for a person never will,
and each person's cursors let them pass it once: a claim costs the same however large the session is.
Callers hold the session's lock.
"""

import random
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from uuid import UUID, uuid4

from django.db.models import QuerySet

from annotations.models import AnnotationSession, Participant, Ticket
from annotations.sessions.items import Item, items_at, people_lacking
from evalhub.importing.bulk import refresh_planner_statistics
from scoring.execution.chunks import chunked

# A longer document is shared out in stretches of this many examples.
PASSAGE_EXAMPLES = 30
_LOOKED_AT_ONCE = 10


def restock(session: AnnotationSession, positions: Collection[int]) -> int:
    """Issues the tickets of these examples anew, at the end of the queue. Returns how many items they have."""
    items = items_at(session, positions)
    for chunk in chunked(positions):
        session.tickets.filter(position__in=chunk).delete()
    wanted = {position: _expected(found) for position, found in items.items()}
    tickets = []
    for passage in _passages(session, [position for position, people in wanted.items() if people]):
        for turn in range(max(len(wanted[position]) for position in passage)):
            keys: dict[int | None, UUID] = defaultdict(uuid4)
            holders = ((position, wanted[position][turn]) for position in passage if turn < len(wanted[position]))
            tickets += [
                Ticket(session=session, position=position, passage=keys[holder], holder_id=holder)
                for position, holder in holders
            ]
    Ticket.objects.bulk_create(tickets, batch_size=2000)
    refresh_planner_statistics(Ticket._meta.db_table, len(tickets))
    return sum(map(len, items.values()))


def _expected(items: Sequence[Item]) -> list[int | None]:
    """For each person lacking, somebody who has rated the example's other systems, or else nobody in particular."""
    raters = sorted({user for item in items for user in item.raters})
    returning = [user for user in raters if any(item.wants(user) for item in items)]
    lacking = people_lacking(items)
    return [*returning, *[None] * lacking][:lacking]


def _passages(session: AnnotationSession, positions: list[int]) -> list[list[int]]:
    documents: dict[str | int, list[int]] = defaultdict(list)
    for chunk in chunked(sorted(positions)):
        examples = session.eval_set.examples.filter(position__in=chunk).order_by("position")
        for position, document, group in examples.values_list("position", "document", "group"):
            documents[document or group or position].append(position)
    ordered = list(documents.values())
    if session.sample_seed is not None:
        # So that the part which is done at any time does not lean towards the start of the set.
        random.Random(session.sample_seed).shuffle(ordered)
    step = PASSAGE_EXAMPLES
    return [passage for document in ordered for passage in chunked(document, step)]


def hand(tickets: Iterable[Ticket], holder_id: int | None) -> None:
    """Replaces tickets by ones that `holder_id` holds, or nobody."""
    old = list(tickets)
    keys: dict[UUID, UUID] = defaultdict(uuid4)
    for chunk in chunked([ticket.pk for ticket in old]):
        Ticket.objects.filter(pk__in=chunk).delete()
    Ticket.objects.bulk_create(
        Ticket(session_id=each.session_id, position=each.position, passage=keys[each.passage], holder_id=holder_id)
        for each in old
    )


def next_own(participant: Participant) -> Ticket | None:
    return participant.session.tickets.filter(holder=participant.user_id).order_by("pk").first()


def hold_free_passage(participant: Participant) -> bool:
    free = participant.session.tickets.filter(holder=None)
    ticket, participant.free_cursor = _first_of_use(participant, free, participant.free_cursor)
    if ticket:
        hand(_rest_of_passage(participant, ticket), participant.user_id)
    return ticket is not None


def share_held_passage(participant: Participant) -> bool:
    """Takes the later half of what somebody else has yet to come to."""
    held = participant.session.tickets.filter(holder__isnull=False)
    ticket, participant.held_cursor = _first_of_use(participant, held, participant.held_cursor)
    if ticket:
        rest = _rest_of_passage(participant, ticket)
        hand(rest[len(rest) // 2 :], participant.user_id)
    return ticket is not None


def _rest_of_passage(participant: Participant, first: Ticket) -> list[Ticket]:
    passage = sorted(Ticket.objects.filter(passage=first.passage), key=lambda ticket: ticket.pk)
    return [first] if passage == [first] else _of_use(participant, passage)


def _first_of_use(participant: Participant, tickets: QuerySet[Ticket], cursor: int) -> tuple[Ticket | None, int]:
    """And the cursor, moved past those that are of none."""
    while batch := list(tickets.filter(pk__gt=cursor).order_by("pk")[:_LOOKED_AT_ONCE]):
        if useful := _of_use(participant, batch):
            return useful[0], useful[0].pk - 1
        cursor = batch[-1].pk
    return None, cursor


def _of_use(participant: Participant, tickets: Sequence[Ticket]) -> list[Ticket]:
    items = items_at(participant.session, {ticket.position for ticket in tickets})
    return [ticket for ticket in tickets if any(item.wants(participant.user_id) for item in items[ticket.position])]
