"""Finds and reads the files of ranking."""

from collections.abc import Sequence
from typing import Any

from scoring.data import Dataset, Example, SystemOutputs
from scoring.formats.files import InputFile, Tree
from scoring.formats.inputs import ReadOptions, SetFiles
from scoring.formats.kind_files import KindFiles
from scoring.ranking.formats import lists, reading, visdial


class RankingFiles(KindFiles):
    layout_help = "Ranking needs qrels (TREC, BEIR or MS MARCO) or VisDial dialogs."
    takes_dense = True

    def find_sets(self, tree: Tree, options: ReadOptions) -> list[Dataset]:
        from scoring.ranking.formats import folders

        return folders.find_sets(tree, options)

    def read_set(self, files: SetFiles, options: ReadOptions) -> Dataset:
        return reading.read_set(files, options)

    def read_inputs(self, file: InputFile, options: ReadOptions) -> list[Example]:
        return visdial.read_dialogs(file, options.encoding, needs_truth=False)

    def read_outputs(
        self, name: str, file: InputFile, examples: Sequence[Example], options: ReadOptions
    ) -> SystemOutputs:
        return reading.read_outputs(name, file, examples, options)

    def read_list(self, name: str, values: Sequence[Any], examples: Sequence[Example]) -> SystemOutputs:
        return lists.read_list(name, values, examples)
