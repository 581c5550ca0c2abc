"""Writes new sets and runs where nobody sees them yet, and removes them if they are never published."""

from collections.abc import Callable, Sequence

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet

from evalhub.accounts.models import User
from evalhub.benchmarks import ownership
from evalhub.benchmarks.media import discard_media, store_media
from evalhub.benchmarks.models import EvalSet, Example, GoldRelation, Prediction, Run, System, Task
from evalhub.benchmarks.search_text import fold, fold_all
from evalhub.importing import disk_space, import_lock
from evalhub.importing.added_inputs import AddedInputs
from evalhub.importing.bulk import CHUNK_ROWS, BulkWriter, rows_worth
from evalhub.importing.digests import gold_digest
from evalhub.importing.file_tags import import_tags
from evalhub.importing.rating_files import DatasetWithRatings, Publish, RatingsImporter
from evalhub.registration import registered
from scoring.data import Dataset, SystemOutputs
from scoring.errors import InputError
from scoring.evaluation.unicode_forms import common_form
from scoring.metric import Gold


class Stage:
    """A context that discards whatever it wrote and nobody published."""

    def __init__(self, task: Task, user: User | None, report: Callable[[int], None]) -> None:
        self._task = task
        self._user = user
        self._writer = BulkWriter(report)
        self._sets: list[int] = []
        self._runs: list[int] = []
        self._inputs: list[AddedInputs] = []
        self._at_work = import_lock.at_work()

    def __enter__(self) -> "Stage":
        self._at_work.__enter__()
        return self

    def __exit__(self, failure: type[BaseException] | None, *exception: object) -> None:
        try:
            discard(Run.objects.filter(pk__in=self._runs), EvalSet.objects.filter(pk__in=self._sets))
            for inputs in self._inputs if failure else ():
                inputs.discard_files()
            # A refusal is routine, and the next import reuses its space.
            if failure and not issubclass(failure, InputError | PermissionDenied):
                disk_space.give_back()
        finally:
            self._at_work.__exit__(None, None, None)

    def add_set(self, dataset: Dataset, slug: str) -> EvalSet:
        eval_set = EvalSet.objects.create(
            task=self._task,
            slug=slug,
            name=dataset.title or dataset.name,
            hidden_references=self._task.hide_new_references,
            size=len(dataset.examples),
            source_names=dataset.source_names,
            media_names=dataset.media_names,
            reference_names=dataset.reference_names,
            report=dataset.report,
            gold_digest=gold_digest(dataset.examples),
            unicode_form=common_form(Gold(dataset.examples), dataset.outputs_by_system.values()),
        )
        self._sets.append(eval_set.pk)
        columns = ["eval_set", "position", "revision", "group", "document", "facts"]
        columns += ["sources", "folded_sources", "references", "folded_references", "media"]
        stored = store_media(eval_set, dataset.examples, lambda file: self._writer.count(rows_worth(file)))
        rows = (
            (
                *(eval_set.pk, position, eval_set.revision, item.group, item.document, item.facts),
                *(item.sources, fold_all([*item.sources, *(medium.name for medium in media)])),
                *(item.references, fold_all(item.references), [medium.to_json() for medium in media]),
            )
            for position, (item, media) in enumerate(zip(dataset.examples, stored, strict=True))
        )
        self._writer.insert(Example, columns, rows)
        relations = [
            GoldRelation(eval_set=eval_set, position=position, order=order, **GoldRelation.columns_of(relation))
            for position, item in enumerate(dataset.examples)
            for order, relation in enumerate(item.relations)
        ]
        for start in range(0, len(relations), CHUNK_ROWS):
            GoldRelation.objects.bulk_create(relations[start : start + CHUNK_ROWS])
        import_tags(eval_set, dataset.examples)
        return eval_set

    def add_inputs(self, eval_set: EvalSet, dataset: Dataset) -> AddedInputs:
        """For a stored set."""
        inputs = AddedInputs(eval_set, dataset)
        self._inputs.append(inputs)
        inputs.copy_files(lambda file: self._writer.count(rows_worth(file)))
        return inputs

    def add_run(self, eval_set: EvalSet, outputs: SystemOutputs, digest: str) -> Run:
        fields = ownership.new_system(self._user, eval_set)
        with transaction.atomic():  # A system that no run leads to would never be discarded.
            system, _ = System.objects.get_or_create(task=self._task, name=outputs.name, defaults=fields)
            run = Run.objects.create(
                eval_set=eval_set,
                system=system,
                digest=digest,
                report=outputs.report,
                notes=outputs.notes,
                created_by=self._user,
            )
        self._runs.append(run.pk)
        rows = (
            (run.pk, position, output.text, fold(output.text), output.data)
            for position, output in enumerate(outputs.outputs)
            if output is not None
        )
        self._writer.insert(Prediction, ["run", "position", "text", "folded", "data"], rows)
        return run

    def add_ratings(self, dataset: DatasetWithRatings, eval_set: EvalSet, runs: Sequence[Run]) -> Publish:
        hidden = EvalSet.objects.create(task=self._task, slug=eval_set.slug, name=eval_set.name, size=0)
        self._sets.append(hidden.pk)
        return dataset.ratings.stage(eval_set=eval_set, runs=runs, hidden=hidden, writer=self._writer, user=self._user)


def delete_predictions(runs: QuerySet[Run]) -> None:
    """Makes deleting the runs quick. The database itself refuses if a prediction has labels."""
    writer = BulkWriter()
    for run_id, size in runs.values_list("pk", "eval_set__size"):
        writer.delete(Prediction, "run", run_id, size)


def discard(runs: QuerySet[Run], sets: QuerySet[EvalSet]) -> None:
    """Delete those of the runs and sets that were never published, and the systems that have no other runs."""
    for eval_set in sets.filter(ready=False):
        discard_media(eval_set)
    for importer in registered(RatingsImporter):
        importer.discard(sets.filter(ready=False))
    delete_predictions(runs.filter(version=None))
    if systems := set(runs.filter(version=None).values_list("system", flat=True)):
        with transaction.atomic():
            runs.filter(version=None).delete()
            System.objects.filter(pk__in=systems, runs=None).delete()
    for eval_set in sets.filter(ready=False):
        BulkWriter().delete(Example, "eval_set", eval_set.pk, eval_set.size)
        eval_set.delete()
