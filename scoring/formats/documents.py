"""Reads a file that names the document of each example, and perhaps its domain."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from scoring.data import Dataset, Example
from scoring.errors import InputError
from scoring.formats.aligned import read_lines_for
from scoring.formats.files import InputFile

DOCS_SUFFIX = ".docs"
# The domain of the line that marks WMT's files for those who clean training data. It is no domain of the set.
CANARY = "canary"


class Place(NamedTuple):
    """Where an example is from. Either may be empty."""

    domain: str
    document: str


def read_documents(file: InputFile, count: int, encoding: str, warnings: list[str]) -> list[Place]:
    """A line is a document's name, or a domain and a document. A blank line is an example in no document.

    A name may hold spaces, so the two are parted by a tab. In WMT's `.docs` files any white space will do.
    """
    lines = read_lines_for(file, count, encoding, warnings)
    if not any(lines):
        raise InputError("has only blank lines, so it names no document.", file=file.name)
    rows = [line.split(None if file.suffix == DOCS_SUFFIX else "\t", 1) if line else [] for line in lines]
    width = len(next(filter(None, rows)))
    for number, row in enumerate(rows, 1):
        if row and (len(row) != width or "\t" in row[-1].strip()):
            shape = "DOMAIN DOCUMENT" if width == 2 else "only a document's name, like the first"
            raise InputError(f"must be {shape}, not {lines[number - 1][:60]!r}.", file=file.name, line=number)
    places = [Place(*["", "", *map(str.strip, row)][-2:]) for row in rows]
    return [place._replace(domain="") if place.domain.lower() == CANARY else place for place in places]


def in_places(examples: Sequence[Example], places: Sequence[Place]) -> list[Example]:
    """The examples with their documents, and with their domains as tags."""
    return [
        replace(example, document=document, tags=tuple(dict.fromkeys(filter(None, (domain, *example.tags)))))
        for example, (domain, document) in zip(examples, places, strict=True)
    ]


def with_documents(dataset: Dataset, file: InputFile, encoding: str) -> Dataset:
    """The file's documents take the place of any that the gold names."""
    warnings = list(dataset.warnings)
    places = read_documents(file, len(dataset.examples), encoding, warnings)
    formats = dataset.formats | {file.name: "documents"}
    return replace(dataset, examples=in_places(dataset.examples, places), warnings=warnings, formats=formats)
