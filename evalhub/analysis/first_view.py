"""The job that computes a large set's leaderboard before anybody asks for it."""

from django.contrib.auth.models import AnonymousUser
from django.http import QueryDict

from evalhub.analysis import prepared
from evalhub.analysis.leaderboard import build_leaderboard, find_disagreements
from evalhub.analysis.selection import Selection
from evalhub.analysis.tag_scores import tag_scores_of_page
from evalhub.benchmarks.models import EvalSet, PreparedView
from evalhub.jobs import queue
from evalhub.scores import preparing


def _prepare(lease: queue.Lease) -> None:
    eval_set = EvalSet.objects.select_related("task").get(jobs=lease.job)
    views: dict[str, prepared.Values] = {}
    # Without a user it is what managers see. A submitter with private systems sees a third view, which is not prepared.
    for user in (None, AnonymousUser()):
        selection = Selection(user, eval_set, QueryDict(), without_gold=True)  # type: ignore[arg-type]
        if prepared.can_be_prepared(selection.results):
            with prepared.recording(views.setdefault(prepared.basis_of(selection.results), {})):
                _compute_view(selection)
    rows = [PreparedView(eval_set=eval_set, basis=basis, packed=prepared.pack(own)) for basis, own in views.items()]
    with lease.finishing():
        EvalSet.objects.select_for_update().get(pk=eval_set.pk)
        # A job that was queued later knows of later changes.
        if not eval_set.jobs.filter(action=preparing.ACTION, state="done", pk__gt=lease.job.pk).exists():
            eval_set.prepared_views.all().delete()
            PreparedView.objects.bulk_create(rows)


def _compute_view(selection: Selection) -> None:
    """All that the page and its REST twin ask for without parameters."""
    tag_scores_of_page(selection, build_leaderboard(selection))
    find_disagreements(selection)


# Pages do without it, so a failure is only logged.
JOB_HANDLER = queue.JobHandler(preparing.ACTION, _prepare, is_obsolete=lambda job: True)
