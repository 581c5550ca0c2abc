"""Gives the sets of a folder, whatever their kind, the `documents.txt` or `.docs` file that lies with them."""

from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath
from statistics import median

from scoring.data import Dataset
from scoring.errors import InputError
from scoring.formats.documents import DOCS_SUFFIX, with_documents
from scoring.formats.files import InputFile, Tree
from scoring.formats.names import name_key

NAME = "documents.txt"
# Titles are shorter, and the articles or passages of a corpus longer.
_MOST_WORDS_IN_A_NAME = 15

_Files = Mapping[PurePosixPath, InputFile]


def names_documents(path: PurePosixPath) -> bool:
    return path.name.lower() == NAME or path.suffix.lower() == DOCS_SUFFIX


def find_documents(tree: Tree, encoding: str) -> dict[PurePosixPath, InputFile]:
    """A file of that name may also hold the texts to summarise or to search, or be one of brat's."""
    return {
        path: file
        for path, file in tree.files.items()
        if names_documents(path) and path.with_suffix(".ann") not in tree.files and not _holds_texts(file, encoding)
    }


def _holds_texts(file: InputFile, encoding: str) -> bool:
    words = [len(line.split()) for line in file.head(encoding).split("\n") if line.strip()]
    return bool(words) and median(words) > _MOST_WORDS_IN_A_NAME


def with_their_documents(datasets: Sequence[Dataset], files: _Files, tree: Tree, encoding: str) -> list[Dataset]:
    if not files:
        return list(datasets)
    paths = {file.name: path for path, file in tree.files.items()}
    documented, unused = [], dict(files)
    for dataset in datasets:
        folders = [paths[name].parent for name in dataset.formats if name in paths]
        path = _file_for(dataset.name, min(folders, key=lambda each: len(each.parts)), files) if folders else None
        documented.append(with_documents(dataset, files[path], encoding) if path else dataset)
        if path:
            unused.pop(path, None)
    documented[0].warnings += [f"{file.name}: not read, because it lies beside no set." for file in unused.values()]
    return documented


def _file_for(set_name: str, home: PurePosixPath, files: _Files) -> PurePosixPath | None:
    """Beside its gold or one folder up, since gold may have a folder of its own. One named after it goes first."""
    for folder in (home, home.parent):
        here = [path for path in files if path.parent == folder]
        named = [path for path in here if name_key(path.stem) == name_key(set_name)]
        general = [path for path in here if path.name.lower() == NAME]
        found = named or general or (here if folder == home else [])
        if len(found) > 1:
            cause = f"and {found[1].name} could both name the documents of {set_name}. Call the right one {NAME}."
            raise InputError(cause, file=files[found[0]].name)
        if found:
            return found[0]
    return None
