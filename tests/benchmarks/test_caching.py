"""Threads that ask for the same value share one computation."""

import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from evalhub.benchmarks import caching
from evalhub.benchmarks.caching import cached
from tests.fixtures.server import wait_until


def wait_for_waiters(count):
    wait_until(lambda: len(caching._awaited_by_thread) == count)


@pytest.mark.parametrize("nbytes", [8, 2**40], ids=["kept", "too large to keep"])
def test_callers_at_the_same_time_share_one_computation(nbytes):
    key, made = object(), []

    def compute():
        made.append(SimpleNamespace(nbytes=nbytes))
        wait_for_waiters(3)
        return made[-1]

    with ThreadPoolExecutor(4) as pool:
        values = list(pool.map(lambda _: cached(key, compute), range(4)))

    assert len(made) == 1
    assert all(value is made[0] for value in values)


def test_failure_reaches_only_its_own_caller_and_one_of_the_others_tries_again():
    key, attempts = object(), []

    def compute():
        attempts.append(None)
        if len(attempts) == 1:
            wait_for_waiters(2)
            raise OSError("The disk is away.")
        return 7

    with ThreadPoolExecutor(3) as pool:
        calls = [pool.submit(cached, key, compute) for _ in range(3)]

    assert [call.result() for call in calls if not call.exception()] == [7, 7]
    assert len(attempts) == 2


def test_computations_that_need_each_other_do_not_wait_for_ever():
    first, second, both_started = object(), object(), threading.Barrier(2)

    def ask(outer, inner):
        def compute():
            both_started.wait(30)
            return cached(inner, lambda: 7)

        return cached(outer, compute)

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(ask, [first, second], [second, first], timeout=30)) == [7, 7]


def test_computation_may_ask_for_its_own_key():
    key = object()

    assert cached(key, lambda: cached(key, lambda: 7)) == 7
