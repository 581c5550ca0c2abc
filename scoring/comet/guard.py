"""Runs a program no longer than whoever started this script lives, and deletes the program's folder if it is cut short.

A killed worker cannot clean up. Its model would hold the GPU for hours, and hidden references would stay on disk.
"""

import os
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import suppress


def main(folder: str, *command: str) -> int:
    """The exit status is the program's, or as in a shell 128 and the number of the signal that ended it."""
    try:
        program = subprocess.Popen(command, cwd=folder, stdin=subprocess.DEVNULL, process_group=0)
    except OSError as error:
        print(f"{command[0]} does not start: {error.strerror}", file=sys.stderr)
        return 126
    abandoned = threading.Event()

    def kill_group() -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(program.pid, signal.SIGKILL)

    def watch() -> None:
        # The caller holds the other end of this pipe, which closes however the caller ends.
        os.read(sys.stdin.fileno(), 1)
        abandoned.set()
        kill_group()

    threading.Thread(target=watch, daemon=True).start()
    status = program.wait()
    # After a crash, the processes that load its batches may be left.
    kill_group()
    if abandoned.is_set():
        shutil.rmtree(folder, ignore_errors=True)
    return status if status >= 0 else 128 - status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
