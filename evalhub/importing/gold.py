"""Brings a stored set's gold and tags in line with imported files."""

import uuid
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from evalhub.benchmarks import media
from evalhub.benchmarks.loading import load_examples
from evalhub.benchmarks.models import EvalSet, GoldRelation, Tag
from evalhub.benchmarks.search_text import fold_all
from evalhub.benchmarks.set_updates import FixedFact, GoldMerger
from evalhub.importing.digests import gold_digest
from evalhub.registration import registered
from scoring import data
from scoring.errors import InputError
from scoring.formats.joining import have_ids
from scoring.media import Medium


def check_same_examples(eval_set: EvalSet, dataset: data.Dataset) -> None:
    """Stored outputs and labels are tied to positions, so a set keeps its inputs for ever."""
    advice = "To keep both, give the new one another name (--set)."
    if len(dataset.examples) != eval_set.size:
        cause = f"has {len(dataset.examples)} examples, but the stored set {eval_set.slug!r} has {eval_set.size}."
        raise InputError(f"{cause} {advice}", file=dataset.name)
    if not dataset.source_names and not dataset.media_names and not have_ids(dataset.examples):
        return
    fixed_facts = [fact.name for fact in registered(FixedFact, eval_set.task.kind)]
    stored = eval_set.examples.order_by("position").values_list("sources", "media", "facts").iterator()
    for number, ((sources, files, facts), example) in enumerate(zip(stored, dataset.examples, strict=True), 1):
        kept = [Medium(**each) for each in files]
        if "id" in facts and str(facts["id"]) != str(example.facts.get("id", facts["id"])):
            cause = f"has another id than the stored set {eval_set.slug!r}. Outputs alone may come in any order."
        elif other := [name for name in fixed_facts if facts.get(name) != example.facts.get(name)]:
            cause = f"has other {other[0]} than the stored set {eval_set.slug!r}."
        elif any(new.file and not old.path for old, new in zip(kept, example.media, strict=False) if old.name):
            cause = f"has media, but the set {eval_set.slug!r} was stored without them."
        elif (dataset.source_names and tuple(sources) != example.sources) or (
            dataset.media_names and not media.are_same(kept, example.media)
        ):
            cause = f"has another source than the stored set {eval_set.slug!r}."
        else:
            continue
        raise InputError(f"{cause} {advice}", file=dataset.name, line=number)


def new_relations(eval_set: EvalSet, position: int, example: data.Example) -> list[GoldRelation]:
    return [
        GoldRelation(eval_set=eval_set, position=position, order=order, **GoldRelation.columns_of(relation))
        for order, relation in enumerate(example.relations)
    ]


def replace_gold(eval_set: EvalSet, dataset: data.Dataset) -> list[str]:
    """What changed, in words. Call it with the set locked."""
    digest = gold_digest(dataset.examples)
    if digest == eval_set.gold_digest:
        return []
    revision = eval_set.revision + 1
    merges = [merger.start(eval_set) for merger in registered(GoldMerger, eval_set.task.kind)]
    for (position, old), new in zip(load_examples(eval_set).items(), dataset.examples, strict=True):
        changed_in_merges = [merge.example(position, new) for merge in merges]
        if data.JUDGED in old.facts:
            new = replace(new, facts={**new.facts, data.JUDGED: old.facts[data.JUDGED]})
        if any(changed_in_merges) or old != replace(
            new, sources=old.sources, media=old.media, tags=(), relations=old.relations
        ):
            eval_set.revision, eval_set.stamp = revision, uuid.uuid4()
            eval_set.examples.filter(position=position).update(
                references=new.references,
                folded_references=fold_all(new.references),
                group=new.group,
                document=new.document,
                facts=new.facts,
                revision=revision,
            )
    eval_set.gold_digest, eval_set.reference_names, eval_set.report = digest, dataset.reference_names, dataset.report
    eval_set.save()
    rescored = [f"the gold has changed (revision {revision}), so all systems are scored again"]
    return (rescored if eval_set.revision == revision else []) + [note for merge in merges for note in merge.save()]


def replace_tags(eval_set: EvalSet, examples: Sequence[data.Example]) -> bool:
    """Whether anything changed. An import without tags leaves the stored ones alone."""
    positions = defaultdict(list)
    for position, example in enumerate(examples):
        for name in example.tags:
            positions[name].append(position)
    packed = {name: Tag.pack(members) for name, members in positions.items()}
    from_files = eval_set.tags.filter(origin=Tag.Origin.FILE)
    if not packed or packed == {tag.name: bytes(tag.packed_positions) for tag in from_files}:
        return False
    from_files.delete()
    Tag.objects.bulk_create(
        [Tag(eval_set=eval_set, name=name, packed_positions=blob) for name, blob in packed.items()],
        update_conflicts=True,
        unique_fields=["eval_set", "name"],
        update_fields=["origin", "packed_positions"],
    )
    eval_set.stamp = uuid.uuid4()
    eval_set.save(update_fields=["stamp"])
    return True
