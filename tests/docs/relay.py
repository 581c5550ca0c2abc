"""An `evalhub` for shell scripts, which hands each command to the test so that the test can fork it."""

import os
import sys
import threading
from contextlib import contextmanager
from multiprocessing.connection import Client, Listener
from pathlib import Path

from tests.fixtures.command import evalhub, run_forked

_SCRIPT = """#!/bin/sh
exec '{python}' -m {module} '{address}' "$@"
"""


@contextmanager
def relayed_evalhub(folder):
    """While it lasts, `folder` holds the command."""
    with Listener(family="AF_UNIX") as listener:
        folder.mkdir()
        (folder / "evalhub").write_text(
            _SCRIPT.format(python=sys.executable, module=__name__, address=listener.address)
        )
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


def _ask(address, *arguments):
    # The end of a pipe comes first, since the command that fills it may need the relay too.
    stdin = sys.stdin.read()
    with Client(address) as connection:
        connection.send({"arguments": list(arguments), "env": dict(os.environ), "cwd": Path.cwd(), "stdin": stdin})
        done = connection.recv()
    sys.stdout.write(done.stdout)
    sys.stderr.write(done.stderr)
    sys.exit(done.returncode)


if __name__ == "__main__":
    _ask(*sys.argv[1:])
