"""What the neural metrics have in common."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from scoring.data import Output
from scoring.errors import Unavailable
from scoring.metric import Gold, Metric, Statistics
from scoring.text.token_metric import rows_for_mean

if TYPE_CHECKING:
    from scoring.neural.encoders.base import Embedding, Encoder


@dataclass(frozen=True, kw_only=True)
class NeuralMetric(Metric):
    kinds = ("generation",)
    scores_examples_alone = True
    neural = True

    @abstractmethod
    def encoder(self) -> "Encoder":
        """Loaded on first use. A process keeps the last one of each metric."""

    def warnings(self, gold: Gold) -> list[str]:
        cut = gold.derive(_references_cut_short, self)
        if not cut:
            return []
        return [
            f"{self.measures[0].label} reads only the first {self.encoder().limit:,} subwords of a text, "
            f"which cuts {cut:,} of the references short."
        ]

    @contextmanager
    def importing(self) -> Iterator[None]:
        try:
            yield
        except ImportError as error:
            raise Unavailable(
                f'{self.label} needs the neural extra ({error}). In the checkout, run: pip install -e ".[neural]"'
            ) from error

    def pairs(
        self, gold: Gold, outputs: Sequence[Output], threads: int
    ) -> "Iterator[tuple[int, Embedding, dict[int, Embedding]]]":
        references = [example.references for example in gold.examples]
        return self.encoder().pairs([output.text for output in outputs], references, threads)


@dataclass(frozen=True, kw_only=True)
class CosineMetric(NeuralMetric):
    """A row holds the cosine between the output and its closest reference, and 1. A blank text scores 0."""

    weighs_all_examples = True

    def statistics(self, gold: Gold, outputs: Sequence[Output], threads: int = 1) -> Statistics:
        scores = np.zeros(len(gold))
        for position, output, references in self.pairs(gold, outputs, threads):
            scores[position] = cosines(output[None], np.stack(list(references.values()))).max()
        return Statistics.complete(rows_for_mean(scores))


def cosines(first: "Embedding", second: "Embedding") -> "Embedding":
    """Of each row of `first` with each row of `second`."""

    def unit(vectors: "Embedding") -> "Embedding":
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-12)

    # Not `@`, which would wake NumPy's own threads to compete with torch's.
    return np.einsum("id,jd->ij", unit(first), unit(second)).clip(-1, 1)


def _references_cut_short(gold: Gold, metric: NeuralMetric) -> int:
    encoder = metric.encoder()
    references = [text for example in gold.examples for text in example.references]
    return sum(length > encoder.limit for length in encoder.lengths(references))
