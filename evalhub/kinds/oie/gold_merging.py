"""Merges imported gold relations with the stored ones. Keys stay, so labels do, and so does what people changed."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace

from django.template.defaultfilters import pluralize

from evalhub.benchmarks.models import EvalSet, GoldRelation
from scoring.data import Example, Relation

# All versions of one relation, oldest first.
Lineage = list[GoldRelation]

_NOTES = {
    "removed": "that the files no longer have left the gold; history and labels are kept",
    "kept": "that people had added, edited or deleted stayed as they left them",
    "overruled": "that people had changed now follow the files; their versions are in the history",
}


def _words(relation: Relation) -> Hashable:
    return relation.predicate.text, tuple(argument.text for argument in relation.arguments), relation.fact


class RelationMerge:
    """The `GoldMerge` of an Open IE set."""

    def __init__(self, eval_set: EvalSet) -> None:
        self._eval_set = eval_set
        self._lineages: dict[int, dict[str, Lineage]] = defaultdict(lambda: defaultdict(list))
        for version in eval_set.relations.order_by("version", "order").iterator():
            self._lineages[version.position][str(version.key)].append(version)
        self._counts: Counter[str] = Counter()
        self._new: list[GoldRelation] = []
        self._altered: list[GoldRelation] = []

    def example(self, position: int, imported: Example) -> bool:
        relations = imported.relations
        free, written = self._lineages[position], len(self._new)
        gold = sorted((each[-1] for each in free.values() if each[-1].current), key=lambda version: version.order)
        heads = [
            self._follow(lineage, relation)
            if lineage
            else self._add(
                GoldRelation(eval_set=self._eval_set, position=position, **GoldRelation.columns_of(relation))
            )
            for relation, lineage in zip(relations, _pair(relations, free), strict=True)
        ]
        for head in sorted((lineage[-1] for lineage in free.values()), key=lambda version: version.order):
            if head.current and head.author_id:
                self._counts["kept"] += 1
                heads.append(head)
            elif head.current:
                self._counts["removed"] += 1
                self._succeed(head, action=GoldRelation.Action.DELETED)
        if len(self._new) == written and gold == [head for head in heads if head.current]:
            return False
        # The published scorers depend on the order of the gold.
        for order, head in enumerate(heads):
            if head.pk and head.order != order:
                self._altered.append(head)
            head.order = order
        return True

    def _follow(self, lineage: Lineage, relation: Relation) -> GoldRelation:
        head = lineage[-1]
        if head.author_id and any(_words(version.to_relation()) == _words(relation) for version in lineage):
            if not head.current or _words(head.to_relation()) != _words(relation):
                self._counts["kept"] += 1
            return head
        if head.current and head.to_relation() == replace(relation, key=str(head.key)):
            return head
        if head.author_id:
            self._counts["overruled"] += 1
        return self._succeed(head, **GoldRelation.columns_of(relation))

    def _succeed(self, head: GoldRelation, **changes: object) -> GoldRelation:
        head.current = False
        self._altered.append(head)
        return self._add(head.successor(**changes))

    def _add(self, version: GoldRelation) -> GoldRelation:
        self._new.append(version)
        return version

    def save(self) -> list[str]:
        GoldRelation.objects.bulk_update(self._altered, ["current", "order"], batch_size=200)
        GoldRelation.objects.bulk_create(self._new, batch_size=2000)
        return [
            f"{count:,} relation{pluralize(count)} {note}"
            for name, note in _NOTES.items()
            if (count := self._counts[name])
        ]


def _present_version(lineage: Lineage) -> Lineage:
    """None, if the relation has been deleted."""
    return lineage[-1:] if lineage[-1].current else []


def _all_versions(lineage: Lineage) -> Lineage:
    return lineage


def _pair(relations: Sequence[Relation], free: dict[str, Lineage]) -> list[Lineage | None]:
    """For each relation, the stored one that it is: by key, by its present words, or by earlier ones.

    Those are taken out of `free`.
    """
    paired = [free.pop(relation.key, None) for relation in relations]
    for versions in (_present_version, _all_versions):
        by_words = defaultdict(list)
        for key, lineage in free.items():
            for version in versions(lineage):
                by_words[_words(version.to_relation())].append(key)
        for place, relation in enumerate(relations):
            if paired[place] is None:
                paired[place] = next((free.pop(key) for key in by_words[_words(relation)] if key in free), None)
    return paired
