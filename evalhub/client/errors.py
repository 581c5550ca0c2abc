"""What the client raises. A message never holds the token."""


class ClientError(Exception):
    """`reason` is the server's own where it gave one. `status` is its HTTP status, or `None`."""

    def __init__(self, reason: str, status: int | None = None) -> None:
        super().__init__(reason, status)
        self.reason = reason
        self.status = status

    def __str__(self) -> str:
        return f"{self.reason} (HTTP {self.status})" if self.status else self.reason


class Refused(ClientError):
    """The server answered, but not with what was asked for."""


class Unreachable(ClientError):
    """The server did not answer, even after retries."""


class NotScored(ClientError):
    """A metric has failed, no worker is running, or the scores did not come in time."""
