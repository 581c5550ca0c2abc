"""Which examples a session rates."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from annotations.models import AnnotationSession
from evalhub.benchmarks.loading import load_answered
from evalhub.benchmarks.models import EvalSet, Run
from scoring.metric import Mask


def item_counts(eval_set: EvalSet, runs: Iterable[Run], outputs_per_item: int) -> NDArray[np.int64]:
    """For each example, how many items these systems make of it."""
    masks = [load_answered(eval_set, run) for run in runs]
    outputs = sum(masks, np.zeros(eval_set.size, dtype=np.int64))
    return np.array([math.comb(count, outputs_per_item) for count in range(len(masks) + 1)])[outputs]


def draw(frame: Mask, count: int | None, seed: int | None) -> list[int]:
    """Sorted positions, all if `count` is `None`. With one seed and frame, a larger sample contains a smaller one."""
    positions = np.flatnonzero(frame)
    if count is not None:
        # The legacy generator is the one whose stream NumPy promises never to change.
        positions = np.sort(np.random.RandomState(seed).permutation(positions)[:count])
    return positions.tolist()


def pack(frame: Mask) -> bytes:
    return np.packbits(frame).tobytes()


def frame_of(session: AnnotationSession) -> Mask:
    """The examples that the session's own were taken from, as they were then."""
    frame = np.zeros(session.eval_set.size, dtype=bool)
    frame[np.flatnonzero(np.unpackbits(np.frombuffer(session.frame, dtype=np.uint8)))] = True
    frame[session.positions] = True
    return frame
