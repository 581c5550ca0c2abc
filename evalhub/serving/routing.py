"""Decides which requests go to the reader process: those that read a large set, and those of a crowd."""

import threading
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

from django.db import DatabaseError
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin
from rest_framework.exceptions import APIException
from rest_framework.views import APIView

from evalhub.benchmarks.models import EvalSet

# A server with a reader process puts a `Visit` into the WSGI environment under this key.
VISIT = "evalhub.visit"

_LARGE_TEXTS = 10_000
# A system costs a page about as much as this many texts do, however small the set is.
_TEXTS_PER_RUN = 200
# These take no longer on a large set.
_LIGHT_ROUTES = {"task", "api-task", "api-sets", "api-set", "api-media", "api-translation", "translate-source"}
# These may take long, and name no task.
_OTHER_HEAVY_ROUTES = {"api-schema", "session-report", "api-session-report", "api-session-labels"}
# A read that finds so many others under way is part of a crowd.
_CROWD = 2

_under_way: set["Visit"] = set()
_lock = threading.Lock()


@dataclass(eq=False)
class Visit:
    subject: Hashable = None
    signed_in: bool = False
    for_reader: bool = False

    def begin(self, subject: Hashable, *, signed_in: bool, is_large: bool) -> None:
        """A crowd on one subject moves as a whole. Of a crowd that is spread over many, only the first few stay.

        Anonymous visitors are counted apart, so those who have signed in never have to follow them.
        """
        self.subject, self.signed_in = subject, signed_in
        with _lock:
            others = [each for each in _under_way if each.signed_in == signed_in]
            reads = Counter(each.subject for each in others)
            # The first of a crowd that has moved are still here, but are no reason for others to leave.
            staying = sum(not each.for_reader and reads[each.subject] <= _CROWD for each in others)
            self.for_reader = is_large or max(reads[subject], staying) >= _CROWD
            _under_way.add(self)

    def end(self) -> None:
        with _lock:
            _under_way.discard(self)


class RoutingMiddleware(MiddlewareMixin):
    def process_view(self, request: HttpRequest, view: Any, args: Any, kwargs: dict[str, Any]) -> HttpResponse | None:
        visit: Visit | None = request.META.get(VISIT)
        route = request.resolver_match and request.resolver_match.url_name
        task, eval_set = kwargs.get("task"), kwargs.get("eval_set") or kwargs.get("set")
        may_be_heavy = route not in _LIGHT_ROUTES if task else route in _OTHER_HEAVY_ROUTES
        if visit is None or request.method not in ("GET", "HEAD") or not may_be_heavy:
            return None
        rest = view.cls(**view.initkwargs) if issubclass(getattr(view, "cls", object), APIView) else None
        asking = rest.initialize_request(request) if rest else request
        try:
            is_large = bool(task and _is_large(task, eval_set))
            visit.begin((task, eval_set) if task else route, signed_in=asking.user.is_authenticated, is_large=is_large)
            if visit.for_reader and rest:
                # Each process counts for itself, and only this one sees all of a client's requests.
                rest.check_throttles(asking)
        except (APIException, DatabaseError):
            # The view meets the same refusal, and answers it in its usual way.
            visit.for_reader = False
        return HttpResponse() if visit.for_reader else None


def has_large_task() -> bool:
    """Sets that are still being imported count too, so that the reader is ready before their first visitor."""
    texts: Counter[int] = Counter()
    for task, count in _texts():
        texts[task] += count
    return any(count >= _LARGE_TEXTS for count in texts.values())


def _is_large(task: str, eval_set: str | None) -> bool:
    chosen = _texts(task__slug=task, slug=eval_set) if eval_set else _texts(task__slug=task)
    return sum(count for _, count in chosen) >= _LARGE_TEXTS


def _texts(**lookups: str) -> list[tuple[int, int]]:
    """For each set, its task and about how many texts it has."""
    sets = EvalSet.objects.filter(archived=False, **lookups).order_by().values_list("pk", "task", "size")
    counted = sets.annotate(run_count=Count("runs"))
    return [(task, size + runs * max(size, _TEXTS_PER_RUN)) for _, task, size, runs in counted]
