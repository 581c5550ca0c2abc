"""Finds and reads the files of Open IE."""

import json
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Any

from scoring.data import Dataset, Example, SystemOutputs
from scoring.formats.files import InputFile, Tree
from scoring.formats.inputs import FileRole, ReadOptions, SetFiles
from scoring.formats.kind_files import KindFiles
from scoring.formats.output_lists import as_file
from scoring.oie.formats import reading


class OpenIeFiles(KindFiles):
    layout_help = "Open IE needs gold.tsv and systems/NAME.txt."

    def find_sets(self, tree: Tree, options: ReadOptions) -> list[Dataset]:
        from scoring.oie.formats import folders

        return folders.find_sets(tree, options)

    def role_of(self, path: PurePosixPath) -> FileRole | None:
        from scoring.oie.formats import folders

        return folders.file_role(path)

    def by_system(self, files: Sequence[InputFile], set_name: str) -> dict[str, InputFile]:
        return reading.by_system(files, set_name)

    def read_set(self, files: SetFiles, options: ReadOptions) -> Dataset:
        return reading.read_set(files, options)

    def read_outputs(
        self, name: str, file: InputFile, examples: Sequence[Example], options: ReadOptions
    ) -> SystemOutputs:
        return reading.read_outputs(name, [file], examples, options)

    def read_list(self, name: str, values: Sequence[Any], examples: Sequence[Example]) -> SystemOutputs:
        """A value is a sentence's list of tuples, as in EvalHub's JSONL."""
        lines = (
            json.dumps({"sentence": example.sources[0], "relations": [] if tuples is None else tuples})
            for example, tuples in zip(examples, values, strict=True)
        )
        return self.read_outputs(name, as_file("\n".join(lines)), examples, ReadOptions(pred_format="evalhub"))
