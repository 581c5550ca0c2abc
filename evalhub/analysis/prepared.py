"""Values that a worker has computed ahead, so that a large set's first visitor need not load its matrices.

They are stored under the keys of the process's cache, whose stamps change with the data. So whatever has changed since,
a page finds either what it would compute itself, or nothing.
"""

import hashlib
import hmac
import logging
import pickle
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from django.db import DatabaseError
from django.utils.crypto import salted_hmac

import evalhub
import scoring
from evalhub.analysis.results import Results
from evalhub.benchmarks.caching import cached
from evalhub.jobs.queue import make_key
from evalhub.scores import preparing
from scoring import registry
from scoring.metric import Measure

logger = logging.getLogger(__name__)

T = TypeVar("T")
Values = dict[Hashable, Any]

_SIGNATURE_BYTES = hashlib.sha256().digest_size
_recorded: ContextVar[Values | None] = ContextVar("recorded", default=None)
_looked_up: WeakKeyDictionary[Results, Values] = WeakKeyDictionary()


def prepared(results: Results, key: Hashable, compute: Callable[[], T]) -> T:
    """As `cached`, but it first looks among what was prepared for these `results`."""

    def find() -> T:
        stored = _stored(results)
        return stored[key] if key in stored else compute()

    value = cached(key, find)
    if (recorded := _recorded.get()) is not None:
        recorded[key] = value
    return value


@contextmanager
def recording(values: Values) -> Iterator[None]:
    """Adds to `values` whatever `prepared` is asked for meanwhile."""
    token = _recorded.set(values)
    try:
        yield
    finally:
        _recorded.reset(token)


def can_be_prepared(results: Results) -> bool:
    """A plug-in's formula may be edited at any time, which no stamp would show."""
    is_large = preparing.is_worthwhile(results.eval_set, len(results.runs))
    return is_large and all(registry.is_ours(metric.name) for metric in results.metrics.values())


def prepare_if_missing(results: Results) -> None:
    """For the next process, where no job was queued: after an upgrade, or when a system was archived or published."""

    def ask() -> None:
        if not _stored(results) and not results.eval_set.prepared_views.filter(basis=basis).exists():
            preparing.start_preparing(results.eval_set)

    if can_be_prepared(results) and not results.pending:
        basis = basis_of(results)
        # The page has its numbers already.
        with suppress(DatabaseError):
            cached(("asked to prepare", basis), ask)


def basis_of(results: Results) -> str:
    scores = (results.score(system, measure) for system in results.runs for measure in results.headlines)
    runs = [(name, run.pk) for name, run in results.runs.items()]
    stamps = [score and score.stamp.hex for score in scores]
    gold = (results.eval_set.stamp.hex, results.eval_set.hidden_references)
    return make_key(code_digest(), gold, runs, list(results.measures), stamps)


@cache
def code_digest() -> str:
    """Other code may compute or hold the values differently, and a checkout changes without a new version number."""
    site, digest = Path(evalhub.__file__).parent, hashlib.sha256()
    for folder in (Path(scoring.__file__).parent, site / "analysis", site / "presentation"):
        for file in sorted(folder.rglob("*.py")):
            digest.update(file.read_bytes())
    return digest.hexdigest()


def pack(values: Values) -> bytes:
    """They are pickled and signed, as the queue's messages are, so that only this installation's are ever unpickled."""
    buffer = BytesIO()
    _Pickler(buffer).dump(values)
    return _signature(buffer.getvalue()) + buffer.getvalue()


@dataclass(frozen=True)
class _Unpacked:
    values: Values
    nbytes: int


def _stored(results: Results) -> Values:
    """A page asks for many values, and looks them up with one query."""
    if results not in _looked_up:
        _looked_up[results] = _look_up(results)
    return _looked_up[results]


def _look_up(results: Results) -> Values:
    if not can_be_prepared(results):
        return {}
    basis = basis_of(results)
    rows = results.eval_set.prepared_views.filter(basis=basis)
    # That there is none must not be kept, since a worker may be about to store it.
    if (pk := rows.values_list("pk", flat=True).first()) is None:
        return {}

    def read() -> _Unpacked:
        packed = bytes(rows.values_list("packed", flat=True).first() or b"")
        return _Unpacked(_unpack(packed, results), 3 * len(packed))

    return cached(("prepared view", basis, pk), read).values


def _unpack(packed: bytes, results: Results) -> Values:
    signature, pickled = packed[:_SIGNATURE_BYTES], packed[_SIGNATURE_BYTES:]
    if not hmac.compare_digest(signature, _signature(pickled)):
        return {}
    try:
        return _Unpickler(pickled, results).load()
    except Exception as error:  # As after an upgrade of NumPy.
        logger.warning("The prepared leaderboard of %s cannot be read, and is computed: %r", results.eval_set, error)
        return {}


def _signature(pickled: bytes) -> bytes:
    return salted_hmac(__name__, pickled, algorithm="sha256").digest()


class _Pickler(pickle.Pickler):
    """A measure holds functions, so only its name is stored."""

    def persistent_id(self, obj: object) -> str | None:
        return obj.name if isinstance(obj, Measure) else None


class _Unpickler(pickle.Unpickler):
    def __init__(self, pickled: bytes, results: Results) -> None:
        super().__init__(BytesIO(pickled))
        self._results = results

    def persistent_load(self, name: str) -> Measure:
        return self._results.measure(name)
