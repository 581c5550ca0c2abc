"""The process that a supervisor starts: one django-q2 cluster, which lives no longer than the supervisor."""

import multiprocessing
import os
import signal
import sys

import django


def main() -> None:
    from django_q.cluster import Cluster

    try:
        Cluster().start()
        # The supervisor holds the other end of this pipe, which closes however the supervisor ends.
        os.read(sys.stdin.fileno(), 1)
    finally:
        os.killpg(0, signal.SIGKILL)


def set_up() -> None:
    """django-q2 forks wherever it can, which is unsafe on macOS. Python's own choice of a start method is safe."""
    django.setup()
    from django_q import cluster

    cluster.get_mp_context = multiprocessing.get_context


# A process that is spawned runs this file again under the second name, and one of them starts the workers.
if __name__ in ("__main__", "__mp_main__"):
    set_up()
if __name__ == "__main__":
    main()
