"""Writes ratings as a brat collection: RATER/SYSTEM/NUMBER.txt and .ann, with NUMBER.source.* for source spans."""

import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO, RawIOBase
from itertools import count
from typing import Any

from scoring.formats.files import InputFile
from scoring.human.formats.records import Record
from scoring.human.ratings import SOURCE, TARGET, ErrorSpan
from scoring.oie.formats.brat_names import COMMENT, UNANCHORED
from scoring.oie.formats.brat_writer import one_line

_CONF = "annotation.conf"
_MISSING = "Missing"
_NO_EVENTS_AND_OUR_FLAG = f"[events]\n\n[attributes]\n{_MISSING}\t"
# brat has no empty span, so a blank text that has errors gets this to carry them.
_PLACEHOLDER = "[MISSING]"


def brat_zip(records: Iterable[Record]) -> Iterator[bytes]:
    """The bytes of a zip, piece by piece."""
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, text in brat_files(records):
            archive.writestr(path, text)
            yield pipe.drain()
    yield pipe.drain()


def brat_files(records: Iterable[Record]) -> Iterator[tuple[str, str]]:
    """The path and content of each file; `annotation.conf` comes last."""
    raters, systems = _Names(r"[^\w.+-]|^\.|\.$"), _Names(r"[^\w.+-]|^\.|\.$")
    types, severities = _Names("[^A-Za-z0-9_-]"), _Names("[^A-Za-z0-9_-]")
    for record in records:
        rating = record.rating
        if rating.check_only:
            continue
        stem = f"{raters[rating.rater]}/{systems[rating.item.system]}/{rating.item.example + 1:06}"
        for side, name, text in ((TARGET, stem, record.target), (SOURCE, f"{stem}.source", record.source)):
            spans = [span for span in rating.spans if span.side == side]
            if spans or side == TARGET:
                text += _PLACEHOLDER if spans and not text.strip() else ""
                yield f"{name}.txt", text
                yield f"{name}.ann", "".join(_annotations(text, spans, types, severities))
    attributes = [f"{name}\tArg:<ENTITY>\n" for name in (_MISSING, UNANCHORED)]
    if severities:
        attributes.append(f"Severity\tArg:<ENTITY>, Value:{'|'.join(sorted(severities.values()))}\n")
    entities = "".join(f"{name}\n" for name in sorted(types.values()))
    overlap = "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>\n"
    sections = f"[entities]\n{entities}\n[relations]\n{overlap}\n[events]\n\n[attributes]\n"
    yield _CONF, sections + "".join(attributes)


def declares_error_labels(file: InputFile) -> bool:
    """Whether it is the `annotation.conf` that `brat_files` writes."""
    return file.name.endswith(_CONF) and _NO_EVENTS_AND_OUR_FLAG in file.head()


def _annotations(text: str, spans: Sequence[ErrorSpan], types: "_Names", severities: "_Names") -> Iterator[str]:
    """One entity for each class of each span. An error that marks nothing is set on the first word."""
    entities, attributes = count(1), count(1)
    for span in spans:
        fragments = _fragments(text, span.positions)
        flags = [] if fragments else [_MISSING if span.missing else UNANCHORED]
        fragments = fragments or [next(re.finditer(r"\S+", text)).span()]
        offsets = ";".join(f"{start} {end}" for start, end in fragments)
        marked = " ".join(text[start:end] for start, end in fragments)
        for path in span.classes or ("Error",):
            number = next(entities)
            yield f"T{number}\t{types[path]} {offsets}\t{marked}\n"
            if span.severity:
                yield f"A{next(attributes)}\tSeverity T{number} {severities[span.severity.capitalize()]}\n"
            for flag in flags:
                yield f"A{next(attributes)}\t{flag} T{number}\n"
            if span.comment:
                yield f"#{number}\t{COMMENT} T{number}\t{one_line(span.comment)}\n"


def _fragments(text: str, positions: range) -> list[tuple[int, int]]:
    """The span, split at line breaks and tabs."""
    marked = text[positions.start : positions.stop]
    cuts = [at for at, old, new in zip(positions, marked, one_line(marked), strict=True) if old != new]
    bounds = zip([positions.start, *(cut + 1 for cut in cuts)], [*cuts, positions.stop], strict=True)
    return [(start, end) for start, end in bounds if start < end]


class _Names(dict[str, str]):
    """Gives each name a spelling without the `forbidden` characters, distinct even where case is ignored."""

    def __init__(self, forbidden: str) -> None:
        self._forbidden = forbidden
        self._used = {_CONF}

    def __missing__(self, name: str) -> str:
        stem = safe = re.sub(self._forbidden, "_", name) or "_"
        numbers = count(2)
        while safe.casefold() in self._used:
            safe = f"{stem}-{next(numbers)}"
        self._used.add(safe.casefold())
        self[name] = safe
        return safe


class _Pipe(RawIOBase):
    """Cannot seek, which makes zipfile write strictly forwards."""

    def __init__(self) -> None:
        self._buffer = BytesIO()

    def write(self, data: Any) -> int:
        return self._buffer.write(data)

    def drain(self) -> bytes:
        data, self._buffer = self._buffer.getvalue(), BytesIO()
        return data
