"""Gets at what a table's cell holds inside: a list that pandas wrote as text, or a value deep in JSON."""

import ast
import json
import re
import warnings
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from typing import Any

from scoring.formats.messages import is_chat
from scoring.formats.rows import Table

# The value of a key that a JSON object does not have. `None` is JSON's null, which pandas writes for an empty text.
ABSENT: Any = object()
# The part of a path that stands for every entry of a list.
EACH = "*"

_STRING = r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+\""""
# numpy names its type and leaves out the commas, and Hugging Face's pipelines wrap each text in an object.
_ENTRIES = rf"\s*+(?:(?:{_STRING}|np\.str_\((?:{_STRING})\)|\{{'\w+_text': (?:{_STRING})\}}|None|null|nan)[\s,]*+)*+"
_LIST = rf"\[{_ENTRIES}\]|\[\[{_ENTRIES}\]\]|\{{{_ENTRIES}\}}|\((?:{_STRING}),{_ENTRIES}\)"
# The answers of SQuAD and its like are an object, with the list under 'text'.
_LIST_CELL = re.compile(rf"\s*({_LIST})\s*|\{{(?:'answer_start': [^']*)?'text': (?:array\()?({_LIST})[^{{}}]*\}}")
_STRING_OR_KEY = re.compile(rf"({_STRING})(:?)")
_OPENS_SENTENCES = re.compile(r"\['(?:[^' ]++ ){2}")
_INDEX = re.compile(r"\[(-?[0-9]+|\*|)\]")
_MAX_PATH_PARTS = 8
# The paths into a long list, such as one of log-probabilities, would crowd out all others.
_LISTED_ENTRIES = 3


def parse_list_columns(table: Table, *, is_flat: bool, mixed: Collection[str] = ()) -> None:
    """Turn into lists the cells that spell one, in each column where they cannot be texts that only look like lists.

    They cannot if they hold sentences as Python writes them, or fill a column of a file that `is_flat`, like a CSV.
    The columns named in `mixed` are known to have lists among their texts.
    """
    for key in table.header:
        filled = [row.cells for row in table.rows if row.cells.get(key)]
        spelt = [cells for cells in filled if isinstance(cell := cells[key], str) and _LIST_CELL.fullmatch(cell)]
        of_sentences = sum(bool(_OPENS_SENTENCES.match(cells[key])) for cells in spelt)
        if 2 * of_sentences > len(spelt) or (is_flat and (key in mixed or len(spelt) == len(filled))):
            with suppress(ValueError, SyntaxError):
                lists = [_parse_list(cells[key]) for cells in spelt]
                if any(lists):
                    for cells, texts in zip(spelt, lists, strict=True):
                        cells[key] = texts


def _parse_list(cell: str) -> list[str]:
    entries = _LIST_CELL.sub(r"\1\2", cell)
    return [_parse_string(each) for each, is_key in _STRING_OR_KEY.findall(entries) if not is_key]


def _parse_string(literal: str) -> str:
    if "\\" not in literal:
        return literal[1:-1]
    # JSON and Python differ in how they spell a slash or an emoji.
    with suppress(ValueError):
        return str(json.loads(literal))
    with warnings.catch_warnings(action="ignore"):
        return str(ast.literal_eval(literal))


def find_key(keys: Iterable[str], name: str) -> str | None:
    """The key that a user means, who may have typed it in another case."""
    alike = [key for key in keys if key.strip().casefold() == name.casefold()]
    return name if name in alike else next(iter(alike), None)


def value_at(value: Any, path: str) -> Any:
    """The value under a key, or at a path such as `response.choices.0.text`.

    In a list, `-1` is the last entry, and `*` gives a list of what each entry has.
    """
    if isinstance(value, list):
        index, dot, rest = path.partition(".")
        if index == EACH:
            found = [own for each in value if (own := value_at(each, rest) if dot else each) is not ABSENT]
            return [each for own in found for each in (own if isinstance(own, list) else [own])] if found else ABSENT
        with suppress(ValueError, IndexError):
            return value_at(value[int(index)], rest) if dot else value[int(index)]
    elif isinstance(value, dict):
        if path in value:
            return value[path]
        # A key may hold dots itself, and may start like another key, as `gpt-4.1` does beside `gpt-4`.
        dot_at = path.find(".")
        while dot_at >= 0:
            if path[:dot_at] in value and (found := value_at(value[path[:dot_at]], path[dot_at + 1 :])) is not ABSENT:
                return found
            dot_at = path.find(".", dot_at + 1)
    return ABSENT


def dotted(path: str) -> str:
    """`choices[0].text`, as Python and jq spell it, is `choices.0.text`."""
    return _INDEX.sub(lambda match: f".{match[1] or EACH}", path).removeprefix(".")


def paths_in(value: Any, path: str) -> Iterator[str]:
    """The path of each text, list of texts or conversation within `value`, which stands at `path`."""
    parts: dict[Any, Any] = {}
    if isinstance(value, dict):
        parts = value
    elif isinstance(value, list) and any(isinstance(each, dict | list) for each in value) and not is_chat(value):
        parts = dict(enumerate(value[:_LISTED_ENTRIES]))
        if len(value) > 1 and isinstance(value[0], dict):
            parts = {0: value[0], EACH: value[0]}
    if not parts or path.count(".") >= _MAX_PATH_PARTS:
        yield path
        return
    for key, each in parts.items():
        yield from paths_in(each, f"{path}.{key}")
