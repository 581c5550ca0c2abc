"""The reader process itself: the same site, with a thread for each pipe from the server. See `reader.py`."""

import io
import logging
import os
import sys
import threading
from contextlib import closing, suppress
from itertools import chain
from multiprocessing.connection import Connection
from typing import Any
from wsgiref.types import WSGIApplication, WSGIEnvironment

from evalhub.wsgi import application

logger = logging.getLogger("evalhub.serving.reader")


def main() -> None:
    # It needs the models, which are there only once `evalhub.wsgi` has been imported.
    from evalhub.serving.preparing import prepared

    site = prepared(application)
    for number in sys.argv[1:]:
        threading.Thread(target=_serve, args=[site, Connection(int(number))]).start()


def _serve(site: WSGIApplication, pipe: Connection) -> None:
    try:
        with suppress(EOFError, ConnectionError):
            while True:
                if environ := pipe.recv():
                    _answer(site, environ, pipe)
                else:
                    pipe.send("ready")
    except Exception:
        logger.exception("The reader process has failed.")
    finally:
        # It only reads, so nothing is left half done.
        os._exit(0)


def _answer(site: WSGIApplication, environ: WSGIEnvironment, pipe: Connection) -> None:
    environ |= {"wsgi.input": io.BytesIO(), "wsgi.errors": sys.stderr, "CONTENT_LENGTH": ""}
    heads: list[Any] = []
    body: Any = site(environ, lambda *head: heads.append(head))  # type: ignore[arg-type]
    with closing(body):
        parts = chain(heads, body)
        while True:
            try:
                part = next(parts, None)
            except Exception:
                logger.exception("The answer to %s broke off.", environ["PATH_INFO"])
                part = "failed"
            pipe.send(part)
            if not isinstance(part, tuple | bytes) or not pipe.recv():
                return


if __name__ == "__main__":
    main()
