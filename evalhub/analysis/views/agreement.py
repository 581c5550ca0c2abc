from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from evalhub.analysis import extensions
from evalhub.analysis.agreement import MOST_DISPUTES, Agreements
from evalhub.analysis.selection import Selection
from evalhub.analysis.views import polling
from evalhub.benchmarks import access
from evalhub.presentation.downloads import table_file

# With many scores, the page shows how far it has got after this long, and asks for the rest.
SECONDS_PER_REQUEST = 2.0


@require_safe
def agreement(request: HttpRequest, task: str, eval_set: str) -> HttpResponse:
    found = access.get_set(request.user, task, eval_set)
    selection = Selection(request.user, found, request.GET)
    if response := polling.unchanged(request, selection.results):
        return response
    agreements = Agreements(selection)
    if file_format := selection.get("format"):
        return table_file(f"{eval_set}-agreement", file_format, agreements.table())
    ranking = agreements.ranking(seconds=SECONDS_PER_REQUEST, at_least=_compared_before(request) + 1)
    is_complete = len(ranking.found) == len(agreements.others)
    # A visitor who makes the chosen score the truth gets the best of the others.
    chosen = [each for each in [agreements.named("b")] if each and each.name != agreements.truth.name]
    other = next(iter([*chosen, *(row.measure for row in ranking.rows)]), None)
    context = {
        "eval_set": found,
        "selection": selection,
        "progress": polling.progress_token(selection.results),
        "agreements": agreements,
        "ranking": ranking,
        "is_complete": is_complete,
        "pair": agreements.pair(other) if other and is_complete else None,
        "measures": [agreements.truth, other],
        "most_disputes": MOST_DISPUTES,
        "as_text": extensions.example_view(found.task.kind).word_diffs,
        "kind_template": extensions.kind_template(found.task.kind, "example"),
    }
    return render(request, "analysis/agreement/page.html", context)


def _compared_before(request: HttpRequest) -> int:
    """Each request gets further than the last, even if another process answers it."""
    count = request.headers.get("X-Compared", "")
    return int(count) if count.isdecimal() and len(count) < 10 else 0
