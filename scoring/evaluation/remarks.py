"""A metric's remarks as JSON, and with offsets in the text as it came, which may be in another Unicode form."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any
from unicodedata import normalize

import regex

from scoring.human.ratings import TARGET, ErrorSpan
from scoring.judge.quotes import QUOTE
from scoring.metric import Remark

_UNSAID = asdict(ErrorSpan())


def error_as_json(error: ErrorSpan) -> dict[str, Any]:
    """Without the fields that have their default."""
    fields = asdict(replace(error, details=dict(error.details)))
    return {name: value for name, value in fields.items() if value != _UNSAID[name]}


def error_from_json(fields: Mapping[str, Any]) -> ErrorSpan:
    return ErrorSpan(**{**fields, "classes": tuple(fields.get("classes", ()))})


def quote_of(error: ErrorSpan, sources: Sequence[str], output: str) -> str:
    """The words that it marks or, if it marks none, those that the metric quoted."""
    if error.start is None:
        return str(error.details.get(QUOTE, ""))
    return (output if error.side == TARGET else "".join(sources[:1]))[error.start : error.end]


def located_in(remark: Remark, given: str, scored: str) -> Remark:
    """The remark on the output `scored`, with offsets in `given`. An error that has no place there marks nothing."""
    if not remark.errors:
        return remark
    offsets = {at: at for at in range(len(given) + 1)} if given == scored else _shared_offsets(given, scored)

    def located(error: ErrorSpan) -> ErrorSpan:
        if error.side != TARGET or error.start is None:
            return error
        if error.start in offsets and error.end in offsets and error.start <= error.end:
            return replace(error, start=offsets[error.start], end=offsets[error.end])
        return replace(error, start=None, end=None, details={QUOTE: scored[error.start : error.end], **error.details})

    return replace(remark, errors=tuple(map(located, remark.errors)))


def _shared_offsets(given: str, scored: str) -> dict[int, int]:
    """From `scored` to `given`. Unicode forms of one text differ only within a letter with its marks."""
    offsets, here, there = {0: 0}, 0, 0
    for ours, theirs in zip(regex.findall(r"\X", scored), regex.findall(r"\X", given), strict=False):
        if ours == theirs:
            offsets.update((here + step, there + step) for step in range(1, len(ours)))
        elif normalize("NFC", ours) != normalize("NFC", theirs):
            break
        here, there = here + len(ours), there + len(theirs)
        offsets[here] = there
    return offsets
