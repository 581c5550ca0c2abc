"""Files that hold more than a set. An app above this one registers their reader, and stores the rest itself."""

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


class Attachment(Protocol):
    @property
    def rows(self) -> int:
        """About how many rows it will write."""

    def fitted(self, dataset: Dataset, stored: EvalSet) -> Dataset:
        """`dataset` as it is to update a set that is there already."""

    def stage(
        self, *, eval_set: EvalSet, runs: Sequence[Run], hidden: EvalSet, writer: BulkWriter, user: User | None
    ) -> Publish:
        """Write under `hidden`, an empty set that is never published, what `Publish` will move to `eval_set`."""


@dataclass(slots=True, kw_only=True)
class AttachedDataset(Dataset):
    attachment: Attachment


@dataclass(frozen=True)
class Importer:
    # Whether a file is plainly of its format.
    recognises: Callable[[InputFile, ReadOptions], bool]
    # Raises for files that its app writes but nothing reads, before a reader takes them for something else.
    refuse: Callable[[Sequence[InputFile]], None]
    # The last argument names the system that is to be the set's reference, or is empty.
    read: Callable[[InputFile, ReadOptions, str], AttachedDataset]
    # Removes what `Attachment.stage` has left under these sets, before they are discarded.
    discard: Callable[[QuerySet[EvalSet]], None]
    suffixes: tuple[str, ...]


def read_attached(
    files: Sequence[InputFile], options: ReadOptions, reference: str, *, by_suffix: bool = False
) -> AttachedDataset | None:
    """`None` if `files` are not for any importer. With `by_suffix`, a lone file is no run, so a likeness will do."""
    lone = len(files) == 1
    for importer in registered(Importer):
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
