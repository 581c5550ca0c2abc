"""One query to a model while a translator types, and whether it was a hit."""

import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from scoring.data import Output

ADAPTED, UNADAPTED = "adapted", "unadapted"
VARIANTS = (UNADAPTED, ADAPTED)
DEFAULT_BACKEND = "v1"
# Stands in an output's text for an empty suggestion.
NOTHING = "∅"


def nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


class Event(NamedTuple):
    """Its three texts are in NFC. `typed` is the rest of the word, as the translator went on to type it."""

    prefix: str
    suggestion: str
    typed: str

    @property
    def starts_word(self) -> bool:
        return not self.prefix or self.prefix[-1].isspace()

    @property
    def first_word(self) -> str:
        return next(iter(self.suggestion.split(maxsplit=1)), "")

    @property
    def hits_character(self) -> bool:
        return (self.suggestion.lstrip() if self.starts_word else self.suggestion)[:1] == self.typed[0]

    @property
    def hits_word(self) -> bool:
        return self.starts_word and self.first_word == self.typed


class Counts(NamedTuple):
    word_hits: int
    words: int
    char_hits: int
    chars: int

    @classmethod
    def of(cls, events: Iterable[Event]) -> "Counts":
        word_hits = words = char_hits = chars = 0
        for event in events:
            word_hits += event.hits_word
            words += event.starts_word
            char_hits += event.hits_character
            chars += 1
        return cls(word_hits, words, char_hits, chars)


def to_output(events: Iterable[Event]) -> Output:
    """Its text, which people read and label, is the word that the model offered at each word start."""
    ordered = sorted(events, key=lambda event: (len(event.prefix), event.prefix))
    text = " ".join(event.first_word or NOTHING for event in ordered if event.starts_word)
    return Output(text, {"events": [list(event) for event in ordered]})


def events_of(output: Output | None) -> list[Event]:
    return [Event(*event) for event in output.data["events"]] if output and output.data else []


@dataclass(frozen=True, slots=True)
class Word:
    """A word of the confirmed text. `start` and `end` place what was offered for it in the output's text."""

    typed: str
    offered: str
    start: int
    end: int

    @property
    def predicted(self) -> bool:
        return self.offered == self.typed


def words_of(output: Output) -> Iterator[Word]:
    start = 0
    for event in events_of(output):
        if event.starts_word:
            end = start + len(event.first_word or NOTHING)
            yield Word(event.typed, event.first_word, start, end)
            start = end + 1
