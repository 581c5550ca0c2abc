"""Which matching strategy a visitor has chosen, and the stored counts under it."""

from evalhub.analysis.selection import Selection
from evalhub.benchmarks.models import EvalSet, Score
from evalhub.kinds.oie.access import KIND
from evalhub.scores.matrices import load_statistics
from scoring.errors import InputError
from scoring.metric import Statistics
from scoring.oie.alignment import VIEWS
from scoring.oie.matching import STRATEGIES


def strategies_of(eval_set: EvalSet) -> list[str]:
    """Those that the set is scored with. If it has none, tuples can still be matched for display."""
    return [name for name in VIEWS if name in eval_set.metrics] or list(STRATEGIES)


def checked_strategy(eval_set: EvalSet, name: str) -> str:
    """Without a name, it gives the most forgiving one."""
    if eval_set.task.kind != KIND:
        raise InputError("Strategies, and filters on tuples, are for Open IE sets.")
    known = strategies_of(eval_set)
    if name and name not in known:
        raise InputError(f"This set has no strategy named {name!r}. It has: {', '.join(known)}.")
    return name or known[-1]


def chosen_strategy(selection: Selection) -> str:
    return checked_strategy(selection.eval_set, selection.get("strategy"))


def latest_counts(selection: Selection, system: str = "") -> list[Statistics]:
    """Counts for earlier gold are used too, so that a filtered page is not empty for the seconds after an edit."""
    strategy = chosen_strategy(selection)
    if strategy not in selection.eval_set.metrics:
        raise InputError(f"To filter by tuples, add {strategy} to the set's metrics.")
    scores = Score.objects.filter(run__in=selection.runs.named_or_all(system), name=strategy)
    return [load_statistics(score) for score in scores]
