"""What every reader yields."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from scoring.data import Example, Part, Relation
from scoring.oie.formats.labels import Label


class Record(NamedTuple):
    """A tuple as its file has it. Without a `relation`, it is only a sentence."""

    file: str
    # It is 0 where the file has no line for each sentence, as in a JSON list.
    line: int
    sentence: str
    relation: Relation | None = None
    # BenchIE's number for the sentence.
    sentence_id: str = ""
    labels: Sequence[Label] = ()
    # True for a gold relation that the system missed, which the file holds only to carry its labels.
    missed: bool = False
    # Tags, group, document and facts of the sentence, in formats that have them.
    about: Example | None = None


class Unreadable(NamedTuple):
    """A line that is skipped, where a format's published files are known to have such lines."""

    file: str
    line: int
    text: str


class Lines(NamedTuple):
    name: str
    lines: list[str]


def two_readings(full: Sequence[str], benchmark: list[str] | None, **extra: Any) -> Relation:
    """Make a tuple from two readings of `[predicate, *arguments]`: ours, and that of the published scorers.

    Theirs is `None` if they skip the tuple.
    """
    texts = [text.strip() for text in full]
    if benchmark != texts:
        extra["benchmark"] = benchmark
    return Relation(Part(texts[0]), tuple(map(Part, texts[1:])), extra=extra)
