"""What an import tells its user: how many tuples it read, skipped or found outside the set, and which.

The JSON has `format`; `summary`; `read` (every tuple in the file), which is `kept` + `skipped` + `outside`;
`unreadable` (lines); `skipped_tuples` and `outside_tuples` (`file`, `line`, `sentence`, `sentence_id`, `relation`;
the skipped also `example`); `unreadable_lines` (`file`, `line`, `text`); and `labels`, which `labels_in` reads.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from scoring.errors import InputError
from scoring.oie import limits
from scoring.oie.formats.records import Record, Unreadable
from scoring.oie.tokens import has_word


class Report:
    def __init__(self, file_format: str) -> None:
        self.format = file_format
        self.read = 0
        self.skipped: list[dict[str, Any]] = []
        self.outside: list[dict[str, Any]] = []
        self.unreadable: list[dict[str, Any]] = []
        self.respelled: list[dict[str, Any]] = []
        self.labels: list[dict[str, Any]] = []

    def checked(self, records: Iterable[Record | Unreadable]) -> Iterator[Record]:
        for record in records:
            if isinstance(record, Unreadable):
                self.unreadable.append(record._asdict())
            elif cause := limits.excess(record.sentence, record.relation):
                raise InputError(cause, file=record.file, line=record.line)
            else:
                yield record

    def count(self, record: Record, example: int | None, index: int) -> None:
        """Count a tuple that becomes number `index` of an example, or that belongs to no example of the set."""
        if record.relation is None:
            return
        if example is not None and record.labels:
            target = {"missed": record.relation.to_json()} if record.missed else {"index": index}
            self.labels += [{"example": example, **target, **label.to_json()} for label in record.labels]
        if record.missed:
            return
        if index >= limits.MAX_TUPLES:
            cause = f"gives one sentence more than {limits.MAX_TUPLES:,} tuples, the limit."
            raise InputError(cause, file=record.file, line=record.line)
        self.read += 1
        if not has_word(record.relation.predicate.text):
            self.skipped.append({**_listed(record), "example": example})
        elif example is None:
            self.outside.append(_listed(record))

    def to_json(self) -> dict[str, Any]:
        summary = f"{self.read:,} tuples read, {len(self.skipped):,} skipped, {len(self.outside):,} outside the set"
        return {
            "format": self.format,
            "summary": summary + (f", with {len(self.labels):,} labels to add on the Files tab" if self.labels else ""),
            "read": self.read,
            "kept": self.read - len(self.skipped) - len(self.outside),
            "skipped": len(self.skipped),
            "outside": len(self.outside),
            "unreadable": len(self.unreadable),
            "skipped_tuples": self.skipped,
            "outside_tuples": self.outside,
            "unreadable_lines": self.unreadable,
            "labels": self.labels,
        }

    def warnings(self) -> list[str]:
        total = f"of {self.read:,} tuples"
        notes = [
            (self.skipped, f"{total} have no word in their predicate, so exact, containment and relaxed skip them"),
            (self.outside, f"{total} are about sentences outside the set, and are not scored"),
            (
                self.respelled,
                f"{total} spell their sentence otherwise than the set, so CaRB and OIE2016 leave them out",
            ),
            (
                self.unreadable,
                "of its lines or entries hold no sentence, tuple or fact that can be read, and were skipped",
            ),
        ]
        return [f"{items[0]['file']}: {len(items):,} {note} ({_where(items[0])})." for items, note in notes if items]


def _where(item: dict[str, Any]) -> str:
    if item["line"]:
        return f"first at line {item['line']}"
    return f"first: {(item.get('sentence') or item.get('sentence_id') or item.get('text', ''))[:60]!r}"


def _listed(record: Record) -> dict[str, Any]:
    return {
        "file": record.file,
        "line": record.line,
        "sentence": record.sentence,
        "sentence_id": record.sentence_id,
        "relation": record.relation and record.relation.to_json(),
    }
