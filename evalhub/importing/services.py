"""Imports sets and runs. All of an import appears at once, or none of it, and it takes nothing away."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from django.db import transaction

from evalhub.accounts.models import User
from evalhub.accounts.roles import Right
from evalhub.benchmarks import access, history, media, submissions
from evalhub.benchmarks.loading import load_outputs
from evalhub.benchmarks.metric_checks import has_gold
from evalhub.benchmarks.models import EvalSet, ProvisionalTask, Run, Task
from evalhub.benchmarks.set_updates import Appender, appender_of
from evalhub.benchmarks.slugs import make_slug
from evalhub.importing import gold, outside_scores
from evalhub.importing.added_inputs import AddedInputs
from evalhub.importing.bulk import rows_worth
from evalhub.importing.checks import check_import, check_names, fitted, with_fed_metrics
from evalhub.importing.file_tags import import_tags
from evalhub.importing.logged_sets import fitted_to_task
from evalhub.importing.outcomes import ImportedRun, ImportedSet, without_lists
from evalhub.importing.outside_scores import Packed
from evalhub.importing.rating_files import DatasetWithRatings, Publish
from evalhub.importing.score_targets import find_targets, is_only_scores
from evalhub.importing.set_settings import add_metrics, import_settings
from evalhub.importing.staging import Stage
from evalhub.importing.stored_names import with_stored_system_names
from evalhub.importing.versions import newest_run, publish_runs, record_sending, stage_run
from evalhub.scores import scheduling
from scoring.data import Dataset, OutsideScore, SystemOutputs
from scoring.errors import InputError
from scoring.formats.reading import Reading

# Storing one outside score takes about as long as storing this many outputs.
_ROWS_PER_SCORE = 50


class _SetAppeared(Exception):
    """Another import published a set of the same name, or the same outputs, while this one was writing its own."""


def count_rows(datasets: Sequence[Dataset]) -> int:
    rated = sum(dataset.ratings.rows for dataset in datasets if isinstance(dataset, DatasetWithRatings))
    copied = sum(rows_worth(file) for dataset in datasets for file in media.files_of(dataset.examples))
    scores = sum(len(system.scores) for dataset in datasets for system in dataset.systems)
    return (
        rated
        + copied
        + scores * _ROWS_PER_SCORE
        + sum(len(dataset.examples) * (1 + len(dataset.systems)) for dataset in datasets)
    )


def import_datasets(
    *,
    task: Task,
    datasets: Sequence[Dataset],
    user: User | None,
    hide_references: bool = False,
    replace_references: bool = False,
    progress: Callable[[float], None] = lambda share: None,
) -> list[ImportedSet]:
    """Store `datasets` and queue their scoring. `user` is `None` on the command line, which may do anything.

    With `hide_references`, whatever the import brings is hidden from the moment it appears. Gold that contradicts a
    stored set's is refused without `replace_references`.
    """
    if user:
        access.require(user, task, Right.MANAGE)
    datasets = fitted_to_task(task, datasets)
    stored = check_import(task=task, datasets=datasets, replace_references=replace_references)
    if (appender := appender_of(task)) and any(stored):
        return [
            _append(appender, old, new, user, hide_references)
            if old
            else import_datasets(task=task, datasets=[new], user=user, hide_references=hide_references)[0]
            for old, new in zip(stored, datasets, strict=True)
        ]
    datasets = [fitted(new, old) for old, new in zip(stored, with_fed_metrics(datasets, stored), strict=True)]
    total = count_rows(datasets)
    scores = [_packed(dataset.systems) for dataset in datasets]
    try:
        with Stage(task, user, lambda rows: progress(rows / total)) as stage:
            sets = [old or stage.add_set(new, make_slug(new.name)) for old, new in zip(stored, datasets, strict=True)]
            runs = [
                [stage_run(stage, eval_set, outputs) for outputs in dataset.systems]
                for eval_set, dataset in zip(sets, datasets, strict=True)
            ]
            inputs = [old and stage.add_inputs(old, new) for old, new in zip(stored, datasets, strict=True)]
            rating_steps = [
                stage.add_ratings(dataset, eval_set, own) if isinstance(dataset, DatasetWithRatings) else None
                for eval_set, dataset, own in zip(sets, datasets, runs, strict=True)
            ]
            with transaction.atomic():
                _lock(task)
                # The role may have gone meanwhile, and someone may have taken a name.
                if user:
                    access.require(user, task, Right.MANAGE)
                check_names(None, task, [system for dataset in datasets for system in dataset.systems])
                staged = zip(sets, datasets, runs, scores, inputs, rating_steps, strict=True)
                publish = partial(_publish_set, hide_references=hide_references, replace_references=replace_references)
                return [publish(*each, user=user) for each in staged]
    except _SetAppeared:
        return import_datasets(
            task=task,
            datasets=datasets,
            user=user,
            hide_references=hide_references,
            replace_references=replace_references,
            progress=progress,
        )


def import_onto(*, eval_set: EvalSet, reading: Reading, user: User | None, owner: str = "") -> ImportedSet:
    """Store what `read_for_set` has made of outputs: versions of systems, their scores, or the batch of a log."""
    if reading.sets:
        return import_datasets(task=eval_set.task, datasets=reading.sets, user=user)[0]
    return import_runs(eval_set=eval_set, systems=reading.systems, scores=reading.scores, user=user, owner=owner)


def import_runs(
    *,
    eval_set: EvalSet,
    systems: Sequence[SystemOutputs] = (),
    scores: Mapping[str, Sequence[OutsideScore]] | None = None,
    user: User | None,
    owner: str = "",
    back_to: Run | None = None,
) -> ImportedSet:
    """Store versions of systems, and `scores` for the stored ones that are named `NAME` or `NAME@2`.

    A manager who adds to a submitter's system names its `owner`. Only going `back_to` a version repeats its outputs.
    """
    task = eval_set.task
    scored_runs, scored_systems = find_targets(eval_set, scores or {}, user)
    systems = with_stored_system_names(task, [*systems, *scored_systems])
    check_names(user, task, systems, owner)
    packed = _packed(systems)
    for_stored = [(run, outside_scores.pack(own, eval_set.size)) for run, own in scored_runs]
    submitter = user if submissions.rules_apply(user, eval_set) else None
    with Stage(task, user, lambda rows: None) as stage:
        runs = [stage_run(stage, eval_set, outputs, back_to=back_to) for outputs in systems]
        with transaction.atomic():
            _lock(task)
            check_names(user, task, systems, owner)  # Someone may have taken a name meanwhile.
            eval_set.refresh_from_db()
            if submitter:
                submissions.require_allowance(submitter, eval_set, sum(run.version is None for run in runs))
            published = publish_runs(eval_set, runs, systems, back_to=back_to)
            for sent, own in zip(published, systems, strict=True):
                if not (sent.created or is_only_scores(own)):
                    record_sending(eval_set, sent)
            changes = outside_scores.publish_scores(
                eval_set, [*_scored(eval_set, published, packed), *for_stored], user
            )
            if back_to and (newest := newest_run(eval_set, back_to.system.name)):
                outside_scores.copy_scores(back_to, newest)
            scheduling.start_scoring(eval_set=eval_set)
    warnings = [warning for system in systems for warning in system.warnings]
    if access.hides_gold(user, eval_set):
        # A reader's counts and warnings may come from comparing the file with the hidden gold.
        published, warnings = [replace(run, report={}) for run in published], []
    return ImportedSet(task.slug, eval_set.slug, eval_set.size, changes=changes, runs=published, warnings=warnings)


def restore_version(*, eval_set: EvalSet, system: str, version: int, user: User) -> ImportedRun:
    """Store the outputs of an earlier version as the newest one. It counts as an upload."""
    if appender_of(eval_set.task):
        raise InputError("A log only grows, so it cannot go back to an earlier version.")
    named = eval_set.runs.live().filter(access.seen_systems(user), system__name=system, version=version)
    if (run := named.first()) is None:
        raise InputError(f"This set has no version {version} of a system named {system!r}.")
    outputs = SystemOutputs(system, load_outputs(run), run.report, reference=run.reference, notes=run.notes)
    if access.hides_gold(user, eval_set):
        submissions.require_whole([outputs])
    owner = run.system.owner.username if run.system.owner else ""
    return import_runs(eval_set=eval_set, systems=[outputs], user=user, owner=owner, back_to=run).runs[0]


@transaction.atomic
def _append(
    appender: Appender, eval_set: EvalSet, batch: Dataset, user: User | None, hide_references: bool
) -> ImportedSet:
    task = eval_set.task
    if any(system.scores for system in batch.systems):
        raise InputError(outside_scores.NOT_FOR_LOGS)
    _lock(task)
    eval_set = task.sets.select_for_update().get(pk=eval_set.pk)
    size, revision, names = eval_set.size, eval_set.revision, [system.name for system in batch.systems]
    earlier = {name: newest_run(eval_set, name) for name in names}
    merged = appender.append(eval_set, batch, user)
    add_metrics(eval_set, batch.metrics)
    newest = {name: run for name in names if (run := newest_run(eval_set, name))}
    runs = [
        ImportedRun(name, run.version or 0, run.version or 0, created=run != earlier[name])
        for name, run in newest.items()
    ]
    changes = []
    if eval_set.revision > revision:
        changes.append(f"{eval_set.size - size:,} more examples, {eval_set.size:,} in all")
        history.record(task, history.Subject.GOLD, f"Added to {eval_set.name}: {changes[0]}", by=user)
    if hide_references:
        changes += _hide(eval_set, user)
    told = (changes, runs, batch.warnings + merged.warnings, merged.report)
    return ImportedSet(task.slug, eval_set.slug, eval_set.size, False, *told)


def _packed(systems: Sequence[SystemOutputs]) -> list[list[Packed]]:
    return [
        outside_scores.pack(system.scores, len(system.outputs), beside_outputs=not is_only_scores(system))
        for system in systems
    ]


def _scored(
    eval_set: EvalSet, published: Sequence[ImportedRun], scores: Sequence[list[Packed]]
) -> Iterable[tuple[Run, list[Packed]]]:
    """Scores go to the version that holds their outputs, which may be an earlier one."""
    runs = eval_set.runs.select_related("system").defer("report")
    pairs = zip(published, scores, strict=True)
    return [(runs.get(system__name=run.system, version=run.version), own) for run, own in pairs if own]


def _lock(task: Task) -> None:
    """Imports into one task publish one at a time. SQLite has only one writer anyway."""
    Task.objects.select_for_update().get(pk=task.pk)


def _hide(eval_set: EvalSet, user: User | None) -> list[str]:
    changed = submissions.set_hidden(eval_set=eval_set, hidden=True, user=user)
    return ["its references are hidden"] if changed else []


def _publish_set(
    eval_set: EvalSet,
    dataset: Dataset,
    runs: Sequence[Run],
    scores: Sequence[list[Packed]],
    inputs: AddedInputs | None,
    publish_ratings: Publish | None,
    *,
    user: User | None,
    hide_references: bool,
    replace_references: bool,
) -> ImportedSet:
    task = eval_set.task
    eval_set = task.sets.select_for_update().get(pk=eval_set.pk)
    created, changes = not eval_set.ready, []
    had_gold = has_gold(eval_set)
    if created and task.sets.filter(ready=True, slug=eval_set.slug).exists():
        raise _SetAppeared
    if created:
        ProvisionalTask.objects.filter(task=task).delete()
        history.record(task, history.Subject.GOLD, f"Imported {eval_set.name}: {eval_set.size:,} examples", by=user)
        if eval_set.hidden_references:
            history.record(task, history.Subject.ACCESS, f"Hid the references of {eval_set.name}", by=user)
    else:
        changes += inputs.publish(eval_set, user) if inputs else []
        changes += gold.import_gold(eval_set, dataset, user, replace_references=replace_references)
        if import_tags(eval_set, dataset.examples):
            changes.append("the tags have changed")
    if hide_references:
        changes += _hide(eval_set, user)
    eval_set.ready = True
    eval_set.description = eval_set.description or dataset.description
    eval_set.save()
    published = publish_runs(eval_set, runs, dataset.systems)
    changes += outside_scores.publish_scores(eval_set, _scored(eval_set, published, scores), user)
    if publish_ratings and not all(run.version for run in runs):
        raise _SetAppeared
    if publish_ratings:
        changes += publish_ratings()
    new_settings, warnings = import_settings(eval_set, dataset, is_first_gold=has_gold(eval_set) and not had_gold)
    if not created:
        changes += new_settings
    if 0 < len(dataset.reference_names) < len(eval_set.reference_names):
        warnings.append(
            f"{eval_set.slug}: systems are scored against all stored references "
            f"({', '.join(eval_set.reference_names)}). A manager can remove one under Settings."
        )
    told = (changes, published, dataset.warnings + warnings, without_lists(dataset.report))
    return ImportedSet(task.slug, eval_set.slug, eval_set.size, created, *told)
