"""A task as a zip in the layout of WMT and mt-metrics-eval."""

import math
from collections.abc import Iterator
from dataclasses import replace

from django.core.exceptions import PermissionDenied

from evalhub.accounts.models import Visitor
from evalhub.analysis.reasons import written_reasons
from evalhub.analysis.results import Results
from evalhub.benchmarks import access
from evalhub.benchmarks.loading import load_examples, load_outputs, load_tags
from evalhub.benchmarks.models import EvalSet, Score, Task
from evalhub.benchmarks.run_names import Runs
from evalhub.presentation.exports import Format
from evalhub.scores.matrices import load_statistics
from scoring.data import DEFAULT_KIND, Dataset, OutsideScore, SystemOutputs
from scoring.errors import InputError
from scoring.formats.zip_writer import zip_chunks
from scoring.human.metrics.human import Human
from scoring.metric import Measure
from scoring.outside.metrics.outside import whole_score
from scoring.text.wmt.writing import Computed, File, PairWriter, pair_of

_README = """\
These sets are in the layout of WMT and mt-metrics-eval. Higher is better in every .score file.
The folder metadata keeps what the layout cannot say, so that EvalHub imports the sets as they were.
"""


def can_export(task: Task, user: Visitor) -> bool:
    return task.kind == DEFAULT_KIND and any(not access.hides_gold(user, each) for each in task.sets.live())


class TaskExport:
    """What `user` may read of a task. `user` is `None` on the command line, which may read everything."""

    def __init__(self, task: Task, user: Visitor | None, only: EvalSet | None = None) -> None:
        sets = [only] if only else list(task.sets.live().order_by("slug"))
        if not sets:
            raise InputError(f"The task {task.slug!r} has no set yet.")
        self._sets = [each for each in sets if not access.hides_gold(user, each)]
        if not self._sets:
            raise PermissionDenied(access.HIDDEN)
        if task.kind != DEFAULT_KIND:
            raise InputError(f"The layout of WMT holds texts, and {task.slug!r} is of the kind {task.kind}.")
        self._task, self._user = task, user
        # In what the files differ from the task. It is complete once they are written.
        self.remarks = [
            f"{each.slug}: Left out, as its references are hidden." for each in sets if each not in self._sets
        ]

    def files(self) -> Iterator[File]:
        """One set is in memory at a time. A folder has one set of each pair, so a second one gets a folder too."""
        root, taken, places = self._task.slug, set[str](), []
        pairs = {each: pair_of(each.slug, each.source_lang, each.settings.lang) for each in self._sets}
        for eval_set, pair in sorted(pairs.items(), key=lambda each: each[0].slug != each[1]):
            folder = f"{root}-{eval_set.slug}" if pair.lower() in taken else root
            taken.add(pair.lower())
            places.append(f"{eval_set.slug}: {pair} in {folder}/")
            results = Results(eval_set, Runs.of(eval_set, self._user).newest)
            writer = PairWriter(_dataset(results), pair, list(_computed(results)))
            yield from ((f"{folder}/{path}", lines) for path, lines in writer.files())
            self.remarks += [f"{eval_set.slug}: {remark}" for remark in writer.remarks]
            if lacking := results.pending + len(results.failures):
                self.remarks.append(f"{eval_set.slug}: Scores that are pending or have failed are left out: {lacking}.")
        yield f"{root}/README.txt", [f"{line}\n" for line in (_README, *places, "", *self.remarks)]


def _dataset(results: Results) -> Dataset:
    eval_set = results.eval_set
    tags = load_tags(eval_set).names_at(range(eval_set.size))
    examples = [replace(each, tags=tuple(tags[at])) for at, each in load_examples(eval_set).items()]
    systems = [
        SystemOutputs(
            name, load_outputs(run), scores=list(_other_scores(results, name)), reference=run.reference, notes=run.notes
        )
        for name, run in results.runs.items()
    ]
    # Their values come back as outside scores, which then keep their names.
    paid = {metric.name for metric in eval_set.get_metrics() if metric.sends_text}
    return Dataset(
        eval_set.slug,
        DEFAULT_KIND,
        examples,
        systems,
        tuple(eval_set.source_names),
        tuple(eval_set.reference_names),
        title=eval_set.name,
        description=eval_set.description,
        source_lang=eval_set.source_lang,
        metrics=tuple(name for name in eval_set.metrics if name not in paid),
        settings=eval_set.settings,
        media_names=tuple(eval_set.media_names),
    )


def _other_scores(results: Results, system: str) -> Iterator[OutsideScore]:
    """Those that an import does not compute again: people's, those from elsewhere, and those that were paid for."""
    for metric in results.metrics.values():
        measure = metric.measures[0]
        origin, score = results.origin(measure), results.score(system, measure)
        if score is None or (origin == Score.Origin.COMPUTED and not metric.sends_text):
            continue
        whole = whole_score(load_statistics(score))
        is_swayed = isinstance(metric, Human) and metric.swayed
        yield OutsideScore(
            # The label of an outside score also says whether a submitter reported it.
            measure.label if measure.name in results.outside else measure.name,
            _sentence_scores(score, measure) if whole is None else (),
            whole,
            measure.higher_is_better,
            by_people=origin == Score.Origin.PEOPLE,
            origin=score.signature if metric.sends_text or is_swayed else score.note,
            reasons=written_reasons(results.eval_set, score, metric),
        )


def _computed(results: Results) -> Iterator[Computed]:
    eval_set = results.eval_set
    for metric in (each for each in eval_set.get_metrics() if not each.sends_text):
        reads_references = metric.reads_references and bool(eval_set.reference_names)
        for place, measure in enumerate(metric.measures):
            by_system = {
                system: OutsideScore(
                    measure.name,
                    _sentence_scores(score, measure),
                    measure.score(load_statistics(score)),
                    reasons=() if place else written_reasons(eval_set, score, metric),
                )
                for system in results.runs
                if (score := results.score(system, measure))
            }
            yield Computed(measure.name, measure.higher_is_better, reads_references, by_system)


def _sentence_scores(score: Score, measure: Measure) -> list[float | None]:
    values = measure.sentence_scores(load_statistics(score)).tolist()
    return [value if math.isfinite(value) else None for value in values]


WMT = Format[TaskExport]("wmt", "WMT layout", "zip", lambda export: zip_chunks(export.files()), suffix="-wmt")
