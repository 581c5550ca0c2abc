"""The path of every export: a format is declared once, chosen by name, and written to a response or a file."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import IO, Any, Generic, TypeVar

from django.core.serializers.json import DjangoJSONEncoder
from django.http import HttpResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header

from scoring.errors import InputError

T = TypeVar("T")
F = TypeVar("F", bound="Format[Any]")

_CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "tsv": "text/tab-separated-values; charset=utf-8",
    "tex": "application/x-tex; charset=utf-8",
    "txt": "text/plain; charset=utf-8",
    "json": "application/json",
    "jsonl": "application/x-ndjson; charset=utf-8",
    "png": "image/png",
    "svg": "image/svg+xml",
    "zip": "application/zip",
}


@dataclass(frozen=True)
class Format(Generic[T]):
    """One way to write data of type `T` as a file. People ask for it by its `name`, and pages show its `label`."""

    name: str
    label: str
    extension: str
    # It gives the file in pieces. It must refuse before it returns them, or the refusal would only cut the file short.
    write: Callable[[T], Iterable[str] | Iterable[bytes]]
    _: KW_ONLY
    summary: str = ""
    # It goes before the extension in the file's name, where the extension does not tell the format.
    suffix: str = ""

    def stream(self, data: T, stem: str) -> StreamingHttpResponse:
        """A download that is sent while it is written. `stem` begins the file's name."""
        return StreamingHttpResponse(self.write(data), headers=self._headers(stem))

    def send_whole(self, data: T, stem: str) -> HttpResponse:
        """A download that is small enough to be written before it is sent."""
        return HttpResponse(self.write(data), headers=self._headers(stem))

    def save(self, data: T, file: IO[bytes]) -> None:
        for piece in self.write(data):
            file.write(piece.encode() if isinstance(piece, str) else piece)

    def _headers(self, stem: str) -> dict[str, str]:
        return {
            "Content-Type": _CONTENT_TYPES.get(self.extension, "application/octet-stream"),
            "Content-Disposition": content_disposition_header(True, f"{stem}{self.suffix}.{self.extension}") or "",
        }


def by_name(*formats: F) -> dict[str, F]:
    """A later format takes the place of an earlier one of the same name."""
    return {each.name: each for each in formats}


def choose(formats: Mapping[str, F], name: str) -> F:
    if name not in formats:
        raise InputError(f"There is no format named {name!r}. Choose from: {', '.join(formats)}.")
    return formats[name]


def jsonl_lines(records: Iterable[Any]) -> Iterator[str]:
    # The lines are escaped to ASCII, since some readers of JSONL also split lines at U+2028.
    return (json.dumps(record, cls=DjangoJSONEncoder) + "\n" for record in records)
