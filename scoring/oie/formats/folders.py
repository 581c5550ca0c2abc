"""Finds the Open IE sets in a folder or zip (the layout is in docs/guides/tasks/oie.md)."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import PurePosixPath

from scoring.data import Dataset
from scoring.errors import InputError
from scoring.formats.base import Claim
from scoring.formats.config import CONFIG_NAMES, configure
from scoring.formats.files import InputFile, Tree
from scoring.formats.inputs import FileRole, ReadOptions, SetFiles
from scoring.oie.formats import reading
from scoring.oie.formats.base import KIND, tuple_formats
from scoring.oie.formats.brat_documents import document_of
from scoring.oie.formats.reading import OfAnotherSet

_GOLD = re.compile(r"gold(?:[_-](?P<after>[^.]+))?|(?P<before>[^.]+)[_-]gold", re.IGNORECASE)
_SUFFIXES = (".txt", ".tsv", ".oie", ".jsonl", ".json", ".ann", ".zip")


@dataclass
class _Folder:
    # The key is the rest of the file's name, without "gold".
    gold: dict[str, list[InputFile]] = field(default_factory=lambda: defaultdict(list))
    sentences: list[InputFile] = field(default_factory=list)
    systems: list[InputFile] = field(default_factory=list)
    # The systems that are a folder of brat documents, by its name.
    documents: dict[str, list[InputFile]] = field(default_factory=lambda: defaultdict(list))
    config: InputFile | None = None
    others: list[InputFile] = field(default_factory=list)


def find_sets(tree: Tree, options: ReadOptions) -> list[Dataset]:
    found = [
        (path, dataset)
        for path, folder in _sort_into_folders(tree).items()
        if _holds_set(folder, options)
        for dataset in _read_sets(path.name or tree.name, folder, options)
    ]
    uses = Counter(dataset.name for _, dataset in found)
    return [
        dataset if uses[dataset.name] == 1 else replace(dataset, name="-".join([*path.parts, dataset.name][-3:]))
        for path, dataset in found
    ]


def file_role(path: PurePosixPath) -> FileRole | None:
    above, suffix = [part.lower() for part in path.parts[:-1]], path.suffix.lower()
    if above[-1:] == ["systems"]:
        return FileRole(system=path.stem, depth=1)
    if above[-2:-1] == ["systems"]:
        return FileRole(system=path.parent.name, depth=2)
    if above[-1:] == ["gold"] and suffix in (".txt", ".ann"):
        return FileRole(gold=suffix == ".ann", depth=1)
    if suffix in _SUFFIXES and _GOLD.fullmatch(path.name.partition(".")[0]):
        return FileRole(gold=True)
    return FileRole() if path.name.lower().startswith("sentences") and suffix == ".txt" else None


def _sort_into_folders(tree: Tree) -> dict[PurePosixPath, _Folder]:
    folders: dict[PurePosixPath, _Folder] = defaultdict(_Folder)
    for path, file in tree.files.items():
        name, above = path.name.lower(), [part.lower() for part in path.parts[:-1]]
        gold = _GOLD.fullmatch(path.name.partition(".")[0])
        if name.startswith(("readme", "license", "licence")) or file.suffix in (".md", ".conf"):
            continue
        if name in CONFIG_NAMES:
            folders[path.parent].config = file
        elif above[-1:] == ["systems"]:
            folders[path.parents[1]].systems.append(file)
        elif above[-2:-1] == ["systems"]:
            folders[path.parents[2]].documents[path.parent.name].append(file)
        elif gold and file.suffix in _SUFFIXES:
            folders[path.parent].gold[gold["after"] or gold["before"] or ""].append(file)
        elif above[-1:] == ["gold"] and _in_brat_pair(tree, path):
            folders[path.parents[1]].gold[""].append(file)
        elif name.startswith("sentences") and file.suffix == ".txt":
            folders[path.parent].sentences.append(file)
        else:
            folders[path.parent].others.append(file)
    return folders


def _in_brat_pair(tree: Tree, path: PurePosixPath) -> bool:
    return path.suffix in (".txt", ".ann") and path.with_suffix(".ann") in tree.files


def _holds_set(folder: _Folder, options: ReadOptions) -> bool:
    """The formats are asked too, since other kinds of task also have files named gold."""
    if not folder.gold:
        return bool(folder.sentences) and not folder.others
    has_systems = bool(folder.systems or folder.documents)
    if options.gold_format or (options.kind and has_systems):
        return True
    asked = replace(options, kind=KIND) if has_systems else options
    formats, files = [each for each in tuple_formats() if each.holds_gold], chain(*folder.gold.values())
    return any(each.claim(file, asked) in (Claim.SURELY, Claim.POSSIBLY) for file in files for each in formats)


def _read_sets(name: str, folder: _Folder, options: ReadOptions) -> list[Dataset]:
    """A system is left out of the sets that it has no tuple for, and refused if that is all of them."""
    labels = list(folder.gold) or [""]
    datasets, used = [], set[str]()
    unused: dict[str, OfAnotherSet] = {}
    for label in labels:
        dataset = _read_gold(label if len(labels) > 1 and label else name, folder, label, options)
        own = [file for file in folder.systems if len(labels) == 1 or _is_for_set(file, label, labels)]
        systems = reading.grouped(reading.by_system(own, dataset.name))
        for system, files in (*systems.items(), *folder.documents.items()):
            try:
                dataset.systems.append(reading.read_outputs(system, files, dataset.examples, options))
                used.add(files[0].name)
            except OfAnotherSet as error:
                unused[files[0].name] = error
        datasets.append(dataset)
    for file in sorted(unused.keys() - used):
        raise unused[file]
    return datasets


def _read_gold(name: str, folder: _Folder, label: str, options: ReadOptions) -> Dataset:
    alone = len(folder.gold) <= 1
    gold = {file.name: file for file in folder.gold.get(label, ())}
    lists = {file.name: file for file in folder.sentences if alone or file.stem[len("sentences_") :] == label}
    # Published figures take the sentences from the gold alone.
    dataset = reading.read_set(SetFiles(name, gold, {}, lists, {}), options, keep_bare_sentences=False)
    dataset.warnings += [
        f"{file.name}: not read, because it is not named as gold and is not in systems/."
        for file in folder.others
        if file.suffix in (*_SUFFIXES, ".csv")
    ]
    return configure(dataset, folder.config) if folder.config else dataset


def _is_for_set(file: InputFile, label: str, labels: Sequence[str]) -> bool:
    """`web.clausie.txt` is for the set `web` alone. A file that names no set is for all."""
    prefix, _, rest = document_of(file).name.partition(".")
    named = [prefix] if prefix in labels else [each for each in labels if reading.names_set(prefix, each)]
    if rest and len(named) > 1:
        raise InputError(f"could belong to the sets {' or '.join(named)}.", file=file.name)
    return not rest or named in ([], [label])
