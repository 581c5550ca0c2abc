"""Reads a large column of many rows in few queries, for callers that go through the rows in order."""

from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet

# How many examples' worth of blobs one query reads.
_MOST_EXAMPLES = 2_000_000


class ReadAhead:
    """Nothing is read until a value is asked for, since most are usually in the cache."""

    def __init__(self, rows: QuerySet[Any], column: str, pks: Iterable[int], *, examples: int) -> None:
        self._rows, self._column, self._pks = rows, column, list(pks)
        self._batch = max(1, _MOST_EXAMPLES // max(examples, 1))
        self._read: dict[int, Any] = {}

    def __call__(self, pk: int) -> Any:
        if pk not in self._read:
            start = self._pks.index(pk)
            batch = self._rows.filter(pk__in=self._pks[start : start + self._batch])
            self._read = dict(batch.values_list("pk", self._column))
        if pk not in self._read:
            raise self._rows.model.DoesNotExist
        return self._read[pk]
