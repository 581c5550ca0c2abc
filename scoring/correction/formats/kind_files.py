"""Finds and reads the files of one task of text correction."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Any

from scoring.correction.formats import benchmark_files, folders
from scoring.correction.lines import TASKS
from scoring.data import Dataset, Example, SystemOutputs
from scoring.errors import InputError
from scoring.formats import names
from scoring.formats.base import Claim, Format
from scoring.formats.files import InputFile, Tree
from scoring.formats.inputs import FileRole, ReadOptions, SetFiles
from scoring.formats.kind_files import KindFiles
from scoring.formats.output_lists import as_file, checked_texts
from scoring.registry import register_format

_NO_FLAG = re.compile(r"[^01\s]|[01]{2}")


class CorrectionFiles(KindFiles):
    outputs_help = "One line per input, in their order."
    layout_help = "Text correction needs corrupt.txt, correct.txt and predictions/SYSTEM.txt."

    def __init__(self, task: str) -> None:
        self.task = task

    def find_sets(self, tree: Tree, options: ReadOptions) -> list[Dataset]:
        return folders.find_sets(self.task, tree, options)

    def role_of(self, path: PurePosixPath) -> FileRole | None:
        return folders.file_role(path)

    def by_system(self, files: Sequence[InputFile], set_name: str) -> dict[str, InputFile]:
        """As in text-correction-benchmarks, a system is its file's stem, whatever that begins with."""
        return names.by_name(files)

    def read_set(self, files: SetFiles, options: ReadOptions) -> Dataset:
        return benchmark_files.read_set(self.task, files, options.encoding)

    def read_outputs(
        self, name: str, file: InputFile, examples: Sequence[Example], options: ReadOptions
    ) -> SystemOutputs:
        return benchmark_files.read_outputs(self.task, name, file, examples, options.encoding)

    def read_list(self, name: str, values: Sequence[Any], examples: Sequence[Example]) -> SystemOutputs:
        texts = [text and text.strip() for text in checked_texts(values)]
        while texts[-1] is None:
            texts.pop()
        for number, text in enumerate(texts, 1):
            if text is None or "\n" in text or "\r" in text:
                raise InputError(f"Output {number:,} must be one line of text. Only the last outputs may be null.")
        return self.read_outputs(name, as_file("".join(f"{text}\n" for text in texts)), examples, ReadOptions())


@register_format
class Benchmark(Format):
    name = "tcb"
    label = "a correction benchmark"
    kinds = tuple(TASKS)

    def claim(self, file: InputFile, options: ReadOptions) -> Claim:
        """Its files are plain lines, so only their names tell, or flags for words. Neither says which task it is."""
        is_named = f"{file.stem.lower()}{file.suffix}" in (folders.GOLD, folders.SOURCE)
        return Claim.POSSIBLY if is_named or _flags_words(file, options) else Claim.NOT

    def laid_out(self, tree: Tree) -> dict[PurePosixPath, str]:
        return folders.claimed(tree)


def _flags_words(file: InputFile, options: ReadOptions) -> bool:
    """Lines of 0 and 1 that are as uneven as sentences. Labels would be equally many on each line."""
    if options.kind or file.suffix == ".zip":
        return False
    if _NO_FLAG.search(head := file.head(options.encoding)):
        return False
    return len({len(line.split()) for line in head.splitlines()} - {0}) > 2
