from dataclasses import dataclass
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_safe

from evalhub.analysis import extensions
from evalhub.analysis.documents import reading
from evalhub.analysis.documents.choice import BY_SCORE, choose
from evalhub.analysis.documents.index import has_documents
from evalhub.analysis.documents.listing import DocumentList, export
from evalhub.analysis.documents.scores import document_measures
from evalhub.analysis.selection import Selection
from evalhub.analysis.views import polling
from evalhub.benchmarks import access

DOCUMENTS_PER_PAGE = 50
SEGMENTS_PER_PAGE = 100
# Unless the visitor chooses others.
SYSTEMS_LISTED, SYSTEMS_READ = 6, 2


@dataclass(frozen=True)
class Heading:
    direction: str
    next_sort: str

    @classmethod
    def of(cls, key: str, sort: str, *, falling_first: bool = False) -> "Heading":
        direction = {key: "ascending", f"-{key}": "descending"}.get(sort, "")
        falling = direction == "ascending" if direction else falling_first
        return cls(direction, f"-{key}" if falling else key)


def _context(listing: DocumentList, selection: Selection) -> dict[str, Any]:
    return {
        "eval_set": selection.eval_set,
        "selection": selection,
        "progress": polling.progress_token(selection.results),
        "listing": listing,
        "choice": listing.choice,
        "offered": document_measures(selection.results),
    }


@require_safe
def documents(request: HttpRequest, task: str, eval_set: str) -> HttpResponseBase:
    found = access.get_set(request.user, task, eval_set)
    file_format = request.GET.get("format")
    if not (file_format or has_documents(found)):
        return render(request, "analysis/documents/none.html", {"eval_set": found})
    choice = choose(request.user, found, request.GET, at_most=None if file_format else SYSTEMS_LISTED)
    if response := polling.unchanged(request, choice.selection.results):
        return response
    listing = DocumentList(choice)
    if file_format:
        return export(listing, file_format)
    page = Paginator(range(len(listing)), DOCUMENTS_PER_PAGE).get_page(request.GET.get("page"))
    sort, best_first = listing.sort, choice.measure.higher_is_better
    context = {
        "page": page,
        "rows": listing.page(page),
        "headings": {key: Heading.of(key, sort, falling_first=key != "name") for key in ("name", "size", "gap")},
        "system_headings": {
            name: Heading.of(BY_SCORE + name, sort, falling_first=best_first) for name in choice.systems
        },
    }
    return render(request, "analysis/documents/list.html", _context(listing, choice.selection) | context)


def _page_number(request: HttpRequest, document: reading.Document) -> str | int:
    """`at` is the position of an example, whose page is the default."""
    at = request.GET.get("at", "")
    before = int(document.positions.searchsorted(int(at))) if at.isdecimal() and len(at) < 10 else 0
    return request.GET.get("page") or before // SEGMENTS_PER_PAGE + 1


@require_safe
def document(request: HttpRequest, task: str, eval_set: str) -> HttpResponseBase:
    found = access.get_set(request.user, task, eval_set)
    if not has_documents(found):
        return render(request, "analysis/documents/none.html", {"eval_set": found})
    listing = DocumentList(choose(request.user, found, request.GET, at_most=SYSTEMS_READ))
    shown = reading.Document(listing, request.GET.get("name", ""))
    selection, kind = shown.selection, found.task.kind
    if response := polling.unchanged(request, selection.results):
        return response
    page = Paginator(range(len(shown.positions)), SEGMENTS_PER_PAGE).get_page(_page_number(request, shown))
    measures = selection.results.featured(listing.choice.measure)
    rows = shown.examples(page, measures)
    view = extensions.example_view(kind)
    as_text = view.outputs_as_text and not selection.has_no_texts
    can_run = as_text and not found.media_names
    running = can_run and not request.GET.get("segments")
    columns = reading.columns_of(selection, references=bool(request.GET.get("references")))
    # Beside running text there is only room for the panels that draw on outputs.
    panels = [panel for panel in extensions.panels_for(kind) if panel.output_template or not as_text]
    context = {
        "document": shown,
        "list_page": shown.place // DOCUMENTS_PER_PAGE + 1 if shown.place else None,
        "scores": shown.scores(measures),
        "page": page,
        "rows": rows,
        "measures": measures,
        "as_text": as_text,
        "can_run": can_run,
        "running": running,
        "columns": columns,
        "passages": reading.passages(selection, rows, columns, running=running) if as_text else [],
        "drawing": None if as_text else view.load(selection, rows),
        "sort_key": listing.choice.measure.name,
        "kind_template": extensions.kind_template(kind, "example"),
        "legend_template": extensions.kind_template(kind, "legend"),
        "panels": [
            (panel, data)
            for panel in ([] if selection.has_no_texts else panels)
            if (data := panel.load(selection, rows)) is not None
        ],
    }
    return render(request, "analysis/documents/document.html", _context(listing, selection) | context)
