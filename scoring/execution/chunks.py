"""`itertools.batched`, which Python 3.11 lacks."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")


def chunked(items: Iterable[T], size: int = 500) -> Iterator[list[T]]:
    """The default is well below any database's limit on the parameters of one query."""
    rest = iter(items)
    while chunk := list(islice(rest, size)):
        yield chunk
