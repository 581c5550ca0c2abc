"""EvalHub's own format: one JSON object per line, either a sentence with its tuples or a single tuple."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from scoring.data import Example, Part
from scoring.errors import InputError
from scoring.formats import limits
from scoring.formats.base import Claim
from scoring.formats.files import InputFile
from scoring.formats.inputs import ReadOptions
from scoring.oie.formats import values
from scoring.oie.formats.base import KIND, TupleFormat
from scoring.oie.formats.labels import Entry, Sheet
from scoring.oie.formats.records import Record
from scoring.oie.formats.rows import first_lines
from scoring.oie.formats.triples import first_with_triples, names_triples
from scoring.oie.tuples import REPLACED, SENTENCE_IDS
from scoring.registry import register_format

_SENTENCE_KEYS = {"sentence", "relations", "missed", "tags", "group", "document", "facts"}
_TUPLE_KEYS = {"predicate", "arguments", "labels", *values.RELATION_DATA}


@register_format
class Jsonl(TupleFormat):
    name = "evalhub"
    label = "EvalHub's JSONL of tuples"
    holds_outputs = True

    def claim_content(self, file: InputFile, options: ReadOptions) -> Claim:
        if first_with_triples(file, options.encoding):
            return Claim.NOT
        first = next(filter(str.strip, first_lines(file, options.encoding)), "")
        keys = {} if options.columns else _first_object(first)
        has_tuples = "sentence" in keys and ("predicate" in keys or isinstance(keys.get("relations"), list))
        if has_tuples and keys.keys() <= _SENTENCE_KEYS | _TUPLE_KEYS:
            return Claim.SURELY
        if options.kind == KIND and not names_triples(file, options.encoding):
            # The reader names what is wrong with other JSON. An empty file is a system that found nothing.
            return Claim.OTHERWISE if re.match(r'\s*(\{\s*"|$)', first) else Claim.NOT
        return Claim.POSSIBLY if has_tuples and options.kind != KIND else Claim.NOT

    def records(self, file: InputFile, options: ReadOptions) -> Iterator[Record]:
        """Takes the whole text, since a line that holds all of a sentence's tuples may be very long."""
        file.check_lines(options.encoding, limits.MAX_ROW_CHARACTERS)
        for number, line in enumerate(re.split(r"\r\n?|\n", file.text(options.encoding)), 1):
            if line := line.removeprefix("\ufeff").strip():
                try:
                    yield from _records(Record(file.name, number, ""), values.parse(line))
                except ValueError as error:
                    raise InputError(str(error), file=file.name, line=number) from error


def _first_object(line: str) -> dict[str, Any]:
    with suppress(ValueError):
        if '"sentence"' in line and isinstance(value := values.parse(line), dict):
            return value
    return {}


def jsonl_lines(sheets: Iterable[Sheet]) -> Iterator[str]:
    """One line, with its line end, for each sentence."""
    for sheet in sheets:
        example, entries = sheet.example, list(sheet.entries())
        optional = {
            "missed": [_tuple_json(entry) for entry in entries if entry.missed],
            "tags": example.tags,
            "group": example.group,
            "document": example.document,
            "facts": {name: value for name, value in example.facts.items() if name != REPLACED},
        }
        line = {
            "sentence": example.sources[0],
            "relations": [_tuple_json(entry) for entry in entries if not entry.missed],
            **{name: value for name, value in optional.items() if value},
        }
        yield json.dumps(line, ensure_ascii=False) + "\n"


def _records(place: Record, value: Any) -> Iterator[Record]:
    is_tuple = isinstance(value, dict) and "predicate" in value
    values.as_object(value, "the line", _SENTENCE_KEYS | _TUPLE_KEYS if is_tuple else {*_SENTENCE_KEYS, "predicate"})
    facts = values.get(value, "facts", dict)
    about = Example(
        tags=tuple(values.texts(value, "tags")),
        group=values.get(value, "group", str),
        document=values.get(value, "document", str),
        facts={name: fact for name, fact in facts.items() if name != REPLACED and fact is not None},
    )
    sentence = values.get(value, "sentence", str, required=True)
    place = place._replace(sentence=sentence, sentence_id="".join(values.texts(facts, SENTENCE_IDS)[:1]), about=about)
    yield place
    if is_tuple:
        yield _with_tuple(place, {key: value[key] for key in value.keys() & _TUPLE_KEYS})
    yield from (_with_tuple(place, item) for item in values.get(value, "relations", list))
    yield from (_with_tuple(place._replace(missed=True), item) for item in values.get(value, "missed", list))


def _with_tuple(place: Record, value: Any) -> Record:
    values.as_object(value, "a tuple", _TUPLE_KEYS)
    predicate = values.part(value.get("predicate"), place.sentence)
    arguments = tuple(values.part(item, place.sentence) for item in values.get(value, "arguments", list, required=True))
    relation = values.relation(predicate, arguments, value)
    labels = [values.label(item, relation) for item in values.get(value, "labels", list)]
    return place._replace(relation=relation, labels=labels)


def _tuple_json(entry: Entry) -> dict[str, Any]:
    return {
        "predicate": _part_json(entry.relation.predicate),
        "arguments": [_part_json(argument) for argument in entry.relation.arguments],
        **values.relation_data(entry.relation),
        **({"labels": [label.to_json() for label in entry.labels]} if entry.labels else {}),
    }


def _part_json(part: Part) -> object:
    return part.to_json() if part.spans else part.text
