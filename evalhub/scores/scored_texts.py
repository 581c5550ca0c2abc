"""A stored set's references and outputs as they are scored: all in one Unicode form."""

from collections.abc import Sequence

from cachetools import LRUCache
from cachetools import cached as kept

from evalhub.benchmarks.caching import cached
from evalhub.benchmarks.loading import load_examples, load_outputs, load_sample
from evalhub.benchmarks.models import EvalSet, Run
from scoring.data import Output
from scoring.evaluation.unicode_forms import OneForm, in_one_form, output_form
from scoring.execution.sampling import sample
from scoring.metric import Gold


@kept(LRUCache(maxsize=1), key=lambda eval_set: eval_set.stamp)
def scored_set(eval_set: EvalSet) -> OneForm:
    """A worker keeps the last set, so that its references are tokenised once for all systems and metrics."""
    return in_one_form(Gold(list(load_examples(eval_set).values())), eval_set.unicode_form)


def scored_sample(eval_set: EvalSet) -> OneForm:
    """The same for the examples that stand for the set. It tells what is converted, without reading all of them."""
    return in_one_form(Gold(load_sample(eval_set)), eval_set.unicode_form)


def run_form(eval_set: EvalSet, run: Run, outputs: Sequence[Output | None] | None = None) -> str:
    """A caller who has loaded the run's `outputs` saves a query by passing them."""

    def read() -> str:
        if outputs is not None:
            return output_form([each for each in sample(outputs) if each is not None])
        predictions = run.predictions.filter(position__in=sample(range(eval_set.size)))
        return output_form([Output(*each) for each in predictions.values_list("text", "data")])

    return cached(("form", eval_set.stamp, run.pk, run.digest), read)


def scored_outputs(scored: OneForm, run: Run) -> Sequence[Output | None]:
    outputs = load_outputs(run)
    return scored.outputs(outputs, run_form(run.eval_set, run, outputs))
