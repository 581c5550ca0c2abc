"""Runs that are one of their set's references, rated like a system."""

import re
from collections.abc import Sequence

from evalhub.benchmarks.loading import load_column, load_outputs
from evalhub.benchmarks.models import EvalSet, Run
from scoring.formats.names import name_key
from scoring.text.profiles import REFERENCE, Stream

# As for two files of references, texts are the same if more than this share of their lines are.
_MOST = 0.5


def mark_as_reference(run: Run, name: str) -> None:
    """`name` is what the files call the reference. Call it with the set locked, once its gold is stored."""
    eval_set = EvalSet.objects.get(pk=run.eval_set_id)
    if name not in eval_set.reference_names:
        shares = {each: _common_share(eval_set, run, each) for each in eval_set.reference_names}
        name = max((each for each in shares if shares[each] > _MOST), key=shares.__getitem__, default=name)
    run.reference = name
    run.save(update_fields=["reference"])
    outdated = [metric.name for metric in eval_set.get_metrics() if not run.is_scored_by(metric, eval_set)]
    run.scores.filter(name__in=outdated, revision__isnull=False).delete()


def mark_if_reference(run: Run, name: str) -> None:
    """For a run that nobody has called a reference, such as a corrected version of one."""
    eval_set = EvalSet.objects.get(pk=run.eval_set_id)
    if name in eval_set.reference_names and _common_share(eval_set, run, name) > _MOST:
        mark_as_reference(run, name)


def mark_namesakes(eval_set: EvalSet, added: Sequence[str]) -> None:
    """A stored system with the name and the text of a new reference is that reference."""
    references = {_bare_name(name): name for name in added}
    for run in eval_set.runs.live().filter(reference="").select_related("system") if added else ():
        if name := references.get(_bare_name(run.system.name)):
            mark_if_reference(run, name)


def _bare_name(name: str) -> str:
    """`en-cs.refA`, `ref_A` and `A` are one name."""
    return re.sub(r"^(.*\.)?(ref(erence)?s?[_-]?)?", "", name_key(name))


def _common_share(eval_set: EvalSet, run: Run, reference: str) -> float:
    """Of the run's outputs, those that are the reference's lines."""
    pairs = zip(load_outputs(run), load_column(eval_set, Stream(REFERENCE, reference)), strict=True)
    agreeing = [output.text.strip() == (text or "").strip() for output, text in pairs if output]
    return sum(agreeing) / len(agreeing) if agreeing else 0
