"""Makes attention checks: copies of an output with one error that no attentive reader misses."""

import random
import re
from dataclasses import dataclass

from scoring.data import Output

_WORD = re.compile(r"\S+")
_FEWEST_WORDS = 4
_MOST_WORDS_REPLACED = 6
# A text whose words are longer than this on average is taken to be in a script without spaces.
_LONGEST_MEAN_WORD = 12


@dataclass(frozen=True)
class Damage:
    """The error is at `start` to `end` of the copy's text, and in `tuple_index` if it has tuples."""

    output: Output
    start: int
    end: int
    tuple_index: int | None = None


def _pieces(text: str) -> list[tuple[int, int]]:
    words = [match.span() for match in _WORD.finditer(text)]
    if len(text) <= _LONGEST_MEAN_WORD * len(words):
        return words
    return [match.span() for match in re.finditer(r"\w\w", text)]


def foreign_words(text: str, donor: str, chance: random.Random) -> Damage | None:
    """Replace some words with those of `donor`. Return `None` if the text is too short."""
    own, foreign = _pieces(text), _pieces(donor)
    length = min(max(2, len(own) // 3), _MOST_WORDS_REPLACED, len(foreign))
    if len(own) < _FEWEST_WORDS or length < 2:
        return None

    def stretch(pieces: list[tuple[int, int]]) -> tuple[int, int]:
        # The ends are spared where there is room, since a capital or a full stop out of place gives the copy away.
        margin = int(len(pieces) >= length + 2)
        first = chance.randint(margin, len(pieces) - length - margin)
        return pieces[first][0], pieces[first + length - 1][1]

    start, end = stretch(own)
    words = donor[slice(*stretch(foreign))]
    if words in text:
        return None
    return Damage(Output(text[:start] + words + text[end:]), start, start + len(words))
