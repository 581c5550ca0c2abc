"""Reads a file that names the document of each example, and perhaps its domain."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from scoring.data import Dataset, Example
from scoring.errors import InputError
from scoring.formats import limits
from scoring.formats.aligned import read_lines_for
from scoring.formats.files import InputFile
from scoring.formats.joining import have_ids
from scoring.formats.names import checked_name, first_spellings

DOCS_SUFFIX = ".docs"
# The domain of the line that marks WMT's files for those who clean training data. It is no domain of the set.
CANARY = "canary"
_HEADERS = {"document", "documents", "doc", "document_id", "doc_id", "docid"}


class Place(NamedTuple):
    """Where an example is from. Either may be empty."""

    domain: str
    document: str


def read_documents(file: InputFile, examples: Sequence[Example], encoding: str, warnings: list[str]) -> list[Place]:
    """A line is a document's name, a domain and a document, or an example's id and a document."""
    lines = file.lines(encoding)
    if not any(lines):
        raise InputError("has only blank lines, so it names no document.", file=file.name)
    for number, line in enumerate(lines, 1):
        if len(line) > 2 * limits.MAX_NAME_CHARACTERS:
            raise InputError("is too long for the name of a document.", file=file.name, line=number)
    if by_id := _by_id(lines, examples, file):
        return checked_places(by_id, file.name)
    has_header = len(lines) == len(examples) + 1 and lines[-1] and "".join(lines[0].lower().split()[-1:]) in _HEADERS
    lines = lines[1:] if has_header else read_lines_for(file, len(examples), encoding, warnings)
    return checked_places(_by_order(lines, file, first=2 if has_header else 1), file.name)


def checked_places(places: Sequence[Place], file: str = "") -> list[Place]:
    """With one spelling of each name, and without the canary's domain."""
    domains, documents = (first_spellings(names) for names in zip(*places, strict=True))
    try:
        for what, names in (("tag", domains), ("document", documents)):
            for name in filter(None, names.values()):
                checked_name(name, what)
    except InputError as error:
        raise InputError(f"cannot be read as documents. {error}", file=file) from error
    if len(domains) > limits.MAX_TAGS:
        raise InputError(f"has {len(domains):,} domains; the limit is {limits.MAX_TAGS:,}.", file=file)
    return [Place("" if domain.lower() == CANARY else domains[domain], documents[name]) for domain, name in places]


def _by_order(lines: Sequence[str], file: InputFile, first: int) -> list[Place]:
    """A name may hold spaces, so a tab follows a domain. In WMT's `.docs` files any white space will do."""
    rows = [line.split(None if file.suffix == DOCS_SUFFIX else "\t", 1) if line else [] for line in lines]
    width = len(next(filter(None, rows), []))
    for number, (row, line) in enumerate(zip(rows, lines, strict=True), first):
        if row and (len(row) != width or "\t" in row[-1].strip()):
            shape = "DOMAIN DOCUMENT" if width == 2 else "only a document's name, like the first"
            raise InputError(f"must be {shape}, not {line[:60]!r}.", file=file.name, line=number)
    return [Place(*["", "", *map(str.strip, row)][-2:]) for row in rows]


def _by_id(lines: Sequence[str], examples: Sequence[Example], file: InputFile) -> list[Place] | None:
    """For a file such as Kaldi's `utt2spk` or `segments`. `None` unless its lines begin with ids of the set."""
    if not have_ids(examples):
        return None
    ids = [str(example.facts["id"]) for example in examples]
    rows = [line.split("\t" if "\t" in line else None) for line in lines]
    documents = {row[0].strip(): row[1].strip() for row in rows if len(row) > 1}
    if 2 * len(documents.keys() & set(ids)) <= min(len(ids), len(lines)):
        return None
    if lacking := next((id_ for id_ in ids if id_ not in documents), None):
        raise InputError(f"names documents by the ids of examples, but has no line for {lacking}.", file=file.name)
    return [Place("", documents[id_]) for id_ in ids]


def in_places(examples: Sequence[Example], places: Sequence[Place]) -> list[Example]:
    """The examples with their documents, and with their domains as tags."""
    return [
        replace(example, document=document, tags=tuple(dict.fromkeys(filter(None, (domain, *example.tags)))))
        for example, (domain, document) in zip(examples, places, strict=True)
    ]


def with_documents(dataset: Dataset, file: InputFile, encoding: str) -> Dataset:
    """The file's documents take the place of any that the gold names."""
    warnings = list(dataset.warnings)
    places = read_documents(file, dataset.examples, encoding, warnings)
    formats = dataset.formats | {file.name: "documents"}
    return replace(dataset, examples=in_places(dataset.examples, places), warnings=warnings, formats=formats)
