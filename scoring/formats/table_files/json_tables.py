"""Reads JSONL, and JSON in each of the shapes in which scripts and pandas write a table."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any

from scoring.errors import InputError
from scoring.formats.files import InputFile
from scoring.formats.json_limits import read_json_text
from scoring.formats.json_text import AS_SPELT, parse_json_values
from scoring.formats.table_files.table import HeaderRating, Row, Table, Unreadable

_OPENS_OBJECT = re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:')
# A list of texts, either indented or as the file's only line.
_OPENS_TEXTS = re.compile(r'\s*\[([ \t\r]*+\n\s*+"|".*"\]\s*\Z)')
_REMEMBERED_ITEMS = 1000

# A JSON value, after the number of the line that it starts on.
Value = tuple[int, Any]


def starts_as_json(head: str) -> bool:
    return bool(_OPENS_OBJECT.match(head) or _OPENS_TEXTS.match(head))


def header(file: InputFile, encoding: str, rate: HeaderRating) -> list[str]:
    return _table(file.remember(("json", encoding), lambda: _first_values(file, encoding)), rate, file).header


def read(file: InputFile, encoding: str, rate: HeaderRating, *, spells_nan: bool = False) -> Table:
    hooks = {"parse_constant": str} if spells_nan else {}
    return _table(list(_values(_text(file, encoding), file, **hooks)), rate, file)


def _text(file: InputFile, encoding: str) -> str:
    file.check_lines(encoding)
    return read_json_text(file, encoding)


def _values(text: str, file: InputFile, **hooks: Any) -> Iterator[Value]:
    return parse_json_values(text, file.name, object_pairs_hook=_object, **(AS_SPELT | hooks))


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        twice = Unreadable("is given twice in one object.")
        found |= {key: twice for key, value in pairs if value != found[key]}
    return found


def _first_values(file: InputFile, encoding: str) -> list[Value]:
    """Enough to tell the header. The whole file is parsed only if its head holds no whole row."""
    head = file.head(encoding).lstrip()
    with suppress(InputError):
        if head.startswith("["):
            return [(1, [value]) for _, value in islice(_values(head[1:], file), 1)]
        return _start_of(_values(head, file), 2)
    with suppress(InputError):
        return _start_of(_values(_text(file, encoding), file), 2)
    # A fault in the second line is the reader's to report.
    with suppress(InputError):
        return _start_of(_values(head, file), 1)
    return []


def _start_of(values: Iterator[Value], count: int) -> list[Value]:
    return [(line, _shortened(value)) for line, value in islice(values, count)]


def _shortened(value: Any, depth: int = 3) -> Any:
    """No shape of table has the names of its columns more than three levels down."""
    if isinstance(value, list):
        return [_shortened(each, depth - 1) for each in value[: _REMEMBERED_ITEMS if depth else 0]]
    if isinstance(value, dict):
        items = islice(value.items(), _REMEMBERED_ITEMS if depth else 0)
        return {key: _shortened(each, depth - 1) for key, each in items}
    return value


def _table(values: list[Value], rate: HeaderRating, file: InputFile) -> Table:
    found: Iterable[tuple[int | None, Any]] = values
    if len(values) == 1:
        line, whole = values[0]
        items = _items(whole, partial(_rate_keys, rate), file) if isinstance(whole, dict) else whole
        if isinstance(items, list) and all(isinstance(item, str | None) for item in items):
            items = [item or "" for item in items]
        found = [(None, item) for item in items] if isinstance(items, list) else [(line, whole)]
    rows = []
    for place, item in found:
        if isinstance(item, str | list):
            # A list may be an example's references or a row's cells, so its name suggests no role.
            rows.append(Row({"text" if isinstance(item, str) else "list": item}, place))
        elif not isinstance(item, dict):
            raise InputError("needs a JSON object for each example.", file=file.name, line=place)
        elif item:
            rows.append(Row(item, place))
    return Table.of(rows)


def _rate_keys(rate: HeaderRating, keys: Sequence[str]) -> int:
    """Keys may be ids, such as `audio_1` and `audio_2`, so those that differ only in their digits count once."""
    return rate(list({re.sub("[0-9]+", "", key): key for key in keys[:_REMEMBERED_ITEMS]}.values()))


def _items(whole: dict[str, Any], rate: HeaderRating, file: InputFile) -> list[Any] | None:
    """The rows of a file that is one object, or `None` if that object is itself the only row."""
    if isinstance(whole.get("columns"), list) and isinstance(whole.get("data"), list):
        return _split(whole, file)
    if _has_texts_by_id(whole) and not rate(list(whole)):
        # Keys that count from 0 may be ids or only places, so they get a name that is an id only where it fits the set.
        name = "idx" if _counts_rows(whole) else "id"
        return [{name: key, "text": text} for key, text in whole.items()]
    lists = {key: column for key, value in whole.items() if (column := _as_list(value))}
    objects = {key: value for key, value in whole.items() if isinstance(value, dict) and value}
    # Texts under known names make it a row. Beside two known lists they are metadata, as in "source": "en".
    texts = [key for key, value in whole.items() if isinstance(value, str)]
    # So do objects in the only line of a JSONL, into which the user's paths lead.
    nested = [key for key in objects if key not in lists] if file.suffix == ".jsonl" else []
    as_row = min(1, rate([*texts, *nested]))
    if (inner := _wrapped(whole, rate)) is not None:
        return _parallel(inner, rate, file) if isinstance(inner, dict) else inner
    by_key = _keyed(objects, rate) if len(objects) == len(whole) or rate(list(objects)) > 1 else None
    if by_key and (not lists or rate(list(by_key[0])) > rate(list(lists))):
        return by_key
    return _parallel(lists, rate, file) if lists and (not as_row or rate(list(lists)) > as_row) else None


def _has_texts_by_id(whole: dict[str, Any]) -> bool:
    """An example has fewer references than there are examples, which tells their lists from parallel lists."""
    return all(
        re.search("[0-9]", key)
        and (isinstance(value, str) or (isinstance(value, list) and len(value) < len(whole) and _are_texts(value)))
        for key, value in whole.items()
    )


def _are_texts(values: list[Any]) -> bool:
    return all(isinstance(value, str) for value in values)


def _counts_rows(keys: Collection[Any]) -> bool:
    """Whether they are 0, 1, 2 and so on, like pandas' own index."""
    return list(keys) == list(map(str, range(len(keys))))


def _wrapped(whole: dict[str, Any], rate: HeaderRating) -> list[Any] | dict[str, list[Any]] | None:
    """The rows or columns that stand under one key, such as "data", beside metadata."""
    found: list[tuple[int, Any]] = []
    for value in whole.values():
        if isinstance(value, list) and value and isinstance(value[0], dict):
            found.append((rate(list(value[0])), value))
        elif isinstance(value, dict):
            lists = {key: each for key, each in value.items() if isinstance(each, list) and each}
            found += [(rating, lists)] if (rating := rate(list(lists))) > 1 else []
    best = max((rating for rating, _ in found), default=0)
    candidates = [value for rating, value in found if rating == best]
    if len(candidates) != 1:
        return None
    beside = {key: value for key, value in whole.items() if value is not candidates[0]}
    known_beside = rate(list(beside))
    is_alone = not known_beside and not any(isinstance(value, list) and value for value in beside.values())
    return candidates[0] if best > known_beside or best == known_beside > 1 or is_alone else None


def _as_list(value: Any) -> list[Any]:
    """A column. Outputs by system are an object of lists, which gives an object for each row."""
    if isinstance(value, dict) and all(isinstance(each, list) for each in value.values()):
        with suppress(ValueError):
            return [dict(zip(value, cells, strict=True)) for cells in zip(*value.values(), strict=True)]
    return value if isinstance(value, list) else []


def _split(whole: dict[str, Any], file: InputFile) -> list[Any]:
    """pandas' orient `split`, and the tables of Weights & Biases."""
    columns, data, index = whole["columns"], whole["data"], whole.get("index")
    if any(isinstance(cells, list) and len(cells) != len(columns) for cells in data):
        raise InputError(
            f'has a row under "data" that lacks a cell for each of {len(columns)} columns.', file=file.name
        )
    names = list(map(str, columns))
    rows = [_object(list(zip(names, cells, strict=True))) if isinstance(cells, list) else cells for cells in data]
    if isinstance(index, list) and len(index) == len(rows) and not _counts_rows(index):
        return [{"index": at, **row} if isinstance(row, dict) else row for at, row in zip(index, rows, strict=True)]
    return rows


def _parallel(lists: Mapping[str, list[Any]], rate: HeaderRating, file: InputFile) -> list[dict[str, Any]]:
    """A list of another length is metadata, unless it has the name of a column."""
    longest = max((len(column) for key, column in lists.items() if rate([key])), default=0)
    lists = {key: _by_example(column, longest) for key, column in lists.items()}
    known = {key: len(column) for key, column in lists.items() if rate([key])}
    if len(set(known.values())) > 1:
        lengths = ", ".join(f"{length:,} under {key!r}" for key, length in known.items())
        raise InputError(f"needs one entry per example in each list, but has {lengths}.", file=file.name)
    length = max(known.values() or map(len, lists.values()))
    columns = {key: column for key, column in lists.items() if len(column) == length}
    return [dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True)]


def _by_example(column: list[Any], count: int) -> list[Any]:
    """sacreBLEU takes a list for each reference, with a text for each of `count` examples."""
    is_by_stream = len(column) < count and all(isinstance(each, list) and len(each) == count for each in column)
    return list(map(list, zip(*column, strict=True))) if is_by_stream else column


def _keyed(objects: Mapping[str, dict[str, Any]], rate: HeaderRating) -> list[dict[str, Any]] | None:
    """An object of objects has the columns outside (pandas' orient `columns`) or inside (`index`)."""
    inner = list(dict.fromkeys(key for each in objects.values() for key in each))
    if not objects or (len(objects) > 1 and len(inner) == sum(map(len, objects.values()))):
        return None
    rows = objects
    if (rate(list(objects)), all(map(str.isdigit, inner))) > (rate(inner), all(map(str.isdigit, objects))):
        rows = {key: {name: column[key] for name, column in objects.items() if key in column} for key in inner}
    return _with_ids(rows)


def _with_ids(rows: Mapping[str, dict[str, Any]]) -> list[dict[str, Any]]:
    """Keys that do more than count the rows are ids."""
    if _counts_rows(rows):
        return list(rows.values())
    return [cells if "id" in map(str.lower, cells) else {"id": key, **cells} for key, cells in rows.items()]
