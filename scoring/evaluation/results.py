"""What `scoring.evaluate` returns: the scores of some sets, as dictionaries or DataFrames."""

import os
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from scoring.errors import InputError
from scoring.evaluation.data_frames import data_frame
from scoring.evaluation.datasets import metrics_of, score_dataset
from scoring.evaluation.report import SetReport, resample_sets
from scoring.evaluation.scorable_sets import check_options_are_used, scorable_sets
from scoring.formats.files import InputFile, Tree
from scoring.formats.frames import as_file, is_column
from scoring.formats.inputs import ReadOptions
from scoring.formats.names import spelt_as
from scoring.formats.reading import Handed, read
from scoring.formats.stated_columns import spell_columns
from scoring.judge.local import Spending
from scoring.judge.rubric_files import rubric_from_python
from scoring.outside.choosing import computed_metrics, with_named_scores


@dataclass(frozen=True, repr=False)
class Results:
    reports: Sequence[SetReport]

    def __repr__(self) -> str:
        return f"Results({ ({report.dataset.name: report.scores for report in self.reports}) })"

    def to_json(self) -> list[dict[str, Any]]:
        """What `evalhub score --json` prints."""
        return [report.to_json() for report in self.reports]

    def to_pandas(self, against: str = "") -> Any:
        """A row for each set, system and metric. With `against`, each has its paired difference from that system."""
        return data_frame(
            [row for report in resample_sets(self.reports, against) for row in _score_rows(report, against)]
        )

    def examples(self) -> Any:
        """A DataFrame with a row for each set, system and example, and a column for each score and its reasons."""
        return data_frame([row for report in self.reports for row in _example_rows(report)])


def evaluate(data: Any, metrics: str | Sequence[str], name: str, threads: int | None, **options: Any) -> Results:
    named = tuple(filter(None, map(str.strip, metrics.split(",")))) if isinstance(metrics, str) else tuple(metrics)
    spending = Spending.taken_from(options)
    read_options = _read_options({**options, "metrics": named})
    sets = read(Handed(_opened(data, name)), read_options).sets
    datasets, left_out = scorable_sets(with_named_scores(named, sets), named)
    check_options_are_used(read_options, datasets)
    computes = not named or bool(computed_metrics(named, datasets))
    with spending.permitted([metric for each in datasets for metric in metrics_of(each)] if computes else []):
        reports = [
            score_dataset(each, threads, computes=computes)
            for each in datasets
            if computes or any(system.scores for system in each.systems)
        ]
    for message in (*left_out, *(note for report in reports for note in (*report.warnings, *report.unscored_notes))):
        warnings.warn(message, stacklevel=3)
    return Results(reports)


def _opened(data: Any, name: str) -> InputFile | Tree:
    if not isinstance(data, str | os.PathLike):
        return as_file(data, name)
    return InputFile.from_path(path) if (path := Path(data)).is_file() else Tree.from_path(path)


def _read_options(given: dict[str, Any]) -> ReadOptions:
    defaults = {each.name: each.default for each in fields(ReadOptions)}
    if unknown := sorted(given.keys() - defaults.keys()):
        raise InputError(f"There is no option {unknown[0]!r}. There are: {', '.join(defaults)}.")
    if isinstance(columns := given.get("columns"), Mapping):
        listed = {role: own if is_column(own) else [own] for role, own in columns.items()}
        given["columns"] = spell_columns((role, str(each)) for role, own in listed.items() for each in own)
    given["rubric"] = rubric_from_python(given.get("rubric") or "", given.get("encoding", ""))
    for name in given:
        if isinstance(defaults[name], tuple):
            given[name] = (given[name],) if isinstance(given[name], str) else tuple(given[name])
    return ReadOptions(**given)


def _score_rows(report: SetReport, against: str) -> Iterator[dict[str, Any]]:
    assert report.resampled
    differences = report.resampled.differences if spelt_as(against, report.scores) in report.scores else {}
    for system in report.ranking:
        for measure in report.measures:
            if (estimate := report.resampled.estimates[system][measure.name]) is None:
                continue
            row = {"set": report.dataset.name, "system": system, "metric": measure.name}
            figures = {"score": report.scores[system][measure.name], "low": estimate.low, "high": estimate.high}
            if against:
                difference = differences.get(system, {}).get(measure.name)
                names = {"delta": "delta", "delta_low": "low", "delta_high": "high", "p_value": "p_value"}
                figures |= {column: getattr(difference, name, None) for column, name in names.items()}
            yield {
                **row,
                **{column: float("nan") if value is None else value for column, value in figures.items()},
                "examples": int(report.matrices[measure.name][system].covered.sum()),
                "partial": system in report.partial_in(measure),
                "signature": report.signature(measure),
            }


def _example_rows(report: SetReport) -> Iterator[dict[str, Any]]:
    for system in report.dataset.systems:
        scores = {each.name: each.sentence_scores(report.matrices[each.name][system.name]) for each in report.measures}
        remarks = {
            f"{name}_reason": systems[system.name].remarks
            for name, systems in report.matrices.items()
            if any(each.remarks for each in systems.values())
        }
        for index, (example, output) in enumerate(zip(report.dataset.examples, system.outputs, strict=True)):
            row = {
                "set": report.dataset.name,
                "system": system.name,
                "index": index,
                "id": example.facts.get("id"),
                "source": next(iter(example.sources), None),
                "references": [text for text in example.references if text],
                "tags": list(example.tags),
                "output": output and output.text,
            }
            row |= {f"score_{name}" if name in row else name: own[index] for name, own in scores.items()}
            yield row | {name: own[index].reason if index in own else None for name, own in remarks.items()}
