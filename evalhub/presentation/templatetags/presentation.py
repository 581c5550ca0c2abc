"""Available in every template."""

from collections.abc import Iterable, Mapping
from typing import Any

from django import template
from django.core.paginator import Page
from django.forms import BoundField
from django.forms.boundfield import BoundWidget
from django.utils.html import escape
from django.utils.safestring import mark_safe

from evalhub.forms import advice
from evalhub.presentation import highlights
from scoring.data import Span

register = template.Library()


@register.filter
def highlight(text: str, spans: Iterable[Span] | None = None) -> str:
    return highlights.highlight(text, spans or ())


@register.filter
def breakable(name: str) -> str:
    """Lets a name such as `organisation/model` wrap after its slash, and not within a word."""
    return mark_safe(escape(name).replace("/", "/<wbr>"))


@register.filter
def lookup(mapping: Mapping[Any, Any] | None, key: Any) -> Any:
    return mapping.get(key) if mapping else None


@register.filter
def page_numbers(page: Page[Any]) -> Iterable[int | str]:
    return page.paginator.get_elided_page_range(page.number, on_each_side=2, on_ends=1)


@register.filter
def shown_value(field: BoundField) -> str:
    """The hidden input that `{{ field }}` would include, for a field whose choices are drawn one by one."""
    return field.as_hidden(only_initial=True) if field.field.show_hidden_initial else ""


@register.filter
def ticked_first(field: BoundField) -> list[BoundWidget]:
    return sorted(field, key=lambda choice: not choice.data["selected"])


@register.filter
def without_options(message: object) -> str:
    return advice.without_options(str(message))
