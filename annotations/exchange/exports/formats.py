"""The formats in which labels are exported. An app adds one by listing a `LabelFormat` among its parts."""

from collections.abc import Callable
from dataclasses import dataclass

from django.http import StreamingHttpResponse
from django.template.defaultfilters import pluralize

from annotations.exchange.exports import rows
from annotations.exchange.exports.finished_work import FinishedWork
from evalhub.presentation.exports import Format, by_name, choose
from evalhub.registration import registered
from scoring.human.formats.brat import brat_zip
from scoring.human.formats.jsonl import rating_lines
from scoring.human.formats.mqm_writer import mqm_lines

ALTERED_HEADER = "X-Altered-Outputs"


@dataclass(frozen=True, kw_only=True)
class LabelFormat(Format[FinishedWork]):
    """A kind's format is offered on the sets of that kind, in place of the usual one if it has the same name."""

    # With the name of a protocol, it is only for that protocol's sessions, which then get none of the usual formats.
    protocol: str = ""
    # How many outputs it cannot write as they are.
    count_altered: Callable[[FinishedWork], int] = lambda work: 0


USUAL_FORMATS = [
    LabelFormat("jsonl", "JSONL", "jsonl", rows.write_jsonl, summary="One label a line."),
    LabelFormat("csv", "CSV", "csv", rows.write_csv, summary="One label a row."),
    LabelFormat(
        "mqm",
        "MQM TSV",
        "tsv",
        lambda work: mqm_lines(work.records()),
        summary="As in the WMT campaigns.",
        suffix="-mqm",
        count_altered=FinishedWork.count_altered,
    ),
    LabelFormat(
        "brat",
        "brat",
        "zip",
        lambda work: brat_zip(work.records()),
        summary="Standoff files, in a folder per rater.",
        suffix="-brat",
    ),
    LabelFormat(
        "ratings",
        "Ratings",
        "jsonl",
        lambda work: rating_lines(work.records()),
        summary="One rating a line, with its exact texts.",
        suffix="-ratings",
    ),
]


def format_names() -> list[str]:
    """Those of every kind and protocol."""
    return list(by_name(*registered(LabelFormat)))


def set_formats(kind: str | None = None) -> dict[str, LabelFormat]:
    """The formats for all labels of a set of this kind, or of any kind."""
    return by_name(*(each for each in registered(LabelFormat, kind) if not each.protocol))


def formats_of(work: FinishedWork) -> dict[str, LabelFormat]:
    own = [each for each in registered(LabelFormat) if work.session and each.protocol == work.session.protocol]
    return by_name(*own) or set_formats(work.eval_set.task.kind)


def alteration_note(count: int) -> str:
    return (
        f"MQM TSV cannot hold tabs, line breaks or <v>, so the texts of {count:,} output{pluralize(count)} are "
        "altered in it. Their rows say so. The format ratings keeps every text as it is."
    )


def labels_file(stem: str, file_format: str, work: FinishedWork) -> StreamingHttpResponse:
    chosen = choose(formats_of(work), file_format)
    response = chosen.stream(work, stem)
    if altered := chosen.count_altered(work):
        response[ALTERED_HEADER] = altered
    return response
