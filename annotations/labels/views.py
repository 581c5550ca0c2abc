from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from annotations.exchange.exports.formats import set_formats
from annotations.labels.counts import count_labels
from annotations.labels.filters import labels_on_earlier_versions
from annotations.labels.queries import label_rows
from annotations.models import ErrorLabel
from annotations.taxonomies.queries import taxonomy_trees_of
from evalhub.accounts.roles import Right
from evalhub.analysis.selection import Selection
from evalhub.analysis.views import polling
from evalhub.benchmarks import access
from evalhub.presentation.downloads import table_file

LATEST_SHOWN = 15


@require_safe
def summary(request: HttpRequest, task: str, eval_set: str) -> HttpResponse:
    selection = Selection(request.user, access.get_set(request.user, task, eval_set, Right.LABEL), request.GET)
    if response := polling.unchanged(request, selection.results):
        return response
    trees = taxonomy_trees_of(selection.eval_set)
    counts = count_labels(selection, trees)
    if file_format := selection.get("format"):
        return table_file(f"{eval_set}-label-counts", file_format, counts.table())
    newest = ErrorLabel.objects.filter(pk__in=counts.label_ids[:LATEST_SHOWN]).order_by("-pk")
    names = {run.pk: name for name, run in selection.results.runs.items()}
    latest = list(label_rows(newest, run="prediction__run_id", taxonomy_id="assignment__session__taxonomy_id"))
    for row in latest:
        tree = trees[row["taxonomy_id"]]
        row["system"] = names[row["run"]]
        row["classes"] = [(tree.classes[slug].name, tree.colour(slug)) for slug in row["classes"]]
        row["severity"] = tree.severities.get(row["severity"], "")
    context = {
        "eval_set": selection.eval_set,
        "selection": selection,
        "progress": polling.progress_token(selection.results),
        "counts": counts,
        "latest": latest,
        "earlier": labels_on_earlier_versions(selection),
        "formats": set_formats(selection.eval_set.task.kind),
    }
    return render(request, "annotations/labels/summary.html", context)
