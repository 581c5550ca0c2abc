"""Sends one request. Importing `openai` is slow, so this module is imported only when there is something to send."""

import json
from contextlib import suppress
from functools import cache
from typing import Any
from urllib.parse import urlsplit

import httpx2
import openai

from scoring.judge.budget import Stopped
from scoring.judge.completions import read_completion
from scoring.judge.dialect import Dialect
from scoring.judge.endpoint import TIMEOUT, URL, Endpoint
from scoring.judge.error_responses import read_error
from scoring.judge.outcomes import Failed, Outcome, Unreachable
from scoring.judge.questions import Question
from scoring.judge.secrecy import safe_message

_CONNECT_SECONDS = 10
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1", "0.0.0.0")
# Loading the certificates takes longer than a request to a local server.
_tls_context = cache(httpx2.create_ssl_context)


class _Client(openai.OpenAI):
    @property
    def default_headers(self) -> dict[str, str | openai.Omit]:
        """The library would add the organisation, project and headers of OPENAI_ variables, meant for another host."""
        return {"Accept": "application/json", "Content-Type": "application/json", "User-Agent": self.user_agent}


class Connection:
    """Many threads may send at once."""

    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._client = _Client(
            base_url=endpoint.base_url,
            default_query=endpoint.query,
            # Given so that the library reads none from the environment. Each request sets its own header.
            api_key="unused",
            admin_api_key="unused",
            # The library's retries would pass the budget by, and pause only their own thread.
            max_retries=0,
            timeout=openai.Timeout(endpoint.timeout_seconds, connect=_CONNECT_SECONDS),
            http_client=_http_client(endpoint),
        )

    def close(self) -> None:
        self._client.close()

    def send(self, question: Question, dialect: Dialect) -> Outcome:
        """The library's exceptions hold the request with its key, so none leaves this method."""
        endpoint = self._endpoint
        try:
            response = self._client.post(
                "/chat/completions",
                cast_to=httpx2.Response,
                body=dialect.request(question, endpoint),
                options={"headers": {"Authorization": endpoint.authorization or openai.omit}},
            )
        except openai.APIStatusError as error:
            return read_error(error.status_code, error.body, error.response.headers, endpoint, dialect)
        except openai.APIConnectionError as error:
            return self._no_response(error.__cause__)
        match body := _parsed(response.content):
            # A gateway that has begun to answer can no longer change the status.
            case {"error": dict(reported)} if not body.get("choices"):
                status = reported["code"] if reported.get("code") in range(400, 600) else 500
                return read_error(status, body, response.headers, endpoint, dialect)
        return read_completion(body, question, endpoint, dialect)

    def _no_response(self, error: BaseException | None) -> Outcome:
        endpoint = self._endpoint
        if isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
            detail = safe_message(str(error), endpoint.secrets) or "no answer"
            return Unreachable(f"The judge at {endpoint.host} cannot be reached ({detail}). Check {URL}.")
        cause = "The connection to the endpoint broke off."
        if isinstance(error, httpx2.TimeoutException):
            cause = f"The judge did not reply within {endpoint.timeout_seconds:g} seconds ({TIMEOUT})."
        return Failed(cause, is_temporary=True, may_be_charged=True)


def _http_client(endpoint: Endpoint) -> httpx2.Client:
    # Text for a judge on this machine must not leave it through a proxy that the environment names.
    may_use_proxy = urlsplit(endpoint.base_url).hostname not in _THIS_MACHINE
    # The library's message would repeat the proxy's address, which may hold a password.
    with suppress(ImportError, ValueError, httpx2.InvalidURL):
        return openai.DefaultHttpxClient(follow_redirects=False, trust_env=may_use_proxy, verify=_tls_context())
    raise Stopped("The proxy cannot be used. Check HTTPS_PROXY and ALL_PROXY. A SOCKS proxy needs: pip install socksio")


def _parsed(content: bytes) -> Any:
    try:
        return json.loads(content.decode("utf-8-sig", errors="replace"))
    except (ValueError, RecursionError):
        return None
