"""Finds and reads the files of ranking."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from scoring.data import Dataset, Example, SystemOutputs
from scoring.formats.files import InputFile, Tree
from scoring.formats.inputs import ReadOptions, SetFiles
from scoring.formats.kind_files import KindFiles
from scoring.ranking.formats import folders, reading, trec, visdial


class RankingFiles(KindFiles):
    gold_formats = reading.GOLD_FORMATS
    pred_formats = reading.PRED_FORMATS

    def find_sets(self, tree: Tree, options: ReadOptions) -> list[Dataset]:
        return folders.find_sets(tree, options)

    def claims(self, tree: Tree) -> set[PurePosixPath]:
        return set(folders.file_types(tree))

    def holds_set(self, file: InputFile, options: ReadOptions) -> bool:
        return visdial.type_of(file, options.encoding) == visdial.DIALOGS or trec.is_qrels(file, options.encoding)

    def read_set(self, files: SetFiles, options: ReadOptions) -> Dataset:
        return reading.read_set(files, options)

    def read_inputs(self, file: InputFile, options: ReadOptions) -> list[Example]:
        return visdial.read_dialogs(file, options.encoding, needs_truth=False)

    def read_outputs(
        self, name: str, file: InputFile, examples: Sequence[Example], options: ReadOptions
    ) -> SystemOutputs:
        return reading.read_outputs(name, file, examples, options)

    def with_dense(self, files: SetFiles, dense: Sequence[InputFile], kind: str) -> SetFiles:
        return replace(files, dense=dense)
