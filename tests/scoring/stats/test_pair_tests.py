"""All pairs at once must say what the test of each single pair says."""

import tracemalloc
from itertools import combinations

import numpy as np
import pytest

from scoring.metric import Measure, Statistics, mean_of_totals
from scoring.stats.autorank import AutoRank
from scoring.stats.bootstrap import Bootstrap
from scoring.stats.pair_tests import PairTests
from scoring.stats.significance import MeanScores, Part

MEAN = Measure("mean", "Mean", mean_of_totals)
OTHER = Measure("other", "Other", mean_of_totals, higher_is_better=False)
SIZE = 90
AT = np.arange(SIZE)


def matrix(values, covered=AT >= 0):
    return Statistics(np.column_stack([values, np.ones(SIZE)]), covered)


def systems(seed):
    """Close calls, long tails, right or wrong, copies, near copies, constants and gaps."""
    draw = np.random.default_rng(seed)
    base = draw.normal(size=SIZE)
    found = [matrix(base + draw.normal(step / 12, size=SIZE)) for step in range(6)]
    found += [matrix(base + sign * draw.lognormal(-1.5, 1.5, SIZE)) for sign in (1, 1, -1, -1)]
    found += [matrix(draw.random(SIZE) < share) for share in (0.02, 0.1, 0.2)]
    found += [matrix(base + (AT % 13 == 0) * (13 * count > AT)) for count in (0, 0, 5, 6, 7)]
    found += [matrix(base + 1e-4), matrix(np.zeros(SIZE)), matrix(np.ones(SIZE))]
    found += [matrix(base + draw.normal(0.2, size=SIZE), gap != AT % 7) for gap in (1, 1, 2)]
    found += [matrix(base, AT < 5), matrix(base + 1, AT < 5), matrix(base, AT > 50)]
    return {f"s{number}": each for number, each in enumerate(found)}


def bootstrap(**options):
    return Bootstrap(AT >= 0, **options)


PARTS = {
    "examples": lambda: [Part(bootstrap(), MEAN, systems(0))],
    "documents": lambda: [Part(bootstrap(groups=AT**2 // 700), MEAN, systems(1))],
    "tags": lambda: [Part(bootstrap(average=[AT < 12, AT >= 12]), MEAN, systems(2))],
    "sets": lambda: [Part(bootstrap(), MEAN, systems(3)), Part(bootstrap(groups=AT // 9), MEAN, systems(4))],
    "autorank": lambda: [AutoRank.of(bootstrap(), {MEAN: systems(5), OTHER: systems(6)})],
}


@pytest.mark.parametrize("parts", PARTS)
def test_every_pair_has_the_verdict_and_the_numbers_of_its_own_test(parts):
    tests, alone = PairTests.of(MeanScores(PARTS[parts]())), MeanScores(PARTS[parts]())
    assert 0 < tests.significant.sum() < tests.tested.sum()
    for (at, a), (to, b) in combinations(enumerate(alone.scores), 2):
        expected = alone.difference(a, b)
        assert tests.get((a, b)) == expected
        assert tests.get((b, a)) == (expected and expected.reversed())
        assert tests.significant[at, to] == tests.significant[to, at] == bool(expected and expected.significant)
        assert tests.tested[at, to] == bool(expected and expected.p_value is not None)


def test_systems_that_each_lack_another_example_leave_no_resamples_behind_for_each_pair():
    draw = np.random.default_rng(0)
    mean = MeanScores([Part(bootstrap(), MEAN, {str(gap): matrix(draw.random(SIZE), gap != AT) for gap in range(16)})])
    mean.difference("0", "1"), mean.estimate("0")
    tracemalloc.start()
    tests = PairTests.of(mean)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    # The resamples of one system take 16 kB, so those of 120 pairs would take 3.8 MB.
    assert len(tests) == 240
    assert held < 1_000_000
