from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from evalhub.analysis.selection import Selection
from evalhub.analysis.statistics import DEFAULT_NGRAMS, FrequentNgrams, SetStatistics
from evalhub.analysis.views import polling
from evalhub.benchmarks import access
from evalhub.presentation.downloads import table_file
from evalhub.scores.token_counts import NGRAMS_KEPT

NGRAM_LIMITS = (10, 25, DEFAULT_NGRAMS, 100, NGRAMS_KEPT)
SYSTEMS_SHOWN = 30


def _respond(request: HttpRequest, name: str, page: SetStatistics | FrequentNgrams, **more: object) -> HttpResponse:
    selection = page.selection
    if response := polling.unchanged(request, selection.results, page.texts.progress):
        return response
    if file_format := selection.get("format"):
        return table_file(f"{selection.eval_set.slug}-{name}", file_format, page.table())
    context = {
        "eval_set": selection.eval_set,
        "selection": selection,
        "progress": polling.progress_token(selection.results, page.texts.progress),
        name: page,
        **more,
    }
    return render(request, f"analysis/{name}.html", context)


@require_safe
def stats(request: HttpRequest, task: str, eval_set: str) -> HttpResponse:
    selection = Selection(request.user, access.get_set(request.user, task, eval_set), request.GET)
    return _respond(request, "stats", SetStatistics(selection, None if selection.get("format") else SYSTEMS_SHOWN))


@require_safe
def ngrams(request: HttpRequest, task: str, eval_set: str) -> HttpResponse:
    page = FrequentNgrams(Selection(request.user, access.get_set(request.user, task, eval_set), request.GET))
    limits = [(limit, limit == DEFAULT_NGRAMS) for limit in sorted({*NGRAM_LIMITS, page.limit})]
    return _respond(request, "ngrams", page, limits=limits)
