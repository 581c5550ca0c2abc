"""The formats that labels leave in. A new one is a writer, and a line here."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from django.http import StreamingHttpResponse

from annotations.exchange.exports import rows
from annotations.exchange.exports.finished_work import FinishedWork
from evalhub.presentation import downloads
from evalhub.registration import registered
from scoring.human.formats.brat import brat_zip
from scoring.human.formats.jsonl import rating_lines
from scoring.human.formats.mqm_writer import mqm_lines

ALTERED_HEADER = "X-Altered-Outputs"


@dataclass(frozen=True)
class Format:
    label: str
    extension: str
    write: Callable[[FinishedWork], Iterable[str] | Iterable[bytes]]
    summary: str
    # How many outputs it cannot write as they are.
    count_altered: Callable[[FinishedWork], int] = lambda work: 0


FORMATS = {
    "jsonl": Format("JSONL", "jsonl", rows.write_jsonl, "One label a line."),
    "csv": Format("CSV", "csv", rows.write_csv, "One label a row."),
    "mqm": Format(
        "MQM TSV", "tsv", lambda work: mqm_lines(work.records()), "As in the WMT campaigns.", FinishedWork.count_altered
    ),
    "brat": Format("brat", "zip", lambda work: brat_zip(work.records()), "Standoff files, in a folder per rater."),
    "ratings": Format(
        "Ratings", "jsonl", lambda work: rating_lines(work.records()), "One rating a line, with its exact texts."
    ),
}


@dataclass(frozen=True)
class KindFormat:
    """Takes the place of the usual format of this name, for a kind whose labels are not spans of a text."""

    name: str
    format: Format


@dataclass(frozen=True)
class ProtocolFormats:
    """All the formats of a session whose protocol makes no labels."""

    protocol: str
    formats: dict[str, Format]


def format_names() -> list[str]:
    return list(dict.fromkeys([*FORMATS, *(name for own in registered(ProtocolFormats) for name in own.formats)]))


def formats_of(work: FinishedWork) -> dict[str, Format]:
    protocol = work.session and work.session.protocol
    return next((own.formats for own in registered(ProtocolFormats) if own.protocol == protocol), FORMATS)


def get_format(name: str, work: FinishedWork) -> Format:
    if name not in (formats := formats_of(work)):
        raise downloads.unknown_format(name, *formats)
    of_kind = {own.name: own.format for own in registered(KindFormat, work.eval_set.task.kind)}
    return of_kind.get(name, formats[name])


def alteration_note(count: int) -> str:
    return (
        f"MQM TSV cannot hold tabs, line breaks or <v>, so the texts of {count:,} output{'s' * (count != 1)} are "
        "altered in it. Their rows say so. The format ratings keeps every text as it is."
    )


def labels_file(name: str, file_format: str, work: FinishedWork) -> StreamingHttpResponse:
    chosen = get_format(file_format, work)
    # An extension alone does not tell formats apart: two are JSONL.
    stem = name if file_format == chosen.extension else f"{name}-{file_format}"
    response = downloads.streamed_file(stem, chosen.extension, chosen.write(work))
    if altered := chosen.count_altered(work):
        response[ALTERED_HEADER] = altered
    return response
