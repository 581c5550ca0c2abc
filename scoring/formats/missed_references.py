"""Tells what may have been meant as references, so that a mistyped name makes no set without them."""

import re
from collections.abc import Iterable, Sequence

from scoring.formats.likeness import are_alike

_SHORT_NAMES = frozenset(("ref", "refs", "gold", "golden", "truth", "gt", "tgt", "trg", "rf", "rfe", "reff", "erf"))
_LONG_NAMES = ("reference", "references", "target", "targets", "groundtruth", "expected")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


def is_named_like_references(name: str) -> bool:
    words = [word.lower() for word in _WORD.findall(name)]
    return any(word in _SHORT_NAMES or _is_misspelt_name(word) for word in words)


def _is_misspelt_name(word: str) -> bool:
    """The first letter must be right, since "preference" is no slip."""
    from difflib import get_close_matches

    return bool(get_close_matches(word, [name for name in _LONG_NAMES if name[0] == word[0]], cutoff=0.8))


def reads_like_references(
    texts: Sequence[str], outputs: Iterable[Sequence[str]], sources: Iterable[Sequence[str]]
) -> bool:
    """Whether the texts are versions of the outputs. A mere copy of outputs or sources is not."""
    outputs = list(outputs)
    return list(texts) not in [*map(list, outputs), *map(list, sources)] and any(
        are_alike(texts, own) for own in outputs
    )
