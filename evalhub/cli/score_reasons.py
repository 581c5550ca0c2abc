"""What `evalhub score --reasons` writes: a line of JSON for each output that a metric remarked on."""

import json
import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from scoring.errors import InputError
from scoring.evaluation.report import SetReport
from scoring.human.ratings import ErrorSpan
from scoring.judge.quotes import QUOTE


def write_reasons(reports: Sequence[SetReport], path: Path) -> None:
    try:
        with path.open("w", encoding="utf-8", errors="replace") as file:
            file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for each in reports for row in _rows(each))
    except OSError as error:
        raise InputError(f"cannot be written ({error.strerror}).", file=str(path)) from error


def _rows(report: SetReport) -> Iterator[dict[str, Any]]:
    outputs = report.dataset.outputs_by_system
    for measure in report.measures:
        for system, statistics in report.matrices[measure.name].items():
            scores = measure.sentence_scores(statistics).tolist() if statistics.remarks else []
            for index, remark in statistics.remarks.items():
                output = outputs[system][index]
                yield {
                    "set": report.dataset.name,
                    "system": system,
                    "index": index,
                    "metric": measure.name,
                    "output": output and output.text,
                    "score": None if math.isnan(scores[index]) else scores[index],
                    "reason": remark.reason,
                    "errors": [_error(each) for each in remark.errors],
                }


def _error(error: ErrorSpan) -> dict[str, Any]:
    return {
        "text": error.details.get(QUOTE, ""),
        "start": error.start,
        "end": error.end,
        "class": next(iter(error.classes), ""),
        "severity": error.severity,
    }
