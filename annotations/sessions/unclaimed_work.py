"""The work that nobody has claimed. An example has one row for each rater that it still lacks.

A row is never changed, only replaced by one with a higher id. A row that had nothing for a person therefore never
will, and their cursors skip it from then on. So a claim costs the same however large the session is.
In a session of whole documents a row stands for a document, and has the position of its first segment.
Callers hold the session's lock.
"""

import random
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import chain, islice, repeat
from uuid import UUID, uuid4

from django.db.models import QuerySet

from annotations.checking.checks import check_of
from annotations.models import AnnotationSession, Participant, UnclaimedWork
from annotations.sessions.items import Item, people_lacking, queued_items
from evalhub.importing.bulk import refresh_planner_statistics
from scoring.execution.chunks import chunked

# A longer document is shared out in stretches of this many examples.
PASSAGE_EXAMPLES = 30
_LOOKED_AT_ONCE = 10


def requeue(session: AnnotationSession, positions: Collection[int]) -> int:
    """Replaces the rows of these examples by new ones at the end of the queue. Returns how many items they have."""
    items = queued_items(session, positions)
    for chunk in chunked(items):
        session.unclaimed_work.filter(position__in=chunk).delete()
    wanted = {position: _holders(found) for position, found in items.items()}
    rows = []
    for passage in _passages(session, [position for position, people in wanted.items() if people]):
        for turn in range(max(len(wanted[position]) for position in passage)):
            keys: dict[int | None, UUID] = defaultdict(uuid4)
            holders = ((position, wanted[position][turn]) for position in passage if turn < len(wanted[position]))
            rows += [
                UnclaimedWork(session=session, position=position, passage=keys[holder], holder_id=holder)
                for position, holder in holders
            ]
    UnclaimedWork.objects.bulk_create(rows, batch_size=2000)
    refresh_planner_statistics(UnclaimedWork._meta.db_table, len(rows))
    return sum(map(len, items.values()))


def _holders(items: Sequence[Item]) -> list[int | None]:
    """One entry for each missing rater: someone who has rated the example's other systems, or `None` for anyone."""
    raters = sorted({rater for item in items for rater in item.raters})
    returning = [rater for rater in raters if any(item.wants(rater) for item in items)]
    lacking = people_lacking(items)
    return list(islice(chain(returning, repeat(None)), lacking))


def _passages(session: AnnotationSession, positions: list[int]) -> list[list[int]]:
    documents: dict[str | int, list[int]] = defaultdict(list)
    # A check may be stopped at any point, and what is rated by then must be a random sample of examples.
    scatters = check_of(session) is not None
    for chunk in chunked(sorted(positions)):
        examples = session.eval_set.examples.filter(position__in=chunk).order_by("position")
        for position, document, group in examples.values_list("position", "document", "group"):
            documents[position if scatters else document or group or position].append(position)
    ordered = list(documents.values())
    if session.sample_seed is not None:
        # Shuffling keeps the finished part of a sample from leaning towards the start of the set.
        random.Random(session.sample_seed).shuffle(ordered)
    return [passage for document in ordered for passage in chunked(document, PASSAGE_EXAMPLES)]


def hand_over(rows: Iterable[UnclaimedWork], holder_id: int | None) -> None:
    """Replaces rows by ones that `holder_id` holds, or nobody."""
    old = list(rows)
    keys: dict[UUID, UUID] = defaultdict(uuid4)
    for chunk in chunked([row.pk for row in old]):
        UnclaimedWork.objects.filter(pk__in=chunk).delete()
    UnclaimedWork.objects.bulk_create(
        UnclaimedWork(
            session_id=each.session_id, position=each.position, passage=keys[each.passage], holder_id=holder_id
        )
        for each in old
    )


def next_own(participant: Participant) -> UnclaimedWork | None:
    return participant.session.unclaimed_work.filter(holder=participant.rater_id).order_by("pk").first()


def hold_free_passage(participant: Participant) -> bool:
    free = participant.session.unclaimed_work.filter(holder=None)
    row, participant.free_cursor = _first_ratable(participant, free, participant.free_cursor)
    if row:
        hand_over(_rest_of_passage(participant, row), participant.rater_id)
    return row is not None


def share_held_passage(participant: Participant) -> bool:
    """Takes the later half of a passage that is reserved for somebody else."""
    held = participant.session.unclaimed_work.filter(holder__isnull=False)
    row, participant.held_cursor = _first_ratable(participant, held, participant.held_cursor)
    if row:
        rest = _rest_of_passage(participant, row)
        hand_over(rest[len(rest) // 2 :], participant.rater_id)
    return row is not None


def _rest_of_passage(participant: Participant, first: UnclaimedWork) -> list[UnclaimedWork]:
    passage = sorted(UnclaimedWork.objects.filter(passage=first.passage), key=lambda row: row.pk)
    return [first] if passage == [first] else _ratable(participant, passage)


def _first_ratable(
    participant: Participant, rows: QuerySet[UnclaimedWork], cursor: int
) -> tuple[UnclaimedWork | None, int]:
    """The first row after `cursor` with an item that this person could rate, and the cursor moved up to it."""
    while batch := list(rows.filter(pk__gt=cursor).order_by("pk")[:_LOOKED_AT_ONCE]):
        if ratable := _ratable(participant, batch):
            return ratable[0], ratable[0].pk - 1
        cursor = batch[-1].pk
    return None, cursor


def _ratable(participant: Participant, rows: Sequence[UnclaimedWork]) -> list[UnclaimedWork]:
    items = queued_items(participant.session, {row.position for row in rows})
    return [row for row in rows if any(item.wants(participant.rater_id) for item in items[row.position])]
