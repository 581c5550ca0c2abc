"""Writes a zip piece by piece, so that it can be sent while it is being made."""

import zipfile
from collections.abc import Iterable, Iterator
from io import BytesIO, RawIOBase
from typing import Any


def zip_chunks(files: Iterable[tuple[str, str | Iterable[str]]]) -> Iterator[bytes]:
    """Takes each file's path with its text, or with its lines if it may be large."""
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in files:
            if isinstance(content, str):
                archive.writestr(path, content)
            else:
                with archive.open(path, "w", force_zip64=True) as member:
                    member.writelines(line.encode() for line in content)
            yield pipe.drain()
    yield pipe.drain()


class _Pipe(RawIOBase):
    """It cannot seek, which makes zipfile write strictly forwards."""

    def __init__(self) -> None:
        self._buffer = BytesIO()

    def write(self, data: Any) -> int:
        return self._buffer.write(data)

    def drain(self) -> bytes:
        data, self._buffer = self._buffer.getvalue(), BytesIO()
        return data
