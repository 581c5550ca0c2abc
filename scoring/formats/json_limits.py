"""Refuses a JSON or JSONL file that is past the limits while reading it piece by piece, before any of it is parsed.

Parsed JSON takes many times its size in memory. Lines are no guide to that, since a whole file may be a single one.
"""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from scoring.errors import InputError
from scoring.formats import limits
from scoring.formats.files import InputFile

# A table's rows are the file's own list, or a list under one or two keys.
_DEPTHS_OF_ROWS = (1, 2, 3)
_NO_MARKS = bytes(set(range(128)) - set(b'"[]{},'))


def read_json_text(file: InputFile, encoding: str, *, holds_media: bool = False) -> str:
    """The file's text. In one that `holds_media`, a single text may be as long as the file."""
    if cause := file.remember(("json limits", encoding, holds_media), lambda: _excess(file, encoding, holds_media)):
        raise InputError(f"{cause}, the limit.", file=file.name)
    return file.text(encoding)


def _excess(file: InputFile, encoding: str, holds_media: bool) -> str:
    """Which limit the file is past. Its syntax is for the parser to judge."""
    if file.unpacked_size <= limits.MAX_LINES:
        return ""
    structure = _Structure()
    for outside, unquoted in _outside_texts(file.pieces(encoding)):
        structure.add(outside)
        if unquoted > limits.MAX_JSON_TEXT_CHARACTERS and not holds_media:
            return f"has a value longer than {limits.MAX_JSON_TEXT_CHARACTERS:,} characters"
        if structure.containers > limits.MAX_JSON_CONTAINERS:
            return f"has more than {limits.MAX_JSON_CONTAINERS:,} lists and objects"
        if structure.most_rows > limits.MAX_LINES:
            return f"has more than {limits.MAX_LINES:,} rows or entries of one list"
    return ""


def _outside_texts(pieces: Iterable[str]) -> Iterator[tuple[bytes, int]]:
    """Each piece's brackets and commas outside quotation marks, and the length of the stretch before its first mark."""
    is_in_text, escape, unquoted = False, "", 0
    for piece in pieces:
        piece = escape + piece
        if "\\" in piece:
            # Escapes become as many harmless characters. One may be cut in two by the end of the piece.
            piece = piece.replace("\\\\", "__").replace('\\"', "__")
        escape = "\\" if piece.endswith("\\") else ""
        first, length = piece.find('"'), len(piece) - len(escape)
        # Two quotation marks with nothing of interest between them change nothing, and most are such.
        parts = piece.encode("ascii", "ignore").translate(None, _NO_MARKS).replace(b'""', b"").split(b'"')
        unquoted += length if first < 0 else first
        yield b"".join(parts[1 if is_in_text else 0 :: 2]), unquoted
        if first >= 0:
            unquoted = length - piece.rfind('"') - 1
        is_in_text ^= len(parts) % 2 == 0


class _Structure:
    """Counts brackets and commas."""

    def __init__(self) -> None:
        self.containers = 0
        self.most_rows = 0
        self._depth = 0
        self._outermost = 0
        # Of the list or object that was opened last at each depth.
        self._commas = dict.fromkeys(_DEPTHS_OF_ROWS, 0)

    def add(self, outside: bytes) -> None:
        codes = np.frombuffer(outside, np.uint8)
        opens, closes, commas = (_is_any(codes, marks) for marks in (b"[{", b"]}", b","))
        depths = self._depth + np.cumsum(opens.astype(np.int8) - closes, dtype=np.int32)
        self._depth = int(depths[-1]) if len(depths) else self._depth
        self.containers += int(opens.sum())
        self._outermost += int((opens & (depths == 1)).sum())
        self.most_rows = max(self.most_rows, self._outermost)
        for depth in _DEPTHS_OF_ROWS:
            own_opens, own_commas = (np.flatnonzero(marks & (depths == depth)) for marks in (opens, commas))
            counts = np.bincount(np.searchsorted(own_opens, own_commas), minlength=len(own_opens) + 1)
            counts[0] += self._commas[depth]
            self._commas[depth] = int(counts[-1])
            self.most_rows = max(self.most_rows, int(counts.max()) + 1)


def _is_any(codes: NDArray[np.uint8], marks: bytes) -> NDArray[np.bool_]:
    return np.logical_or.reduce([codes == mark for mark in marks])
