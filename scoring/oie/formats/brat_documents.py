"""brat's documents as one gold or one system: pairs of `.txt` and `.ann`, loose or in a zip."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath

from scoring.data import Example
from scoring.errors import InputError
from scoring.formats import limits
from scoring.formats.base import Claim
from scoring.formats.files import InputFile, Tree
from scoring.formats.inputs import ReadOptions
from scoring.oie.formats.base import TupleFormat
from scoring.oie.formats.records import Lines, Record
from scoring.registry import register_format


@register_format
class Brat(TupleFormat):
    name = "brat"
    label = "brat's standoff"
    holds_outputs = True

    def claim_content(self, file: InputFile, options: ReadOptions) -> Claim:
        with suppress(InputError):
            members = Tree.from_zipped(file).files.values() if file.suffix == ".zip" else [file]
            return Claim.SURELY if has_annotations(members) else Claim.NOT
        return Claim.NOT

    def records(self, file: InputFile, options: ReadOptions) -> Iterator[Record]:
        return read_documents([file], options.encoding)


def has_annotations(files: Iterable[InputFile]) -> bool:
    return any(file.suffix == ".ann" for file in files)


def document_of(file: InputFile) -> PurePosixPath:
    path = PurePosixPath(file.name.replace("\\", "/"))
    return path.parent / PurePosixPath(file.stem.replace("\\", "/")).name


def unzipped(files: Iterable[InputFile]) -> list[InputFile]:
    """Without brat's configuration."""
    found = []
    for file in files:
        if file.suffix == ".zip":
            members = Tree.from_zip(file.name, file.content()).files
            kept = [
                replace(each, name=f"{file.name}/{path}") for path, each in members.items() if each.suffix != ".conf"
            ]
            if not kept:
                raise InputError("is empty.", file=file.name)
            found += kept
        elif file.suffix != ".conf":
            found.append(file)
    return found


def read_documents(files: Sequence[InputFile], encoding: str, known_text: str = "") -> Iterator[Record]:
    """A system's `.ann` may come alone; its text is then the set's sentences, one per line."""
    from scoring.oie.formats.brat_reader import read_brat

    if not has_annotations(files):
        raise InputError("has no .ann file with it. Give brat's .txt and .ann, or a zip of them.", file=files[0].name)
    texts = {document_of(file): file for file in files if file.suffix == ".txt"}
    annotations = {document_of(file): file for file in files if file.suffix == ".ann"}
    for file in files:
        if file.suffix not in (".txt", ".ann"):
            raise InputError("is neither .txt nor .ann, so it cannot be read with brat's files.", file=file.name)
    for document in sorted(texts.keys() | annotations.keys()):
        file = annotations.get(document) or InputFile.from_bytes("", b"")
        lines = Lines(file.name, file.lines(encoding, strip=False))
        if document in texts:
            texts[document].check_lines(encoding, limits.MAX_ROW_CHARACTERS)
            records = read_brat(lines, texts[document].name, texts[document].text(encoding))
        elif known_text and len(files) == 1:
            records = read_brat(lines, "the set's list of sentences", known_text)
        else:
            raise InputError("needs its .txt file with it. Give both, or a zip of them.", file=file.name)
        about = Example(document=document.name) if len(texts) > 1 else None
        yield from (record._replace(about=about) for record in records)
