"""Checks JSON that comes from a file, and makes tuples and labels of it. Faults are `ValueError`s that name the key."""

from typing import Any, TypeVar

from scoring.data import Part, Relation
from scoring.formats.json_text import check_storable, parse_json
from scoring.oie.formats.labels import Label
from scoring.oie.tuples import named_parts

T = TypeVar("T")

_TYPE_NAMES: dict[type, str] = {str: "text", list: "a list", dict: "an object"}


def parse(text: str) -> Any:
    value = parse_json(text)
    check_storable(value)
    return value


def as_object(value: Any, what: str, keys: set[str]) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"{what} must be a JSON object.")
    if unknown := sorted(value.keys() - keys):
        raise ValueError(f"{what} has the unknown key {unknown[0]!r}. It may have: {', '.join(sorted(keys))}.")
    return value


def get(value: dict[str, Any], key: str, expected: type[T], *, required: bool = False) -> T:
    found = value.get(key)
    if found is None and not required:
        return expected()
    if not isinstance(found, expected):
        raise ValueError(f"{key!r} must be {_TYPE_NAMES[expected]}.")
    return found


def texts(value: dict[str, Any], key: str) -> list[str]:
    found = get(value, key, list)
    if not all(isinstance(text, str) for text in found):
        raise ValueError(f"{key!r} must be a list of texts.")
    return found


def part(value: Any, sentence: str) -> Part:
    """Spans are given in `sentence` as written, and returned in the trimmed sentence."""
    if isinstance(value, str):
        return Part(value)
    if not isinstance(value, dict):
        raise ValueError("a predicate or argument must be text, or an object with 'text' and 'spans'.")
    spans = get(as_object(value, "a predicate or argument", {"text", "spans"}), "spans", list)
    indent, end = len(sentence) - len(sentence.lstrip()), len(sentence.rstrip())
    for span in spans:
        is_pair = isinstance(span, list) and len(span) == 2 and all(type(offset) is int for offset in span)
        if not (is_pair and indent <= span[0] < span[1] <= end):
            raise ValueError(f"the span {str(span)[:40]} is not a [start, end] inside the sentence.")
    return Part(get(value, "text", str, required=True), tuple((start - indent, stop - indent) for start, stop in spans))


RELATION_DATA = {"fact", "key", "confidence", "extra"}


def relation(predicate: Part, arguments: tuple[Part, ...], value: dict[str, Any]) -> Relation:
    """A tuple with whatever `value` has under the keys of `RELATION_DATA`."""
    extra = dict(get(value, "extra", dict))
    if value.get("confidence") is not None:
        extra["confidence"] = value["confidence"]
    confidence = extra.get("confidence", 1)
    if type(confidence) not in (int, float) or abs(confidence) > 1e300:
        raise ValueError("'confidence' must be a number.")
    if extra.get("benchmark") is not None and not texts(extra, "benchmark"):
        raise ValueError("'benchmark' must list a predicate and its arguments.")
    for key in {"context", "sentence"} & extra.keys():
        get(extra, key, str, required=True)
    return Relation(predicate, arguments, get(value, "fact", str), get(value, "key", str), extra)


def relation_data(relation: Relation) -> dict[str, Any]:
    """The reverse of `relation`: everything but the parts."""
    extra = dict(relation.extra)
    confidence = {"confidence": extra.pop("confidence")} if "confidence" in extra else {}
    optional = {"fact": relation.fact, "key": relation.key, "extra": extra}
    return {**confidence, **{name: value for name, value in optional.items() if value}}


def label(value: Any, target: Relation) -> Label:
    as_object(value, "a label", {"classes", "comment", "part", "details"})
    name = get(value, "part", str)
    if name and name not in named_parts(target):
        raise ValueError(f"a label is on the part {name!r}, but its tuple has: {', '.join(named_parts(target))}.")
    classes, details = tuple(texts(value, "classes")), get(value, "details", dict)
    return Label(classes, get(value, "comment", str), part=name, details=details)
