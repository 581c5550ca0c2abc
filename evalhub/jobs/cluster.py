"""The process that a supervisor starts: one django-q2 cluster, which lives no longer than the supervisor."""

import os
import signal
import sys

import django


def main() -> None:
    django.setup()
    from django_q.cluster import Cluster

    try:
        Cluster().start()
        # The supervisor holds the other end of this pipe, which closes however the supervisor ends.
        os.read(sys.stdin.fileno(), 1)
    finally:
        os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    main()
