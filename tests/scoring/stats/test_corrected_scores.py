import numpy as np
import pytest
from scipy import stats

from bench.suites.corrected_scores import SCENARIOS
from scoring.stats.corrected_scores import corrected_score, examples_needed, examples_needed_after


@pytest.mark.parametrize("scenario", SCENARIOS[1:], ids=lambda scenario: scenario.name)
def test_the_corrected_interval_covers_where_the_judges_own_does_not(scenario):
    found = scenario.coverage(50, trials=500)
    # 95% less three standard errors of a simulation of this size.
    assert found.corrected > 0.92
    assert found.judge_alone < 0.05
    assert found.width < 1


def test_a_fully_rated_set_gets_peoples_own_mean():
    people = np.arange(20.0)
    found = corrected_score(people, people + 30).powered
    assert (found.low, found.high) == pytest.approx(stats.t.interval(0.95, 19, 9.5, stats.sem(people)), abs=1e-3)


def test_a_sample_that_is_all_right_leaves_room_for_mistakes_and_stays_on_the_scale():
    found = corrected_score(np.array([1.0] * 50 + [np.nan] * 950), np.ones(1000), full_marks=1).powered
    assert (found.score, found.high) == (1, 1)
    # The rule of three.
    assert found.low == pytest.approx(1 - 3 / 50, abs=0.005)


def test_a_useless_judge_needs_the_textbook_sample_and_a_good_one_less():
    textbook = (1.96 * 50 / 5) ** 2
    assert examples_needed(5, 10**6, 50, correlation=0) == pytest.approx(textbook, abs=5)
    assert examples_needed(5, 10**6, 50, correlation=0.8) == pytest.approx(0.36 * textbook, abs=5)
    assert [examples_needed(5, total, 50) for total in (4, 80)] == [4, 80]


def test_a_plan_allows_for_documents_whose_examples_are_alike():
    chance, groups = np.random.default_rng(0), np.repeat(np.arange(40), 25)

    def scores():
        """With a standard deviation of 1, and a correlation of 0.25 within a document."""
        return chance.normal(0, 0.5, 40)[groups] + chance.normal(0, 0.75**0.5, 1000)

    def margin(rated):
        people = scores()
        sample = np.where(chance.permutation(1000) < rated, 20 * people, np.nan)
        return corrected_score(sample, people + 3**0.5 * scores(), groups).powered.margin

    planned = examples_needed(5, 1000, 20, groups=groups)
    assert np.median([margin(planned) for _ in range(100)]) == pytest.approx(5, rel=0.1)
    assert np.median([margin(examples_needed(5, 1000, 20)) for _ in range(100)]) > 5.5


def test_rating_as_many_as_a_first_sample_asks_for_gives_the_wanted_precision():
    chance = np.random.default_rng(1)
    people = chance.normal(60, 20, 5000)
    judge = people + chance.normal(10, 15, 5000)

    def after(rated):
        return corrected_score(np.where(np.arange(5000) < rated, people, np.nan), judge)

    assert after(examples_needed_after(after(100), 1.5)).powered.margin == pytest.approx(1.5, rel=0.15)
    assert examples_needed_after(after(100), 10) == 100
