"""What all networks share: they batch texts by length, embed references once, and report progress."""

import threading
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from typing import Any

import torch
from numpy.typing import NDArray

from scoring.errors import InputError
from scoring.execution import progress
from scoring.neural.store import EmbeddingStore

Embedding = NDArray[Any]

# Tokens in a batch, padding included. A processor is fastest while a batch fits its cache.
BATCH_TOKENS = {"cpu": 1024, "cuda": 16_384}
_COUNTED_AT_ONCE = 1024


@dataclass(frozen=True)
class Batch:
    texts: list[str]
    # The number of tokens in the longest text, to which the others are padded.
    width: int

    @property
    def tokens(self) -> int:
        return len(self.texts) * self.width


class Encoder(ABC):
    # How many tokens of a text the network reads. The rest is cut off.
    limit: int
    # What a signature says about it.
    description: Mapping[str, object]

    def __init__(self) -> None:
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        self._references = EmbeddingStore()
        self._in_use = threading.RLock()

    @abstractmethod
    def count_tokens(self, texts: Sequence[str]) -> list[int]:
        """Count the tokens of each text, including those beyond the limit."""

    @abstractmethod
    def embed(self, texts: Sequence[str]) -> list[Embedding]:
        """One flat array for each text of one batch. No text is blank."""

    def lengths(self, texts: Sequence[str]) -> list[int]:
        chunks = (texts[start : start + _COUNTED_AT_ONCE] for start in range(0, len(texts), _COUNTED_AT_ONCE))
        with self._in_use:
            return [length for chunk in chunks for length in self.count_tokens(chunk)]

    def pairs(
        self, outputs: Sequence[str], references: Sequence[Sequence[str]], threads: int
    ) -> Iterator[tuple[int, Embedding, dict[int, Embedding]]]:
        """Yield each example's position with the embeddings of its output and of its references, in any order.

        Blank texts are left out.
        """
        positions_of = defaultdict(list)
        for position, (output, own) in enumerate(zip(outputs, references, strict=True)):
            if output.strip() and any(map(str.strip, own)):
                positions_of[output].append(position)
        needed = {text for group in positions_of.values() for at in group for text in references[at] if text.strip()}
        with self._running(threads):
            store = self._references
            store.make_room_for({text for own in references for text in own})
            of_references = self._batches([text for text in needed if text not in store])
            of_outputs = self._batches([text for text in positions_of if text not in needed])
            tally = progress.Tally(sum(batch.tokens for batch in (*of_references, *of_outputs)))
            for text, embedding in self._embed_all(of_references, tally):
                store[text] = embedding
            equal_to_a_reference = ((text, store[text]) for text in positions_of if text in needed)
            for output, embedding in chain(equal_to_a_reference, self._embed_all(of_outputs, tally)):
                for at in positions_of[output]:
                    by_place = {place: store[text] for place, text in enumerate(references[at]) if text.strip()}
                    yield at, embedding, by_place

    def _batches(self, texts: list[str]) -> list[Batch]:
        """The longest texts come first, so that a lack of memory shows at once."""
        batches: list[Batch] = []
        for length, text in sorted(zip(self.lengths(texts), texts, strict=True), reverse=True):
            if not batches or batches[-1].tokens + batches[-1].width > BATCH_TOKENS[self.device]:
                batches.append(Batch([], width=min(length, self.limit)))
            batches[-1].texts.append(text)
        return batches

    def _embed_all(self, batches: list[Batch], tally: progress.Tally) -> Iterator[tuple[str, Embedding]]:
        for batch in batches:
            with torch.inference_mode():
                embeddings = self.embed(batch.texts)
            yield from zip(batch.texts, embeddings, strict=True)
            tally.add(batch.tokens)

    @contextmanager
    def _running(self, threads: int) -> Iterator[None]:
        with self._in_use:
            before = torch.get_num_threads()
            torch.set_num_threads(threads)
            try:
                yield
            except torch.OutOfMemoryError as error:
                raise InputError(
                    "The GPU is out of memory. Free some, or set CUDA_VISIBLE_DEVICES= to do without."
                ) from error
            finally:
                torch.set_num_threads(before)
