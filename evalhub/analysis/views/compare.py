from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from evalhub.analysis import extensions
from evalhub.analysis.comparison import Comparison
from evalhub.analysis.difference_figures import DifferenceFigures
from evalhub.analysis.differences import Differences
from evalhub.analysis.rankings import focus_of, systems_in_order
from evalhub.analysis.selection import Selection
from evalhub.analysis.top_examples import TopExamples
from evalhub.analysis.translation import TranslationHelp
from evalhub.analysis.unlike_outputs import unlike_outputs
from evalhub.analysis.views import polling
from evalhub.benchmarks import access
from evalhub.benchmarks.models import EvalSet
from evalhub.presentation.downloads import table_file

DIFFS_SHOWN = 5


def _pair(request: HttpRequest, eval_set: EvalSet) -> list[str]:
    """The systems asked for, filled up with the best of the others. Fewer than two if the set has no more."""
    a, b = (request.GET.get(side, "").strip() for side in "ab")
    if not (a and b):
        selection = Selection(request.user, eval_set, request.GET)
        ranked = systems_in_order(selection, focus_of(selection, selection.get("metric")))
        others = (name for name in dict.fromkeys([*ranked, *selection.runs.names]) if name not in (a, b))
        a, b = a or next(others, ""), b or next(others, "")
    return [name for name in (a, b) if name]


def _query_of_lead(top: TopExamples, system: str, other: str) -> str:
    """Opens the examples on which `system` is better, in the order in which this page begins them."""
    comparison, measure = top.comparison, top.measure or top.comparison.measure
    if table := comparison.right_and_wrong:
        return comparison.selection.slice_query(**table.only_right(system))
    sort = f"{'-' if measure.higher_is_better else ''}{measure.name}:{system}"
    return comparison.selection.slice_query(
        systems=[comparison.a, comparison.b], sort=sort, against=other, gap="corpus"
    )


@require_safe
def compare(request: HttpRequest, task: str, eval_set: str) -> HttpResponse:
    found = access.get_set(request.user, task, eval_set)
    pair = _pair(request, found)
    if len(pair) < 2:
        return render(request, "analysis/compare.html", {"eval_set": found})
    selection = Selection(request.user, found, request.GET, systems=pair)
    comparison = Comparison(selection, *pair)
    differences = Differences(comparison)
    if response := polling.unchanged(request, selection.results, differences.texts.progress):
        return response
    if file_format := selection.get("format"):
        comparison.average.require()
        return table_file(f"{eval_set}-comparison", file_format, comparison.table())
    top = TopExamples(comparison)
    sides = [
        {
            "system": system,
            "diffs": top.diffs(for_a=for_a, count=DIFFS_SHOWN),
            "query": _query_of_lead(top, system, other),
        }
        for for_a, system, other in ((True, comparison.a, comparison.b), (False, comparison.b, comparison.a))
    ]
    context = {
        "eval_set": found,
        "selection": selection,
        "translation": TranslationHelp.for_request(request, found),
        "progress": polling.progress_token(selection.results, differences.texts.progress),
        "differences": DifferenceFigures(differences),
        "comparison": comparison,
        "average": comparison.average,
        "sides": sides,
        "top": top,
        "unlike": None
        if comparison.outcome or selection.results.pending
        else unlike_outputs(comparison, 2 * DIFFS_SHOWN),
        "pair_query": selection.slice_query(systems=pair),
        "word_diffs": extensions.example_view(found.task.kind).word_diffs,
        "is_prose": extensions.example_view(found.task.kind).is_prose,
        "kind_template": extensions.kind_template(found.task.kind, "example"),
        "legend_template": extensions.kind_template(found.task.kind, "legend"),
        "measures": [comparison.measure],
    }
    return render(request, "analysis/compare.html", context)
