"""WER, its three parts, and CER. A row holds the edits to the closest reference, and that reference's length."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.data import Output
from scoring.formats.normalizer_names import BASIC, ENGLISH, MULTILINGUAL, NONE, NORMALIZERS
from scoring.formats.tokenizer_names import SPLIT_AT_SPACES, choose_tokenizer
from scoring.metric import Floats, Gold, Measure, Metric, Statistics
from scoring.registry import register_metric
from scoring.text import options
from scoring.text.batches import Batch, batches, count_rows
from scoring.text.counted_texts import CountedTexts
from scoring.text.detection import sampled_references
from scoring.text.normalizers import breaks_words, library
from scoring.text.pairs import Pairs, character_pairs, word_differences, word_pairs
from scoring.text.signature import JIWER, tool_signature
from scoring.text.token_metric import TokenMetric


class CountedWords(NamedTuple):
    reference: list[str]
    output: list[str]


@dataclass(frozen=True, kw_only=True)
class ErrorRate(Metric):
    citation = "Levenshtein (1966), Binary Codes Capable of Correcting Deletions, Insertions, and Reversals"
    kinds = ("generation",)
    scores_examples_alone = True
    weighs_all_examples = True
    unit: ClassVar[str]
    # rapidfuzz's name for the only kind of edit that counts; empty for all kinds.
    edit: ClassVar[str] = ""

    lowercase: Annotated[bool, "Whether to ignore letter case."] = False
    normalize: Annotated[str, "The normaliser: `none`, `basic`, `english` or `multilingual`."] = NONE

    def __post_init__(self) -> None:
        options.check_flags(self, "lowercase")
        options.check_choice(self, "normalize", NORMALIZERS)

    @property
    def measures(self) -> tuple[Measure, ...]:
        return (Measure(self.name, self.label, _rate, higher_is_better=False),)

    def statistics(self, gold: Gold, outputs: Sequence[Output], threads: int = 1) -> Statistics:
        return count_rows(gold, outputs, threads, partial(self._rows, gold))

    def signature(self, gold: Gold) -> str:
        fields = {"case": "lc" if self.lowercase else "mixed", "unit": self.unit}
        if self.normalize != NONE:
            fields |= {"case": "lc", "norm": self.normalize, "normalizer": library()}
        return tool_signature(gold, JIWER, fields)

    def counted_words(self, gold: Gold, texts: Sequence[str]) -> Iterator[CountedWords]:
        """The words or characters that are compared: those of each text, and of the reference closest to it.

        rapidfuzz's `Levenshtein.editops(reference, output)` on them gives the edits that are counted.
        """
        from rapidfuzz.distance import Levenshtein

        for stored in batches(gold):
            batch, own = self._as_counted(gold, stored, list(texts[stored.examples]))
            # This also refuses a text that is too long.
            pairs, closest = self._pairs(batch, own), batch.first_reference[:-1]
            if len(batch.reference_texts) > len(own):
                closest = batch.best_references(-pairs.compare(Levenshtein.distance))
            references = [batch.reference_texts[index] for index in closest]
            yield from map(CountedWords, self._split(references), self._split(own))

    def warnings(self, gold: Gold) -> list[str]:
        if self.normalize not in (BASIC, ENGLISH) or not breaks_words(gold.derive(sampled_references)):
            return super().warnings(gold)
        return [
            f"The normaliser {self.normalize} removes the combining marks in these references, such as vowel signs, so "
            "errors in them go unseen. The normaliser multilingual keeps them."
        ]

    @property
    def tokenizer(self) -> str:
        """What splits the texts while the best of very many wordings is looked for."""
        return "char" if self.normalize == MULTILINGUAL else "none"

    @abstractmethod
    def _pairs(self, batch: Batch, texts: list[str]) -> Pairs: ...

    @abstractmethod
    def _split(self, lines: Sequence[str]) -> list[list[str]]: ...

    def _as_counted(self, gold: Gold, batch: Batch, texts: list[str]) -> tuple[Batch, list[str]]:
        return gold.derive(CountedTexts, batch, self.normalize, self.tokenizer, self.lowercase).beside(texts)

    def _rows(self, gold: Gold, batch: Batch, texts: list[str]) -> NDArray[np.int32]:
        from rapidfuzz.distance import Levenshtein

        batch, texts = self._as_counted(gold, batch, texts)
        pairs = self._pairs(batch, texts)
        distances = pairs.compare(Levenshtein.distance)
        closest = batch.best_references(-distances)
        edits = distances[closest]
        if self.edit:
            scripts = (Levenshtein.editops(pairs.references[index], pairs.hypotheses[index]) for index in closest)
            edits = np.array([[step[0] for step in script.as_list()].count(self.edit) for script in scripts])
        return np.column_stack([edits, pairs.reference_lengths[closest]]).astype(np.int32)


@dataclass(frozen=True, kw_only=True)
class WordErrorRate(ErrorRate, TokenMetric):
    """Splits at spaces, as jiwer does. Only a language without them takes the set's tokeniser."""

    unit = "word"

    def __post_init__(self) -> None:
        ErrorRate.__post_init__(self)
        TokenMetric.__post_init__(self)

    @property
    def tokenizer(self) -> str:
        named = choose_tokenizer(self.tokenize or "", self.lang or "")
        return named if named not in SPLIT_AT_SPACES and self.is_for_unspaced_text else "none"

    def signature(self, gold: Gold) -> str:
        tokenizer = "" if self.splits_at_spaces else f"|tok:{self.tokenizer_signature}"
        return super().signature(gold) + tokenizer

    def _pairs(self, batch: Batch, texts: list[str]) -> Pairs:
        from scoring.text.tokens import Words

        return word_pairs(batch, texts, Words(self.tokenizer, self.lowercase))

    def _split(self, lines: Sequence[str]) -> list[list[str]]:
        from scoring.text.tokens import Words

        return Words(self.tokenizer, self.lowercase).strings(lines)


@register_metric
class Wer(WordErrorRate):
    name = "wer"
    label = "WER"
    summary = "Inserted, deleted and substituted words per 100 reference words. Lower is better."

    def _rows(self, gold: Gold, batch: Batch, texts: list[str]) -> NDArray[np.int32]:
        from scoring.text.tokens import Words

        batch, texts = self._as_counted(gold, batch, texts)
        edits, lengths, _ = word_differences(batch, texts, Words(self.tokenizer, self.lowercase), substitutes=True)
        rows = np.empty((len(edits), 2), np.int32)
        rows[:, 0], rows[:, 1] = edits, lengths
        return rows[batch.best_references(-edits)] if batch.has_several_references else rows


@register_metric
class WerInsertions(WordErrorRate):
    name = "wer_ins"
    label = "WER insertions"
    summary = "The part of WER that is extra words. Lower is better."
    edit = "insert"
    diagnostic = True


@register_metric
class WerDeletions(WordErrorRate):
    name = "wer_del"
    label = "WER deletions"
    summary = "The part of WER that is missing words. Lower is better."
    edit = "delete"
    diagnostic = True


@register_metric
class WerSubstitutions(WordErrorRate):
    name = "wer_sub"
    label = "WER substitutions"
    summary = "The part of WER that is wrong words. Lower is better."
    edit = "replace"
    diagnostic = True


@register_metric
class Cer(ErrorRate):
    name = "cer"
    label = "CER"
    summary = "Inserted, deleted and substituted characters per 100 reference characters. Lower is better."
    unit = "char"

    def _pairs(self, batch: Batch, texts: list[str]) -> Pairs:
        return character_pairs(batch, texts, _single_spaced_lowercase if self.lowercase else _single_spaced)

    def _split(self, lines: Sequence[str]) -> list[list[str]]:
        return list(map(list, _single_spaced_lowercase(lines) if self.lowercase else _single_spaced(lines)))


def _single_spaced(lines: Sequence[str]) -> list[str]:
    return [" ".join(line.split()) for line in lines]


def _single_spaced_lowercase(lines: Sequence[str]) -> list[str]:
    return [line.lower() for line in _single_spaced(lines)]


def _rate(sums: Floats) -> Floats:
    """With nothing to divide by, each insertion counts as a whole error, as in jiwer."""
    return 100 * sums[..., 0] / np.where(sums[..., 1] > 0, sums[..., 1], 1)
