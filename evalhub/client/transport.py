"""Requests to one server: its address, the token, retries, and answers that are no success."""

from collections.abc import Mapping
from contextlib import suppress
from http import HTTPStatus
from typing import Any, Self
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter
from urllib3.exceptions import InvalidHeader, MaxRetryError
from urllib3.util import Retry

from evalhub.client.errors import ClientError, Refused, Unreachable

_API = "/api/v1"
_CONNECT_SECONDS = 10
_LONGEST_PAUSE_SECONDS = 120


class _Retry(Retry):
    """A daily limit asks for a pause of hours. That is a refusal, and no reason to hold up a training run."""

    def parse_retry_after(self, retry_after: str) -> float:
        with suppress(InvalidHeader):
            return super().parse_retry_after(retry_after)
        return 0

    def increment(self, *args: Any, **kwargs: Any) -> Self:
        if (response := kwargs.get("response")) and (self.get_retry_after(response) or 0) > _LONGEST_PAUSE_SECONDS:
            raise MaxRetryError(kwargs["_pool"], "")
        return super().increment(*args, **kwargs)


class Transport:
    def __init__(self, url: str, token: str, *, retries: int, timeout: float) -> None:
        self.url, self._token = _checked_url(url), token.strip()
        if not (self._token.isascii() and self._token.isprintable()) or " " in self._token:
            raise ClientError("The token holds a character that no token has. Give only what `evalhub token` prints.")
        self._timeout = timeout
        # POST is repeated too, since the server stores the same content only once.
        self._retry = _Retry(
            total=retries,
            other=0,
            allowed_methods=None,
            status_forcelist=(429, 502, 503, 504),
            backoff_factor=0.5,
            backoff_jitter=0.25,
            raise_on_status=False,
        )

    def request(self, method: str, path: str, **content: Any) -> dict[str, Any]:
        """`content` is as for `requests`. No connection outlives the call, so threads and forks may share a client."""
        try:
            with requests.Session() as session:
                session.mount(f"{urlsplit(self.url).scheme}://", HTTPAdapter(max_retries=self._retry))
                # A redirect could take the token to another host, and would turn a POST into a GET.
                response = session.request(
                    method,
                    f"{self.url}{_API}/{path}",
                    auth=self._authorize,
                    allow_redirects=False,
                    timeout=(min(_CONNECT_SECONDS, self._timeout), self._timeout),
                    **content,
                )
        except requests.RequestException as error:
            raise Unreachable(f"The server at {self.url} does not answer: {_first_cause(error)}.") from None
        answer = None
        with suppress(ValueError):
            answer = response.json()
        if 200 <= response.status_code < 300 and isinstance(answer, dict):
            return answer
        reason = self._reason(response, answer)
        raise Refused(reason.replace(self._token, "***") if self._token else reason, response.status_code)

    def _authorize(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        """As a plain header, an entry in `.netrc` would replace it."""
        if self._token:
            request.headers["Authorization"] = f"Token {self._token}"
        return request

    def _reason(self, response: requests.Response, answer: Any) -> str:
        if response.is_redirect:
            return f"{self.url} redirects to {response.headers['Location']}. Give the address of the server itself."
        if response.status_code == HTTPStatus.UNAUTHORIZED and not self._token:
            return "This needs a token. Make one with `evalhub token NAME`, and put it in EVALHUB_TOKEN."
        if isinstance(answer, dict | list) and answer and not response.ok:
            return _in_words(answer)
        if response.ok or response.status_code == HTTPStatus.NOT_FOUND:
            return f"{self.url} does not answer as EvalHub does. Is it the right address?"
        return f"The server at {self.url} answered: {response.reason or 'an error'}."


def _checked_url(url: str) -> str:
    if not (url := url.strip().rstrip("/").removesuffix(_API)):
        raise ClientError("No server is named. Give its address, or put that in EVALHUB_SERVER.")
    with suppress(ValueError):
        parts = urlsplit(url)
        has_more = parts.username is not None or parts.query or parts.fragment
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and not has_more:
            return parts.geturl()
    # It is not quoted, since it may hold a password, or be the token.
    raise ClientError("The server's address must be like https://evalhub.example.org or http://127.0.0.1:8000.")


def _in_words(refusal: Any) -> str:
    """A refusal is `{"detail": text}`, or has a list of texts for each field at fault."""
    if isinstance(refusal, Mapping):
        return " ".join(("" if key == "detail" else f"{key}: ") + _in_words(own) for key, own in refusal.items())
    return " ".join(map(_in_words, refusal)) if isinstance(refusal, list) else str(refusal)


def _first_cause(error: BaseException) -> str:
    """Such as "Connection refused", from under the layers that wrap it."""
    while deeper := error.__cause__ or (None if error.__suppress_context__ else error.__context__):
        error = deeper
    return str(getattr(error, "strerror", None) or error).rstrip(".")
