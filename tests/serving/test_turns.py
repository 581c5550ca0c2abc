"""Long requests work one at a time, and neither quick ones nor writes wait for them."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from evalhub import turns
from evalhub.benchmarks.caching import cached
from tests.fixtures.server import wait_until


@pytest.fixture(autouse=True)
def endless_turns(monkeypatch):
    """Every request is long from its start, and no clock ends a turn or a pause."""
    monkeypatch.setattr(turns, "_line", turns._Line())
    monkeypatch.setattr(turns, "_QUICK_SECONDS", -1)
    for name in ("_TURN_SECONDS", "_LONGEST_TURN", "_LONGEST_PAUSE"):
        monkeypatch.setattr(turns, name, 60)


@pytest.fixture
def pool():
    with ThreadPoolExecutor(3) as threads:
        yield threads


def ask(pool, work, method="GET"):
    return pool.submit(turns.taking_turns(lambda *_: work()), {"REQUEST_METHOD": method}, None)


@pytest.fixture
def end_of_turn(pool):
    """A long request has the turn until this is set."""
    end = threading.Event()
    ask(pool, lambda: end.wait(30))
    wait_until(lambda: turns._line._long)
    yield end
    end.set()


def test_long_request_waits_for_its_turn(pool, end_of_turn):
    second = ask(pool, end_of_turn.is_set)
    wait_until(lambda: len(turns._line._long) == 2)
    end_of_turn.set()

    assert second.result(10) is True


def test_quick_request_does_not_wait(pool, end_of_turn, monkeypatch):
    monkeypatch.setattr(turns, "_QUICK_SECONDS", 60)

    assert ask(pool, lambda: turns.give_way() or "page").result(10) == "page"


def test_long_write_does_not_wait(pool, end_of_turn):
    assert ask(pool, lambda: turns.give_way() or "saved", "POST").result(10) == "saved"


def test_request_that_is_stuck_loses_its_turn(pool, end_of_turn, monkeypatch):
    monkeypatch.setattr(turns, "_LONGEST_TURN", 0.01)

    assert ask(pool, lambda: "page").result(10) == "page"


def test_long_request_pauses_until_a_quick_one_has_ended(pool, monkeypatch):
    quick_may_end = threading.Event()
    monkeypatch.setattr(turns, "_QUICK_SECONDS", 60)
    ask(pool, lambda: quick_may_end.wait(30))
    wait_until(lambda: turns._line._quick)
    monkeypatch.setattr(turns, "_QUICK_SECONDS", -1)
    long = ask(pool, quick_may_end.is_set)
    wait_until(lambda: turns._line._long)
    quick_may_end.set()

    assert long.result(10) is True


def test_request_that_waits_for_a_shared_computation_leaves_the_turn_to_it(pool, monkeypatch):
    monkeypatch.setattr(turns, "_TURN_SECONDS", 0)
    key, began = object(), threading.Event()

    def compute():
        began.set()
        wait_until(lambda: len(turns._line._long) == 2)
        for _ in range(5):
            turns.give_way()
        return 7

    first = ask(pool, lambda: cached(key, compute))
    began.wait(30)
    second = ask(pool, lambda: cached(key, compute))

    assert (first.result(10), second.result(10)) == (7, 7)
