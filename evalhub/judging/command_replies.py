"""Gives a set the replies that `evalhub score` has paid for, so that importing the same files costs nothing."""

from evalhub.importing.service_cache import SetCache
from evalhub.judging import plans
from evalhub.judging.plans import Plan
from scoring.execution.chunks import chunked
from scoring.home import home_path
from scoring.judge.disk_cache import FILE_NAME, DiskCache
from scoring.judge.reply_cache import ReplyCache


def take_over(plan: Plan) -> bool:
    """Says whether there were any. The set's own replies stay, since they may be later attempts."""
    if not (path := home_path() / FILE_NAME).exists():
        return False
    eval_set, found = plan.terms.eval_set, False
    own = SetCache(eval_set)
    for run in plan.runs:
        for positions in chunked(range(eval_set.size)):
            keys = ReplyCache(own, plan.terms.endpoint).keys(
                plans.questions_for(eval_set, plan.judge, {run: positions})
            )
            if replies := DiskCache(path).get_many(list(set(keys) - own.get_many(keys).keys())):
                own.set_many(replies)
                found = True
    return found
