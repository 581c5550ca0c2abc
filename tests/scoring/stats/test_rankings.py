"""AutoRank and clusters, on scores that can be worked out by hand."""

import numpy as np
import pytest

from scoring.data import OutsideScore
from scoring.errors import InputError
from scoring.outside.metrics.outside import Outside, outside_statistics
from scoring.stats.autorank import AUTORANK, AutoRank, choose_measures
from scoring.stats.bootstrap import Bootstrap
from scoring.stats.rankings import Ranking
from scoring.stats.significance import Part

SIZE = 40
UP, OTHER = (Outside(measure=name).measures[0] for name in ("up", "Other++"))
DOWN = Outside(measure="down", higher_is_better=False).measures[0]
# Its mean is 0, and that of a resample has a standard deviation of about 0.16.
SWING = np.resize([1.0, -1.0], SIZE)


def matrices(**systems):
    """A system has one value for all examples, or a value for each."""
    return {
        name: outside_statistics(OutsideScore("", np.broadcast_to(np.array(values, object), SIZE).tolist()), SIZE)
        for name, values in systems.items()
    }


def bootstrap():
    return Bootstrap(np.ones(SIZE, dtype=bool))


def autorank(scores, **options):
    return AutoRank.of(bootstrap(), scores, **options)


def ranking(measure=UP, **systems):
    return Ranking.of(measure, [Part(bootstrap(), measure, matrices(**systems))])


def test_autorank_turns_and_scales_each_metric():
    # `up` has the median 1 and the spread 4 - 0.5. Turned, `down` has the median -20 and the spread -10 + 25.
    means = np.array([3 / 3.5 - 10 / 15, 0 + 10 / 15, -1 / 3.5 + 0]) / 2
    middle = 1 + 2 * (means[1] - means[0]) / (means[1] - means[2])
    found = autorank({UP: matrices(a=4, b=1, c=0), DOWN: matrices(a=30, b=10, c=20)})
    assert (found.scores, found.notes) == (pytest.approx({"a": middle, "b": 1, "c": 3}), [])


@pytest.mark.parametrize(
    ("scores", "expected", "note"),
    [
        ({UP: {"a": 5}}, {"a": 1}, "the only one"),
        ({UP: {"a": 5, "b": 5}}, {"a": 1, "b": 1}, "every AutoRank is 1"),
        ({UP: {"a": 1, "b": 2}, DOWN: {"a": 1, "b": 2}}, {"a": 1, "b": 1}, "every AutoRank is 1"),
        ({UP: {"a": 5, "b": 5, "c": 5, "d": 5, "e": 0}}, {"a": 1, "b": 1, "c": 1, "d": 1, "e": 5}, "unscaled"),
        ({UP: {"a": 2, "b": 1}, OTHER: {"b": 9}}, {"a": 1, "b": 2}, "leaves out Other++"),
        ({UP: {"a": 2, "b": 1, "c": 3}, OTHER: {"a": 2, "b": 1}}, {"a": 1, "b": 2}, "many examples: c."),
        ({UP: {"a": 2, "b": 1, "c": [3, None] * 20}}, {"a": 1, "b": 2}, "many examples: c."),
    ],
)
def test_autorank_explains_its_odd_cases(scores, expected, note):
    found = autorank({measure: matrices(**systems) for measure, systems in scores.items()})
    assert found.scores == expected
    assert [note in each for each in found.notes] == [True]


def test_autorank_keeps_a_system_that_lacks_one_value_and_drops_a_partial_run():
    found = autorank({UP: matrices(a=2, b=[None] + [1] * 39, part=9)}, partial={"part"})
    assert (found.scores, found.notes) == ({"a": 1, "b": 2}, [])


def test_autorank_of_nothing_is_empty():
    assert Ranking.of(AUTORANK, [autorank({UP: {}})]).estimates == autorank({}).scores == {}


def test_autorank_is_tested_like_a_metric_and_stays_on_its_scale():
    scores = matrices(a=10.01 + SWING, b=10 - SWING, c=0)
    found = Ranking.of(AUTORANK, [autorank({UP: scores, OTHER: scores})])
    assert found.clusters == {"a": 1, "b": 1, "c": 2}
    assert all(1 <= each.low <= each.score <= each.high <= 3 for each in found.estimates.values())
    assert found.estimates["a"].high > 1


def test_autorank_of_rounded_scores_shows_no_hidden_digit():
    found = autorank({UP: matrices(a=1.004, b=1.001, c=0.99)}, rounded=True)
    assert (found.scores, found.resample("a")) == ({"a": 1, "b": 1, "c": 3}, None)


def test_metrics_are_chosen_by_name():
    known = {each.name: each for each in (UP, DOWN, OTHER)}
    assert choose_measures(["DOWN,Other++", "down"], known, [UP]) == [DOWN, OTHER]
    assert choose_measures(["all"], known, [UP]) == choose_measures([], known, [UP]) == [UP]
    with pytest.raises(InputError, match="no score 'left'"):
        choose_measures(["left"], known, [UP])


def test_a_cluster_ends_only_where_all_above_beat_all_below():
    assert ranking(a=3, b=2, c=1).clusters == {"a": 1, "b": 2, "c": 3}
    assert ranking(DOWN, a=3, b=2, c=1).clusters == {"c": 1, "b": 2, "a": 3}
    # b beats its neighbour c, but the unsteady a above them beats neither.
    assert ranking(a=3 + 20 * SWING, b=2, c=1, d=-100).clusters == {"a": 1, "b": 1, "c": 1, "d": 2}


def test_rounding_keeps_the_verdicts_and_drops_the_p_values():
    found = ranking(a=2.004, b=1.001).with_rounded({"a": 2.0, "b": 1.0})
    difference = found.differences["a", "b"]
    assert (difference.delta, difference.p_value, difference.low, found.wins) == (1, None, None, {("a", "b")})
