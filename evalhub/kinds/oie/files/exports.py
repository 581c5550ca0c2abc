"""Gold and systems' tuples as files. A system's file holds the labels that the visitor may see."""

import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from io import BytesIO
from itertools import chain

import numpy as np
from django.http import StreamingHttpResponse

from annotations.exchange.exports import Format, KindFormat
from annotations.models.labels import LabelQuerySet
from evalhub.analysis.selection import Selection
from evalhub.benchmarks.loading import load_examples, load_tags
from evalhub.benchmarks.models import EvalSet, Run
from evalhub.kinds.oie.labels import file_labels, tuple_labels
from evalhub.presentation.downloads import streamed_file, unknown_format
from evalhub.presentation.tables import csv_lines
from scoring.errors import InputError
from scoring.execution.chunks import chunked
from scoring.oie.formats import brat_writer, table
from scoring.oie.formats.carb_writer import carb_lines
from scoring.oie.formats.jsonl import jsonl_lines
from scoring.oie.formats.labels import Sheet

FORMATS = {"jsonl": "JSONL", "csv": "CSV", "brat": "brat"}
GOLD_FORMATS = {"carb": "CaRB", **FORMATS}


def _load_sheets(
    eval_set: EvalSet, positions: Sequence[int], run: Run | None, labels: LabelQuerySet
) -> Iterator[tuple[int, Sheet]]:
    """With the gold's tuples or a run's, a few hundred sentences in memory at a time."""
    for chunk in chunked(positions):
        tags = load_tags(eval_set).names_at(chunk)
        outputs = {one.position: one.to_output() for one in run.predictions.filter(position__in=chunk)} if run else {}
        own = file_labels(labels, run, chunk) if run else {}
        for at, stored in load_examples(eval_set, chunk).items():
            example = replace(stored, tags=tuple(tags[at]))
            yield at, Sheet.of_output(example, outputs.get(at), own.get(at, ())) if run else Sheet.of_gold(example)


def _sheets(selection: Selection, run: Run | None) -> Iterator[tuple[int, Sheet]]:
    labels = tuple_labels(selection, [run] if run else [])
    return _load_sheets(selection.eval_set, np.flatnonzero(selection.mask).tolist(), run, labels)


def _brat_zip(sources: Iterable[tuple[str, Iterable[tuple[int, Sheet]]]]) -> list[bytes]:
    archive = BytesIO()
    brat_writer.write_zip(archive, ((name, [sheet for _, sheet in sheets]) for name, sheets in sources))
    return [archive.getvalue()]


def labelled_runs_as_brat(eval_set: EvalSet, labels: LabelQuerySet) -> list[bytes]:
    """A pair of files for each version of a system that has some of `labels`."""
    runs = eval_set.runs.filter(pk__in=labels.values("prediction__run")).select_related("system").order_by("pk")
    return _brat_zip((str(run), _load_sheets(eval_set, range(eval_set.size), run, labels)) for run in runs)


def _jsonl(selection: Selection, run: Run | None) -> Iterator[str]:
    return jsonl_lines(sheet for _, sheet in _sheets(selection, run))


def _file_name(name: str) -> str:
    return re.sub(r"[^\w +@.-]", "_", name).lstrip("._") or "system"


def _file(selection: Selection, sources: dict[str, Run | None], file_format: str) -> StreamingHttpResponse:
    slug = selection.eval_set.slug
    name = f"{slug}-{_file_name(next(iter(sources))) if len(sources) == 1 else 'tuples'}"
    if file_format == "csv":
        rows = chain.from_iterable(table.table_rows(source, _sheets(selection, run)) for source, run in sources.items())
        return streamed_file(name, "csv", csv_lines(chain([table.COLUMNS], rows)))
    if len(sources) != 1:
        raise InputError(f"A {file_format} file holds one system. Name it in `of`, or take the format zip.")
    ((source, run),) = sources.items()
    if file_format == "jsonl":
        return streamed_file(name, "jsonl", _jsonl(selection, run))
    return streamed_file(f"{name}.brat", "zip", _brat_zip([(source, _sheets(selection, run))]))


def gold_file(selection: Selection, file_format: str) -> StreamingHttpResponse:
    if file_format not in GOLD_FORMATS:
        raise unknown_format(file_format, *GOLD_FORMATS)
    if file_format == "carb":
        # Made whole first, so that a refusal is an error and not a file cut short.
        lines = [line for _, sheet in _sheets(selection, None) for line in carb_lines(sheet.example)]
        return streamed_file(f"{selection.eval_set.slug}-gold.carb", "tsv", lines)
    return _file(selection, {"gold": None}, file_format)


def tuples_file(selection: Selection, file_format: str) -> StreamingHttpResponse:
    if file_format == "zip":
        return _folder(selection)
    if file_format not in FORMATS:
        raise unknown_format(file_format, *FORMATS, "zip")
    # `systems` also decides what the filters look at, so another parameter picks one of them.
    system = selection.get("of")
    return _file(
        selection, {system: selection.runs.get(system)} if system else dict(selection.results.runs), file_format
    )


def _folder(selection: Selection) -> StreamingHttpResponse:
    """Gold and the chosen systems, laid out so that the zip imports as it is."""
    paths: dict[str, Run | None] = {"gold": None}
    for system, run in selection.results.runs.items():
        path = f"systems/{_file_name(system)}"
        while path.casefold() in map(str.casefold, paths):
            path += "_"
        paths[path] = run
    slug, content = selection.eval_set.slug, BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, source in paths.items():
            with archive.open(f"{slug}/{path}.jsonl", "w", force_zip64=True) as member:
                member.writelines(line.encode() for line in _jsonl(selection, source))
    return streamed_file(slug, "zip", [content.getvalue()])


LABELS_AS_BRAT = KindFormat(
    "brat", Format("brat", "zip", lambda work: labelled_runs_as_brat(work.eval_set, work.labels), "Tuples as events.")
)
