"""A conversation is stored as one text, so that search, labels and exports need to know nothing of turns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from scoring.data import Example, Span

# The key of `Example.facts` for the role, start and end of each turn in the first source.
TURNS = "turns"


@dataclass(frozen=True, slots=True)
class Message:
    role: str
    text: str


def as_source(messages: Sequence[Message]) -> tuple[str, dict[str, Any]]:
    """The text to store, and the facts that place its turns. A user's only message is just its text."""
    if len(messages) == 1 and messages[0].role == "user":
        return messages[0].text, {}
    blocks = [f"{message.role}: {message.text}" for message in messages]
    turns, start = [], 0
    for message, block in zip(messages, blocks, strict=True):
        end = start + len(block)
        turns.append([message.role, end - len(message.text), end])
        start = end + len("\n\n")
    return "\n\n".join(blocks), {TURNS: turns} if turns else {}


def turns_of(example: Example) -> list[Span]:
    """Where each turn's own words are in `example.sources[0]`. Empty if that is no conversation."""
    return [Span(start, end, role) for role, start, end in example.facts.get(TURNS, ())]
