"""Files that hold ratings beside a set. `annotations` registers their reader, and stores the ratings itself."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from django.db.models import QuerySet

from evalhub.accounts.models import User
from evalhub.benchmarks.models import EvalSet, Run
from evalhub.importing.bulk import BulkWriter
from evalhub.registration import registered
from scoring.data import Dataset
from scoring.errors import InputError
from scoring.formats.files import InputFile
from scoring.formats.inputs import ReadOptions
from scoring.text.formats.reading import could_be_ratings

# Called in the transaction that publishes the set. It returns what changed, in words.
Publish = Callable[[], list[str]]


class ImportedRatings(Protocol):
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
    # Whether a file is plainly of its format.
    recognises: Callable[[InputFile, ReadOptions], bool]
    # Raises for files that its app writes but nothing reads, before a reader takes them for something else.
    refuse: Callable[[Sequence[InputFile]], None]
    # The last argument names the system that is to be the set's reference, or is empty.
    read: Callable[[InputFile, ReadOptions, str], DatasetWithRatings]
    # Removes what `ImportedRatings.stage` has left under these sets, before they are discarded.
    discard: Callable[[QuerySet[EvalSet]], None]
    suffixes: tuple[str, ...]


def read_with_ratings(
    files: Sequence[InputFile], options: ReadOptions, reference: str, *, by_suffix: bool = False
) -> DatasetWithRatings | None:
    """`None` if `files` hold no ratings. `by_suffix`: a lone file cannot be a run, so a doubtful one is tried too."""
    lone = len(files) == 1
    for importer in registered(RatingsImporter):
        importer.refuse(files)
        named = [file for file in files if file.suffix in importer.suffixes]
        by_name = named and (reference or (by_suffix and could_be_ratings(named[0], options)))
        if lone and (importer.recognises(files[0], options) or by_name):
            return importer.read(files[0], options, reference)
        # Notes may lie beside it, but no texts of a set.
        if len(named) == 1 and all(file.suffix != ".txt" for file in files) and importer.recognises(named[0], options):
            return importer.read(named[0], options, reference)
    if reference:
        raise InputError("A system can be made the reference only when a file of ratings is imported.")
    return None
