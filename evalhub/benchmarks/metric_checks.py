"""Which metrics a stored set can be given: those that it can feed, and that suit its gold."""

from collections.abc import Sequence

from evalhub.benchmarks.loading import load_examples
from evalhub.benchmarks.models import EvalSet
from scoring import registry
from scoring.data import Settings
from scoring.evaluation import needs
from scoring.metric import Metric, Need
from scoring.text.logs.records import SCORED


def has_gold(eval_set: EvalSet) -> bool:
    """Whether it has references or relations."""
    return bool(eval_set.reference_names) or eval_set.relations.filter(current=True).exists()


def has_logged_scores(eval_set: EvalSet) -> bool:
    """Whether it was made of a harness's logs that brought their own scores, so that it needs no metric."""
    return SCORED in (eval_set.examples.filter(position=0).values_list("facts", flat=True).first() or {})


def set_lacks(eval_set: EvalSet) -> set[Need]:
    kind, has_sources = eval_set.task.kind, bool(eval_set.source_names or eval_set.media_names)
    return needs.once_stored(kind, needs.lacks(kind, has_gold=has_gold(eval_set), has_sources=has_sources))


def offered_metrics(eval_set: EvalSet) -> dict[str, type[Metric]]:
    return needs.offered(eval_set.task.kind, set_lacks(eval_set))


def check_trusted_options(eval_set: EvalSet | None, names: Sequence[str], settings: Settings) -> None:
    """What the set has already holds up no other change. A worker checks again before it loads anything."""
    present = eval_set.get_metrics() if eval_set else []
    for name in registry.metric_names(names):
        if (metric := registry.create_metric(name, settings)) not in present:
            metric.check_trusted()


def check_added_metrics(eval_set: EvalSet, names: Sequence[str]) -> None:
    if added := [name for name in names if name not in eval_set.metrics]:
        needs.check_fed(added, eval_set.task.kind, set_lacks(eval_set), eval_set.slug)
        eval_set.task.get_kind().metric_choice.check(added, lambda: [*load_examples(eval_set).values()])
