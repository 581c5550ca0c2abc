"""How a slow metric tells whoever waits for it how far it has got with one system."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[float], object]

_listeners: ContextVar[tuple[Listener, ...]] = ContextVar("listeners", default=())


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listeners.set((*_listeners.get(), listener))
    try:
        yield
    finally:
        _listeners.reset(token)


class Tally:
    """Counts work in any unit, and tells the listeners the share that is done, from 0 to 1."""

    def __init__(self, total: int) -> None:
        self._total = total
        self._done = 0

    def add(self, amount: int) -> None:
        self._done += amount
        for listener in _listeners.get():
            listener(self._done / max(self._total, 1))
