"""Opens a zip that anyone may have made, within bounds on memory."""

import os
import sys
import weakref
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from scoring.errors import InputError
from scoring.formats import limits

if sys.version_info >= (3, 14):
    import zipfile

    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError, zipfile

# What zipfile raises for a damaged, encrypted or strangely compressed archive.
UNREADABLE = (
    OSError,
    EOFError,
    zipfile.BadZipFile,
    zlib.error,
    ZstdError,
    RuntimeError,
    NotImplementedError,
    ValueError,
)
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_ZSTANDARD)
_UTF8_NAME = 0x800
_INDEX_BYTES_PER_FILE = 400
# Each entry of a zip's index starts with these bytes (PKWARE's APPNOTE.TXT, 4.3.12).
_ENTRY_SIGNATURE = b"PK\x01\x02"


@dataclass(frozen=True, slots=True)
class Member:
    archive: zipfile.ZipFile
    info: zipfile.ZipInfo

    @property
    def name(self) -> str:
        if not self.info.flag_bits & _UTF8_NAME:
            # The zip programs of macOS and Linux write UTF-8 without saying so.
            with suppress(UnicodeError):
                return self.info.filename.encode("cp437").decode()
        return self.info.filename

    def open(self) -> IO[bytes]:
        # A member that is packed with LZMA can ask for any amount of memory, and bzip2 is as rare and far slower.
        if self.info.compress_type not in _METHODS:
            raise NotImplementedError(
                "its compression is not Deflate or Zstandard, so zip it again with the usual settings"
            )
        return self.archive.open(self.info)

    def read(self) -> bytes:
        # Asking for the declared size keeps a member that lies about it from filling memory.
        with self.open() as stream:
            return stream.read(self.info.file_size + 1)


def list_members(name: str, source: Path | IO[bytes]) -> Iterator[Member]:
    """The zip's files, without its folders. `name` is for messages."""
    try:
        archive = _open(source)
    except _IndexTooLarge as error:
        cause = f"lists more than {limits.MAX_FILES:,} files, the limit, or very long paths."
        raise InputError(cause, file=name) from error
    except UNREADABLE as error:
        raise InputError("is not a zip file, or is damaged.", file=name) from error
    return (Member(archive, info) for info in archive.infolist() if not info.filename.endswith(("/", "\\")))


def _open(source: Path | IO[bytes]) -> zipfile.ZipFile:
    with ExitStack() as cleanup:
        stream = _LimitedStream(cleanup.enter_context(source.open("rb")) if isinstance(source, Path) else source)
        archive = zipfile.ZipFile(stream)
        stream.is_limited = False
        # The file stays open for as long as any member refers to the archive.
        weakref.finalize(archive, cleanup.pop_all().close)
    return archive


class _IndexTooLarge(Exception):
    pass


class _LimitedStream:
    """Limits what zipfile may read while it opens an archive, because it makes an object of every entry in the index.

    The entries are counted as they are read, so it does not matter how many the archive claims to have.
    """

    def __init__(self, stream: IO[bytes]) -> None:
        self.is_limited = True
        self._stream = stream
        self._bytes_left = _INDEX_BYTES_PER_FILE * limits.MAX_FILES
        # Folders have entries too.
        self._entries_left = 2 * limits.MAX_FILES

    def read(self, size: int = -1) -> bytes:
        if not self.is_limited:
            return self._stream.read(size)
        if size > self._bytes_left:
            raise _IndexTooLarge
        content = self._stream.read(size)
        self._bytes_left -= len(content)
        self._entries_left -= content.count(_ENTRY_SIGNATURE)
        if self._entries_left < 0:
            raise _IndexTooLarge
        return content

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        return self._stream.seek(offset, whence)

    def tell(self) -> int:
        return self._stream.tell()

    def seekable(self) -> bool:
        return True
