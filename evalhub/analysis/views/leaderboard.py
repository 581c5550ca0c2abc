from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_safe

from evalhub.analysis import common, rankings
from evalhub.analysis.leaderboard import Leaderboard, best_first, build_leaderboard, find_disagreements
from evalhub.analysis.prepared import prepare_if_missing
from evalhub.analysis.selection import Selection
from evalhub.analysis.sort_keys import SortKey
from evalhub.analysis.tag_scores import tag_scores_of_page
from evalhub.analysis.unscored import count_unscored
from evalhub.analysis.views import polling
from evalhub.benchmarks import access
from evalhub.presentation.downloads import table_file
from scoring.metric import Measure


@dataclass(frozen=True)
class Heading:
    label: str
    # The `sort` value that a click asks for, and the column's present `aria-sort`.
    next_sort: str
    direction: str
    hint: str = ""


def _hint(board: Leaderboard, measure: Measure) -> str:
    hints = [] if measure.higher_is_better else ["lower is better"]
    if count := board.counts[measure.name]:
        hints.append(f"on {count:,} example{pluralize(count)}")
    return ", ".join(hints)


def _heading(board: Leaderboard, label: str, first_sort: str, hint: str = "") -> Heading:
    names = [measure.name for measure in board.measures]
    key, now = SortKey.of(first_sort, names).key, SortKey.of(board.sort, names)
    if now.key != key:
        return Heading(label, first_sort, "", hint)
    return Heading(label, key, "descending", hint) if now.falling else Heading(label, f"-{key}", "ascending", hint)


def _ties(request: HttpRequest, selection: Selection, board: Leaderboard, system: str) -> HttpResponse:
    row = next((row for row in board.rows if row.system == system), None)
    context = {"selection": selection, "row": row, "compare_metric": rankings.compare_metric(board.focus)}
    return render(request, "analysis/parts/ties.html", context)


@require_safe
def leaderboard(request: HttpRequest, task: str, eval_set: str) -> HttpResponse:
    found = access.get_set(request.user, task, eval_set, without_gold=True)
    selection = Selection(request.user, found, request.GET, without_gold=True)
    results, file_format = selection.results, selection.get("format")
    if response := polling.unchanged(request, results):
        return response
    board = build_leaderboard(selection, all_measures=selection.get("measures") == "all")
    if file_format:
        board.average.require()
        return table_file(f"{eval_set}-scores", file_format, board.table(brief=file_format == "latex"), board.chart())
    if system := selection.get("ties"):
        return _ties(request, selection, board, system)
    headings = [_heading(board, "System", "system")]
    headings += [
        _heading(board, measure.label, best_first(measure), _hint(board, measure)) for measure in board.measures
    ]
    context = {
        "eval_set": selection.eval_set,
        "selection": selection,
        "progress": polling.progress_token(results),
        "board": board,
        "average": board.average,
        "headings": headings,
        "unscored": count_unscored(selection),
        "labels": rankings.measure_labels(results),
        "autorank_choice": [each.name for each in rankings.autorank_measures(selection)] if board.autorank else [],
        "compare_metric": rankings.compare_metric(board.focus),
        "offer": common.offer(selection, results),
        "disagreements": find_disagreements(selection),
        "by_tag": tag_scores_of_page(selection, board),
        "signatures": [(name, results.metrics[name], signature) for name, signature in results.signatures.items()],
        "further_scores": len(results.outside.keys() - {measure.name for measure in board.measures}),
        "has_more_measures": len(results.measures) > len(results.featured()),
    }
    if not selection.chosen_systems:
        prepare_if_missing(results)
    return render(request, "analysis/leaderboard.html", context)
