"""The mean over tags and over sets."""

import numpy as np
import pytest

from scoring.errors import InputError
from scoring.stats.averages import tags_to_average
from scoring.stats.bootstrap import Bootstrap
from scoring.stats.significance import MeanScores, Part, compare
from tests.scoring.stats.test_bootstrap import MEAN, everything, system

SIZE = 400
AT = np.arange(SIZE)
VALUES = np.random.default_rng(0).normal(size=SIZE)


def over(*tags, groups=None):
    return Bootstrap(np.ones(SIZE, dtype=bool), groups, average=tags)


def standard_error(estimate):
    return (estimate.high - estimate.low) / 2 / 1.96


@pytest.mark.parametrize(
    "tags",
    [(AT < 100, AT >= 100), (AT < 200, AT >= 200), (AT < 300, AT >= 100), (AT < 200, AT < 200)],
    ids=["unequal", "equal", "overlapping", "the same"],
)
def test_the_mean_over_tags_has_the_error_of_a_weighted_sum(tags):
    weights = np.mean([tag / tag.sum() for tag in tags], axis=0)
    estimate = over(*tags).estimate(MEAN, system(VALUES))
    assert estimate.score == pytest.approx(weights @ VALUES)
    assert standard_error(estimate) == pytest.approx(np.linalg.norm(weights), rel=0.12)


def test_a_gap_between_tags_is_no_chance():
    estimate = over(AT < 100, AT >= 100).estimate(MEAN, system(100.0 * (AT < 100)))
    assert (estimate.low, estimate.score, estimate.high) == (50, 50, 50)


def test_tags_that_share_documents_are_drawn_together():
    """Each document has one example of either tag, with the same score. So the second tag adds nothing."""
    estimate = over(AT % 2 == 0, AT % 2 == 1, groups=AT // 2).estimate(MEAN, system(VALUES[AT // 2]))
    assert standard_error(estimate) == pytest.approx(200**-0.5, rel=0.12)


def test_a_system_that_lacks_a_tag_has_no_mean():
    bootstrap, half = over(AT < 100, AT >= 100), system(VALUES, covered=AT >= 100)
    assert bootstrap.estimate(MEAN, half) is None
    assert compare(bootstrap, MEAN, half, system(VALUES)) is None


def test_a_tag_of_one_document_leaves_the_mean_without_an_interval():
    assert over(AT < 10, AT >= 10, groups=AT // 10).estimate(MEAN, system(VALUES)).low is None


def test_sets_are_drawn_independently_and_systems_alike():
    systems = {"a": system(VALUES), "b": system(VALUES + 0.01)}
    parts = [Part(everything(SIZE), MEAN, systems) for _ in range(3)]
    scores = MeanScores([*parts, Part(everything(SIZE), MEAN, systems | {"c": system(VALUES)})])
    assert list(scores.scores) == ["a", "b"]
    assert standard_error(scores.estimate("a")) == pytest.approx((4 * SIZE) ** -0.5, rel=0.12)
    assert scores.difference("b", "a").significant


def test_tags_are_named_with_commas_in_any_case_and_order():
    known = ["news", "talk", "yes, or no"]
    assert tags_to_average(["Talk, news,", "yes, or no", "news"], known) == known
    with pytest.raises(InputError, match="no tag named 'sport'"):
        tags_to_average(["news,sport"], known)
