"""JSON with subject, predicate and object, as language models and scripts write it. It has no spans."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from scoring.errors import InputError
from scoring.formats.base import Claim
from scoring.formats.columns import find_columns, is_words
from scoring.formats.files import InputFile
from scoring.formats.inputs import ReadOptions
from scoring.formats.json_limits import read_json_text
from scoring.formats.json_text import AS_SPELT, check_storable, parse_json_values
from scoring.formats.rows import Table
from scoring.formats.stated_columns import Stated
from scoring.oie.formats.base import KIND, TupleFormat
from scoring.oie.formats.records import Record, Unreadable
from scoring.oie.formats.triple_json import (
    LISTS,
    PREDICATE,
    SUBJECT,
    Item,
    as_item,
    as_list,
    first_text,
    holds_tuples,
    is_tuple,
    relation_in,
)
from scoring.registry import register_format

# Each by its names, the likeliest first.
_SENTENCE = ("sentence", "sentence_text", "sent", "text", "input", "source")
_SENTENCE_ID = ("sentence_id", "sent_id", "id")
_NAMES_SUBJECT, _NAMES_PREDICATE = (
    re.compile(rf'"({"|".join(each)})\\?"\s*:') for each in (SUBJECT, (*PREDICATE, "tail"))
)
# EvalHub's own format has objects under `relations`.
_NAMES_LIST = re.compile(rf'"({"|".join(LISTS)})(?<!relations)"\s*:|"relations"\s*:\s*\[\s*\[')
_TELLING_CHARACTERS = 100_000
_TELLING_ITEMS = 200
_NO_TUPLE = "has no tuple with a 'subject', a 'predicate' and an 'object'."


@register_format
class Triples(TupleFormat):
    name = "triples"
    label = "JSON of triples"
    holds_outputs = True

    def claim_content(self, file: InputFile, options: ReadOptions) -> Claim:
        if options.columns:
            return Claim.NOT
        item = first_with_triples(file, options.encoding)
        if options.kind == KIND:
            # The reader names the fault of a damaged file, and finds tuples that come late.
            return Claim.SURELY if item else Claim.OTHERWISE if names_triples(file, options.encoding) else Claim.NOT
        if not item or _is_row_of_texts(item):
            return Claim.NOT
        return Claim.SURELY if "sentence" in item else Claim.POSSIBLY if first_text(item, _SENTENCE) else Claim.NOT

    def records(self, file: InputFile, options: ReadOptions) -> list[Record | Unreadable]:
        items = list(_items(read_json_text(file, options.encoding), file))
        key = _key_of_tuples([item for _, item in items], file)
        records: list[Record | Unreadable] = []
        for line, item in items:
            try:
                records += _records(Record(file.name, line, ""), item, key)
            except ValueError as error:
                raise InputError(str(error), file=file.name, line=line) from error
        _refuse_other_shape(records, file)
        return records


def names_triples(file: InputFile, encoding: str) -> bool:
    """Whether it is JSON with the keys of triples at its start. A harness's log may have a `subject` too."""

    def find() -> bool:
        start = "" if file.suffix == ".zip" else file.head(encoding)[:_TELLING_CHARACTERS].lstrip().lower()
        if not start.startswith(("{", "[")):
            return False
        return bool(_NAMES_LIST.search(start) or (_NAMES_SUBJECT.search(start) and _NAMES_PREDICATE.search(start)))

    return file.remember(("names triples", encoding), find)


def first_with_triples(file: InputFile, encoding: str) -> Item | None:
    """The first sentence or row that has any. The whole file is parsed only if its head holds no whole value."""

    def first_items(text: str) -> list[Item]:
        items: list[Item] = []
        with suppress(InputError):
            # The items before a fault stay in the list.
            items.extend(item for _, item in islice(_items(text, file), _TELLING_ITEMS))
        return items

    def find() -> Item | None:
        with suppress(InputError):
            items = first_items(file.head(encoding)) or first_items(read_json_text(file, encoding))
            return next((item for item in items if is_tuple(item) or _keys_with_tuples(item)), None)
        return None

    return file.remember(("triples", encoding), find) if names_triples(file, encoding) else None


def _keys_with_tuples(item: Item) -> list[str]:
    return [key for key, value in item.items() if holds_tuples(key, value)]


def _is_row_of_texts(item: Item) -> bool:
    """Triples may also be what a text was generated from, or be scored as texts against their references."""
    columns = [each for each in find_columns(Table(list(item), []), Stated()) if each.key not in _SENTENCE]
    answers = [each.key for each in columns if each.role in ("reference", "prediction") and is_words(item[each.key])]
    return len(answers) > 1 or any(not holds_tuples(key, item[key]) for key in answers)


def _items(text: str, file: InputFile) -> Iterator[tuple[int, Item]]:
    """Each after its line, which is 0 for those within one large value."""
    for line, value in parse_json_values(text, file.name, **AS_SPELT):
        items = list(_unwrapped(value, file, line))
        yield from ((line if len(items) == 1 else 0, item) for item in items)


def _unwrapped(value: Any, file: InputFile, line: int) -> Iterator[Item]:
    """Sentences with their tuples, or tuples with their sentences, out of any list or object that only holds them."""
    for each in value if isinstance(value, list) else [value]:
        if not isinstance(each, dict):
            raise InputError("needs a JSON object for each sentence or tuple.", file=file.name, line=line)
        item = as_item(each)
        # Inside a sentence, a tuple's `text` or `source` is something else.
        names = ("sentence",) if first_text(item, _SENTENCE + _SENTENCE_ID) else _SENTENCE
        if len(lists := [inner for inner in each.values() if _lists_sentences(inner, names)]) == 1:
            yield from (_with_sentence_from_tokens(as_item(inner)) for inner in lists[0])
        elif first_text(item, _SENTENCE) or is_tuple(item) or item.keys() & LISTS:
            yield _with_sentence_from_tokens(item)
        elif _lists_sentences(list(each.values()), names):
            yield from map(as_item, each.values())
        elif all(isinstance(tuples, list) for tuples in each.values()):
            yield from ({"id" if key.isdecimal() else "sentence": key, "triples": own} for key, own in each.items())
        else:
            yield item


def _lists_sentences(value: Any, names: tuple[str, ...]) -> bool:
    """Sentences with their tuples, or tuples that each have their sentence under one of `names`."""
    if not (isinstance(value, list) and value and all(isinstance(each, dict) for each in value)):
        return False
    items = list(map(as_item, value[:_TELLING_ITEMS]))
    if is_tuple(items[0]):
        return all(is_words(first_text(item, names)) for item in items)
    return any(item.keys() & LISTS or (first_text(item, _SENTENCE) and _keys_with_tuples(item)) for item in items)


def _with_sentence_from_tokens(item: Item) -> Item:
    """CoreNLP gives a sentence only as its tokens."""
    if "openie" not in item or not isinstance(tokens := item.get("tokens"), list):
        return item
    words = [f"{each.get('originalText', '')}{each.get('after', ' ')}" for each in tokens if isinstance(each, dict)]
    return {"sentence": "".join(words).strip(), "openie": item["openie"]}


def _key_of_tuples(items: Sequence[Item], file: InputFile) -> str:
    """Empty if each item is itself a tuple. Scripts keep a model's reply beside the same tuples, parsed."""
    keys = list(dict.fromkeys(key for item in items for key in _keys_with_tuples(item)))
    replies = {key for key in keys if any(isinstance(item.get(key), str) for item in items)}
    keys.sort(key=replies.__contains__)
    for other in keys[1:]:
        are_same = (as_list(item.get(other)) in (None, as_list(item.get(keys[0])) or []) for item in items)
        if other not in replies or not all(are_same):
            cause = f"has tuples under both {keys[0]!r} and {other!r}. Keep the gold and each system in its own file."
            raise InputError(cause, file=file.name)
    if keys or any(item.keys() & {*SUBJECT, *PREDICATE} for item in items):
        return "".join(keys[:1])
    if key := next((key for item in items for key in item if key in LISTS), ""):
        return key
    raise InputError(_NO_TUPLE, file=file.name)


def _records(place: Record, item: Item, key: str) -> Iterator[Record | Unreadable]:
    sentence = first_text(item, _SENTENCE)
    if not (sentence or first_text(item, _SENTENCE_ID)):
        raise ValueError("does not say which sentence its tuples are from. Give its text under 'sentence'.")
    check_storable(sentence)
    place = place._replace(sentence=sentence, sentence_id="" if sentence else first_text(item, _SENTENCE_ID))
    yield place
    if not key:
        tuples = [item] if item.keys() & {*SUBJECT, *PREDICATE} else []
    else:
        listed = as_list(item.get(key) or [])
        tuples = [item[key]] if listed is None else listed
    for each in tuples:
        relation = relation_in(each)
        yield place._replace(relation=relation) if relation else Unreadable(place.file, place.line, ascii(each)[:200])


def _refuse_other_shape(records: Sequence[Record | Unreadable], file: InputFile) -> None:
    """Some faulty tuples are the model's mistakes. If all are, the file keeps their parts in another way."""
    arguments = [each.relation.arguments for each in records if isinstance(each, Record) and each.relation]
    if not arguments and (faulty := next((each for each in records if isinstance(each, Unreadable)), None)):
        cause = f"a tuple needs a subject, a predicate and an object, but one is {faulty.text[:60]}."
        raise InputError(cause, file=file.name, line=faulty.line)
    if arguments and not any(subject.text and objects for subject, *objects in arguments):
        raise InputError(_NO_TUPLE, file=file.name)
    if arguments and all(part.text.isdecimal() for parts in arguments for part in parts):
        raise InputError("has only numbers as subjects and objects. Give their words instead.", file=file.name)
