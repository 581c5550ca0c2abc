"""Files sent over HTTP. The request reads them; it stores small ones itself and leaves large ones to a worker."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from functools import partial
from typing import Any

from django.conf import settings
from django.core.files import File
from django.utils.functional import cached_property

from evalhub.accounts.models import User
from evalhub.accounts.roles import Right
from evalhub.benchmarks import access
from evalhub.benchmarks.models import EvalSet, Job, Task
from evalhub.home import is_disk_full
from evalhub.importing import job_files, parsed_copies, services, upload_files
from evalhub.importing.checks import check_import
from evalhub.importing.debris import clear_debris
from evalhub.importing.outcomes import ImportedSet
from evalhub.importing.rating_files import for_storing, sets_with_ratings
from evalhub.importing.reading import read_for_set
from evalhub.importing.target_tasks import sets_by_task
from evalhub.importing.upload_files import UploadedFile
from evalhub.jobs import queue
from scoring.data import Dataset
from scoring.errors import InputError
from scoring.formats.inputs import ReadOptions
from scoring.formats.reading import Handed, Reading, finished, parse, parse_key


def read_options(values: Mapping[str, Any]) -> ReadOptions:
    """From the fields of a form, a request or a job, which have the options' own names."""
    given: dict[str, Any] = {
        field.name: tuple(value) if isinstance(value, list) else value
        for field in fields(ReadOptions)
        if (value := values.get(field.name))
    }
    return ReadOptions(**given)


@dataclass(frozen=True)
class Upload:
    files: Sequence[UploadedFile]
    options: ReadOptions
    set_name: str = ""
    hide_references: bool = False
    replace_references: bool = False
    # The stored name of what the files were parsed as before, with these options or with others.
    parsed: str = ""
    # The stored task that it goes to. Ratings may join its sets.
    task: Task | None = None
    # What the sender says of files of scores that do not say it themselves.
    score_name: str = ""
    score_system: str = ""

    def read(self) -> list[Dataset]:
        if self._rated_sets:
            return self._rated_sets
        named_in = self.task if self.set_name else None
        return [for_storing(each, self.options, named_in) for each in finished(self._sets, self.options, self.set_name)]

    @cached_property
    def copy(self) -> str:
        """The stored name of what the files are parsed as. Hold `import_lock.at_work` until a row names it."""
        if self._rated_sets:
            return ""
        return self.parsed if self._copied_sets else parsed_copies.keep(self._sets, self._key)

    @cached_property
    def _rated_sets(self) -> list[Dataset]:
        """They depend on what is stored, so no copy is kept of them."""
        return sets_with_ratings(self.task, self._handed, self.options)

    @cached_property
    def _sets(self) -> list[Dataset]:
        return self._copied_sets or parse(self._handed, self.options).sets

    @cached_property
    def _copied_sets(self) -> list[Dataset] | None:
        files = [file.as_input() for file in self.files]
        return parsed_copies.load(self.parsed, self._key, files) if self.parsed else None

    @property
    def _handed(self) -> Handed:
        handed = upload_files.handed(self.files, self.set_name)
        return replace(handed, score_name=self.score_name, score_system=self.score_system)

    @property
    def _key(self) -> str:
        files = [(file.role, file.path) for file in self.files]
        return queue.make_key(files, self.score_name, self.score_system, parse_key(self._handed, self.options))


def submit(*, task: Task, upload: Upload, datasets: Sequence[Dataset], user: User) -> list[ImportedSet] | Job:
    """Import `datasets`, which were read from `upload`: now, or by the returned job."""
    access.require(user, task, Right.MANAGE)
    title = f"Import {', '.join(dataset.name for dataset in datasets)}"
    earlier_tries = task.jobs.filter(action="import", title=title, created_by=user)
    if services.count_rows(datasets) <= settings.MAX_ROWS_STORED_IN_REQUEST:
        imported = services.import_datasets(
            task=task,
            datasets=datasets,
            user=user,
            hide_references=upload.hide_references,
            replace_references=upload.replace_references,
        )
        queue.forget_failed(earlier_tries)
        return imported
    check_import(task=task, datasets=datasets, replace_references=upload.replace_references)
    with upload_files.kept(upload.files) as files:
        params = {
            "files": files,
            "parsed": upload.copy,
            "options": asdict(upload.options),
            "set": upload.set_name,
            "hide_references": upload.hide_references,
            "replace_references": upload.replace_references,
            "scores": {"score_name": upload.score_name, "score_system": upload.score_system},
        }
        queue.forget_failed(earlier_tries)
        key = queue.make_key(params, task.pk)
        return queue.enqueue(action="import", title=title, key=key, params=params, task=task, created_by=user)


def submit_to_new_tasks(
    *, name: str, public: bool, upload: Upload, datasets: Sequence[Dataset], user: User
) -> dict[Task, list[ImportedSet] | Job]:
    """One task called `name`, or one for each kind where the upload is a tree that mixes kinds."""
    with sets_by_task(
        name=name, datasets=datasets, user=user, public=public, replace_references=upload.replace_references
    ) as by_task:
        return {task: submit(task=task, upload=upload, datasets=own, user=user) for task, own in by_task.items()}


def read_run(*, eval_set: EvalSet, file: File, system: str, options: ReadOptions, user: User) -> Reading:
    """One system's outputs, named after their file unless `system` names them."""
    outputs = UploadedFile("pred", file.name or "", file).as_input()
    return read_for_set(eval_set, Handed(predictions=[outputs], system=system), options, user)


def _import(lease: queue.Lease) -> None:
    clear_debris()  # An earlier attempt may have died.
    try:
        imported = _store(lease)
    except OSError as error:
        if not is_disk_full(error):
            raise
        job_files.delete_own(lease.job)
        raise InputError("The disk is full. Make room, and upload the files again.") from error
    if lease.end(Job.State.DONE, progress=1, result=[one.to_json() for one in imported]):
        job_files.delete_own(lease.job)


def _store(lease: queue.Lease) -> list[ImportedSet]:
    job, params = lease.job, lease.job.params
    # A job from 0.1.0 has no copy, and has `kind` and `reference` beside its options.
    options, parsed = read_options(params["options"] | params), params.get("parsed", "")
    # Media are still read from the files while they are stored.
    with upload_files.opened(params["files"]) as files:
        datasets = Upload(
            files, options, params["set"], parsed=parsed, task=job.task, **params.get("scores", {})
        ).read()
        return services.import_datasets(
            task=job.task,
            datasets=[dataset for dataset in datasets if dataset.kind == job.task.kind],
            user=job.created_by,
            hide_references=params["hide_references"],
            replace_references=params.get("replace_references", False),
            progress=partial(setattr, lease, "progress"),
        )


JOB_HANDLERS = [queue.JobHandler("import", _import, can_be_retried=False)]
