"""Turns the sources that name images, audio or video into media, and finds their files."""

import os
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from pathlib import Path, PurePosixPath

from scoring.data import Dataset, Example
from scoring.errors import InputError
from scoring.formats import limits
from scoring.formats.files import InputFile, Tree
from scoring.media import CONTENT_TYPES, Medium, content_type

# NeMo's name for its audio. A manifest has the paths of the machine that wrote it, so any of the files may be absent.
MANIFEST_AUDIO = "audio_filepath"
_SAMPLED_NAMES = 20


class Library:
    """The media that the user gave, loose or zipped. No name can reach a file outside them, whatever its path."""

    def __init__(self, files: Mapping[PurePosixPath, InputFile], folder: Path | None = None) -> None:
        """`folder` holds a file that the user named on this machine. The files below it count as given too."""
        self._files = files
        self._folder = folder

    @cached_property
    def _by_name(self) -> dict[str, dict[PurePosixPath, InputFile]]:
        found: dict[str, dict[PurePosixPath, InputFile]] = defaultdict(dict)
        for path, file in self._files.items():
            members = Tree.from_zipped(file).files if file.suffix == ".zip" else {PurePosixPath(path.name): file}
            for inner, member in members.items():
                found[inner.name].setdefault(path.parent / inner, member)
        return found

    def find(self, name: str) -> list[InputFile]:
        """Return the file at that path.

        If there is none, return all files whose paths end alike, since the folder may have been moved.
        """
        path = PurePosixPath(unicodedata.normalize("NFC", name).replace("\\", "/"))
        namesakes = self._by_name.get(path.name, {})
        if path in namesakes:
            return [namesakes[path]]
        moved = [file for own, file in namesakes.items() if _end_alike(own, path)]
        return moved or self._below_folder(path)

    def _below_folder(self, path: PurePosixPath) -> list[InputFile]:
        if not self._folder:
            return []
        target = Path(os.path.normpath(self._folder / path))
        with suppress(OSError):
            if target.is_relative_to(self._folder) and target.is_file():
                return [InputFile.from_path(target)]
        return []


def _end_alike(one: PurePosixPath, other: PurePosixPath) -> bool:
    return all(own == theirs for own, theirs in zip(reversed(one.parts), reversed(other.parts), strict=False))


@dataclass
class Sources:
    """A set's source files, sorted into those with a line per example and those that only hold media."""

    lines: dict[str, InputFile] = field(default_factory=dict)
    # For each stream, the media that were zipped together with its list of file names.
    zipped: dict[str, Library] = field(default_factory=dict)
    media: dict[PurePosixPath, InputFile] = field(default_factory=dict)
    # The sources that `media` came from.
    unindexed: list[InputFile] = field(default_factory=list)

    @classmethod
    def of(cls, files: Mapping[str, InputFile]) -> "Sources":
        sources = cls()
        for name, file in files.items():
            if file.is_folder or file.suffix == ".zip":
                sources._add_packed(name, file)
            elif content_type(file.name):
                sources._add_media(file, {PurePosixPath(Path(file.name).name): file})
            else:
                sources.lines[name] = file
        return sources

    def _add_packed(self, name: str, file: InputFile) -> None:
        members = Tree.from_zipped(file).files
        texts = [member for member in members.values() if member.suffix == ".txt"]
        media = {path: member for path, member in members.items() if content_type(path.name)}
        if media and (file.is_folder or not texts):
            self._add_media(file, media)
            return
        if len(texts) != 1:
            raise InputError(f"must hold exactly one .txt file, but holds {len(texts)}.", file=file.name)
        self.lines[name] = texts[0] if file.is_folder else replace(texts[0], name=f"{file.name}/{texts[0].name}")
        if len(members) > 1:
            self.zipped[name] = Library(media)

    def _add_media(self, source: InputFile, media: Mapping[PurePosixPath, InputFile]) -> None:
        if twice := self.media.keys() & media.keys():
            raise InputError(f"holds {min(twice)}, as another source does. Rename one.", file=source.name)
        self.media |= media
        self.unindexed.append(source)


def with_media(
    dataset: Dataset, sources: Sources, beside: Mapping[PurePosixPath, InputFile], gold: InputFile
) -> Dataset:
    """Turn the source streams that hold file names into media.

    `gold` is the file of the streams that come from no source file.
    """
    texts: dict[str, list[str]] = {}
    media: dict[str, list[Medium]] = {}
    for place, stream in enumerate(dataset.source_names):
        values = [example.sources[place] for example in dataset.examples]
        if stream not in (*sources.zipped, MANIFEST_AUDIO) and not _are_file_names(values):
            texts[stream] = values
            continue
        index = sources.lines.get(stream, gold)
        folder = index.origin.parent.resolve() if isinstance(index.origin, Path) else None
        library = sources.zipped.get(stream) or Library({**beside, **sources.media}, folder)
        handed_over = stream in sources.zipped or bool(sources.media)
        if stream == MANIFEST_AUDIO:
            media[stream] = _media_at_hand(values, library, index, dataset.warnings)
            continue
        media[stream] = _media_of(values, library, index, required=handed_over)
        if not any(medium.file for medium in media[stream]):
            dataset.warnings.append(f"{index.name}: the media that it names were not given, so only names are kept.")
    if sources.unindexed and media.keys() <= sources.zipped.keys():
        cause = "holds media, but nothing says whose they are. Add a .txt file with a file name per example."
        raise InputError(cause, file=sources.unindexed[0].name)
    if not media:
        return dataset
    _check_size({medium.file for column in media.values() for medium in column if medium.file}, dataset)
    examples = [
        replace(
            example,
            sources=tuple(column[position] for column in texts.values()),
            media=tuple(column[position] for column in media.values()),
        )
        for position, example in enumerate(dataset.examples)
    ]
    return replace(dataset, examples=examples, source_names=tuple(texts), media_names=tuple(media))


def holds_only_media(file: InputFile) -> bool:
    """Whether a source brings media without a list of their names."""
    return bool(Sources.of({file.stem: file}).unindexed)


def with_media_named_in(
    dataset: Dataset, stored: Sequence[Example], streams: Sequence[str], files: Sequence[InputFile]
) -> Dataset:
    """Give a dataset the media of its `stored` examples, from `files`. Each stream is found whole or not at all."""
    library = Library(Sources.of({str(place): file for place, file in enumerate(files)}).media)
    names = [[example.media[place].name for example in stored] for place in range(len(streams))]
    columns = [_media_of(own, library, files[0], required=False) for own in names]
    found = {medium.file for column in columns for medium in column if medium.file}
    if not found:
        first = next(filter(None, names[0]))
        raise InputError(f"has none of the media that the set names, such as {first!r}.", file=files[0].name)
    _check_size(found, dataset)
    examples = [
        replace(each, media=own) for each, own in zip(dataset.examples, zip(*columns, strict=True), strict=True)
    ]
    formats = dataset.formats | {file.name: "media" for file in files}
    return replace(dataset, examples=examples, media_names=tuple(streams), formats=formats)


def _check_size(files: Iterable[InputFile], dataset: Dataset) -> None:
    if sum(file.size for file in files) > limits.MAX_MEDIA_BYTES:
        raise InputError(f"has more than {limits.MAX_MEDIA_BYTES // 2**30} GB of media, the limit.", file=dataset.name)


def _are_file_names(values: Sequence[str]) -> bool:
    """Whether most of the first values name media. One is not enough, since a sentence may end in a file's name."""
    sample = list(islice(filter(None, values), _SAMPLED_NAMES))
    return 2 * sum(bool(content_type(value)) for value in sample) > len(sample)


def _media_of(names: Sequence[str], library: Library, index: InputFile, *, required: bool) -> list[Medium]:
    """Require all of the files or none of them, since a gap is far more often a mistake than meant."""
    found = {name: library.find(name) if content_type(name) else [] for name in dict.fromkeys(names) if name}
    if required or any(found.values()):
        for name, fault in _faults(found):
            raise InputError(f"example {names.index(name) + 1} names {name!r}, {fault}", file=index.name)
    return [Medium(name, next(iter(found[name]), None)) if name else Medium() for name in names]


def _media_at_hand(names: Sequence[str], library: Library, index: InputFile, warnings: list[str]) -> list[Medium]:
    """A name that could mean several files gets none, and neither do names that would share one."""
    found = {name: library.find(name) if content_type(name) else [] for name in dict.fromkeys(names) if name}
    uses = Counter(file for files in found.values() for file in files)
    files = {name: own[0] for name, own in found.items() if len(own) == 1 and uses[own[0]] == 1}
    if uses and (absent := [name for name in found if name not in files]):
        warnings.append(f"{index.name}: audio of which only the name is kept: {len(absent):,}, first {absent[0]}.")
    return [Medium(name, files.get(name)) for name in names]


def _faults(found: Mapping[str, Sequence[InputFile]]) -> Iterator[tuple[str, str]]:
    names: dict[InputFile, str] = {}
    for name, files in found.items():
        if not content_type(name):
            yield name, f"but media must be of a type that browsers show: {' '.join(CONTENT_TYPES)}"
        elif not files:
            yield name, "which is not among the media."
        elif len(files) > 1:
            yield name, f"which could be {files[0].name} or {files[1].name}. Give its folder too."
        elif not _end_alike(PurePosixPath(names.setdefault(files[0], name)), PurePosixPath(name)):
            yield name, f"but {files[0].name} could as well be {names[files[0]]!r}. Keep the media in their folders."
