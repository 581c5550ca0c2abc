"""METEOR as nltk has it. A row holds the score against the best reference, from 0 to 1, and 1."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Annotated

import numpy as np

from scoring.data import Output
from scoring.formats.tokenizer_names import is_english
from scoring.metric import Floats, Gold, Measure, Statistics
from scoring.registry import register_metric
from scoring.text import options
from scoring.text.batches import Batch, count_rows
from scoring.text.detection import seems_english
from scoring.text.signature import NLTK, tool_signature
from scoring.text.stems import stem
from scoring.text.token_metric import TokenMetric, percentage, rows_for_mean
from scoring.text.wordnet import load_wordnet

Synonyms = Callable[[str], frozenset[str]]
# The free places of each word in a reference, in rising order.
Places = dict[str, list[int]]


@register_metric
@dataclass(frozen=True, kw_only=True)
class Meteor(TokenMetric):
    name = "meteor"
    label = "METEOR"
    summary = "Recall and precision of English words, stems and synonyms, with a penalty for scattered matches."
    citation = "Lavie and Agarwal (2007), METEOR: An Automatic Metric for MT Evaluation with High Levels of Correlation"
    scores_examples_alone = True
    weighs_all_examples = True

    synonyms: Annotated[bool, "Whether to match WordNet's synonyms too."] = True
    alpha: Annotated[float, "The weight of recall."] = 0.9
    beta: Annotated[float, "The exponent of the penalty for scattered matches."] = 3.0
    gamma: Annotated[float, "The size of the penalty for scattered matches."] = 0.5

    def __post_init__(self) -> None:
        super().__post_init__()
        options.check_flags(self, "synonyms")
        options.check_number(self, "alpha", 0, 1)
        options.check_number(self, "beta", 0, 100)
        options.check_number(self, "gamma", 0, 1)

    @property
    def measures(self) -> tuple[Measure, ...]:
        return (Measure(self.name, self.label, percentage),)

    def statistics(self, gold: Gold, outputs: Sequence[Output], threads: int = 1) -> Statistics:
        synonyms = load_wordnet().synonyms if self.synonyms else None
        # The work is in Python, where more threads would only wait for each other.
        return count_rows(gold, outputs, 1, partial(self._rows, synonyms))

    def signature(self, gold: Gold) -> str:
        fields = {
            "case": "lc",
            "tok": self.tokenizer_signature,
            "synonyms": f"wordnet-{load_wordnet().version}" if self.synonyms else False,
            **{weight: float(getattr(self, weight)) for weight in ("alpha", "beta", "gamma")},
        }
        return tool_signature(gold, NLTK, fields)

    def warnings(self, gold: Gold) -> list[str]:
        messages = super().warnings(gold)
        if not (is_english(self.lang) if self.lang else gold.derive(seems_english)):
            reason = f"lang is {self.lang!r}" if self.lang else "the references seem to be in another language"
            messages.append(f"METEOR's stems and synonyms are English, but {reason}. chrF suits every language.")
        return messages

    def _rows(self, synonyms: Synonyms | None, batch: Batch, texts: list[str]) -> Floats:
        from scoring.text.tokens import LowercasedStrings

        splitter = LowercasedStrings(self.tokenizer)
        references = batch.references(splitter)
        scores = [
            max(self._score(hypothesis, reference, synonyms) for reference in references[first:last])
            for hypothesis, (first, last) in zip(splitter(texts), pairwise(batch.first_reference), strict=True)
        ]
        return rows_for_mean(np.array(scores))

    def _score(self, hypothesis: list[str], reference: list[str], synonyms: Synonyms | None) -> float:
        links = _align(hypothesis, reference, synonyms)
        if not links:
            return 0.0
        chunks = sum(links.get(word - 1) != place - 1 for word, place in links.items())
        harmonic_mean = len(links) / (self.alpha * len(reference) + (1 - self.alpha) * len(hypothesis))
        return harmonic_mean * (1 - self.gamma * (chunks / len(links)) ** self.beta)


def _align(hypothesis: list[str], reference: list[str], synonyms: Synonyms | None) -> dict[int, int]:
    """Places in the reference by place in the hypothesis: equal words, then equal stems, then synonyms of stems."""
    links: dict[int, int] = {}
    # Every pass goes from the last word backwards, and takes the last free place that fits.
    words, _ = _link_equal(list(enumerate(hypothesis))[::-1], list(enumerate(reference)), links)
    if not words or len(links) == len(reference):
        return links
    taken = set(links.values())
    offered = [(place, stem(word)) for place, word in enumerate(reference) if place not in taken]
    stems, free = _link_equal([(position, stem(word)) for position, word in words], offered, links)
    if synonyms:
        for position, word in stems:
            if fitting := [free[synonym] for synonym in synonyms(word) if free.get(synonym)]:
                links[position] = max(fitting, key=lambda places: places[-1]).pop()
    return links


def _link_equal(
    words: list[tuple[int, str]], offered: list[tuple[int, str]], links: dict[int, int]
) -> tuple[list[tuple[int, str]], Places]:
    """Add to `links`, and return what is left on both sides."""
    free: Places = defaultdict(list)
    for place, word in offered:
        free[word].append(place)
    left = []
    for position, word in words:
        if places := free.get(word):
            links[position] = places.pop()
        else:
            left.append((position, word))
    return left, free
