"""Runs a django-q2 cluster in its own process group, restarts it when it dies or stalls, and recovers lost jobs."""

import logging
import os
import secrets
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from datetime import timedelta

from django.db import DatabaseError, connection
from django.utils import timezone
from django.utils.crypto import salted_hmac

from evalhub.benchmarks.models import Installation, Job
from evalhub.jobs import health, queue, recovery, waits
from scoring.errors import InputError

logger = logging.getLogger(__name__)


def require_shared_secret_key() -> None:
    fingerprint = salted_hmac("evalhub.installation", "", algorithm="sha256").hexdigest()
    installation, _ = Installation.objects.get_or_create(pk=1, defaults={"key_fingerprint": fingerprint})
    if installation.key_fingerprint != fingerprint:
        raise InputError(
            "This database is used with another secret key. Set EVALHUB_SECRET_KEY to that key on every machine "
            "(docs/reference/configuration.md also says how to change it)."
        )


@contextmanager
def workers(queue_names: Sequence[str] = queue.QUEUES) -> Iterator[None]:
    with ExitStack() as supervisors:
        for name in dict.fromkeys(queue_names):
            supervisors.enter_context(Supervisor(name))
        yield


class Supervisor:
    def __init__(self, queue_name: str) -> None:
        self._queue_name = queue_name
        self._name = f"{socket.gethostname()}:{os.getpid()}:{secrets.token_hex(2)}"
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._supervise, name="supervisor")
        self._last_sign_of_life = time.monotonic()
        self._patience = waits.STALL_SECONDS
        self._next_report = 0.0

    def __enter__(self) -> "Supervisor":
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._stopping.set()
        self._thread.join()

    def _supervise(self) -> None:
        if self._queue_name != queue.DEFAULT:
            self._wait_for_first_job()
        while not self._stopping.is_set():
            cluster = self._start_cluster()
            try:
                while not self._stopping.wait(waits.heartbeat_seconds()) and self._keep(cluster):
                    pass
            finally:
                # SIGTERM would first run all that the cluster has fetched. Any job can simply be run again.
                with suppress(ProcessLookupError):
                    os.killpg(cluster.pid, signal.SIGKILL)
                cluster.communicate()
        with suppress(DatabaseError):
            recovery.release(self._name)
            health.report_stopped(name=self._name)
        connection.close()

    def _wait_for_first_job(self) -> None:
        """Many sites never use this queue, and its idle processes would only take memory."""
        while not self._stopping.wait(waits.heartbeat_seconds()):
            try:
                self._report()
                if Job.objects.unfinished().filter(queue=self._queue_name).exists():
                    return
            except DatabaseError:
                connection.close()

    def _report(self) -> None:
        if time.monotonic() >= self._next_report:
            health.report_alive(name=self._name, queue=self._queue_name)
            self._next_report = time.monotonic() + health.REPORT_SECONDS

    def _start_cluster(self) -> subprocess.Popen[bytes]:
        self._last_sign_of_life = time.monotonic()
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "evalhub.jobs.cluster"],
            env={**os.environ, "Q_CLUSTER_NAME": self._queue_name, queue.WORKER_NAME_VARIABLE: self._name},
            stdin=subprocess.PIPE,
            start_new_session=True,
        )

    def _keep(self, cluster: subprocess.Popen[bytes]) -> bool:
        try:
            self._report()
            recovery.recover()
            stalled = self._is_stalled()
        except DatabaseError as error:
            logger.warning("The database does not answer: %s", error)
            connection.close()
            return True
        if stalled or cluster.poll() is not None:
            logger.warning("The workers have %s; restarting them.", "stalled" if stalled else "stopped")
            return False
        return True

    def _is_stalled(self) -> bool:
        """Work has been waiting for a while, and in that time this cluster has touched none."""
        recently = timezone.now() - timedelta(seconds=3 * waits.heartbeat_seconds())
        waiting = Job.objects.filter(state=Job.State.QUEUED, queue=self._queue_name).exists()
        if not waiting or Job.objects.filter(worker=self._name, heartbeat__gte=recently).exists():
            self._last_sign_of_life = time.monotonic()
            self._patience = waits.STALL_SECONDS
        if time.monotonic() - self._last_sign_of_life <= self._patience:
            return False
        # The cluster may only be slow to start, as a spawned one is on a busy machine. The next gets more time.
        self._patience = min(2 * self._patience, waits.LONGEST_STALL_SECONDS)
        return True
