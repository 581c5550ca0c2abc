"""Background work.

django-q2 cannot renew a message's lock, does not count crashes as attempts, and stalls when an idle worker is
killed. So it only delivers ids, and is told never to retry. `queue` claims and runs a job under a lease,
`recovery` requeues what was lost, and `supervisor` keeps a cluster alive.
"""
