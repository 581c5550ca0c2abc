"""The routes of Open IE match the address of any task, so each checks the task's kind."""

from django.http import Http404

from evalhub.benchmarks.models import Task

KIND = "oie"


def require_open_ie(task: Task) -> None:
    if task.kind != KIND:
        raise Http404("Only Open IE tasks have this.")
