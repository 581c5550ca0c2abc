"""Files that hold ratings beside a set. `annotations` registers their reader, and stores the ratings itself."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from django.db.models import QuerySet

from evalhub.accounts.models import User
from evalhub.benchmarks.models import EvalSet, Run, Task
from evalhub.importing.bulk import BulkWriter
from evalhub.registration import registered
from scoring.data import Dataset
from scoring.formats.inputs import ReadOptions
from scoring.formats.reading import Handed
from scoring.human.formats.records import RatedDataset
from scoring.human.joining.esa_scores import AppraisedDataset

# Called in the transaction that publishes the set. It returns what changed, in words.
Publish = Callable[[], list[str]]


class ImportedRatings(Protocol):
    @property
    def joins(self) -> bool:
        """Whether they come without a set of their own, for a stored one."""

    @property
    def count(self) -> int: ...

    @property
    def rows(self) -> int:
        """About how many rows it will write."""

    def fitted(self, dataset: Dataset, stored: EvalSet) -> Dataset:
        """`dataset`, changed so that it can update the set `stored`."""

    def stage(
        self, *, eval_set: EvalSet, runs: Sequence[Run], hidden: EvalSet, writer: BulkWriter, user: User | None
    ) -> Publish:
        """Write the ratings under `hidden`, a set that nobody sees. The result moves them to `eval_set`."""


@dataclass(slots=True, kw_only=True)
class DatasetWithRatings(Dataset):
    ratings: ImportedRatings


@dataclass(frozen=True)
class RatingsImporter:
    with_sessions: Callable[[RatedDataset, ReadOptions, Task | None], DatasetWithRatings]
    with_esa_session: Callable[[AppraisedDataset], DatasetWithRatings]
    read_exports: Callable[[Task, Handed, ReadOptions], Sequence[DatasetWithRatings]]
    # Removes what `ImportedRatings.stage` has left under these sets, before they are discarded.
    discard: Callable[[QuerySet[EvalSet]], None]


def for_storing(dataset: Dataset, options: ReadOptions, task: Task | None = None) -> Dataset:
    """With `task`, ratings join the stored set that has their dataset's name."""
    if isinstance(dataset, RatedDataset):
        (importer,) = registered(RatingsImporter)
        return importer.with_sessions(dataset, options, task)
    if isinstance(dataset, AppraisedDataset):
        (importer,) = registered(RatingsImporter)
        return importer.with_esa_session(dataset)
    return dataset


def sets_with_ratings(task: Task | None, handed: Handed, options: ReadOptions) -> list[Dataset]:
    """The task's sets that the files rate, if those have no texts and so make no set. Else nothing."""
    (importer,) = registered(RatingsImporter)
    return list(importer.read_exports(task, handed, options)) if task else []


def joined_ratings(dataset: Dataset) -> int:
    """How many ratings it brings, if it brings nothing else to a stored set."""
    return dataset.ratings.count if isinstance(dataset, DatasetWithRatings) and dataset.ratings.joins else 0
