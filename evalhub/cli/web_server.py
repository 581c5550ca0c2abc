"""The web server of `evalhub serve`: waitress, kept from filling up with connections that say nothing."""

import resource
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.db import connection
from waitress import wasyncore
from waitress.channel import HTTPChannel
from waitress.server import create_server
from waitress.task import ThreadedTaskDispatcher

from evalhub.serving.hand_over import HandOver
from evalhub.serving.preparing import prepared
from evalhub.serving.reader import Reader
from evalhub.wsgi import application
from scoring.errors import InputError

_THREADS = 8
_MAX_CONNECTIONS = 1000
# Besides its socket, a connection may have a file for its request and one for its response. The rest is for the site.
_FILES_PER_CONNECTION = 3
_OPEN_FILES = 8192
# How long a connection may be silent: usually, and on a full server.
_SILENT_SECONDS = 120
_GRACE_SECONDS = 0.5
# So much of an answer may wait in a temporary file for a slow reader, who meanwhile holds none of the threads.
_UNREAD_BYTES = 2**30


class _Threads(ThreadedTaskDispatcher):
    """They come and go with the requests that wait for the reader process."""

    def __init__(self) -> None:
        super().__init__()
        self._count, self._has_stopped, self._counting = 0, False, threading.Lock()

    def add(self, count: int) -> None:
        with self._counting:
            self._count += count
            self.set_thread_count(0 if self._has_stopped else self._count)

    @contextmanager
    def one_more(self) -> Iterator[None]:
        self.add(1)
        try:
            yield
        finally:
            self.add(-1)

    def stop(self) -> None:
        with self._counting:
            self._has_stopped = True
        self.shutdown()

    def handler_thread(self, thread_no: int) -> None:
        try:
            super().handler_thread(thread_no)
        finally:
            # It would stay open until a full garbage collection, and PostgreSQL allows only so many.
            connection.close()


class WebServer:
    def __init__(self, host: str, port: int) -> None:
        self._sockets: dict[int, Any] = {}
        self._limit = min(_MAX_CONNECTIONS, _allow_open_files(_OPEN_FILES) // _FILES_PER_CONNECTION)
        self._reader = Reader()
        self._threads = _Threads()
        # From anyone else, waitress drops these headers: they could fake the address that logins are throttled by.
        proxy: dict[str, Any] = {
            "trusted_proxy": settings.TRUSTED_PROXY,
            "trusted_proxy_headers": {"x-forwarded-for", "x-forwarded-proto"},
        }
        try:
            server: Any = create_server(
                HandOver(prepared(application), self._reader, self._threads.one_more),
                map=self._sockets,
                host=host,
                port=port,
                _dispatcher=self._threads,
                connection_limit=self._limit,
                outbuf_high_watermark=_UNREAD_BYTES,
                max_request_body_size=settings.MAX_UPLOAD_BYTES,
                **(proxy if settings.TRUSTED_PROXY else {}),
            )
        except (OSError, ValueError) as error:
            advice = "Choose another --host or --port."
            raise InputError(f"Cannot listen on {host}, port {port}: {error}. {advice}") from error
        self._threads.add(_THREADS)
        # A name with several addresses, such as localhost, gets a server with several sockets.
        self.port = server.effective_listen[0][1] if hasattr(server, "effective_listen") else server.effective_port

    def start_reader(self) -> None:
        self._reader.start()

    def run(self) -> None:
        """Until it is interrupted."""
        try:
            while True:
                # select() fails on a file descriptor above 1023.
                wasyncore.loop(_GRACE_SECONDS, use_poll=True, map=self._sockets, count=1)
                self._close_longest_silent(_GRACE_SECONDS if len(self._sockets) >= self._limit else _SILENT_SECONDS)
        finally:
            self._reader.stop()
            self._threads.stop()

    def _close_longest_silent(self, patience: float) -> None:
        """Waitress would wait two minutes even at its limit, and for ever for one that has stopped reading."""
        waiting = [each for each in self._sockets.values() if isinstance(each, HTTPChannel) and not each.requests]
        oldest = min(waiting, key=lambda channel: channel.last_activity, default=None)
        if oldest is not None and time.time() - oldest.last_activity >= patience:
            oldest.handle_close()


def _allow_open_files(wanted: int) -> int:
    """Raises the process's limit, often 256 or 1,024, as far as the system lets it. Returns how many it may open."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    if 0 <= soft < allowed:
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
    return allowed
