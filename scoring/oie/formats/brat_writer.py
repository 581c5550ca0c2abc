"""Lays the gold, or one system, out as a brat document: each tuple is an event, and each error class an attribute."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence

from scoring.formats import brat
from scoring.formats.zip_writer import zip_chunks
from scoring.oie.editing import covered_text
from scoring.oie.formats import brat_names as names
from scoring.oie.formats.labels import Entry, Label, Sheet
from scoring.oie.formats.values import relation_data
from scoring.oie.spans import Locator
from scoring.oie.suggestions import CLASSES
from scoring.oie.tuples import named_parts

_RELATION, _ARGUMENT = "Relation", "Argument"


def brat_zip(sources: Iterable[tuple[str, Sequence[Sheet]]]) -> Iterator[bytes]:
    """A brat collection with a `.txt` and an `.ann` file for each named source."""
    return zip_chunks(_files(sources))


def annotation_lines(sheets: Iterable[Sheet]) -> list[str]:
    """The `.ann` file for a text with one sentence a line. Several labels on one target become one."""
    file, offset = brat.AnnotationFile(), 0
    for sheet in sheets:
        sentence = brat.one_line(sheet.example.sources[0])
        locator = Locator(sentence)
        for entry in sheet.entries():
            _add_tuple(file, entry, sentence, locator, offset)
        offset += len(sentence) + 1
    return file.lines


def _files(sources: Iterable[tuple[str, Sequence[Sheet]]]) -> Iterator[tuple[str, str]]:
    classes: set[str] = set()
    used: set[str] = set()
    for source, sheets in sources:
        stem = re.sub(r"[^\w.+-]", "_", source).lstrip(".") or "_"
        while stem.casefold() in used:
            stem += "_"
        used.add(stem.casefold())
        yield f"{stem}.txt", "".join(brat.one_line(sheet.example.sources[0]) + "\n" for sheet in sheets)
        yield f"{stem}.ann", "".join(annotation_lines(sheets))
        classes.update(name for sheet in sheets for label in sheet.labels for name in label.classes)
    yield brat.CONFIGURATION_FILE, _configuration(sorted(classes))


def _configuration(classes: Iterable[str]) -> str:
    """It declares the built-in error classes as well as `classes`."""
    flags = [*map(names.attribute_of, dict.fromkeys([*CLASSES, *classes])), brat.UNANCHORED, names.MISSED_GOLD]
    return brat.configuration(
        entities=[_ARGUMENT],
        events={_RELATION: {"Subject?": _ARGUMENT, "Object*": _ARGUMENT}},
        attributes=[(flag, ()) for flag in flags],
        target="<ANY>",
    )


def _add_tuple(file: brat.AnnotationFile, entry: Entry, sentence: str, locator: Locator, offset: int) -> None:
    located = locator.locate(entry.relation)
    first_word = (locator.tokens[0].start, locator.tokens[0].end) if locator.tokens else (0, 1)
    ids = {}
    for name, part in named_parts(entry.relation).items():
        spans = located[name].spans or (first_word,)
        text = covered_text(sentence, spans)
        fragments = [(offset + start, offset + end) for start, end in spans]
        ids[name] = file.add_span(_RELATION if name == "predicate" else _ARGUMENT, fragments, text)
        if not located[name].spans:
            file.add_attribute(brat.UNANCHORED, ids[name])
        labels = [label for label in entry.labels if label.part == name]
        _add_labels(file, ids[name], labels, None if part.text == text else part.text)
    trigger = ids.pop("predicate")
    event = file.add_event(_RELATION, trigger, {name.title(): span for name, span in ids.items()})
    if entry.missed:
        file.add_attribute(names.MISSED_GOLD, event)
    _add_labels(file, event, [label for label in entry.labels if not label.part])
    if data := relation_data(entry.relation):
        file.add_note(names.DATA, event, _json(data))


def _add_labels(file: brat.AnnotationFile, target: str, labels: Sequence[Label], true_text: str | None = None) -> None:
    for error_class in dict.fromkeys(name for label in labels for name in label.classes):
        file.add_attribute(names.attribute_of(error_class), target)
    note = brat.one_line(" | ".join(label.comment for label in labels if label.comment)).strip()
    if true_text is not None:
        note = f"{names.TRUE_TEXT}{_json(true_text)} {note}".strip()
    elif note.startswith(names.TRUE_TEXT):
        # The space keeps a person's comment from being read as the part's text.
        note = f" {note}"
    if note:
        file.add_note(brat.COMMENT, target, note)


def _json(value: object) -> str:
    return brat.BREAKS.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(value, ensure_ascii=False))
