"""The examples that stand for a whole set. They depend only on its size, so every process looks at the same ones."""

from collections.abc import Sequence
from operator import itemgetter
from typing import TypeVar

import numpy as np

T = TypeVar("T")

_SAMPLE_SIZE = 1000


def sample(items: Sequence[T]) -> list[T]:
    """All of a small set, and evenly spaced ones of a large set."""
    size = len(items)
    if size <= _SAMPLE_SIZE:
        return list(items)
    return list(itemgetter(*(np.arange(_SAMPLE_SIZE) * size // _SAMPLE_SIZE).tolist())(items))
