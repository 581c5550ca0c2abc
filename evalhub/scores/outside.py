"""How an outside score is kept as a `Score`. It has no revision, so no change of gold or metrics outdates it."""

import dataclasses
import hashlib
import json
import uuid
from collections.abc import Iterator
from typing import Any

import numpy as np
from django.db.models import QuerySet

from evalhub.benchmarks.caching import cached
from evalhub.benchmarks.models import EvalSet, ReplacedScore, Run, Score, Task
from evalhub.scores import matrices
from scoring import registry
from scoring.data import OutsideScore
from scoring.formats.names import name_key
from scoring.metric import Gold, Statistics
from scoring.outside.metrics.outside import Outside, outside_statistics, whole_score


def stored_in(eval_set: EvalSet) -> QuerySet[Score]:
    return Score.objects.filter(run__eval_set=eval_set, metric=Outside.name)


def stored_name(metric: Outside) -> str:
    """The prefix keeps it apart from computed scores, and what submitters report apart from the organisers'."""
    return f"{'reported' if metric.self_reported else 'outside'}:{metric.measure}"


def is_organisers_name(task: Task, name: str) -> bool:
    """Whether any set of the task has a score of this name that no submitter reported."""
    theirs = Score.objects.filter(run__eval_set__task=task, metric=Outside.name, options__self_reported=False)
    key = name_key(stored_name(Outside(measure=name)))
    return any(name_key(each) == key for each in theirs.values_list("name", flat=True).distinct())


def metric_of(score: Score | ReplacedScore) -> Outside:
    return Outside(**score.options)


def metric_columns(metric: Outside) -> dict[str, Any]:
    """The columns that all scores of one name share on a set."""
    return {
        "metric": metric.name,
        "options": dataclasses.asdict(metric),
        "origin": Score.Origin.PEOPLE if metric.by_people else Score.Origin.OUTSIDE,
        "signature": metric.signature(Gold([])),
    }


def value_columns(score: OutsideScore, examples: int) -> dict[str, Any]:
    """There is no interval among them, since documents may be added later and it would never be computed again."""
    statistics = outside_statistics(score, examples)
    return {
        "value": Outside().measures[0].score(statistics),
        "covered": int(statistics.covered.sum()),
        "is_whole": score.whole is not None,
        "digest": _digest(statistics),
        "note": score.origin,
        "matrix": matrices.pack(statistics),
        "stamp": uuid.uuid4(),
    }


def values_digest(score: OutsideScore, examples: int) -> str:
    return _digest(outside_statistics(score, examples))


def repeats_a_session(run: Run, name: str, digest: str) -> bool:
    """Whether a session gave the run these very values, as it has when a task's export is imported into it again."""
    rated = run.scores.filter(options__measure=name).exclude(metric=Outside.name)
    return any(_digest(matrices.load_statistics(score)) == digest for score in rated)


def repeats_a_metric(run: Run, name: str, digest: str) -> bool:
    """The same for a metric that is paid for, whose values an export holds as an outside score."""
    metric = registry.metrics().get(name)
    if not (metric and metric.sends_text):
        return False
    own = map(matrices.load_statistics, run.scores.filter(origin=Score.Origin.COMPUTED, name=name))
    # An outside score has only the value and its count.
    return any(_digest(Statistics(each.rows[:, :2], each.covered)) == digest for each in own)


def _digest(statistics: Statistics) -> str:
    arrays = (statistics.rows, *statistics.detail.values())
    return hashlib.sha256(b"".join(array.astype("<f8").tobytes() for array in arrays)).hexdigest()


def as_given(stored: ReplacedScore) -> OutsideScore:
    metric, statistics = metric_of(stored), matrices.unpack(bytes(stored.matrix))
    whole = whole_score(statistics)
    values = np.where(statistics.covered, statistics.rows[:, 0], np.array(None)).tolist() if whole is None else ()
    return OutsideScore(
        metric.measure, values, whole, metric.higher_is_better, metric.by_people, stored.note, stored.reasons
    )


def references_digest(eval_set: EvalSet) -> str:
    """It stays the same when documents, tags or media change. It is empty for a set that has no references."""

    def compute() -> str:
        digest, is_empty = hashlib.sha256(), True
        for item in _gold(eval_set):
            digest.update(json.dumps(item, sort_keys=True).encode())
            is_empty = False
        return "" if is_empty else digest.hexdigest()

    return cached(("references digest", eval_set.stamp), compute)


def _gold(eval_set: EvalSet) -> Iterator[object]:
    for position, texts in eval_set.examples.order_by("position").values_list("position", "references").iterator():
        yield from ((position, text) for text in sorted(map(str.strip, texts)) if text)
    yield from eval_set.relations.filter(current=True).values_list("position", "predicate", "arguments").iterator()


def is_for_earlier_references(score: Score, eval_set: EvalSet) -> bool:
    """People rate an output itself, and `-src` is WMT's mark for a metric that reads no reference."""
    if eval_set.revision == 1 or score.origin != Score.Origin.OUTSIDE or score.name.endswith("-src"):
        return False
    return score.references_digest not in ("", references_digest(eval_set))
