"""Places outputs that carry an id at the examples that they belong to."""

from collections.abc import Sequence
from dataclasses import dataclass

from scoring.data import Example, Output, SystemOutputs
from scoring.errors import InputError
from scoring.formats.files import InputFile


@dataclass(frozen=True, slots=True)
class Entry:
    """One output with its id. If its file also gives the `reference`, that is used to check the join."""

    id: str
    text: str
    line: int | None = None
    reference: str = ""


def have_ids(examples: Sequence[Example]) -> bool:
    return "id" in examples[0].facts


def join(
    name: str, entries: Sequence[Entry], examples: Sequence[Example], file: InputFile, *, by_position: bool = False
) -> SystemOutputs:
    """With `by_position`, or in a set without ids, an id is an example's position."""
    by_id = have_ids(examples) and not by_position
    positions = {str(example.facts["id"] if by_id else at): at for at, example in enumerate(examples)}
    outputs: list[Output | None] = [None] * len(examples)
    outside, other_reference = [], []
    for entry in entries:
        if (position := positions.get(entry.id)) is None:
            outside.append(entry.id)
            continue
        if outputs[position] is not None:
            raise InputError(f"has a second output for the id {entry.id}.", file=file.name, line=entry.line)
        outputs[position] = Output(entry.text)
        if entry.reference and entry.reference not in examples[position].references:
            other_reference.append(entry.id)
    if len(outside) == len(entries):
        raise InputError(f"has no output for any id of the set, such as {next(iter(positions))}.", file=file.name)
    noticed = {
        "skipped outputs that belong to no example": outside,
        "examples without an output, which are left out of its scores": [
            id_ for id_, position in positions.items() if outputs[position] is None
        ],
        "references that differ from the set's, which are the ones used": other_reference,
    }
    warnings = [f"{file.name}: {what}: {len(ids):,}, first at id {ids[0]}." for what, ids in noticed.items() if ids]
    return SystemOutputs(name, outputs, warnings=warnings)
