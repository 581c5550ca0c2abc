"""Writes MQM TSV. What has no column (further classes, a score, the missing marker) goes into the metadata."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from scoring.human.formats.mqm_reader import CHECK, COLUMNS, NO_ERROR, OWN, TAGS
from scoring.human.formats.records import Record
from scoring.human.model_labelled import system_apart
from scoring.human.ratings import SOURCE, TARGET, ErrorSpan, Item
from scoring.human.weights import MQM_WEIGHTS, Weights


def mqm_lines(
    records: Iterable[Record], weights: Weights = MQM_WEIGHTS, altered: set[Item] | None = None
) -> Iterator[str]:
    """The header and the rows, each with its line end.

    An item whose text the format cannot hold is added to `altered`, and its rows say so in their metadata.
    """
    yield "\t".join(COLUMNS) + "\n"
    for record in records:
        rating = record.rating
        source, target = _storable(record.source), _storable(record.target)
        shared: dict[str, Any] = {
            "score": rating.score,
            "rating": dict(rating.details) or None,
            "group": record.example.group or None,
            "tags": record.example.tags or None,
            "set": record.about and record.about.to_json(),
        }
        if (source, target) != (record.source, record.target):
            shared["altered"] = "tabs and line breaks became spaces; the angle brackets of v tags became ‹ and ›"
            if altered is not None:
                altered.add(rating.item)
        system = system_apart(rating.item.system, rating)
        names = (system, record.example.document, record.segment, rating.item.example + 1, rating.rater)
        head = [_storable(str(name)) for name in names]
        for span in () if rating.check_only else rating.spans:
            heaviest = max(span.classes or ("",), key=lambda path: weights.of_class(path, span.severity))
            own = {
                "classes": span.classes if len(span.classes) != 1 or not span.severity else None,
                "missing": span.missing or None,
                "details": dict(span.details) or None,
            }
            texts = _tagged(source, span, SOURCE), _tagged(target, span, TARGET)
            labels = _storable(heaviest), _storable(span.severity.capitalize())
            yield _line([*head, *texts, *labels], {**shared, **own}, span.comment)
        if not rating.spans and not rating.check_only:
            yield _line([*head, source, target, NO_ERROR, NO_ERROR], shared)
        for passed in rating.checks:
            yield _line([*head, source, target, "Found" if passed else "Missed", CHECK], shared)


def would_alter(text: str) -> bool:
    return _storable(text) != text


def _storable(text: str) -> str:
    """The result has the same length, so that offsets stay valid."""
    return TAGS.sub(lambda tag: f"‹{tag[0][1:-1]}›", re.sub("[\t\n\r]", " ", text))


def _tagged(text: str, span: ErrorSpan, side: str) -> str:
    if span.side != side or span.start is None:
        return text
    return f"{text[: span.start]}<v>{text[span.start : span.end]}</v>{text[span.end :]}"


def _line(cells: list[str], own: dict[str, Any], comment: str = "") -> str:
    metadata = {"note": comment, OWN: {name: value for name, value in own.items() if value is not None}}
    last = json.dumps({name: value for name, value in metadata.items() if value}, ensure_ascii=False)
    return "\t".join([*cells, last]) + "\n"
