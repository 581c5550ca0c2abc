"""In how many groups of examples each two systems differ, which limits how small their p-value can be."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scoring.metric import Mask
from scoring.stats.bootstrap import SEED, Groups
from scoring.stats.intervals import RESAMPLES

# With so many, the limit lies below the least p-value that resamples can give, so counting stops.
_ENOUGH = RESAMPLES.bit_length() + 1
_FIRST_GROUPS, _MOST_GROUPS = 64, 4096

Prints = NDArray[np.uint64]


def count_differing(systems: Sequence[Sequence[NDArray[Any]]], mask: Mask, groups: Groups | None) -> NDArray[np.int64]:
    """Each system comes with the rows of one or more matrices. A count that is large enough is not completed."""
    positions = np.flatnonzero(mask)
    labels = positions if groups is None else groups[positions]
    order = labels.argsort(kind="stable")
    positions = positions[order]
    bounds = np.append(np.unique(labels[order], return_index=True)[1], len(positions))
    counts = np.zeros((len(systems), len(systems)), dtype=np.int64)
    start, size = 0, _FIRST_GROUPS
    while start < len(bounds) - 1 and (is_open := np.triu(counts < _ENOUGH, 1)).any():
        cuts = bounds[start : start + size + 1]
        prints = np.zeros((len(systems), len(cuts) - 1), dtype=np.uint64)
        involved = np.flatnonzero(is_open.any(axis=0) | is_open.any(axis=1))
        chosen, factors = positions[cuts[0] : cuts[-1]], np.empty(0, dtype=np.uint64)
        for system in involved.tolist():
            rows = np.hstack([matrix[chosen] for matrix in systems[system]], dtype=np.float64)
            if factors.shape != rows.shape:
                factors = np.random.default_rng(SEED).integers(2**64, size=rows.shape, dtype=np.uint64) | np.uint64(1)
            prints[system] = np.add.reduceat(_fingerprints(rows, factors), cuts[:-1] - cuts[0])
        for a in involved:
            counts[a, is_open[a]] += (prints[is_open[a]] != prints[a]).sum(axis=1)
        start, size = start + size, min(4 * size, _MOST_GROUPS)
    return counts + counts.T


def _fingerprints(rows: NDArray[np.float64], factors: Prints) -> Prints:
    """One number for each row, so that a pair compares a number for each group and not whole rows."""
    # Adding 0 makes -0 a plain 0. The shift fills the low bits, which whole numbers leave empty.
    bits = (rows + 0.0).view(np.uint64)
    prints: Prints = ((bits ^ (bits >> np.uint64(32))) * factors).sum(axis=1)
    return prints
