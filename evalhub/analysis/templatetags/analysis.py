from dataclasses import dataclass

from django import template
from django.urls import reverse

from evalhub.accounts.roles import Rights
from evalhub.analysis import extensions
from evalhub.analysis.selection import Selection
from evalhub.benchmarks import access, publishing
from evalhub.benchmarks.loading import load_resampling
from evalhub.benchmarks.metric_checks import set_lacks
from evalhub.benchmarks.models import EvalSet, Task
from evalhub.benchmarks.textless import has_no_texts
from evalhub.registration import registered
from scoring.metric import Need

register = template.Library()
register.filter(has_no_texts)


@dataclass(frozen=True)
class TabLink:
    label: str
    href: str
    current: bool


@register.simple_tag(takes_context=True)
def rights_in(context: template.RequestContext, task: Task) -> Rights:
    return access.rights_in(context.request.user, task)


@register.simple_tag(takes_context=True)
def owns_systems(context: template.RequestContext, eval_set: EvalSet) -> bool:
    return publishing.owns_systems(context.request.user, eval_set)


@register.simple_tag(takes_context=True)
def set_tabs(context: template.RequestContext, eval_set: EvalSet, rights: Rights) -> list[TabLink]:
    """The slice follows the visitor from tab to tab."""
    selection = context.get("selection")
    query = selection.slice_query() if isinstance(selection, Selection) else ""
    sees_gold = not access.hides_gold(context.request.user, eval_set)
    paths = {
        tab.label: reverse(tab.url_name, args=[eval_set.task.slug, eval_set.slug])
        for tab in sorted(registered(extensions.Tab, eval_set.task.kind), key=lambda tab: tab.order)
        if (tab.without_gold or sees_gold) and tab.shown(eval_set, context.request.user, rights)
        if not (tab.needs_texts and has_no_texts(eval_set))
    }
    here = context.request.get_full_path().partition("?")[0]
    current = max((path for path in paths.values() if here.startswith(path)), key=len, default="")
    is_own_page = here == current or current != eval_set.get_absolute_url()
    return [TabLink(label, path + query, path == current and is_own_page) for label, path in paths.items()]


@register.simple_tag
def slice_url(selection: Selection, url_name: str, **more: str) -> str:
    return selection.url(url_name, **more)


@register.filter
def lacks_references(eval_set: EvalSet) -> bool:
    return Need.REFERENCES in set_lacks(eval_set)


@register.filter
def document_count(eval_set: EvalSet) -> int:
    return load_resampling(eval_set).documents
