"""The application that `evalhub serve` runs: the site, which hands requests for large sets to the reader process."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.db import connection
from django.http import HttpResponse, JsonResponse
from django.template.loader import render_to_string
from waitress.channel import ClientDisconnected

from evalhub.serving.large_sets import FOR_READER
from evalhub.serving.reader import Reader, Unavailable

_RETRY_SECONDS = 10


@dataclass
class HandOver:
    site: WSGIApplication
    reader: Reader
    # While it is entered, the server has one more thread, in place of the one that waits for the reader.
    spare_thread: Callable[[], AbstractContextManager[None]]

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        own, head = {**environ, FOR_READER: False}, []
        body: Any = self.site(own, lambda *given: head.extend(given))  # type: ignore[arg-type]
        if not own[FOR_READER]:
            start_response(*head)
            return body
        body.close()
        # Otherwise each waiting request would hold one of PostgreSQL's few connections.
        connection.close()
        return self._from_reader(environ, start_response)

    def _from_reader(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterator[bytes]:
        has_begun = False
        try:
            with self.spare_thread(), closing(self.reader.answer(environ)) as answer:
                start_response(*next(answer))
                has_begun = True
                yield from answer
        except Unavailable as error:
            if has_begun:
                # Waitress then drops the connection, so the visitor cannot take half a file for the whole.
                raise ClientDisconnected from error
            response = _busy(environ["PATH_INFO"], f"{error} Try again in {_RETRY_SECONDS} seconds.")
            start_response("503 Service Unavailable", list(response.items()))
            yield response.content


def _busy(path: str, cause: str) -> HttpResponse:
    if path.startswith("/api/"):
        response: HttpResponse = JsonResponse({"detail": cause})
    else:
        response = HttpResponse(render_to_string("503.html", {"cause": cause}))
    response["Retry-After"], response["Content-Length"] = _RETRY_SECONDS, len(response.content)
    return response
