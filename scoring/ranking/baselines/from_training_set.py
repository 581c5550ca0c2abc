"""Two simple baselines for VisDial, which see neither the image nor the history."""

import json
import math
import re
from abc import abstractmethod
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby

import numpy as np

from scoring.baselines import Baseline, Option
from scoring.data import Example, Output
from scoring.errors import InputError
from scoring.metric import Floats
from scoring.ranking.formats.visdial import read_dialogs
from scoring.ranking.questions import candidates, is_query, ranked, ranks_of

NEIGHBOURS = 20
# A dialog's id, a question and its answer.
Turn = tuple[str, str, str]


@lru_cache(maxsize=2**17)
def _words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", text.casefold()))


class _FromAnswers(Baseline):
    """Never learns from the dialog that it ranks for, even if the training file holds it."""

    kinds = ("ranking",)
    options = (Option("train", "VisDial dialogs to learn from. By default the set's other dialogs.", takes_file=True),)

    def predict(self, examples: Sequence[Example]) -> Iterable[Output | None]:
        if any(map(is_query, examples[:1])):
            raise InputError(f"{self.name} ranks the candidates of VisDial dialogs, and a TREC set has none.")
        train = self.context.files.get("train")
        known = read_dialogs(train, "", needs_truth=False) if train else examples
        turns = [(each.group, each.sources[0], each.references[0]) for each in known if each.references]
        if not turns:
            raise InputError(f"{self.name} has no answers to learn from. Give it dialogs with the option `train`.")
        for example, scores in zip(examples, self.scores(examples, turns), strict=True):
            yield ranked(example, ranks_of(scores))

    @abstractmethod
    def scores(self, examples: Sequence[Example], turns: Sequence[Turn]) -> Iterator[list[float]]: ...

    def lines(self, examples: Sequence[Example], outputs: Sequence[Output | None]) -> Iterable[str]:
        return ["[\n", ",\n".join(json.dumps(output.data) for output in outputs if output), "\n]\n"]


def _places(turns: Sequence[Turn]) -> dict[str, list[int]]:
    """The positions of each dialog's turns."""
    places = defaultdict(list)
    for place, (dialog, _, _) in enumerate(turns):
        places[dialog].append(place)
    return places


class AnswerFrequency(_FromAnswers):
    name = "answer-frequency"
    label = "Answer frequency"
    summary = "Ranks the candidates by how often people gave them as an answer."

    def scores(self, examples: Sequence[Example], turns: Sequence[Turn]) -> Iterator[list[float]]:
        counts, places = Counter(_words(answer) for _, _, answer in turns), _places(turns)
        for dialog, rounds in groupby(examples, lambda example: example.group):
            own = [_words(turns[place][2]) for place in places[dialog]]
            counts.subtract(own)
            for example in rounds:
                yield [counts.get(_words(text), 0) for text in candidates(example)]
            counts.update(own)


class _Questions:
    """Cosines of TF-IDF vectors, with each word counted once."""

    def __init__(self, questions: Sequence[str]) -> None:
        holders = defaultdict(list)
        for place, question in enumerate(questions):
            for word in dict.fromkeys(_words(question)):
                holders[word].append(place)
        self._holders = {word: np.array(places) for word, places in holders.items()}
        self._weights = {word: math.log1p(len(questions) / len(places)) ** 2 for word, places in holders.items()}
        self._size = len(questions)
        self._lengths = np.sqrt(self._overlaps(holders)).clip(min=1e-9)

    def _overlaps(self, words: Iterable[str]) -> Floats:
        sums = np.zeros(self._size)
        for word in words:
            if word in self._holders:
                sums[self._holders[word]] += self._weights[word]
        return sums

    def nearest(self, question: str, barred: list[int]) -> list[tuple[int, float]]:
        """The places of the most similar questions, with their relative similarity. The earlier one wins a tie."""
        likeness = self._overlaps(dict.fromkeys(_words(question))) / self._lengths
        likeness[barred] = 0
        least = np.partition(likeness, -NEIGHBOURS)[-NEIGHBOURS] if self._size > NEIGHBOURS else 0
        near = np.flatnonzero(likeness >= max(least, 1e-9))
        near = near[np.argsort(-likeness[near], kind="stable")[:NEIGHBOURS]]
        return list(zip(near.tolist(), likeness[near].tolist(), strict=True))


class NearestQuestions(_FromAnswers):
    name = "nearest-questions"
    label = "Nearest questions"
    summary = (
        f"Ranks the candidates by the words that they share with the answers to the {NEIGHBOURS} nearest questions."
    )

    def scores(self, examples: Sequence[Example], turns: Sequence[Turn]) -> Iterator[list[float]]:
        questions, places = _Questions([question for _, question, _ in turns]), _places(turns)
        for example in examples:
            votes: dict[str, float] = {}
            for place, likeness in questions.nearest(example.sources[0], places[example.group]):
                words = dict.fromkeys(_words(turns[place][2]))
                for word in words:
                    votes[word] = votes.get(word, 0) + likeness / math.sqrt(len(words))
            yield [_agreement(_words(text), votes) for text in candidates(example)]


def _agreement(words: tuple[str, ...], votes: dict[str, float]) -> float:
    distinct = set(words)
    return math.fsum(votes[word] for word in distinct & votes.keys()) / math.sqrt(len(distinct) or 1)
