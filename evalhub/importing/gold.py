"""Changes the gold of a stored set, and keeps a copy of what it replaces."""

import uuid
from collections.abc import Sequence
from dataclasses import replace

from django.db import transaction
from django.template.defaultfilters import pluralize

from evalhub.accounts.models import User
from evalhub.accounts.roles import Right
from evalhub.benchmarks import access, history
from evalhub.benchmarks.models import EvalSet, ReplacedGold
from evalhub.benchmarks.search_text import fold_all
from evalhub.benchmarks.set_updates import GoldMerger
from evalhub.importing.digests import gold_digest
from evalhub.importing.document_changes import DocumentChange
from evalhub.importing.gold_copies import load_gold, pack, unpack
from evalhub.importing.gold_merging import Differences, merge_gold
from evalhub.importing.reference_runs import mark_namesakes
from evalhub.registration import registered
from evalhub.scores import scheduling
from scoring.data import JUDGED, Dataset, Example
from scoring.errors import InputError
from scoring.evaluation.references import with_references


class GoldChanged(InputError):
    """The files contradict a set's stored gold, and nobody has said that it is to be replaced."""

    def __init__(self, eval_set: EvalSet, differences: str) -> None:
        self.eval_set, self.differences = eval_set, differences
        super().__init__(
            f"{differences}. Nothing was stored. To replace the stored gold, say so (--replace-references); "
            "a manager can then restore it from History.",
            file=eval_set.slug,
        )


def check_gold(eval_set: EvalSet, dataset: Dataset) -> None:
    """Raises `GoldChanged` before anything is written."""
    if (update := _update_for(eval_set, dataset)) and update.differences:
        raise GoldChanged(eval_set, update.differences)


def import_gold(eval_set: EvalSet, dataset: Dataset, user: User | None, *, replace_references: bool) -> list[str]:
    """Add the gold that the set lacks, and return what changed, in words. Call it with the set locked."""
    update = _update_for(eval_set, dataset)
    if not update:
        return []
    if update.differences and not replace_references:
        raise GoldChanged(eval_set, update.differences)
    eval_set.waiting_gold.filter(digest=gold_digest(dataset.examples)).delete()
    return update.save(f"Imported {eval_set.name}", user)


@transaction.atomic
def restore_gold(*, replaced: ReplacedGold, user: User) -> list[str]:
    """Bring the gold back as it was before a change, and rescore. It returns nothing if the gold is so already."""
    eval_set = lock_set(replaced.eval_set, user)
    stored, wanted = load_gold(eval_set), unpack(bytes(replaced.packed), eval_set)
    examples = [
        replace(
            new,
            facts=_imported_facts(new) | ({JUDGED: old.facts[JUDGED]} if JUDGED in old.facts else {}),
            # Documents that were added since then stay.
            document=new.document or old.document,
        )
        for old, new in zip(stored.examples, wanted.examples, strict=True)
    ]
    wanted = replace(wanted, examples=examples)
    when = f"{replaced.change.created_at:%Y-%m-%d %H:%M} UTC"
    changes = _Update(eval_set, stored, wanted, {}, relations=examples).save(
        f"Restored the gold of {eval_set.name} as it was before the change of {when}", user
    )
    scheduling.start_scoring(eval_set=eval_set)
    return changes


@transaction.atomic
def remove_reference(*, eval_set: EvalSet, name: str, user: User) -> list[str]:
    """Take one of several references out, and rescore. History can bring it back."""
    eval_set = lock_set(eval_set, user)
    others = [each for each in eval_set.reference_names if each != name]
    if name not in eval_set.reference_names:
        raise InputError(f"This set has no reference {name!r}. It may have been removed already.")
    if not others:
        raise InputError(f"{name!r} is the only reference of this set, so it stays.")
    stored = load_gold(eval_set)
    wanted = with_references(stored, others)
    changes = _Update(eval_set, stored, wanted, {}, relations=()).save(f"Changed {eval_set.name}", user)
    scheduling.start_scoring(eval_set=eval_set)
    return changes


def lock_set(eval_set: EvalSet, user: User | None) -> EvalSet:
    """The set as it is now, for a manager who is about to change its gold."""
    if user:
        access.require(user, eval_set.task, Right.MANAGE)
    return EvalSet.objects.select_for_update().get(pk=eval_set.pk)


def _update_for(eval_set: EvalSet, dataset: Dataset) -> "_Update | None":
    if gold_digest(dataset.examples) == eval_set.gold_digest:
        return None
    stored = load_gold(eval_set)
    merged, differences = merge_gold(stored, dataset)
    has_relations = any(example.relations for example in dataset.examples)
    return _Update(eval_set, stored, merged, differences, relations=dataset.examples if has_relations else ())


def _imported_facts(example: Example) -> dict[str, object]:
    return {name: value for name, value in example.facts.items() if name != JUDGED}


def _columns(example: Example) -> dict[str, object]:
    return {name: getattr(example, name) for name in ("references", "group", "facts")}


class _Update:
    """The step from `stored` to `wanted`. The relations come from the examples in `relations`, or else they stay."""

    def __init__(
        self,
        eval_set: EvalSet,
        stored: Dataset,
        wanted: Dataset,
        differences: Differences,
        relations: Sequence[Example],
    ) -> None:
        self._eval_set, self._stored, self._wanted, self._relations = eval_set, stored, wanted, relations
        mergers = registered(GoldMerger, eval_set.task.kind) if relations else []
        self._merges = [merger.start(eval_set) for merger in mergers]
        merged = sorted({at for merge in self._merges for at, new in enumerate(relations) if merge.example(at, new)})
        if merged and any(example.relations for example in stored.examples):
            differences = {**differences, "relations": merged}
        pairs = enumerate(zip(stored.examples, wanted.examples, strict=True))
        self._changed = {*merged, *(at for at, (old, new) in pairs if _columns(old) != _columns(new))}
        self.differences = "; ".join(_in_words(what, positions) for what, positions in differences.items())

    def save(self, title: str, user: User | None) -> list[str]:
        eval_set, wanted = self._eval_set, self._wanted
        documents = DocumentChange(self._stored.examples, wanted.examples)
        if not (self._changed or documents):
            return []
        documents.save(eval_set)
        # No score depends on documents, so they make no new revision.
        if self._changed:
            eval_set.revision += 1
        eval_set.stamp = uuid.uuid4()
        for position in sorted(self._changed):
            new = wanted.examples[position]
            eval_set.examples.filter(position=position).update(
                **_columns(new), folded_references=fold_all(new.references), revision=eval_set.revision
            )
        as_files = zip(wanted.examples, self._relations or wanted.examples, strict=True)
        eval_set.gold_digest = gold_digest(
            [replace(new, facts=_imported_facts(new), relations=own.relations) for new, own in as_files]
        )
        eval_set.reference_names, eval_set.report = wanted.reference_names, wanted.report
        eval_set.save()
        mark_namesakes(eval_set, [name for name in wanted.reference_names if name not in self._stored.reference_names])
        changes = [*documents.news(), *self._news(), *(note for merge in self._merges for note in merge.save())]
        change = history.record(eval_set.task, history.Subject.GOLD, f"{title}: {'; '.join(changes)}", by=user)
        # A set that had no gold to score against has nothing to go back to.
        had_gold = self._stored.reference_names or eval_set.task.get_kind().default_metrics(self._stored.examples)
        if documents.replaces or (self._changed and had_gold):
            ReplacedGold.objects.create(eval_set=eval_set, change=change, packed=pack(self._stored))
        return changes

    def _news(self) -> list[str]:
        before, now = self._stored.reference_names, self._wanted.reference_names
        count = len(self._changed)
        if not count:
            return []
        if now and not before:
            return [f"added the reference {name!r}" for name in now]
        return [
            *(f"added the reference {name!r}" for name in now if name not in before),
            *(f"took out the reference {name!r}" for name in before if name not in now),
            f"the gold has changed in {count:,} example{pluralize(count)} (revision {self._eval_set.revision}), "
            "so all systems are scored again",
        ]


def _in_words(what: str, positions: Sequence[int]) -> str:
    unit, count = "line" if what.startswith("reference ") else "example", len(positions)
    verb = "differs" if count == 1 else "differ"
    return f"{count:,} {unit}{pluralize(count)} {verb} from the stored {what} (first: {unit} {positions[0] + 1:,})"
