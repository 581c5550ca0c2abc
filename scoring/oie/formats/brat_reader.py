"""Reads one brat document: events and binary relations become tuples, attributes and notes become labels."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

from scoring.data import Part
from scoring.errors import InputError
from scoring.formats import brat
from scoring.oie.formats import brat_names as names
from scoring.oie.formats import values
from scoring.oie.formats.labels import Label
from scoring.oie.formats.records import Lines, Record
from scoring.oie.tuples import argument_name

_OFFSETS = re.compile(r"[0-9]{1,12} [0-9]{1,12}(?:; ?[0-9]{1,12} [0-9]{1,12})*")
_TRUE_TEXT = re.compile(rf'{names.TRUE_TEXT}("(?:[^"\\]|\\.)*") ?(.*)')
_ROLE = re.compile(r"(.*?)([0-9]{0,9})")
_ID = re.compile(r"[TERAMN#][0-9]+|\*|#")


@dataclass(slots=True)
class _Annotation:
    line: int
    # The second column, cut at its spaces; and the third.
    head: list[str]
    text: str
    attributes: list[str] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    true_text: str | None = None
    data: dict[str, Any] = field(default_factory=dict)


def read_brat(annotations: Lines, text_name: str, text: str) -> list[Record]:
    """Every line of `text` that is not blank, each followed by its tuples."""
    try:
        return _Document(annotations, text_name, text).records()
    except InputError:
        # Line ends may have been converted since the offsets were counted. The text columns prove which reading holds.
        if "\r\n" not in text:
            raise
    return _Document(annotations, text_name, text.replace("\r\n", "\n")).records()


class _Document:
    def __init__(self, annotations: Lines, text_name: str, text: str) -> None:
        self.name, self.text_name, self.text = annotations.name, text_name, text
        self.lines = text.split("\n")
        self.starts = [0, *accumulate(len(line) + 1 for line in self.lines)]
        self.by_id: dict[str, _Annotation] = {}
        notes = []
        for number, line in enumerate(annotations.lines, 1):
            if not line.strip():
                continue
            name, head, rest = [*line.removeprefix("\ufeff").split("\t", 2), "", ""][:3]
            annotation = _Annotation(number, head.split(), rest)
            if not annotation.head or not _ID.match(name):
                raise self._error(annotation, "should be an id such as T1, a tab, and the annotation.")
            if name[0] in "AM#":
                notes.append((name[0], annotation))
            elif name in self.by_id and name != "*":
                raise self._error(annotation, f"uses the id {name} a second time.")
            else:
                self.by_id[name] = annotation
        self.spans = {name: self._spans(annotation) for name, annotation in self.by_id.items() if name[0] == "T"}
        for letter, note in notes:
            self._attach(letter, note)

    def records(self) -> list[Record]:
        tuples = defaultdict(list)
        # brat's ids rise in the order of writing, wherever their lines stand.
        for name in sorted(self.by_id, key=lambda name: (name[0], len(name), name)):
            if name[0] in "ER":
                row, record = self._tuple(self.by_id[name], is_event=name[0] == "E")
                tuples[row].append(record)
        records = []
        for row, line in enumerate(self.lines):
            if line.strip():
                records += [Record(self.text_name, row + 1, line.strip()), *tuples[row]]
        return records

    def _spans(self, annotation: _Annotation) -> list[tuple[int, int]]:
        offsets = " ".join(annotation.head[1:])
        if not _OFFSETS.fullmatch(offsets):
            raise self._error(annotation, "should give a type and offsets, such as 'Argument 0 3'.")
        spans = [(int(start), int(end)) for start, end in map(str.split, offsets.split(";"))]
        if not all(start < end <= len(self.text) for start, end in spans):
            raise self._error(annotation, f"has an empty span, or an offset outside {self.text_name}.")
        if sum(end - start for start, end in spans) > 2 * len(annotation.text) + 100:
            raise self._error(annotation, "has offsets that cover far more than its text.")
        covered = " ".join(self.text[start:end] for start, end in spans)
        if covered.split() != annotation.text.split():
            cause = f"says {annotation.text[:60]!r}, but {self.text_name} has {covered[:60]!r} there."
            raise self._error(annotation, cause)
        return spans

    def _attach(self, letter: str, note: _Annotation) -> None:
        kind, name, *value = [*note.head, ""] if len(note.head) == 1 else note.head
        if letter == "#" and kind not in (brat.COMMENT, names.DATA):
            return
        target = self._find(note, name)
        try:
            if letter != "#":
                # An attribute with a value is not an error class, so it is ignored.
                if not value:
                    target.attributes.append(kind)
            elif kind == names.DATA:
                target.data = values.as_object(values.parse(note.text), "the note", values.RELATION_DATA)
            elif name[0] == "T" and (match := _TRUE_TEXT.fullmatch(note.text)):
                target.true_text = values.parse(match[1])
                target.comments.append(match[2])
            else:
                target.comments.append(note.text)
        except ValueError as error:
            raise self._error(note, str(error)) from error

    def _tuple(self, annotation: _Annotation, is_event: bool) -> tuple[int, Record]:
        kind, _, trigger = annotation.head[0].partition(":")
        roles = [entry.partition(":")[::2] for entry in annotation.head[1:]]
        arguments = [self._text_bound(annotation, name) for _, name in _in_argument_order(roles)]
        parts = {argument_name(position): name for position, name in enumerate(arguments)}
        if is_event:
            parts["predicate"] = self._text_bound(annotation, trigger)
        offsets = [offset for name in parts.values() for start, end in self.spans[name] for offset in (start, end)]
        rows = {bisect_right(self.starts, offset) - 1 for offset in offsets}
        if len(rows) != 1:
            raise self._error(annotation, f"must have all its parts on one line of {self.text_name}.")
        (row,) = rows
        predicate = self._part(parts["predicate"], row) if is_event else Part(kind)
        try:
            relation = values.relation(predicate, tuple(self._part(name, row) for name in arguments), annotation.data)
        except ValueError as error:
            raise self._error(annotation, str(error)) from error
        targets = {"": annotation, **{part: self.by_id[name] for part, name in parts.items()}}
        labels = [label for part, target in targets.items() for label in _labels(target, part)]
        missed = names.MISSED_GOLD in annotation.attributes
        return row, Record(self.name, annotation.line, self.lines[row].strip(), relation, labels=labels, missed=missed)

    def _part(self, name: str, row: int) -> Part:
        annotation, line = self.by_id[name], self.lines[row]
        covered = " ".join(self.text[start:end] for start, end in self.spans[name])
        text = covered if annotation.true_text is None else annotation.true_text
        if brat.UNANCHORED in annotation.attributes:
            return Part(text)
        origin, length = self.starts[row] + len(line) - len(line.lstrip()), len(line.strip())
        spans = ((max(start - origin, 0), min(end - origin, length)) for start, end in self.spans[name])
        return Part(text, tuple((start, end) for start, end in spans if start < end))

    def _text_bound(self, user: _Annotation, name: str) -> str:
        """An argument that is itself an event stands for that event's trigger."""
        found = self._find(user, name)
        if name[0] == "E":
            name = found.head[0].partition(":")[2]
        if name not in self.spans:
            raise self._error(user, f"refers to {name[:40]!r}, which marks no text.")
        return name

    def _find(self, user: _Annotation, name: str) -> _Annotation:
        if name not in self.by_id:
            raise self._error(user, f"refers to the unknown id {name[:40]!r}.")
        return self.by_id[name]

    def _error(self, annotation: _Annotation, cause: str) -> InputError:
        return InputError(cause, file=self.name, line=annotation.line)


def _in_argument_order(roles: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Subject first, then Object, Object2, ... or Arg1, Arg2, ...; other roles follow as they are listed."""

    def rank(role: tuple[str, str]) -> tuple[int, int]:
        match = _ROLE.fullmatch(role[0].casefold())
        name, number = match.groups() if match else ("", "")
        if name in ("subject", "object", "arg"):
            return int(name != "subject"), int(number or 0)
        return 2, 0

    return sorted(roles, key=rank)


def _labels(target: _Annotation, part: str) -> Iterator[Label]:
    own = (name for name in target.attributes if name not in (brat.UNANCHORED, names.MISSED_GOLD))
    classes, comment = tuple(dict.fromkeys(map(names.class_of, own))), " ".join(target.comments).strip()
    if classes or comment:
        yield Label(classes, comment, part=part)
