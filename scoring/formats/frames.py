"""A table in memory, such as a DataFrame, as a file. So it is read by the same rules as any other table."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from scoring.errors import InputError
from scoring.formats.files import InputFile


def as_file(table: Any, name: str) -> InputFile:
    """A row becomes a line, so a message's line number is that of the row, from 1."""
    lines = (json.dumps(row, default=_plain, ensure_ascii=False) + "\n" for row in rows_of(table))
    return InputFile.from_bytes(f"{name}.jsonl", "".join(lines).encode(errors="backslashreplace"))


def rows_of(table: Any) -> list[dict[str, Any]]:
    """The libraries are known by their methods, so that none of them is imported."""
    if hasattr(table, "iloc") and hasattr(table, "columns"):
        return _rows_of_pandas(table)
    # Hugging Face's `Dataset`, which this way decodes no audio or image; Arrow; Polars.
    method = next((name for name in ("to_list", "to_pylist", "to_dicts") if hasattr(table, name)), "")
    rows = getattr(table, method)() if method else table
    if isinstance(table, Mapping):
        if splits := [name for name, each in table.items() if hasattr(each, "column_names")]:
            raise InputError(f"The data has the splits {', '.join(splits)}. Give one, as in data[{splits[0]!r}].")
        columns = {name: list(each) for name, each in table.items() if is_column(each)}
        if len(columns) < len(table) or len(set(map(len, columns.values()))) > 1:
            raise InputError("Each column of the table needs one value for each example.")
        rows = [dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True)]
    rows = list(rows) if isinstance(rows, Iterable) else [rows]
    if not all(isinstance(row, Mapping) for row in rows):
        raise InputError("Give a path, a DataFrame, a Hugging Face dataset, or a list with a dictionary for each row.")
    if not rows:
        raise InputError("The table has no rows.")
    return [{str(key): value for key, value in row.items()} for row in rows]


def is_column(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def _rows_of_pandas(frame: Any) -> list[dict[str, Any]]:
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()
    if frame.columns.has_duplicates:
        raise InputError(f"The table has two columns named {frame.columns[frame.columns.duplicated()][0]!r}.")
    # pandas makes floats of whole numbers once one is missing, and the answer 56 would be read as "56.0".
    frame = frame.convert_dtypes()
    return rows_of(frame.astype(object).where(frame.notna(), None).to_dict("records"))


def _plain(value: Any) -> Any:
    if isinstance(value, bytes):
        return None
    return value.tolist() if hasattr(value, "tolist") else str(value)
