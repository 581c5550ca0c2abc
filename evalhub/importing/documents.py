"""Gives a stored set its documents. They change how it is resampled, and no score."""

from collections.abc import Sequence

from django.db import transaction

from evalhub.accounts.models import User
from evalhub.benchmarks.models import EvalSet
from evalhub.importing import gold
from evalhub.importing.file_tags import import_tags
from evalhub.importing.outcomes import ImportedSet
from scoring.data import Dataset, Example
from scoring.formats.documents import Place, in_places


@transaction.atomic
def add_documents(
    *, eval_set: EvalSet, places: Sequence[Place], user: User | None, replace_references: bool = False
) -> ImportedSet:
    """Documents that contradict the stored ones are refused without `replace_references`, like any other gold."""
    eval_set = gold.lock_set(eval_set, user)
    task, examples = eval_set.task, in_places([Example()] * eval_set.size, places)
    given = Dataset(eval_set.slug, task.kind, examples)
    changes = gold.import_gold(eval_set, given, user, replace_references=replace_references)
    if import_tags(eval_set, examples):
        changes.append("the tags have changed")
    return ImportedSet(task.slug, eval_set.slug, eval_set.size, changes=changes)
