"""What a manager does to stored outside scores: correcting a direction, removing, and bringing earlier values back."""

from collections.abc import Sequence
from dataclasses import replace

from django.db import transaction
from django.db.models import QuerySet

from evalhub.accounts.models import User
from evalhub.accounts.roles import Right
from evalhub.benchmarks import access
from evalhub.benchmarks.models import Change, EvalSet, Run, Score, Task
from evalhub.importing.outside_scores import create_scores, in_words, pack, record, repeats, retire
from evalhub.scores import outside
from scoring.errors import InputError
from scoring.formats.names import name_key


@transaction.atomic
def set_direction(*, eval_set: EvalSet, stored_name: str, higher_is_better: bool, user: User) -> list[str]:
    """For all versions of all systems. Returns what changed, in words."""
    scores = _locked(eval_set, user).filter(name=stored_name)
    known = outside.metric_of(_existing(scores)[0])
    if known.higher_is_better == higher_is_better:
        return []
    metric = replace(known, higher_is_better=higher_is_better)
    scores.update(**outside.metric_columns(metric))
    text = f"{metric.measure} is now better when {metric.direction}"
    record(eval_set, text, user)
    return [text]


@transaction.atomic
def remove_score(*, eval_set: EvalSet, stored_name: str, user: User, run: Run | None = None) -> list[str]:
    """From one version of a system, or else from all. The history keeps the values."""
    scores = _locked(eval_set, user).filter(name=stored_name)
    removed = _existing(scores.filter(run=run) if run else scores)
    text = f"removed {in_words(removed)}"
    retire(eval_set, removed, text, user)
    return [text]


def restorable(eval_set: EvalSet) -> QuerySet[Change]:
    """The changes that replaced or removed scores of the set, newest first."""
    return eval_set.task.changes.filter(replaced_scores__run__eval_set=eval_set).distinct().order_by("-pk")


@transaction.atomic
def restore_scores(*, eval_set: EvalSet, change: Change, user: User) -> list[str]:
    """Bring back the values that `change` replaced or removed. Those that they replace are kept in turn."""
    stored = {(score.run_id, name_key(score.name)): score for score in _locked(eval_set, user)}
    metrics = {name: outside.metric_of(score) for (_, name), score in stored.items()}
    restored, replaced, their_reasons = [], [], []
    for earlier in change.replaced_scores.filter(run__eval_set=eval_set).select_related("run__system").defer(None):
        key = name_key(outside.stored_name(outside.metric_of(earlier)))
        # A name that is still in use keeps its present spelling and direction.
        metric = metrics.get(key) or outside.metric_of(earlier)
        (packed,) = pack([outside.as_given(earlier)], eval_set.size)
        columns = outside.metric_columns(metric) | packed.columns
        if present := stored.get((earlier.run_id, key)):
            if repeats(present, packed):
                continue
            replaced.append(present)
        columns.update(name=outside.stored_name(metric), references_digest=earlier.references_digest)
        restored.append(Score(run=earlier.run, created_by=user, **columns))
        their_reasons.append(packed.reasons)
    if not restored:
        return []
    text = f"restored {in_words(restored)} as before the change of {change.created_at:%Y-%m-%d %H:%M} UTC"
    retire(eval_set, replaced, text, user)
    create_scores(restored, their_reasons)
    return [text]


def _locked(eval_set: EvalSet, user: User) -> QuerySet[Score]:
    """The set's outside scores, while no import can change them."""
    access.require(user, eval_set.task, Right.MANAGE)
    Task.objects.select_for_update().get(pk=eval_set.task_id)
    return outside.stored_in(eval_set).select_related("run__system").defer("run__report")


def _existing(scores: QuerySet[Score]) -> Sequence[Score]:
    if not (found := list(scores)):
        raise InputError("There is no such outside score. It may have been removed already.")
    return found
