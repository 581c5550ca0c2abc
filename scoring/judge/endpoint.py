"""Where the judge is. Only the environment says so, so no user of a site can send text, or the key, elsewhere."""

import os
from base64 import b64encode
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, unquote, urlsplit

from scoring.errors import Unavailable

URL, MODEL, KEY = "EVALHUB_JUDGE_URL", "EVALHUB_JUDGE_MODEL", "EVALHUB_JUDGE_KEY"
AT_ONCE = "EVALHUB_JUDGE_REQUESTS_AT_ONCE"
PER_MINUTE = "EVALHUB_JUDGE_REQUESTS_PER_MINUTE"
TIMEOUT = "EVALHUB_JUDGE_TIMEOUT_SECONDS"
REPLY_TOKENS = "EVALHUB_JUDGE_REPLY_TOKENS"

# Each variable's field of `Endpoint`, and its greatest value.
_NUMBERS = {
    AT_ONCE: ("requests_at_once", 256),
    PER_MINUTE: ("requests_per_minute", 1_000_000),
    TIMEOUT: ("timeout_seconds", 86_400),
    REPLY_TOKENS: ("reply_tokens", 1_000_000),
}


@dataclass(frozen=True)
class Endpoint:
    # It may hold a password, so only `host` is ever shown.
    url: str = field(repr=False)
    model: str
    key: str = field(default="", repr=False)
    requests_at_once: int = 16
    requests_per_minute: int | None = None
    # A local server may answer the waiting requests one by one.
    timeout_seconds: float = 300
    # A verdict needs a few hundred. The rest is room for a model that reasons first.
    reply_tokens: int = 4096

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc.rpartition("@")[2]

    @property
    def base_url(self) -> str:
        """Without the password and the query."""
        parts = urlsplit(self.url)
        return f"{parts.scheme}://{self.host}{parts.path.rstrip('/').removesuffix('/chat/completions')}"

    @property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(urlsplit(self.url).query))

    @property
    def authorization(self) -> str:
        """The header's value. It has room for only one, so a key goes before a password in the address."""
        if self.key:
            return f"Bearer {self.key}"
        parts = urlsplit(self.url)
        login = f"{unquote(parts.username or '')}:{unquote(parts.password or '')}"
        return "" if login == ":" else f"Basic {b64encode(login.encode()).decode()}"

    @property
    def secrets(self) -> set[str]:
        parts = urlsplit(self.url)
        password = parts.password or parts.username or ""
        return {self.authorization.partition(" ")[2], password, unquote(password), *self.query.values()} - {""}


def configured_endpoint() -> Endpoint:
    """No message repeats a value, since a key may have been put in the wrong variable."""
    url, model, key = map(_variable, (URL, MODEL, KEY))
    if not (url and model):
        raise Unavailable(f"No judge is set up. Set {URL} and {MODEL}, and {KEY} if the endpoint needs a key.")
    if not _is_address(url):
        raise Unavailable(
            f"{URL} must be an address such as http://localhost:8000/v1. In a password, write / ? # as %2F %3F %23."
        )
    if not (key.isascii() and key.isprintable()):
        raise Unavailable(f"{KEY} holds characters that no key has.")
    numbers = {setting: _number(name, most) for name, (setting, most) in _NUMBERS.items() if _variable(name)}
    return Endpoint(url, model, key, **numbers)


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip()


def _number(name: str, most: int) -> int:
    text = _variable(name)
    if not (text.isdecimal() and 1 <= int(text) <= most):
        raise Unavailable(f"{name} must be a whole number from 1 to {most:,}.")
    return int(text)


def _is_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        has_host = bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    # An @ after the host means that a password was taken for the host, and would be shown as such.
    is_split_right = url.count("@") == parts.netloc.count("@")
    return parts.scheme in ("http", "https") and has_host and is_split_right and url.isprintable()
