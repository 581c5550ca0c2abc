"""Decides which requests go to the reader process: those that read a large set, or a whole task that is large."""

from collections.abc import Callable
from typing import Any

from django.db import DatabaseError
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin
from rest_framework.exceptions import APIException
from rest_framework.views import APIView

from evalhub.benchmarks.models import EvalSet

# A server with a reader process puts this key into the WSGI environment, and finds it true if the request is to go on.
FOR_READER = "evalhub.for_reader"

_LARGE_TEXTS = 10_000
# A system costs a page about as much as this many texts do, however small the set is.
_TEXTS_PER_RUN = 200
# These take no longer on a large set.
_LIGHT_ROUTES = {"task", "api-task", "api-sets", "api-set", "api-media", "api-translation", "translate-source"}


def has_large_task() -> bool:
    """Sets that are still being imported count too, so that the reader is ready before their first visitor."""
    texts: dict[int, int] = {}
    for task, count in _texts():
        texts[task] = texts.get(task, 0) + count
    return any(count >= _LARGE_TEXTS for count in texts.values())


class LargeSetMiddleware(MiddlewareMixin):
    def process_view(
        self, request: HttpRequest, view: Callable[..., Any], args: Any, kwargs: dict[str, Any]
    ) -> HttpResponse | None:
        if FOR_READER not in request.META or request.method not in ("GET", "HEAD") or "task" not in kwargs:
            return None
        if request.resolver_match and request.resolver_match.url_name in _LIGHT_ROUTES:
            return None
        try:
            if not _is_large(kwargs["task"], kwargs.get("eval_set") or kwargs.get("set")):
                return None
            _check_throttles(request, view)
        except (APIException, DatabaseError):
            # The view meets the same refusal, and answers it in its usual way.
            return None
        request.META[FOR_READER] = True
        return HttpResponse()


def _is_large(task: str, eval_set: str | None) -> bool:
    chosen = _texts(task__slug=task, slug=eval_set) if eval_set else _texts(task__slug=task)
    return sum(count for _, count in chosen) >= _LARGE_TEXTS


def _texts(**lookups: str) -> list[tuple[int, int]]:
    """For each set, its task and about how many texts it has."""
    sets = EvalSet.objects.filter(archived=False, **lookups).order_by().values_list("pk", "task", "size")
    counted = sets.annotate(run_count=Count("runs"))
    return [(task, size + runs * max(size, _TEXTS_PER_RUN)) for _, task, size, runs in counted]


def _check_throttles(request: HttpRequest, view: Any) -> None:
    """Each process counts for itself, and only this one sees all of a client's requests."""
    if issubclass(getattr(view, "cls", object), APIView):
        rest_view = view.cls(**view.initkwargs)
        rest_view.check_throttles(rest_view.initialize_request(request))
