"""Makes a set, or one system's outputs, of a table's rows."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from string import ascii_letters

from scoring.data import DEFAULT_KIND, Dataset, Example, SystemOutputs
from scoring.errors import InputError
from scoring.formats.cells import ABSENT, value_at
from scoring.formats.columns import (
    TEXT_ROLES,
    Column,
    find_columns,
    has_only_scores,
    holds_words,
    starts_as_role,
    values_of,
)
from scoring.formats.files import InputFile
from scoring.formats.joining import Entry, have_ids, join
from scoring.formats.names import first_spellings, spelt_as, system_name
from scoring.formats.rows import SUFFIXES, Row, Table
from scoring.formats.stated_columns import SKIP, Stated, columns_option
from scoring.formats.table_chats import with_chats_as_texts
from scoring.formats.table_texts import TableTexts
from scoring.formats.unclear_columns import (
    check_lists,
    check_one_system,
    check_roles,
    check_without_references,
    listed,
    unclear,
    unread_keys,
)
from scoring.outside.columns import ScoreColumns

_TOTAL = re.compile(r"((grand )?total|sum|average|avg|mean|overall)[.:]?", re.IGNORECASE)
_GRIDS = SUFFIXES["csv"] + SUFFIXES["xlsx"]
_PANDAS_INDEX = ("column 1", "Unnamed: 0", "__index_level_0__", "index")


class TableReader:
    def __init__(
        self,
        file: InputFile,
        table: Table,
        stated: Stated,
        wanted: str,
        *,
        has_outputs: bool = False,
        needs_references: bool = True,
    ) -> None:
        """`wanted` is `reference` for a set, `prediction` or `score`. `has_outputs` is about other files."""
        if not table.rows:
            raise InputError("has no rows of examples.", file=file.name)
        self._file, self._table, self._rows = file, table, table.rows
        self._columns = with_chats_as_texts(table, find_columns(table, stated, wanted), file.name, wanted)
        if needs_references or self._texts.of_role("reference"):
            check_roles(table, self._columns, wanted, file, has_outputs=has_outputs)
        else:
            check_without_references(table, self._columns, file.name)
        check_lists(table, self._columns, file.name)
        self._is_only_scores = has_only_scores(self._columns) or (
            wanted == "score" and not self._texts.of_role("prediction")
        )
        self._notes: list[str] = []

    @property
    def _texts(self) -> TableTexts:
        """Of the rows as they are now, since some may be dropped or filled in."""
        return TableTexts(self._file, self._table, self._columns)

    @property
    def has_texts(self) -> bool:
        return not self._is_only_scores

    def read_set(self) -> Dataset:
        """Read a set.

        If a column names systems, the rows of one example are those with the same id. Without ids, they are those with
        the same place among each system's rows.
        """
        warnings = list(self._drop_rows_of_metadata())
        self._refuse_footer()
        check_one_system(self._table, self._columns, self._file.name)
        sources, references, tags = map(self._texts.streams, ("source", "reference", "tag"))
        systems, ids, documents = map(self._texts.single_column, ("system", "id", "document"))
        keys = ids or self._places(systems)
        spellings = first_spellings(tag or "" for texts in tags.values() for tag in texts)
        examples: dict[str, Example] = {}
        turns = self._texts.turns()
        for at, (key, row) in enumerate(zip(keys, self._rows, strict=True)):
            example = Example(
                tuple(texts[at] or "" for texts in sources.values()),
                tuple(texts[at] or "" for texts in references.values()),
                tuple(dict.fromkeys(tag for texts in tags.values() if (tag := spellings[texts[at] or ""]))),
                document=documents[at] if documents else "",
                facts=turns[at] | ({"id": key} if ids else {}),
            )
            if key in examples and not systems:
                option = columns_option([(SKIP, self._texts.of_role("id")[0].key)])
                cause = f"repeats the id {key}. If each row is an example of its own, leave the ids out ({option})."
                raise InputError(cause, file=self._file.name, line=row.line)
            if examples.setdefault(key, example) != example:
                cause = "differs in source, reference, tags or document from another system's row for this example."
                advice = "" if ids else " Add a column `id`."
                raise InputError(cause + advice, file=self._file.name, line=row.line)
        gold = list(examples.values())
        if self._is_only_scores and not ids:
            self._refuse_uneven(systems)
        if self._texts.of_role("reference") and not any(any(example.references) for example in gold):
            raise unclear("has only empty references.", self._table, self._file.name, [("reference", "NAME")])
        outputs = [join(name, entries, gold, self._file) for name, entries in self._entries(keys).items()]
        if self._is_only_scores and not any(system.scores for system in outputs):
            raise InputError("holds no scores.", file=self._file.name)
        warnings += self._warnings(gold)
        return Dataset(self._file.stem, DEFAULT_KIND, gold, outputs, (*sources,), (*references,), warnings=warnings)

    def read_outputs(self, name: str, examples: Sequence[Example]) -> SystemOutputs:
        """Match rows to examples by id if both the table and the set have ids, and otherwise by their order."""
        self._fill_gaps(len(examples))
        systems = self._texts.single_column("system")
        ids = self._ids_in(examples)
        keys = ids or self._line_numbers(examples, systems) or self._places(systems)
        by_system = self._entries(keys, with_gold=True)
        if not by_system:
            raise unclear("has no outputs.", self._table, self._file.name, [("prediction", "NAME")])
        own = spelt_as(name, by_system) if len(by_system) > 1 else next(iter(by_system))
        if own not in by_system:
            cause = f"holds several systems ({', '.join(by_system)}). Name one, or import the table as a set."
            raise InputError(cause, file=self._file.name)
        if not ids and (count := systems.count(own) or len(keys)) != len(examples):
            raise InputError(f"has {count} rows, but the set has {len(examples)} examples.", file=self._file.name)
        system = join(name, by_system[own], examples, self._file, by_position=not ids)
        system.warnings += self._notes
        return system

    def read_scores(self, examples: Sequence[Example]) -> tuple[dict[str, list[Entry]], bool]:
        """The rows of each system, under an empty name if the table has none for it, and whether they have ids."""
        self._notes += self._drop_rows_of_metadata()
        self._refuse_footer()
        self._fill_gaps(len(examples))
        systems, ids = self._texts.single_column("system"), self._ids_in(examples)
        keys = ids or self._numbered_places(len(examples))
        if not keys:
            self._refuse_ids_in_several_orders(systems)
        by_system = self._entries(keys or self._places(systems), with_gold=True)
        if self._notes and not any(entry.scores for entries in by_system.values() for entry in entries):
            raise InputError(self._notes[-1])
        is_unnamed = not systems and list(by_system) == [system_name(self._file)]
        return {"" if is_unnamed else name: entries for name, entries in by_system.items()}, bool(ids)

    def _numbered_places(self, count: int) -> list[str]:
        """For a set without ids: the places that the table's ids give, if they number its examples from 0 or 1."""
        ids = self._texts.single_column("id")
        for first in (0, 1):
            places = {str(first + at): str(at) for at in range(count)}
            if set(ids) == places.keys():
                return [places[id_] for id_ in ids]
        return []

    def _refuse_ids_in_several_orders(self, systems: Sequence[str]) -> None:
        """Rows that are joined by their order cannot all be in the set's, if one id stands at two places."""
        ids, first_places = self._texts.single_column("id"), dict[str, tuple[str, str]]()
        if len(set(zip(systems, ids, strict=False))) < len(self._rows):
            return
        for id_, system, at, row in zip(ids, systems, self._places(systems), self._rows, strict=True):
            other, place = first_places.setdefault(id_, (system, at))
            if place != at:
                cause = f"has the id {id_} at another place for {system} than for {other}, and the set has no such ids."
                raise InputError(f"{cause} Put the rows in the set's order.", file=self._file.name, line=row.line)

    def _refuse_uneven(self, systems: Sequence[str]) -> None:
        """Without ids or texts, nothing would show which of a system's rows is missing."""
        counts = Counter(systems)
        for (usual, most), (odd, count) in product(counts.most_common(1), counts.items()):
            if count != most:
                cause = f"has {count:,} rows for {odd}, but {most:,} for {usual}. Add a column `id`, or the rows."
                raise InputError(cause, file=self._file.name, line=self._rows[systems.index(odd)].line)

    def _drop_rows_of_metadata(self) -> Iterator[str]:
        """Scripts add an object with their settings or their scores to a JSONL."""
        keys = [column.key for column in self._columns if column.role in (*TEXT_ROLES, "id", "system")]
        kept = [row for row in self._rows if any(value_at(row.cells, key) is not ABSENT for key in keys)]
        if kept and (dropped := len(self._rows) - len(kept)):
            self._rows, self._table = kept, Table.of(kept)
            yield f"{self._file.name}: skipped objects that have none of its columns: {dropped:,}."

    def _fill_gaps(self, count: int) -> None:
        """In a table of one column, an empty text is an empty row. That shows where it makes up the `count`."""
        key, first, last = self._table.header[0], self._rows[0].line, self._rows[-1].line
        if (
            len(self._table.header) == 1
            and self._file.suffix in _GRIDS
            and first
            and last
            and len(self._rows) < count == last - first + 1
        ):
            by_line = {row.line: row for row in self._rows}
            # A text of several lines leaves a gap too, except in a workbook.
            if self._file.suffix in SUFFIXES["xlsx"] or not any("\n" in str(row.cells.get(key)) for row in self._rows):
                self._rows = [by_line.get(line) or Row({key: ""}, line) for line in range(first, last + 1)]
                self._table = Table([key], self._rows)

    def _refuse_footer(self) -> None:
        """A total or a note has one text at most. So has an utterance without words, but that has only its id."""
        last = self._rows[-1]
        columns = [column for column in self._columns if column.role in TEXT_ROLES]
        roles = [column.role for column in columns if value_at(last.cells, column.key) not in (ABSENT, None, "")]
        cells = [cell.strip() for cell in last.cells.values() if isinstance(cell, str) and cell.strip()]
        is_note = len(cells) == 1 < len(last.cells) - 1 and " " in cells[0] and "reference" not in roles
        is_figures = bool(cells) and not roles and last.cells.get(self._table.header[0]) == ""
        if is_note or is_figures or (len(roles) < min(2, len(columns)) and any(map(_TOTAL.fullmatch, cells[:2]))):
            cause = "ends with a row that seems to be a total or a note. Delete it, or complete it as an example."
            raise InputError(cause, file=self._file.name, line=last.line)

    def _ids_in(self, examples: Sequence[Example]) -> list[str]:
        """A column such as `sample_id` counts only if most of its values are ids of the set."""
        ids = self._texts.single_column("id") if have_ids(examples) else []
        if ids and self._texts.of_role("id")[0].is_second_choice:
            known = {str(example.facts["id"]) for example in examples}
            return ids if 2 * len(known.intersection(ids)) > min(len(known), len(set(ids))) else []
        return ids

    def _line_numbers(self, examples: Sequence[Example], systems: Sequence[str]) -> list[str]:
        """Ids that number the examples out of order may be their places, or the set may have that same order."""
        index = [Column(key, "id") for key in unread_keys(self._table, self._columns) if key in _PANDAS_INDEX]
        columns, count = self._texts.of_role("id") or index, len(examples)
        if len(columns) != 1 or systems or len(self._rows) != count:
            return []
        ids = [str(value) for value in values_of(self._table, columns[0].key)]
        if columns[0].key == "custom_id":
            # A batch's lines are in no order, and its ids are like `request-7`.
            ids = [id_.lstrip(ascii_letters + "-_") for id_ in ids]
        for first in (0, 1):
            places = {str(first + at): str(at) for at in range(count)}
            if set(ids) == places.keys() and ids != list(places):
                if columns[0].is_stated:
                    return [places[id_] for id_ in ids]
                sources = zip(self._texts.first_texts("source"), examples, strict=True)
                if not self._texts.of_role("reference") and not all(text in each.sources for text, each in sources):
                    by_id, in_order = (columns_option([(role, columns[0].key)]) for role in ("id", SKIP))
                    cause = (
                        f"numbers its rows out of order, and the set has no such ids. Say whether to sort the rows by "
                        f"these numbers ({by_id}) or to keep their order ({in_order})."
                    )
                    raise InputError(cause, file=self._file.name)
        return []

    def _places(self, systems: Sequence[str]) -> list[str]:
        """The place of each row among those of its system."""
        seen: Counter[str] = Counter()
        places = []
        for system in systems or [""] * len(self._rows):
            places.append(str(seen[system]))
            seen[system] += 1
        return places

    def _entries(self, keys: Sequence[str], *, with_gold: bool = False) -> dict[str, list[Entry]]:
        outputs, systems = self._texts.streams("prediction"), self._texts.single_column("system")
        if self._is_only_scores:
            outputs = {system_name(self._file): [""] * len(self._rows)}
        if systems and len(outputs) != 1:
            cause = "names a system in each row, so it needs one column of outputs."
            raise unclear(
                cause,
                self._table,
                self._file.name,
                [("prediction", "NAME")],
                or_skip=self._texts.of_role("system")[0].key,
            )
        references, sources = (
            self._texts.first_texts(role) if with_gold else [""] * len(keys) for role in ("reference", "source")
        )
        scores = ScoreColumns(self._file, self._rows, self._texts.of_role("score"), list(outputs))
        self._notes += scores.warnings
        entries = defaultdict(list)
        for name, texts in outputs.items():
            for at, (row, text, own) in enumerate(zip(self._rows, texts, scores.by_row(name), strict=True)):
                if text is not None:
                    entry = Entry(keys[at], text, row.line, references[at], sources[at], own)
                    entries[systems[at] if systems else name].append(entry)
                elif any(value is not None for value in own.values()):
                    raise InputError("has a score, but no output for it.", file=self._file.name, line=row.line)
        return entries

    def _warnings(self, examples: Sequence[Example]) -> Iterator[str]:
        unread = unread_keys(self._table, self._columns)
        if notable := [key for key in unread if starts_as_role(key) or holds_words(self._table, key)]:
            yield f"{self._file.name}: columns that were not read: {listed(notable)}. Give them roles (--columns)."
        yield from self._notes
        bare = [number for number, example in enumerate(examples, 1) if not any(example.references)]
        if bare and self._texts.of_role("reference"):
            yield f"{self._file.name}: no reference for {len(bare)} of its examples, first for example {bare[0]}."
