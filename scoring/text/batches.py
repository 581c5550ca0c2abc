"""Cuts a set into batches of consecutive examples. A thread tokenises and scores one batch at a time."""

from collections.abc import Callable, Sequence, Sized
from dataclasses import dataclass, field
from itertools import chain, pairwise
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from scoring.data import Output, usable
from scoring.execution.string_lists import references_of, texts_of
from scoring.execution.threads import map_in_threads
from scoring.metric import Gold, Statistics

if TYPE_CHECKING:
    from scoring.text.tokens import Tokens

T = TypeVar("T")
Splitter = Callable[[Sequence[str]], "Tokens"]

# A batch is small enough for the processor's cache and for even sharing, and large enough to hide Python's overhead.
BATCH_CHARACTERS = 32_000
BATCH_EXAMPLES = 256


@dataclass(frozen=True, eq=False)
class Batch:
    examples: slice
    # The usable references of all its examples; those of its example i start at `first_reference[i]`.
    reference_texts: list[str]
    first_reference: NDArray[np.int64]
    _tokens: dict[Callable[..., Any], Any] = field(default_factory=dict)

    def references(self, splitter: Callable[[Sequence[str]], T]) -> T:
        """The references' tokens, kept for other systems and metrics."""
        if splitter not in self._tokens:
            self._tokens[splitter] = splitter(self.reference_texts)
        return self._tokens[splitter]

    @property
    def reference_counts(self) -> NDArray[np.int64]:
        return self.first_reference[1:] - self.first_reference[:-1]

    def per_reference(self, values: NDArray[Any]) -> NDArray[Any]:
        """Each example's value, once for each of its references."""
        return values.repeat(self.reference_counts, axis=0)

    def per_example(self, combine: np.ufunc, values: NDArray[Any]) -> NDArray[Any]:
        """The values of each example's references, combined by `np.minimum` or the like."""
        return combine.reduceat(values, self.first_reference[:-1])

    def best_references(self, merits: NDArray[Any]) -> NDArray[np.int64]:
        """The index of each example's reference of highest merit, the first on a tie."""
        is_best = merits == self.per_reference(self.per_example(np.maximum, merits))
        return self.per_example(np.minimum, np.where(is_best, np.arange(len(merits)), len(merits)))


def batches(gold: Gold) -> list[Batch]:
    return gold.derive(_make_batches)


def count_rows(
    gold: Gold, outputs: Sequence[Output], threads: int, rows_of: Callable[[Batch, list[str]], NDArray[Any]]
) -> Statistics:
    """Join what `rows_of` makes of each batch and its hypotheses."""
    if len(outputs) != len(gold):
        raise ValueError(f"There are {len(outputs)} outputs for {len(gold)} examples.")

    def work(batch: Batch) -> NDArray[Any]:
        return rows_of(batch, texts_of(outputs[batch.examples]))

    return Statistics.complete(np.concatenate(map_in_threads(work, batches(gold), threads)))


def _make_batches(gold: Gold) -> list[Batch]:
    references = references_of(gold.examples)
    texts = list(chain.from_iterable(references))
    if not all(references) or not all(texts) or any(map(str.isspace, texts)):
        references = list(map(usable, references))
        texts = list(chain.from_iterable(references))
    first_reference = _offsets(references)
    characters = np.diff(_offsets(texts)[first_reference])
    # Each example fills a share of a batch, and goes into the batch in which that share begins.
    shares = np.maximum(characters / BATCH_CHARACTERS, 1 / BATCH_EXAMPLES)
    starts = np.flatnonzero(np.diff(np.floor(shares.cumsum() - shares))) + 1
    return [
        Batch(
            slice(start, stop),
            texts[first_reference[start] : first_reference[stop]],
            first_reference[start : stop + 1] - first_reference[start],
        )
        for start, stop in pairwise([0, *starts.tolist(), len(gold)])
    ]


def _offsets(items: Sequence[Sized]) -> NDArray[np.int64]:
    return np.fromiter(chain([0], map(len, items)), np.int64, len(items) + 1).cumsum()
