"""Reads NeMo's manifests: JSON tables whose rows are joined by their audio, and by their place in it."""

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple

from scoring.data import Dataset, Example, Settings, SystemOutputs, parts_of
from scoring.errors import InputError
from scoring.formats.base import Claim, FileFormat
from scoring.formats.files import InputFile
from scoring.formats.inputs import ReadOptions, SetFiles
from scoring.formats.joining import have_ids
from scoring.formats.names import by_system
from scoring.formats.rows import Row, Table, as_text, read_table, table_header, table_type
from scoring.formats.sources import MANIFEST_AUDIO
from scoring.formats.stated_columns import Stated
from scoring.formats.table_sets import TableReader
from scoring.media import DURATION, OFFSET
from scoring.registry import register_format
from scoring.text.unordered import UnorderedDataset

_REFERENCE, _OUTPUT = "text", "pred_text"
# NeMo's other fields, which a table would take for texts or warn about.
_UNREAD = (OFFSET, DURATION, "lang", "source_lang", "target_lang", "pred_lang", "pred_lang_chars", "taskname", "pnc")


class Clip(NamedTuple):
    path: str
    # In seconds. Both are `None` for a whole file.
    offset: float | None = None
    duration: float | None = None

    @property
    def id(self) -> str:
        return f"{self.path}@{self.offset}" if self.offset else self.path

    @property
    def facts(self) -> dict[str, float | None]:
        return {} if self.offset is None else {OFFSET: self.offset, DURATION: self.duration}


@register_format
class Manifest(FileFormat):
    name = "nemo"
    label = "a NeMo manifest"
    # `speech_folders` finds those in a folder, since they may lie apart from each other and from their audio.
    suffixes = ()
    reads_together = holds_outputs = True

    def claim(self, file: InputFile, options: ReadOptions) -> Claim:
        # Whoever gives roles to its columns wants it read as a table.
        if options.columns or table_type(file, options.encoding) != "jsonl":
            return Claim.NOT
        return Claim.SURELY if _rate(_header(file, options)) > 1 else Claim.NOT

    def holds_set(self, file: InputFile, options: ReadOptions) -> bool:
        return _REFERENCE in _header(file, options)

    def joins_stored_set(self, file: InputFile, options: ReadOptions) -> bool:
        return self.has_outputs(file, options)

    def has_outputs(self, file: InputFile, options: ReadOptions) -> bool:
        return _OUTPUT in _header(file, options)

    def read_set(self, files: SetFiles, options: ReadOptions) -> Dataset:
        """A manifest without outputs says which examples there are. Otherwise they are those that any system has."""
        gold, *others = files.gold.values()
        if others:
            raise InputError("holds the references, so give no other file of them.", file=gold.name)
        rows, systems = read_rows(gold, options), dict(files.predictions)
        if any(_OUTPUT in row.cells for row in rows):
            for file in systems.values():
                if file.name != gold.name and self.holds_set(file, options):
                    rows += _further(read_rows(file, options), file, clips_of(rows, gold))
            if all(file.name != gold.name for file in systems.values()):
                systems = {**by_system([gold]), **systems}
        dataset = _without_outputs(rows, gold)
        outputs = [self.read_outputs(name, file, dataset.examples, options) for name, file in systems.items()]
        return UnorderedDataset(**parts_of(replace(dataset, systems=[*dataset.systems, *outputs])))

    def read_outputs(
        self, name: str, file: InputFile, examples: Sequence[Example], options: ReadOptions
    ) -> SystemOutputs:
        rows = read_rows(file, options)
        clips, known = clips_of(rows, file), list(map(_clip_of, examples))
        places = match(clips, known)
        if places or any(example.media for example in examples):
            if not have_ids(examples):
                examples = [replace(each, facts={"id": id_}) for each, id_ in zip(examples, _ids(known), strict=True)]
            ids = {at: examples[place].facts["id"] for at, place in places.items()}
            rows = _with_ids(rows, [ids.get(at, own) for at, own in enumerate(_ids(clips))])
        elif have_ids(examples) and "id" not in rows[0].cells:
            # An utterance in Kaldi or trn files is named after its audio. Without such ids, the order joins them.
            stems = [_path(clip).stem for clip in clips]
            rows = rows if {each.facts["id"] for each in examples}.isdisjoint(stems) else _with_ids(rows, stems)
        # Without `pred_text`, a manifest that is given as outputs has them as its `text`, unless it is the gold.
        is_gold = all(rows[at].cells.get(_REFERENCE) in examples[place].references for at, place in places.items())
        if places and is_gold and not self.has_outputs(file, options):
            cause = f'has no "{_OUTPUT}", and its "{_REFERENCE}" is the references. Give it as the gold (--gold).'
            raise InputError(cause, file=file.name)
        reader = TableReader(file, _table(rows, MANIFEST_AUDIO), Stated.parse(""), "prediction")
        return reader.read_outputs(name, examples)


def read_rows(file: InputFile, options: ReadOptions) -> list[Row]:
    if not (rows := read_table(file, options.encoding, _rate, read_as="jsonl").rows):
        raise InputError("has no rows of examples.", file=file.name)
    return rows


def clips_of(rows: Sequence[Row], file: InputFile) -> list[Clip]:
    clips = []
    for row in rows:
        if not (path := as_text(row.cells.get(MANIFEST_AUDIO), f'"{MANIFEST_AUDIO}"', file, row.line)):
            raise InputError(f'has no "{MANIFEST_AUDIO}".', file=file.name, line=row.line)
        offset = _seconds(row, OFFSET, file)
        clips.append(Clip(path) if offset is None else Clip(path, offset, _seconds(row, DURATION, file)))
    return clips


def match(clips: Sequence[Clip], known: Sequence[Clip]) -> dict[int, int]:
    """The place among `known` of each clip that is there.

    If no path is, the manifest was written where the audio had another folder, and the ends of the paths count.
    """
    paths, known_paths = ([_path(clip).parts for clip in side] for side in (clips, known))
    for length in range(max(map(len, paths)), 0, -1):
        ours, theirs = (
            [(parts[-length:], clip.offset or 0) for parts, clip in zip(*side, strict=True)]
            for side in ((paths, clips), (known_paths, known))
        )
        if set(ours).isdisjoint(theirs):
            continue
        # Only where clips begin at one place do their durations tell them apart, since tools round those.
        shared = {key for key, count in Counter(theirs).items() if count > 1}
        keys, known_keys = (
            _numbered([(key, key in shared and clip.duration) for key, clip in zip(*side, strict=True)])
            for side in ((ours, clips), (theirs, known))
        )
        places = {key: at for at, key in enumerate(known_keys)}
        return {at: places[key] for at, key in enumerate(keys) if key in places}
    return {}


def _without_outputs(rows: Sequence[Row], file: InputFile) -> Dataset:
    clips = clips_of(rows, file)
    own_ids = [row.cells.get("id") for row in rows]
    has_ids = all(isinstance(id_, str) for id_ in own_ids) and len(set(own_ids)) == len(rows)
    scores = [key for key in Table.of(list(rows)).header if key.startswith("score") and _OUTPUT in rows[0].cells]
    table = _table(rows if has_ids else _with_ids(rows, _ids(clips)), _OUTPUT, *scores)
    dataset = TableReader(file, table, Stated.parse(""), "reference", has_outputs=True).read_set()
    examples = [
        replace(example, facts={**example.facts, **clip.facts})
        for example, clip in zip(dataset.examples, clips, strict=True)
    ]
    settings = Settings(lang=_same_in_all(rows, "target_lang") or _same_in_all(rows, "lang"))
    source_lang, names = _same_in_all(rows, "source_lang"), (MANIFEST_AUDIO, *dataset.source_names[1:])
    return replace(dataset, examples=examples, source_names=names, settings=settings, source_lang=source_lang)


def _further(rows: Sequence[Row], file: InputFile, known: Sequence[Clip]) -> list[Row]:
    if not (places := match(clips_of(rows, file), known)):
        raise InputError(f"has none of the set's audio, such as {known[0].path}.", file=file.name)
    return [row for at, row in enumerate(rows) if at not in places]


def _clip_of(example: Example) -> Clip:
    """While its set is being read, an example has its audio among its sources."""
    names = [medium.name for medium in example.media] or example.sources[:1]
    return Clip(next(iter(names), ""), example.facts.get(OFFSET), example.facts.get(DURATION))


def _ids(clips: Sequence[Clip]) -> list[str]:
    return [f"{id_} ({number})" if number > 1 else str(id_) for id_, number in _numbered([clip.id for clip in clips])]


def _numbered(keys: Sequence[Hashable]) -> list[tuple[Hashable, int]]:
    seen: Counter[Hashable] = Counter()
    numbered = []
    for key in keys:
        seen[key] += 1
        numbered.append((key, seen[key]))
    return numbered


def _with_ids(rows: Sequence[Row], ids: Sequence[object]) -> list[Row]:
    return [Row(row.cells | {"id": str(id_)}, row.line) for row, id_ in zip(rows, ids, strict=True)]


def _table(rows: Sequence[Row], *left_out: str) -> Table:
    unread = {*_UNREAD, *left_out}
    # The audio comes first, so that it is the first source.
    keys = sorted((key for key in Table.of(list(rows)).header if key not in unread), key=MANIFEST_AUDIO.__ne__)
    return Table(keys, [Row({key: row.cells[key] for key in keys if key in row.cells}, row.line) for row in rows])


def _same_in_all(rows: Sequence[Row], key: str) -> str:
    first = rows[0].cells.get(key)
    return first if isinstance(first, str) and all(row.cells.get(key) == first for row in rows) else ""


def _seconds(row: Row, key: str, file: InputFile) -> float | None:
    if (cell := row.cells.get(key)) is None:
        return None
    with suppress(TypeError, ValueError):
        if math.isfinite(seconds := float(cell)) and seconds >= 0:
            return round(seconds, 3)
    raise InputError(f'"{key}" must be a number of seconds.', file=file.name, line=row.line)


def _path(clip: Clip) -> PurePosixPath:
    return PurePosixPath(clip.path.replace("\\", "/"))


def _header(file: InputFile, options: ReadOptions) -> list[str]:
    return file.remember(("manifest", options.encoding), lambda: table_header(file, options.encoding, _rate))


def _rate(header: Sequence[str]) -> int:
    return len({MANIFEST_AUDIO, _REFERENCE, _OUTPUT}.intersection(header)) if MANIFEST_AUDIO in header else 0
