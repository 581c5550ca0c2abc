"""Adds references, sources, media or documents to a stored set. It is an import of files whose roles are stated."""

from collections.abc import Sequence

from evalhub.accounts.models import User
from evalhub.benchmarks.models import EvalSet
from evalhub.benchmarks.set_updates import appender_of
from evalhub.importing import services, upload_files
from evalhub.importing.documents import add_documents
from evalhub.importing.outcomes import ImportedSet
from evalhub.importing.reading import read_for_set
from evalhub.importing.upload_files import UploadedFile
from scoring.errors import InputError
from scoring.formats.inputs import ReadOptions

# The roles of `upload_files` that a file may have here.
ADDED_ROLES = ("gold", "source", "documents")


def add_to_set(
    *, eval_set: EvalSet, files: Sequence[UploadedFile], options: ReadOptions, replace_references: bool, user: User
) -> ImportedSet:
    if appender_of(eval_set.task):
        raise InputError("A log holds its own gold and sources, so it takes none from other files.")
    if not files:
        raise InputError("Choose a file to add.")
    if other := [file.role for file in files if file.role not in ADDED_ROLES]:
        raise InputError(f"There is no file field named {other[0]!r} here. Choose from: {', '.join(ADDED_ROLES)}.")
    reading = read_for_set(eval_set, upload_files.handed(files, eval_set.slug), options, user)
    if reading.documents:
        return add_documents(
            eval_set=eval_set, places=reading.documents, user=user, replace_references=replace_references
        )
    return services.import_datasets(
        task=eval_set.task, datasets=reading.sets, user=user, replace_references=replace_references
    )[0]
