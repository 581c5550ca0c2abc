"""The formats of text generation that are tables with named columns (see docs/reference/formats/tables.md)."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from scoring.data import Dataset, Example, SystemOutputs
from scoring.errors import InputError
from scoring.formats.base import Claim, FileFormat, Role
from scoring.formats.cells import ABSENT, dotted, find_key, parse_list_columns, value_at
from scoring.formats.columns import (
    TEXT_ROLES,
    find_columns,
    has_only_scores,
    rate_grid_header,
    rate_header,
    stated_key,
    values_of,
)
from scoring.formats.files import InputFile
from scoring.formats.inputs import ReadOptions, SetFiles
from scoring.formats.messages import as_source, is_chat, read_messages
from scoring.formats.rows import SUFFIXES, HeaderRating, Table, read_table, rows_with_nan, table_header, table_type
from scoring.formats.stated_columns import SKIP, Stated
from scoring.formats.table_sets import TableReader
from scoring.formats.unclear_columns import listed, nested_header, unclear, where_path_ends
from scoring.registry import register_format

_GRIDS = ("csv", "xlsx")
_PREVIEWED_COLUMNS = 60
_LONGEST_NAME = 40
_NAME_BREAK = re.compile(r"[,;|\t\r\"]")


@dataclass(frozen=True, slots=True)
class Preview:
    """A table's start, for a page on which the user sets the roles."""

    # Names and paths as `ReadOptions.columns` takes them.
    header: list[str]
    # The role of each column, or an empty text for one that is not read.
    roles: list[str]
    rows: list[list[str]]


class TableFormat(FileFormat):
    holds_outputs = True

    def claim(self, file: InputFile, options: ReadOptions) -> Claim:
        return Claim.OTHERWISE if table_type(file, options.encoding) == self.name else Claim.NOT

    def header(self, file: InputFile, options: ReadOptions) -> list[str]:
        return table_header(file, options.encoding, self._rating(options))

    def _rating(self, options: ReadOptions) -> HeaderRating:
        return partial(rate_grid_header if self.name in _GRIDS else rate_header, Stated.parse(options.columns))

    def holds_only_scores(self, file: InputFile, options: ReadOptions) -> bool:
        return has_only_scores(find_columns(Table(self.header(file, options), []), Stated.parse(options.columns)))

    def roles_in(self, file: InputFile, options: ReadOptions) -> set[str]:
        """The roles of the file's columns, told from its header alone."""
        columns = find_columns(Table(self.header(file, options), []), Stated.parse(options.columns))
        return {column.role for column in columns}

    def holds_set(self, file: InputFile, options: ReadOptions) -> bool:
        roles = self.roles_in(file, options)
        # A table without known columns is read as a set, so that the error says which columns it lacks.
        return "reference" in roles or "prediction" not in roles

    def holds_set_without_references(self, file: InputFile, options: ReadOptions) -> bool:
        roles = self.roles_in(file, options)
        return "prediction" in roles and "reference" not in roles and not roles.isdisjoint(("source", "id", "score"))

    def names_its_systems(self, file: InputFile, options: ReadOptions) -> bool:
        """Otherwise its one system is named after the file."""
        columns = find_columns(Table(self.header(file, options), []), Stated.parse(options.columns))
        return any(each.role == "system" or (each.role == "prediction" and each.name) for each in columns)

    def advice_for_gold(self, file: InputFile, options: ReadOptions) -> str:
        header = self.header(file, options)
        if len(find_columns(Table(header, []), Stated.parse(options.columns))) == len(header):
            return ""
        with suppress(InputError):
            header = nested_header(self.read_start(file, options))
        return f"Its columns are {listed(header)}. If one holds the references, name it (--columns reference=NAME)."

    def is_wanted_in_folder(self, file: InputFile, options: ReadOptions) -> bool:
        return {"reference", "prediction"} <= self.roles_in(file, options)

    def read_set(self, files: SetFiles, options: ReadOptions) -> Dataset:
        (file,) = files.gold.values()
        table, stated = self.read(file, options), Stated.parse(options.columns)
        reader = TableReader(
            file,
            table,
            stated,
            "reference",
            has_outputs=files.has_outputs,
            needs_references=not files.may_lack_references,
        )
        return reader.read_set()

    def read_outputs(
        self, name: str, file: InputFile, examples: Sequence[Example], options: ReadOptions
    ) -> SystemOutputs:
        reader = TableReader(file, self.read(file, options), Stated.parse(options.columns), "prediction")
        return reader.read_outputs(name, examples)

    def read(self, file: InputFile, options: ReadOptions) -> Table:
        stated = Stated.parse(options.columns)
        table = read_table(file, options.encoding, self._rating(options), read_as=self.name, sheet=stated.sheet)
        parse_list_columns(table, is_flat=self.name in _GRIDS, mixed=_may_list_references(table, stated))
        if self.name not in _GRIDS:
            self._show_nan_in_scores(table, file, options)
        return table

    def _show_nan_in_scores(self, table: Table, file: InputFile, options: ReadOptions) -> None:
        """NaN is an empty text, but among scores it is a fault. Only a second reading tells it from null."""
        columns = find_columns(Table(table.header, []), Stated.parse(options.columns), "score")
        keys = [each.key for each in columns if each.role == "score" and None in values_of(table, each.key)]
        spelt = rows_with_nan(file, options.encoding, self._rating(options), self.name) if keys else []
        for row, again in zip(table.rows, spelt, strict=False):
            row.cells.update({key: value for key in keys if (value := value_at(again.cells, key)) is not ABSENT})

    def preview(self, file: InputFile, options: ReadOptions, role: Role | None = None, rows: int = 5) -> Preview:
        """Unclear roles are no error here, but a file that cannot be read as a table is."""
        table = self.read_start(file, options, rows)
        wanted = "prediction" if role is Role.OUTPUTS else "reference"
        columns = find_columns(table, Stated.parse(options.columns), wanted)
        roles = {column.key: column.role for column in columns if column.role != SKIP}
        paths = (next((key for key in roles if path.startswith(f"{key}.")), path) for path in nested_header(table))
        header = list(dict.fromkeys(paths))[:_PREVIEWED_COLUMNS]
        header += [key for key in roles if key not in header]
        cells = [[value_at(row.cells, key) for key in header] for row in table.rows[:rows]]
        return Preview(header, [roles.get(key, "") for key in header], [list(map(_shown, row)) for row in cells])

    def read_start(self, file: InputFile, options: ReadOptions, rows: int = 1) -> Table:
        """The rows in the file's head, if they can be read without the rest."""
        with suppress(InputError):
            if self.name in ("csv", "jsonl") and file.unpacked_size > 4 * len(head := file.head(options.encoding)):
                lines = head[: head.rfind("\n") + 1].encode(options.encoding or "utf-8")
                if len((table := self.read(InputFile.from_bytes(f"head{file.suffix}", lines), options)).rows) >= rows:
                    return table
        return self.read(file, options)


@register_format
class Csv(TableFormat):
    name = "csv"
    label = "a CSV or TSV table"
    suffixes = SUFFIXES[name]

    def claim(self, file: InputFile, options: ReadOptions) -> Claim:
        """Under another name, such as Excel's `.txt`, it needs a first line that is nothing but a header."""
        if table_type(file, options.encoding) or file.is_folder:
            return super().claim(file, options)
        first_line = file.head(options.encoding).partition("\n")[0]
        if not self._rating(options)(_NAME_BREAK.split(first_line[:1000])):
            return Claim.NOT
        header = self.header(file, options)
        columns = find_columns(Table(header, []), Stated.parse(options.columns))
        # A sentence may start with "Output" too, but then it goes on.
        named = [each.role for each in columns if each.is_stated or len(each.key.split()) == 1]
        if len(named) < 2 or set(named).isdisjoint((*TEXT_ROLES, "score")) or max(map(len, header)) > _LONGEST_NAME:
            return Claim.NOT
        return Claim.SURELY if {"reference", "prediction"} <= set(named) else Claim.OTHERWISE


@register_format
class Jsonl(TableFormat):
    name = "jsonl"
    label = "a JSON table"
    suffixes = SUFFIXES[name]


@register_format
class Parquet(TableFormat):
    name = "parquet"
    label = "a Parquet table"
    suffixes = SUFFIXES[name]


@register_format
class Workbook(TableFormat):
    name = "xlsx"
    label = "an Excel workbook"
    suffixes = SUFFIXES[name]


def refuse_absent_columns(tables: Iterable[tuple[InputFile, FileFormat]], options: ReadOptions) -> None:
    """Each column that the user has named must be in one of a set's tables. Otherwise its name was mistyped."""
    own = [(file, found) for file, found in tables if isinstance(found, TableFormat)]
    for role, name in Stated.parse(options.columns).pairs if own else ():
        if any(find_key(found.header(file, options), name) for file, found in own):
            continue
        if any(stated_key(found.read_start(file, options), name) for file, found in own):
            continue
        if not any(stated_key(found.read(file, options), name) for file, found in own):
            file, found = own[0]
            start = found.read_start(file, options)
            cause = f"has no column {name!r}.{where_path_ends(start, dotted(name))}"
            raise unclear(cause, start, file.name, [(role, "NAME")])


def _may_list_references(table: Table, stated: Stated) -> list[str]:
    """A list among the references is several of them, unless the outputs show that answers may be lists."""
    columns = find_columns(Table(table.header, []), stated)
    outputs = [column.key for column in columns if column.role == "prediction"]
    if any(str(row.cells.get(key)).startswith("[") for key in outputs for row in table.rows):
        return []
    return [each.key for each in columns if each.role == "reference" and (outputs or each.key.lower().endswith("s"))]


def _shown(value: Any) -> str:
    if is_chat(value):
        return as_source(read_messages(value))[0]
    if isinstance(value, dict):
        value = [f"{key}: {each}" for key, each in value.items()]
    if isinstance(value, list):
        return " | ".join(map(str, value))
    return "" if value is ABSENT or value is None else str(value)
