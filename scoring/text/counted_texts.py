"""The texts as WER and CER count them: normalised, and with the wordings that a reference's alternatives allow."""

import numpy as np

from scoring.execution.string_lists import have_fact
from scoring.formats.normalizer_names import NONE
from scoring.metric import Gold
from scoring.text import alternatives
from scoring.text.batches import Batch
from scoring.text.normalizers import normalizer


class CountedTexts:
    """One batch's references, prepared once for all systems. Get it with `gold.derive`."""

    def __init__(self, gold: Gold, batch: Batch, normalize: str, tokenizer: str, lowercase: bool) -> None:
        self._batch, self._normalize = batch, normalize
        self._tokenizer, self._lowercase = tokenizer, lowercase
        # By the place of their example, the references with too many wordings to try each.
        self._lattices: dict[int, list[alternatives.Lattice]] = {}
        examples = gold.examples[batch.examples]
        if normalize == NONE and not have_fact(examples, alternatives.ALTERNATIVES):
            return
        self._references = []
        for at, example in enumerate(examples):
            texts = []
            for line in alternatives.lines_of(example):
                if alternatives.count_wordings(line) <= alternatives.FEW_WORDINGS:
                    texts += alternatives.wordings(line)
                else:
                    self._lattices.setdefault(at, []).append(alternatives.Lattice(line, self._words))
            # A reference that normalising empties stays one, as in jiwer: each word of the output is an insertion.
            self._references.append(self._normalized(list(dict.fromkeys([*texts, *example.usable_references]))))
        self._batch = self._batch_of(self._references)

    def beside(self, outputs: list[str]) -> tuple[Batch, list[str]]:
        """The references to compare one system's `outputs` with, and those outputs."""
        if not self._lattices:
            return self._batch, self._normalized(outputs)
        references = list(self._references)
        for at, lattices in self._lattices.items():
            references[at] = self._normalized([each.closest(outputs[at]) for each in lattices]) + references[at]
        return self._batch_of(references), self._normalized(outputs)

    def _normalized(self, texts: list[str]) -> list[str]:
        if self._normalize == NONE:
            return texts
        return list(map(normalizer(self._normalize, keeps_spaces=self._tokenizer == "none"), texts))

    def _words(self, text: str) -> list[str]:
        from scoring.text.tokens import Words

        return Words(self._tokenizer, self._lowercase).strings(self._normalized([text]))[0]

    def _batch_of(self, references: list[list[str]]) -> Batch:
        starts = np.cumsum([0, *map(len, references)], dtype=np.int64)
        return Batch(self._batch.examples, [text for own in references for text in own], starts)
