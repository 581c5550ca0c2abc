"""Slices of an event log, by dates, memory, languages and backend."""

from evalhub.analysis.selection import Filter, Selection
from evalhub.benchmarks.caching import cached
from evalhub.benchmarks.models import EvalSet
from scoring.errors import InputError
from scoring.interactive import report
from scoring.interactive.segments import KIND
from scoring.metric import Mask

LABELS = {
    "start_date": "From",
    "end_date": "Until",
    "memory_id": "Memory",
    "src_lang": "Source language",
    "tgt_lang": "Target language",
    "backend": "Backend",
}


def load_index(eval_set: EvalSet) -> report.Index:
    if eval_set.task.kind != KIND:
        raise InputError("This set is no event log, so it has no dates, memories or variants.")
    examples = eval_set.examples.filter(position__lt=eval_set.size).order_by("position")
    return cached(("segments", eval_set.stamp), lambda: report.Index(examples.values_list("facts", flat=True)))


def _filter(name: str) -> Filter:
    def mask(selection: Selection, value: str) -> Mask:
        return load_index(selection.eval_set).mask(name, value)

    return Filter(name, mask, lambda value: f"{LABELS[name]}: {value}", f"Event logs: {report.FILTERS[name]}")


FILTERS = [_filter(name) for name in report.FILTERS]
