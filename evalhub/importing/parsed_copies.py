"""What an upload was read as, kept in the storage so that a later request or a worker need not parse it again.

A copy is a pickle, so it is signed with the site's secret key, as the queue's messages are. The signature also covers
the release, the fields of a set's parts and how the files were read. Where it does not match there is no copy, and the
files are read instead.
"""

import hmac
import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import fields
from io import BytesIO
from operator import attrgetter
from typing import Any

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils.crypto import salted_hmac
from django.utils.functional import cached_property

from evalhub.importing import job_files
from scoring.data import Dataset, Example, Output, OutsideScore, Part, Relation, Settings, SystemOutputs
from scoring.errors import InputError
from scoring.formats.files import InputFile, Tree
from scoring.formats.zips import Member
from scoring.version import __version__

_SIGNATURE_BYTES = 32
# An uploaded zip may hold a zip of media.
_ZIPS_DEEP = 2
_NUMEROUS = (Example, Output, Relation, Part)


def keep(datasets: Sequence[Dataset], key: str) -> str:
    """Returns the copy's name in the storage. `key` stands for the files and the options that they were read with.

    The name is empty where a plug-in's format has put something into a set that cannot be pickled.
    """
    content = BytesIO()
    try:
        _Pickler(content).dump(datasets)
    except (pickle.PicklingError, AttributeError, TypeError, RecursionError):
        return ""
    return job_files.keep(ContentFile(_signature(key, content.getvalue()) + content.getvalue()))


def load(name: str, key: str, files: Sequence[InputFile]) -> list[Dataset] | None:
    """Media are not part of the copy. They are found again in `files`, unless a plug-in's format has made them."""
    # Besides a file, a class may be missing: one of a plug-in that has changed since.
    with suppress(FileNotFoundError, KeyError, ImportError, AttributeError), default_storage.open(name) as copy:
        signature, content = copy.read(_SIGNATURE_BYTES), copy.read()
        if hmac.compare_digest(signature, _signature(key, content)):
            return _Unpickler(content, files).load()
    return None


def _signature(key: str, content: bytes) -> bytes:
    # An updated checkout may still have the same version, and a pickle gives values to fields by their order.
    layout = [
        [field.name for field in fields(cls)] for cls in (Dataset, SystemOutputs, OutsideScore, Settings, *_NUMEROUS)
    ]
    return salted_hmac(f"{__name__} {__version__} {layout} {key}", content, algorithm="sha256").digest()


def _by_fields(cls: Any) -> Callable[[Any], Any]:
    """Several times as fast as the way in which a frozen dataclass pickles itself."""
    values = attrgetter(*(field.name for field in fields(cls)))
    return lambda instance: (cls, values(instance))


class _Pickler(pickle.Pickler):
    dispatch_table = {
        **{cls: _by_fields(cls) for cls in _NUMEROUS},
        InputFile: lambda file: (InputFile, _identity(file)),
    }


class _Unpickler(pickle.Unpickler):
    def __init__(self, content: bytes, files: Sequence[InputFile]) -> None:
        super().__init__(BytesIO(content))
        self._files = files

    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name)
        return self._find_file if found is InputFile else found

    def _find_file(self, name: str, checksum: str) -> InputFile:
        return self._by_identity[name, checksum]

    @cached_property
    def _by_identity(self) -> dict[tuple[str, str], InputFile]:
        return {_identity(file): file for file in _with_members(self._files, _ZIPS_DEEP)}


def _identity(file: InputFile) -> tuple[str, str]:
    """The members of two zips may have one name. A zip states their checksums, so no file has to be read for this."""
    return file.name, file.checksum() if isinstance(file.origin, Member) else ""


def _with_members(files: Iterable[InputFile], depth: int) -> Iterator[InputFile]:
    for file in files:
        yield file
        if depth and file.suffix == ".zip":
            # A damaged zip that no reader needed holds none of the media.
            with suppress(InputError):
                yield from _with_members(Tree.from_zipped(file).files.values(), depth - 1)
