"""What the neural metrics have in common."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

import numpy as np

from scoring.data import Output
from scoring.errors import Unavailable
from scoring.metric import Gold, Metric, Need, Statistics
from scoring.text import options
from scoring.text.signature import tool_signature
from scoring.text.token_metric import rows_for_mean

if TYPE_CHECKING:
    from scoring.neural.encoders.base import Embedding, Encoder


@dataclass(frozen=True, kw_only=True)
class NeuralMetric(Metric):
    kinds = ("generation",)
    needs = (Need.REFERENCES, Need.MODEL)
    scores_examples_alone = True
    neural = True

    truncate: Annotated[bool, "Whether to read only the start of a long text, as the standard tools do."] = False

    def __post_init__(self) -> None:
        options.check_flags(self, "truncate")

    @abstractmethod
    def encoder(self) -> "Encoder":
        """Loaded on first use. A process keeps the last one of each metric."""

    def model_signature(self, gold: Gold, tool: str, fields: Mapping[str, object]) -> str:
        long = f"{'truncated' if self.truncate else 'windows'}-{self.encoder().limit}"
        return tool_signature(gold, tool, {**self.encoder().description, **fields, "long": long})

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
        return self.encoder().pairs([output.text for output in outputs], references, threads, truncate=self.truncate)


@dataclass(frozen=True, kw_only=True)
class CosineMetric(NeuralMetric):
    """A row holds the cosine between the output and its closest reference, and 1. A blank text scores 0."""

    weighs_all_examples = True

    def statistics(self, gold: Gold, outputs: Sequence[Output], threads: int = 1) -> Statistics:
        scores, limit = np.zeros(len(gold)), self.encoder().limit
        for position, output, references in self.pairs(gold, outputs, threads):
            scores[position] = max(_similarity(output, reference, limit) for reference in references.values())
        return Statistics.complete(rows_for_mean(scores))


def _similarity(first: "Embedding", second: "Embedding", limit: int) -> float:
    """The cosine of the two texts' mean windows, lowered where one text is longer than the other.

    The mean of a long text hardly moves when its end is missing, so the lengths count too. The factor is the harmonic
    mean of their ratio and its inverse. A text that fits one window counts as filling it, which makes the factor 1.
    """
    one, other = (max(float(windows["tokens"].sum()), limit) for windows in (first, second))
    cosine = np.einsum("d,d->", _direction(first), _direction(second)).clip(-1, 1)
    return float(cosine) * (2 * one * other / (one**2 + other**2))


def _direction(windows: "Embedding") -> "Embedding":
    """The mean of the windows by their lengths, as a unit vector."""
    shares = windows["tokens"] / windows["tokens"].sum()
    # Not `@`, which would wake NumPy's own threads to compete with torch's.
    mean = np.einsum("w,wd->d", shares, windows["vector"])
    return mean / np.linalg.norm(mean, axis=0).clip(min=1e-12)
