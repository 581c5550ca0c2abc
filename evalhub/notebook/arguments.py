"""Reads a data argument of a notebook function, which holds streams of lines as files or as lists."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from scoring.errors import InputError
from scoring.formats.files import InputFile
from scoring.media import content_type

FilePath = str | os.PathLike[str]
Lines = Iterable[str | None]
Data = FilePath | Iterable[FilePath | Lines | None] | Mapping[str, FilePath | Lines] | None
Stream = InputFile | list[str]

_PREFIXED = re.compile(r"(?:src|source|ref|reference|pred|prediction|tag)_(.+)", re.IGNORECASE)
_LIKE_A_PATH = re.compile(r"(\S*/\S+|\S+\.[A-Za-z]\w*|.+\.(txt|zip))")


def named_streams(data: Data, argument: str) -> dict[str, Stream]:
    """Return the streams in `data` by name. `argument` is what error messages call it."""
    if data is None or (isinstance(data, str) and not data):
        return {}
    if hasattr(data, "columns") and hasattr(data, "items"):  # A data frame, which would iterate over its headings.
        data = dict(data.items())
    if isinstance(data, Mapping):
        return {str(name): _stream(data[name], f"{argument}[{name!r}]") for name in sorted(data, key=str)}
    items = [data] if isinstance(data, str | os.PathLike) else _listed(data, argument)
    if not isinstance(data, str | os.PathLike) and _are_lines(items):
        return {"0": _stream(items, argument)}
    names = [_name(item) or str(at) for at, item in enumerate(items)]
    # Two folders may each hold a pred_best.txt.
    names = [name if names.count(name) == 1 else str(item) for name, item in zip(names, items, strict=True)]
    if len(set(names)) < len(names):
        raise InputError("names the same file twice.", file=argument)
    return {name: _stream(item, f"{argument}[{at}]") for at, (name, item) in enumerate(zip(names, items, strict=True))}


def open_file(path: FilePath) -> InputFile:
    return InputFile.from_path(Path(path).expanduser())


def _listed(data: Any, argument: str) -> list[Any]:
    if not isinstance(data, Iterable) or isinstance(data, bytes | Mapping):
        raise InputError(f"must be a path or a list of strings, not {type(data).__name__}.", file=argument)
    return list(data)


def _are_lines(items: list[Any]) -> bool:
    """Whether a list holds the lines of one stream, and not paths.

    VizSeq takes every list of strings for paths. Here a list is taken for paths if its strings look like paths, even
    if the files do not exist, so that a mistyped path is reported.
    """
    if not items or any(isinstance(item, Iterable) and not isinstance(item, str) for item in items):
        return False
    texts = [str(item) for item in items]
    if any(map(content_type, texts)):
        return True
    if all(isinstance(item, os.PathLike) for item in items) or all(map(_LIKE_A_PATH.fullmatch, texts)):
        return False
    return not os.path.isfile(texts[0])  # noqa: PTH113 - Path raises on a long sentence.


def _name(item: object) -> str:
    if not isinstance(item, str | os.PathLike):
        return ""
    path = Path(item)
    if path.stem.lower() == "prediction":
        return path.parent.name
    return match[1] if (match := _PREFIXED.fullmatch(path.stem)) else ""


def _stream(item: Any, argument: str) -> Stream:
    if isinstance(item, str | os.PathLike):
        return open_file(item)
    lines = _listed(item, argument)
    for at, line in enumerate(lines):
        if not isinstance(line, str | os.PathLike | None):
            raise InputError(f"item {at} is {line!r:.60}, not a string.", file=argument)
    return [str(line or "").strip() for line in lines]
