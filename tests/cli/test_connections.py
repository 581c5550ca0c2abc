"""Connections that are held open keep nobody out."""

import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import pytest
from waitress import wasyncore

from evalhub.cli import web_server
from tests.fixtures.command import QUICK_COMMAND
from tests.fixtures.server import Installation

pytestmark = pytest.mark.only_on("sqlite")

REQUEST = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n"
# Nothing, half of a request's head, and half of a body.
BEGINNINGS = [b"", REQUEST[:30], b"POST /healthz HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\nhalf"]


def serve_under(limit, tmp_path):
    command = ["sh", "-c", f'ulimit {limit} && exec "$@"', "sh", *QUICK_COMMAND]
    return Installation(tmp_path / "home", command).serve("--no-workers")


@contextmanager
def held_open(site, count):
    host, port = site.address.split(":")
    with ExitStack() as stack:
        connections = [stack.enter_context(socket.create_connection((host, int(port)), 60)) for _ in range(count)]
        yield connections


def begin_requests(connections):
    for number, connection in enumerate(connections):
        connection.sendall(BEGINNINGS[number % len(BEGINNINGS)])


def test_300_idle_connections_stay_open_while_the_site_answers(tmp_path):
    """256 is the soft limit on open files that macOS gives a process."""
    with serve_under("-S -n 256", tmp_path) as site, held_open(site, 300) as connections:
        begin_requests(connections)
        assert site.request("/healthz") == (200, "ok\n")
        assert site.request("/accounts/login/")[0] == 200
        connections[0].sendall(REQUEST)
        assert connections[0].recv(100).startswith(b"HTTP/1.1 200")


def test_a_full_server_closes_the_connection_that_has_been_silent_for_longest(tmp_path):
    """It may open 150 files, so it holds 50 connections."""
    with serve_under("-n 150", tmp_path) as site, held_open(site, 40) as early:
        begin_requests(early)
        with held_open(site, 80) as late:
            assert site.request("/healthz") == (200, "ok\n")
            assert [connection.recv(100) for connection in early[:3]] == [b"", b"", b""]
            late[-1].sendall(REQUEST)
            assert late[-1].recv(100).startswith(b"HTTP/1.1 200")
    assert "Traceback" not in site.log.read_text()


def test_a_reader_who_stops_in_a_large_answer_holds_no_thread(monkeypatch):
    def application(environ, start_response):
        start_response("200 OK", [])
        return (bytes(2**20) for _ in range(40))

    def ask_twice():
        with held_open(SimpleNamespace(address=f"127.0.0.1:{server.port}"), 2) as connections:
            for connection in connections:
                connection.sendall(REQUEST)
                assert connection.recv(12) == b"HTTP/1.1 200"

    def loop_until_asked(timeout, **options):
        if asking.done():
            raise InterruptedError
        wasyncore.loop(0.01, **options)

    monkeypatch.setattr(web_server, "application", application)
    monkeypatch.setattr(web_server, "_THREADS", 1)
    monkeypatch.setattr(web_server, "wasyncore", SimpleNamespace(loop=loop_until_asked))
    server = web_server.WebServer("127.0.0.1", 0)
    with ThreadPoolExecutor() as pool, pytest.raises(InterruptedError):
        asking = pool.submit(ask_twice)
        server.run()
    wasyncore.close_all(server._sockets)
    asking.result()


def test_thread_that_is_no_longer_needed_closes_its_database_connection(monkeypatch):
    closed = threading.Event()
    monkeypatch.setattr(web_server, "connection", SimpleNamespace(close=closed.set))

    with web_server._Threads().one_more():
        assert not closed.is_set()

    assert closed.wait(10)
