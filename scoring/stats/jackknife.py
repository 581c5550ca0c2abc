"""A test for a figure that is too slow to resample a thousand times, such as a rank correlation."""

from collections.abc import Callable

import numpy as np

from scoring.metric import Mask
from scoring.stats.bootstrap import Groups
from scoring.stats.intervals import ALPHA, MIN_GROUPS, effective_groups
from scoring.stats.slices import student_p

_MOST_BLOCKS = 20


def is_above_zero(figure: Callable[[Mask], float | None], mask: Mask, groups: Groups) -> bool | None:
    """Whether it is so significantly, judged by leaving out one block of groups at a time. `None` without a test."""
    distinct, group_of = np.unique(groups[mask], return_inverse=True)
    if len(distinct) < MIN_GROUPS:
        return None
    count, blocks = min(len(distinct), _MOST_BLOCKS), np.full(len(mask), -1)
    blocks[mask] = group_of % count
    whole, *others = np.array([figure(mask & (blocks != block)) for block in range(-1, count)], dtype=float)
    error = float(np.sqrt((count - 1) * np.var(others)))
    if np.isnan(error):
        return None
    freedom = max(effective_groups(np.bincount(blocks[mask]).astype(float)) - 1, 1)
    return bool(whole > 0 and student_p(whole / max(error, 1e-12), freedom) < ALPHA)
