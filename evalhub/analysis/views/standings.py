"""A task's standings, and the head-to-head matrices of a task and of a set."""

from collections.abc import Callable
from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from evalhub.analysis import rankings
from evalhub.analysis.averages import Average
from evalhub.analysis.leaderboard import best_first
from evalhub.analysis.selection import Selection
from evalhub.analysis.standings import TaskStandings, export, standings_of
from evalhub.analysis.views import polling
from evalhub.benchmarks import access
from evalhub.presentation.head_to_head import HeadToHead, Pair
from evalhub.presentation.standings import Row
from scoring.errors import InputError
from scoring.metric import Measure
from scoring.stats.autorank import AUTORANK

# The matrix of a page is that of the best so many systems. Its files hold them all.
MATRIX_SYSTEMS = 50


@dataclass(frozen=True)
class MatrixRow:
    row: Row
    # Each with its address, which is empty if it has none. The row's own column holds no pair.
    pairs: list[tuple[Pair | None, str]]


def _matrix(shown: HeadToHead, address: Callable[[str, str], str]) -> list[MatrixRow]:
    rows = shown.standings.rows[:MATRIX_SYSTEMS]
    return [
        MatrixRow(
            a, [(None, "") if a is b else (shown.pair(a.system, b.system), address(a.system, b.system)) for b in rows]
        )
        for a in rows
    ]


def _compare_url(selection: Selection, measure: Measure, a: str, b: str) -> str:
    metric = rankings.compare_metric(measure)
    return "" if selection.hides_gold else selection.url("compare", a=a, b=b, metric=metric)


def _task_standings(request: HttpRequest, task: str) -> TaskStandings:
    return TaskStandings(request.user, access.get_task(request.user, task), request.GET)


def _is_unchanged(request: HttpRequest, across: TaskStandings) -> bool:
    return request.headers.get("X-Progress") == str(across.pending)


def _task_context(across: TaskStandings) -> dict[str, object]:
    leaderboards = {
        selection.eval_set.slug: selection.url("leaderboard", sort=best_first(measure))
        for selection, measure in across.counted
    }
    return {"task": across.task, "across": across, "standings": across.standings, "leaderboards": leaderboards}


@require_safe
def standings(request: HttpRequest, task: str, *, exports_mean: bool = True) -> HttpResponse:
    across = _task_standings(request, task)
    if _is_unchanged(request, across):
        return HttpResponse(status=204)
    if file_format := request.GET.get("format"):
        if not exports_mean:
            return across.scores_file(file_format)
        return export(across.standings, f"{across.task.slug}-standings", file_format)
    return render(request, "analysis/standings/standings.html", _task_context(across))


@require_safe
def task_head_to_head(request: HttpRequest, task: str) -> HttpResponse:
    across = _task_standings(request, task)
    if _is_unchanged(request, across):
        return HttpResponse(status=204)
    shown = HeadToHead(across.standings)
    if file_format := request.GET.get("format"):
        return export(shown, f"{across.task.slug}-head-to-head", file_format)

    def address(a: str, b: str) -> str:
        """Compare shows one set, so a mean first leads to its sets."""
        if len(across.counted) == 1:
            return _compare_url(*across.counted[0], a, b)
        params = request.GET.copy()
        params["a"], params["b"] = a, b
        return f"?{params.urlencode()}"

    context = _task_context(across) | {"matrix": _matrix(shown, address)}
    if (a := request.GET.get("a", "")) and (b := request.GET.get("b", "")):
        if a == b or not {a, b} <= set(shown.systems):
            raise InputError("`a` and `b` must name two systems that are ranked on all of these sets.")
        context["pair"] = shown.pair(a, b)
        context["pair_by_set"] = [
            (each[0].eval_set, HeadToHead(standings_of([each])).pair(a, b), _compare_url(*each, a, b))
            for each in across.counted
        ]
    return render(request, "analysis/standings/task_head_to_head.html", context)


@require_safe
def set_head_to_head(request: HttpRequest, task: str, eval_set: str) -> HttpResponse:
    found = access.get_set(request.user, task, eval_set, without_gold=True)
    selection = Selection(request.user, found, request.GET, without_gold=True)
    results = selection.results
    if response := polling.unchanged(request, results):
        return response
    measure = rankings.find_measure(results, selection.get("metric"))
    shown = HeadToHead(standings_of([(selection, measure)]))
    if file_format := selection.get("format"):
        Average(selection).require()
        return export(shown, f"{eval_set}-head-to-head", file_format)
    labels = rankings.measure_labels(results)
    context = {
        "eval_set": found,
        "selection": selection,
        "average": Average(selection),
        "progress": polling.progress_token(results),
        "standings": shown.standings,
        "matrix": _matrix(shown, lambda a, b: _compare_url(selection, measure, a, b)),
        "labels": {AUTORANK.name: AUTORANK.label} | labels if len(labels) > 1 or measure is AUTORANK else labels,
        "autorank_choice": [each.name for each in rankings.autorank_measures(selection)] if measure is AUTORANK else [],
    }
    return render(request, "analysis/standings/set_head_to_head.html", context)
