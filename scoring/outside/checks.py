"""What a score from elsewhere must be like, whether it comes in a file, on the page or over REST."""

import math
from collections.abc import Sequence
from dataclasses import replace

from scoring import registry
from scoring.data import Output, OutsideScore
from scoring.errors import InputError
from scoring.formats.names import checked_name
from scoring.outside.reasons import checked_reasons
from scoring.outside.shared_names import given_name

# Far above any scale in use. Sums and squares of larger numbers overflow.
LARGEST = 1e100


def checked_score(score: OutsideScore, outputs: Sequence[Output | None], kind: str) -> OutsideScore:
    """The score of one system's `outputs` in a set of `kind`, with its values as floats and its name as it is kept."""
    name = given_name(checked_name(score.name, "score"), kind)
    if score.whole is not None:
        if fault := number_fault(score.whole):
            raise InputError(f"The score {name} {fault}")
        return replace(score, name=name, whole=float(score.whole), reasons=())
    if len(score.values) != len(outputs):
        raise InputError(f"{name} has {len(score.values):,} values, but the set has {len(outputs):,} examples.")
    needs_output = registry.get_kind(kind).expects_every_output
    for number, (value, output) in enumerate(zip(score.values, outputs, strict=True), 1):
        if value is not None and (fault := number_fault(value)):
            raise InputError(f"Value {number} of {name} {fault}")
        if value is not None and output is None and needs_output:
            raise InputError(f"Value {number} of {name} is for an example that the system has no output for.")
    if all(value is None for value in score.values):
        raise InputError(f"{name} has no number for any example.")
    values = [None if value is None else float(value) for value in score.values]
    return replace(score, name=name, values=values, reasons=checked_reasons(score))


def checked_for(
    system: str, score: OutsideScore, outputs: Sequence[Output | None], kind: str, file: str
) -> OutsideScore:
    """As `checked_score`, for a file."""
    try:
        return checked_score(score, outputs, kind)
    except InputError as error:
        raise InputError(f"{error} The system is {system}.", file=file) from error


def are_empty(outputs: Sequence[Output | None]) -> bool:
    """As they are in a set that was made of a table of scores."""
    empty = (None, Output())
    return all(output in empty for output in outputs)


def number_fault(value: object) -> str:
    """Why `value` is no score, as the end of a sentence; empty if it is one."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return f"must be a number, not {repr(value)[:40]}."
    if isinstance(value, float) and not math.isfinite(value):
        return f"must be a finite number, not {'NaN' if math.isnan(value) else 'infinity'}."
    return f"is beyond {LARGEST:.0e}, the limit." if abs(value) > LARGEST else ""
