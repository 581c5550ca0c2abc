"""Keeps the embeddings of references. They are on disk, since BERTScore's take 3 to 4 kB for each token."""

import os
import tempfile
import weakref
from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray


class EmbeddingStore:
    """Keeps embeddings by their text, so that they also serve a set that was read again or edited.

    They are in a temporary file, which is deleted with the store.
    """

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._places: dict[str, tuple[int, int, np.dtype[Any]]] = {}
        weakref.finalize(self, self._file.close)

    def __contains__(self, text: str) -> bool:
        return text in self._places

    def __getitem__(self, text: str) -> NDArray[Any]:
        offset, size, dtype = self._places[text]
        self._file.seek(offset)
        return np.frombuffer(self._file.read(size), dtype)

    def __setitem__(self, text: str, embedding: NDArray[Any]) -> None:
        offset = self._file.seek(0, os.SEEK_END)
        self._places[text] = (offset, self._file.write(embedding.tobytes()), embedding.dtype)

    def make_room_for(self, texts: Collection[str]) -> None:
        """Starts afresh if most of what it holds is not among `texts`."""
        if 2 * sum(text in self for text in texts) < len(self._places):
            self._places.clear()
            self._file.truncate(0)
