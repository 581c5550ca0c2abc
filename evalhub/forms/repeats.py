"""A form that a browser sends twice in a row is acted on once, and both get the same answer.

Django masks the CSRF token afresh for each page that it draws, so the token tells a repeat from the same values
entered again on a new page. Answers stay in memory, because they may hold a new login or API token.
"""

import copy
import hashlib
import threading
from collections.abc import Callable
from dataclasses import dataclass, field

from cachetools import TTLCache
from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.middleware.csrf import CSRF_TOKEN_LENGTH

_TOKEN = "csrfmiddlewaretoken"
_BROWSERS = 10_000
_REMEMBERED_SECONDS = 600


@dataclass
class _SentForm:
    fingerprint: bytes
    # Held while the form is acted on, so that its twin waits for the answer.
    lock: threading.Lock = field(default_factory=threading.Lock)
    answer: HttpResponse | None = None


class RepeatedFormMiddleware:
    """It stands outside the middleware for sessions and messages, so that an answer includes their cookies."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self._get_response = get_response
        # Only each browser's last form: Publish, Withdraw and then Publish from the first page is no repeat.
        self._last: TTLCache[str, _SentForm] = TTLCache(_BROWSERS, _REMEMBERED_SECONDS)
        self._lock = threading.Lock()

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if not _is_page_form(request):
            return self._get_response(request)
        browser, sent = request.COOKIES[settings.CSRF_COOKIE_NAME], _SentForm(_fingerprint(request))
        with self._lock:
            if (last := self._last.get(browser)) and last.fingerprint == sent.fingerprint:
                sent = last
            self._last[browser] = sent
        with sent.lock:
            if sent.answer:
                return copy.deepcopy(sent.answer)
            response = self._get_response(request)
            if _succeeded(response):
                sent.answer = copy.deepcopy(response)
            return response


def _is_page_form(request: HttpRequest) -> bool:
    """REST has its own rules for retries, and htmx posts only to fetch a fragment."""
    if request.method != "POST" or request.path.startswith("/api/") or "HX-Request" in request.headers:
        return False
    return settings.CSRF_COOKIE_NAME in request.COOKIES and any(
        len(token) == CSRF_TOKEN_LENGTH for token in request.POST.getlist(_TOKEN)
    )


def _fingerprint(request: HttpRequest) -> bytes:
    digest = hashlib.sha256(repr((request.get_full_path(), list(request.POST.lists()))).encode())
    for name, files in request.FILES.lists():
        for file in files:
            digest.update(repr((name, file.name, file.size)).encode())
            for chunk in file.chunks():
                digest.update(chunk)
            file.seek(0)
    return digest.digest()


def _succeeded(response: HttpResponse) -> bool:
    """A refused form is drawn again with its errors. It changed nothing, so it may be tried again."""
    return isinstance(response, HttpResponseRedirect | JsonResponse) and response.status_code < 400
