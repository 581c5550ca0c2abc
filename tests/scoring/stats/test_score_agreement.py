"""Agreement between two scores, against SciPy, scikit-learn, the definitions written out, and published figures."""

import json
import tracemalloc
from itertools import combinations, product

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import cohen_kappa_score, confusion_matrix

from scoring.data import OutsideScore
from scoring.metric import Statistics
from scoring.outside.metrics.outside import Outside, outside_statistics
from scoring.stats import score_agreement as module
from scoring.stats.pairwise_accuracy import soft_pairwise_accuracy, tie_calibrated_accuracy
from scoring.stats.score_agreement import disputes, pair_scores, score_agreement

NAN = np.nan


def scored(rows, higher_is_better=True):
    """A row for each system. A number in place of a row is a score for the whole of a set of four examples."""

    def statistics(row):
        if np.isscalar(row):
            return outside_statistics(OutsideScore("score", [], whole=row), 4)
        return Statistics(np.column_stack([np.nan_to_num(row), np.isfinite(row)]), np.isfinite(row))

    measure = Outside(higher_is_better=higher_is_better).measures[0]
    return measure, {f"s{number:03}": statistics(row) for number, row in enumerate(rows)}


def figures(other, truth, mask=None):
    found = score_agreement(other, truth, mask).to_json()
    return json.loads(json.dumps(found, allow_nan=False))


def ragged(seed, systems=5, examples=12):
    random = np.random.default_rng(seed)
    truth = random.integers(0, 3, (systems, examples)).astype(float)
    metric = 3 * truth + random.integers(0, 5, truth.shape)
    missing = random.random(truth.shape) < 0.3
    return np.where(missing, NAN, metric), np.where(missing, NAN, truth)


def accuracy_at(threshold, metric, truth):
    shares = []
    for ours, theirs in zip(metric.T, truth.T, strict=True):
        right = [
            np.sign(theirs[i] - theirs[j]) == (np.sign(ours[i] - ours[j]) if abs(ours[i] - ours[j]) > threshold else 0)
            for i, j in combinations(np.flatnonzero(np.isfinite(theirs)), 2)
        ]
        if right:
            shares.append(np.mean(right))
    return round(np.mean(shares), 10)


@pytest.mark.parametrize("seed", range(10))
def test_tie_calibration_equals_trying_every_threshold(seed):
    metric, truth = ragged(seed)
    accuracies = [accuracy_at(threshold, metric, truth) for threshold in range(11)]

    found = tie_calibrated_accuracy(metric, truth)

    assert (found.accuracy, found.threshold) == pytest.approx((max(accuracies), np.argmax(accuracies)))
    assert found.tied_by_truth == pytest.approx(accuracies[-1])


@pytest.mark.parametrize("seed", range(3))
def test_soft_accuracy_comes_near_that_of_all_permutations(seed):
    metric, truth = ragged(seed, examples=10)

    def p_value(gaps):
        gaps = gaps[np.isfinite(gaps)]
        return np.mean([np.dot(signs, gaps) >= gaps.sum() for signs in product((1, -1), repeat=len(gaps))])

    errors = [abs(p_value(metric[i] - metric[j]) - p_value(truth[i] - truth[j])) for i, j in combinations(range(5), 2)]
    assert soft_pairwise_accuracy(metric, truth) == pytest.approx(1 - np.mean(errors), abs=0.015)


def test_correlations_equal_scipy_on_what_both_scores_cover():
    metric, truth = ragged(0)
    both = np.isfinite(truth)
    # The metric also has the outputs that nobody rated, and a further system.
    found = figures(scored([*np.nan_to_num(metric, nan=50), np.ones(12)]), scored(truth))

    means = np.nanmean(metric, axis=1), np.nanmean(truth, axis=1)
    for own, points in ((found, means), (found["systems"], means), (found["items"], (metric[both], truth[both]))):
        assert (own["pearson"], own["kendall"]) == pytest.approx(
            (stats.pearsonr(*points)[0], stats.kendalltau(*points)[0])
        )
    assert (found["level"], found["systems"]["n"], found["outputs"]) == ("systems", 5, both.sum())


@pytest.mark.parametrize("turned", [(True, False), (False, True), (True, True)])
def test_a_scale_on_which_lower_is_better_gives_the_same_figures(turned):
    sides = ragged(1)
    penalties = [scored(-side if turns else side, not turns) for side, turns in zip(sides, turned, strict=True)]
    assert figures(*penalties) == figures(*map(scored, sides))


def test_two_verdicts_get_the_kappa_and_the_table_of_scikit_learn():
    random = np.random.default_rng(0)
    correct = random.integers(0, 2, (1, 60))
    judged = np.where(random.random(correct.shape) < 0.2, 1 - correct, correct)
    mask = np.arange(60) < 50
    pairs = correct[0, mask], judged[0, mask]

    # The judge flags errors, and the truth is a percentage.
    found = figures(scored(1 - judged, higher_is_better=False), scored(100 * correct), mask)

    assert found["kappa"] == pytest.approx(cohen_kappa_score(*pairs))
    assert found["agreement"] == pytest.approx(np.mean(pairs[0] == pairs[1]))
    assert found["table"] == {"a": [100, 0], "b": [0, 1], "counts": confusion_matrix(*pairs, labels=[1, 0]).tolist()}
    assert (found["level"], found["pearson"]) == ("items", pytest.approx(stats.pearsonr(*pairs)[0]))
    assert found["tie_calibrated_accuracy"] is found["soft_pairwise_accuracy"] is None


def test_a_slice_of_zeros_and_ones_does_not_make_a_score_a_verdict():
    found = figures(scored([[0, 1, 0.5]]), scored([[0, 1, 1]]), np.array([True, True, False]))
    assert found["kappa"] is found["table"] is None


def test_a_constant_score_has_no_correlation_and_no_kappa():
    found = figures(scored(np.ones((3, 4))), scored(np.ones((3, 4))))
    assert (found["pearson"], found["kendall"], found["kappa"], found["agreement"]) == (None, None, None, 1)


def test_scores_of_different_outputs_have_no_figures():
    found = figures(scored([[1, NAN]] * 2), scored([[NAN, 1]] * 2))
    names = ("pearson", "kendall", "tie_calibrated_accuracy", "soft_pairwise_accuracy", "kappa")
    assert [found[name] for name in names] == [None] * 5


def test_a_score_for_the_whole_set_is_compared_by_system_and_on_no_slice():
    whole, rated = scored([1.0, 4.0, 2.0]), scored([[1, 3, NAN, NAN], [5, 5, 5, NAN], [NAN, 6, 6, 6]])

    found = figures(whole, rated, np.ones(4, dtype=bool))

    assert found["pearson"] == pytest.approx(stats.pearsonr([1, 4, 2], [2, 5, 6])[0])
    assert found["tie_calibrated_accuracy"] is found["soft_pairwise_accuracy"] is found["items"]["kendall"] is None
    assert figures(whole, rated, np.arange(4) < 2)["systems"]["n"] == 0


def test_disputes_are_the_outputs_whose_ranks_lie_furthest_apart():
    metric, penalty = scored([[8, 2, 3, 4], [5, 6, 7, 1]]), scored([[8, 7, 6, 5], [4, 3, 2, 1]], higher_is_better=False)
    sides = disputes(pair_scores(metric, penalty), metric[0], penalty[0], 5)
    assert [[(each.system, each.position, each.other, each.truth) for each in side] for side in sides] == [
        [("s000", 0, 8, 8)],
        [("s001", 3, 1, 1)],
    ]


def test_a_large_set_is_sampled_but_its_systems_keep_their_scores(monkeypatch):
    monkeypatch.setattr(module, "MOST_PAIRS", 50)
    sides = [scored(side) for side in np.random.default_rng(0).random((2, 5, 40))]
    sampled = figures(*sides)
    monkeypatch.undo()

    assert (sampled["sampled"], sampled["examples"], sampled["items"]["n"]) == (5, 40, 25)
    assert sampled["systems"] == figures(*sides)["systems"]


@pytest.mark.exhaustive
def test_a_hundred_systems_on_100_000_examples_take_bounded_memory():
    sides = [scored(side) for side in np.random.default_rng(0).random((2, 100, 100_000))]
    tracemalloc.start()
    found = score_agreement(*sides)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found.outputs == 10_000_000 and peak < 400 * 2**20
