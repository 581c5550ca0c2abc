"""Keeps the long requests of a server process from slowing its quick ones.

Threads share one interpreter lock, and a thread asks for it again after every row that it reads. So among a few busy
threads, a request of milliseconds takes seconds. Here a request that proves to be long gets in a line. Those in the
line work one at a time, in short turns, and pause for quick requests.

A request waits only where it calls `give_way`: before a query, a cached computation, or a piece of a stream.
"""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.db import connection

# A request is long once it has had so much processor time.
_QUICK_SECONDS = 0.25
_TURN_SECONDS = 0.05
# After such a pause, a long request has a turn, however many quick ones there are.
_LONGEST_PAUSE = 0.15
# One that has not given way for so long, as when it waits for another service, loses its turn.
_LONGEST_TURN = 2.0


@dataclass(eq=False)
class _Request:
    # One that writes may hold locks, so it never waits.
    only_reads: bool
    long_from: float = field(default_factory=lambda: time.thread_time() + _QUICK_SECONDS)


class _Line:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._quick: set[_Request] = set()
        # The first has the turn.
        self._long: deque[_Request] = deque()
        self._turn_began = self._next_pause = 0.0

    def enter(self, request: _Request) -> None:
        if time.thread_time() < request.long_from:
            with self._changed:
                self._quick.add(request)

    def leave(self, request: _Request) -> None:
        with self._changed:
            self._quick.discard(request)
            if request in self._long:
                if self._long[0] is request:
                    self._pass_turn()
                self._long.remove(request)
            self._changed.notify_all()

    def wait_for_turn(self, request: _Request) -> None:
        with self._changed:
            self._quick.discard(request)
            if request not in self._long:
                self._long.append(request)
                if len(self._long) == 1:
                    self._pass_turn()
            elif self._long[0] is request and self._turn_age >= _TURN_SECONDS:
                self._pass_turn()
            while self._long[0] is not request:
                self._changed.wait(_LONGEST_TURN - self._turn_age)
                if self._long[0] is not request and self._turn_age >= _LONGEST_TURN:
                    self._pass_turn()
            self._pause_for_quick_ones()

    def _pause_for_quick_ones(self) -> None:
        if self._quick and time.monotonic() >= self._next_pause:
            if not self._changed.wait_for(lambda: not self._quick, _LONGEST_PAUSE):
                self._next_pause = time.monotonic() + _TURN_SECONDS
            self._turn_began = time.monotonic() - _TURN_SECONDS / 2

    @property
    def _turn_age(self) -> float:
        return time.monotonic() - self._turn_began

    def _pass_turn(self) -> None:
        self._long.rotate(-1)
        self._turn_began = time.monotonic()
        self._changed.notify_all()


_line = _Line()
_thread = threading.local()


def taking_turns(application: WSGIApplication) -> WSGIApplication:
    def answer(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        request = _Request(only_reads=environ["REQUEST_METHOD"] in ("GET", "HEAD"))
        with _working_on(request):
            body = application(environ, start_response)
        # The server sends a file by itself.
        return _Body(body, request) if getattr(body, "streaming", False) else body

    return answer


def give_way() -> None:
    request: _Request | None = getattr(_thread, "request", None)
    if request is None or time.thread_time() < request.long_from:
        return
    if request.only_reads and not connection.in_atomic_block:
        _line.wait_for_turn(request)
    else:
        _line.leave(request)


@contextmanager
def stepping_aside() -> Iterator[None]:
    """For a request that waits for another, which may need the turn."""
    if request := getattr(_thread, "request", None):
        _line.leave(request)
    yield
    if request:
        _line.enter(request)
        give_way()


@contextmanager
def _working_on(request: _Request) -> Iterator[None]:
    _thread.request = request
    _line.enter(request)
    try:
        with connection.execute_wrapper(_before_query):
            give_way()
            yield
    finally:
        _thread.request = None
        _line.leave(request)


def _before_query(execute: Callable[..., Any], *query: Any) -> Any:
    give_way()
    return execute(*query)


class _Body:
    """Between two pieces it is out of the line, so a slow reader delays nobody."""

    streaming = True

    def __init__(self, response: Any, request: _Request) -> None:
        self._pieces, self._request, self.close = iter(response), request, response.close

    def __iter__(self) -> Iterator[bytes]:
        return self

    def __next__(self) -> bytes:
        with _working_on(self._request):
            return next(self._pieces)
