"""Spelling correction, on prepared texts. Words are named by their index in their text."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.correction.text import characters, words

# Aligning two unrelated lines takes a byte for each pair of their characters.
MAX_CHARACTERS = 20_000


class Counts(NamedTuple):
    tp: int
    fp: int
    fn: int
    # Nothing was to be fixed, and nothing was changed.
    empty: bool


class Rendering(NamedTuple):
    """One or more input words, and the output words that they became. Words are grouped if the output joined them."""

    source: range
    output: range


def match(first: Sequence[str], second: Sequence[str]) -> dict[int, int]:
    """The pairs of equal words in a longest common subsequence."""
    if first == second:
        return {index: index for index in range(len(first))}
    in_first, in_second = _align(first, second, of_words=True)
    pairs = zip(in_first.tolist(), in_second.tolist(), strict=True)
    return {i: j for i, j in pairs if i >= 0 and j >= 0 and first[i] == second[j]}


def renderings(source: str, output: str) -> list[Rendering]:
    if not source or not output:
        return []
    first, second = characters(source), characters(output)
    in_first, in_second = _align(first, second, of_words=False)
    # As in text-correction-benchmarks, only a space ends a word here.
    # Elsewhere a word also ends within the NFKC form of the accent ´.
    ends = [*(at for at, character in enumerate(first) if character == " "), len(first)]
    passed = np.cumsum(in_first >= 0)
    joined = {bisect_left(ends, i) for i in in_first[in_second < 0].tolist() if first[i] == " "}
    inserted = zip(passed[in_first < 0].tolist(), in_second[in_first < 0].tolist(), strict=True)
    splits = Counter(bisect_left(ends, i) for i, j in inserted if second[j] == " ")

    found, start, taken = [], 0, 0
    for word in range(len(ends)):
        if word not in joined:
            count = 1 + sum(splits[member] for member in range(start, word + 1))
            found.append(Rendering(range(start, word + 1), range(taken, taken + count)))
            start, taken = word + 1, taken + count
    return found


def _align(first: Sequence[str], second: Sequence[str], *, of_words: bool) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """For each step, the item that it takes from each side, or -1."""
    from rapidfuzz.distance import Indel

    from scoring.correction.kernels import DELETE, INSERT, align

    if isinstance(first, str) and isinstance(second, str):
        a, b = (np.frombuffer(bytearray(text, "utf-32-le", "surrogatepass"), np.uint32) for text in (first, second))
        bound = Indel.distance(first, second)
    else:
        numbers = {" ": ord(" ")}
        coded = [[numbers.setdefault(item, ord(" ") + len(numbers)) for item in side] for side in (first, second)]
        a, b = (np.array(side, np.uint32) for side in coded)
        bound = Indel.distance(*coded)
    steps = align(a, b, bound, of_words)
    takes_first, takes_second = steps != INSERT, steps != DELETE
    return np.where(takes_first, takes_first.cumsum() - 1, -1), np.where(takes_second, takes_second.cumsum() - 1, -1)


class GoldLine:
    """An input line and its gold, with the words in which they agree."""

    def __init__(self, source: str, gold: str) -> None:
        self.source = source
        self.source_words, self.gold_words = words(source), words(gold)
        self.sound = match(self.source_words, self.gold_words)
        self.misspelt = set(range(len(self.gold_words))) - set(self.sound.values())


class OutputLine:
    """An output line, aligned with its input and with its gold."""

    def __init__(self, gold_line: GoldLine, output: str) -> None:
        self.gold_line, self.output = gold_line, output
        self.words = words(output)
        # `kept` maps input words to equal output words, and `good` maps output words to equal gold words.
        self.kept = match(gold_line.source_words, self.words)
        self.good = match(self.words, gold_line.gold_words)
        self.changed = set(range(len(gold_line.source_words))) - set(self.kept)

    @cached_property
    def renderings(self) -> list[Rendering]:
        return renderings(self.gold_line.source, self.output)

    def counts(self) -> Counts:
        wrong = set(self.changed)
        for rendering in self.renderings if wrong else ():
            if all(word in self.good for word in rendering.output):
                wrong.difference_update(rendering.source)
        misspelt = self.gold_line.misspelt
        fixed = len(misspelt.intersection(self.good.values()))
        return Counts(fixed, len(wrong), len(misspelt) - fixed, not misspelt and not self.changed)
