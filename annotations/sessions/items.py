"""A session's items, and how many ratings each still lacks."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import combinations, count

from django.db.models import QuerySet

from annotations.models import AnnotationSession, Assignment
from annotations.rating.protocols.registry import protocol_of
from annotations.sessions import documents
from evalhub.benchmarks.models import Prediction
from scoring.execution.chunks import chunked


@dataclass
class Item:
    """One output, or one pair, with those who have rated it or are at it."""

    key: str
    position: int
    # By rising id of the prediction, its run.
    outputs: dict[int, int]
    overlap: int
    raters: set[int] = field(default_factory=set)
    slots: set[int | None] = field(default_factory=set)

    @property
    def predictions(self) -> tuple[int, ...]:
        return tuple(self.outputs)

    @property
    def runs(self) -> tuple[int, ...]:
        return tuple(sorted(self.outputs.values()))

    def prediction_of(self, run_id: int) -> int:
        return next(prediction for prediction, run in self.outputs.items() if run == run_id)

    @property
    def lacking(self) -> int:
        return max(0, self.overlap - len(self.raters))

    def wants(self, rater_id: int) -> bool:
        return self.lacking > 0 and rater_id not in self.raters

    def seat(self, rater_id: int) -> int:
        """Counts this person in, and returns their slot."""
        slot = next(slot for slot in count() if slot not in self.slots)
        self.raters.add(rater_id)
        self.slots.add(slot)
        return slot


def counted_ratings(session: AnnotationSession) -> QuerySet[Assignment]:
    """The ratings, finished or claimed, that count towards an item's raters."""
    ratings = session.assignments.filter(purpose=Assignment.Purpose.RATING).exclude(state=Assignment.State.RELEASED)
    return ratings.exclude(rater__in=session.participants.filter(excluded=True).values("rater"))


def items_at(session: AnnotationSession, positions: Collection[int]) -> dict[int, list[Item]]:
    """By position. A system without an output there has no part in its items."""
    size = protocol_of(session).outputs_per_item
    runs = list(session.runs.values_list("pk", flat=True))
    outputs = defaultdict(list)
    by_key: dict[str, Item] = {}
    items: dict[int, list[Item]] = {}
    for chunk in chunked(positions):
        predictions = Prediction.objects.filter(run__in=runs, position__in=chunk)
        for position, pk, run in predictions.values_list("position", "pk", "run"):
            outputs[position].append((pk, run))
        for position in chunk:
            groups = map(dict, combinations(sorted(outputs.pop(position, [])), size))
            items[position] = [Item(Assignment.item_of(group), position, group, session.overlap) for group in groups]
            by_key.update((item.key, item) for item in items[position])
        taken = counted_ratings(session).filter(position__in=chunk)
        for key, rater_id, slot in taken.values_list("item", "rater", "slot"):
            if key in by_key:
                by_key[key].raters.add(rater_id)
                by_key[key].slots.add(slot)
    return items


def queued_items(session: AnnotationSession, positions: Collection[int]) -> dict[int, list[Item]]:
    """The items of these examples, or of the whole documents that they are in, by the position that the queue has."""
    if not session.whole_documents:
        return items_at(session, positions)
    found = documents.holding(session, positions)
    items = items_at(session, documents.positions_of(found.values()))
    return {start: [item for position in document for item in items[position]] for start, document in found.items()}


def people_lacking(items: Collection[Item]) -> int:
    """How many more people an example needs, each of whom rates all that they can of it."""
    return max((item.lacking for item in items), default=0)
