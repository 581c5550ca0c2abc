"""Finds the sets of speech in a tree: sclite's NAME.ref with its NAME.hyp, and NeMo's manifests of the same audio."""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from scoring.errors import InputError
from scoring.formats import limits
from scoring.formats.claims import formats_of_unnamed
from scoring.formats.files import InputFile, Tree, check_text_size
from scoring.formats.inputs import ReadOptions, SetFiles
from scoring.formats.layouts import FoundSet, files_below
from scoring.formats.names import by_name, by_system
from scoring.formats.rows import JSON_SUFFIXES
from scoring.text.formats.manifests import Clip, Manifest, clips_of, match, read_rows
from scoring.text.formats.transcripts import Transcripts
from scoring.text.formats.whole_sets import config_in

_TRANSCRIPT = re.compile(r"(?P<name>.+)\.(?P<role>ref|hyp)(?:\.trn)?", re.IGNORECASE)

_Files = Mapping[PurePosixPath, InputFile]


def find_speech_sets(
    tree: Tree, options: ReadOptions, taken: Collection[PurePosixPath]
) -> tuple[list[FoundSet], set[PurePosixPath]]:
    """The sets outside the folders that other sets have `taken`, and the paths that are now dealt with."""
    free = {
        path: file
        for path, file in tree.files.items()
        if not any(parent in taken for parent in path.parents) and file.size <= limits.MAX_TEXT_FILE_BYTES
    }
    manifests = {
        path: file for path, file in free.items() if file.suffix in JSON_SUFFIXES and _is(Manifest, file, options)
    }
    check_text_size(tree.name, manifests.values())
    found = [*_transcript_sets(free, options), *_manifest_sets(manifests, tree.name, options)]
    uses = Counter(files.name for _, files in found)
    sets = []
    for folder, files in found:
        name = files.name if uses[files.name] == 1 else "-".join([*folder.parts[-2:], files.name])
        beside = files_below(tree, folder) or files_below(tree, PurePosixPath())
        sets.append(FoundSet(folder, replace(files, name=name, beside=beside), config_in(tree, folder), []))
    return sets, set(manifests)


def _is(wanted: type, file: InputFile, options: ReadOptions) -> bool:
    return any(isinstance(each, wanted) for each in formats_of_unnamed(file, options))


def _transcript_sets(files: _Files, options: ReadOptions) -> Iterator[tuple[PurePosixPath, SetFiles]]:
    """Beside several references, outputs belong to the one with the longest name that is part of theirs."""
    parts = {path: named for path in files if (named := _TRANSCRIPT.fullmatch(path.name))}
    names = {path: named["name"] for path, named in parts.items()}
    golds = [path for path in parts if parts[path]["role"].lower() == "ref" and _is(Transcripts, files[path], options)]
    outputs: dict[PurePosixPath, dict[InputFile, str]] = {path: {} for path in golds}
    for path in parts:
        if parts[path]["role"].lower() == "hyp" and (beside := [each for each in golds if each.parent == path.parent]):
            own = [each for each in beside if len(beside) == 1 or names[each] in names[path]]
            if not own:
                cause = f"lies beside several references. Name it after its own, as in {names[beside[0]]}.NAME.hyp."
                raise InputError(cause, file=files[path].name)
            outputs[max(own, key=lambda each: len(names[each]))][files[path]] = names[path]
    for path, systems in outputs.items():
        predictions = by_name(list(systems), systems.__getitem__)
        yield path.parent, SetFiles(names[path], {names[path]: files[path]}, predictions, {}, {})


@dataclass(frozen=True)
class _Listed:
    path: PurePosixPath
    file: InputFile
    clips: list[Clip]
    references: list[object]
    has_outputs: bool

    @classmethod
    def of(cls, path: PurePosixPath, file: InputFile, options: ReadOptions) -> "_Listed":
        rows = read_rows(file, options)
        references = [row.cells.get("text") for row in rows]
        return cls(path, file, clips_of(rows, file), references, Manifest().has_outputs(file, options))

    def shares_audio_with(self, other: "_Listed") -> bool:
        """Two corpora may both have a 1.wav, so its reference must agree too, unless it is plainly the same file."""
        is_beside = self.path.parent == other.path.parent
        same = sum(
            self.references[own] in (None, other.references[theirs])
            or (is_beside and self.clips[own].path == other.clips[theirs].path)
            for own, theirs in match(self.clips, other.clips).items()
        )
        return 2 * same > min(len(self.clips), len(other.clips))


def _manifest_sets(files: _Files, name: str, options: ReadOptions) -> Iterator[tuple[PurePosixPath, SetFiles]]:
    """A manifest that no outputs belong to, such as that for training, is a set only if no manifest has any."""
    listed = [_Listed.of(path, file, options) for path, file in files.items()]
    groups: list[list[_Listed]] = []
    for each in sorted(listed, key=lambda each: (each.has_outputs, not any(each.references), each.path)):
        homes = [group for group in groups if each.has_outputs and each.shares_audio_with(group[0])]
        if homes:
            min(homes, key=lambda group: abs(len(group[0].clips) - len(each.clips))).append(each)
        elif any(each.references):
            groups.append([each])
        else:
            raise InputError('has no "text", and no manifest of the same audio has.', file=each.file.name)
    groups = [group for group in groups if group[-1].has_outputs] or groups
    folders = [_common_folder(group) for group in groups]
    for group, folder in zip(groups, folders, strict=True):
        gold = group[0]
        is_named_after_folder = gold.has_outputs and len(group) > 1 and folders.count(folder) == 1
        own = (folder.name or name) if is_named_after_folder else gold.file.stem
        systems = by_system([each.file for each in group if each.has_outputs])
        yield folder, SetFiles(own, {gold.file.stem: gold.file}, systems, {}, {})


def _common_folder(group: Sequence[_Listed]) -> PurePosixPath:
    return PurePosixPath(os.path.commonpath([each.path.parent for each in group]))
