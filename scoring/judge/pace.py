"""When the next request may start, and how many may be under way."""

from time import monotonic

from scoring.judge.budget import Stopped
from scoring.judge.endpoint import AT_ONCE, PER_MINUTE, Endpoint

FIRST_PAUSE_SECONDS = 0.5
# It outlasts a limit per minute.
PATIENCE_SECONDS = 90
# A server that asks for more has a limit per hour or day, and a worker has better things to do.
_LONGEST_WAIT_SECONDS = 300
_LONGEST_OWN_PAUSE_SECONDS = 16


class Pace:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._at_once = float(endpoint.requests_at_once)
        self._limited_at = float("-inf")
        # How long it has paused since the last answer.
        self._paused = 0.0
        # On the monotonic clock, like all times here.
        self.next_start = float("-inf")

    @property
    def at_once(self) -> int:
        return int(self._at_once)

    def note_start(self) -> None:
        if per_minute := self._endpoint.requests_per_minute:
            self.next_start = monotonic() + 60 / per_minute

    def note_answer(self) -> None:
        self._paused = 0
        self._at_once = min(self._at_once + 1 / self._at_once, self._endpoint.requests_at_once)

    def note_rate_limit(self, retry_after: float, sent_at: float) -> None:
        """Pauses all requests, and halves how many go at once. That number grows again with the answers."""
        server = f"The judge at {self._endpoint.host}"
        if retry_after > _LONGEST_WAIT_SECONDS:
            raise Stopped(f"{server} has reached a rate limit, and asks to wait {retry_after / 60:,.0f} minutes.")
        pause = retry_after
        # Requests that were in flight together meet the same limit, which counts once.
        if sent_at >= self._limited_at:
            if self._paused >= PATIENCE_SECONDS:
                raise Stopped(f"{server} stays at its rate limit. Try again later, or lower {AT_ONCE} or {PER_MINUTE}.")
            pause = max(retry_after, min(self._paused + FIRST_PAUSE_SECONDS, _LONGEST_OWN_PAUSE_SECONDS))
            self._paused += pause
            self._limited_at = monotonic()
            self._at_once = max(self._at_once / 2, 1)
        self.next_start = max(self.next_start, monotonic() + pause)
