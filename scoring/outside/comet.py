"""Reads what `comet-score --to_json` writes: for each file of outputs, its rows of `src`, `mt`, `ref` and `COMET`."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePosixPath

from scoring.data import DEFAULT_KIND, Dataset, Example, Output, OutsideScore, SystemOutputs
from scoring.errors import InputError
from scoring.formats.files import InputFile
from scoring.formats.json_limits import read_json_text
from scoring.formats.json_text import parse_json
from scoring.formats.names import by_system, spelt_as, without_role
from scoring.formats.rows import as_text
from scoring.outside.checks import number_fault
from scoring.outside.known_outputs import KnownOutputs
from scoring.outside.names import known_system

LABEL = "comet-score's JSON"
_KEY = "COMET"
_START = re.compile(r'\s*\{\s*"[^"\n]+"\s*:\s*\[\s*\{\s*"(src|mt|ref|COMET)"\s*:')
_NAMED_FILE = re.compile(r"score[_-](?P<name>.+)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class _Row:
    source: str
    output: str
    reference: str
    value: float | None


def is_comet_json(file: InputFile, encoding: str) -> bool:
    with suppress(InputError):
        head = file.head(encoding)
        return bool(_START.match(head)) and '"mt"' in head and f'"{_KEY}"' in head
    return False


def read_comet(file: InputFile, known: KnownOutputs, encoding: str) -> Iterator[tuple[str, OutsideScore]]:
    by_path = _rows(file, encoding)
    for path, rows in by_path.items():
        if len(rows) != len(known.examples):
            cause = f"has {len(rows):,} rows for {path}, but the set has {len(known.examples):,} examples."
            raise InputError(cause, file=file.name)
        if known.stated_system and len(by_path) == 1:
            system = known_system(known.stated_system, known.systems, file.name)
        else:
            system = _system_of(path, rows, known, file)
        if fault := _first_fault(rows, system, known):
            raise InputError(f"under {path}, {fault}", file=file.name)
        yield system, _score(rows, file)


def read_comet_set(file: InputFile, encoding: str) -> Dataset:
    """The file holds all texts, so it makes a set by itself."""
    by_path = _rows(file, encoding)
    first, gold = next(iter(by_path.items()))
    for path, rows in by_path.items():
        if [(row.source, row.reference) for row in rows] != [(row.source, row.reference) for row in gold]:
            raise InputError(f"has other sources or references for {path} than for {first}.", file=file.name)
    sources = ("src",) if any(row.source for row in gold) else ()
    references = ("ref",) if any(row.reference for row in gold) else ()
    examples = [Example((row.source,) if sources else (), (row.reference,) if references else ()) for row in gold]
    paths = by_system([InputFile.from_bytes(path, b"") for path in by_path])
    systems = [
        SystemOutputs(name, [Output(row.output) for row in by_path[own.name]], scores=[_score(by_path[own.name], file)])
        for name, own in paths.items()
    ]
    return Dataset(file.stem, DEFAULT_KIND, examples, systems, sources, references, formats={file.name: LABEL})


def _rows(file: InputFile, encoding: str) -> dict[str, list[_Row]]:
    def row(cells: object, where: str) -> _Row:
        if not isinstance(cells, dict) or not {"mt", _KEY} <= cells.keys():
            raise InputError(f'{where} needs "mt" and "{_KEY}".', file=file.name)
        if cells[_KEY] is not None and (fault := number_fault(cells[_KEY])):
            raise InputError(f"{where}: its score {fault}", file=file.name)
        source, output, reference = (as_text(cells.get(key), f'{where}: "{key}"', file) for key in ("src", "mt", "ref"))
        return _Row(source, output, reference, cells[_KEY])

    by_path = parse_json(read_json_text(file, encoding), file.name)
    if not all(isinstance(rows, list) for rows in by_path.values()):
        raise InputError("needs a list of rows for each file of outputs, as comet-score writes it.", file=file.name)
    return {
        path: [row(cells, f"under {path}, row {number}") for number, cells in enumerate(rows, 1)]
        for path, rows in by_path.items()
    }


def _score(rows: list[_Row], file: InputFile) -> OutsideScore:
    """comet-score calls the score of every model COMET, so a file `score_NAME.json` may give it another name."""
    name = match["name"] if (match := _NAMED_FILE.fullmatch(file.stem)) else _KEY
    return OutsideScore(name, [row.value for row in rows], origin=PurePosixPath(file.name).name)


def _system_of(path: str, rows: list[_Row], known: KnownOutputs, file: InputFile) -> str:
    """The system that the path names, or else the only one with these outputs."""
    own = PurePosixPath(path.replace("\\", "/"))
    names = (without_role(own.stem), own.stem, without_role(own.name), own.parent.name)
    named = [system for name in names if (system := spelt_as(name, known.systems)) in known.systems]
    if named or len(known.systems) == 1:
        return next((each for each in named if not _first_fault(rows, each, known)), [*named, *known.systems][0])
    alike = [system for system in known.systems if not _first_fault(rows, system, known)]
    return alike[0] if len(alike) == 1 else known_system(names[0], known.systems, file.name)


def _first_fault(rows: list[_Row], system: str, known: KnownOutputs) -> str:
    faults = ((at, known.differs(system, at, row.output)) for at, row in enumerate(rows) if row.value is not None)
    return next((f"row {at + 1} {fault}" for at, fault in faults if fault), "")
