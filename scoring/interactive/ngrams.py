"""The built-in predictor: a word trigram model that prefers words which go with those of the source."""

import re
from bisect import bisect_left, insort
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import islice, takewhile

from scoring.interactive.simulation import normalise

# The weights of the unigram, bigram and trigram estimates.
_WEIGHTS = (0.05, 0.35, 0.6)
# The least weight of a word, which it gets if it has never been seen with any word of the source.
_FLOOR = 0.01


def _source_words(source: str) -> set[str]:
    return set(re.findall(r"\w+", normalise(source).casefold()))


class NgramPredictor:
    """Completes the current word. With a memory among its pairs it is the adapted model, without it the unadapted."""

    def __init__(self, pairs: Iterable[tuple[str, str]] = ()) -> None:
        self._after: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
        self._uses: Counter[tuple[str, ...]] = Counter()
        self._vocabulary: list[str] = []
        # In how many pairs a source word, a target word, and both occur.
        self._in_sources: Counter[str] = Counter()
        self._in_targets: Counter[str] = Counter()
        self._together: dict[str, Counter[str]] = defaultdict(Counter)
        self._steering: tuple[str, dict[str, float]] | None = None
        for source, target in pairs:
            self.learn(source, target)

    def learn(self, source: str, target: str) -> None:
        words, sources = normalise(target).split(), _source_words(source)
        for at, word in enumerate(words):
            if word not in self._after[()]:
                insort(self._vocabulary, word)
            for context in _contexts(words[:at]):
                self._after[context][word] += 1
                self._uses[context] += 1
        self._in_sources.update(sources)
        self._in_targets.update(set(words))
        for word in sources:
            self._together[word].update(set(words))
        self._steering = None

    def __call__(self, source: str, prefix: str) -> str:
        *done, begun = prefix.split(" ")
        contexts = [(weight, each) for weight, each in zip(_WEIGHTS, _contexts(done), strict=True) if self._uses[each]]
        steering, used = self._steer(source), Counter(done)

        def score(word: str) -> float:
            fluency = sum(weight * self._after[each][word] / self._uses[each] for weight, each in contexts)
            # A word that has been typed has probably used up its source word.
            return fluency * (_FLOOR + steering.get(word, 0) ** 2) / (1 + used[word]) ** 2

        later = islice(self._vocabulary, bisect_left(self._vocabulary, begun), None)
        candidates = (word for word in takewhile(lambda word: word.startswith(begun), later) if word != begun)
        return max(candidates, key=score, default=begun).removeprefix(begun)

    def _steer(self, source: str) -> dict[str, float]:
        """For each target word, its highest Dice coefficient with a word of the source."""
        if self._steering is None or self._steering[0] != source:
            best: dict[str, float] = {}
            for known in _source_words(source) & self._together.keys():
                for word, both in self._together[known].items():
                    best[word] = max(best.get(word, 0), 2 * both / (self._in_sources[known] + self._in_targets[word]))
            self._steering = source, best
        return self._steering[1]


def _contexts(before: list[str]) -> tuple[tuple[str, ...], ...]:
    last = ("", "", *before[-2:])
    return (), last[-1:], last[-2:]
