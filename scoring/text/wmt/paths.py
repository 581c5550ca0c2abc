"""Sorts the files of a tree into language pairs, by their paths alone."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import NamedTuple

from scoring.errors import InputError
from scoring.formats.files import InputFile, Tree
from scoring.formats.layouts import file_role

SOURCES, REFERENCES, OUTPUTS, DOCUMENTS = "sources", "references", "system-outputs", "documents"
METRIC_SCORES, HUMAN_SCORES, METADATA = "metric-scores", "human-scores", "metadata"
NOTES_SUFFIX = ".evalhub.json"

# As in `en-cs`, `en-zh_CN` and `en-sr_Latn_RS`.
_LANGUAGE = r"[a-z]{2,3}(?:_[a-z0-9]{2,8})*"
PAIR = re.compile(rf"{_LANGUAGE}-{_LANGUAGE}", re.IGNORECASE | re.ASCII)
_PAIR = rf"(?P<pair>{PAIR.pattern})"
# Until 2023, WMT wrote `generaltest2023.en-de.hyp.NAME.de`.
_OLD = rf"(?P<test>[^./]+)\.{_PAIR}"
_PATHS = [
    (role, rf"(?i)(?:(?P<root>.*)/)?{role.replace('-', '[-_]')}/{rest}")
    for role, rest in (
        (SOURCES, rf"{_PAIR}\.txt"),
        (SOURCES, rf"{_OLD}\.src\.{_LANGUAGE}"),
        (REFERENCES, rf"{_PAIR}(?:\.(?P<name>[^/]+))?\.txt"),
        (REFERENCES, rf"{_OLD}\.ref\.(?P<name>[^/]+)\.{_LANGUAGE}"),
        (OUTPUTS, rf"{_PAIR}/(?P<name>[^/]+)\.txt"),
        (OUTPUTS, rf"{_OLD}\.hyp\.(?P<name>[^/]+)\.{_LANGUAGE}"),
        (DOCUMENTS, rf"{_PAIR}\.(?:docs|txt)"),
        (METRIC_SCORES, rf"{_PAIR}/(?P<name>[^/]+)\.score"),
        (HUMAN_SCORES, rf"{_PAIR}\.(?P<name>[^/]+)\.score"),
        (METADATA, rf"{_PAIR}{re.escape(NOTES_SUFFIX)}"),
    )
]
_FOLDERS = {role for role, _ in _PATHS} - {METADATA}
_TELLING = {OUTPUTS, METRIC_SCORES, HUMAN_SCORES}
# mt-metrics-eval keeps the spans behind its MQM scores, and metrics' own notes, beside the scores.
_KNOWN_SUFFIXES = (".rating", ".metadata", ".md")
# WMT's repositories hold the layout twice: in `txt`, and with the lines of test suites added in `txt-ts`.
_PLAIN, _WITH_TEST_SUITES = "txt", "txt-ts"


class _Key(NamedTuple):
    root: PurePosixPath
    test_set: str
    pair: str


class _Match(NamedTuple):
    key: _Key
    folder: str
    # Of the reference, system or score.
    name: str
    path: PurePosixPath


@dataclass
class PairFiles:
    """The files of one set. `files` is by folder, and then by the name of the reference, system or score."""

    name: str
    pair: str
    files: dict[str, dict[str, InputFile]] = field(default_factory=lambda: defaultdict(dict))

    def single(self, folder: str) -> InputFile | None:
        return next(iter(self.files[folder].values()), None)

    @property
    def has_gold(self) -> bool:
        return bool(self.files[SOURCES] or self.files[REFERENCES])

    @property
    def languages(self) -> tuple[str, str]:
        """Of the sources and of the outputs, as in `zh-CN`. `und` is the code of a language that is not known."""
        source, target = (code.replace("_", "-") for code in self.pair.split("-"))
        return "" if source == "und" else source, "" if target == "und" else target


@dataclass(frozen=True)
class Layout:
    pairs: list[PairFiles]
    # All that belongs to it, such as the rest of WMT's repository. No other set is looked for there.
    paths: set[PurePosixPath]
    # Files in the layout's folders whose names do not say what they are.
    unread: list[InputFile]


def is_in_layout(path: PurePosixPath) -> bool:
    return _parse(path) is not None


def _parse(path: PurePosixPath) -> tuple[str, dict[str, str]] | None:
    """A pattern is tried, and so compiled, only for a path that has the name of its folder."""
    folders = str(path.parent).casefold().replace("_", "-")
    for folder, pattern in _PATHS:
        if folder in folders and (found := re.fullmatch(pattern, str(path))):
            return folder, found.groupdict("")
    return None


def find_layout(tree: Tree) -> Layout:
    """The pairs of every layout in the tree, however deep it lies."""
    found = list(_matches(tree))
    roots = _roots(found)
    found = [each for each in found if each.key.root in roots]
    doubles = {root for root in roots if root.name == _WITH_TEST_SUITES and root.with_name(_PLAIN) in roots}
    kept = [each for each in found if each.key.root not in doubles]
    names = _set_names({key for key, *_ in kept})
    pairs: dict[_Key, PairFiles] = {}
    for key, folder, name, path in kept:
        own = pairs.setdefault(key, PairFiles(names[key], key.pair)).files[folder]
        if name in own:
            raise InputError(f"stands for the same as {own[name].name}. Remove one.", file=tree.files[path].name)
        own[name] = tree.files[path]
    # Sets of other layouts may lie beside the layout's folders, but not in WMT's own repository.
    repositories = {root.parent for root in roots if root.name == _PLAIN}
    inside = {path for path in tree.files if _is_below(path, roots, _FOLDERS | {METADATA})}
    read = {path for *_, path in found}
    return Layout(
        sorted(pairs.values(), key=lambda pair: pair.name),
        read | inside | {path for path in tree.files if not (repositories.isdisjoint(path.parents) or file_role(path))},
        [
            tree.files[path]
            for path in sorted(inside - read)
            if _is_below(path, roots - doubles, _FOLDERS) and not _is_known(path)
        ],
    )


def _matches(tree: Tree) -> Iterator[_Match]:
    spellings: dict[str, str] = {}
    # Someone may hand over only one of the layout's folders.
    above = tree.name if tree.name.lower() in _TELLING else ""
    for path in tree.files:
        if parsed := _parse(above / path if above else path):
            folder, parts = parsed
            pair = spellings.setdefault(parts["pair"].lower(), parts["pair"])
            key = _Key(PurePosixPath(parts["root"]), parts.get("test", ""), pair)
            yield _Match(key, folder, parts.get("name", ""), path)


def _roots(found: Sequence[_Match]) -> set[PurePosixPath]:
    """`documents/my-doc.txt` alone makes no layout. It takes a second folder, or a name that only WMT uses."""
    folders = defaultdict(set)
    for each in found:
        folders[each.key].add(each.folder)
    return {key.root for key, own in folders.items() if len(own) > 1 or own & _TELLING}


def _is_below(path: PurePosixPath, roots: set[PurePosixPath], folders: set[str]) -> bool:
    return any(each.name.lower().replace("_", "-") in folders and each.parent in roots for each in path.parents)


def _is_known(path: PurePosixPath) -> bool:
    return path.suffix.lower() in _KNOWN_SUFFIXES or path.stem.lower() in ("readme", "license", "licence")


def _set_names(keys: set[_Key]) -> dict[_Key, str]:
    """A set is named after its pair. Where the tree holds several campaigns, what tells them apart goes first."""
    places = {key: (*key.root.parts, *filter(None, [key.test_set])) for key in keys}
    shared = set.intersection(*map(set, places.values())) if places else set()
    return {key: "-".join([*(part for part in places[key] if part not in shared), key.pair]) for key in keys}
