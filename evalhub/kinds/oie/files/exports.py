"""Gold and systems' tuples as files. A system's file holds the labels that the visitor may see."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
from django.http import StreamingHttpResponse

from annotations.exchange.exports.finished_work import FinishedWork
from annotations.exchange.exports.formats import LabelFormat
from annotations.models.labels import LabelQuerySet
from evalhub.analysis.selection import Selection
from evalhub.benchmarks.loading import load_examples, load_tags
from evalhub.benchmarks.models import EvalSet, Run
from evalhub.kinds.oie.labels import file_labels, tuple_labels
from evalhub.presentation.exports import Format, by_name, choose
from evalhub.presentation.tables import csv_lines
from scoring.errors import InputError
from scoring.execution.chunks import chunked
from scoring.formats.config import config_text
from scoring.formats.zip_writer import zip_chunks
from scoring.oie.formats import brat_writer, table
from scoring.oie.formats.carb_writer import carb_lines
from scoring.oie.formats.jsonl import jsonl_lines
from scoring.oie.formats.labels import Sheet


@dataclass(frozen=True)
class _Tuples:
    """What is exported: a slice, and the runs by their systems' names. The gold has `None` for its run."""

    selection: Selection
    sources: dict[str, Run | None]

    def sheets(self, run: Run | None) -> Iterator[tuple[int, Sheet]]:
        labels = tuple_labels(self.selection, [run] if run else [])
        return _load_sheets(self.selection.eval_set, np.flatnonzero(self.selection.mask).tolist(), run, labels)

    def only_source(self, file_format: str) -> tuple[str, Run | None]:
        if len(self.sources) != 1:
            raise InputError(f"A {file_format} file holds one system. Name it in `of`, or take the format zip.")
        return next(iter(self.sources.items()))


def _load_sheets(
    eval_set: EvalSet, positions: Sequence[int], run: Run | None, labels: LabelQuerySet
) -> Iterator[tuple[int, Sheet]]:
    """The tuples of `run`, or without one those of the gold. A few hundred sentences are in memory at a time."""
    for chunk in chunked(positions):
        tags = load_tags(eval_set).names_at(chunk)
        outputs = {one.position: one.to_output() for one in run.predictions.filter(position__in=chunk)} if run else {}
        own = file_labels(labels, run, chunk) if run else {}
        for at, stored in load_examples(eval_set, chunk).items():
            example = replace(stored, tags=tuple(tags[at]))
            yield at, Sheet.of_output(example, outputs.get(at), own.get(at, ())) if run else Sheet.of_gold(example)


def _write_jsonl(tuples: _Tuples) -> Iterator[str]:
    _, run = tuples.only_source("jsonl")
    return jsonl_lines(sheet for _, sheet in tuples.sheets(run))


def _write_csv(tuples: _Tuples) -> Iterator[str]:
    tables = (table.table_rows(source, tuples.sheets(run)) for source, run in tuples.sources.items())
    return csv_lines(chain([table.COLUMNS], chain.from_iterable(tables)))


def _write_brat(tuples: _Tuples) -> Iterator[bytes]:
    source, run = tuples.only_source("brat")
    return _brat_zip([(source, tuples.sheets(run))])


def _write_carb(tuples: _Tuples) -> list[str]:
    # Any sentence may be refused, so all lines are made before the first is sent.
    return [line for _, sheet in tuples.sheets(None) for line in carb_lines(sheet.example)]


def _write_folder(tuples: _Tuples) -> Iterator[bytes]:
    """The settings, the gold and the systems, laid out so that the zip imports as it is."""
    paths: dict[str, Run | None] = {"gold": None}
    for system, run in tuples.sources.items():
        path = f"systems/{_file_name(system)}"
        while path.casefold() in map(str.casefold, paths):
            path += "_"
        paths[path] = run
    eval_set = tuples.selection.eval_set
    config = config_text(eval_set.source_lang, eval_set.metrics, eval_set.settings)
    files = (
        (f"{eval_set.slug}/{path}.jsonl", jsonl_lines(sheet for _, sheet in tuples.sheets(run)))
        for path, run in paths.items()
    )
    return zip_chunks(chain([(f"{eval_set.slug}/__cfg__.json", [config])], files))


def _write_labelled_runs(work: FinishedWork) -> Iterator[bytes]:
    """A brat document for each version of a system that has labels."""
    eval_set, labels = work.eval_set, work.labels
    runs = eval_set.runs.filter(pk__in=labels.values("prediction__run")).select_related("system").order_by("pk")
    return _brat_zip((str(run), _load_sheets(eval_set, range(eval_set.size), run, labels)) for run in runs)


def _brat_zip(sources: Iterable[tuple[str, Iterable[tuple[int, Sheet]]]]) -> Iterator[bytes]:
    return brat_writer.brat_zip((name, [sheet for _, sheet in sheets]) for name, sheets in sources)


def _file_name(name: str) -> str:
    return re.sub(r"[^\w +@.-]", "_", name).lstrip("._") or "system"


_OF_ANY_SOURCE = (
    Format("jsonl", "JSONL", "jsonl", _write_jsonl),
    Format("csv", "CSV", "csv", _write_csv),
    Format("brat", "brat", "zip", _write_brat, suffix=".brat"),
)
_FOLDER = Format("zip", "Zip", "zip", _write_folder)
RELATION_FORMATS = by_name(Format("carb", "CaRB", "tsv", _write_carb, suffix=".carb"), *_OF_ANY_SOURCE)
TUPLE_FORMATS = by_name(*_OF_ANY_SOURCE, _FOLDER)
LABELS_AS_BRAT = LabelFormat("brat", "brat", "zip", _write_labelled_runs, summary="Tuples as events.", suffix="-brat")

# The labels of the links that pages show beside one system, and beside the gold.
FORMATS = {each.name: each.label for each in _OF_ANY_SOURCE}
GOLD_FORMATS = {each.name: each.label for each in RELATION_FORMATS.values()}


def gold_file(selection: Selection, file_format: str) -> StreamingHttpResponse:
    gold = _Tuples(selection, {"gold": None})
    return choose(RELATION_FORMATS, file_format).stream(gold, f"{selection.eval_set.slug}-gold")


def tuples_file(selection: Selection, file_format: str) -> StreamingHttpResponse:
    chosen, slug = choose(TUPLE_FORMATS, file_format), selection.eval_set.slug
    sources: dict[str, Run | None] = dict(selection.results.runs)
    if chosen is _FOLDER:
        return chosen.stream(_Tuples(selection, sources), slug)
    # `systems` also decides what the filters look at, so another parameter picks one of them.
    if system := selection.get("of"):
        sources = {system: selection.runs.get(system)}
    name = _file_name(next(iter(sources))) if len(sources) == 1 else "tuples"
    return chosen.stream(_Tuples(selection, sources), f"{slug}-{name}")
