import numpy as np

from scoring.metric import Measure, Statistics
from scoring.stats.bootstrap import Bootstrap
from scoring.stats.disagreement import disagreements

SIZE = 40
FIRST, SECOND = (Measure(name, name, lambda totals: totals[..., 0] / totals[..., 1]) for name in ("first", "second"))
ERRORS = Measure("errors", "errors", FIRST.of_totals, higher_is_better=False)
# Its mean is a little above 0, but far from significantly.
NOISE = np.tile([1.01, -1], SIZE // 2)


def mean_of(values, covered=True):
    return Statistics(np.column_stack([np.broadcast_to(values, SIZE), np.ones(SIZE)]), np.broadcast_to(covered, SIZE))


def found(matrices):
    pairs = disagreements(Bootstrap(np.ones(SIZE, dtype=bool)), matrices)
    return [({pair.a, pair.b}, pair.significant) for pair in pairs]


def test_lower_is_better_agrees_with_higher_is_better():
    assert found({FIRST: {"a": mean_of(2), "b": mean_of(1)}, ERRORS: {"a": mean_of(1), "b": mean_of(2)}}) == []


def test_a_swap_within_noise_counts_for_first_place_only():
    first, second = {"a": mean_of(NOISE), "b": mean_of(0)}, {"a": mean_of(0), "b": mean_of(NOISE)}
    assert found({FIRST: first, SECOND: second}) == [({"a", "b"}, False)]
    assert found({FIRST: first | {"best": mean_of(9)}, SECOND: second | {"best": mean_of(9)}}) == []


def test_a_significant_swap_counts_at_any_rank():
    first, second = ({"best": mean_of(9), "a": mean_of(a), "b": mean_of(b)} for a, b in ((1, 2), (2, 1)))
    assert found({FIRST: first, SECOND: second}) == [({"a", "b"}, True)]


def test_a_lead_that_comes_from_covering_easier_examples_is_none():
    easy = np.arange(SIZE) < 20
    partial = {"a": mean_of(np.where(easy, 9, 0)), "b": mean_of(8, covered=easy)}
    assert found({FIRST: {"a": mean_of(2), "b": mean_of(1)}, SECOND: partial}) == []
