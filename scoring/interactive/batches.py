"""Joins a further batch of events to the segments that a log already has."""

from dataclasses import replace

from scoring.data import Dataset
from scoring.interactive.segments import event_report, segments_of, to_dataset


def merge_batch(stored: Dataset, batch: Dataset) -> Dataset:
    """Return the examples of `stored` with the events of `batch` added, followed by the new examples.

    `stored` holds only the segments that `batch` names again.
    """
    segments, more = {each.key: each for each in segments_of(stored)}, segments_of(batch)
    sent, known = sum(segment.size for segment in more), 0
    for segment in more:
        if (kept := segments.setdefault(segment.key, segment)) is not segment:
            known += kept.absorb(segment)
    merged = to_dataset(stored.name, list(segments.values()), with_source=bool(stored.source_names))
    warnings = []
    if batch.source_names and not stored.source_names:
        warnings.append("The set was begun without sources, so it keeps none.")
    return replace(merged, report=event_report(sent - known, known), warnings=warnings)
