"""Cuts a set into batches of consecutive examples. A thread tokenises and scores one batch at a time."""

from collections.abc import Callable, Sequence, Sized
from dataclasses import dataclass, field
from itertools import chain
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from scoring.data import Example, Output, usable
from scoring.execution.string_lists import as_list, lone_references, references_of, texts_of
from scoring.execution.threads import map_in_threads
from scoring.metric import Gold, Statistics

if TYPE_CHECKING:
    from scoring.text.tokens import Spellings, Tokens

T = TypeVar("T")
Splitter = Callable[[Sequence[str]], "Spellings"]

# A batch is small enough for the processor's cache and for even sharing, and large enough to hide Python's overhead.
BATCH_CHARACTERS = 64_000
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

    def words(self, splitter: Splitter, texts: Sequence[str]) -> "tuple[Tokens, Tokens]":
        """The words of the hypotheses `texts` and of the references, with equal ids where an example's are equal."""
        from scoring.text.tokens import numbered

        return numbered(splitter(texts), self.references(splitter), self.first_reference)

    @property
    def has_several_references(self) -> bool:
        """Whether any example has. If none has, there is nothing to repeat or to choose from."""
        return len(self.reference_texts) >= len(self.first_reference)

    @property
    def reference_counts(self) -> NDArray[np.int64]:
        return self.first_reference[1:] - self.first_reference[:-1]

    def per_reference(self, values: NDArray[Any]) -> NDArray[Any]:
        """Each example's value, once for each of its references."""
        return values.repeat(self.reference_counts, axis=0) if self.has_several_references else values

    def per_example(self, combine: np.ufunc, values: NDArray[Any]) -> NDArray[Any]:
        """The values of each example's references, combined by `np.minimum` or the like."""
        return combine.reduceat(values, self.first_reference[:-1]) if self.has_several_references else values

    def best_references(self, merits: NDArray[Any]) -> NDArray[np.int64]:
        """The index of each example's reference of highest merit, the first on a tie."""
        if not self.has_several_references:
            return self.first_reference[:-1]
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
    texts = texts_of(outputs)
    rows = map_in_threads(lambda batch: rows_of(batch, texts[batch.examples]), batches(gold), threads)
    return Statistics.complete(np.concatenate(rows))


def _make_batches(gold: Gold) -> list[Batch]:
    texts, first_reference = _usable_references(gold.examples)
    characters_before = offsets_of(texts)[first_reference]
    made: list[Batch] = []
    start = 0
    while start < len(gold) or not made:
        # The example that reaches the limit is the last one.
        full = int(characters_before.searchsorted(characters_before[start] + BATCH_CHARACTERS))
        stop = min(full, start + BATCH_EXAMPLES, len(gold))
        own = first_reference[start : stop + 1]
        made.append(Batch(slice(start, stop), texts[own[0] : own[-1]], own - own[0]))
        start = stop
    return made


def _usable_references(examples: Sequence[Example]) -> tuple[list[str], NDArray[np.int64]]:
    """Those of all examples, and where each example's start."""
    lone = lone_references(examples)
    if lone is not None and not any(map(str.isspace, lone)):
        return as_list(lone), np.arange(len(lone) + 1)
    references = references_of(examples)
    texts = list(chain.from_iterable(references))
    if not all(references) or not all(texts) or any(map(str.isspace, texts)):
        references = list(map(usable, references))
        texts = list(chain.from_iterable(references))
    return texts, offsets_of(references)


def offsets_of(items: Sequence[Sized]) -> NDArray[np.int64]:
    """Where each item starts, and the last one ends, if they are laid end to end."""
    return np.fromiter(chain([0], map(len, items)), np.int64, len(items) + 1).cumsum()
