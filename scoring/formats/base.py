"""What a file format of text generation declares. Commands, uploads and folders find it through the registry."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from pathlib import PurePosixPath
from typing import ClassVar

from scoring.data import Dataset, Example, SystemOutputs
from scoring.errors import InputError
from scoring.formats.files import InputFile, Tree
from scoring.formats.inputs import ReadOptions, SetFiles


class FileFormat(ABC):
    """The defaults are those of a format that keeps one whole set in each file."""

    # What `--gold-format` and `--pred-format` call it.
    name: ClassVar[str]
    # In lower case, with the dot. A folder is searched for these.
    suffixes: ClassVar[tuple[str, ...]]
    # If true, `recognises` is also asked about a file with another suffix, provided that the user named the file.
    any_suffix: ClassVar[bool] = False
    # If true, it gets only the files that no other format recognises.
    last_resort: ClassVar[bool] = False
    # If true, the gold may be in several files, and `read_set` reads `files.predictions` with them.
    reads_together: ClassVar[bool] = False
    # If true, it defines `read_outputs`, so forms offer it for one system's file.
    holds_outputs: ClassVar[bool] = False

    def recognises(self, file: InputFile, options: ReadOptions) -> bool:
        """Whether a file with one of the suffixes is in this format."""
        return True

    def holds_set(self, file: InputFile, options: ReadOptions) -> bool:
        """False for a file that is only a system's outputs."""
        return True

    @abstractmethod
    def read_set(self, files: SetFiles, options: ReadOptions) -> Dataset:
        """The set in `files.gold`. Sources and tags from other files are added afterwards."""

    def read_outputs(
        self, name: str, file: InputFile, examples: Sequence[Example], options: ReadOptions
    ) -> SystemOutputs:
        """One system's file, for examples that are already known."""
        cause = f"is in the format {self.name}, which is for whole sets. Give outputs as text, one per line."
        raise InputError(cause, file=file.name)

    def is_wanted_in_folder(self, file: InputFile, options: ReadOptions) -> bool:
        """Whether to read a file that the user did not name."""
        return True

    def gather(
        self, tree: Tree, homes: Collection[PurePosixPath], options: ReadOptions
    ) -> Iterator[tuple[PurePosixPath, SetFiles]]:
        """Group this format's files into sets, and yield each with its folder. `homes` are the folders of all sets."""
        for path, file in tree.files.items():
            if self.holds_set(file, options):
                yield path.parent, SetFiles(path.stem, {path.stem: file}, {}, {}, {})
