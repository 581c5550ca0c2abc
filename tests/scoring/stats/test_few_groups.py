"""Intervals from few groups are widened, and tests keep in step with them."""

import numpy as np
import pytest
from scipy import stats

from bench.suites.coverage import SCENARIOS
from scoring.stats.bootstrap import Estimate
from scoring.stats.jackknife import is_above_zero
from scoring.stats.prediction_powered import prediction_powered_mean
from scoring.stats.preference import grouped_sign_test, sign_test
from scoring.stats.rankings import standings
from scoring.stats.significance import compare
from tests.scoring.stats.test_bootstrap import MEAN, everything, system


@pytest.mark.parametrize("scenario", [SCENARIOS[4], SCENARIOS[6]], ids=lambda each: each.name)
def test_eight_unequal_documents_with_skewed_scores_reach_the_target(scenario):
    assert scenario.coverage(8, trials=600) >= 0.93


def test_a_symmetric_sample_gets_about_the_interval_of_students_t():
    values = stats.norm.ppf((np.arange(10) + 0.5) / 10)
    estimate = everything(10).estimate(MEAN, system(values))
    assert (estimate.low, estimate.high) == pytest.approx(stats.t.interval(0.95, 9, 0, stats.sem(values)), rel=0.12)


def test_an_interval_stays_on_the_scale():
    estimate = everything(8).estimate(MEAN, system([100] * 7 + [0]))
    assert 0 <= estimate.low < 87.5 < estimate.high == 100


def test_the_interval_leaves_out_zero_exactly_when_the_test_is_significant():
    chance, groups = np.random.default_rng(0), np.repeat(np.arange(9), [1, 1, 1, 1, 2, 5, 8, 9, 10])
    found = [
        compare(everything(38, groups), MEAN, system(chance.exponential(size=38) + gain), system(np.ones(38)))
        for gain in np.linspace(-1, 1, 200)
    ]
    assert {each.significant for each in found} == {True, False}
    assert all(each.significant == (each.low > 0 or each.high < 0) for each in found)


def test_seven_groups_give_no_interval_no_test_and_no_ranks():
    bootstrap, a, b = everything(70, np.arange(70) // 10), system(np.arange(70) + 100), system(np.arange(70))
    difference = compare(bootstrap, MEAN, a, b)
    assert bootstrap.estimate(MEAN, b) == Estimate(34.5)
    assert (difference.delta, difference.low, difference.p_value, difference.is_tie) == (100, None, None, False)
    assert standings(bootstrap, MEAN, {"a": a, "b": b}) == {}


def test_wins_in_one_document_count_together():
    """Six documents against four prove nothing, although sixty examples against forty nearly would."""
    leads, groups = {at: 1 if at < 120 else -1 for at in range(200)}, np.arange(200) // 20
    assert sign_test(120, 80) < 0.01
    assert grouped_sign_test(leads, groups) > 0.4
    assert grouped_sign_test(dict.fromkeys(leads, 1), groups) < 0.01


@pytest.mark.parametrize(("size", "expected"), [(1, True), (20, False), (40, None)])
def test_the_jackknife_leaves_out_whole_groups(size, expected):
    values = np.where(np.arange(200) < 120, 1, -1)
    groups = np.random.default_rng(0).permutation(200) if size == 1 else np.arange(200) // size
    assert is_above_zero(lambda mask: values[mask].mean(), np.ones(200, dtype=bool), groups) is expected


def test_the_estimate_from_few_labels_counts_a_document_of_copies_once():
    chance = np.random.default_rng(0)
    metric = chance.normal(size=100)
    human = np.where(np.arange(100) < 20, metric + chance.normal(size=100), np.nan)
    alone = prediction_powered_mean(human, metric)
    copied = prediction_powered_mean(human.repeat(5), metric.repeat(5), np.arange(100).repeat(5))
    for ours, expected in ((copied.powered, alone.powered), (copied.labels_only, alone.labels_only)):
        assert (ours.low, ours.high) == pytest.approx((expected.low, expected.high), abs=0.01)
    assert prediction_powered_mean(human, metric, np.arange(100) // 3).powered.low is None
