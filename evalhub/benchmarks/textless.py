"""Whether a set is nothing but a table of scores."""

from evalhub.benchmarks.caching import cached
from evalhub.benchmarks.models import EvalSet, Prediction


def has_no_texts(eval_set: EvalSet) -> bool:
    """It has no sources, references, media or metrics, and no system has an output with any content."""
    if eval_set.metrics or eval_set.source_names or eval_set.reference_names or eval_set.media_names:
        return False
    runs = tuple(eval_set.runs.live().order_by("pk").values_list("pk", flat=True))
    with_content = Prediction.objects.filter(run__in=runs).exclude(text="", data__isnull=True)
    return cached(("no texts", eval_set.stamp, runs), lambda: not with_content.exists())
