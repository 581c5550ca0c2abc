"""Finds and reads the files of text generation."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from scoring.data import Dataset, Example, Output, SystemOutputs
from scoring.errors import InputError
from scoring.formats import limits
from scoring.formats.aligned import read_aligned, read_lines_for
from scoring.formats.base import FileFormat
from scoring.formats.claims import formats_of_unnamed
from scoring.formats.config import configure, with_languages
from scoring.formats.files import InputFile, Tree
from scoring.formats.folder_documents import names_documents
from scoring.formats.inputs import FileRole, ReadOptions, SetFiles
from scoring.formats.kind_files import KindFiles
from scoring.formats.layouts import FoundSet, file_role, find_text_sets
from scoring.formats.missed_references import is_named_like_references, reads_like_references
from scoring.formats.output_lists import checked_texts
from scoring.media import content_type
from scoring.text.formats import reading
from scoring.text.formats.whole_sets import find_whole_sets
from scoring.text.logs.reading import by_format, log_paths, read_logs, read_named_logs
from scoring.text.replies.folders import with_replies_beside


class GenerationFiles(KindFiles):
    outputs_help = "A text file has one line per example, in their order. An empty line is an empty output."
    layout_help = (
        "Translations or summaries need ref_NAME.txt or src_NAME.txt, and pred_SYSTEM.txt; or a table with the "
        "columns `reference` or `source`, and `prediction`; or WMT's folders sources, references and system-outputs. "
        "The logs of lm-evaluation-harness and of Inspect are read as they are."
    )

    def find_sets(self, tree: Tree, options: ReadOptions) -> list[Dataset]:
        from scoring.text.formats.speech_folders import find_speech_sets
        from scoring.text.wmt.paths import find_layout

        layout = find_layout(tree)
        tree = tree.without(layout.paths)
        logs, with_logs = log_paths(tree, options.encoding), tree
        tree = tree.without(logs)
        aligned = find_text_sets(tree, partial(_has_outputs, options=options))
        homes = {found.folder for found in aligned}
        speech, manifests = find_speech_sets(tree, options, homes)
        documents = find_whole_sets(tree.without(manifests), options, homes)
        datasets = []
        if layout.pairs:
            from scoring.text.wmt.reading import read_layout

            datasets = read_layout(layout, options)
        for found in [*(with_replies_beside(each, options) for each in aligned), *speech, *documents]:
            own = with_languages(options, found.config) if found.config else options
            dataset = self.read_set(found.files, own)
            if not dataset.reference_names and dataset.systems:
                _refuse_misnamed_references(found, dataset, options)
            if not options.only_references:
                _refuse_unread_references(found, len(dataset.examples), options)
            dataset.warnings += [
                f"{file.name}: not read, because its name does not say what it is (src_, ref_, pred_ or tag_NAME.txt)."
                for file in found.ignored
                if file.suffix == ".txt" or file.stem.lower().startswith(("src", "source", "ref", "pred", "tag"))
            ]
            dataset.warnings += [
                f"{file.name}: not read, because it is neither a table of references and outputs nor COCO results."
                for file in found.unrecognised
            ]
            datasets.append(configure(dataset, found.config) if found.config else dataset)
        # Like other files, logs in the folder of a line-aligned set are left over from its runs.
        own_logs = by_format((with_logs.files[path], logs[path]) for path in logs if homes.isdisjoint(path.parents))
        return [*datasets, *read_logs(own_logs, options, among_others=bool(datasets))]

    def sets_in_files(self, files: Sequence[InputFile], options: ReadOptions) -> list[Dataset]:
        return [*read_named_logs(files, options)]

    def own_paths(self, tree: Tree) -> set[PurePosixPath]:
        from scoring.text.wmt.paths import find_layout

        return find_layout(tree).paths | log_paths(tree).keys()

    def role_of(self, path: PurePosixPath) -> FileRole | None:
        from scoring.text.wmt.paths import is_in_layout

        if is_in_layout(path):
            return None
        return FileRole() if names_documents(path) else file_role(path)

    def read_set(self, files: SetFiles, options: ReadOptions) -> Dataset:
        return reading.read_set(files, options)

    def read_inputs(self, file: InputFile, options: ReadOptions) -> list[Example]:
        (lines,) = read_aligned([file], options.encoding, [])
        return [Example(sources=(line,)) for line in lines]

    def read_outputs(
        self, name: str, file: InputFile, examples: Sequence[Example], options: ReadOptions
    ) -> SystemOutputs:
        return reading.read_outputs(name, file, examples, options)

    def read_systems(
        self, files: Mapping[str, InputFile], examples: Sequence[Example], options: ReadOptions
    ) -> list[SystemOutputs]:
        return reading.read_systems(files, examples, options)

    def read_list(self, name: str, values: Sequence[Any], examples: Sequence[Example]) -> SystemOutputs:
        return SystemOutputs(name, [None if text is None else Output(text) for text in checked_texts(values)])


def _refuse_unread_references(found: FoundSet, count: int, options: ReadOptions) -> None:
    """Every score would be too low without one of the references."""
    for file in found.unread_references():
        try:
            read_lines_for(file, count, options.encoding, [])
        except InputError:
            continue
        cause = (
            "has a line for each example, so it may be a reference. To have it read, name it ref_NAME.txt. To go "
            "without it, name the references to keep (--only-references)."
        )
        raise InputError(cause, file=file.name)


def _refuse_misnamed_references(found: FoundSet, dataset: Dataset, options: ReadOptions) -> None:
    """Otherwise a slip in a file's name would make a set without references."""
    outputs = [[output.text if output else "" for output in system.outputs] for system in dataset.systems]
    sources = list(zip(*(example.sources for example in dataset.examples), strict=True))
    beside = {PurePosixPath(file.name).parent for file in (*found.files.sources.values(), *found.files.gold.values())}

    def has_such_lines(file: InputFile) -> bool:
        try:
            lines = read_lines_for(file, len(dataset.examples), options.encoding, [])
        except InputError:
            return False
        return reads_like_references(lines, outputs, sources)

    for file in (*found.ignored, *found.unrecognised):
        path = PurePosixPath(file.name)
        if content_type(file.name) or file.suffix == ".score" or file.size > limits.MAX_TEXT_FILE_BYTES:
            continue
        if is_named_like_references(
            path.name if path.parent in beside else f"{path.parent.name} {path.name}"
        ) or has_such_lines(file):
            cause = (
                "may hold the references, and the set has no others. To have it read, name it ref_NAME.txt and put it "
                "beside the sources. For a set without references, take it out of the folder."
            )
            raise InputError(cause, file=file.name)


def _has_outputs(file: InputFile, options: ReadOptions) -> bool:
    """Runs leave other tables beside their outputs, such as pred_scores.csv."""
    return any(
        isinstance(each, FileFormat)
        and each.holds_outputs
        and (each.is_wanted_in_folder(file, options) or not each.holds_set(file, options))
        for each in formats_of_unnamed(file, options)
    )
