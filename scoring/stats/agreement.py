"""Coefficients of agreement between raters. Each is `None` where it is undefined."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import chain
from math import fsum
from statistics import fmean


def interval_alpha(units: Iterable[Sequence[float]]) -> float | None:
    """Krippendorff's alpha on squared differences. A unit holds the values that one item was given."""
    shared = [unit for unit in units if len(unit) > 1]
    values = list(chain.from_iterable(shared))
    if len(set(values)) < 2:
        return None
    observed = fsum(_squared_gaps(unit) / (len(unit) - 1) for unit in shared)
    return 1 - observed * (len(values) - 1) / _squared_gaps(values)


def nominal_alpha(units: Iterable[Sequence[Hashable]]) -> float | None:
    """Krippendorff's alpha on labels that are either equal or not."""
    shared = [unit for unit in units if len(unit) > 1]
    values = list(chain.from_iterable(shared))
    if len(set(values)) < 2:
        return None
    observed = fsum(_unequal_pairs(unit) / (len(unit) - 1) for unit in shared)
    return 1 - observed * (len(values) - 1) / _unequal_pairs(values)


def cohen_kappa(pairs: Sequence[tuple[Hashable, Hashable]]) -> float | None:
    """From the two labels of each item that both raters rated."""
    return kappa_of_counts(Counter(pairs))


def kappa_of_counts(counts: Mapping[tuple[Hashable, Hashable], int]) -> float | None:
    """Cohen's kappa, from how many items got each pair of labels."""
    first: Counter[Hashable] = Counter()
    second: Counter[Hashable] = Counter()
    for (a, b), count in counts.items():
        first[a] += count
        second[b] += count
    items, alike = first.total(), sum(count for (a, b), count in counts.items() if a == b)
    by_chance = sum(count * second[label] for label, count in first.items())
    possible = items**2 - by_chance
    return (items * alike - by_chance) / possible if possible else None


def _squared_gaps(values: Sequence[float]) -> float:
    """The sum of squared differences over all ordered pairs, computed without forming the pairs."""
    mean = fmean(values)
    return 2 * len(values) * fsum((value - mean) ** 2 for value in values)


def _unequal_pairs(values: Sequence[Hashable]) -> int:
    return len(values) ** 2 - sum(count**2 for count in Counter(values).values())
