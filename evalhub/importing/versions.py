"""The versions of a system on a set.

Outputs that a version already has make another only by going back, or with other notes: a later checkpoint may well
give the same outputs.
"""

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
    run = _holding(eval_set, outputs, digest, back_to) or stage.add_run(eval_set, outputs, digest)
    # `publish_run` saves it, so that a stored version changes only if the import succeeds.
    run.reference = outputs.reference or run.reference
    return run


def publish_run(run: Run, outputs: SystemOutputs, *, back_to: Run | None = None) -> ImportedRun:
    """Call it with the task locked."""
    system, report = run.system.name, without_lists(run.report)
    holding = run if run.version else _holding(run.eval_set, outputs, run.digest, back_to)
    newest = ((found := newest_run(run.eval_set, system)) and found.version) or 0
    if run.reference:
        mark_as_reference(holding or run, run.reference)
    elif found and found.reference and not holding:
        mark_if_reference(run, found.reference)
    if holding and holding.version:
        return ImportedRun(system, holding.version, newest, False, report, publishing.is_published(holding))
    run.version = newest + 1
    run.save(update_fields=["version"])
    publishing.admit(run)
    return ImportedRun(system, run.version, run.version, True, report, publishing.is_published(run))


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
