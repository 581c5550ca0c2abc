"""The server's side of the reader process, which keeps large sets and crowds from slowing the rest of the site.

The two processes are joined by a fixed number of pipes. A request borrows one and sends its WSGI environment. It gets
the status and the headers, and then asks for one piece of the body after another.
"""

import logging
import subprocess
import sys
import threading
from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from queue import Queue
from typing import Any
from wsgiref.types import WSGIEnvironment

from django.db import DatabaseError, connection

from evalhub.serving.routing import has_large_task

logger = logging.getLogger(__name__)

# So many requests are worked on at once, which bounds the memory. Further ones wait, in the order of their arrival.
_PIPES = 16
# Anonymous visitors never hold all of them, so somebody who has signed in does not wait behind a crowd.
_ANONYMOUS_PIPES = 12
# At work or waiting: so many of anonymous visitors, and as many of those who have signed in.
_MOST_REQUESTS = 128
_LOOK_SECONDS = 2


class Unavailable(Exception):
    """The reader has too many requests, or has ended. The message is for the visitor."""


class Reader:
    """Its process starts when the site has a large set or its first crowd, and is replaced if it dies."""

    def __init__(self) -> None:
        self._process: _Process | None = None
        self._lock = threading.Lock()
        self._places = {signed_in: threading.Semaphore(_MOST_REQUESTS) for signed_in in (False, True)}
        self._anonymous_pipes = threading.Semaphore(_ANONYMOUS_PIPES)
        self._stopping = threading.Event()

    def start(self) -> None:
        """If the site needs the process already, this waits until it is ready."""
        if has_large_task():
            self._running().wait_until_ready()
        else:
            threading.Thread(target=self._wait_for_large_set, name="reader", daemon=True).start()

    def stop(self) -> None:
        with self._lock:
            self._stopping.set()
            if self._process:
                self._process.kill()

    def answer(self, environ: WSGIEnvironment, *, signed_in: bool) -> Generator[Any, None, None]:
        """First the status with the headers, and then the pieces of the body."""
        if not self._places[signed_in].acquire(blocking=False):
            raise Unavailable("Too many requests are waiting.")
        try:
            with nullcontext() if signed_in else self._anonymous_pipes, self._running().borrow_pipe() as pipe:
                pipe.send({name: value for name, value in environ.items() if isinstance(value, str)})
                yield from _parts(pipe)
        except (EOFError, OSError) as error:
            raise Unavailable("The server was interrupted while it answered.") from error
        finally:
            self._places[signed_in].release()

    def _wait_for_large_set(self) -> None:
        while not self._stopping.wait(_LOOK_SECONDS) and not self._process:
            with suppress(DatabaseError, Unavailable):
                if has_large_task():
                    self._running()
            connection.close()

    def _running(self) -> "_Process":
        with self._lock:
            if self._stopping.is_set():
                raise Unavailable("The server is stopping.")
            if self._process and self._process.has_ended():
                logger.warning("The reader process has stopped; restarting it.")
                self._process = None
            self._process = self._process or _Process()
            return self._process


class _Process:
    def __init__(self) -> None:
        self._free: Queue[Connection] = Queue()
        with ExitStack() as far_ends:
            numbers = []
            for near, far in (Pipe() for _ in range(_PIPES)):
                self._free.put(near)
                numbers.append(far_ends.enter_context(far).fileno())
            # In a session of its own it gets no Ctrl-C. It ends when its pipes close, however the server ends.
            self._child = subprocess.Popen(
                [sys.executable, "-P", "-m", "evalhub.serving.reader_process", *map(str, numbers)],
                stdin=subprocess.DEVNULL,
                pass_fds=numbers,
                start_new_session=True,
            )

    def wait_until_ready(self) -> None:
        with suppress(EOFError, OSError), self.borrow_pipe() as pipe:
            pipe.send(None)
            pipe.recv()

    def has_ended(self) -> bool:
        return self._child.poll() is not None

    def kill(self) -> None:
        self._child.kill()
        self._child.wait()

    @contextmanager
    def borrow_pipe(self) -> Iterator[Connection]:
        pipe = self._free.get()
        try:
            yield pipe
        finally:
            self._free.put(pipe)


def _parts(pipe: Connection) -> Iterator[Any]:
    """After each part, the reader waits to hear whether the visitor is still there."""
    while isinstance(part := pipe.recv(), tuple | bytes):
        try:
            yield part
        except GeneratorExit:
            with suppress(OSError):
                pipe.send(False)
            raise
        pipe.send(True)
    if part is not None:
        raise Unavailable("The answer broke off. The server's log has the details.")
