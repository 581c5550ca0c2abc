"""Systems that are a reference of their set, which a metric would score against itself."""

from evalhub.benchmarks.caching import cached
from evalhub.benchmarks.models import EvalSet, Run


def copies_its_reference(eval_set: EvalSet, run: Run) -> bool:
    """Whether it has the name and the texts of a reference, as after an import of ratings with `--reference`."""
    if run.system.name not in eval_set.reference_names:
        return False

    def compare() -> bool:
        references = dict(eval_set.examples.values_list("position", "references"))
        return all(text in references[at] for at, text in run.predictions.values_list("position", "text"))

    return cached(("copies its reference", eval_set.stamp, run.pk), compare)
