"""Exports a slice as an event log, which can be imported again."""

from collections.abc import Iterator

import numpy as np

from evalhub.analysis.selection import Selection
from evalhub.benchmarks.loading import load_examples
from evalhub.presentation.exports import Format, jsonl_lines
from scoring.execution.chunks import chunked
from scoring.interactive.segments import Segment

_CHUNK = 200


def _event_rows(selection: Selection) -> Iterator[dict[str, str]]:
    for chunk in chunked(np.flatnonzero(selection.mask).tolist(), _CHUNK):
        outputs = {
            run.system.name: {each.position: each.to_output() for each in run.predictions.filter(position__in=chunk)}
            for run in selection.results.runs.values()
        }
        for position, example in load_examples(selection.eval_set, chunk).items():
            yield from Segment.from_example(example, {name: own.get(position) for name, own in outputs.items()}).rows()


EVENT_LOG = Format[Selection]("jsonl", "JSONL", "jsonl", lambda selection: jsonl_lines(_event_rows(selection)))
