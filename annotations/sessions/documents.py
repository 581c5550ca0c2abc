"""Which whole documents a session rates. A document is named by its `start`, the position of its first segment."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from annotations.models import AnnotationSession, Segment
from evalhub.benchmarks.models import EvalSet
from scoring.errors import InputError
from scoring.execution.chunks import chunked
from scoring.formats.documents import CANARY
from scoring.metric import Mask

# A page shows them all at once.
MAX_SEGMENTS = 500

# The rising positions of its segments.
Document = list[int]


@dataclass(frozen=True)
class WholeDocuments:
    """What a lead asks for: so many documents or all, and so many segments of each or all."""

    sample: int | None = None
    first_segments: int | None = None


def to_choose_from(eval_set: EvalSet, in_slice: Mask, ratable: Mask, first_segments: int | None) -> list[Document]:
    """Those with an example in the slice and an output to rate. An example that is in no document is one by itself."""
    by_name: dict[str | int, Document] = defaultdict(list)
    examples = eval_set.examples.filter(position__lt=eval_set.size).order_by("position")
    for position, name in examples.values_list("position", "document").iterator():
        if name.lower() != CANARY:
            by_name[name or position].append(position)
    shortened = (document[:first_segments] for document in by_name.values() if in_slice[document].any())
    return [document for document in shortened if ratable[document].any()]


def draw(
    among: Sequence[Document],
    *,
    seed: int | None,
    documents: int | None = None,
    examples: int | None = None,
    taken: Collection[int] = (),
) -> list[Document]:
    """So many `documents`, or as many as hold so many `examples`, or else all. None has a position that is `taken`.

    With one seed, drawing some and then more gives what drawing them at once does.
    """
    # The legacy generator is the one whose stream NumPy promises never to change.
    shuffled = (among[index] for index in np.random.RandomState(seed).permutation(len(among)))
    had = set(taken)
    drawn = [document for document in shuffled if had.isdisjoint(document)][:documents]
    if examples is not None:
        drawn = drawn[: np.searchsorted(np.cumsum([len(document) for document in drawn]), examples) + 1]
    if (longest := max(map(len, drawn), default=0)) > MAX_SEGMENTS:
        raise InputError(
            f"A document has {longest:,} segments, and a page shows at most {MAX_SEGMENTS}. "
            "Rate only the first segments of each."
        )
    return sorted(drawn)


def positions_of(documents: Iterable[Document]) -> list[int]:
    return sorted(position for document in documents for position in document)


def mask_of(documents: Iterable[Document], size: int) -> Mask:
    mask = np.zeros(size, dtype=bool)
    mask[positions_of(documents)] = True
    return mask


def store(session: AnnotationSession, documents: Iterable[Document]) -> None:
    segments = (Segment(session=session, position=at, start=document[0]) for document in documents for at in document)
    Segment.objects.bulk_create(segments, batch_size=2000)


def count(session: AnnotationSession) -> int:
    return session.segments.values("start").distinct().count()


def holding(session: AnnotationSession, positions: Collection[int]) -> dict[int, Document]:
    """By start, the session's documents that these examples are in."""
    starts: set[int] = set()
    for chunk in chunked(positions):
        starts.update(session.segments.filter(position__in=chunk).values_list("start", flat=True))
    found = defaultdict(list)
    for chunk in chunked(sorted(starts)):
        for start, position in sorted(session.segments.filter(start__in=chunk).values_list("start", "position")):
            found[start].append(position)
    return dict(found)


def around(session: AnnotationSession, position: int) -> Document:
    (document,) = holding(session, [position]).values()
    return document
