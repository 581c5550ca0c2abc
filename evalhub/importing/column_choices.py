"""The tables of an upload with their first rows, and for each column the roles that its sender can give it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from evalhub.importing.previews import shortened
from scoring import registry
from scoring.errors import InputError
from scoring.formats.base import Role
from scoring.formats.claims import choose_format
from scoring.formats.files import InputFile
from scoring.formats.inputs import ReadOptions
from scoring.formats.stated_columns import SKIP, WORDS, Stated, spell_columns
from scoring.formats.tables import TableFormat

_TABLES_SHOWN = 3
_ROWS = 3
_LABELS = {role: role.capitalize() for role in WORDS} | {"prediction": "Output", "system": "System's name"}
_FORMAT_ROLES = {"file": None, "gold": Role.GOLD, "pred": Role.OUTPUTS}
# The first rows of other tables can be had only by parsing the whole file.
_READ_BY_LINE = (".csv", ".tsv", ".jsonl", ".ndjson")
_QUICKLY_PARSED_BYTES = 2**20


@dataclass(frozen=True)
class ColumnChoices:
    key: str
    role: str
    is_skipped: bool

    @property
    def choices(self) -> list[tuple[str, str, bool]]:
        """For each role, its part of the option `columns`, its label, and whether the column has it."""
        unread = spell_columns([(SKIP, self.key)]) if self.role or self.is_skipped else ""
        roles = [(spell_columns([(role, self.key)]), label, role == self.role) for role, label in _LABELS.items()]
        return [(unread, "Not read", not self.role), *roles]


@dataclass(frozen=True)
class TableChoices:
    name: str
    # Both are empty for a large file, until its sender asks for them.
    columns: Sequence[ColumnChoices] = ()
    rows: Sequence[Sequence[str]] = ()

    @property
    def has_roles(self) -> bool:
        return any(column.role for column in self.columns)


def table_labels() -> set[str]:
    return {str(each) for each in registry.formats() if isinstance(each, TableFormat)}


def tables_in(
    files: Iterable[tuple[InputFile, str]], options: ReadOptions, *, parses_large: bool
) -> list[TableChoices]:
    """The first few tables among `files`, which come with their roles."""

    def tables() -> Iterator[TableChoices]:
        for file, role in ((file, _FORMAT_ROLES[own]) for file, own in files if own in _FORMAT_ROLES):
            with suppress(InputError):
                if isinstance(found := choose_format(file, role, options), TableFormat):
                    if not (parses_large or file.suffix in _READ_BY_LINE or file.size <= _QUICKLY_PARSED_BYTES):
                        yield TableChoices(file.name)
                    elif (table := _choices(found, file, role, options)).rows:
                        yield table

    return list(islice(tables(), _TABLES_SHOWN))


def stated_elsewhere(keys: Iterable[str], columns: str) -> str:
    """What the option `columns` says beyond these columns, such as a workbook's sheet."""
    shown = {key.strip().casefold() for key in keys}
    stated = Stated.parse(columns)
    return str(replace(stated, pairs=tuple(pair for pair in stated.pairs if pair[1].casefold() not in shown)))


def _choices(found: TableFormat, file: InputFile, role: Role | None, options: ReadOptions) -> TableChoices:
    preview, stated = found.preview(file, options, role, _ROWS), Stated.parse(options.columns)
    named = zip(preview.header, preview.roles, strict=True)
    columns = [ColumnChoices(key, own, (SKIP, key.strip()) in stated.pairs) for key, own in named]
    return TableChoices(file.name, columns, [list(map(shortened, row)) for row in preview.rows])
