"""One tuple, or a list of them, as a language model or a script spells it in JSON."""

import json
import re
from contextlib import suppress
from typing import Any

from scoring.data import Relation
from scoring.errors import InputError
from scoring.formats.columns import plain_name
from scoring.formats.json_text import AS_SPELT, check_storable, parse_json
from scoring.oie.formats.rows import is_number, number_in
from scoring.oie.tuples import relation_of

# Each by its names, the likeliest first.
SUBJECT = ("subject", "subj", "sub", "head", "arg0", "arg1")
PREDICATE = ("predicate", "relation", "relationship", "rel", "pred")
CONFIDENCE = ("confidence", "score")
LISTS = ("triples", "triplets", "tuples", "extractions", "relations", "openie")
_OBJECT = re.compile(r"(objects?|obj)_?\d*|tail|arg[1-9]|time|location")
# Such a `time` is how long the model took.
_SECONDS = re.compile(r"[0-9]+\.[0-9]+")
_SHARE = re.compile(r"0\.\d+|1\.0+")
_FENCED = re.compile(r"```[a-zA-Z]*(.*?)```", re.DOTALL)
_OPENS_JSON = re.compile(r'\[\s*[\[{\]]|\{\s*"')

# An object, by the plain names of its keys.
Item = dict[str, Any]


def as_item(value: dict[str, Any]) -> Item:
    return {plain_name(key): each for key, each in value.items()}


def first_text(item: Item, names: tuple[str, ...]) -> str:
    return next((item[name] for name in names if isinstance(item.get(name), str)), "")


def is_tuple(item: Item) -> bool:
    """REBEL calls the predicate between a head and a tail its type."""
    has_predicate = item.keys() & PREDICATE or item.keys() >= {"head", "type", "tail"}
    return bool(has_predicate and item.keys() & SUBJECT and _object_names(item))


def _object_names(item: Item) -> list[str]:
    """Whatever the order of the keys, the objects go by their numbers, and before time and place."""
    subject = next((name for name in SUBJECT if name in item), "")
    names = [name for name in item if name != subject and _OBJECT.fullmatch(name)]
    if _SECONDS.fullmatch(first_text(item, ("time",))):
        names.remove("time")
    return sorted(names, key=lambda name: (name in ("time", "location"), re.sub(r"\D", "", name).zfill(3)))


def as_list(value: Any) -> list[Any] | None:
    """The list that `value` is or wraps, also where it is a model's reply that is still text."""
    if isinstance(value, str):
        value = _in_reply(value)
    if not isinstance(value, dict):
        return value if isinstance(value, list) else None
    if is_tuple(item := as_item(value)):
        return [value]
    lists = {key: each for key, each in item.items() if isinstance(each, list)}
    found = [each for key, each in lists.items() if key in LISTS] or list(lists.values())
    return found[0] if len(found) == 1 else None


def _in_reply(reply: str) -> Any:
    """Models put words around their JSON, and drafts of it into their reasoning."""
    with suppress(InputError):
        return parse_json(reply, **AS_SPELT)
    answer = reply.rpartition("</think>")[2]
    text = next(filter(_OPENS_JSON.search, _FENCED.findall(answer)), answer)
    if start := _OPENS_JSON.search(text):
        with suppress(ValueError, RecursionError):
            value, end = json.JSONDecoder(**AS_SPELT).raw_decode(text, start.start())
            # With more JSON after it, it is not all that the model found.
            return None if _OPENS_JSON.search(text, end) else value
    return None


def holds_tuples(key: str, value: Any) -> bool:
    """Three texts in a list are a triple only under a name that says so."""
    return any(
        is_tuple(as_item(each))
        if isinstance(each, dict)
        else key in LISTS and isinstance(each, list) and all(isinstance(part, str) for part in each) and len(each) > 2
        for each in as_list(value) or ()
    )


def relation_in(value: Any) -> Relation | None:
    """`None` if it is no tuple. A part that a model left out is empty: that is its mistake, not the file's."""
    confidence = ""
    if isinstance(value, list) and len(value) > 1:
        parts = list(value)
        if len(parts) > 3 and _SHARE.fullmatch(str(parts[-1])):
            confidence = parts.pop()
    elif isinstance(value, dict) and (item := as_item(value)).keys() & {*SUBJECT, *PREDICATE}:
        predicates = [item[name] for name in PREDICATE if name in item] or [item.get("type")]
        parts = [next((item[name] for name in SUBJECT if name in item), None), next(filter(None, predicates), None)]
        for name in _object_names(item):
            parts += item[name] if isinstance(item[name], list) else [item[name]]
        confidence = first_text(item, CONFIDENCE)
    else:
        return None
    parts = [first_text(as_item(each), ("text", "name")) or each if isinstance(each, dict) else each for each in parts]
    if any(isinstance(each, list | dict) for each in parts):
        return None
    check_storable(parts)
    subject, predicate, *objects = ("" if each is None else " ".join(str(each).split()) for each in parts)
    extra = {"confidence": number_in(confidence)} if is_number(confidence) else {}
    return relation_of(predicate, subject, *filter(None, objects), **extra)
