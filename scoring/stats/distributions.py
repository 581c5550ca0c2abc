"""How sentence scores are spread."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from scoring.metric import Floats

_BINS = 20


@dataclass(frozen=True, slots=True)
class Spread:
    examples: int
    mean: float
    lowest: float
    lower_quartile: float
    median: float
    upper_quartile: float
    highest: float
    # One for each bin.
    counts: list[int]


@dataclass(frozen=True, slots=True)
class Distributions:
    """Bin i holds the scores from `edges[i]` to below `edges[i + 1]`. The last includes its end, and may be wider."""

    edges: list[float]
    systems: dict[str, Spread]


def distributions(scores: Mapping[str, Floats]) -> Distributions:
    """Count each system's scores in the same bins. NaN is ignored, and a system without scores is left out."""
    known = {system: finite for system, values in scores.items() if len(finite := values[np.isfinite(values)])}
    if not known:
        return Distributions([], {})
    edges = _edges(np.concatenate(list(known.values())))

    def spread(values: Floats) -> Spread:
        lowest, lower, median, upper, highest = np.quantile(values, [0, 0.25, 0.5, 0.75, 1]).tolist()
        counts = np.histogram(values.round(9), edges)[0].tolist()
        return Spread(len(values), float(values.mean()), lowest, lower, median, upper, highest, counts)

    return Distributions(edges, {system: spread(values) for system, values in known.items()})


def _edges(values: Floats) -> list[float]:
    """Choose round edges. The highest 1% share a bin, since an error rate has no ceiling and would flatten the rest."""
    lowest, usual, highest = np.quantile(values, [0, 0.99, 1], method="higher").round(9).tolist()
    least = max((usual - lowest) / _BINS, 1e-6) if usual > lowest else 1
    power = 10 ** np.floor(np.log10(least))
    width = next(power * step for step in (1, 2, 2.5, 5, 10) if power * step >= least * (1 - 1e-9))
    first = np.floor(round(lowest / width, 9))
    edges = (np.arange(first, max(np.ceil(round(usual / width, 9)), first + 1) + 1) * width).round(9).tolist()
    edges[0] = min(edges[0], lowest)
    return [*edges, highest] if highest > edges[-1] else edges
