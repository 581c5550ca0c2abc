"""Baselines that can learn from a translation memory."""

from abc import abstractmethod
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from scoring.adaptation.splitting import plain
from scoring.baselines import Baseline, Option
from scoring.data import Example, Output
from scoring.errors import InputError
from scoring.text.formats.tmx import Memory, read_pairs

MEMORY = Option("memory", "A TMX file to adapt on.", takes_file=True)


class Translator(Baseline):
    """A new one is made for each run, so one that has not been told to `adapt` is the unadapted system."""

    kinds = ("generation",)
    options: ClassVar[tuple[Option, ...]] = (MEMORY,)

    @abstractmethod
    def adapt(self, memory: Memory) -> None:
        """Learn from `memory.pairs`. The TMX itself is `self.context.files["memory"]`."""

    @abstractmethod
    def translate(self, sources: Sequence[str]) -> Iterable[str]:
        """One translation per source, in order. Yield them one by one, so that progress shows."""

    @property
    def system(self) -> str:
        return f"{self.name}_{'adapted' if MEMORY.name in self.context.files else 'unadapted'}"

    def missing(self) -> str:
        return "" if self.context.has_text_sources else "This set has no text sources to translate."

    def predict(self, examples: Sequence[Example]) -> Iterator[Output]:
        if file := self.context.files.get(MEMORY.name):
            self.adapt(read_pairs(file, self.context.source_lang, self.context.lang, []))
        for number, text in enumerate(self.translate([example.sources[0] for example in examples]), 1):
            if not isinstance(text, str):
                raise InputError(f"{self.name} gave {text!r:.40} for sentence {number}, which is not text.")
            yield Output(text)


class FuzzyMemory(Translator):
    name = "fuzzy-memory"
    label = "Fuzzy-match memory"
    summary = "Takes the translation of the most similar source in a memory, or else copies the source."
    options = (
        MEMORY,
        Option(
            "threshold",
            "The least similarity, in percent, that counts as a match.",
            choices=("70", "0", "50", "60", "75", "80", "85", "90", "95", "100"),
        ),
    )

    def __init__(self) -> None:
        self._translations: dict[str, str] = {}

    def adapt(self, memory: Memory) -> None:
        targets: dict[str, Counter[str]] = defaultdict(Counter)
        for source, target in memory.pairs:
            targets[plain(source)][target] += 1
        self._translations = {source: counts.most_common(1)[0][0] for source, counts in targets.items()}

    def translate(self, sources: Sequence[str]) -> Iterator[str]:
        threshold = int(self.context.values.get("threshold", self.options[1].choices[0]))
        known = list(self._translations)
        # The cutoff is a little lower, so that rounding does not reject a match exactly at the threshold.
        cutoff = max(threshold / 100 - 1e-6, 0)
        for source in sources:
            key = plain(source)
            if key and key not in self._translations:
                match = process.extractOne(key, known, scorer=Levenshtein.normalized_similarity, score_cutoff=cutoff)
                key = match[0] if match else key
            yield self._translations.get(key, source)
