import numpy as np
import pytest
from scipy.stats import binomtest

from scoring import registry
from scoring.data import OutsideScore
from scoring.metric import Measure
from scoring.outside.metrics.outside import Outside, outside_statistics
from scoring.stats.bootstrap import Bootstrap
from scoring.stats.right_or_wrong import TwoByTwo, two_by_two

ACCURACY = Measure("acc", "acc", may_be_right_or_wrong=True)
ERRORS = Measure("errors", "errors", higher_is_better=False, may_be_right_or_wrong=True)
A = np.array([1, 1, 1, 0, 0, 0, 0, 0, np.nan, 1])
B = np.array([1, 0, 0, 1, 1, 1, 0, np.nan, np.nan, np.nan])


@pytest.mark.parametrize("full", [1, 100, 100.00000000000004])
def test_each_example_that_both_have_is_in_one_cell(full):
    assert two_by_two(ACCURACY, A * full, B * full) == TwoByTwo(1, 2, 3, 1, left_out=3)


def test_only_the_slice_is_counted():
    assert two_by_two(ACCURACY, A, B, np.arange(10) % 2 == 1) == TwoByTwo(0, 1, 2, 0, left_out=2)


def test_zero_is_right_where_lower_is_better():
    assert two_by_two(ERRORS, A, B) == TwoByTwo(1, 3, 2, 1, left_out=3)


def test_two_systems_may_have_everything_wrong():
    assert two_by_two(ACCURACY, np.zeros(2), np.zeros(2)) == TwoByTwo(0, 0, 0, 2, left_out=0)


@pytest.mark.parametrize(
    ("measure", "a", "b"),
    [
        (ACCURACY, [0, 100], [100, 50]),
        (ACCURACY, [0, 1], [100, 0]),
        (ACCURACY, [0, 5], [5, 0]),
        (ACCURACY, [np.nan, np.nan], [np.nan, np.nan]),
        (ERRORS, [1, 1], [1, 1]),
    ],
)
def test_other_scores_have_no_table_even_on_a_slice_that_hides_their_other_values(measure, a, b):
    assert two_by_two(measure, np.array(a, float), np.array(b, float), np.array([True, False])) is None


@pytest.mark.parametrize("name", ["exact_match", "sequence_accuracy", "r@1", "bleu", "chrf", "token_f1", "wer", "mrr"])
def test_a_graded_metric_has_no_table_even_if_it_gives_only_0_and_100(name):
    measure = registry.create_metric(name).measures[0]

    assert bool(two_by_two(measure, A * 100, B * 100)) == (name in ("exact_match", "sequence_accuracy", "r@1"))


@pytest.mark.parametrize("full", [1, 100])
@pytest.mark.parametrize(("start", "right"), [(0, 10), (10, 0)])
def test_a_slice_that_is_all_right_or_all_wrong_has_the_exact_binomial_interval(full, start, right):
    statistics = outside_statistics(OutsideScore("acc", [full] * 10 + [0] * 10), 20)
    mask = (np.arange(20) >= start) & (np.arange(20) < start + 10)

    estimate = Bootstrap(mask).estimate(Outside().measures[0], statistics)

    assert (estimate.low / full, estimate.high / full) == pytest.approx(tuple(binomtest(right, 10).proportion_ci()))
