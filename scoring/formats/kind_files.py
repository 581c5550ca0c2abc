"""How one kind of task puts its files together as sets. Which format a file is in is for `claims` to say."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath
from typing import Any, ClassVar

from scoring.data import Dataset, Example, SystemOutputs
from scoring.errors import InputError
from scoring.formats import names
from scoring.formats.files import InputFile, Tree
from scoring.formats.inputs import FileRole, ReadOptions, SetFiles


class KindFiles(ABC):
    """Only the two abstract methods are required."""

    # Tells someone who adds a system what their file must hold.
    outputs_help: ClassVar[str] = ""
    # Tells someone whose folder holds no set what this kind looks for.
    layout_help: ClassVar[str] = ""
    # Whether `read_set` reads `files.dense`.
    takes_dense: ClassVar[bool] = False

    def find_sets(self, tree: Tree, options: ReadOptions) -> list[Dataset]:
        """The sets in a folder or zip; none if it is not laid out for this kind."""
        return []

    def sets_in_files(self, files: Sequence[InputFile], options: ReadOptions) -> list[Dataset]:
        """The sets in files that were named one by one and each hold both gold and outputs, as a harness's logs do."""
        return []

    def own_paths(self, tree: Tree) -> set[PurePosixPath]:
        """Files that are this kind's by their place, whatever they hold. No other kind is shown them."""
        return set()

    def role_of(self, path: PurePosixPath) -> FileRole | None:
        """As far as its name tells. A watcher uses it to take one system's outputs while another's are unfinished."""
        return None

    def by_system(self, files: Sequence[InputFile], set_name: str) -> dict[str, InputFile]:
        """Names files of outputs that are given one by one, as `find_sets` would in the set's folder."""
        return names.by_system(files)

    @abstractmethod
    def read_set(self, files: SetFiles, options: ReadOptions) -> Dataset:
        """One set from files whose roles the user named."""

    def read_inputs(self, file: InputFile, options: ReadOptions) -> list[Example]:
        """Examples without gold, for a baseline to run on."""
        return self.read_set(SetFiles(file.stem, {}, {}, {file.stem: file}, {}), options).examples

    @abstractmethod
    def read_outputs(
        self, name: str, file: InputFile, examples: Sequence[Example], options: ReadOptions
    ) -> SystemOutputs:
        """One system's file, for examples that are already known."""

    def read_systems(
        self, files: Mapping[str, InputFile], examples: Sequence[Example], options: ReadOptions
    ) -> list[SystemOutputs]:
        """For files that only their own names have named. A kind may join some, or name them by what they hold."""
        return [self.read_outputs(name, file, examples, options) for name, file in files.items()]

    def read_list(self, name: str, values: Sequence[Any], examples: Sequence[Example]) -> SystemOutputs:
        """One system's outputs as JSON values. There is one for each example, which may be `None`."""
        raise InputError("A set of this kind takes outputs only as a file.")
