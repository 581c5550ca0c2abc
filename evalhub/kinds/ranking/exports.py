"""The work of a relevance session: each rater's ticks, and their shares as VisDial's dense annotations."""

import json
from collections.abc import Iterator
from functools import partial
from typing import Any

from annotations.exchange.exports.finished_work import FinishedWork
from annotations.exchange.exports.formats import LabelFormat
from annotations.models import Assignment
from annotations.sessions.rater_names import rater_names
from annotations.sessions.results.gold import gold_of
from annotations.sessions.results.ratings import SessionRatings
from evalhub.benchmarks.loading import load_examples
from evalhub.kinds.ranking.relevance import Relevance
from evalhub.presentation.exports import jsonl_lines
from evalhub.presentation.tables import csv_lines
from scoring.execution.chunks import chunked
from scoring.ranking.questions import candidates, key_of

_SHARED_COLUMNS = ("annotator", "adjudication", "example", "image_id", "round_id", "question")


def _ratings(work: FinishedWork) -> Iterator[tuple[dict[str, Any], list[str], list[int]]]:
    """Who rated which round, its candidates, and the ticks."""
    names = rater_names(work.assignments.values_list("rater", flat=True))
    for chunk in chunked(sorted(set(work.assignments.values_list("position", flat=True)))):
        examples = load_examples(work.eval_set, chunk)
        rows = work.assignments.filter(position__in=chunk).order_by("position", "pk")
        for rater, purpose, at, response in rows.values_list("rater", "purpose", "position", "response"):
            example, is_adjudication = examples[at], purpose == Assignment.Purpose.ADJUDICATION
            shared = (names[rater], is_adjudication, at, *key_of(example).values(), example.sources[0])
            yield dict(zip(_SHARED_COLUMNS, shared, strict=True)), candidates(example), response["ticks"]


def write_jsonl(work: FinishedWork) -> Iterator[str]:
    yield from jsonl_lines(
        {**shared, "ticks": ticks, "accepted": [text for text, tick in zip(texts, ticks, strict=True) if tick]}
        for shared, texts, ticks in _ratings(work)
    )


def write_csv(work: FinishedWork) -> Iterator[str]:
    def rows() -> Iterator[list[object]]:
        yield [*_SHARED_COLUMNS, "candidate", "text", "accepted"]
        for shared, texts, ticks in _ratings(work):
            yield from ([*shared.values(), index, text, ticks[index]] for index, text in enumerate(texts))

    yield from csv_lines(rows())


def write_dense(work: FinishedWork) -> Iterator[str]:
    gold = gold_of(Relevance(), SessionRatings(work.session).final if work.session else [])
    entries = (
        json.dumps({**key_of(example), "gt_relevance": gold[position]})
        for chunk in chunked(gold)
        for position, example in load_examples(work.eval_set, chunk).items()
    )
    yield "[\n" + ",\n".join(entries) + "\n]\n"


_relevance_format = partial(LabelFormat, protocol=Relevance.name)

FORMATS = [
    _relevance_format("jsonl", "JSONL", "jsonl", write_jsonl, summary="One rater's ticks for one round a line."),
    _relevance_format("csv", "CSV", "csv", write_csv, summary="One rater and candidate a row."),
    _relevance_format(
        "dense",
        "Dense JSON",
        "json",
        write_dense,
        summary="VisDial's dense annotations, which an import takes as dense relevance.",
        suffix="-dense",
    ),
]
