"""Finds the Open IE sets in a folder or zip (the layout is in docs/oie.md)."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from scoring.data import Dataset
from scoring.errors import InputError
from scoring.formats.config import CONFIG_NAMES, configure
from scoring.formats.files import InputFile, Tree
from scoring.formats.inputs import FileRole, ReadOptions, SetFiles
from scoring.oie.formats import reading, recognition
from scoring.oie.formats.records import Lines

_GOLD = re.compile(r"gold(?:[_-](?P<after>[^.]+))?|(?P<before>[^.]+)[_-]gold", re.IGNORECASE)
_SUFFIXES = (".txt", ".tsv", ".oie", ".jsonl", ".ann", ".zip")


@dataclass
class _Folder:
    # The key is the rest of the file's name, without "gold".
    gold: dict[str, list[InputFile]] = field(default_factory=lambda: defaultdict(list))
    sentences: list[InputFile] = field(default_factory=list)
    # By file name without its last suffix, or by the name of a folder of brat documents.
    systems: dict[str, list[InputFile]] = field(default_factory=lambda: defaultdict(list))
    config: InputFile | None = None
    others: list[InputFile] = field(default_factory=list)


def find_sets(tree: Tree, options: ReadOptions) -> list[Dataset]:
    found = []
    for path, folder in _sort_into_folders(tree).items():
        if not _is_open_ie(folder, options):
            continue
        labels = list(folder.gold) or [""]
        for label in labels:
            name = label if len(labels) > 1 and label else path.name or tree.name
            found.append((path, _read(name, folder, label, options)))
    uses = Counter(dataset.name for _, dataset in found)
    return [
        dataset if uses[dataset.name] == 1 else replace(dataset, name="-".join([*path.parts, dataset.name][-3:]))
        for path, dataset in found
    ]


def file_role(path: PurePosixPath) -> FileRole | None:
    above, suffix = [part.lower() for part in path.parts[:-1]], path.suffix.lower()
    if above[-1:] == ["systems"]:
        return FileRole(system=path.stem if suffix in _SUFFIXES else path.name, depth=1)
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
            folders[path.parents[1]].systems[path.name if file.suffix not in _SUFFIXES else path.stem].append(file)
        elif above[-2:-1] == ["systems"]:
            folders[path.parents[2]].systems[path.parent.name].append(file)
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


def _is_open_ie(folder: _Folder, options: ReadOptions) -> bool:
    """Check the content too, since other kinds of task also have files named gold."""
    if not folder.gold:
        return bool(folder.sentences) and not folder.others
    return bool(options.gold_format) or any(_holds_relations(file, options) for file in _flat(folder.gold))


def _holds_relations(file: InputFile, options: ReadOptions) -> bool:
    if file.suffix == ".zip":
        return any(each.suffix == ".ann" for each in Tree.from_zip(file.name, file.content()).files.values())
    text = file.text(options.encoding)
    if recognition.is_jsonl(text):
        return '"sentence"' in text and ('"predicate"' in text or '"relations"' in text)
    candidates = recognition.gold_candidates(Lines(file.name, text.split("\n", 5_000)[:5_000]))
    return file.suffix == ".ann" or candidates not in ([], ["sentences"])


def _read(name: str, folder: _Folder, label: str, options: ReadOptions) -> Dataset:
    alone = len(folder.gold) <= 1
    gold = {file.name: file for file in folder.gold.get(label, ())}
    lists = {file.name: file for file in folder.sentences if alone or file.stem[len("sentences_") :] == label}
    # Published figures take the sentences from the gold alone.
    dataset = reading.read_set(SetFiles(name, gold, {}, lists, {}), options, keep_bare_sentences=False)
    dataset.warnings += _layout_warnings(folder, label)
    stems = {stem: stem if alone else _without_set(stem, label, folder) for stem in folder.systems}
    short = {stem: _without_format(rest) for stem, rest in stems.items() if rest}
    uses = Counter(short.values())
    for stem, system in short.items():
        system = system if uses[system] == 1 else stem
        dataset.systems.append(reading.read_outputs(system, folder.systems[stem], dataset.examples, options))
    return configure(dataset, folder.config) if folder.config else dataset


def _layout_warnings(folder: _Folder, label: str) -> list[str]:
    warnings = [
        f"{file.name}: not read, because it is not named as gold and is not in systems/."
        for file in folder.others
        if file.suffix in (*_SUFFIXES, ".csv")
    ]
    gold = folder.gold.get(label, [])
    if len(gold) > 1 and all(file.suffix != ".ann" for file in gold):
        names = " and ".join(file.name for file in gold)
        warnings.append(f"{names} were read as one gold, so a relation that they share counts more than once.")
    return warnings


def _without_set(stem: str, label: str, folder: _Folder) -> str:
    """The system's name in the set `label`, or an empty string if its file is for another set.

    `web.clausie` is the system `clausie` in the set `web`. A stem that names no set belongs to all sets.
    """
    prefix, _, rest = stem.partition(".")
    named = [each for each in folder.gold if each == prefix]
    named = named or [each for each in folder.gold if each.startswith((f"{prefix}_", f"{prefix}-"))]
    if not named or not rest:
        return stem
    if len(named) > 1:
        raise InputError(f"could belong to the sets {' or '.join(named)}.", file=folder.systems[stem][0].name)
    return rest if named == [label] else ""


def _without_format(stem: str) -> str:
    name, _, suffix = stem.rpartition(".")
    return name if name and suffix.lower() in reading.PRED_FORMATS else stem


def _flat(groups: dict[str, list[InputFile]]) -> list[InputFile]:
    return [file for files in groups.values() for file in files]
