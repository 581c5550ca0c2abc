"""Threads for kernels that release the GIL. None outlives a call, so a worker may fork at any time."""

import os
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def available_threads() -> int:
    """The cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_in_threads(work: Callable[[T], R], items: Sequence[T], threads: int) -> list[R]:
    """`work` applied to every item, in the items' order. If some fail, the error of the first of them is raised."""
    if threads <= 1 or len(items) <= 1:
        return [work(item) for item in items]
    waiting = enumerate(items)
    results: dict[int, R] = {}
    errors: dict[int, Exception] = {}

    def take_items() -> None:
        try:
            for index, item in waiting:
                results[index] = work(item)
        except Exception as error:
            errors[index] = error
        finally:
            # After an error or an interruption, the other threads find nothing more to do.
            deque(waiting, maxlen=0)

    # The caller works too. If it only waited, it would take the GIL from the others for each result.
    others = min(threads, len(items)) - 1
    with ThreadPoolExecutor(others) as pool:
        for _ in range(others):
            pool.submit(take_items)
        take_items()
    if errors:
        raise errors[min(errors)]
    return [results[index] for index in range(len(items))]
