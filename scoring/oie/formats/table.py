"""Tuples and their labels as a table, for spreadsheets."""

import json
from collections.abc import Iterable, Iterator

from scoring.oie.formats.labels import Label, Sheet
from scoring.oie.tuples import named_parts

COLUMNS = (
    *("source", "example", "sentence", "tuple", "subject", "predicate", "objects", "confidence", "fact"),
    *("label_on", "label_text", "classes", "comment", "details"),
)
Cell = str | int | float


def table_rows(source: str, sheets: Iterable[tuple[int, Sheet]]) -> Iterator[list[Cell]]:
    """Rows of `COLUMNS` for sheets with their examples' positions: one per tuple, or one per label if it has any.

    `source` names the system, or the gold. A missed gold relation has "missed" for its number.
    """
    for position, sheet in sheets:
        sentence: list[Cell] = [source, position, sheet.example.sources[0]]
        if not sheet.relations and not sheet.labels:
            yield sentence + [""] * (len(COLUMNS) - len(sentence))
        for index, (relation, labels, missed) in enumerate(sheet.entries()):
            texts = {name: part.text for name, part in named_parts(relation).items()}
            objects = " | ".join(argument.text for argument in relation.arguments[1:])
            cells = [*sentence, "missed" if missed else index, texts.get("subject", ""), texts["predicate"], objects]
            cells += [relation.extra.get("confidence", ""), relation.fact]
            if not labels:
                yield cells + [""] * (len(COLUMNS) - len(cells))
            yield from ([*cells, *_label_cells(label, texts)] for label in labels)


def _label_cells(label: Label, texts: dict[str, str]) -> list[str]:
    details = json.dumps(dict(label.details), ensure_ascii=False) if label.details else ""
    return [label.part or "tuple", texts.get(label.part, ""), "; ".join(label.classes), label.comment, details]
