"""One row of a file of ratings, whatever its format, and the checks that it must pass by itself."""

from dataclasses import dataclass, field
from typing import Any

from scoring.errors import InputError
from scoring.formats import limits
from scoring.formats.files import InputFile
from scoring.human.formats.set_description import SetDescription
from scoring.human.ratings import ErrorSpan
from scoring.human.weights import CLASS_WEIGHTS, SEVERITIES, SEVERITY_WEIGHT, fold, is_weight


@dataclass(slots=True)
class Row:
    """A rating, or a part of one. Offsets count in this row's own texts."""

    line: int
    system: str
    document: str
    segment: str
    rater: str
    source: str
    target: str
    # The example's number in the whole set, if the file has one.
    number: str = ""
    references: tuple[str, ...] = ()
    group: str = ""
    tags: tuple[str, ...] = ()
    about: SetDescription | None = None
    spans: tuple[ErrorSpan, ...] = ()
    score: float | None = None
    checks: tuple[bool, ...] = ()
    check_only: bool = False
    details: dict[str, Any] = field(default_factory=dict)

    @property
    def place(self) -> tuple[str, str]:
        return self.document, self.segment

    @property
    def is_our_export(self) -> bool:
        from scoring.human.formats.sessions import SESSION

        return SESSION in self.details


def check_sizes(file: InputFile, row: Row) -> None:
    names = {"system": row.system, "rater": row.rater, "document": row.document, "segment": row.segment}
    for what, name in names.items():
        if not name and what != "document":
            raise InputError(f"names no {what}.", file=file.name, line=row.line)
        if len(name) > limits.MAX_NAME_CHARACTERS:
            cause = f"the {what} is longer than {limits.MAX_NAME_CHARACTERS} characters, the limit."
            raise InputError(cause, file=file.name, line=row.line)
    if max(map(len, (row.source, row.target, *row.references))) > limits.MAX_LINE_CHARACTERS:
        cause = f"has a text longer than {limits.MAX_LINE_CHARACTERS:,} characters, the limit."
        raise InputError(cause, file=file.name, line=row.line)


def check_weights(file: InputFile, row: Row) -> None:
    """An error of an unknown severity would cost nothing. Our exports state every weight that is not 0."""
    for span in row.spans:
        by_class, by_severity = span.details.get(CLASS_WEIGHTS, {}), span.details.get(SEVERITY_WEIGHT, 0)
        if not isinstance(by_class, dict) or not all(map(is_weight, [by_severity, *by_class.values()])):
            raise InputError("states a weight that is not a number from 0 up.", file=file.name, line=row.line)
        is_known = fold(span.severity) in ("", *SEVERITIES) or SEVERITY_WEIGHT in span.details
        if not (is_known or row.is_our_export) and row.score is None:
            cause = f"the severity {span.severity[:40]!r} has no weight. Those of MQM are: {', '.join(SEVERITIES)}."
            raise InputError(cause, file=file.name, line=row.line)
