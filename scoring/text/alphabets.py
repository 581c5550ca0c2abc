"""Notices letters outside a-z, which the tools made for English mishandle."""

import re

from scoring.metric import Gold
from scoring.text.batches import batches
from scoring.text.unspaced import reference_sample

# These are shares of all letters. English stays below the first, and German and French lie above the second.
STRAY_LETTERS = 0.002
MANY_LETTERS = 0.01

_NOT_ASCII = re.compile(r"[^\x00-\x7f]")


def has_only_ascii_letters(gold: Gold) -> bool:
    """Whether no reference has a letter outside ASCII."""
    return gold.derive(_only_ascii)


def foreign_share(gold: Gold) -> float:
    """The share of letters outside ASCII, in a sample of the references."""
    return gold.derive(_foreign_share)


def _only_ascii(gold: Gold) -> bool:
    return not any(_foreign_letters(" ".join(batch.reference_texts)) for batch in batches(gold))


def _foreign_share(gold: Gold) -> float:
    sample = reference_sample(gold)
    return _foreign_letters(sample) / max(1, sum(map(str.isalpha, sample)))


def _foreign_letters(text: str) -> int:
    if text.isascii():
        return 0
    # An accent may be stored apart from its letter.
    return sum(found.isalpha() or "\u0300" <= found <= "\u036f" for found in _NOT_ASCII.findall(text))
