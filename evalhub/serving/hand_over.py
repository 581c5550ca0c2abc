"""The application that `evalhub serve` runs: the site, which hands some of its requests to the reader process."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing
from dataclasses import dataclass
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.db import connection
from django.http import HttpResponse, JsonResponse
from django.template.loader import render_to_string
from waitress.channel import ClientDisconnected

from evalhub.serving.reader import Reader, Unavailable
from evalhub.serving.routing import VISIT, Visit

_RETRY_SECONDS = 10


@dataclass
class HandOver:
    site: WSGIApplication
    reader: Reader
    # While it is entered, the server has one more thread, in place of the one that waits for the reader.
    spare_thread: Callable[[], AbstractContextManager[None]]

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        visit, head = Visit(), []
        with ExitStack() as ending:
            ending.callback(visit.end)
            body: Any = self.site({**environ, VISIT: visit}, lambda *given: head.extend(given))  # type: ignore[arg-type]
            if visit.for_reader:
                body.close()
                # Otherwise each waiting request would hold one of PostgreSQL's few connections.
                connection.close()
                return _Stream(self._from_reader(visit, environ, start_response), ending.pop_all())
            start_response(*head)
            return _Stream(body, ending.pop_all()) if getattr(body, "streaming", False) else body

    def _from_reader(self, visit: Visit, environ: WSGIEnvironment, start_response: StartResponse) -> Iterator[bytes]:
        has_begun = False
        try:
            with self.spare_thread(), closing(self.reader.answer(environ, signed_in=visit.signed_in)) as answer:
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


class _Stream:
    """Its visit lasts until the server closes it."""

    def __init__(self, body: Any, ending: ExitStack) -> None:
        ending.callback(body.close)
        self._body, self.close = body, ending.close

    def __iter__(self) -> Iterator[bytes]:
        return iter(self._body)


def _busy(path: str, cause: str) -> HttpResponse:
    if path.startswith("/api/"):
        response: HttpResponse = JsonResponse({"detail": cause})
    else:
        response = HttpResponse(render_to_string("503.html", {"cause": cause}))
    response["Retry-After"], response["Content-Length"] = _RETRY_SECONDS, len(response.content)
    return response
