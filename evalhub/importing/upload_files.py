"""The files of an upload with their roles, as a request brings them and as the storage keeps them."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

from django.core.files import File
from django.core.files.storage import default_storage
from django.utils.datastructures import MultiValueDict

from evalhub.importing import import_lock, job_files
from scoring.errors import InputError
from scoring.formats.files import LOOSE_FILES, InputFile, Tree
from scoring.formats.reading import Handed

# `file` is a zip, a file that holds a whole set, or a member of a laid-out folder; the others have a stated role.
ROLES = {
    "file": "Recognise it",
    "gold": "References or gold",
    "pred": "Outputs",
    "source": "Sources or media",
    "tag": "Tags",
    "dense": "Dense relevance",
    "documents": "Documents",
    "scores": "Outside scores",
}


@dataclass(frozen=True)
class UploadedFile:
    role: str
    path: str
    content: File
    # Its name in the storage, if it is there.
    stored: str = ""

    def as_input(self) -> InputFile:
        return InputFile.from_stream(self.path, self.content.size, self.content)


def files_of(fields: "MultiValueDict[str, Any]", paths: Sequence[str] = ()) -> list[UploadedFile]:
    """The files of a multipart request. Django drops their folders, so `paths` may give those of the field `file`."""
    if unknown := [name for name in fields if name not in ROLES]:
        raise InputError(f"There is no file field named {unknown[0]!r}. Choose from: {', '.join(ROLES)}.")
    if paths and len(paths) != len(fields.getlist("file")):
        raise InputError("Give one entry in `paths` for each `file`, or none.")
    if any("\0" in path for path in paths):
        raise InputError("The path of a file holds a NUL character.")
    return [
        UploadedFile(role, paths[number] if paths and role == "file" else content.name, content)
        for role in ROLES
        for number, content in enumerate(fields.getlist(role))
    ]


def handed(files: Sequence[UploadedFile], set_name: str = "") -> Handed:
    laid_out, gold, predictions, sources, tags, dense, documents, scores = (
        [file.as_input() for file in files if file.role == role] for role in ROLES
    )
    if not files:
        raise InputError("No file was sent. Give a zip in the field `file`.")
    if len(documents) > 1:
        raise InputError("is a second file of documents, but a set has one.", file=documents[1].name)
    if laid_out and len(laid_out) + len(documents) + len(scores) < len(files):
        raise InputError("Some of the files have a role, and others have none. Give a role to all of them, or to none.")
    whole: Tree | InputFile | None = next(iter(laid_out), None)
    if len(laid_out) > 1:
        whole = Tree.of(LOOSE_FILES, ((file.name, file) for file in laid_out))
    stated = (gold, predictions, sources, tags, dense)
    return Handed(whole, *stated, set_name, scores=scores, documents=next(iter(documents), None))


@contextmanager
def kept(files: Sequence[UploadedFile]) -> Iterator[list[dict[str, str]]]:
    """Gives JSON for `opened`, to be saved in a row before the context ends. After a failure no new file stays."""
    with import_lock.at_work(), ExitStack() as on_failure:
        records = []
        for file in files:
            if not (stored := file.stored):
                stored = job_files.keep(file.content)
                on_failure.callback(default_storage.delete, stored)
            records.append({"role": file.role, "path": file.path, "stored": stored})
        yield records
        on_failure.pop_all()


@contextmanager
def opened(records: Sequence[Mapping[str, str]]) -> Iterator[list[UploadedFile]]:
    with ExitStack() as stack:
        contents = [stack.enter_context(default_storage.open(each["stored"])) for each in records]
        yield [UploadedFile(content=content, **each) for each, content in zip(records, contents, strict=True)]
