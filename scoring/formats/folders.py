"""Finds the sets of all kinds in a folder or zip. Each kind sees the files that no other kind's format has."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import PurePosixPath

from scoring import registry
from scoring.data import DEFAULT_KIND, Dataset
from scoring.errors import InputError
from scoring.formats import limits
from scoring.formats.base import FileFormat, Format
from scoring.formats.claims import formats_of_unnamed, stated_format
from scoring.formats.config import CONFIG_NAMES
from scoring.formats.files import InputFile, Tree
from scoring.formats.folder_documents import find_documents, with_their_documents
from scoring.formats.inputs import ReadOptions, SetFiles
from scoring.media import content_type

_FILES_NAMED = 5


def names_its_kinds(tree: Tree) -> bool:
    """Whether its layout sorts its sets into kinds."""
    return any(kind for each in registry.formats() for kind in each.laid_out(tree).values())


def read_tree(tree: Tree, options: ReadOptions) -> list[Dataset]:
    if stated := stated_format(None, options):
        options = replace(options, kind=options.kind or stated.kinds[0])
    placed = {path: kind.name for kind in registry.kinds().values() for path in kind.files.own_paths(tree)}
    documents = find_documents(tree.without(placed), options.encoding)
    tree = tree.without(documents)
    owners = {path: each for each in registry.formats() for path in each.laid_out(tree)}
    if not options.kind:
        owners = dict(_owners_by_content(tree.without(placed), options)) | owners
    datasets = []
    for kind in [registry.get_kind(options.kind)] if options.kind else registry.kinds().values():
        own = {
            path: file
            for path, file in tree.files.items()
            if placed.get(path, kind.name) == kind.name and (path not in owners or kind.name in owners[path].kinds)
        }
        datasets += kind.files.find_sets(Tree(tree.name, own), options)
    if not datasets:
        if placed:
            raise _of_another_kind(tree, options)
        _raise_why_unread(tree, options)
        raise _no_set(tree, owners, options)
    _refuse_strays(tree, owners, datasets)
    return with_their_documents(datasets, documents, tree, options.encoding)


def _owners_by_content(tree: Tree, options: ReadOptions) -> Iterator[tuple[PurePosixPath, Format]]:
    """Text generation has the formats for any table or text, so only those of other kinds take files for themselves."""
    for path, file in _documents(tree):
        if (found := formats_of_unnamed(file, options)) and all(DEFAULT_KIND not in each.kinds for each in found):
            yield path, found[0]


def _documents(tree: Tree) -> Iterator[tuple[PurePosixPath, InputFile]]:
    """Without media, and without what is too large to be read, such as a model's checkpoint."""
    for path, file in tree.files.items():
        if not content_type(path.name) and file.size <= limits.MAX_TEXT_FILE_BYTES:
            yield path, file


def _refuse_strays(tree: Tree, owners: Mapping[PurePosixPath, Format], datasets: Sequence[Dataset]) -> None:
    """A file that is named as part of a set must not be left out because it holds another kind's data."""
    kinds = {dataset.kind for dataset in datasets}
    for path, owner in owners.items():
        if kinds.isdisjoint(owner.kinds) and any(registry.get_kind(kind).files.role_of(path) for kind in kinds):
            cause = f"is {owner}, so it does not belong with the files beside it. If it does, name its format"
            raise InputError(f"{cause} (--pred-format).", file=tree.files[path].name)


def _raise_why_unread(tree: Tree, options: ReadOptions) -> None:
    """A folder's files are passed over unless they are plainly data. Reading one that may be says what it lacks."""
    suffixes = {suffix for each in registry.formats() if isinstance(each, FileFormat) for suffix in each.suffixes}
    for path, file in _documents(tree):
        if path.name.lower() in CONFIG_NAMES:
            continue
        found = formats_of_unnamed(file, options)
        if not found and file.suffix in suffixes:
            file.head(options.encoding)
        for each in found if options.kind in ("", DEFAULT_KIND) else ():
            if isinstance(each, FileFormat) and each.holds_set(file, options):
                each.read_set(SetFiles(file.stem, {file.stem: file}, {}, {}, {}), options)
                return


def _no_set(tree: Tree, owners: Mapping[PurePosixPath, Format], options: ReadOptions) -> InputError:
    everyones = {**dict(_owners_by_content(tree, replace(options, kind=""))), **owners}
    if options.kind and any(options.kind not in owner.kinds for owner in everyones.values()):
        return _of_another_kind(tree, options)
    documents = [file for _, file in islice(_documents(tree), _FILES_NAMED + 1)]
    seen = [_seen(file, options) for file in documents[:_FILES_NAMED]] + ["more"] * (len(documents) > _FILES_NAMED)
    layouts = dict.fromkeys(
        kind.files.layout_help for kind in registry.kinds().values() if options.kind in ("", kind.name)
    )
    return InputError(
        f"holds no evaluation set. It has {', '.join(seen) or 'no file to read'}. {' '.join(filter(None, layouts))} "
        "Files of other names can be given one by one, as gold (--gold) and outputs (--pred).",
        file=tree.name,
    )


def _of_another_kind(tree: Tree, options: ReadOptions) -> InputError:
    return InputError(f"holds no set of kind {options.kind}, but sets of another. Choose a new task.", file=tree.name)


def _seen(file: InputFile, options: ReadOptions) -> str:
    name = PurePosixPath(file.name).name
    return f"{name} ({found[0]})" if (found := formats_of_unnamed(file, options)) else name
