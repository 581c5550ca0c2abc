"""Stored outputs and labels are tied to positions, so a set keeps its inputs for ever."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from evalhub.benchmarks import media
from evalhub.benchmarks.models import EvalSet
from evalhub.benchmarks.set_updates import FixedFact
from evalhub.registration import registered
from scoring.data import Dataset
from scoring.errors import InputError
from scoring.formats.joining import have_ids
from scoring.media import Medium

T = TypeVar("T")


def check_same_examples(eval_set: EvalSet, dataset: Dataset) -> None:
    """The files may leave out sources, or bring those that the set lacks, but may not contradict the stored ones."""
    advice = "To keep both, give the new one another name (--set)."
    if len(dataset.examples) != eval_set.size:
        cause = f"has {len(dataset.examples)} examples, but the stored set {eval_set.slug!r} has {eval_set.size}."
        raise InputError(f"{cause} {advice}", file=dataset.name)
    if not dataset.source_names and not dataset.media_names and not have_ids(dataset.examples):
        return
    both_have_texts = dataset.source_names and eval_set.source_names
    fixed_facts = [fact.name for fact in registered(FixedFact, eval_set.task.kind)]
    stored = eval_set.examples.order_by("position").values_list("sources", "media", "facts").iterator()
    for number, ((sources, files, facts), example) in enumerate(zip(stored, dataset.examples, strict=True), 1):
        texts = _those_given(sources, eval_set.source_names, dataset.source_names)
        kept = _those_given([Medium(**each) for each in files], eval_set.media_names, dataset.media_names)
        if "id" in facts and str(facts["id"]) != str(example.facts.get("id", facts["id"])):
            cause = f"has another id than the stored set {eval_set.slug!r}. Outputs alone may come in any order."
        elif other := [name for name in fixed_facts if facts.get(name) != example.facts.get(name)]:
            cause = f"has other {other[0]} than the stored set {eval_set.slug!r}."
        elif (both_have_texts and _trimmed(texts) != _trimmed(example.sources)) or (
            eval_set.media_names and not media.are_same(kept, example.media)
        ):
            cause = f"has another source than the stored set {eval_set.slug!r}."
        else:
            continue
        raise InputError(f"{cause} {advice}", file=dataset.name, line=number)


def fitted_to(eval_set: EvalSet, dataset: Dataset, file: str) -> Dataset:
    """For a `file` that is given to add to the set. Where both have the same ids, it may come in any order."""
    if len(dataset.examples) != eval_set.size:
        cause = f"has {len(dataset.examples):,} examples, but the stored set {eval_set.slug!r} has {eval_set.size:,}."
        raise InputError(cause, file=file)
    if not have_ids(dataset.examples):
        return dataset
    by_id = {str(example.facts.get("id")): example for example in dataset.examples}
    ids = [str(facts.get("id")) for facts in eval_set.examples.order_by("position").values_list("facts", flat=True)]
    return replace(dataset, examples=[by_id[each] for each in ids]) if sorted(ids) == sorted(by_id) else dataset


def _trimmed(texts: Sequence[str]) -> list[str]:
    """A table keeps the indentation that a file of lines loses."""
    return [text.strip() for text in texts]


def _those_given(stored: Sequence[T], stored_names: Sequence[str], given_names: Sequence[str]) -> tuple[T, ...]:
    """The stored sources that the files name. Under other names, the files must have all of them, in order."""
    by_name = dict(zip(stored_names, stored, strict=False))
    return tuple(by_name[name] for name in given_names) if set(given_names) <= by_name.keys() else tuple(stored)
