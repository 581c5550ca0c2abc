"""The versions of a system on a set.

Outputs that a version already has make another only by going back, or with other notes: a later checkpoint may well
give the same outputs.
"""

from collections.abc import Sequence

from evalhub.benchmarks import publishing
from evalhub.benchmarks.models import EvalSet, Run
from evalhub.importing.digests import outputs_digest
from evalhub.importing.outcomes import ImportedRun, without_lists
from evalhub.importing.reference_runs import mark_as_reference, mark_if_reference
from evalhub.importing.score_targets import differ_in_scores_alone, is_only_scores, version_for_scores
from evalhub.importing.staging import Stage
from scoring.data import SystemOutputs
from scoring.formats.run_notes import are_same_notes


def newest_run(eval_set: EvalSet, system: str, **matching: object) -> Run | None:
    return eval_set.runs.live().filter(system__name=system, **matching).order_by("version").last()


def stage_run(stage: Stage, eval_set: EvalSet, outputs: SystemOutputs, *, back_to: Run | None = None) -> Run:
    """The stored version with these outputs, or else a staged run."""
    digest = outputs_digest(outputs.outputs)
    stored = _holding(eval_set, outputs, digest, back_to) if eval_set.ready else None
    run = stored or stage.add_run(eval_set, outputs, digest)
    # `publish_runs` saves it, so that a stored version changes only if the import succeeds.
    run.reference = outputs.reference or run.reference
    return run


def publish_runs(
    eval_set: EvalSet, runs: Sequence[Run], systems: Sequence[SystemOutputs], *, back_to: Run | None = None
) -> list[ImportedRun]:
    """Call it with the task locked."""
    known = set(eval_set.runs.live().values_list("system", flat=True))
    numbered, found = [], []
    for run, outputs in zip(runs, systems, strict=True):
        is_known = run.system_id in known
        known.add(run.system_id)
        newest = newest_run(eval_set, run.system.name) if is_known else None
        holding = run if run.version else _holding(run.eval_set, outputs, run.digest, back_to) if is_known else None
        if run.reference:
            mark_as_reference(holding or run, run.reference)
        elif newest and newest.reference and not holding:
            mark_if_reference(run, newest.reference)
        version = (newest and newest.version) or 0
        if not holding:
            run.version = version = version + 1
            run.save(update_fields=["version"])
            numbered.append(run)
        found.append((run, holding or run, version, not holding))
    publishing.admit(eval_set, numbered)
    published = publishing.published_runs(eval_set)
    return [
        ImportedRun(run.system.name, own.version or 0, last, is_new, without_lists(run.report), own.pk in published)
        for run, own, last, is_new in found
    ]


def record_sending(eval_set: EvalSet, sent: ImportedRun) -> None:
    """Remember which version a system's sender means now. Importing a whole set again says nothing about that."""
    newest = eval_set.runs.filter(system__name=sent.system, version=sent.newest)
    newest.update(resent_version=sent.version if sent.repetition else None)


def _holding(eval_set: EvalSet, outputs: SystemOutputs, digest: str, back_to: Run | None) -> Run | None:
    if is_only_scores(outputs):
        return version_for_scores(eval_set, outputs, digest)
    equal = eval_set.runs.live().filter(system__name=outputs.name, digest=digest).order_by("-version")
    if outputs.notes or back_to:
        noted = [pk for pk, notes in equal.values_list("pk", "notes") if are_same_notes(notes, outputs.notes)]
        equal = equal.filter(pk__in=noted[:1])
    run = equal.first()
    if back_to is None or run is None:
        return run
    return run if run == newest_run(eval_set, outputs.name) and not differ_in_scores_alone(run, back_to) else None
