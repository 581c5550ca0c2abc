"""Decides when a job is counted without the kernels, because loading numba would take longer than the counting.

Only `evaluate_set` and the commands ask. A metric that is called directly always uses its kernels.
"""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

from scoring.data import Example, Output
from scoring.execution.string_lists import references_of
from scoring.metric import Metric

# The characters of outputs and references, times the metrics. NumPy counts this many in the time that numba takes to
# load. One system on WMT24's 998 paragraphs has 440,000.
MOST_CHARACTERS = 5_000_000

_is_small: ContextVar[bool | None] = ContextVar("is_small", default=None)
_used_before: set[str] = set()


def is_running() -> bool:
    """Whether a metric that `counts_small_jobs` is to do without its kernels now."""
    return bool(_is_small.get())


@contextmanager
def running(is_small: bool) -> Iterator[None]:
    """Around the scoring of a job, with what `suits` said of it."""
    token = _is_small.set(is_small)
    try:
        yield
    finally:
        _is_small.reset(token)


def suits(metrics: Sequence[Metric], characters: Callable[[], int]) -> bool:
    """Whether the job that is about to run is a small one. A part of a running job is whatever that job is."""
    if (whole := _is_small.get()) is not None:
        return whole
    if "numba" in sys.modules or not all(metric.counts_small_jobs for metric in metrics):
        return False
    names = {metric.name for metric in metrics}
    # A program that comes back for a metric is a loop or a worker, and will repay the loading.
    is_repeat = bool(names & _used_before)
    _used_before.update(names)
    return not is_repeat and characters() * len(names) <= MOST_CHARACTERS


def characters_to_compare(examples: Sequence[Example], systems: Iterable[Sequence[Output | None]]) -> int:
    """Each system is compared with all references. A line costs as much as a few characters, even an empty one."""
    references = sum(len(text) + 10 for own in references_of(examples) for text in own)
    return sum(references + sum(len(output.text) for output in outputs if output) for outputs in systems)
