"""Which outputs a metric failed to score, and why."""

from collections import Counter
from collections.abc import Mapping

from scoring.metric import Mask, Statistics

_CAUSES_SHOWN = 5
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
    """A sentence for each of the most frequent causes."""
    totals = sum(map(Counter, systems.values()), Counter[str]())
    shown, notes = totals.most_common(_CAUSES_SHOWN), []
    for cause, count in shown:
        names = [system for system, own in systems.items() if cause in own]
        whose = " and ".join(names) if len(names) <= 2 else f"{len(names):,} systems"
        notes.append(f"{label} left {_outputs(count)} of {whose} unscored. {_one_line(cause)}.")
    if others := totals.total() - sum(count for _, count in shown):
        notes.append(f"{label} left {_outputs(others)} unscored for other causes.")
    return notes


def _outputs(count: int) -> str:
    return f"{count:,} {'output' if count == 1 else 'outputs'}"


def _one_line(cause: str) -> str:
    """A cause may quote a server, whose words must not reach a terminal as escape codes."""
    text = " ".join("".join(each if each.isprintable() else " " for each in cause).split()).rstrip(".")
    return text if len(text) <= _CAUSE_CHARACTERS else f"{text[:_CAUSE_CHARACTERS]}…"
