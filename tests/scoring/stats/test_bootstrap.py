import numpy as np
import pytest

from scoring import registry
from scoring.metric import Measure, Statistics
from scoring.stats.bootstrap import Bootstrap
from scoring.stats.rankings import standings
from scoring.stats.significance import compare

MEAN = Measure("mean", "Mean", lambda totals: totals[..., 0] / totals[..., 1])
ERRORS = Measure("errors", "Errors", MEAN.of_totals, higher_is_better=False)


def system(values, covered=None):
    rows = np.column_stack([values, np.ones(len(values))])
    return Statistics.complete(rows) if covered is None else Statistics(rows, np.array(covered))


def everything(size, groups=None):
    return Bootstrap(np.ones(size, dtype=bool), groups)


@pytest.mark.parametrize("size", [400, 20_000], ids=["resampled", "bucketed"])
def test_the_interval_of_a_mean_is_the_normal_one(size):
    values = np.random.default_rng(1).normal(50, 10, size)
    estimate = everything(size).estimate(MEAN, system(values))
    reach = 1.96 * values.std() / size**0.5
    assert estimate.score == pytest.approx(values.mean())
    assert (estimate.score - estimate.low, estimate.high - estimate.score) == pytest.approx((reach, reach), rel=0.15)


def test_copies_within_a_group_do_not_narrow_the_interval():
    values = np.random.default_rng(2).normal(size=100)
    alone = everything(100).estimate(MEAN, system(values))
    copied = everything(1000, np.repeat(np.arange(100), 10)).estimate(MEAN, system(np.repeat(values, 10)))
    assert (copied.low, copied.high) == pytest.approx((alone.low, alone.high))


def test_identical_outputs_give_p_of_one():
    values = np.random.default_rng(3).normal(size=200)
    difference = compare(everything(200), MEAN, system(values), system(values.copy()))
    assert (difference.delta, difference.low, difference.high, difference.p_value) == (0, 0, 0, 1)


def test_swapping_the_systems_mirrors_the_result():
    a, b = map(system, np.random.default_rng(4).normal(size=(2, 80)))
    forth, back = compare(everything(80), MEAN, a, b), compare(everything(80), MEAN, b, a)
    assert (back.delta, back.low, back.high, back.p_value) == (-forth.delta, -forth.high, -forth.low, forth.p_value)


def bleu_rows(rng, lengths, difficulty):
    """A system that matches each n-gram with a chance that depends only on the example."""
    totals = lengths[:, None] - np.arange(4)
    matches = rng.binomial(totals, difficulty[:, None] ** np.arange(1, 5))
    return Statistics.complete(np.column_stack([lengths, lengths, matches, totals]))


@pytest.mark.exhaustive
def test_equally_good_systems_are_called_different_about_five_times_in_a_hundred():
    rng, bleu, trials = np.random.default_rng(5), registry.create_metric("bleu").measures[0], 1000
    differences = []
    for _ in range(trials):
        lengths, difficulty = rng.integers(5, 40, 200), rng.uniform(0.3, 0.9, 200)
        pair = bleu_rows(rng, lengths, difficulty), bleu_rows(rng, lengths, difficulty)
        differences.append(compare(everything(200), bleu, *pair))
    # Three standard errors of a 5% share in 1,000 trials are 2.1 points.
    assert 0.029 < sum(difference.significant for difference in differences) / trials < 0.071
    assert all(one.significant == (one.low > 0 or one.high < 0) for one in differences)


def test_pairing_finds_a_small_steady_gain_among_very_different_examples():
    rng = np.random.default_rng(6)
    difficulty = rng.normal(50, 20, 300)
    assert compare(everything(300), MEAN, system(difficulty + rng.normal(0.5, 1, 300)), system(difficulty)).significant


@pytest.mark.parametrize(("wins", "p_value"), [(1, 1.0), (3, 0.25), (5, 0.0625), (6, 0.03125)])
def test_a_few_wins_prove_no_more_than_a_sign_test(wins, p_value):
    difference = compare(everything(40), MEAN, system(np.arange(40) < wins), system(np.zeros(40)))
    assert difference.p_value == p_value
    assert (difference.low > 0) == (p_value < 0.05)


def test_systems_are_compared_on_the_examples_that_both_cover():
    difference = compare(everything(3), MEAN, system([1, 2, 90]), system([0, 1, 0], covered=[True, True, False]))
    assert (difference.a, difference.b, difference.examples) == (1.5, 0.5, 2)


def test_a_slice_that_a_system_does_not_cover_has_no_score():
    assert Bootstrap(np.array([False, True])).estimate(MEAN, system([1, 2], covered=[True, False])) is None


@pytest.mark.parametrize(("measure", "far_rank", "tied_ranks"), [(MEAN, (1, 1), (2, 3)), (ERRORS, (3, 3), (1, 2))])
def test_a_rank_spans_its_ties(measure, far_rank, tied_ranks):
    noise = np.random.default_rng(7).normal(size=100)
    systems = {"far": system(noise + 5), "x": system(noise), "y": system(noise[::-1])}
    found = standings(everything(100), measure, systems)
    assert (found["far"].best_rank, found["far"].worst_rank, found["far"].tied_with) == (*far_rank, ())
    assert (found["x"].best_rank, found["x"].worst_rank, found["x"].tied_with) == (*tied_ranks, ("y",))
