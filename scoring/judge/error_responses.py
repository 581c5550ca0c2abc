"""What an error response means. Servers agree on few codes, so their wording counts too."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

from scoring.judge.dialect import Dialect
from scoring.judge.endpoint import KEY, MODEL, URL, Endpoint
from scoring.judge.outcomes import Declined, Failed, Fatal, NoRoomForReply, Outcome, RateLimited, Unsupported
from scoring.judge.secrecy import safe_message

_NO_QUOTA = r"insufficient.(quota|credits|balance)|credit balance|billing.hard.limit"
_WRONG_KEY = r"(invalid|incorrect).api.key|api.key.(is )?(not valid|invalid)"
_UNKNOWN_MODEL = (
    r"model.not.found|(unknown|invalid|no such).model|not a valid model|is pinned to"
    r"|\bmodel\b.{0,120}(not found|does not exist)"
)
_FILTERED = r"content.(filter|policy|management)|usage polic|moderation"
_TOO_LONG = (
    r"context.(length|size|window)|maximum model length|too.many.(input.)?tokens|request.too.large"
    r"|(prompt|input|message|string)s?.(is.|are.)?too.long|input token count|`inputs` (tokens|must have less)"
    r"|prompt has \d+ tokens"
)
_COUNTS_THE_REPLY = r"max_(new_|completion_)?tokens|\d+ (in|for) the (completion|output)|\d+ output tokens"
_PARAMETERS = {
    "response_format": r"response.format|json.(schema|object|mode)|structured.output",
    "temperature": r"temperature",
    "token_limit": r"max_(completion_)?tokens",
}


def read_error(status: int, body: Any, headers: Mapping[str, str], endpoint: Endpoint, sent: Dialect) -> Outcome:
    message, codes = _message_and_codes(body)

    def says(pattern: str) -> bool:
        return bool(re.search(pattern, f"{codes} {message}", re.IGNORECASE))

    server = f"The judge at {endpoint.host}"
    detail = (
        f"status {status}: {safe_message(message, endpoint.secrets).rstrip('.')}" if message else f"status {status}"
    )
    if 300 <= status < 400:
        return Fatal(f"{server} redirects to another address, and no text is sent there. Check {URL}.")
    if status == 402 or says(_NO_QUOTA):
        return Fatal(f"{server} says that the account's quota is used up. Add credit, or set another {KEY}.")
    if status == 429 and not says("request too large"):
        return RateLimited(_retry_after(headers))
    if status == 401 or says(_WRONG_KEY):
        problem = "refuses the key. Check" if endpoint.authorization else "needs a key. Set"
        return Fatal(f"{server} {problem} {KEY}.")
    if says(_FILTERED):
        return Declined("The endpoint's content filter refused the text.")
    if status == 403:
        return Fatal(f"{server} denies access ({detail}). Check {KEY}, and that it may use {MODEL}.")
    if status == 413 or says(_TOO_LONG):
        if sent.token_limit and says(_COUNTS_THE_REPLY):
            return NoRoomForReply()
        return Declined("The input is too long for the judge's model.")
    for parameter, pattern in _PARAMETERS.items():
        if getattr(sent, parameter) and says(pattern):
            return Unsupported(parameter)
    if status < 500 and says(_UNKNOWN_MODEL):
        return Fatal(f"{server} does not offer the model {endpoint.model} ({detail}). Check {MODEL}.")
    if status in (404, 405, 410, 501):
        return Fatal(f"{server} has no such route or model ({detail}). Check {URL}, which ends in /v1, and {MODEL}.")
    if status >= 500 or status in (408, 409):
        return Failed(f"The endpoint failed ({detail}).", is_temporary=True, retry_after=_retry_after(headers))
    return Failed(f"The endpoint refused the request ({detail}).")


def _message_and_codes(body: Any) -> tuple[str, str]:
    """Other fields are left out, because they may repeat the text under judgement."""
    match body:
        case {"error": dict(inner) | list(inner)} | {"detail": dict(inner) | list(inner)} | [inner, *_]:
            return _message_and_codes(inner)
        case {"loc": list(place), "msg": str(message)}:
            return f"{'.'.join(map(str, place))}: {message}", ""
        case dict():
            message = next((body[key] for key in ("message", "error", "detail") if isinstance(body.get(key), str)), "")
            return message, " ".join(str(body.get(key) or "") for key in ("code", "type", "param"))
        case str() if not body.lstrip().startswith("<"):
            return body, ""
        case _:
            return "", ""


def _retry_after(headers: Mapping[str, str]) -> float:
    """In seconds, or 0 if the server does not say."""
    for name, per_second in (("retry-after", 1), ("retry-after-ms", 1000)):
        with suppress(ValueError):
            return max(0, float(headers.get(name, "")) / per_second)
    with suppress(ValueError, OverflowError):
        return max(0, parsedate_to_datetime(headers.get("retry-after", "")).timestamp() - time.time())
    return 0
