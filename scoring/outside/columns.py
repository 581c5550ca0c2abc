"""Reads the columns `score_NAME` of a table."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from scoring.errors import InputError
from scoring.formats.cells import ABSENT, value_at
from scoring.formats.columns import Column
from scoring.formats.files import InputFile
from scoring.formats.rows import Row, as_text
from scoring.outside.names import UNNAMED, split_system
from scoring.outside.numbers import TRUTHS, parse_scores


class ScoreColumns:
    def __init__(self, file: InputFile, rows: Sequence[Row], columns: Sequence[Column], systems: Sequence[str]) -> None:
        """`systems` are those that have a column of outputs. If there are several, each score must name its own."""
        self._file, self._rows = file, rows
        self._columns: dict[str, dict[str, Column]] = defaultdict(dict)
        self.warnings: list[str] = []
        for column in columns if systems else ():
            name = column.name or (UNNAMED if column.key in rows[0].cells else column.key.rpartition(".")[2])
            if not (found := split_system(name, systems) if len(systems) > 1 else (systems[0], name)):
                cause = f"its name does not say whose scores it holds, as score_{name}_{systems[0]} would."
                if column.is_stated:
                    raise InputError(f"has several systems, and the column {column.key!r}: {cause}", file=file.name)
                self.warnings.append(f"{file.name}: the column {column.key!r} was not read, because {cause}")
            elif self._columns[found[0]].setdefault(found[1] or UNNAMED, column) is not column:
                raise InputError(f"has two columns for the score {name!r}. Rename one.", file=file.name)

    def by_row(self, system: str) -> list[dict[str, float | None]]:
        """The scores that each row has for the system, by their names."""
        values = {name: self._values(column) for name, column in self._columns[system].items()}
        return [{name: own[at] for name, own in values.items()} for at in range(len(self._rows))]

    def _values(self, column: Column) -> list[float | None]:
        """A column of nothing but true and false, or yes and no, is one of 1 and 0."""
        texts = [self._text(value_at(row.cells, column.key), column, row) for row in self._rows]
        if all(text.lower() in TRUTHS for text in texts if text):
            return [TRUTHS.get(text.lower()) for text in texts]
        return parse_scores(texts, [row.line for row in self._rows], repr(column.key), self._file.name)

    def _text(self, value: Any, column: Column, row: Row) -> str:
        spelt = str(value) if isinstance(value, bool | list | dict) else value
        return as_text(None if value is ABSENT else spelt, repr(column.key), self._file, row.line)
