"""Groups the files of replies in a folder into sets, each with the table of references that lies beside or above it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from os.path import commonpath
from pathlib import PurePosixPath

from scoring.errors import InputError
from scoring.formats.claims import formats_of_unnamed
from scoring.formats.files import LOOSE_FILES, InputFile, Tree
from scoring.formats.inputs import ReadOptions, SetFiles
from scoring.formats.layouts import FoundSet, outputs_in_table
from scoring.formats.missed_references import is_named_like_references
from scoring.formats.names import by_system
from scoring.formats.tables import TableFormat
from scoring.media import content_type
from scoring.text.logs.records import Sample
from scoring.text.replies.base import ReplyFormat
from scoring.text.replies.records import ReplyFile, all_asked, is_same_input

_Files = dict[PurePosixPath, InputFile]


@dataclass
class _Group:
    paths: list[PurePosixPath]
    ids: set[str]
    asked: dict[str, Sample]

    def fits(self, other: "_Group") -> bool:
        both = self.asked.keys() & other.asked.keys()
        is_alike = all(is_same_input(self.asked[id_], other.asked[id_]) for id_ in both)
        return is_alike and not self.ids.isdisjoint(other.ids)


def reply_format(file: InputFile, options: ReadOptions) -> ReplyFormat | None:
    if file.is_folder or file.suffix == ".zip" or content_type(file.name):
        return None
    return next((each for each in formats_of_unnamed(file, options) if isinstance(each, ReplyFormat)), None)


def with_replies_beside(found: FoundSet, options: ReadOptions) -> FoundSet:
    """For a line-aligned set. Beside other outputs, files without a role in their name are left over from runs."""
    predictions = found.files.predictions
    if not all(reply_format(file, options) for file in predictions.values()):
        return found
    own = [file for file in found.ignored if file.suffix in ReplyFormat.suffixes and reply_format(file, options)]
    files = replace(found.files, predictions=_named([*predictions.values(), *own])) if own else found.files
    return replace(found, files=files, ignored=[file for file in found.ignored if file not in own])


def gather_replies(
    file_format: ReplyFormat, tree: Tree, others: _Files, options: ReadOptions
) -> Iterator[tuple[PurePosixPath, SetFiles]]:
    """`tree` has the format's files. Those of `others` that join a set are taken out of it."""
    golds: dict[PurePosixPath, list[PurePosixPath]] = defaultdict(list)
    for path, file in list(others.items()):
        if file.stem.startswith(file_format.left_over):
            del others[path]
        elif _is_gold(file, options):
            golds[path.parent].append(path)
    homes: dict[PurePosixPath | None, _Files] = defaultdict(dict)
    for path, file in tree.files.items():
        homes[next((folder for folder in path.parents if folder in golds), None)][path] = file
    for folder, own in homes.items():
        if folder is None:
            yield from _without_gold(file_format, Tree(tree.name, own), options)
            continue
        gold, *rivals = (others.pop(path) for path in golds[folder])
        if rivals:
            cause = f"lies beside {rivals[0].name}. Keep one, or name it as the gold (--gold)."
            raise InputError(cause, file=gold.name)
        tables = [
            others.pop(path) for path in list(others) if path.parent == folder and _is_outputs(path, others, options)
        ]
        name = folder.name or (gold.stem if tree.name == LOOSE_FILES else tree.name)
        yield folder, SetFiles(name, {gold.stem: gold}, _named([*own.values(), *tables]), {}, {})


def _roles(file: InputFile, options: ReadOptions) -> set[str]:
    tables = (each for each in formats_of_unnamed(file, options) if isinstance(each, TableFormat))
    return next((each.roles_in(file, options) for each in tables), set())


def _is_gold(file: InputFile, options: ReadOptions) -> bool:
    """One that only has such a name is read too, so that it is told which column to name."""
    return "reference" in _roles(file, options) or is_named_like_references(file.stem)


def _is_outputs(path: PurePosixPath, files: _Files, options: ReadOptions) -> bool:
    return bool(outputs_in_table(path)) and "prediction" in _roles(files[path], options)


def _without_gold(
    file_format: ReplyFormat, tree: Tree, options: ReadOptions
) -> Iterator[tuple[PurePosixPath, SetFiles]]:
    groups = _groups(file_format, tree, options) if len(tree.files) > 1 else [list(tree.files)]
    folders = [PurePosixPath(commonpath([path.parent for path in paths])) for paths in groups]
    for folder, paths in zip(folders, groups, strict=True):
        files = [tree.files[path] for path in paths]
        # The name stays the same when the folder of another model is added.
        root = file_format.name if tree.name == LOOSE_FILES else tree.name
        name = root if len(groups) == 1 else folder.name if folders.count(folder) == 1 else ""
        yield folder, SetFiles(name or files[0].stem, {files[0].stem: files[0]}, _named(files), {}, {})


def _groups(file_format: ReplyFormat, tree: Tree, options: ReadOptions) -> list[list[PurePosixPath]]:
    """Files that have ids in common, with the same inputs. Requests and replies in one folder stay together."""
    units: dict[PurePosixPath, dict[PurePosixPath, ReplyFile]] = defaultdict(dict)
    for path, file in tree.files.items():
        read = file_format.read_file(file, options)
        units[path if read.asked and read.runs else path.parent][path] = read
    found = [
        _Group(list(unit), set().union(*(each.ids for each in unit.values())), all_asked(unit.values()))
        for unit in units.values()
    ]
    groups: list[_Group] = []
    for new in sorted(found, key=lambda each: (-len(each.asked), -len(each.ids))):
        if group := next((each for each in groups if each.fits(new)), None):
            group.paths += new.paths
            group.ids |= new.ids
            group.asked |= new.asked
        else:
            groups.append(new)
    return [sorted(group.paths) for group in groups]


def _named(files: Sequence[InputFile]) -> dict[str, InputFile]:
    """These names count only where no model is named, so files that would share one are no error."""
    with suppress(InputError):
        return by_system(files)
    return {file.name: file for file in files}
