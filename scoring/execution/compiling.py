"""The one way in which a function becomes a numba kernel."""

import logging
from collections.abc import Callable
from functools import cache
from typing import Any

from numba import njit

logger = logging.getLogger(__name__)


def kernel(function: Callable[..., Any]) -> Any:
    """It is compiled on first use, and releases the GIL. numba refuses to cache where it can write to no folder."""
    try:
        return njit(function, nogil=True, cache=True)
    except RuntimeError:
        _warn_once()
        return njit(function, nogil=True)


@cache
def _warn_once() -> None:
    logger.warning("The metrics are compiled at each start. To keep them, set NUMBA_CACHE_DIR to a writable folder.")
