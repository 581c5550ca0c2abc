"""Compresses pages, JSON and exports on the wire."""

import re
import time
from collections.abc import Iterable, Iterator
from gzip import GzipFile

from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.middleware.gzip import GZipMiddleware
from django.utils.cache import patch_vary_headers
from django.utils.text import StreamingBuffer

_TEXT_TYPE = re.compile(r"text/|[^;]*(json|xml|yaml|javascript|x-tex|openapi)\b")
_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))")
# A stream is sent on when so much has been written, or when this long has passed.
_BATCH_BYTES = 64 * 2**10
_BATCH_SECONDS = 0.2
# An export may be hundreds of megabytes, and at higher levels compressing it takes longer than writing it.
_STREAM_LEVEL = 3


def is_text(response: HttpResponseBase) -> bool:
    """Other types, such as zips and PNG images, are compressed already."""
    return bool(_TEXT_TYPE.match(response.get("Content-Type", "")))


def accepts_gzip(request: HttpRequest) -> bool:
    return bool(_GZIP.search(request.headers.get("Accept-Encoding", "")))


class CompressionMiddleware(GZipMiddleware):
    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        # Ranges count the bytes of the file itself.
        if not is_text(response) or "Accept-Ranges" in response or "Content-Encoding" in response:
            return response
        patch_vary_headers(response, ["Accept-Encoding"])
        compress = accepts_gzip(request) and not _may_probe_for_secrets(request)
        if not isinstance(response, StreamingHttpResponse):
            return super().process_response(request, response) if compress else response
        response.streaming_content = _in_batches(iter(response))
        if compress:
            response.streaming_content = _compressed(iter(response))
            response["Content-Encoding"] = "gzip"
            del response["Content-Length"]
        return response


def _may_probe_for_secrets(request: HttpRequest) -> bool:
    """In the BREACH attack, another site makes a browser send guesses, and watches the sizes of the answers.

    For browsers that do not say who sent them, Django masks the CSRF token and pads each page to a random length.
    """
    return bool(request.COOKIES) and request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")


def _in_batches(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """The first piece goes at once, so that a download begins without delay."""
    batch, due = bytearray(), 0.0
    for piece in pieces:
        batch += piece
        if batch and (len(batch) >= _BATCH_BYTES or time.monotonic() >= due):
            yield bytes(batch)
            batch, due = bytearray(), time.monotonic() + _BATCH_SECONDS
    if batch:
        yield bytes(batch)


def _compressed(batches: Iterable[bytes]) -> Iterator[bytes]:
    """Django's `compress_sequence` never flushes, so it would hold the first lines back."""
    buffer = StreamingBuffer()
    with GzipFile(mode="wb", compresslevel=_STREAM_LEVEL, fileobj=buffer, mtime=0) as file:
        for batch in batches:
            file.write(batch)
            file.flush()
            yield buffer.read()
    yield buffer.read()
