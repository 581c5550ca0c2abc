"""A cache per process for arrays derived from stored data. Keys hold digests or stamps, so nothing goes stale."""

import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

from cachetools import LRUCache

from evalhub.turns import give_way, stepping_aside

T = TypeVar("T")

_CAPACITY = 512 * 2**20
_SMALL_ENTRY = 64 * 2**10


@dataclass
class _Computation:
    thread: int = field(default_factory=threading.get_ident)
    ended: threading.Event = field(default_factory=threading.Event)
    succeeded: bool = False
    value: Any = None


_entries: LRUCache[Hashable, Any] = LRUCache(_CAPACITY, lambda value: _SMALL_ENTRY + getattr(value, "nbytes", 0))
_running: dict[Hashable, _Computation] = {}
_awaited_by_thread: dict[int, _Computation] = {}
_lock = threading.Lock()


def cached(key: Hashable, compute: Callable[[], T]) -> T:
    """Callers share the value and must not change it. A large one states its size as `nbytes`.

    Whoever asks while it is being computed waits for that result. After a failure, the next caller tries again.
    """
    give_way()
    while True:
        with _lock:
            with suppress(KeyError):
                return _entries[key]
            other = _running.get(key)
            if other is None or _waits_for_this_thread(other):
                own = _Computation()
                _running.setdefault(key, own)
                break
            _awaited_by_thread[threading.get_ident()] = other
        _wait_for(other)
        if other.succeeded:
            return other.value
    try:
        own.value, own.succeeded = compute(), True
        return own.value
    finally:
        _end(key, own)


def _waits_for_this_thread(computation: _Computation) -> bool:
    """Then waiting for it would never end."""
    link: _Computation | None = computation
    while link and not link.ended.is_set():
        if link.thread == threading.get_ident():
            return True
        link = _awaited_by_thread.get(link.thread)
    return False


def _wait_for(computation: _Computation) -> None:
    try:
        with stepping_aside():
            computation.ended.wait()
    finally:
        with _lock:
            del _awaited_by_thread[threading.get_ident()]


def _end(key: Hashable, computation: _Computation) -> None:
    with _lock:
        if _running.get(key) is computation:
            del _running[key]
        computation.ended.set()
        if computation.succeeded:
            with suppress(ValueError):  # It is larger than the whole cache.
                _entries[key] = computation.value
