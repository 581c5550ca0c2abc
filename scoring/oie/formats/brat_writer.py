"""Writes the gold, or one system, as a brat `.txt` and `.ann` pair."""

import json
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import IO

from scoring.oie.editing import covered_text
from scoring.oie.formats import brat_names as names
from scoring.oie.formats.labels import Entry, Label, Sheet
from scoring.oie.formats.values import relation_data
from scoring.oie.spans import Locator
from scoring.oie.suggestions import CLASSES
from scoring.oie.tuples import named_parts

# All that some reader takes for a line end, and the tab. A space in their place keeps every offset.
_BREAKS = re.compile("[\t\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")


def one_line(text: str) -> str:
    return _BREAKS.sub(" ", text)


def text_lines(sheets: Iterable[Sheet]) -> Iterator[str]:
    """The `.txt` file."""
    return (one_line(sheet.example.sources[0]) + "\n" for sheet in sheets)


def annotation_lines(sheets: Iterable[Sheet]) -> Iterator[str]:
    """The `.ann` file for the same sheets. Several labels on one target become one."""
    writer = _Writer()
    for sheet in sheets:
        sentence = one_line(sheet.example.sources[0])
        locator = Locator(sentence)
        for entry in sheet.entries():
            yield from writer.event(sentence, locator, entry)
        writer.offset += len(sentence) + 1


def configuration(classes: Iterable[str] = ()) -> str:
    """`annotation.conf`, with the built-in error classes and `classes`."""
    attributes = [*map(names.attribute_of, dict.fromkeys([*CLASSES, *classes])), names.UNANCHORED, names.MISSED_GOLD]
    return (
        "[entities]\nArgument\n\n"
        "[relations]\n<OVERLAP>\tArg1:<ANY>, Arg2:<ANY>, <OVL-TYPE>:<ANY>\n\n"
        "[events]\nRelation\tSubject?:Argument, Object*:Argument\n\n"
        "[attributes]\n" + "".join(f"{name}\tArg:<ANY>\n" for name in attributes)
    )


def write_zip(target: IO[bytes], sources: Iterable[tuple[str, Sequence[Sheet]]]) -> None:
    """A brat collection with one pair for each named source."""
    classes: set[str] = set()
    used: set[str] = set()
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for source, sheets in sources:
            stem = re.sub(r"[^\w.+-]", "_", source).lstrip(".") or "_"
            while stem.casefold() in used:
                stem += "_"
            used.add(stem.casefold())
            archive.writestr(f"{stem}.txt", "".join(text_lines(sheets)))
            archive.writestr(f"{stem}.ann", "".join(annotation_lines(sheets)))
            classes.update(name for sheet in sheets for label in sheet.labels for name in label.classes)
        archive.writestr("annotation.conf", configuration(sorted(classes)))


class _Writer:
    def __init__(self) -> None:
        self.offset = 0
        self._counts: Counter[str] = Counter()

    def event(self, sentence: str, locator: Locator, entry: Entry) -> Iterator[str]:
        placed = locator.locate(entry.relation)
        anchor = (locator.tokens[0].start, locator.tokens[0].end) if locator.tokens else (0, 1)
        ids = {}
        for name, part in named_parts(entry.relation).items():
            spans = placed[name].spans or (anchor,)
            offsets = ";".join(f"{self.offset + start} {self.offset + end}" for start, end in spans)
            text = covered_text(sentence, spans)
            ids[name] = self._next("T")
            yield f"{ids[name]}\t{'Relation' if name == 'predicate' else 'Argument'} {offsets}\t{text}\n"
            if not placed[name].spans:
                yield self._attribute(names.UNANCHORED, ids[name])
            labels = [label for label in entry.labels if label.part == name]
            yield from self._labels(ids[name], labels, None if part.text == text else part.text)
        event = self._next("E")
        roles = "".join(f" {name.title()}:{target}" for name, target in ids.items() if name != "predicate")
        yield f"{event}\tRelation:{ids['predicate']}{roles}\n"
        if entry.missed:
            yield self._attribute(names.MISSED_GOLD, event)
        yield from self._labels(event, [label for label in entry.labels if not label.part])
        if data := relation_data(entry.relation):
            yield f"{self._next('#')}\t{names.DATA} {event}\t{_json(data)}\n"

    def _labels(self, target: str, labels: Sequence[Label], true_text: str | None = None) -> Iterator[str]:
        for error_class in dict.fromkeys(name for label in labels for name in label.classes):
            yield self._attribute(names.attribute_of(error_class), target)
        note = one_line(" | ".join(label.comment for label in labels if label.comment)).strip()
        if true_text is not None:
            note = f"{names.TRUE_TEXT}{_json(true_text)} {note}".strip()
        elif note.startswith(names.TRUE_TEXT):
            # The space keeps a person's comment from being read as the part's text.
            note = f" {note}"
        if note:
            yield f"{self._next('#')}\t{names.COMMENT} {target}\t{note}\n"

    def _attribute(self, name: str, target: str) -> str:
        return f"{self._next('A')}\t{name} {target}\n"

    def _next(self, letter: str) -> str:
        self._counts[letter] += 1
        return f"{letter}{self._counts[letter]}"


def _json(value: object) -> str:
    return _BREAKS.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(value, ensure_ascii=False))
