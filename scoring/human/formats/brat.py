"""Lays ratings out as a brat collection: RATER/SYSTEM/NUMBER.txt and .ann, with NUMBER.source.* for source spans."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from scoring.formats import brat
from scoring.formats.files import InputFile
from scoring.formats.zip_writer import zip_chunks
from scoring.human.formats.records import Record
from scoring.human.model_labelled import SUGGESTED_BY
from scoring.human.ratings import SOURCE, TARGET, ErrorSpan

_MISSING = "Missing"
_NO_EVENTS_AND_OUR_FLAG = f"[events]\n\n[attributes]\n{_MISSING}\t"
# brat has no empty span, so a blank text that has errors gets this to carry them.
_PLACEHOLDER = "[MISSING]"
_UNSAFE_IN_A_PATH = r"[^\w.+-]|^\.|\.$"
_UNSAFE_IN_A_TYPE = "[^A-Za-z0-9_-]"


def brat_zip(records: Iterable[Record]) -> Iterator[bytes]:
    return zip_chunks(_files(records))


def declares_error_labels(file: InputFile) -> bool:
    """Whether it is the `annotation.conf` that `brat_zip` writes."""
    return file.name.endswith(brat.CONFIGURATION_FILE) and _NO_EVENTS_AND_OUR_FLAG in file.head()


def _files(records: Iterable[Record]) -> Iterator[tuple[str, str]]:
    """The path and text of each file. The configuration comes last, since it lists the types that were used."""
    raters, systems = _SafeNames(_UNSAFE_IN_A_PATH), _SafeNames(_UNSAFE_IN_A_PATH)
    types, severities = _SafeNames(_UNSAFE_IN_A_TYPE), _SafeNames(_UNSAFE_IN_A_TYPE)
    for record in records:
        rating = record.rating
        if rating.check_only:
            continue
        stem = f"{raters[rating.rater]}/{systems[rating.item.system]}/{rating.item.example + 1:06}"
        for side, name, text in ((TARGET, stem, record.target), (SOURCE, f"{stem}.source", record.source)):
            spans = [span for span in rating.spans if span.side == side]
            if spans and not text.strip():
                text += _PLACEHOLDER
            if spans or side == TARGET:
                yield f"{name}.txt", text
                yield f"{name}.ann", _annotations(text, spans, types, severities)
    attributes: list[tuple[str, list[str]]] = [(_MISSING, []), (brat.UNANCHORED, [])]
    if severities:
        attributes.append(("Severity", sorted(severities.values())))
    entities = sorted(types.values())
    declared = brat.configuration(entities=entities, events={}, attributes=attributes, target="<ENTITY>")
    yield brat.CONFIGURATION_FILE, declared


def _annotations(text: str, spans: Sequence[ErrorSpan], types: "_SafeNames", severities: "_SafeNames") -> str:
    """One entity for each class of each span. An error that marks nothing is put on the first word."""
    file, numbers = brat.AnnotationFile(), count(1)
    for span in spans:
        anchored = _fragments(text, span.positions)
        fragments = anchored or [next(re.finditer(r"\S+", text)).span()]
        marked = " ".join(text[start:end] for start, end in fragments)
        for path in span.classes or ("Error",):
            entity, number = file.add_span(types[path], fragments, marked), next(numbers)
            if span.severity:
                file.add_attribute("Severity", entity, severities[span.severity.capitalize()])
            if not anchored:
                file.add_attribute(_MISSING if span.missing else brat.UNANCHORED, entity)
            suggested = (
                f"Suggested by a model: {', '.join(names)}." if (names := span.details.get(SUGGESTED_BY)) else ""
            )
            if note := " ".join(filter(None, (span.comment, suggested))):
                file.add_note(brat.COMMENT, entity, note, number)
    return "".join(file.lines)


def _fragments(text: str, positions: range) -> list[tuple[int, int]]:
    """The span, split at line breaks and tabs."""
    marked = text[positions.start : positions.stop]
    cuts = [at for at, old, new in zip(positions, marked, brat.one_line(marked), strict=True) if old != new]
    bounds = zip([positions.start, *(cut + 1 for cut in cuts)], [*cuts, positions.stop], strict=True)
    return [(start, end) for start, end in bounds if start < end]


class _SafeNames(dict[str, str]):
    """Gives each name a spelling without the `forbidden` characters, distinct even where case is ignored."""

    def __init__(self, forbidden: str) -> None:
        self._forbidden = forbidden
        self._used = {brat.CONFIGURATION_FILE}

    def __missing__(self, name: str) -> str:
        stem = safe = re.sub(self._forbidden, "_", name) or "_"
        numbers = count(2)
        while safe.casefold() in self._used:
            safe = f"{stem}-{next(numbers)}"
        self._used.add(safe.casefold())
        self[name] = safe
        return safe
