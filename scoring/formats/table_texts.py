"""The texts that the columns of a table hold, by their role."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from scoring.errors import InputError
from scoring.formats.cells import ABSENT, value_at
from scoring.formats.columns import (
    TEXT_ROLES,
    Column,
    answers_are_figures,
    is_about_text,
    is_words,
    values_of,
)
from scoring.formats.files import InputFile
from scoring.formats.names import first_spellings, system_name
from scoring.formats.rows import Row, Table, as_indented_text, as_text
from scoring.formats.table_chats import Conversation
from scoring.formats.unclear_columns import unclear

_MAX_STREAMS = 1000

# The text of each row, or `None` where the row has none, by the name of the stream or system.
_Streams = dict[str, list[str | None]]


class TableTexts:
    def __init__(self, file: InputFile, table: Table, columns: Sequence[Column]) -> None:
        self._file, self._table, self._rows, self._columns = file, table, table.rows, columns

    def first_texts(self, role: str) -> list[str]:
        """These only check the join, so whatever is no text is passed over."""
        values = [values_of(self._table, column.key) for column in self.of_role(role)] or [[""] * len(self._rows)]
        firsts = (value[0] if isinstance(value, list) and value else value for value in values[0])
        return [each.strip() if isinstance(each, str) else "" for each in firsts]

    def turns(self) -> list[dict[str, Any]]:
        """For each row, the facts that place the turns of its first source."""
        values = [values_of(self._table, column.key) for column in self.of_role("source")[:1]]
        firsts = values[0] if values else [None] * len(self._rows)
        return [value.facts if isinstance(value, Conversation) else {} for value in firsts]

    def of_role(self, role: str) -> list[Column]:
        return [column for column in self._columns if column.role == role]

    def streams(self, role: str) -> _Streams:
        """A list or object in a cell spreads over several streams."""
        columns = self.of_role(role)
        lone_system = system_name(self._file) if role == "prediction" and len(columns) == 1 else ""
        streams: _Streams = {}
        for column in columns:
            name = column.name or lone_system or column.key.strip()
            values = self._own_values(column)
            own: _Streams = defaultdict(lambda: [None] * len(self._rows))
            for at, (row, value) in enumerate(zip(self._rows, values, strict=True)):
                for stream, text in (
                    [(name, value)] if isinstance(value, str) and value else _spread(column, value, name)
                ):
                    if stream not in own:
                        self._check_stream(stream, len(own), column, row)
                    own[stream][at] = self._text(text, column, row)
            if any(isinstance(_unwrapped(value), dict) for value in values):
                own = self._texts_of_objects(own, column, values)
            own = own or {name: [None] * len(self._rows)}
            # pandas writes null for an empty text. At the end of a path, it is what a failed request leaves.
            empty: tuple[object, ...] = ("", [], None) if column.key in self._table.header else ("",)
            for at in (at for at, value in enumerate(values) if value in empty):
                for texts in own.values():
                    texts[at] = ""
            if twice := own.keys() & streams.keys():
                raise InputError(f"has two columns for the {role} {min(twice)!r}. Rename one.", file=self._file.name)
            streams |= own
        return streams

    def _own_values(self, column: Column) -> list[Any]:
        """Without the keys of an object that have roles of their own, such as the answer inside an `input`."""
        values, start = values_of(self._table, column.key), f"{column.key}."
        taken = {each.key.removeprefix(start) for each in self._columns if each.key.startswith(start)}
        if not taken:
            return values
        return [
            {key: each for key, each in value.items() if not any(f"{path}.".startswith(f"{key}.") for path in taken)}
            if isinstance(value, dict)
            else value
            for value in values
        ]

    def _texts_of_objects(self, streams: _Streams, column: Column, values: Sequence[Any]) -> _Streams:
        """As among columns, figures beside texts describe them, unless the right answers are figures too."""
        for row, value in zip(self._rows, values, strict=True):
            if isinstance(value, str) and value:
                cause = f"has a text under {column.key!r} here, but objects in other rows. Use one form throughout."
                raise InputError(cause, file=self._file.name, line=row.line)
        if column.role == "prediction" and answers_are_figures(self._table, self._columns):
            return streams
        worded = {name: texts for name, texts in streams.items() if is_words(texts) or not any(texts)}
        return worded if any(map(any, worded.values())) else streams

    def _check_stream(self, name: str, earlier: int, column: Column, row: Row) -> None:
        as_text(name, "a name", self._file, row.line)
        if earlier >= _MAX_STREAMS:
            cause = f"has more than {_MAX_STREAMS:,} texts under {column.key!r}, the limit."
            raise InputError(cause, file=self._file.name, line=row.line)

    def single_column(self, role: str) -> list[str]:
        """The values of the one column with this role, or an empty list if there is no such column."""
        columns = self.of_role(role)
        if len(columns) > 1:
            raise unclear(f"has two columns for the {role}.", self._table, self._file.name, [(role, columns[0].key)])
        values = [self._text(value_at(row.cells, each.key), each, row) for each in columns for row in self._rows]
        if "" in values and role != "document":
            raise InputError(f"has no {role}.", file=self._file.name, line=self._rows[values.index("")].line)
        return values if role == "id" else list(map(first_spellings(values).__getitem__, values))

    def _needs_field_name(self, value: Any, column: Column) -> bool:
        """The tag `true` says nothing, and `2` could be of any of several fields."""
        is_figure = isinstance(value, str) and value.isdecimal()
        return isinstance(value, bool) or (is_figure and column.is_stated and len(self.of_role("tag")) > 1)

    def _text(self, value: Any, column: Column, row: Row) -> str:
        if isinstance(value, list | dict):
            cause = f"has nested values under {column.key!r}."
            raise unclear(cause, self._table, self._file.name, [(column.role, "NAME")])
        if column.role == "tag" and self._needs_field_name(value, column):
            return f"{column.key.rpartition('.')[2]}: {str(value).lower()}"
        if isinstance(value, bool) and column.role == "reference" and column.is_stated:
            return str(value).lower()
        convert = as_indented_text if column.role in TEXT_ROLES else as_text
        return convert(None if value is ABSENT else value, repr(column.key), self._file, row.line)


def _spread(column: Column, value: Any, name: str) -> list[tuple[str, Any]]:
    """The texts of one cell, each with the name of its stream."""
    value = _unwrapped(value)
    if isinstance(value, dict):
        named = [(f"{column.name} {key}".strip(), each) for key, each in value.items() if not _is_figure(key, each)]
        return [pair for own, each in named for pair in _entries_of(column, _unwrapped(each), own)]
    return [] if value is ABSENT or value is None or value == "" else _entries_of(column, value, name)


def _is_figure(key: str, value: Any) -> bool:
    return is_about_text(key) and not (isinstance(value, str) and " " in value.strip())


def _entries_of(column: Column, value: Any, name: str) -> list[tuple[str, Any]]:
    if not isinstance(value, list):
        return [(name, value)]
    if column.role == "prediction":
        # Only the first entry of an n-best list is read, which is the best. Several objects may be a conversation.
        return [(name, _unwrapped(each) if len(value) == 1 else each) for each in value[:1]]
    return [(f"{name} {number}" if number > 1 else name, _unwrapped(each)) for number, each in enumerate(value, 1)]


def _unwrapped(value: Any) -> Any:
    """The text of an object that has facts about it beside it, as SQuAD's answers and a model's messages do."""
    keys = [key for key in ("text", "content", "generated_text") if isinstance(value, dict) and key in value]
    return value[keys[0]] if keys else value
