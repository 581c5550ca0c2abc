"""Who changed a task's gold, its members, and what outsiders may see. Write it in the transaction of the change."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Model, QuerySet
from django.forms import BaseModelForm

from evalhub.accounts.models import Visitor
from evalhub.benchmarks.models import Change, Task
from evalhub.registration import registered

Subject = Change.Subject

# The fields of tasks, sets, systems and sessions that a form may change and that decide who sees what.
ACCESS_FIELDS = (
    *("public", "open_submissions", "daily_limit", "hide_new_references"),
    *("hidden_references", "owner", "archived", "blind"),
)


@dataclass(frozen=True)
class Entry:
    at: datetime
    author: str
    text: str


@dataclass(frozen=True)
class Log:
    """`rows` gives a task's rows, newest first, and `entry` puts one into words."""

    subject: str
    rows: Callable[[Task], QuerySet[Any, Any]]
    entry: Callable[[Any], Entry]


def _log_of(subject: str) -> Log:
    return Log(
        subject,
        lambda task: task.changes.filter(subject=subject).order_by("-pk"),
        lambda change: Entry(change.created_at, change.author, change.text),
    )


def logs() -> dict[str, Log]:
    """By subject. An app that keeps a history of its own registers a `Log`."""
    return {log.subject: log for log in (*map(_log_of, Subject.values), *registered(Log))}


def record(task: Task, subject: str, text: str, *, by: Visitor | None) -> Change:
    return task.changes.create(subject=subject, author=by.username if by else "", text=text)


def record_settings(task: Task, form: "BaseModelForm", *, by: Visitor) -> None:
    """Record those changes of a valid form that decide who sees what."""
    changed: Model = form.instance
    for name in form.changed_data:
        if name in ACCESS_FIELDS:
            value = form.cleaned_data[name]
            said = ("on" if value else "off") if isinstance(value, bool) else "nobody" if value is None else value
            text = f"Set “{form[name].label}” to {said} for the {changed._meta.verbose_name} {changed}"
            record(task, Subject.ACCESS, text, by=by)
