"""What a file format declares. Commands, uploads and folders find the formats of all kinds in the registry."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from enum import Enum, auto
from pathlib import PurePosixPath
from typing import ClassVar

from scoring.data import DEFAULT_KIND, Dataset, Example, SystemOutputs
from scoring.errors import InputError
from scoring.formats.files import InputFile, Tree
from scoring.formats.inputs import ReadOptions, SetFiles


class Claim(Enum):
    """Whether a file is in a format. `scoring.formats.claims` weighs the claims of all formats."""

    SURELY = auto()
    # It looks so, but could be something else. The user is asked.
    POSSIBLY = auto()
    # If no other format claims it, as for a table.
    OTHERWISE = auto()
    NOT = auto()


class Role(Enum):
    """What a file was given as. The value is the option that names its format."""

    GOLD = "--gold-format"
    OUTPUTS = "--pred-format"


class Format(ABC):
    """A format of any kind. How its files are read is between it and the kind's `KindFiles`."""

    # What `--gold-format` and `--pred-format` call it. A format of gold and one of outputs may share a name.
    name: ClassVar[str]
    kinds: ClassVar[tuple[str, ...]]
    # What messages call it, as in "TREC qrels". By default its name.
    label: ClassVar[str] = ""
    holds_gold: ClassVar[bool] = True
    holds_outputs: ClassVar[bool] = False
    # If true, its outputs tell which examples there are. With no set to join, they make one without references.
    lists_examples: ClassVar[bool] = False

    def __str__(self) -> str:
        return self.label or self.name

    def holds(self, role: Role | None) -> bool:
        return role is None or (self.holds_gold if role is Role.GOLD else self.holds_outputs)

    @abstractmethod
    def claim(self, file: InputFile, options: ReadOptions) -> Claim:
        """Every file is shown to every format, so look at no more than its name and its start."""

    def laid_out(self, tree: Tree) -> dict[PurePosixPath, str]:
        """Files that are in this format by their place, whatever they hold, with their kind if the place tells it."""
        return {}

    def holds_set(self, file: InputFile, options: ReadOptions) -> bool:
        """Whether a file that is given alone makes a set. Otherwise it is a system's outputs."""
        return not self.holds_outputs

    def joins_stored_set(self, file: InputFile, options: ReadOptions) -> bool:
        """Whether a file that makes a set alone is only one more system to a stored set that has its gold."""
        return False

    def advice_for_gold(self, file: InputFile, options: ReadOptions) -> str:
        """For a file that makes no set alone: a sentence on how it could, if there is a way."""
        return ""


class FileFormat(Format):
    """A format of text generation. The defaults are those of one that keeps a whole set in each file."""

    kinds = (DEFAULT_KIND,)
    # In lower case, with the dot. A folder is searched for these.
    suffixes: ClassVar[tuple[str, ...]]
    # If true, a folder is also searched for files of other names that it claims.
    under_any_name: ClassVar[bool] = False
    # If true, the gold may be in several files, and `read_set` reads `files.predictions` with them.
    reads_together: ClassVar[bool] = False

    def claim(self, file: InputFile, options: ReadOptions) -> Claim:
        return Claim.SURELY if file.suffix in self.suffixes and self.recognises(file, options) else Claim.NOT

    def recognises(self, file: InputFile, options: ReadOptions) -> bool:
        """Whether a file with one of the suffixes is in this format."""
        return True

    def holds_set(self, file: InputFile, options: ReadOptions) -> bool:
        return True

    @abstractmethod
    def read_set(self, files: SetFiles, options: ReadOptions) -> Dataset:
        """The set in `files.gold`. Sources and tags from other files are added afterwards."""

    def read_outputs(
        self, name: str, file: InputFile, examples: Sequence[Example], options: ReadOptions
    ) -> SystemOutputs:
        """One system's file, for examples that are already known. A format that defines it `holds_outputs`."""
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
                yield path.parent, SetFiles(file.stem, {file.stem: file}, {}, {}, {})
