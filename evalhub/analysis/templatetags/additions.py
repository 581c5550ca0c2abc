"""What templates ask about the parts that apps have registered."""

from django import template

from evalhub.analysis import extensions
from evalhub.benchmarks.models import Task
from evalhub.benchmarks.set_updates import appender_of
from evalhub.registration import Stylesheet, registered

register = template.Library()


@register.filter
def additions(task: Task, place: str) -> list[str]:
    """The templates that the task's kind adds at `place`."""
    return [each.template for each in registered(extensions.Addition, task.kind) if each.place == place]


@register.filter
def holds_logs(task: Task) -> bool:
    return appender_of(task) is not None


@register.simple_tag
def stylesheets() -> list[str]:
    return [stylesheet.path for stylesheet in registered(Stylesheet)]
