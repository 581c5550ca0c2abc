"""A conversation is stored as one text, so that search, labels and exports need to know nothing of turns."""

from scoring.data import Example, Span
from scoring.formats.messages import TURNS, Message, as_source

__all__ = ["TURNS", "Message", "as_source", "turns_of"]


def turns_of(example: Example) -> list[Span]:
    """Where each turn's own words are in `example.sources[0]`. Empty if that is no conversation."""
    return [Span(start, end, role) for role, start, end in example.facts.get(TURNS, ())]
