"""Which requests are handed to the reader process, and what a visitor is told when it cannot answer."""

import io
import threading
from contextlib import ExitStack, closing, nullcontext

import pytest
from django.core.cache import cache
from django.test import RequestFactory
from rest_framework.throttling import UserRateThrottle
from waitress.channel import ClientDisconnected

from evalhub.benchmarks.models import EvalSet
from evalhub.serving.hand_over import HandOver
from evalhub.serving.reader import Reader, Unavailable
from evalhub.serving.routing import VISIT, Visit, has_large_task

FILES = {"ref_A.txt": "a b\nc d\n", "pred_ours.txt": "a b\nc\n"}


@pytest.fixture
def sets(store):
    small = store({f"small/{name}": text for name, text in FILES.items()}, score=False)
    large = store({f"large/{name}": text for name, text in FILES.items()}, score=False)
    assert not has_large_task()
    EvalSet.objects.filter(pk=large.pk).update(size=100_000)
    return {"task": small.task.slug, "small": small.slug, "large": large.slug}


def visit_of(client, path, method="GET"):
    client.generic(method, path, **{VISIT: (visit := Visit())})
    visit.end()
    return visit


def is_for_reader(client, path, method="GET"):
    return visit_of(client, path, method).for_reader


@pytest.fixture
def begin():
    """Begins a read of a small set, which lasts until the test ends."""

    def begin(subject, signed_in=False):
        ending.callback((visit := Visit()).end)
        visit.begin(subject, signed_in=signed_in, is_large=False)
        return visit

    with ExitStack() as ending:
        yield begin


def test_only_reading_a_large_set_or_across_its_task_is_for_the_reader(client, sets):
    expected = {
        "/tasks/{task}/{large}/examples/": True,
        "/api/v1/tasks/{task}/sets/{large}/scores/": True,
        "/tasks/{task}/-/standings/": True,
        "/tasks/{task}/{small}/": False,
        "/tasks/{task}/missing/": False,
        "/tasks/{task}/": False,
        "/api/v1/tasks/{task}/sets/{large}/examples/0/media/0/": False,
        "/healthz": False,
    }

    assert {path: is_for_reader(client, path.format(**sets)) for path in expected} == expected
    assert not is_for_reader(client, "/tasks/{task}/{large}/rescore/".format(**sets), "POST")
    assert has_large_task()


def test_crowd_on_one_set_moves_to_the_reader_and_leaves_the_server_to_others(begin):
    first = [begin("popular") for _ in range(4)]
    assert [each.for_reader for each in first] == [False, False, True, True]
    assert not begin("popular", signed_in=True).for_reader
    assert not begin("second").for_reader

    first[0].end()
    first[1].end()

    assert begin("popular").for_reader
    assert [begin(subject).for_reader for subject in ("third", "fourth")] == [False, True]


def test_pages_and_rest_join_the_same_crowd_and_know_who_has_signed_in(client, api, signed_in, sets, begin):
    for _ in range(2):
        begin((sets["task"], sets["small"]))
    page, rest = "/tasks/{task}/{small}/".format(**sets), "/api/v1/tasks/{task}/sets/{small}/scores/".format(**sets)

    assert all(is_for_reader(client, path) for path in (page, rest, "/api/v1/schema/", "/sessions/1/report/"))
    assert not is_for_reader(signed_in("viewer"), page)
    assert not is_for_reader(api("viewer"), rest)


def test_requests_for_the_reader_count_towards_the_same_rate_as_all_others(client, sets, monkeypatch):
    monkeypatch.setattr(UserRateThrottle, "rate", "2/minute", raising=False)
    path = "/api/v1/tasks/{task}/sets/{large}/scores/".format(**sets)
    cache.clear()

    assert [is_for_reader(client, path) for _ in range(3)] == [True, True, False]
    assert client.get("/api/v1/tasks/").status_code == 429
    cache.clear()


def hand_over(reader, path, heads):
    def site(environ, start_response):
        environ[VISIT].begin("set", signed_in=False, is_large=True)
        return io.BytesIO()

    environ = RequestFactory().get(path).environ
    application = HandOver(site, reader, nullcontext)
    with closing(application(environ, lambda status, headers: heads.append((status, dict(headers))))) as body:
        return b"".join(body)


@pytest.mark.parametrize(("path", "content_type"), [("/tasks/t/s/", "text/html"), ("/api/v1/x/", "application/json")])
def test_past_the_limit_a_visitor_is_told_when_to_come_back(path, content_type):
    reader, heads = Reader(), []
    reader._places[False] = threading.Semaphore(0)

    body = hand_over(reader, path, heads)

    [(status, headers)] = heads
    assert (status[:3], headers["Retry-After"]) == ("503", "10")
    assert headers["Content-Type"].startswith(content_type)
    assert b"Too many requests are waiting. Try again in 10 seconds." in body


def test_anonymous_visitors_cannot_use_up_the_places_of_those_who_have_signed_in():
    reader = Reader()
    reader._places[False], reader._anonymous_pipes = threading.Semaphore(0), threading.Semaphore(0)
    reader.stop()

    # It gets as far as asking for the process.
    with pytest.raises(Unavailable, match="stopping"):
        next(reader.answer({}, signed_in=True))


@pytest.mark.parametrize("streaming", [False, True])
def test_visit_counts_until_its_answer_is_made(begin, streaming):
    def site(environ, start_response):
        environ[VISIT].begin("set", signed_in=False, is_large=False)
        start_response("200 OK", [])
        return type("Body", (io.BytesIO,), {"streaming": streaming})()

    bodies = [HandOver(site, None, nullcontext)({}, lambda *head: None) for _ in range(2)]
    (meanwhile := begin("set")).end()
    for body in bodies:
        body.close()

    assert (meanwhile.for_reader, begin("set").for_reader) == (streaming, False)


def test_answer_that_breaks_off_does_not_end_like_a_whole_one():
    class Dying:
        def answer(self, environ, signed_in):
            yield "200 OK", []
            yield b"first line\n"
            raise Unavailable

    with pytest.raises(ClientDisconnected):
        hand_over(Dying(), "/", [])
