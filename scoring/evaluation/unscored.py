"""Which outputs a metric failed to score, and why."""

from collections import Counter
from collections.abc import Mapping

from scoring.metric import Mask, Statistics

_CAUSES_SHOWN = 3
_CAUSE_CHARACTERS = 160

# By system: how many of its outputs each cause left unscored, the most frequent first.
Causes = Mapping[str, Mapping[str, int]]


def causes_of(systems: Mapping[str, Statistics], mask: Mask) -> Causes:
    """Only the systems that have an unscored output in the slice."""
    counted = {
        system: Counter(remark.reason for at, remark in own.remarks.items() if mask[at] and not own.covered[at])
        for system, own in systems.items()
    }
    return {system: dict(causes.most_common()) for system, causes in counted.items() if causes}


def unscored_notes(label: str, systems: Causes) -> list[str]:
    notes = []
    for system, causes in systems.items():
        total, listed = sum(causes.values()), list(causes.items())[:_CAUSES_SHOWN]
        parts = [f"{_one_line(cause)} ({count:,})" for cause, count in listed]
        if others := total - sum(count for _, count in listed):
            parts.append(f"other causes ({others:,})")
        outputs = "output" if total == 1 else "outputs"
        notes.append(f"{label} left {total:,} {outputs} of {system} unscored: {'; '.join(parts)}.")
    return notes


def _one_line(cause: str) -> str:
    """A cause may quote a server, whose words must not reach a terminal as escape codes."""
    text = " ".join("".join(each if each.isprintable() else " " for each in cause).split()).rstrip(".")
    return text if len(text) <= _CAUSE_CHARACTERS else f"{text[:_CAUSE_CHARACTERS]}…"
