"""Finds the sets in a tree that are in any format other than line-aligned text."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import replace
from pathlib import PurePosixPath

from scoring import registry
from scoring.formats import limits
from scoring.formats.base import FileFormat
from scoring.formats.claims import choose_format, formats_of_unnamed
from scoring.formats.config import CONFIG_NAMES
from scoring.formats.files import InputFile, Tree, check_text_size
from scoring.formats.inputs import ReadOptions, SetFiles
from scoring.formats.layouts import FoundSet, files_below, outputs_in_table
from scoring.formats.tables import TableFormat
from scoring.media import content_type
from scoring.text.replies.base import ReplyFormat
from scoring.text.replies.folders import gather_replies

_Files = dict[PurePosixPath, InputFile]


def find_whole_sets(tree: Tree, options: ReadOptions, taken: Collection[PurePosixPath]) -> list[FoundSet]:
    """Skip the files in and below the folders `taken` by other sets, since those are left over from runs."""
    wanted, unwanted = _sort_by_format(tree, options, taken)
    homes = set(taken)
    for file_format, own in wanted.items():
        homes |= {path.parent for path, file in own.items() if file_format.holds_set(file, options)}
    found = []
    for file_format, own in wanted.items():
        if isinstance(file_format, ReplyFormat):
            gathered = list(gather_replies(file_format, Tree(tree.name, own), unwanted, options))
        else:
            gathered = list(file_format.gather(Tree(tree.name, own), homes, options))
        for folder, files in gathered:
            config = config_in(tree, folder)
            near = {folder, *(path.parent for path, file in own.items() if file in files.predictions.values())}
            unrecognised = [unwanted.pop(path) for path in list(unwanted) if path.parent in near]
            found.append(FoundSet(folder, replace(files, beside=files_below(tree, folder)), config, [], unrecognised))
    found = found or ([] if taken else _without_references(tree, unwanted, options))
    read = {file for each in found for file in (*each.files.gold.values(), *each.files.predictions.values())}
    check_text_size(tree.name, read)
    uses = Counter(each.files.name for each in found)
    return [
        replace(each, files=replace(each.files, name="-".join([*each.folder.parts[-2:], each.files.name])))
        if uses[each.files.name] > 1
        else each
        for each in sorted(found, key=lambda each: (each.folder, each.files.name))
    ]


def _without_references(tree: Tree, files: _Files, options: ReadOptions) -> list[FoundSet]:
    """Tables of sources and outputs. Beside another table, which may hold the references, they are only outputs."""

    def is_set(path: PurePosixPath) -> bool:
        file = files[path]
        return not outputs_in_table(path) and any(
            isinstance(each, TableFormat) and {"source", "prediction"} <= each.roles_in(file, options)
            for each in formats_of_unnamed(file, options)
        )

    in_doubt = {path.parent for path in files if not is_set(path)}
    found = []
    for path, file in files.items():
        if (folder := path.parent) not in in_doubt:
            own = SetFiles(file.stem, {}, {}, {file.stem: file}, {}, files_below(tree, folder))
            others = [each for at, each in tree.files.items() if at.parent == folder and at not in files]
            found.append(
                FoundSet(folder, own, config_in(tree, folder), [each for each in others if each.suffix == ".txt"])
            )
    return found


def config_in(tree: Tree, folder: PurePosixPath) -> InputFile | None:
    return next((tree.files[folder / name] for name in CONFIG_NAMES if folder / name in tree.files), None)


def _sort_by_format(
    tree: Tree, options: ReadOptions, taken: Collection[PurePosixPath]
) -> tuple[dict[FileFormat, _Files], _Files]:
    """The files that each format wants, and those that their format passes over."""
    suffixes = {suffix for each in registry.formats() if isinstance(each, FileFormat) for suffix in each.suffixes}
    wanted: dict[FileFormat, _Files] = defaultdict(dict)
    unwanted = {}
    for path, file in tree.files.items():
        if any(parent in taken for parent in path.parents):
            continue
        if file.suffix not in suffixes and not _is_known_by_content(file, options):
            continue
        found = formats_of_unnamed(file, options)
        file_format = choose_format(file, None, options) if len(found) > 1 else next(iter(found), None)
        if isinstance(file_format, FileFormat) and file_format.is_wanted_in_folder(file, options):
            wanted[file_format][path] = file
        elif file_format and path.name.lower() not in CONFIG_NAMES:
            unwanted[path] = file
    return wanted, unwanted


def _is_known_by_content(file: InputFile, options: ReadOptions) -> bool:
    if content_type(file.name) or file.size > limits.MAX_TEXT_FILE_BYTES:
        return False
    return any(isinstance(each, FileFormat) and each.under_any_name for each in formats_of_unnamed(file, options))
