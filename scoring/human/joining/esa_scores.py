"""Appraise's ratings as a score of the sets that are read with them, which needs no database."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

from scoring.data import Dataset, OutsideScore, parts_of
from scoring.errors import InputError
from scoring.formats.files import InputFile
from scoring.formats.inputs import Additions, ReadOptions
from scoring.human.formats.reading import Appraise
from scoring.human.formats.records import RatedDataset, RatedSet
from scoring.human.joining.esa import join_esa
from scoring.human.metrics.human import ESA
from scoring.human.scores import given_score, item_scores


@dataclass(slots=True, kw_only=True)
class AppraisedDataset(Dataset):
    """A set with the ratings behind its score `esa`, which an import stores as a session."""

    # It has all systems of the set, in their order.
    rated: RatedSet
    file: str

    @property
    def without_esa(self) -> Dataset:
        systems = [
            replace(system, scores=[score for score in system.scores if score.origin != self.file])
            for system in self.systems
        ]
        return replace(self, systems=systems)


def with_esa_scores(
    datasets: Sequence[Dataset], exports: Sequence[InputFile], options: ReadOptions, *, must_fit: bool = True
) -> list[Dataset]:
    """A reference that was rated becomes a system. The last set tells what became of the rows."""
    from scoring.human.joining.sets import KnownSet

    read = {PurePath(name).name for each in datasets for name, label in each.formats.items() if label == Appraise.label}
    if not (further := [file for file in exports if PurePath(file.name).name not in read]):
        return list(datasets)
    if read:
        cause = f"must be read together with {min(read)}, which is in the folder. Put it there too."
        raise InputError(cause, file=further[0].name)
    if any(isinstance(each, Additions) for each in datasets):
        raise InputError(Appraise.cause, file=exports[0].name)
    known = [KnownSet.of(each) for each in datasets if not isinstance(each, RatedDataset)]
    joined, account = join_esa(exports, known, options, named=len(datasets) == 1, must_fit=must_fit)
    rated = {each.dataset.name: each for each in joined}
    *others, last = (_scored(each, rated[each.name], account.file) if each.name in rated else each for each in datasets)
    formats = last.formats | dict.fromkeys((file.name for file in exports), Appraise.label)
    report, warnings = {**last.report, **account.to_json()}, last.warnings + account.warnings
    return [*others, replace(last, formats=formats, report=report, warnings=warnings)]


def _scored(dataset: Dataset, rated: RatedSet, origin: str) -> AppraisedDataset:
    systems = {system.name: system for system in (*dataset.systems, *rated.dataset.systems)}
    rated = RatedSet(replace(rated.dataset, systems=list(systems.values())), rated.ratings)
    for name, by_position in item_scores(rated.ratings, given_score).items():
        values = [by_position.get(position) for position in range(len(dataset.examples))]
        score = OutsideScore(ESA.measure, values, higher_is_better=True, by_people=True, origin=origin)
        # The ratings go before a summary of them, such as `human-scores` may hold.
        others = [each for each in systems[name].scores if each.name != score.name]
        systems[name] = replace(systems[name], scores=[*others, score])
    plain = parts_of(replace(dataset, systems=list(systems.values())))
    return AppraisedDataset(**plain, rated=rated, file=origin)
