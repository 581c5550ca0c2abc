"""The two measures by which WMT's metrics task ranks metrics, as mt-metrics-eval defines them.

Both take arrays with a row for each system and a column for each example. Higher is better in both, and both are NaN
where either has no score. Memory grows with the number of pairs of systems times the number of examples.
"""

from dataclasses import dataclass

import numpy as np

from scoring.metric import Floats

PERMUTATIONS = 1000
# That of mt-metrics-eval, so that the two draw the same permutations.
_SEED = 4
_BLOCK_CELLS = 2**21
_NOISE = 1e-12


@dataclass(frozen=True, slots=True)
class TieCalibration:
    accuracy: float
    # The metric ties a pair whose gap is at most this. Of equally good thresholds it is the smallest.
    threshold: float
    # The accuracy of a metric that ties every pair.
    tied_by_truth: float


def tie_calibrated_accuracy(metric: Floats, truth: Floats) -> TieCalibration | None:
    """Deutsch, Foster and Freitag (2023). Every example that has a pair of systems weighs the same."""
    systems = np.isfinite(truth).sum(axis=0)
    pairs = systems * (systems - 1) / 2
    if not pairs.any():
        return None
    gaps, true_gaps = _gaps(metric), _gaps(truth)
    weights = np.broadcast_to(1 / (np.maximum(pairs, 1) * np.count_nonzero(pairs)), gaps.shape)
    tied, ordered_alike = true_gaps == 0, gaps * np.sign(true_gaps) > 0
    # A rising threshold wins a pair that the truth ties, and loses one that was in the right order. So the best
    # threshold is 0 or the gap of a tied pair.
    thresholds, places = np.unique(np.append(np.abs(gaps[tied]), 0), return_inverse=True)
    won = np.bincount(places[:-1], weights[tied], len(thresholds))
    lost_at = np.searchsorted(thresholds, np.abs(gaps[ordered_alike]))
    lost = np.bincount(lost_at, weights[ordered_alike], len(thresholds) + 1)
    accuracies = lost.sum() + np.cumsum(won - lost[:-1])
    best = np.argmax(accuracies >= accuracies.max() - _NOISE)
    accuracy, all_tied = np.clip([accuracies[best], won.sum()], 0, 1).tolist()
    return TieCalibration(accuracy, float(thresholds[best]), all_tied)


def soft_pairwise_accuracy(metric: Floats, truth: Floats) -> float | None:
    """Thompson et al. (2024). Two systems are tested on the examples that both have, and need at least one."""
    gaps, true_gaps = _gaps(metric), _gaps(truth)
    comparable = np.isfinite(true_gaps).any(axis=1)
    if not comparable.any():
        return None
    ours, theirs = np.split(_p_values(np.concatenate([gaps[comparable], true_gaps[comparable]])), 2)
    return float(1 - np.abs(ours - theirs).mean())


def _gaps(scores: Floats) -> Floats:
    """A row for each pair of systems."""
    first, second = np.triu_indices(len(scores), 1)
    return scores[first] - scores[second]


def _p_values(gaps: Floats) -> Floats:
    """For each row, how often its sum is at least as large after each gap has changed its sign with even odds."""
    gaps = np.nan_to_num(gaps)
    noise = _NOISE * np.abs(gaps).sum(axis=1)
    random, reached = np.random.default_rng(_SEED), np.zeros(len(gaps))
    block = max(1, _BLOCK_CELLS // max(gaps.shape))
    for done in range(0, PERMUTATIONS, block):
        swapped = random.random((min(block, PERMUTATIONS - done), gaps.shape[1]), dtype=np.float32) <= 0.5
        # The sum does not fall exactly when the swapped gaps add up to no more than 0.
        reached += (swapped.astype(np.float64) @ gaps.T <= noise).sum(axis=0)
    return reached / PERMUTATIONS
