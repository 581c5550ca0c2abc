"""Finds the sets in a tree of line-aligned files, laid out flat or nested (see docs/guides/importing/importing.md)."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from scoring.errors import InputError
from scoring.formats.config import CONFIG_NAMES
from scoring.formats.files import InputFile, Tree
from scoring.formats.inputs import FileRole, SetFiles
from scoring.formats.names import REFERENCE_FILE
from scoring.formats.rows import TABLE_SUFFIXES
from scoring.media import content_type

_ROLES = {
    "src": "source",
    "source": "source",
    "ref": "reference",
    "reference": "reference",
    "pred": "prediction",
    "prediction": "prediction",
    "tag": "tag",
}
_FILE_NAME = re.compile(
    rf"(?P<prefix>{'|'.join(_ROLES)})s?(?:[_-](?P<name>.+)|(?P<number>[0-9]+))?\.(?:txt|trn|zip)",
    re.IGNORECASE,
)
# Beside references, these are outputs too. They keep their whole stem as a name, as they do when given alone.
_HYPOTHESES = re.compile(r"hyp(?:o|othes[ie]s)?s?(?:[_-].+|[0-9]+)?\.(?:txt|trn)", re.IGNORECASE)
_TABLE_NAME = re.compile(r"pred(?:iction)?s?[_-](?P<name>.+)\.(?:[ct]sv|jsonl?|parquet|xlsx)", re.IGNORECASE)
_DATA_SUFFIXES = (".txt", *TABLE_SUFFIXES)


@dataclass
class _Folder:
    streams: dict[str, dict[str, InputFile]] = field(default_factory=lambda: defaultdict(dict))
    config: InputFile | None = None
    ignored: list[InputFile] = field(default_factory=list)

    def add(self, role: str, name: str, file: InputFile) -> None:
        if name in self.streams[role]:
            raise InputError(f"is the same {role}, {name!r}, as {self.streams[role][name].name}.", file=file.name)
        self.streams[role][name] = file


@dataclass(frozen=True)
class FoundSet:
    folder: PurePosixPath
    files: SetFiles
    config: InputFile | None
    ignored: list[InputFile]
    # Tables and JSON files beside the set that no format recognises.
    unrecognised: Sequence[InputFile] = ()

    def unread_references(self) -> list[InputFile]:
        """Files that are named like references, such as `ref_B.de`, but for copies such as `ref_A.txt.bak`."""
        if not (gold := [PurePosixPath(file.name) for file in self.files.gold.values()]):
            return []
        return [
            file
            for file in self.ignored
            if REFERENCE_FILE.match((path := PurePosixPath(file.name)).name)
            and path.parent == gold[0].parent
            and not any(path.stem == each.stem or path.name.startswith(each.name) for each in gold)
        ]


def outputs_in_table(path: PurePosixPath) -> str:
    """The system of a file such as `pred_x.jsonl`, if it does turn out to hold outputs."""
    return match["name"] if (match := _TABLE_NAME.fullmatch(path.name)) else ""


def file_role(path: PurePosixPath) -> FileRole | None:
    match = _FILE_NAME.fullmatch(path.name)
    if not match:
        if system := outputs_in_table(path) or (path.stem if _HYPOTHESES.fullmatch(path.name) else ""):
            return FileRole(system=system)
        return FileRole() if path.name.lower() in CONFIG_NAMES else None
    if _role(match) != "prediction":
        return FileRole(gold=_role(match) == "reference", sources=_role(match) == "source")
    nested = _is_bare(match) and bool(path.parent.name)
    return FileRole(system=path.parent.name if nested else match["name"] or _bare_name(match, path), depth=int(nested))


def find_text_sets(tree: Tree, has_outputs: Callable[[InputFile], bool]) -> list[FoundSet]:
    folders = _sort_into_folders(tree)
    sets = {path: folder for path, folder in folders.items() if folder.streams["reference"]}
    sets |= _without_references(tree, folders, sets)
    for path, file in tree.files.items():
        system, home = outputs_in_table(path), sets.get(path.parent)
        if home and system and system not in home.streams["prediction"] and has_outputs(file):
            home.add("prediction", system, file)
            home.ignored.remove(file)
    for path, folder in folders.items():
        if path in sets:
            continue
        if predictions := folder.streams["prediction"]:
            raise InputError(
                "has no reference file (ref_NAME.txt) beside it, and no sources (src_NAME.txt).",
                file=next(iter(predictions.values())).name,
            )
        if path.parent in sets:
            sets[path.parent].ignored += folder.ignored
    names = _set_names(tree, list(sets))
    return [
        FoundSet(
            path,
            SetFiles(
                names[path],
                gold=folder.streams["reference"],
                predictions=folder.streams["prediction"],
                sources=folder.streams["source"],
                tags=folder.streams["tag"],
                beside=files_below(tree, path, but=folder.streams["source"].values()),
            ),
            folder.config,
            folder.ignored,
        )
        for path, folder in sets.items()
    ]


def _without_references(
    tree: Tree, folders: Mapping[PurePosixPath, _Folder], sets: Mapping[PurePosixPath, _Folder]
) -> dict[PurePosixPath, _Folder]:
    """The folders with sources and outputs. Sources alone count only where they are all that the tree has."""
    with_tables = {path.parent for path in tree.files if outputs_in_table(path)}
    # References in the folder above or below are more likely misplaced than another set's.
    near = {path.parent for path, folder in sets.items() if not folder.streams["prediction"]}
    has_only_sources = not sets and not any(
        file.suffix in _DATA_SUFFIXES and file.stem.lower() not in ("readme", "documents")
        for folder in folders.values()
        for file in folder.ignored
    )
    return {
        path: folder
        for path, folder in folders.items()
        if folder.streams["source"]
        and (folder.streams["prediction"] or path in with_tables or has_only_sources)
        and not (path in sets or path in near or path.parent in sets)
    }


def files_below(tree: Tree, folder: PurePosixPath, but: Collection[InputFile] = ()) -> dict[PurePosixPath, InputFile]:
    """The media and zips, by their path from `folder`."""
    depth = len(folder.parts)
    return {
        PurePosixPath(*path.parts[depth:]): file
        for path, file in tree.files.items()
        if path.parts[:depth] == folder.parts and (content_type(path.name) or file.suffix == ".zip") and file not in but
    }


def _sort_into_folders(tree: Tree) -> dict[PurePosixPath, _Folder]:
    matches = {path: _FILE_NAME.fullmatch(path.name) for path in tree.files}
    with_references = {path.parent for path, match in matches.items() if match and _role(match) == "reference"}
    with_sources = {path.parent for path, match in matches.items() if match and _role(match) == "source"}
    # A system's folder may hold a copy of the sources.
    homes = with_references | {
        path for path in with_sources if path.parent not in (with_references | with_sources) - {path}
    }
    folders: dict[PurePosixPath, _Folder] = defaultdict(_Folder)
    for path, file in tree.files.items():
        match = matches[path]
        if path.name.lower() in CONFIG_NAMES:
            folders[path.parent].config = file
        elif _HYPOTHESES.fullmatch(path.name) and path.parent in homes:
            folders[path.parent].add("prediction", path.stem, file)
        elif not match or (file.suffix == ".zip" and _role(match) != "source"):
            folders[path.parent].ignored.append(file)
        elif _role(match) == "prediction" and _is_bare(match) and path.parent not in homes:
            folders[path.parent.parent].add("prediction", path.parent.name, file)
        else:
            folders[path.parent].add(_role(match), match["name"] or _bare_name(match, path), file)
    return folders


def _role(match: re.Match[str]) -> str:
    return _ROLES[match["prefix"].casefold()]


def _is_bare(match: re.Match[str]) -> bool:
    return not (match["name"] or match["number"])


def _bare_name(match: re.Match[str], path: PurePosixPath) -> str:
    """The name of a stream whose file is called no more than `ref.txt`, `pred.txt` or `ref2.txt`."""
    return path.name.partition(".")[0] if match["number"] or _role(match) == "prediction" else _role(match)


def _set_names(tree: Tree, paths: list[PurePosixPath]) -> dict[PurePosixPath, str]:
    """A set is named after its folder, and after the folder above too where two would share a name."""
    short = {path: path.name or tree.name for path in paths}
    uses = Counter(short.values())
    return {path: name if uses[name] == 1 else "-".join(path.parts[-2:]) or name for path, name in short.items()}
