"""Changed gold in a watched folder waits here until a manager takes it or turns it down."""

from dataclasses import replace

from django.db import transaction

from evalhub.accounts.models import User
from evalhub.benchmarks.models import EvalSet, WaitingGold, WatchedFolder
from evalhub.importing import gold
from evalhub.importing.digests import gold_digest
from evalhub.importing.gold_copies import pack, unpack
from evalhub.importing.same_examples import check_same_examples
from evalhub.scores import scheduling
from scoring.data import Dataset
from scoring.errors import InputError


def hold_back(folder: WatchedFolder, eval_set: EvalSet, dataset: Dataset) -> Dataset:
    """What of `dataset` can be stored now. Gold that contradicts the stored gold is left out, and waits."""
    check_same_examples(eval_set, dataset)
    waiting, digest = folder.waiting_gold.filter(eval_set=eval_set), gold_digest(dataset.examples)
    waiting.exclude(digest=digest).delete()
    try:
        gold.check_gold(eval_set, dataset)
    except gold.GoldChanged as change:
        described = {"differences": change.differences, "packed": pack(dataset)}
        waiting.update_or_create(folder=folder, eval_set=eval_set, digest=digest, defaults=described)
    else:
        waiting.delete()
        return dataset
    stored = eval_set.examples.order_by("position").values_list("facts", flat=True).iterator()
    examples = [
        replace(example, references=(), relations=(), group="", document="", facts=facts)
        for example, facts in zip(dataset.examples, stored, strict=True)
    ]
    return replace(dataset, examples=examples, reference_names=(), report={})


@transaction.atomic
def decide(*, eval_set: EvalSet, waiting_id: int, take: bool, user: User) -> list[str]:
    """Returns what changed. A change that was turned down comes up again when the folder's inputs next change."""
    eval_set = gold.lock_set(eval_set, user)
    waiting = WaitingGold.objects.filter(eval_set=eval_set, pk=waiting_id).first()
    if waiting is None:
        raise InputError("That change is no longer waiting: it has been decided, or the files have changed again.")
    changes = []
    if take:
        changes = gold.import_gold(eval_set, unpack(bytes(waiting.packed), eval_set), user, replace_references=True)
        scheduling.start_scoring(eval_set=eval_set)
    waiting.delete()
    return changes
