"""How the files of one kind of task are found and read."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import ClassVar

from scoring.data import Dataset, Example, SystemOutputs
from scoring.errors import InputError
from scoring.formats.files import InputFile, Tree
from scoring.formats.inputs import FileRole, ReadOptions, SetFiles


class KindFiles(ABC):
    """`scoring.formats.reading` asks each kind's in turn. Only the two abstract methods are required."""

    # Tells someone who adds a system what their file must hold.
    outputs_help: ClassVar[str] = ""

    @property
    def gold_formats(self) -> tuple[str, ...]:
        """The names that `ReadOptions` may give; none when the kind has only one format."""
        return ()

    @property
    def pred_formats(self) -> tuple[str, ...]:
        return ()

    def find_sets(self, tree: Tree, options: ReadOptions) -> list[Dataset]:
        """The sets in a folder or zip; none if it is not laid out for this kind."""
        return []

    def claims(self, tree: Tree) -> set[PurePosixPath]:
        """Files that are surely in this kind's layout, which kinds of another layout then never see."""
        return set()

    def recognises(self, gold: InputFile, options: ReadOptions) -> bool:
        """Whether a single file, under any name, is surely this kind's gold."""
        return False

    def might_read(self, file: InputFile, options: ReadOptions) -> bool:
        """Whether to suggest this kind for a file that could not be read as the default one."""
        return False

    def role_of(self, path: PurePosixPath) -> FileRole | None:
        """As far as its name tells. A watcher uses it to take one system's outputs while another's are unfinished."""
        return None

    def holds_set(self, file: InputFile, options: ReadOptions) -> bool:
        """Whether a file brings its own gold, so that it needs no other beside it."""
        return False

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

    def with_dense(self, files: SetFiles, dense: Sequence[InputFile], kind: str) -> SetFiles:
        """`files` with the graded relevance that the user has given (`--dense`)."""
        raise InputError(f"is given as dense relevance, which a set of kind {kind} does not have.", file=dense[0].name)
