"""Narrows a set to some of its references, and finds those that are rated like systems."""

from collections.abc import Sequence
from dataclasses import replace

from scoring.data import Dataset, usable
from scoring.errors import InputError
from scoring.formats.names import spelt_as


def reference_systems(dataset: Dataset) -> list[str]:
    """The systems that are references of the set. One whose reference was left out is a system like any other."""
    return [system.name for system in dataset.systems if system.reference in dataset.reference_names]


def copies_of_references(dataset: Dataset) -> list[str]:
    """The systems that have the name and the texts of a reference."""
    return [
        system.name
        for system in dataset.systems
        if system.name in dataset.reference_names
        and all(
            output is None or output.text in example.references
            for output, example in zip(system.outputs, dataset.examples, strict=True)
        )
    ]


def with_references(dataset: Dataset, names: Sequence[str]) -> Dataset:
    known = dataset.reference_names
    names = [spelt_as(name, known) for name in names]
    if unknown := [name for name in names if name not in known]:
        raise InputError(f"has no reference {unknown[0]!r}. It has: {', '.join(known) or 'none'}.", file=dataset.name)
    places = [place for place, name in enumerate(known) if name in names]
    examples, lost = [], 0
    for example in dataset.examples:
        kept = tuple(example.references[place] if place < len(example.references) else "" for place in places)
        if usable(kept) == ("",) and example.usable_references != ("",):
            lost += 1
        examples.append(replace(example, references=kept))
    if lost:
        cause = f"would have no reference left for {lost:,} of its examples, which could then not be scored."
        raise InputError(cause, file=dataset.name)
    return replace(dataset, examples=examples, reference_names=tuple(known[place] for place in places))
