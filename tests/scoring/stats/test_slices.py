import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.multitest import multipletests

from scoring.metric import Measure, Statistics
from scoring.stats.bootstrap import Bootstrap
from scoring.stats.distributions import distributions
from scoring.stats.slices import assess_slice, holm, student_p

MEAN = Measure("mean", "Mean", lambda totals: totals[..., 0] / totals[..., 1])


def matrix(values):
    return Statistics.complete(np.column_stack([values, np.ones(len(values))]))


def adjusted(a, b, slices):
    members, pair = np.arange(len(a)) % slices, (matrix(a), matrix(b))
    return holm([assess_slice(Bootstrap(members == number), MEAN, *pair).p_value for number in range(slices)])


@pytest.mark.parametrize("seed", range(3))
def test_holm_equals_statsmodels_and_passes_over_what_has_no_test(seed):
    p_values = (np.random.default_rng(seed).random(12) ** 4).round(3).tolist()
    assert holm([None, *p_values]) == [None, *map(pytest.approx, multipletests(p_values, method="holm")[1])]


@pytest.mark.parametrize("freedom", [5, 10, 30, 1000])
@pytest.mark.parametrize("t", [0, 1, -2.5, 4])
def test_the_tail_is_close_to_scipys(t, freedom):
    assert student_p(t, freedom) == pytest.approx(2 * stats.t.sf(abs(t), freedom), rel=0.1)


def test_equal_systems_rarely_differ_on_any_of_many_small_slices():
    rng = np.random.default_rng(1)
    alarms = sum(min(adjusted(*rng.normal(size=(2, 240)), 20)) < 0.05 for _ in range(100))
    # At a true rate of 5%, more than 11 of 100 has a chance under 0.5%. Uncorrected, there would be about 64.
    assert alarms <= 11


def test_one_real_gap_stands_out_among_sixty_slices():
    a, b = np.random.default_rng(2).normal(size=(2, 3000))
    a[7::60] += 1.5
    assert np.flatnonzero(np.array(adjusted(a, b, 60)) < 0.05).tolist() == [7]


def test_examples_of_one_group_count_once():
    everything, pair = np.ones(50, bool), (matrix(np.ones(50)), matrix(np.zeros(50)))
    assert assess_slice(Bootstrap(everything, np.arange(50) // 10), MEAN, *pair) is None
    assert assess_slice(Bootstrap(everything, np.arange(50) // 5), MEAN, *pair).p_value == 2**-9


@given(st.lists(st.floats(-1e6, 1e6) | st.just(np.nan), min_size=1, max_size=150))
def test_every_sentence_score_is_in_one_of_a_few_bins(values):
    found = distributions({"a": np.array(values)})
    assert sum(sum(spread.counts) for spread in found.systems.values()) == np.isfinite(values).sum()
    assert len(found.edges) <= 23


def test_one_wild_error_rate_does_not_flatten_the_bins():
    found = distributions({"a": np.array([*np.linspace(0, 100, 401), 100, 100, 100, 100, 100, 9000])})
    assert found.edges == [*range(0, 105, 5), 9000]
