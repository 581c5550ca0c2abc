"""A metric that sends text is never queued with the others. The app that asks for it says what is under way."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from evalhub.benchmarks.models import EvalSet, Job
from evalhub.registration import registered


@dataclass(frozen=True)
class ScoredOnRequest:
    metric: str
    # By the ids of the runs that were asked for and are not done: their job, which may have failed.
    awaited: Callable[[EvalSet], Mapping[int, Job]]
    # Called whenever the set's scoring is queued, to add the runs that somebody has allowed in advance.
    keep_up: Callable[[EvalSet], None]


def awaited_runs(eval_set: EvalSet, metric: str) -> Mapping[int, Job]:
    return next((each.awaited(eval_set) for each in registered(ScoredOnRequest) if each.metric == metric), {})


def queue_allowed(eval_set: EvalSet) -> None:
    sending = {metric.name for metric in eval_set.get_metrics() if metric.sends_text}
    for each in registered(ScoredOnRequest):
        if each.metric in sending:
            each.keep_up(eval_set)
