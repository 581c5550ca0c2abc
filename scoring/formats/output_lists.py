"""One system's outputs that come as a list of JSON values, one for each example, in place of a file."""

from collections.abc import Sequence
from typing import Any

from scoring import registry
from scoring.data import Example, SystemOutputs
from scoring.errors import InputError
from scoring.formats.files import InputFile
from scoring.formats.names import checked_name
from scoring.formats.rows import unfit_as_text


def read_list(kind: str, system: str, values: Sequence[Any], examples: Sequence[Example]) -> SystemOutputs:
    name = checked_name(system, "system")
    if len(values) != len(examples):
        raise InputError(
            f"{name} has {len(values):,} outputs, but the set has {len(examples):,} examples. "
            "Give one for each example, in their order, and null for a missing one."
        )
    if all(value is None for value in values):
        raise InputError(f"{name} has no output for any example.")
    return registry.get_kind(kind).files.read_list(name, values, examples)


def checked_texts(values: Sequence[Any]) -> list[str | None]:
    for number, value in enumerate(values, 1):
        if value is not None and not isinstance(value, str):
            raise InputError(f"Output {number:,} must be a text or null, not {repr(value)[:40]}.")
        if value and (cause := unfit_as_text(value)):
            raise InputError(f"Output {number:,} {cause}")
    return list(values)


def as_file(text: str) -> InputFile:
    """For a kind that hands the list to its reader of files, so that both are checked alike."""
    return InputFile.from_bytes("outputs", text.encode())
