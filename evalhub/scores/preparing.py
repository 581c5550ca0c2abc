"""Queues the job that prepares a large set's leaderboard. `evalhub.analysis.first_view` does it."""

import uuid

from evalhub.benchmarks.models import EvalSet, Job
from evalhub.jobs import queue

ACTION = "prepare"
# With fewer outputs, a page computes its numbers about as quickly as it draws them.
MIN_OUTPUTS = 100_000
_SCORING = ("score", "score-together")


def is_worthwhile(eval_set: EvalSet, systems: int) -> bool:
    return eval_set.size * systems >= MIN_OUTPUTS


def start_preparing(eval_set: EvalSet) -> Job | None:
    """Call it after a change. While scores are to come, it leaves this to the job that stores the last of them."""
    unfinished = eval_set.jobs.unfinished()
    if unfinished.filter(action__in=_SCORING).exists():
        return None
    if not is_worthwhile(eval_set, eval_set.runs.live().values("system").distinct().count()):
        return None
    # One that is already running may have read the set before the change.
    return unfinished.filter(action=ACTION, state=Job.State.QUEUED).first() or queue.enqueue(
        action=ACTION,
        title=f"Preparing the leaderboard of {eval_set.name}",
        key=uuid.uuid4().hex,
        task_id=eval_set.task_id,
        eval_set=eval_set,
    )
