"""Runs an installed baseline on a stored set, and stores its outputs as a system of the same name."""

from collections.abc import Callable, Mapping
from typing import Any

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db.models import QuerySet

from evalhub.accounts.models import User
from evalhub.accounts.roles import Right
from evalhub.benchmarks import access, ownership
from evalhub.benchmarks.loading import load_examples
from evalhub.benchmarks.models import EvalSet, Job
from evalhub.importing import import_lock, job_files
from evalhub.importing.outcomes import ImportedSet
from evalhub.importing.service_cache import SetCache
from evalhub.importing.services import import_runs
from evalhub.jobs import queue
from scoring.baselines import Baseline, Context, baselines, get_baseline, with_options
from scoring.errors import Unavailable
from scoring.formats.files import InputFile

Options = Mapping[str, str | InputFile]


def _context(eval_set: EvalSet) -> Context:
    return Context(eval_set.source_lang, eval_set.lang, bool(eval_set.source_names), SetCache(eval_set))


def baselines_for(eval_set: EvalSet) -> list[Baseline]:
    return list(baselines(eval_set.task.kind, _context(eval_set)).values())


def sent_options(fields: Mapping[str, Any], prefix: str = "") -> dict[str, str | InputFile]:
    """The filled fields of a request whose names start with `prefix`, uploads included."""
    return {
        name.removeprefix(prefix): InputFile.from_stream(value.name, value.size, value)
        if isinstance(value, UploadedFile) and value.name and value.size is not None
        else str(value)
        for name, value in fields.items()
        if name.startswith(prefix) and value
    }


def _require_organiser(user: User | None, eval_set: EvalSet, baseline: Baseline) -> None:
    """A baseline never becomes someone's own system, even if their role changes while its job waits."""
    if user:
        access.require(user, eval_set.task, Right.MANAGE)
    ownership.require_names(None, eval_set.task, [baseline.system])


def start_baseline(*, eval_set: EvalSet, name: str, user: User, options: Options | None = None) -> Job:
    access.require(user, eval_set.task, Right.MANAGE)
    baseline = with_options(get_baseline(name, eval_set.task.kind, _context(eval_set)), options or {}, local=False)
    if message := baseline.missing():
        raise Unavailable(message)
    _require_organiser(user, eval_set, baseline)
    values = dict(baseline.context.values)
    queue.forget_failed(_jobs_of(eval_set, name))
    with import_lock.at_work():
        files = {
            option: [file.name, job_files.keep(ContentFile(file.content()))]
            for option, file in baseline.context.files.items()
        }
        return queue.enqueue(
            action="baseline",
            title=f"Run {baseline.label} on {eval_set.name}",
            key=queue.make_key("baseline", eval_set.pk, name, values, files),
            params={"baseline": name, "values": values, "files": files},
            task=eval_set.task,
            eval_set=eval_set,
            created_by=user,
        )


def _jobs_of(eval_set: EvalSet, name: str) -> QuerySet[Job]:
    return eval_set.jobs.filter(action="baseline", params__baseline=name)


def run_baseline(
    *,
    eval_set: EvalSet,
    name: str,
    user: User | None,
    progress: Callable[[int, int], object],
    options: Options | None = None,
) -> ImportedSet:
    baseline = get_baseline(name, eval_set.task.kind, _context(eval_set))
    baseline = with_options(baseline, options or {}, local=user is None)
    _require_organiser(user, eval_set, baseline)  # Before the work, which may be long or paid for.
    outputs = baseline.run(list(load_examples(eval_set).values()), progress)
    _require_organiser(user, eval_set, baseline)
    imported = import_runs(eval_set=eval_set, systems=[outputs], user=user)
    queue.forget_failed(_jobs_of(eval_set, name))
    return imported


def _baseline(lease: queue.Lease) -> None:
    options, files = dict(lease.job.params["values"]), lease.job.params["files"]
    for option, (file_name, stored) in files.items():
        with default_storage.open(stored) as file:
            options[option] = InputFile.from_bytes(file_name, file.read())
    imported = run_baseline(
        options=options,
        eval_set=EvalSet.objects.get(jobs=lease.job),
        name=lease.job.params["baseline"],
        user=lease.job.created_by,
        progress=lambda done, total: setattr(lease, "progress", done / total),
    )
    # The files of a failed job stay, so that it can be tried again.
    if lease.end(Job.State.DONE, progress=1, result=[imported.to_json()]):
        job_files.delete_own(lease.job)


JOB_HANDLERS = [queue.JobHandler("baseline", _baseline)]
