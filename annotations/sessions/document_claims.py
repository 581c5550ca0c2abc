"""Giving a person one system's whole document: an assignment for each segment, all with the same `page`.

Callers hold the session's lock.
"""

import math
import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from annotations.models import Assignment, Participant
from annotations.sessions import attention_checks, claims
from annotations.sessions.items import Item

Purpose = Assignment.Purpose

# In the copy that makes an attention check, one segment in so many is damaged.
_DAMAGED_ONE_IN = 5


@dataclass(frozen=True)
class Page:
    """The segments of one document that a person is to rate, of one system or one pair."""

    items: list[Item]
    purpose: str = Purpose.RATING


def pages_for(participant: Participant, start: int, items: Sequence[Item]) -> list[Page]:
    """What is left for this person among a document's `items`, in an order that is theirs.

    A page lacks the segments that have all their raters, as after someone left a document half submitted.
    """
    rater_id = participant.rater_id
    by_runs = defaultdict(list)
    for item in items:
        if item.wants(rater_id) or rater_id in item.raters:
            by_runs[item.runs].append(item)
    pages = [Page(wanted) for own in by_runs.values() if (wanted := [item for item in own if item.wants(rater_id)])]
    if by_runs and attention_checks.is_due_in_document(participant.session, rater_id, start):
        copied = min(by_runs, key=lambda runs: _chance(participant, start, runs, "copy").random())
        pages.append(Page(by_runs[copied], Purpose.CHECK))
    return sorted(pages, key=lambda page: _chance(participant, start, page.items[0].runs, page.purpose).random())


def give(participant: Participant, start: int, page: Page, lease: timedelta = claims.LEASE) -> bool:
    """Returns false for a check of which no segment is long enough to damage."""
    runs = page.items[0].runs
    chance = _chance(participant, start, runs, f"sides of {page.purpose}")
    # A system stays on its side throughout the document.
    sides = chance.sample(runs, len(runs))
    offers = [claims.Offer(item, [item.prediction_of(run) for run in sides], page.purpose) for item in page.items]
    if page.purpose == Purpose.CHECK and not _damage(offers, chance):
        return False
    claims.assign(participant, offers, lease, page=_number(participant, page))
    return True


def _damage(offers: Sequence[claims.Offer], chance: random.Random) -> bool:
    """The other segments stay as they are, and are not judged."""
    wanted, made = math.ceil(len(offers) / _DAMAGED_ONE_IN), 0
    # In a pair the same side is damaged throughout, as if that were the worse system.
    place = chance.randrange(len(offers[0].shown))
    for offer in chance.sample(offers, len(offers)):
        if made < wanted and (private := attention_checks.plan(offer.shown, chance, place)):
            offer.private = private
            made += 1
    return made > 0


def _number(participant: Participant, page: Page) -> int:
    """A document that comes back to a person has the number that it had."""
    runs, session = page.items[0].runs, participant.session
    own = session.assignments.filter(rater=participant.rater_id, purpose=page.purpose)
    start = session.segments.filter(position=page.items[0].position).values("start")
    earlier = own.filter(position__in=session.segments.filter(start__in=start).values("position"))
    for run in runs:
        earlier = earlier.filter(outputs__prediction__run=run)
    number = earlier.values_list("page", flat=True).first()
    return participant.next_order if number is None else number


def _chance(participant: Participant, start: int, runs: tuple[int, ...], purpose: str) -> random.Random:
    return random.Random(f"{participant.session_id}:{participant.rater_id}:{start}:{runs}:{purpose}")
