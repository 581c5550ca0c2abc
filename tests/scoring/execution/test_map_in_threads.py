import threading

import pytest

from scoring.execution.threads import map_in_threads


def test_results_keep_the_order_of_the_items():
    all_at_work = threading.Barrier(3, timeout=30)

    def work(item):
        all_at_work.wait()
        return -item

    assert map_in_threads(work, range(9), 3) == [-item for item in range(9)]


def test_the_error_of_the_first_item_is_raised_and_later_items_are_left():
    both_at_work, started = threading.Barrier(2, timeout=30), []

    def work(item):
        started.append(item)
        both_at_work.wait()
        raise ValueError(f"item {item}")

    with pytest.raises(ValueError, match="item 0"):
        map_in_threads(work, range(50), 2)
    assert sorted(started) == [0, 1]
