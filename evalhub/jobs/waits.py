"""How long workers wait for each other. A lease shorter than the default shortens the waits that depend on it."""

from datetime import timedelta

from django.conf import settings

# It does not follow the lease, since a cluster needs this long to start on a busy machine.
STALL_SECONDS = 20
LONGEST_STALL_SECONDS = 320


def lease() -> timedelta:
    """A running job without a heartbeat for this long is given to another worker."""
    return timedelta(seconds=settings.LEASE_SECONDS)


def heartbeat_seconds() -> float:
    """How often a worker renews its lease, and how often a supervisor looks for leases that ran out."""
    return min(2, settings.LEASE_SECONDS / 10)


def resend_after() -> timedelta:
    """It is well below `STALL_SECONDS`, so that a lost message is ruled out before a cluster is restarted."""
    return timedelta(seconds=5 * heartbeat_seconds())
