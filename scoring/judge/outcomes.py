"""The ways in which one request can end."""

from dataclasses import dataclass

from scoring.judge.questions import Reply


@dataclass(frozen=True)
class Answered:
    """It was paid for, even if the reply is a failure."""

    reply: Reply
    # `None` if the server does not say.
    tokens: int | None = None
    is_cut_off: bool = False


@dataclass(frozen=True)
class Declined:
    """The server does not take this text, and may take others."""

    cause: str


@dataclass(frozen=True)
class Failed:
    """The fault may lie with the server, the settings or the text. Only further requests can tell."""

    cause: str
    is_temporary: bool = False
    may_be_charged: bool = False
    retry_after: float = 0


@dataclass(frozen=True)
class Unreachable:
    cause: str


@dataclass(frozen=True)
class RateLimited:
    retry_after: float = 0


@dataclass(frozen=True)
class Unsupported:
    """The server does not take a parameter, which is named as the field of `Dialect`."""

    parameter: str


@dataclass(frozen=True)
class NoRoomForReply:
    """The text and the longest allowed reply do not fit the model's context together. The text alone may."""


@dataclass(frozen=True)
class Fatal:
    """Every other request would end in the same way."""

    cause: str


Outcome = Answered | Declined | Failed | Unreachable | RateLimited | Unsupported | NoRoomForReply | Fatal
