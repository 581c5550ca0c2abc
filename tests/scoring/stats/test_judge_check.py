from dataclasses import astuple

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import cohen_kappa_score

from scoring.stats import judge_check
from scoring.stats.judge_check import RatedOutputs


def judged(favour, seed=0, examples=60, systems="abc"):
    """The judge is 5 points too kind to all. It gives the system `a` `favour` more."""
    chance = np.random.default_rng(seed)
    people = {name: chance.normal(50 + 10 * place, 10, examples) for place, name in enumerate(systems)}
    hard = chance.normal(0, 6, examples)
    judge = {
        name: own + 5 + favour * (name == "a") + hard + chance.normal(0, 4, examples) for name, own in people.items()
    }
    return judge, people


def test_only_outputs_with_both_scores_are_compared():
    judge = {"a": np.array([1, np.nan, 3]), "b": np.array([4.0, 5, 6]), "unrated": np.ones(3)}
    rated = RatedOutputs.of(judge, {"a": np.array([0.0, 0, 0]), "b": np.array([np.nan, 7, np.nan])})
    assert list(zip(rated.systems, rated.positions, rated.gaps, strict=True)) == [
        ("a", 0, 1),
        ("a", 2, 3),
        ("b", 1, -2),
    ]


def test_nothing_in_common_gives_empty_results():
    rated = RatedOutputs.of({"a": np.ones(2)}, {"b": np.ones(2)})
    assert (judge_check.bias_by_system(rated), judge_check.bias_by_length(rated, [])) == ({}, [])
    assert not len(judge_check.most_wrong(rated, 5))


def test_a_favourite_has_the_intervals_of_the_paired_t_test():
    judge, people = judged(favour=8, examples=400, systems="ab")
    gaps = {name: judge[name] - people[name] for name in judge}

    found = judge_check.bias_by_system(RatedOutputs.of(judge, people))["a"]

    alone, paired = stats.ttest_1samp(gaps["a"], 0), stats.ttest_rel(gaps["a"], gaps["b"])
    assert astuple(found.gap)[1:] == pytest.approx(alone.confidence_interval(), abs=0.02)
    assert astuple(found.against_others)[1:] == pytest.approx(paired.confidence_interval(), abs=0.02)
    assert found.is_clear


def test_a_judge_that_is_kind_to_all_is_seldom_said_to_have_a_favourite():
    reports = [judge_check.bias_by_system(RatedOutputs.of(*judged(0, seed, systems="abcde"))) for seed in range(200)]
    # 5% and two standard errors.
    assert np.mean([any(each.is_clear for each in report.values()) for report in reports]) < 0.08


def test_a_system_with_few_ratings_is_not_called_a_favourite():
    judge, people = judged(favour=50)
    people["a"][2:] = np.nan
    assert not judge_check.bias_by_system(RatedOutputs.of(judge, people))["a"].is_clear


def test_a_perfect_judge_on_another_scale_has_no_gaps():
    _, people = judged(0)
    rated = RatedOutputs.of({name: 3 - own / 50 for name, own in people.items()}, people)
    assert rated.rescaled(*rated.matching_line(same_direction=False)).gaps == pytest.approx(0, abs=1e-6)


def test_a_liking_for_long_outputs_shows_in_the_last_quarter():
    lengths = np.arange(1, 81)
    rated = RatedOutputs.of({"a": np.where(lengths > 60, 20.0, 0) + lengths % 2}, {"a": np.zeros(80)})

    bands = judge_check.bias_by_length(rated, lengths)

    assert [(band.shortest, band.longest, band.bias.gap.score) for band in bands] == [
        (1, 20, 0.5),
        (21, 40, 0.5),
        (41, 60, 0.5),
        (61, 80, 20.5),
    ]
    assert (bands[-1].bias.against_others.score, bands[-1].bias.is_clear) == (20, True)
    assert len(judge_check.bias_by_length(rated, np.ones(80))) == 1


def test_position_counts_both_orders_of_each_pair():
    verdicts = [(0, 0)] * 20 + [(0, 1)] * 10 + [(None, None)] * 5 + [(1, None)] * 5
    found = judge_check.bias_by_position(verdicts, range(40))
    assert (found.pairs, found.consistent, found.is_clear) == (40, 37.5, True)
    assert found.first_preferred.score == pytest.approx(100 * 50 / 65)
    assert not judge_check.bias_by_position([(0, 1), (1, 0)] * 10, range(20)).is_clear


def test_the_worst_come_first_and_both_kinds_of_mistake_are_shown():
    rated = RatedOutputs.of({"a": np.array([1.0, 1, 1, 0, 5, 0])}, {"a": np.array([0.0, 0, 0, 1, 0, 0])})
    worst, *equally_wrong = judge_check.most_wrong(rated, 3)
    assert (worst, set(equally_wrong)) == (4, {0, 3})
    assert 5 not in judge_check.most_wrong(rated, 10)


def test_the_judge_meets_each_rating_alone():
    judge, ratings = [1, 0, 1, 0], [[1, 1], [0, 1], [0], []]

    found = judge_check.judge_with_people(judge, ratings, classes=True)
    people = judge_check.people_with_people(ratings, classes=True)

    assert (found.outputs, found.agreement) == (3, 0.6)
    assert found.kappa == pytest.approx(cohen_kappa_score([1, 1, 0, 0, 1], [1, 1, 0, 1, 0]))
    assert (people.outputs, people.agreement, people.mean_distance) == (2, 0.5, 0.5)
    assert judge_check.people_with_people([[1], [0]], classes=True) is None
