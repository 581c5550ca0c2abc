"""Logs of what a model suggested while a translator typed, as any table. No text is ever trimmed."""

from collections.abc import Iterable, Sequence
from typing import Any

from scoring.data import Dataset
from scoring.errors import InputError
from scoring.formats import rows
from scoring.formats.base import Claim, Format
from scoring.formats.claims import formats_of_unnamed
from scoring.formats.files import InputFile
from scoring.formats.inputs import ReadOptions
from scoring.interactive.events import DEFAULT_BACKEND, VARIANTS, Event, nfc
from scoring.interactive.formats.dates import Dates
from scoring.interactive.segments import KIND, Segment, count_events, event_report, to_dataset
from scoring.media import content_type
from scoring.registry import register_format

REQUIRED = ("date", "memory_id", "src_lang", "tgt_lang", "segment_id", "variant", "prefix", "suggestion", "typed")
COLUMNS = (*REQUIRED[:5], "backend", "source", *REQUIRED[5:])
# A table with two of these columns is taken for a log, even if it lacks some others.
_TELLING = {"prefix", "suggestion", "typed"}


def _column(name: str) -> str:
    return name.strip().lower().replace(" ", "_")


def _rate(header: Sequence[str]) -> int:
    return len({_column(name) for name in header} & set(COLUMNS))


@register_format
class EventLog(Format):
    name = "events"
    label = "an event log"
    kinds = (KIND,)
    holds_outputs = True

    def claim(self, file: InputFile, options: ReadOptions) -> Claim:
        names = set(map(_column, rows.table_header(file, options.encoding, _rate)))
        # A table of completions may have the columns `prefix` and `suggestion` too, but no others of a log.
        if len(names & _TELLING) >= 2 and len(names & {*REQUIRED}) > 2:
            return Claim.SURELY
        # The kind has no other format, so the reader says what a file that was given as a log lacks.
        return Claim.OTHERWISE if options.kind == KIND else Claim.NOT

    def holds_set(self, file: InputFile, options: ReadOptions) -> bool:
        return True


def shows_events(file: InputFile, encoding: str) -> bool:
    """For a file that only lies in a folder, where notes and reports may be too."""
    found = [] if content_type(file.name) else formats_of_unnamed(file, ReadOptions(encoding=encoding))
    return any(isinstance(each, EventLog) for each in found)


def read_logs(name: str, files: Iterable[InputFile], encoding: str = "") -> Dataset:
    """Files may overlap, as batches do: an event that two of them hold counts once."""
    from scoring.interactive.lost_spaces import keeps_spaces, mending_note, restore_spaces

    segments: dict[tuple[str, str, str], Segment] = {}
    sizes = [(file.name, _read(file, encoding, segments)) for file in files]
    read = sum(size for _, size in sizes)
    if not segments:
        raise InputError(f"holds no event. A log has the columns {', '.join(REQUIRED)}.", file=name)
    found = list(segments.values())
    mended = restore_spaces(found, seem_untrimmed=keeps_spaces(found))
    known = read - count_events(found)
    dataset = to_dataset(name, found, with_source=any(segment.source for segment in found))
    dataset.report = event_report(read - known, known, mended)
    dataset.formats = {file_name: EventLog.label for file_name, _ in sizes}
    if mended:
        dataset.warnings.append(mending_note(mended))
    if known:
        dataset.warnings.append(f"{name}: {known:,} events are in more than one file, and count once.")
    return dataset


def _read(file: InputFile, encoding: str, segments: dict[tuple[str, str, str], Segment]) -> int:
    """Add a file's events to `segments`, and return how many it holds."""
    table = rows.read_table(file, encoding, _rate)
    events = [{_column(name): value for name, value in row.cells.items()} for row in table.rows]
    dates = Dates({str(cells.get("date")) for cells in events})
    first_seen: dict[tuple[str, ...], str] = {}
    for number, (row, cells) in enumerate(zip(table.rows, events, strict=True), 1):
        place = f"line {row.line}" if row.line else f"event {number}"
        try:
            segment = _segment(cells, dates)
            ((variant, (prefix,)),) = segment.events.items()
            if (earlier := first_seen.setdefault((*segment.key, variant, prefix), place)) != place:
                raise InputError(f"repeats {earlier}: {segment}, {variant}, at the prefix {prefix[-60:]!r}.")
            if (kept := segments.setdefault(segment.key, segment)) is not segment:
                kept.absorb(segment)
        except InputError as error:
            raise InputError(str(error), file=f"{file.name}, {place}") from error
    return len(first_seen)


def _segment(cells: dict[str, Any], dates: Dates) -> Segment:
    """The segment of one row, with that one event."""
    if missing := [name for name in REQUIRED if name not in cells]:
        raise InputError(f"lacks the column {', '.join(missing)}. A log has: {', '.join(REQUIRED)}.")
    # pandas writes an empty text as null.
    cells |= {name: "" for name in ("source", "backend", "prefix", "suggestion") if cells.get(name) is None}
    for name in COLUMNS:
        if cause := rows.unfit_as_text(cells[name]):
            raise InputError(f"`{name}` {cause}")
    variant = cells["variant"].strip().lower()
    if variant not in VARIANTS:
        raise InputError(f"the variant must be adapted or unadapted, not {cells['variant'][:40]!r}.")
    event = Event(nfc(cells["prefix"]), nfc(cells["suggestion"]), nfc(cells["typed"]))
    if event.typed.split() != [event.typed]:
        raise InputError(f"`typed` must be the rest of one word, without white space, not {event.typed[:40]!r}.")
    names = (cells["backend"] or DEFAULT_BACKEND, cells["memory_id"], cells["segment_id"])
    languages = (cells["src_lang"], cells["tgt_lang"])
    return Segment(*names, dates.day(cells["date"]), *languages, cells["source"], {variant: {event.prefix: event}})
