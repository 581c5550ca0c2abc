"""Finds the files of scores that lie in the folder of an ordinary set, so that none is taken for outputs."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from scoring import registry
from scoring.data import Dataset
from scoring.errors import InputError
from scoring.formats import limits
from scoring.formats.files import InputFile, Tree
from scoring.formats.folders import read_tree
from scoring.formats.inputs import ReadOptions
from scoring.formats.layouts import file_role
from scoring.formats.rows import TABLE_SUFFIXES
from scoring.human.joining.esa import find_exports
from scoring.outside import score_files
from scoring.outside.files import as_set, holds_only_scores
from scoring.outside.known_outputs import SAYS_SCORES, UnplacedScores
from scoring.outside.names import split_system
from scoring.outside.number_lines import has_number_lines
from scoring.outside.reading import NOT_READ, with_scores

_Files = dict[PurePosixPath, InputFile]


def read_tree_with_scores(tree: Tree, options: ReadOptions, *, is_growing: bool = False) -> list[Dataset]:
    """Appraise's exports go to the sets of their language pairs, wherever they lie."""
    from scoring.human.joining.esa_scores import with_esa_scores

    exports = find_exports(tree, options)
    if not (exports and names_a_set(tree.without(exports))):
        return _read_with_loose_files(tree, options, is_growing=is_growing)
    datasets = _read_with_loose_files(tree.without(exports), options, is_growing=is_growing)
    return with_esa_scores(datasets, list(exports.values()), options, must_fit=False)


def _read_with_loose_files(tree: Tree, options: ReadOptions, *, is_growing: bool) -> list[Dataset]:
    """A file of scores goes to the set in its folder or above it. A table that has no such set is a set itself."""
    loose = _find_score_files(tree, options)
    if not loose:
        return read_tree(tree, options)
    rest = tree.without(loose)
    try:
        datasets = read_tree(rest, options)
    except InputError:
        is_meant_as_set = any(file_role(path) or path.suffix.lower() in TABLE_SUFFIXES for path in rest.files)
        if is_meant_as_set or _placed(tree) or not any(file.suffix in TABLE_SUFFIXES for file in loose.values()):
            raise
        datasets = []
    paths = {file.name: path for path, file in tree.files.items()}
    folders = [{paths[name].parent for name in dataset.formats if name in paths} for dataset in datasets]
    made = []
    for path, file in list(loose.items()):
        if not _nearest(path, folders[: len(datasets)]) and (own := as_set(file, options)):
            folders.append({path.parent})
            del loose[path]
            made.append(own)
    datasets += made
    if not datasets:
        return read_tree(tree, options)
    for path, file in _needed(loose).items():
        at, *others = _nearest(path, folders) or range(len(datasets))
        datasets[at] = _with_loose_file(datasets[at], file, options, is_in_doubt=bool(others), is_growing=is_growing)
    return datasets


def _nearest(path: PurePosixPath, folders: Sequence[set[PurePosixPath]]) -> list[int]:
    """The places of the sets that have a file in the nearest folder. `folders` are those of each set's files."""
    return next((found for up in path.parents if (found := [at for at, own in enumerate(folders) if up in own])), [])


def _with_loose_file(
    dataset: Dataset, file: InputFile, options: ReadOptions, *, is_in_doubt: bool, is_growing: bool
) -> Dataset:
    """A file that may be for something else gets a warning. So does any fault while files are still arriving."""
    try:
        if is_in_doubt:
            raise UnplacedScores("could belong to several sets. Give it with one of them (--scores).", file=file.name)
        return with_scores(dataset, [file], options)
    except InputError as error:
        if not (is_growing or isinstance(error, UnplacedScores)):
            raise InputError(f"{error} If the file is left over, take it out of the folder.") from error
        return replace(dataset, warnings=[*dataset.warnings, f"{NOT_READ} {error}"])


def names_a_set(tree: Tree) -> bool:
    """Whether the path of some file gives it a part in a set."""
    return any(map(file_role, tree.files)) or bool(_placed(tree))


def _placed(tree: Tree) -> set[PurePosixPath]:
    """The files of layouts that know their own, as WMT's does."""
    laid_out = {path for each in registry.formats() for path in each.laid_out(tree)}
    return laid_out | {path for kind in registry.kinds().values() for path in kind.files.own_paths(tree)}


def _find_score_files(tree: Tree, options: ReadOptions) -> _Files:
    taken = _placed(tree)
    outputs: dict[PurePosixPath, _Files] = {}
    for path, file in tree.files.items():
        if (role := file_role(path)) and role.system and file.suffix == ".txt":
            outputs.setdefault(path.parent, {})[path] = file
    found = {}
    for path, file in tree.files.items():
        if path in taken or file.size > limits.MAX_TEXT_FILE_BYTES:
            continue
        is_output = path in outputs.get(path.parent, ())
        if file.suffix in (score_files.SUFFIX, *TABLE_SUFFIXES):
            is_scores = holds_only_scores(file, options)
        elif file.suffix == ".txt" and SAYS_SCORES.search(file.stem) and (is_output or not file_role(path)):
            is_scores = has_number_lines(file, options.encoding)
        else:
            is_scores = is_output and _scores_another(path, outputs[path.parent], options.encoding)
        if is_scores:
            found[path] = file
        file.forget_head(options.encoding)
    return found


def _scores_another(path: PurePosixPath, outputs: _Files, encoding: str) -> bool:
    """Whether it is like `pred_x.comet.txt`: numbers, beside the texts of `pred_x.txt`."""
    others = {other.stem: file for other, file in outputs.items() if other != path and path.stem.startswith(other.stem)}
    found = split_system(path.stem, others)
    return bool(
        found and has_number_lines(outputs[path], encoding) and not has_number_lines(others[found[0]], encoding)
    )


def _needed(files: Mapping[PurePosixPath, InputFile]) -> _Files:
    by_folder: dict[PurePosixPath, list[InputFile]] = {}
    for path, file in files.items():
        by_folder.setdefault(path.parent, []).append(file)
    kept = {file.name for own in by_folder.values() for file in score_files.needed(own)}
    return {path: file for path, file in files.items() if file.name in kept}
