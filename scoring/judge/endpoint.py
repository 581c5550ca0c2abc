"""Where the judge is. Only the environment says so, so no user of a site can send text, or the key, elsewhere."""

import os
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from scoring.errors import Unavailable

URL, MODEL, KEY = "EVALHUB_JUDGE_URL", "EVALHUB_JUDGE_MODEL", "EVALHUB_JUDGE_KEY"


@dataclass(frozen=True)
class Endpoint:
    # It may hold a password, so only `host` is ever shown.
    url: str = field(repr=False)
    model: str
    key: str = field(default="", repr=False)
    requests_at_once: int = 16

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc.rpartition("@")[2]


def configured_endpoint() -> Endpoint:
    url, model, key = (os.environ.get(name, "").strip() for name in (URL, MODEL, KEY))
    if not (url and model):
        raise Unavailable(f"No judge is set up. Set {URL} and {MODEL}, and {KEY} if the endpoint needs a key.")
    return Endpoint(url, model, key)
