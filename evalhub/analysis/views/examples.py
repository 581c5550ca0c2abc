import secrets

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_safe

from evalhub.analysis import extensions, held_page, sources
from evalhub.analysis.examples import export, load_rows
from evalhub.analysis.ordering import ordered_positions
from evalhub.analysis.selection import Selection
from evalhub.analysis.sort_keys import SortKey
from evalhub.analysis.translation import TranslationHelp
from evalhub.analysis.unscored import count_unscored
from evalhub.analysis.views import polling
from evalhub.benchmarks import access
from scoring.errors import InputError

PAGE_SIZES = (10, 20, 50, 100, 200)
DEFAULT_PAGE_SIZE = 20


def _page_size(asked: str) -> int:
    if asked and not (asked.isdecimal() and len(asked) < 10 and int(asked) > 0):
        raise InputError(f"The page size must be a whole number above 0, not {asked!r}.")
    return min(int(asked or DEFAULT_PAGE_SIZE), PAGE_SIZES[-1])


def _plain_sorts(selection: Selection) -> dict[str, str]:
    sorts = {"index": "Position"}
    if selection.eval_set.source_names:
        sorts |= {"source_length": "Source length", "source": "Source, A to Z"}
    if selection.eval_set.reference_names:
        sorts |= {"reference_length": "Reference length", "reference": "Reference, A to Z"}
    return sorts | {"random": "Random"}


def _sources(request: HttpRequest, selection: Selection) -> HttpResponseBase:
    sources.refuse_sorting(selection)
    eval_set = selection.eval_set
    if file_format := selection.get("format"):
        return sources.export(eval_set, file_format)
    page = Paginator(range(eval_set.size), _page_size(selection.get("page_size"))).get_page(selection.get("page"))
    rows = sources.load_rows(eval_set, list(page))
    return render(request, "analysis/sources.html", {"eval_set": eval_set, "page": page, "rows": rows})


@require_safe
def examples(request: HttpRequest, task: str, eval_set: str) -> HttpResponseBase:
    found = access.get_set(request.user, task, eval_set, without_gold=True)
    asked = Selection(request.user, found, held_page.params_of(request), without_gold=True)
    if asked.hides_gold:
        return _sources(request, asked)
    selection = held_page.with_kept_versions(asked)
    if response := polling.unchanged(request, selection.results):
        return response
    positions = ordered_positions(selection)
    if file_format := selection.get("format"):
        return export(selection, positions, file_format)
    page_size = _page_size(selection.get("page_size"))
    page = Paginator(range(len(positions)), page_size).get_page(selection.get("page"))
    matching, kept = positions[list(page)].tolist(), held_page.kept_positions(selection)[:page_size]
    results = selection.results
    sort = SortKey.of(selection.get("sort"), results.measures)
    sorted_by = [results.measures[sort.key]] if sort.key in results.outside else []
    measures = results.featured(*sorted_by)
    rows = load_rows(selection, kept or matching, outside=measures)
    kind = selection.eval_set.task.kind
    panels = [] if selection.has_no_texts else extensions.panels_for(kind)
    loaded = [(panel, data) for panel in panels if (data := panel.load(selection, rows)) is not None]
    awaited = "" if results.pending else "".join(panel.progress(data) for panel, data in loaded)
    if awaited and (response := polling.unchanged(request, results, awaited)):
        return response
    context = {
        "eval_set": selection.eval_set,
        "selection": selection,
        "translation": TranslationHelp.for_request(request, selection.eval_set),
        "progress": polling.progress_token(results, awaited),
        "page": page,
        "rows": rows,
        "held": bool(kept),
        "outdated": bool(kept) and (kept != matching or selection is not asked),
        "has_newer_version": selection is not asked,
        "drawing": extensions.example_view(kind).load(selection, rows),
        "is_prose": extensions.example_view(kind).is_prose,
        "kind_template": extensions.kind_template(kind, "example"),
        "legend_template": extensions.kind_template(kind, "legend"),
        "panels": loaded,
        "marking_panels": [(panel, data) for panel, data in loaded if panel.replaces_highlights(data)],
        "page_sizes": [(size, size == DEFAULT_PAGE_SIZE) for size in sorted({*PAGE_SIZES, page_size})],
        "measures": measures,
        "unscored": count_unscored(selection),
        "plain_sorts": _plain_sorts(selection),
        "sort_key": sort.key or "index",
        "sort_system": sort.system,
        "sort_falling": sort.falling,
        "next_seed": secrets.randbelow(10_000),
    }
    return render(request, "analysis/examples.html", context)
