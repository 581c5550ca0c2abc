"""Presents folders, zips and uploads alike, as named files that are read on demand."""

import codecs
import gzip
import math
import os
import re
import shutil
import tempfile
import unicodedata
import weakref
import zlib
from collections.abc import Callable, Container, Hashable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from io import BytesIO
from itertools import accumulate
from pathlib import Path, PurePosixPath
from typing import IO, Any, TypeVar, cast

from scoring.errors import InputError
from scoring.formats import limits
from scoring.formats.zips import UNREADABLE, Member, list_members

_CHUNK_BYTES = 2**20
_GZIP = ".gz"
_TEXT_SUFFIXES = (".txt", ".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".tmx", ".ann", ".qrels", ".run", ".trec")
_CR_ALONE = "ends its lines with CR alone. Save it with LF or CRLF line ends."
_NAME_THE_ENCODING = "Save it as UTF-8, or name its encoding (--encoding)."
# What to say of a file that is not text, where its name tells that no encoding would help.
_BINARY_FILES = {
    (".xlsx", ".xlsm", ".parquet", ".pq"): "is a workbook or a Parquet file, but here it must be text.",
    (".tar", ".tgz", ".7z", ".rar", ".bz2", ".xz", ".zst"): "is an archive. Unpack it, or pack it as a zip.",
    (".pdf", ".doc", ".docx", ".odt"): "is a document. Save its texts as plain lines.",
    (".pkl", ".pickle", ".npy", ".npz", ".arrow"): "is a program's binary file. Save its data as CSV or JSONL.",
}
# The name of a `Tree` of files that were uploaded without a folder around them.
LOOSE_FILES = "upload"
_CONTROL_CHARACTER = re.compile(r"[\0-\x1f]")

T = TypeVar("T")


class NotText(InputError):
    """A file is not text in the encoding that it is read with."""


@dataclass(frozen=True, slots=True)
class InputFile:
    """`name` is the file as the user knows it, for messages.

    A file whose name ends in `.gz` stands for the file inside it. Only `name`, `size` and `read` are the packed one's.
    """

    name: str
    size: int
    read: Callable[[], bytes]
    # Where it can be read piece by piece, for a file that is too large for memory.
    origin: Path | IO[bytes] | Member | None = None
    _remembered: dict[Hashable, Any] = field(default_factory=dict, init=False, compare=False, repr=False)

    @classmethod
    def from_path(cls, path: Path, name: str = "") -> "InputFile":
        try:
            return cls(name or str(path), path.stat().st_size, path.read_bytes, path)
        except OSError as error:
            raise InputError(f"cannot be read ({error.strerror}).", file=name or str(path)) from error

    @classmethod
    def from_bytes(cls, name: str, content: bytes) -> "InputFile":
        return cls(name, len(content), lambda: content)

    @classmethod
    def from_stream(cls, name: str, size: int, stream: IO[bytes]) -> "InputFile":
        """Whoever opened `stream` closes it."""

        def read() -> bytes:
            stream.seek(0)
            return stream.read()

        return cls(name, size, read, stream)

    @classmethod
    def from_pipe(cls, name: str, pipe: IO[bytes]) -> "InputFile":
        """A pipe can be read only once and need never end, so it is copied to disk until it passes the limit."""
        with ExitStack() as cleanup:
            copy = cleanup.enter_context(tempfile.TemporaryFile())
            while copy.tell() <= limits.MAX_TEXT_FILE_BYTES and (chunk := pipe.read(_CHUNK_BYTES)):
                copy.write(chunk)
            file = cls.from_stream(name, copy.tell(), copy)
            file.check_size()
            weakref.finalize(file.read, cleanup.pop_all().close)
        return file

    @property
    def is_gzipped(self) -> bool:
        return self.name.lower().endswith(_GZIP)

    @property
    def stem(self) -> str:
        return Path(without_gz(self.name)).stem

    @property
    def suffix(self) -> str:
        return self.remember("suffix", lambda: Path(without_gz(self.name)).suffix.lower())

    @property
    def unpacked_size(self) -> int:
        """A gzipped file is measured only until it passes the limit. The size that it states may be false."""

        def measure() -> int:
            size = 0
            # Damage is reported when the file is read, which it may never be.
            with suppress(InputError), self.stream() as stream:
                while size <= limits.MAX_TEXT_FILE_BYTES and (chunk := stream.read(_CHUNK_BYTES)):
                    size += len(chunk)
            return size

        return self.remember("size", measure) if self.is_gzipped else self.size

    @property
    def is_folder(self) -> bool:
        return isinstance(self.origin, Path) and self.origin.is_dir()

    def remember(self, key: Hashable, find: Callable[[], T]) -> T:
        """Find something small out about the file only once, however many formats ask."""
        if key not in self._remembered:
            self._remembered[key] = find()
        return cast(T, self._remembered[key])

    def head(self, encoding: str = "") -> str:
        """Return enough of the file's start to tell its format. It may end in the middle of a line."""

        def read() -> str:
            with self.stream() as stream:
                start = stream.read(_CHUNK_BYTES)
            return self._decode(start, encoding, is_cut=len(start) == _CHUNK_BYTES)

        return self.remember(("head", encoding), read)

    def forget_head(self, encoding: str) -> None:
        """The heads of all files in a folder would fill the memory."""
        self._remembered.pop(("head", encoding), None)

    def check_size(self) -> None:
        if self.unpacked_size > limits.MAX_TEXT_FILE_BYTES:
            raise InputError(f"is larger than {limits.MAX_TEXT_FILE_BYTES // 2**20} MB, the limit.", file=self.name)

    def content(self) -> bytes:
        self.check_size()
        if self.is_gzipped:
            with self.stream() as stream:
                return stream.read()
        try:
            return self.read()
        except UNREADABLE as error:
            raise InputError(f"cannot be read ({error}).", file=self.name) from error

    @contextmanager
    def stream(self) -> Iterator[IO[bytes]]:
        try:
            with ExitStack() as opened:
                stream: IO[bytes]
                if isinstance(self.origin, Path):
                    stream = opened.enter_context(self.origin.open("rb"))
                elif isinstance(self.origin, Member):
                    stream = opened.enter_context(self.origin.open())
                else:
                    stream = BytesIO(self.read()) if self.origin is None else self.origin
                    stream.seek(0)
                yield cast(IO[bytes], opened.enter_context(gzip.open(stream))) if self.is_gzipped else stream
        except InputError:
            raise
        except UNREADABLE as error:
            raise InputError(f"cannot be read or copied ({error}).", file=self.name) from error

    def checksum(self) -> str:
        """Its size and CRC-32, which a zip states, so that its members need not be read to be recognised."""
        if isinstance(self.origin, Member):
            return f"{self.size}-{self.origin.info.CRC:08x}"
        crc = 0
        with self.stream() as stream:
            while chunk := stream.read(_CHUNK_BYTES):
                crc = zlib.crc32(chunk, crc)
        return f"{self.size}-{crc:08x}"

    def text(self, encoding: str = "") -> str:
        return self._decode(self.content(), encoding)

    def _decode(self, content: bytes, encoding: str, *, is_cut: bool = False) -> str:
        """Decode strictly, since a guessed encoding silently misreads short files."""
        encoding = encoding or "utf-8"
        try:
            text = content.decode(encoding).removeprefix("\ufeff")
        except UnicodeDecodeError as error:
            if is_cut and error.end == len(content):
                return self._decode(content[: error.start], encoding)
            line = content.count(b"\n", 0, error.start) + 1
            raise self._not_text(f"is not {encoding} text.", line) from error
        except (LookupError, ValueError) as error:
            raise InputError(f"{encoding!r} is not a known text encoding.") from error
        if "\0" in text and _is_utf_16(text):
            line = text.count("\n", 0, text.index("\0")) + 1
            raise self._not_text("is full of NUL characters, so it may be UTF-16.", line)
        return text

    def _not_text(self, cause: str, line: int) -> NotText:
        for suffixes, what in _BINARY_FILES.items():
            if self.suffix in suffixes:
                return NotText(what, file=self.name)
        return NotText(f"{cause} {_NAME_THE_ENCODING}", file=self.name, line=line)

    def check_lines(self, encoding: str, longest: float = math.inf, *, any_number: bool = False) -> None:
        """Refuse a large file for the number or length of its lines before it is loaded."""
        if self.unpacked_size <= limits.MAX_LINES:
            return
        number, unfinished = 1, 0
        for text in self.pieces(encoding):
            lengths = list(map(len, text.split("\n")))
            lengths[0] += unfinished
            if (length := max(lengths)) > longest + len("\r"):
                if "\n" not in text and "\r" in text.strip():
                    raise InputError(_CR_ALONE, file=self.name)
                raise self._too_long(longest, number + lengths.index(length))
            number, unfinished = number + len(lengths) - 1, lengths[-1]
            if number - 1 > limits.MAX_LINES and not any_number:
                raise InputError(f"has more than {limits.MAX_LINES:,} lines, the limit.", file=self.name)

    def pieces(self, encoding: str) -> Iterator[str]:
        """For checks that must not hold the whole text. Bytes that are not text are left for `text` to refuse."""
        self.check_size()
        self.head(encoding)  # A wrong encoding is the likelier fault, so it is reported first.
        with self.stream() as stream:
            yield from codecs.iterdecode(iter(partial(stream.read, _CHUNK_BYTES), b""), encoding or "utf-8", "replace")

    def _too_long(self, longest: float, line: int) -> InputError:
        return InputError(f"is longer than {longest:,} characters, the limit.", file=self.name, line=line)

    def lines(self, encoding: str = "", *, strip: bool = True) -> list[str]:
        """Split at LF only: U+2028, a form feed or a lone CR is whitespace inside a line."""
        self.check_lines(encoding, limits.MAX_LINE_CHARACTERS)
        text = self.text(encoding)
        lines = text.removesuffix("\n").split("\n") if text else []
        if len(lines) == 1 and "\r" in text.strip():
            raise InputError(_CR_ALONE, file=self.name)
        for number, line in enumerate(lines, 1):
            if len(line.removesuffix("\r")) > limits.MAX_LINE_CHARACTERS:
                raise self._too_long(limits.MAX_LINE_CHARACTERS, number)
        # Files joined with `cat` carry a byte order mark at each seam.
        return [line.removeprefix("\ufeff").strip() if strip else line.removesuffix("\r") for line in lines]


@dataclass(frozen=True, slots=True)
class Tree:
    """Files by their path below a root. `name` names the root: the folder, or the zip without its extension.

    A gzipped file is listed under the path of the file inside it, unless that is there too.
    """

    name: str
    files: dict[PurePosixPath, InputFile]

    @classmethod
    def of(cls, name: str, files: Iterable[tuple[str, InputFile]]) -> "Tree":
        found: dict[PurePosixPath, InputFile] = {}
        for count, (raw_path, file) in enumerate(files, 1):
            if count > limits.MAX_FILES:
                raise InputError(f"holds more than {limits.MAX_FILES:,} files, the limit.", file=name)
            # Windows tools write backslashes into zips, and macOS decomposes accents.
            path = PurePosixPath(unicodedata.normalize("NFC", raw_path).replace("\\", "/").lstrip("/"))
            if len(path.parts) - 1 > limits.MAX_FOLDER_DEPTH:
                raise InputError(f"is more than {limits.MAX_FOLDER_DEPTH} folders deep, the limit.", file=file.name)
            if ".." in path.parts:
                raise InputError("has a path that leads out of its folder.", file=file.name)
            if path in found:
                raise InputError(f"holds {path} twice.", file=name)
            if not any(is_litter(part) for part in path.parts):
                found[path] = file
        for path in [path for path, file in found.items() if file.is_gzipped]:
            if (inner := path.with_name(without_gz(path.name))) not in found:
                found[inner] = found.pop(path)
        check_text_size(name, (file for file in found.values() if file.suffix in _TEXT_SUFFIXES))
        return cls(name, dict(sorted(found.items())))

    def without(self, paths: Container[PurePosixPath]) -> "Tree":
        return Tree(self.name, {path: file for path, file in self.files.items() if path not in paths})

    @classmethod
    def from_path(cls, path: Path) -> "Tree":
        if path.is_dir():
            return cls.of(path.resolve().name, _walk(path))
        if not path.exists():
            raise InputError("there is no such file or folder.", file=str(path))
        return cls.from_zip(path.name, path)

    @classmethod
    def from_zip(cls, name: str, source: Path | IO[bytes] | bytes) -> "Tree":
        return cls._of_members(name, list_members(name, BytesIO(source) if isinstance(source, bytes) else source))

    @classmethod
    def from_zipped(cls, file: InputFile) -> "Tree":
        """The members of a folder, or of a zip that may itself be the member of one."""
        if isinstance(file.origin, Path) and file.is_folder:
            return cls.from_path(file.origin)
        return cls._of_members(file.name, zip_members(file))

    @classmethod
    def _of_members(cls, name: str, members: Iterable[Member]) -> "Tree":
        files = (InputFile(member.name, member.info.file_size, member.read, member) for member in members)
        return cls.of(Path(name).stem, ((file.name, file) for file in files))


def zip_members(file: InputFile) -> Iterable[Member]:
    """Of a zip that may itself be the member of one."""
    if not isinstance(file.origin, Member):
        return list_members(file.name, BytesIO(file.content()) if file.origin is None else file.origin)
    if file.size > limits.MAX_MEDIA_BYTES:
        raise InputError(f"is larger than {limits.MAX_MEDIA_BYTES // 2**30} GB, the limit.", file=file.name)
    # Seeking backwards in a zip's member unpacks it from its start again, so a copy on disk is read instead.
    with ExitStack() as cleanup, file.stream() as stream:
        copy = cleanup.enter_context(tempfile.TemporaryFile())
        shutil.copyfileobj(stream, copy, _CHUNK_BYTES)
        if members := list(list_members(file.name, copy)):
            weakref.finalize(members[0].archive, cleanup.pop_all().close)
    return members


def check_text_size(name: str, files: Iterable[InputFile]) -> None:
    if any(total > limits.MAX_TEXT_BYTES for total in accumulate(file.unpacked_size for file in files)):
        raise InputError(f"holds more than {limits.MAX_TEXT_BYTES // 2**30} GB of text, the limit.", file=name)


def without_gz(name: str) -> str:
    return name[: -len(_GZIP)] if name.lower().endswith(_GZIP) else name


def _is_utf_16(text: str) -> bool:
    """It can pass for UTF-8, but has a NUL at each line break and many control characters. OCR leaves a few NULs."""
    halves = text[:4096:2], text[1:4096:2]
    is_dense = any(len(_CONTROL_CHARACTER.findall(half)) > 0.8 * len(half) for half in halves)
    return is_dense or 2 * max(text.count("\n\0"), text.count("\0\n")) > text.count("\n") or "\0\n\0" in text


def is_litter(part: str) -> bool:
    """Hidden files, the lock files of Office, and what macOS adds to a zip."""
    return part.startswith((".", "~$")) or part == "__MACOSX"


def _walk(root: Path) -> Iterable[tuple[str, InputFile]]:
    for folder, subfolders, names in os.walk(root, followlinks=True):
        subfolders[:] = [name for name in subfolders if not is_litter(name)]
        for name in names:
            path = Path(folder, name)
            if not is_litter(name):
                yield path.relative_to(root).as_posix(), InputFile.from_path(path)
