"""Finds and reads the files of one task of text correction."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from scoring.correction.formats import benchmark_files, folders
from scoring.data import Dataset, Example, SystemOutputs
from scoring.formats.files import InputFile, Tree
from scoring.formats.inputs import FileRole, ReadOptions, SetFiles
from scoring.formats.kind_files import KindFiles


class CorrectionFiles(KindFiles):
    outputs_help = "One line per input, in their order."

    def __init__(self, task: str) -> None:
        self.task = task

    def find_sets(self, tree: Tree, options: ReadOptions) -> list[Dataset]:
        return folders.find_sets(self.task, tree, options)

    def claims(self, tree: Tree) -> set[PurePosixPath]:
        return folders.claimed(tree)

    def role_of(self, path: PurePosixPath) -> FileRole | None:
        return folders.file_role(path)

    def read_set(self, files: SetFiles, options: ReadOptions) -> Dataset:
        return benchmark_files.read_set(self.task, files, options.encoding)

    def read_outputs(
        self, name: str, file: InputFile, examples: Sequence[Example], options: ReadOptions
    ) -> SystemOutputs:
        return benchmark_files.read_outputs(self.task, name, file, examples, options.encoding)
