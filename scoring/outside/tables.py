"""Joins a table of scores to the outputs that it scores: by id, or else by order."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from scoring.data import OutsideScore
from scoring.errors import InputError
from scoring.formats.files import InputFile
from scoring.formats.inputs import ReadOptions
from scoring.formats.joining import Entry, place, refuse_other_order, scores_of
from scoring.formats.stated_columns import Stated
from scoring.formats.table_sets import TableReader
from scoring.formats.tables import TableFormat
from scoring.outside.known_outputs import KnownOutputs
from scoring.outside.names import UNNAMED, split_system


def read_score_table(
    file: InputFile, table_format: TableFormat, known: KnownOutputs, options: ReadOptions
) -> Iterator[tuple[str, OutsideScore]]:
    reader = TableReader(file, table_format.read(file, options), Stated.parse(options.columns), "score")
    by_system, has_ids = reader.read_scores(known.examples)
    if "" in by_system:
        by_system = _with_systems(by_system[""], file, known)
    elif not (has_ids or reader.has_texts) and len(known.examples) > 1 and {*map(len, by_system.values())} == {1}:
        yield from _of_whole_set(by_system, file, known)
        return
    ids = [str(example.facts["id"] if has_ids else at) for at, example in enumerate(known.examples)]
    for name, entries in by_system.items():
        system = known.system_named(name, file, entries[0].line)
        if not has_ids and len(entries) != len(ids):
            cause = f"has {len(entries):,} rows for {system}, but the set has {len(ids):,} examples."
            raise InputError(cause, file=file.name, line=entries[min(len(ids), len(entries) - 1)].line)
        placed, strays = place(entries, ids, file)
        if strays:
            cause = f"has the id {strays[0].id}, which no example has. The set's first id is {ids[0]}."
            raise InputError(cause, file=file.name, line=strays[0].line)
        refuse_other_order(placed, known.examples, file)
        for at, entry in placed.items() if reader.has_texts else ():
            if {*entry.scores.values()} - {None} and (fault := known.differs(system, at, entry.text)):
                raise InputError(fault, file=file.name, line=entry.line)
        yield from ((system, score) for score in scores_of(placed, len(ids), file))


def _with_systems(entries: Sequence[Entry], file: InputFile, known: KnownOutputs) -> dict[str, list[Entry]]:
    """A table without a column of systems names them in its columns of scores, or else it is for one system."""
    found = {name: split_system(name, known.systems) for entry in entries for name in entry.scores}
    if known.stated_system or not all(found.values()):
        system, file_score = known.named_by(file)
        names = {name: (system, file_score if name == UNNAMED else name) for name in found}
    else:
        names = {name: (own[0], own[1] or UNNAMED) for name, own in found.items() if own}
    return {
        system: [
            replace(
                entry, scores={names[key][1]: each for key, each in entry.scores.items() if names[key][0] == system}
            )
            for entry in entries
        ]
        for system in dict.fromkeys(system for system, _ in names.values())
    }


def _of_whole_set(
    by_system: dict[str, list[Entry]], file: InputFile, known: KnownOutputs
) -> Iterator[tuple[str, OutsideScore]]:
    """A table with one row for each system, as a leaderboard has."""
    for name, (entry,) in by_system.items():
        system = known.system_named(name, file, entry.line)
        for score in scores_of({0: entry}, 1, file):
            yield system, replace(score, values=(), whole=score.values[0])
