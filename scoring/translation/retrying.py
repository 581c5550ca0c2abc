"""Repeats a request that may succeed later, after pauses that double."""

import random
from collections.abc import Callable
from time import monotonic, sleep
from typing import TypeVar

from scoring.errors import InputError

T = TypeVar("T")

_LONGEST_PAUSE_SECONDS = 32


class TemporaryFailure(InputError):
    def __init__(self, cause: str, *, retry_after: float = 0) -> None:
        super().__init__(cause)
        # The pause that the service asked for, in seconds.
        self.retry_after = retry_after


def with_retries(request: Callable[[], T], *, patience: float) -> T:
    """Gives up when the next try would start more than `patience` seconds after the first."""
    deadline, step = monotonic() + patience, 1
    while True:
        try:
            return request()
        except TemporaryFailure as failure:
            # The random part keeps workers that failed together from coming back together.
            pause = max(step, failure.retry_after) + random.random()
            if monotonic() + pause > deadline:
                raise
        sleep(pause)
        step = min(2 * step, _LONGEST_PAUSE_SECONDS)
