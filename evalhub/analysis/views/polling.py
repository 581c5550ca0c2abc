"""Pages fill in by asking again while scores are pending. They are redrawn only when something has changed."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from evalhub.analysis.results import Results


def progress_token(results: Results, more: str = "") -> str:
    """`more` stands for whatever else the page waits for."""
    newest = max((run.pk for run in results.runs.values()), default=0)
    files = results.folder.changed_at.timestamp() if results.folder else 0
    return f"{newest}-{files}-{results.pending}-{len(results.failures)}-{results.expected}-{results.unattended:d}{more}"


def unchanged(request: HttpRequest, results: Results, more: str = "") -> HttpResponse | None:
    if request.headers.get("X-Progress") != progress_token(results, more):
        return None
    if request.headers.get("HX-Trigger") != "scoring" or not results.under_way:
        return HttpResponse(status=204)
    response = render(request, "analysis/parts/under_way.html", {"results": results})
    response["HX-Retarget"] = response["HX-Reselect"] = "#under-way"
    return response
