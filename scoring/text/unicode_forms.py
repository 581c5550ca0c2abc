"""Notices outputs that write accents otherwise than the references: é as one character, or as e and a mark."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from scoring.data import Example, SystemOutputs


def with_form_warning(system: SystemOutputs, examples: Sequence[Example]) -> SystemOutputs:
    """Add a warning but leave the text as it is, since the standard tools do not normalise either."""
    affected = [
        number
        for number, (output, example) in enumerate(zip(system.outputs, examples, strict=True), 1)
        if output and _loses_matches(output.text, " ".join(example.usable_references))
    ]
    if not affected:
        return system
    warning = (
        f"{system.name}: in {len(affected):,} of its outputs (first: number {affected[0]}), words look like the "
        "reference's but are in another Unicode form, so they do not match. Save all files in one form, such as NFC."
    )
    return replace(system, warnings=[*system.warnings, warning])


def _loses_matches(output: str, references: str) -> bool:
    composed = unicodedata.normalize("NFC", output), unicodedata.normalize("NFC", references)
    return composed != (output, references) and _shared_words(*composed) > _shared_words(output, references)


def _shared_words(first: str, second: str) -> int:
    return len(set(first.split()) & set(second.split()))
