import numpy as np

from scoring.data import OutsideScore
from scoring.outside.metrics.outside import Outside, outside_statistics
from scoring.stats.bootstrap import Bootstrap, Estimate

(MEASURE,) = Outside(measure="COMET").measures


def test_examples_without_a_value_count_in_no_slice():
    matrix = outside_statistics(OutsideScore("COMET", [0.5, None, 0.0, 1.0]), 4)

    assert MEASURE.score(matrix, np.array([False, True, False, True])) == 1.0
    np.testing.assert_array_equal(MEASURE.sentence_scores(matrix), [0.5, np.nan, 0.0, 1.0])


def test_a_score_of_the_whole_set_has_no_slices_and_no_interval():
    matrix = outside_statistics(OutsideScore("COMET", whole=0.8), 40)

    assert Bootstrap(np.ones(40, dtype=bool)).estimate(MEASURE, matrix) == Estimate(0.8)
    assert MEASURE.score(matrix, np.arange(40) > 0) is None
    assert np.isnan(MEASURE.sentence_scores(matrix)).all()
