"""RIBES's word alignment, on the numbers that `words.number_words` gives.

A word is aligned by the shortest phrase that starts or ends with it and occurs exactly once on each side. Among the
sorted suffixes of both sides together, such a phrase is a prefix that two neighbours share with each other alone. So
the time is n log n even on a line that repeats itself, where trying ever longer phrases would take cubic time.
"""

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from scoring.execution.compiling import kernel

Codes = NDArray[np.uint32]
Indices = NDArray[np.int64]

NO_PHRASE = 2**62


@kernel
def count_rising_pairs(
    hypotheses: Codes,
    hypothesis_offsets: Indices,
    references: Codes,
    reference_offsets: Indices,
    first_reference: Indices,
) -> Indices:
    """For each reference: the words aligned with it, and how many of their pairs are in its order."""
    counts = np.zeros((len(reference_offsets) - 1, 2), np.int64)
    for example in range(len(hypothesis_offsets) - 1):
        hypothesis = hypotheses[hypothesis_offsets[example] : hypothesis_offsets[example + 1]]
        for line in range(first_reference[example], first_reference[example + 1]):
            reference = references[reference_offsets[line] : reference_offsets[line + 1]]
            counts[line, 0], counts[line, 1] = _rising_pairs(_align(hypothesis, reference), len(reference))
    return counts


@register_jitable
def _align(hypothesis: Codes, reference: Codes) -> Indices:
    """Each word's place in the reference, or -1."""
    words, last = len(hypothesis), len(reference) - 1
    right, places = _unique_phrases(hypothesis[::1], reference[::1])
    left, places_from_end = _unique_phrases(hypothesis[::-1], reference[::-1])
    for word in range(words):
        mirrored = words - 1 - word
        if left[mirrored] < right[word]:
            places[word] = last - places_from_end[mirrored]
        # nltk's bound, which stops one word short of the start of the line for words in its second half.
        if min(left[mirrored], right[word]) >= max(word, words - word + 1):
            places[word] = -1
    return places


@register_jitable
def _unique_phrases(hypothesis: Codes, reference: Codes) -> tuple[Indices, Indices]:
    """For each word, how many of the next words it takes to be unique on both sides, and where in the reference."""
    words = len(hypothesis)
    text = np.empty(words + len(reference) + 2, np.int64)
    for word in range(words):
        text[word] = hypothesis[word]
    for word in range(len(reference)):
        text[words + 1 + word] = reference[word]
    text[words], text[-1] = words + 1, words + 2
    suffixes, ranks = _sort_suffixes(text)
    shared = _shared_prefixes(text, suffixes, ranks)

    contexts, places = np.full(words, NO_PHRASE), np.full(words, -1)
    for rank in range(1, len(text)):
        first, second = min(suffixes[rank - 1], suffixes[rank]), max(suffixes[rank - 1], suffixes[rank])
        with_others = max(shared[rank - 1], shared[rank + 1])
        if first < words < second and shared[rank] > with_others:
            contexts[first], places[first] = with_others, second - words - 1
    return contexts, places


@register_jitable
def _sort_suffixes(text: Indices) -> tuple[Indices, Indices]:
    """Their starts in order, and each start's rank, by prefix doubling. The last symbol is unique; none exceeds n."""
    size = len(text)
    ranks, finer = text.copy(), np.empty(size, np.int64)
    suffixes, by_second_half, ends = np.arange(size), np.empty(size, np.int64), np.empty(size + 1, np.int64)
    half = 0
    while True:
        ends[:] = 0
        for index in range(size):
            by_second_half[index] = suffixes[index] - half + (size if suffixes[index] < half else 0)
            ends[ranks[index]] += 1
        for rank in range(size):
            ends[rank + 1] += ends[rank]
        for index in range(size - 1, -1, -1):
            start = by_second_half[index]
            ends[ranks[start]] -= 1
            suffixes[ends[ranks[start]]] = start
        highest, previous = -1, (-1, -1)
        for index in range(size):
            start = suffixes[index]
            halves = ranks[start], ranks[start + half - (size if start + half >= size else 0)]
            highest += halves != previous
            finer[start], previous = highest, halves
        if highest == size - 1:
            return suffixes, finer
        ranks, finer, half = finer, ranks, max(1, 2 * half)


@register_jitable
def _shared_prefixes(text: Indices, suffixes: Indices, ranks: Indices) -> Indices:
    """By rank, the length of what a suffix shares with the one before it (Kasai et al., 2001); 0 at both ends."""
    shared = np.zeros(len(text) + 1, np.int64)
    length = 0
    for start in range(len(text)):
        if ranks[start] == 0:
            length = 0
            continue
        other = suffixes[ranks[start] - 1]
        while text[start + length] == text[other + length]:
            length += 1
        shared[ranks[start]] = length
        length = max(0, length - 1)
    return shared


@register_jitable
def _rising_pairs(places: Indices, reference_length: int) -> tuple[int, int]:
    """A Fenwick tree counts the earlier words that lie before each place."""
    tree = np.zeros(reference_length + 1, np.int64)
    aligned = rising = 0
    for place in places:
        if place < 0:
            continue
        aligned += 1
        node = place
        while node > 0:
            rising += tree[node]
            node -= node & -node
        node = place + 1
        while node <= reference_length:
            tree[node] += 1
            node += node & -node
    return aligned, rising
