"""ROUGE-1, ROUGE-2, ROUGE-L and ROUGE-Lsum. A row holds the F1 against the best reference, from 0 to 1, and 1."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from scoring.data import Output
from scoring.formats.tokenizer_names import is_english
from scoring.metric import Floats, Gold, Measure, Statistics, ratio
from scoring.registry import register_metric
from scoring.text import options
from scoring.text.batches import Batch, Splitter, count_rows
from scoring.text.detection import has_many_foreign_letters, sampled_references, seems_english
from scoring.text.pairs import checked_lengths, word_differences
from scoring.text.signature import ROUGE_SCORE, tool_signature
from scoring.text.token_metric import TokenMetric, percentage, rows_for_mean

ALPHABETS = ("auto", "ascii", "unicode")
_BETWEEN_SENTENCES = re.compile(r"[a-z]{3} ?[.!?] +\w|[。！？]\w")


@dataclass(frozen=True, kw_only=True)
class Rouge(TokenMetric):
    citation = "Lin (2004), ROUGE: A Package for Automatic Evaluation of Summaries"
    # With no language named, the references together decide how all of them are split.
    scores_examples_alone = False
    weighs_all_examples = True

    alphabet: Annotated[str, "`ascii` or `unicode`. With `auto`, the language of the set decides."] = "auto"
    use_stemmer: Annotated[bool, "Whether to compare the English stems of words longer than three characters."] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        options.check_choice(self, "alphabet", ALPHABETS)
        options.check_flags(self, "use_stemmer")

    @property
    def measures(self) -> tuple[Measure, ...]:
        return (Measure(self.name, self.label, percentage),)

    def for_set(self, gold: Gold) -> Self:
        # Words from a to z are found in the same way in any language.
        return self if self.alphabet == "ascii" else super().for_set(gold)

    def statistics(self, gold: Gold, outputs: Sequence[Output], threads: int = 1) -> Statistics:
        from scoring.text.tokens import AsciiWords, PlainWords, Stems

        words = AsciiWords() if self._keeps_to_ascii(gold) else PlainWords(self.tokenizer)
        splitter: Splitter = Stems(words) if self.use_stemmer else words

        def rows(batch: Batch, texts: list[str]) -> Floats:
            shared, on_both_sides = self._overlap(batch, texts, splitter)
            return rows_for_mean(batch.per_example(np.maximum, ratio(2 * shared, on_both_sides)))

        return count_rows(gold, outputs, threads, rows)

    def signature(self, gold: Gold) -> str:
        tokenizer = "ascii" if self._keeps_to_ascii(gold) else self.tokenizer_signature
        fields = {"case": "lc", "tok": tokenizer, "punct": False, "stem": self.use_stemmer}
        return tool_signature(gold, ROUGE_SCORE, fields)

    def warnings(self, gold: Gold) -> list[str]:
        if self._keeps_to_ascii(gold):
            if not gold.derive(has_many_foreign_letters):
                return []
            return [
                "The chosen language or alphabet makes ROUGE keep only a-z and 0-9, "
                "but the references have many other letters."
            ]
        messages = super().warnings(gold)
        if self.use_stemmer and self.lang and not is_english(self.lang):
            messages.append(f"{self.label}'s stemmer knows only English, but lang is {self.lang!r}.")
        return messages

    def _keeps_to_ascii(self, gold: Gold) -> bool:
        if self.alphabet != "auto":
            return self.alphabet == "ascii"
        return is_english(self.lang) if self.lang else gold.derive(seems_english)

    @abstractmethod
    def _overlap(self, batch: Batch, texts: list[str], splitter: Splitter) -> tuple[NDArray[Any], NDArray[Any]]:
        """For each reference, the units that it shares with the hypothesis, and the units of the two together."""


class RougeN(Rouge):
    order: ClassVar[int]

    def _overlap(self, batch: Batch, texts: list[str], splitter: Splitter) -> tuple[NDArray[Any], NDArray[Any]]:
        from scoring.text.kernels.ngrams import count_matches

        hypotheses, references = batch.words(splitter, texts)
        matches = count_matches(*hypotheses, *references, batch.first_reference, self.order, False)
        lengths = np.array([batch.per_reference(hypotheses.lengths), references.lengths])
        return matches[:, -1], np.maximum(lengths - self.order + 1, 0).sum(axis=0)


@register_metric
class Rouge1(RougeN):
    name = "rouge_1"
    label = "ROUGE-1"
    summary = "F1 of the words shared with the reference."
    order = 1


@register_metric
class Rouge2(RougeN):
    name = "rouge_2"
    label = "ROUGE-2"
    summary = "F1 of the word pairs shared with the reference."
    order = 2


@register_metric
class RougeL(Rouge):
    name = "rouge_l"
    label = "ROUGE-L"
    summary = "F1 of the longest sequence of words that the reference has in the same order, gaps allowed."

    def _overlap(self, batch: Batch, texts: list[str], splitter: Splitter) -> tuple[NDArray[Any], NDArray[Any]]:
        differences, *lengths = word_differences(batch, texts, splitter, substitutes=False)
        on_both_sides = np.add(*lengths)
        return (on_both_sides - differences) // 2, on_both_sides


@register_metric
class RougeLsum(Rouge):
    name = "rouge_lsum"
    label = "ROUGE-Lsum"
    summary = "ROUGE-L for summaries with a sentence on each line, in which the order of the sentences is free."

    def warnings(self, gold: Gold) -> list[str]:
        messages = super().warnings(gold)
        if gold.derive(_has_unsplit_sentences):
            messages.append(
                "ROUGE-Lsum takes each line as a sentence, but the references have several sentences on one line. "
                "For figures like published ones, put a line break after each sentence of references and outputs."
            )
        return messages

    def _overlap(self, batch: Batch, texts: list[str], splitter: Splitter) -> tuple[NDArray[Any], NDArray[Any]]:
        from scoring.text.kernels.subsequences import count_union_matches
        from scoring.text.tokens import Sentences, numbered

        hypotheses, references = Sentences(splitter)(texts), batch.references(Sentences(splitter))
        lengths = np.array([batch.per_reference(hypotheses.texts.lengths), references.texts.lengths])
        checked_lengths(lengths, "words")
        in_hypotheses, in_references = numbered(hypotheses.texts, references.texts, batch.first_reference)
        matches = count_union_matches(
            in_hypotheses.ids,
            hypotheses.sentences.offsets,
            hypotheses.first_sentence,
            in_references.ids,
            references.sentences.offsets,
            references.first_sentence,
            batch.first_reference,
        )
        return matches, lengths.sum(axis=0)


def _has_unsplit_sentences(gold: Gold) -> bool:
    """Whether no reference has a line break, although most have several sentences."""
    references = [text.strip() for text in gold.derive(sampled_references)]
    if any("\n" in text for text in references):
        return False
    return sum(bool(_BETWEEN_SENTENCES.search(text)) for text in references) > len(references) / 2
