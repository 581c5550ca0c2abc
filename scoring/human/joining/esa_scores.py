"""Appraise's ratings as a score of the sets that are read with them, which needs no database."""

from collections.abc import Sequence
from dataclasses import replace

from scoring.data import Dataset, OutsideScore
from scoring.formats.files import InputFile
from scoring.formats.inputs import ReadOptions
from scoring.human.formats.reading import Appraise
from scoring.human.formats.records import RatedSet
from scoring.human.joining.esa import join_esa
from scoring.human.joining.sets import KnownSet
from scoring.human.metrics.human import ESA
from scoring.human.scores import given_score, item_scores


def with_esa_scores(datasets: Sequence[Dataset], exports: Sequence[InputFile], options: ReadOptions) -> list[Dataset]:
    """A reference that was rated becomes a system. The last set tells what became of the rows."""
    if not exports:
        return list(datasets)
    joined, account = join_esa(exports, [*map(KnownSet.of, datasets)], options, named=len(datasets) == 1)
    rated = {each.dataset.name: each for each in joined}
    *others, last = (_scored(each, rated[each.name], account.file) if each.name in rated else each for each in datasets)
    formats = last.formats | dict.fromkeys((file.name for file in exports), Appraise.label)
    report, warnings = {**last.report, **account.to_json()}, last.warnings + account.warnings
    return [*others, replace(last, formats=formats, report=report, warnings=warnings)]


def _scored(dataset: Dataset, rated: RatedSet, origin: str) -> Dataset:
    systems = {system.name: system for system in (*dataset.systems, *rated.dataset.systems)}
    for name, by_position in item_scores(rated.ratings, given_score).items():
        values = [by_position.get(position) for position in range(len(dataset.examples))]
        score = OutsideScore(ESA.measure, values, higher_is_better=True, by_people=True, origin=origin)
        systems[name] = replace(systems[name], scores=[*systems[name].scores, score])
    return replace(dataset, systems=list(systems.values()))
