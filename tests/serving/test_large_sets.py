"""Which requests are handed to the reader process, and what a visitor is told when it cannot answer."""

import threading
from contextlib import nullcontext

import pytest
from django.core.cache import cache
from django.test import RequestFactory
from rest_framework.throttling import UserRateThrottle
from waitress.channel import ClientDisconnected

from evalhub.benchmarks.models import EvalSet
from evalhub.serving.hand_over import HandOver
from evalhub.serving.large_sets import FOR_READER, has_large_task
from evalhub.serving.reader import Reader, Unavailable

FILES = {"ref_A.txt": "a b\nc d\n", "pred_ours.txt": "a b\nc\n"}


@pytest.fixture
def sets(store):
    small = store({f"small/{name}": text for name, text in FILES.items()}, score=False)
    large = store({f"large/{name}": text for name, text in FILES.items()}, score=False)
    assert not has_large_task()
    EvalSet.objects.filter(pk=large.pk).update(size=100_000)
    return {"task": small.task.slug, "small": small.slug, "large": large.slug}


def is_for_reader(client, path, method="GET"):
    return client.generic(method, path, **{FOR_READER: False}).wsgi_request.META[FOR_READER]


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


def test_requests_for_the_reader_count_towards_the_same_rate_as_all_others(client, sets, monkeypatch):
    monkeypatch.setattr(UserRateThrottle, "rate", "2/minute", raising=False)
    path = "/api/v1/tasks/{task}/sets/{large}/scores/".format(**sets)
    cache.clear()

    assert [is_for_reader(client, path) for _ in range(3)] == [True, True, False]
    assert client.get("/api/v1/tasks/").status_code == 429
    cache.clear()


def hand_over(reader, path, heads):
    class Answer(list):
        close = list.clear

    def site(environ, start_response):
        environ[FOR_READER] = True
        return Answer()

    environ = RequestFactory().get(path).environ
    return HandOver(site, reader, nullcontext)(environ, lambda status, headers: heads.append((status, dict(headers))))


@pytest.mark.parametrize(("path", "content_type"), [("/tasks/t/s/", "text/html"), ("/api/v1/x/", "application/json")])
def test_past_the_limit_a_visitor_is_told_when_to_come_back(path, content_type):
    reader, heads = Reader(), []
    reader._places = threading.Semaphore(0)

    body = b"".join(hand_over(reader, path, heads))

    [(status, headers)] = heads
    assert (status[:3], headers["Retry-After"]) == ("503", "10")
    assert headers["Content-Type"].startswith(content_type)
    assert b"128 requests for large sets are waiting already. Try again in 10 seconds." in body


def test_answer_that_breaks_off_does_not_end_like_a_whole_one():
    class Dying:
        def answer(self, environ):
            yield "200 OK", []
            yield b"first line\n"
            raise Unavailable

    with pytest.raises(ClientDisconnected):
        list(hand_over(Dying(), "/", []))
