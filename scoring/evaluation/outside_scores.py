"""The scores from elsewhere that a dataset's systems carry, as the results of metrics."""

from collections import defaultdict
from collections.abc import Collection

import numpy as np

from scoring.data import Dataset, OutsideScore
from scoring.evaluation.evaluate import MetricResult
from scoring.metric import Gold, Mask
from scoring.outside.metrics.outside import Outside, outside_statistics
from scoring.outside.numbers import decimals_for, mean_of
from scoring.outside.percentages import is_percent
from scoring.outside.shared_names import is_usually_better_when_higher, shown_name


def outside_results(dataset: Dataset, gold: Gold, taken: Collection[str]) -> list[MetricResult]:
    """Every system has a matrix under each score. That of a system without the score covers nothing.

    A name in `taken` is EvalHub's own, and the outside score gives way.
    """
    by_name: dict[str, dict[str, OutsideScore]] = defaultdict(dict)
    for system in dataset.systems:
        for score in system.scores:
            by_name[score.name][system.name] = score
    results = []
    for name, scores in by_name.items():
        stated = [score.higher_is_better for score in scores.values() if score.higher_is_better is not None]
        metric = Outside(
            measure=shown_name(name, {*taken, *by_name}) if name in taken else name,
            higher_is_better=all(stated) if stated else is_usually_better_when_higher(name, dataset.kind),
            by_people=any(score.by_people for score in scores.values()),
            decimals=decimals_for(map(mean_of, scores.values()), is_percent=is_percent(dataset.report, name)),
        )
        absent = OutsideScore(name, [None] * len(gold))
        matrices = {each.name: outside_statistics(scores.get(each.name, absent), len(gold)) for each in dataset.systems}
        results.append(MetricResult(metric, gold, range(len(gold)), matrices))
    return results


def is_by_people(result: MetricResult) -> bool:
    """People rate a sample, which need not be the same for all systems."""
    return isinstance(result.metric, Outside) and result.metric.by_people


def covered_by_all(dataset: Dataset) -> Mask:
    """Without the examples for which a tool scored some of its systems and not others."""
    by_name = defaultdict(list)
    for score in (score for system in dataset.systems for score in system.scores):
        if score.whole is None and not score.by_people:
            by_name[score.name].append([value is not None for value in score.values])
    even = [np.all(own, axis=0) | ~np.any(own, axis=0) for own in by_name.values()]
    return np.all([np.ones(len(dataset.examples), dtype=bool), *even], axis=0)
