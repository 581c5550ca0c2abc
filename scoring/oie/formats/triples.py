"""JSON with subject, predicate and object, as language models and scripts write it. It has no spans."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from scoring.data import Relation
from scoring.errors import InputError
from scoring.formats.base import Claim
from scoring.formats.columns import plain_name, starts_as_role
from scoring.formats.files import InputFile
from scoring.formats.inputs import ReadOptions
from scoring.formats.json_text import AS_SPELT, check_storable, parse_json, parse_json_values
from scoring.oie.formats.base import KIND, TupleFormat
from scoring.oie.formats.records import Record, Unreadable
from scoring.oie.formats.rows import is_number, number_in
from scoring.oie.tuples import relation_of
from scoring.registry import register_format

# Each by its names, the likeliest first.
_SENTENCE = ("sentence", "sent", "text", "input", "source")
_SENTENCE_ID = ("sentence_id", "sent_id", "id")
_SUBJECT = ("subject", "subj", "sub", "head", "arg1")
_PREDICATE = ("predicate", "relation", "relationship", "rel")
_CONFIDENCE = ("confidence", "score")
_LISTS = ("triples", "triplets", "tuples", "extractions", "relations", "openie")
_OBJECT = re.compile(r"(objects?|obj)_?\d*|tail|arg[2-9]|time|location")
_NAMES_TUPLES = re.compile(rf'"({"|".join(_SUBJECT + _LISTS)})\\?"\s*:', re.IGNORECASE)
_FENCED = re.compile(r"```\w*\s(.*)```", re.DOTALL)
_TELLING_ITEMS = 200

Item = dict[str, Any]


@register_format
class Triples(TupleFormat):
    name = "triples"
    label = "JSON of triples"
    holds_outputs = True

    def claim_content(self, file: InputFile, options: ReadOptions) -> Claim:
        """Triples beside a text may also be the input from which that text was generated."""
        if options.columns or not (item := first_with_triples(file, options.encoding)):
            return Claim.NOT
        if options.kind == KIND:
            return Claim.SURELY
        texts = [key for key, value in item.items() if isinstance(value, str) and not _tuples_in(key, value)]
        if any(starts_as_role(key) for key in texts if key not in (*_SENTENCE, *_SENTENCE_ID, *_CONFIDENCE)):
            return Claim.NOT
        return Claim.SURELY if "sentence" in item else Claim.POSSIBLY if _first(item, _SENTENCE) else Claim.NOT

    def records(self, file: InputFile, options: ReadOptions) -> Iterator[Record | Unreadable]:
        items = list(_items(file, options.encoding))
        keys = list(dict.fromkeys(key for _, item in items for key, value in item.items() if _tuples_in(key, value)))
        if len(keys) > 1:
            cause = f"has tuples under both {keys[0]!r} and {keys[1]!r}. Keep the gold and each system in its own file."
            raise InputError(cause, file=file.name)
        for line, item in items:
            try:
                yield from _records(Record(file.name, line, ""), item, "".join(keys))
            except ValueError as error:
                raise InputError(str(error), file=file.name, line=line) from error


def first_with_triples(file: InputFile, encoding: str) -> Item | None:
    """The first sentence or row that has any."""

    def find() -> Item | None:
        head = "" if file.suffix == ".zip" else file.head(encoding)
        if head.lstrip().startswith(("{", "[")) and _NAMES_TUPLES.search(head):
            with suppress(InputError):
                for _, item in islice(_items(file, encoding), _TELLING_ITEMS):
                    if _is_tuple(item) or any(_tuples_in(*pair) for pair in item.items()):
                        return item
        return None

    return file.remember(("triples", encoding), find)


def _items(file: InputFile, encoding: str) -> Iterator[tuple[int, Item]]:
    """Each after its line, which is 0 for those within one large value."""
    for line, value in parse_json_values(file.text(encoding), file.name, **AS_SPELT):
        items = list(_unwrapped(value, file, line))
        yield from ((line if len(items) == 1 else 0, item) for item in items)


def _unwrapped(value: Any, file: InputFile, line: int) -> Iterator[Item]:
    """Sentences with their tuples, or tuples with their sentences, out of any list or object that only holds them."""
    for each in value if isinstance(value, list) else [value]:
        if not isinstance(each, dict):
            raise InputError("needs a JSON object for each sentence or tuple.", file=file.name, line=line)
        item = _by_plain_names(each)
        if _first(item, _SENTENCE) or _is_tuple(item) or item.keys() & _LISTS:
            yield _with_sentence_from_tokens(item)
        elif all(" " in key and isinstance(tuples, list) for key, tuples in each.items()):
            yield from ({"sentence": sentence, "triples": tuples} for sentence, tuples in each.items())
        elif len(lists := [inner for inner in each.values() if _is_list_of_sentences(inner)]) == 1:
            yield from (_with_sentence_from_tokens(_by_plain_names(inner)) for inner in lists[0])
        else:
            yield item


def _is_list_of_sentences(value: Any) -> bool:
    if not (isinstance(value, list) and value and all(isinstance(each, dict) for each in value)):
        return False
    return bool(_by_plain_names(value[0]).keys() & {*_SENTENCE, *_LISTS})


def _with_sentence_from_tokens(item: Item) -> Item:
    """CoreNLP gives a sentence only as its tokens."""
    if "openie" not in item or not isinstance(tokens := item.get("tokens"), list):
        return item
    words = [f"{each.get('originalText', '')}{each.get('after', ' ')}" for each in tokens if isinstance(each, dict)]
    return {"sentence": "".join(words).strip(), "openie": item["openie"]}


def _by_plain_names(value: dict[str, Any]) -> Item:
    return {plain_name(key): each for key, each in value.items()}


def _first(item: Item, names: tuple[str, ...]) -> str:
    return next((item[name] for name in names if isinstance(item.get(name), str)), "")


def _is_tuple(item: Item) -> bool:
    """REBEL calls the predicate between a head and a tail its type."""
    has_predicate = item.keys() & _PREDICATE or item.keys() >= {"head", "type", "tail"}
    return bool(has_predicate and item.keys() & _SUBJECT and any(map(_OBJECT.fullmatch, item)))


def _as_list(value: Any) -> list[Any] | None:
    """The list that `value` is or wraps, also where it is a model's reply that is still text."""
    if isinstance(value, str):
        fenced = _FENCED.search(value)
        try:
            value = parse_json(fenced[1] if fenced else value, **AS_SPELT)
        except InputError:
            return None
    if isinstance(value, dict):
        lists = [each for each in value.values() if isinstance(each, list)]
        return [value] if _is_tuple(_by_plain_names(value)) else lists[0] if len(lists) == 1 else None
    return value if isinstance(value, list) else None


def _tuples_in(key: str, value: Any) -> bool:
    """Three texts in a list are a triple only under a name that says so."""
    return any(
        _is_tuple(_by_plain_names(each))
        if isinstance(each, dict)
        else key in _LISTS and isinstance(each, list) and all(isinstance(part, str) for part in each) and len(each) > 2
        for each in _as_list(value) or ()
    )


def _records(place: Record, item: Item, key: str) -> Iterator[Record | Unreadable]:
    sentence = _first(item, _SENTENCE)
    if not (sentence or _first(item, _SENTENCE_ID)):
        raise ValueError("does not say which sentence its tuples are from. Give its text under 'sentence'.")
    check_storable(sentence)
    place = place._replace(sentence=sentence, sentence_id="" if sentence else _first(item, _SENTENCE_ID))
    yield place
    if not key:
        if item.keys() & {*_SUBJECT, *_PREDICATE}:
            yield place._replace(relation=_relation(item))
    elif (tuples := _as_list(item.get(key))) is not None:
        yield from (place._replace(relation=_relation(each)) for each in tuples)
    elif item.get(key):
        yield Unreadable(place.file, place.line, ascii(item[key])[:200])


def _relation(value: Any) -> Relation:
    """A part that a model left out is empty: that is its mistake, and no fault of the file."""
    if isinstance(value, list) and len(value) > 1:
        subject, predicate, *objects = map(_text, value)
        return relation_of(predicate, subject, *filter(None, objects))
    item = _by_plain_names(value) if isinstance(value, dict) else {}
    if not item.keys() & {*_SUBJECT, *_PREDICATE}:
        raise ValueError(f"a tuple needs a subject, a predicate and an object, but one is {ascii(value)[:60]}.")
    subject, predicate = (
        _text(next((item[name] for name in names if name in item), None)) for names in (_SUBJECT, (*_PREDICATE, "type"))
    )
    # Whatever the order of the keys, the object goes before time and place.
    names = sorted(filter(_OBJECT.fullmatch, item), key=lambda name: name in ("time", "location"))
    objects = [each for name in names for each in (item[name] if isinstance(item[name], list) else [item[name]])]
    confidence = _first(item, _CONFIDENCE)
    extra = {"confidence": number_in(confidence)} if is_number(confidence) else {}
    return relation_of(predicate, subject, *filter(None, map(_text, objects)), **extra)


def _text(part: Any) -> str:
    text = _first(_by_plain_names(part), ("text", "name")) or part if isinstance(part, dict) else part
    if isinstance(text, list | dict):
        raise ValueError(f"a part of a tuple must be text, but one is {ascii(part)[:60]}.")
    check_storable(text)
    return "" if text is None else " ".join(str(text).split())
