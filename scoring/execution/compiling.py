"""The one way in which a function becomes a numba kernel, and the line that says when one is being compiled."""

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

from numba import njit
from numba.core import event

_COMPILING = "Compiling the metrics for this machine, which takes some seconds."
_KEPT = "Each is compiled only once."
_NOT_KEPT = "To keep them for the next time, set NUMBA_CACHE_DIR to a writable folder."

# Whether numba can keep each kernel on disk.
_is_kept: dict[Callable[..., Any], bool] = {}


def kernel(function: Callable[..., Any], *, releases_gil: bool = True) -> Any:
    """It is compiled on first use.

    Where the package is read-only, numba keeps it in the user's cache folder. It refuses where that is read-only too.
    """
    try:
        compiled, _is_kept[function] = njit(function, nogil=releases_gil, cache=True), True
    except RuntimeError:
        compiled, _is_kept[function] = njit(function, nogil=releases_gil), False
    return compiled


class _Announcer(event.Listener):
    """numba reports a compilation only after it has looked in its cache. Other packages' functions are passed over."""

    def on_start(self, started: event.Event) -> None:
        if (function := started.data["dispatcher"].py_func) in _is_kept:
            _say_once(f"{_COMPILING} {_KEPT if _is_kept[function] else _NOT_KEPT}")

    def on_end(self, ended: event.Event) -> None:
        pass


@cache
def _say_once(message: str) -> None:
    if sys.stderr and not _another_process_said_it():
        with suppress(OSError):
            print(message, file=sys.stderr, flush=True)


def _another_process_said_it() -> bool:
    """Workers share their standard error. The first to speak keeps an advisory lock on it for as long as it lives."""
    try:
        import fcntl

        fcntl.lockf(2, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (ImportError, OSError) as error:
        return isinstance(error, BlockingIOError)
    return False


event.register("numba:compile", _Announcer())
