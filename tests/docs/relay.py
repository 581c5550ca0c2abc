"""An `evalhub` for shell scripts, which hands each command to the test so that the test can fork it."""

import sys
import threading
from contextlib import contextmanager
from multiprocessing.connection import Client, Listener
from pathlib import Path

from tests.fixtures.command import evalhub, run_forked

_CLIENT = Path(__file__).with_name("relay_client.py")
_SCRIPT = """#!/bin/sh
exec '{python}' -P '{client}' '{address}' "$@"
"""


@contextmanager
def relayed_evalhub(folder):
    """While it lasts, `folder` holds the command."""
    with Listener(family="AF_UNIX") as listener:
        folder.mkdir()
        (folder / "evalhub").write_text(_SCRIPT.format(python=sys.executable, client=_CLIENT, address=listener.address))
        (folder / "evalhub").chmod(0o700)
        answering = threading.Thread(target=_answer, args=[listener])
        answering.start()
        try:
            yield folder
        finally:
            with Client(listener.address) as connection:
                connection.send(None)
            answering.join()


def _answer(listener):
    while True:
        with listener.accept() as connection:
            if (call := connection.recv()) is None:
                return
            connection.send(run_forked(evalhub, **call))
