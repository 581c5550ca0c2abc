"""The classes that people gave to errors: the dashboard's counts, and the filter that opens them."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from annotations.taxonomies.queries import standing_taxonomy
from annotations.taxonomies.tree import TaxonomyTree
from evalhub.accounts.roles import Right
from evalhub.analysis.selection import Filter, Selection
from evalhub.benchmarks import access
from evalhub.benchmarks.caching import cached
from evalhub.benchmarks.loading import load_examples
from evalhub.benchmarks.models import EvalSet, Run
from evalhub.kinds.oie.dashboard.error_counts import ErrorCounts
from evalhub.kinds.oie.dashboard.scores import totals_of
from evalhub.kinds.oie.filters import ErrorChoice
from evalhub.kinds.oie.labels import tuple_labels
from evalhub.kinds.oie.matcher import MAX_PAIRS, LimitedMatcher
from evalhub.kinds.oie.strategies import chosen_strategy
from scoring.metric import Mask


class Error(NamedTuple):
    """`name` is a false tuple's index, or a missed relation's key."""

    position: int
    side: str
    name: int | str


def _errors_at(eval_set: EvalSet, run: Run, strategy: str, positions: Collection[int]) -> set[Error]:
    def judge_all() -> set[Error]:
        examples, matcher, errors = load_examples(eval_set, positions), LimitedMatcher(strategy, 10 * MAX_PAIRS), set()
        for prediction in run.predictions.filter(position__in=positions):
            at = prediction.position
            if alignment := matcher.align(examples[at], prediction.to_output()):
                errors |= {Error(at, "false", view.index) for view in alignment.system if view.outcome == "false"}
                errors |= {
                    Error(at, "missed", view.relation.key) for view in alignment.gold if view.outcome == "missed"
                }
        return errors

    return cached(("errors", eval_set.stamp, run.pk, strategy, frozenset(positions)), judge_all)


def _labelled(selection: Selection, run: Run) -> tuple[set[tuple[Error, str]], set[Error]]:
    """Each error with each of its classes, once however many labels say so; and what is labelled but no error."""
    taxonomy = standing_taxonomy(selection.eval_set)
    labels = tuple_labels(selection, [run]).filter(class_links__error_class__taxonomy=taxonomy)
    rows = labels.values_list("prediction__position", "tuple_index", "relation_key", "class_links__error_class__slug")
    marks = {
        (
            Error(position, "false", index)
            if key is None and index is not None
            else Error(position, "missed", str(key)),
            slug,
        )
        for position, index, key, slug in rows
    }
    targets = {target for target, _ in marks}
    errors = _errors_at(selection.eval_set, run, chosen_strategy(selection), {each.position for each in targets})
    return {mark for mark in marks if mark[0] in errors}, targets - errors


def tally(selection: Selection) -> ErrorCounts:
    tree = TaxonomyTree(standing_taxonomy(selection.eval_set))
    errors, labelled, total, others = {}, 0, 0, 0
    for system, totals in totals_of(selection, chosen_strategy(selection)).items():
        marks, no_errors = _labelled(selection, selection.results.runs[system])
        marks = {mark for mark in marks if selection.mask[mark[0].position]}
        errors[system] = Counter((error.side, slug) for error, slug in marks)
        labelled += len({error for error, _ in marks})
        total += int(totals[1] + totals[2])
        others += sum(bool(selection.mask[target.position]) for target in no_errors)
    note = f"People have given a class to {labelled:,} of {total:,} errors. Only those count here, and no suggestion."
    if others:
        note += f" Left out: {others:,} labelled, but not marked as an error under this strategy and gold."
    return ErrorCounts({slug: tree.path(slug) for slug in tree.classes}, errors, note)


def _mask(selection: Selection, value: str) -> Mask:
    access.require(selection.user, selection.eval_set.task, Right.LABEL)
    wanted, mask = ErrorChoice.parse(value), np.zeros(selection.eval_set.size, dtype=bool)
    chosen_strategy(selection)
    TaxonomyTree(standing_taxonomy(selection.eval_set)).get_classes([wanted.error_class])
    for run in selection.runs.named_or_all(wanted.system):
        for error, slug in _labelled(selection, run)[0]:
            mask[error.position] |= slug == wanted.error_class and error.side in wanted.sides
    return mask


FILTER = Filter(
    "confirmed",
    _mask,
    lambda value: f"Confirmed: {ErrorChoice.parse(value)}",
    "Open IE: as `suggested`, for the classes that people gave. For members of the task.",
)
