"""A page of examples: inputs, gold, each chosen system's output, and its sentence scores."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.http import StreamingHttpResponse
from django.utils.functional import cached_property

from evalhub.analysis.ordering import Positions
from evalhub.analysis.reasons import Explanation, explanations_at, scores_with
from evalhub.analysis.right_and_wrong import says_right_or_wrong
from evalhub.analysis.selection import Selection
from evalhub.benchmarks.loading import has_fact, load_examples
from evalhub.benchmarks.media import media_urls
from evalhub.benchmarks.models import Prediction
from evalhub.presentation.choices import choices_cell, choices_json
from evalhub.presentation.exports import Format, by_name, choose, jsonl_lines
from evalhub.presentation.sources import ShownMedium, shown_media, sources_json
from evalhub.presentation.tables import Cell, csv_lines, mark_extremes
from scoring.data import CHOICES, Example
from scoring.execution.chunks import chunked
from scoring.metric import Measure
from scoring.text.alternatives import written_for

_OUTPUTS_AT_A_TIME = 5000


@dataclass(frozen=True)
class OutputRow:
    selection: Selection
    example: Example
    system: str
    prediction: Prediction
    scores: dict[str, Cell]
    # By the name of the score that gives them.
    explanations: dict[str, Explanation]
    # Whether it is right, by each score that says only right or wrong.
    verdicts: dict[str, bool]

    @property
    def unscored(self) -> list[str]:
        """The names of the scores that failed on it."""
        return [name for name, said in self.explanations.items() if said.is_cause]

    @cached_property
    def alignment(self) -> object:
        """Computed only if a page draws it."""
        eval_set = self.selection.eval_set
        return eval_set.task.get_kind().align(self.example, self.prediction.to_output(), eval_set.settings)


@dataclass(frozen=True)
class ExampleRow:
    position: int
    example: Example
    tags: list[str]
    # Names with their texts. A reference that this example lacks is left out.
    sources: list[tuple[str, str]]
    references: list[tuple[str, str]]
    outputs: list[OutputRow]
    media: Sequence[ShownMedium] = ()
    machine_tags: Sequence[str] = ()


def load_rows(
    selection: Selection, positions: Sequence[int] | Positions, outside: Sequence[Measure] | None = None
) -> list[ExampleRow]:
    """Costs the same few queries for any number of examples and systems. A page names the `outside` scores it shows."""
    eval_set, results = selection.eval_set, selection.results
    wanted = [int(position) for position in positions]
    examples, tags = load_examples(eval_set, wanted), selection.tags.names_at(wanted)
    machine_tags = selection.tags.names_at(wanted, machine=True)
    stored = Prediction.objects.filter(run__in=results.runs.values(), position__in=wanted).defer("folded")
    predictions = {(prediction.run_id, prediction.position): prediction for prediction in stored}
    unused = () if outside is None else results.outside.keys() - {measure.name for measure in outside}
    cells = {
        name: _sentence_cells(selection, each, wanted, for_page=outside is not None)
        for name, each in results.measures.items()
        if name not in unused
    }
    texts = {key: prediction.text for key, prediction in predictions.items()}
    explanations = explanations_at(results, {at: example.sources for at, example in examples.items()}, texts)
    right_or_wrong = [results.measures[name] for name in cells if says_right_or_wrong(results, results.measures[name])]
    rows = []
    for at, position in enumerate(wanted):
        example = examples[position]
        outputs = [
            OutputRow(
                selection,
                example,
                system,
                predictions[run.pk, position],
                scores := {name: column[at][system] for name, column in cells.items() if system in column[at]},
                explanations.get((system, position), {}),
                _verdicts(right_or_wrong, scores),
            )
            for system, run in results.runs.items()
            if (run.pk, position) in predictions
        ]
        sources = list(zip(eval_set.source_names, example.sources, strict=False))
        references = list(zip(eval_set.reference_names, example.references, strict=False))
        present = [(name, text) for name, text in references if text] or references[:1]
        media = shown_media(eval_set.media_names, example.media, media_urls(eval_set, position), example.facts)
        rows.append(
            ExampleRow(position, example, tags[position], sources, present, outputs, media, machine_tags[position])
        )
    return rows


def _verdicts(measures: Sequence[Measure], scores: dict[str, Cell]) -> dict[str, bool]:
    return {
        each.name: bool(scores[each.name].value) == each.higher_is_better for each in measures if each.name in scores
    }


def _sentence_cells(
    selection: Selection, measure: Measure, positions: list[int], *, for_page: bool
) -> list[dict[str, Cell]]:
    results = selection.results
    results.statistics(measure)  # It reads all their matrices in one query.
    columns = {
        system: scores[positions].tolist()
        for system in results.runs
        if (scores := results.sentence_scores(system, measure)) is not None
    }
    rows = []
    for at in range(len(positions)):
        values = {system: column[at] for system, column in columns.items() if not math.isnan(column[at])}
        cells = [Cell(value, decimals=measure.decimals) for value in values.values()]
        cells = mark_extremes(cells, measure.higher_is_better) if for_page else cells
        rows.append(dict(zip(values, cells, strict=True)))
    return rows


def _explanations_json(output: OutputRow) -> dict[str, Any]:
    explained = output.explanations.items()
    parts = {
        "reasons": {name: said.text for name, said in explained if said.text},
        "unscored": output.unscored,
        "errors": {name: [error.to_json() for error in said.errors] for name, said in explained if said.errors},
    }
    return {key: part for key, part in parts.items() if part}


def to_json(row: ExampleRow) -> dict[str, Any]:
    predictions = {
        output.system: {
            "text": output.prediction.text,
            "scores": {name: cell.value for name, cell in output.scores.items()},
            **_explanations_json(output),
            **({} if output.prediction.data is None else {"data": output.prediction.data}),
        }
        for output in row.outputs
    }
    relations = [relation.to_json() for relation in row.example.relations]
    alternatives = written_for(row.example, row.example.references)
    return {
        "index": row.position,
        **({"id": row.example.facts["id"]} if "id" in row.example.facts else {}),
        **sources_json([text for _, text in row.sources], row.media),
        "references": [text for _, text in row.references],
        **({"alternatives": alternatives} if alternatives else {}),
        **choices_json(row.example.facts),
        **({"relations": relations} if relations else {}),
        **({"document": row.example.document} if row.example.document else {}),
        "tags": row.tags,
        "machine_tags": row.machine_tags,
        "predictions": predictions,
    }


@dataclass(frozen=True)
class _OrderedSlice:
    selection: Selection
    positions: Positions

    def rows(self) -> Iterator[ExampleRow]:
        """Only some thousand outputs are in memory at a time."""
        size = max(1, _OUTPUTS_AT_A_TIME // max(len(self.selection.results.runs), 10))
        return (row for chunk in chunked(self.positions, size) for row in load_rows(self.selection, chunk))


def _csv_rows(examples: _OrderedSlice) -> Iterator[Sequence[object]]:
    eval_set, measures = examples.selection.eval_set, list(examples.selection.results.measures)
    streams = [f"source_{name}" for name in (*eval_set.source_names, *eval_set.media_names)]
    streams += [f"reference_{name}" for name in eval_set.reference_names]
    facts = [name for name in ("id", CHOICES) if has_fact(eval_set, name)]
    explained, marked = (scores_with(examples.selection.results, **kind) for kind in ({}, {"errors__isnull": False}))
    remarks = [*(f"reason_{name}" for name in explained), *(f"errors_{name}" for name in marked)]
    yield ["index", "tags", *streams, "system", "output", *measures, *facts, *remarks]
    for row in examples.rows():
        files = [medium.name for medium in row.example.media]
        shared = [row.position, "; ".join(row.tags), *row.example.sources, *files, *row.example.references]
        cells = {"id": row.example.facts.get("id"), CHOICES: choices_cell(row.example.facts)}
        for output in row.outputs:
            scores = [output.scores.get(name, Cell()).value for name in measures]
            said = defaultdict(lambda: Explanation(""), output.explanations)
            more = [cells[name] for name in facts]
            more += [*(said[name].text for name in explained), *(said[name].listed_errors for name in marked)]
            yield [*shared, output.system, output.prediction.text, *scores, *more]


FORMATS = by_name(
    Format[_OrderedSlice]("csv", "CSV", "csv", lambda examples: csv_lines(_csv_rows(examples))),
    Format[_OrderedSlice]("jsonl", "JSONL", "jsonl", lambda examples: jsonl_lines(map(to_json, examples.rows()))),
)


def export(selection: Selection, positions: Positions, file_format: str) -> StreamingHttpResponse:
    """The whole slice, in the order of `positions`."""
    examples = _OrderedSlice(selection, positions)
    return choose(FORMATS, file_format).stream(examples, f"{selection.eval_set.slug}-examples")
