"""Once a check has two raters, some of its examples are rated twice, which shows how far people agree.

They are extra ratings, which take no place in the queue. So a lone rater finishes the session, and people who join
later still get some. Callers that claim hold the session's lock.
"""

from collections import Counter

from django.db.models import Count, Min, Q

from annotations.checking.checks import check_of
from annotations.models import AnnotationSession, Participant
from annotations.sessions import claims
from annotations.sessions.items import counted_ratings, items_at
from evalhub.accounts.models import User

# Fewer say little about agreement. The outputs of one example are alike, so both minimums hold.
LEAST_ITEMS, LEAST_EXAMPLES = 40, 10


def _open_to(session: AnnotationSession, rater_id: int) -> dict[int, int]:
    """The examples that this person could still rate again, each with its number of items.

    They come in the order in which they were first handed out, which is a random one.
    """
    if not check_of(session) or session.overlap > 1:
        return {}
    per_item = counted_ratings(session).values("position", "item")
    counted = per_item.annotate(raters=Count("pk"), own=Count("pk", Q(rater=rater_id)), first=Min("pk"))
    rows = list(counted.order_by("first"))
    shared = [row["position"] for row in rows if row["raters"] > 1]
    closed = {*shared, *(row["position"] for row in rows if row["own"])}
    examples, items, found = len(set(shared)), len(shared), {}
    for position, size in Counter(row["position"] for row in rows if row["position"] not in closed).items():
        if items >= LEAST_ITEMS and examples >= LEAST_EXAMPLES:
            break
        found[position], examples, items = size, examples + 1, items + size
    return found


def items_for(session: AnnotationSession, user: User) -> int:
    """How many this working rater could take now."""
    if not check_of(session):
        return 0
    return sum(_open_to(session, session.participants.get(rater__user=user).rater_id).values())


def claim(participant: Participant) -> bool:
    session = participant.session
    position = next(iter(_open_to(session, participant.rater_id)), None)
    if position is None:
        return False
    claims.give(participant, position, [item for item in items_at(session, [position])[position] if item.raters])
    counted_ratings(session).filter(position=position, rater=participant.rater_id).update(slot=None)
    return True
