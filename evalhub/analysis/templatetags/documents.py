from urllib.parse import urlencode

from django import template
from django.conf import settings
from django.urls import reverse

from evalhub.analysis.comparison import Comparison
from evalhub.analysis.documents.index import has_documents
from evalhub.analysis.documents.scores import document_measures
from evalhub.analysis.examples import ExampleRow
from evalhub.analysis.selection import Selection

register = template.Library()


def _set_url(selection: Selection, url_name: str, **params: object) -> str:
    """With the chosen systems but without the slice, which may leave out what the link is for."""
    path = reverse(url_name, args=[selection.eval_set.task.slug, selection.eval_set.slug])
    return f"{path}?{urlencode({**params, 'systems': selection.chosen_systems}, doseq=True)}"


@register.simple_tag
def document_url(selection: Selection, row: ExampleRow) -> str:
    """The example's place in its document."""
    return _set_url(selection, "document", name=row.example.document, at=row.position) + f"#segment-{row.position}"


@register.simple_tag
def examples_url(selection: Selection, **params: object) -> str:
    return _set_url(selection, "examples", **params)


@register.simple_tag
def documents_by_gap_url(comparison: Comparison) -> str:
    """Empty where there are no documents, or the compared measure does not score them."""
    selection, metric = comparison.selection, comparison.measure.name
    if not has_documents(selection.eval_set) or metric not in document_measures(selection.results):
        return ""
    pair = [comparison.a, comparison.b]
    return selection.url("documents", a=comparison.a, b=comparison.b, systems=pair, metric=metric, sort="-gap")


@register.filter
def direction(lang: str) -> str:
    """A passage in Arabic runs from the right even if it begins with a Latin name."""
    return "rtl" if lang.replace("_", "-").partition("-")[0].lower() in settings.LANGUAGES_BIDI else "auto"
