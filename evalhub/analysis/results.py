"""A set's runs with their scores, as far as the workers have got. Matrices are loaded only when asked for."""

from collections.abc import Hashable, Iterable, Mapping
from datetime import timedelta

import numpy as np
from django.utils import timezone
from django.utils.functional import cached_property

from evalhub.analysis.outside_columns import outdated_note, outside_columns
from evalhub.benchmarks.caching import cached
from evalhub.benchmarks.loading import load_coverage
from evalhub.benchmarks.models import EvalSet, Job, Run, Score, WatchedFolder
from evalhub.scores import outside, scheduling
from evalhub.scores.matrices import load_statistics, load_together
from evalhub.scores.progress import Place, Progress
from scoring import registry
from scoring.errors import InputError
from scoring.evaluation.coverage import Coverage, are_too_few, too_little_scored, too_many_unscored
from scoring.formats.names import spelt_as
from scoring.human.metrics.model_labelled import ModelLabelled
from scoring.metric import Floats, Mask, Measure, Metric, Statistics
from scoring.outside.metrics.outside import Outside
from scoring.outside.shared_names import names_of

_PICKED_UP_WITHIN = timedelta(seconds=15)
_FEATURED_OUTSIDE = 5
# Stands in on a set that has neither metrics nor ratings. No system has a score under it.
NO_MEASURE = Measure("score", "Score")


def shown_metrics(eval_set: EvalSet, *, hides_gold: bool) -> list[Metric]:
    return [metric for metric in eval_set.get_metrics() if metric.shown_measures(hides_gold=hides_gold)]


class Results:
    """The present scores of `runs`. A score of earlier gold or other options counts as missing.

    With `hides_gold` it keeps back what metrics have said, which may describe or quote a reference. It also keeps
    back the measures that could single an example out, and the scores of partial runs, which are those of a slice.

    `beside` has the metrics of other sets in the same table, which its outside scores must be told from.
    """

    def __init__(
        self, eval_set: EvalSet, runs: Mapping[str, Run], *, hides_gold: bool = False, beside: Iterable[Metric] = ()
    ) -> None:
        self.eval_set = eval_set
        self._hides_gold = hides_gold
        self.runs = runs
        self._computed = {metric.name: metric for metric in shown_metrics(eval_set, hides_gold=hides_gold)}
        self.metrics: dict[str, Metric] = dict(self._computed)
        self._scores: dict[tuple[int, str], Score] = {}
        stored = list(Score.objects.filter(run__in=runs.values()).order_by("name"))
        for score in (each for each in stored if each.metric != Outside.name):
            if score.revision is None:
                self.metrics.setdefault(score.name, score.get_metric())
            elif score.name not in self._computed or not scheduling.is_current(
                score, self.metrics[score.name], eval_set
            ):
                continue
            self._scores[score.run_id, score.name] = score
        # A metric that is kept back counts too, so that a score has one name for all visitors.
        taken = names_of([*eval_set.get_metrics(), *beside]) | set(self.metrics)
        taken.update(measure.name for metric in self.metrics.values() for measure in metric.measures)
        self.outside = outside_columns(eval_set, [each for each in stored if each.metric == Outside.name], taken)
        for name, column in self.outside.items():
            self.metrics[name] = column.metric
            self._scores.update({(score.run_id, name): score for score in column.scores})
        # The runs whose computed scores are shown.
        self._scored = dict(runs)
        # Scores that are there, but rest on so few examples that they are those of a slice.
        self._withheld: dict[tuple[int, str], Score] = {}
        if hides_gold:
            for system in self.coverage.partial(np.ones(eval_set.size, dtype=bool)):
                run = self._scored.pop(system)
                for name in self._automatic:
                    self._scores.pop((run.pk, name), None)
            for key, score in list(self._scores.items()):
                if self._may_fail(key[1]) and are_too_few(score.covered, eval_set.size):
                    self._withheld[key] = self._scores.pop(key)
        shown = (metric.shown_measures(hides_gold=hides_gold) for metric in self.metrics.values())
        self.measures = {measure.name: measure for measures in shown for measure in measures}
        self._metric_of = {measure.name: name for name, metric in self.metrics.items() for measure in metric.measures}

    def _may_fail(self, metric: str) -> bool:
        return metric in self._computed and self._computed[metric].may_leave_unscored

    @cached_property
    def references(self) -> list[str]:
        """The systems that are references of the set, rated like the others."""
        return [system for system, run in self.runs.items() if run.is_reference_of(self.eval_set)]

    @property
    def headlines(self) -> list[Measure]:
        return [metric.measures[0] for metric in self.metrics.values()]

    def featured(self, *wanted: Measure) -> list[Measure]:
        """The headlines that fit on a page: of many outside scores, only the first few and the `wanted` ones."""
        further = list(self.outside)[_FEATURED_OUTSIDE:]
        names = {measure.name for measure in self.headlines if measure.name not in further}
        names.update(measure.name for measure in wanted)
        return [measure for measure in self.measures.values() if measure.name in names]

    @property
    def computed(self) -> list[Measure]:
        """The headlines of the metrics that are computed here."""
        return [metric.measures[0] for metric in self._computed.values()]

    @property
    def automatic(self) -> list[Measure]:
        """The headlines of all but people's scores: those that were computed here, and those from elsewhere."""
        return [self.metrics[name].measures[0] for name in self._automatic]

    def is_whole(self, measure: Measure) -> bool:
        """Whether it is an outside score that was given only for the whole set."""
        return measure.name in self.outside and self.outside[measure.name].is_whole

    @property
    def _automatic(self) -> list[str]:
        return [*self._computed, *(name for name, column in self.outside.items() if not column.metric.by_people)]

    def origin(self, measure: Measure) -> str:
        """A value of `Score.Origin`."""
        name = self._metric_of.get(measure.name, "")
        if name in self._computed:
            return Score.Origin.COMPUTED
        if isinstance(self.metrics.get(name), ModelLabelled):
            return Score.Origin.MODEL
        return Score.Origin.OUTSIDE if name in self._automatic else Score.Origin.PEOPLE

    def partial(self, measure: Measure, mask: Mask) -> dict[str, int]:
        """The systems that `measure` does not rank on a slice, with how many of its examples they have scores for.

        Those are the partial runs, the systems for which an outside score covers much less than for another, and those
        on whose outputs a metric has failed too often.
        """
        partial, metric = self.coverage.partial(mask), self._metric_of.get(measure.name, "")
        if self._may_fail(metric):
            withheld = {system: self._withheld.get((run.pk, metric)) for system, run in self.runs.items()}
            partial |= {system: score.covered for system, score in withheld.items() if score}
            return partial | too_many_unscored(self.statistics(measure), mask)
        if self.origin(measure) == Score.Origin.MODEL:
            return partial | too_little_scored(self.statistics(measure), mask, partial)
        if self.origin(measure) != Score.Origin.OUTSIDE:
            return partial
        scores = self.outside[measure.name].scores
        if all(score.covered == len(mask) for score in scores):
            return partial
        systems = {name: own for name, own in self.statistics(measure).items() if measure.adds_up(own)}
        return partial | too_little_scored(systems, mask, partial)

    @cached_property
    def coverage(self) -> Coverage:
        return load_coverage(self.eval_set, self.runs, (each for each in self._scores.values() if not each.is_whole))

    @property
    def covered(self) -> dict[str, dict[str, int]]:
        """By system and headline measure: how many examples of the whole set its score rests on."""
        return {
            system: {each.name: score.covered for each in self.headlines if (score := self.score(system, each))}
            for system in self.runs
        }

    @property
    def stamp(self) -> Hashable:
        """Equal exactly when the same scores would be shown."""
        runs = tuple((name, run.pk) for name, run in self.runs.items())
        return (
            self.eval_set.stamp,
            runs,
            tuple(self.measures),
            tuple(column.metric for column in self.outside.values()),
            frozenset(score.stamp for score in self._scores.values()),
        )

    @property
    def last_scored(self) -> float:
        """When the latest of the scores was stored, or 0."""
        return max((score.updated_at.timestamp() for score in self._scores.values()), default=0)

    def measure(self, name: str = "") -> Measure:
        """By its own name or its metric's; without a name, the set's first."""
        if not self.metrics and name in ("", NO_MEASURE.name):
            return NO_MEASURE
        name = name or next(iter(self.metrics))
        for spelling in (name, name.lower(), name.lower().replace(" ", "+")):  # An unescaped + arrives as a space.
            if spelling in self.measures:
                return self.measures[spelling]
            if spelling in self.metrics:
                return self.metrics[spelling].measures[0]
        names = {column.marked: shown for shown, column in self.outside.items()} | {
            each: each for each in self.measures
        }
        for spelling in (name, name.replace(" ", "+")):
            if (known := spelt_as(spelling, names)) in names:
                return self.measures[names[known]]
        raise InputError(f"This set is not scored with {name!r}. It has: {', '.join(self.measures) or 'no metric'}.")

    def score(self, system: str, measure: Measure) -> Score | None:
        return self._scores.get((self.runs[system].pk, self._metric_of.get(measure.name, "")))

    def statistics(self, measure: Measure) -> dict[str, Statistics]:
        """The matrices of those systems that have one."""
        return load_together({system: score for system in self.runs if (score := self.score(system, measure))})

    def sentence_scores(self, system: str, measure: Measure) -> Floats | None:
        score = self.score(system, measure)
        if score is None:
            return None
        return cached(("sentences", score.stamp, measure.name), lambda: measure.sentence_scores(load_statistics(score)))

    def all_sentence_scores(self, measure: Measure, systems: Iterable[str]) -> dict[str, Floats]:
        """Of those of `systems` that have a score."""
        matrices = self.statistics(measure)
        return {system: measure.sentence_scores(matrices[system]) for system in systems if system in matrices}

    @cached_property
    def signatures(self) -> dict[str, str]:
        # One system's signature may name a further rule that its outputs called for, so the longest is shown.
        by_length = sorted(self._scores.items(), key=lambda item: len(item[1].signature))
        found = {name: score.signature for (_, name), score in by_length}
        for name, column in self.outside.items():
            if name in found:
                found[name] = column.signature(is_outdated=name in self.outdated, with_notes=not self._hides_gold)
        return {name: found[name] for name in self.metrics if name in found}

    def signature(self, measure: str) -> str:
        return self.signatures.get(self._metric_of[measure], "")

    @property
    def warnings(self) -> list[str]:
        if self._hides_gold:
            return self.outdated_notes
        absent = [
            registry.broken_plugins().get(name, f"The metric {name!r} is not installed here, so it is left out.")
            for name in self.eval_set.metrics
            if name not in self._computed
        ]
        said = (text for score in self._scores.values() for text in score.warnings)
        return list(dict.fromkeys([*absent, *said, *self.outdated_notes]))

    @property
    def outdated_notes(self) -> list[str]:
        return [outdated_note(self.outdated)] if self.outdated else []

    @cached_property
    def outdated(self) -> dict[str, list[str]]:
        """By outside score, the systems whose values were stored before the references changed."""
        found = {
            name: [system for system, run in self.runs.items() if self._is_outdated(self._scores.get((run.pk, name)))]
            for name in self.outside
        }
        return {name: systems for name, systems in found.items() if systems}

    def _is_outdated(self, score: Score | None) -> bool:
        return score is not None and outside.is_for_earlier_references(score, self.eval_set)

    @cached_property
    def _progress(self) -> Progress:
        stored = self._scores | self._withheld
        return Progress(self.eval_set, self._scored, self._computed.values(), stored, hides_gold=self._hides_gold)

    @property
    def failures(self) -> dict[Place, Job]:
        return self._progress.failures

    @property
    def failures_by_cause(self) -> list[list[Job]]:
        return self._progress.failures_by_cause

    @property
    def under_way(self) -> list[Job]:
        """The running jobs that say how far they have got."""
        jobs = dict.fromkeys(self._progress.jobs.values())
        return [job for job in jobs if job.state == Job.State.RUNNING and job.progress]

    @property
    def pending(self) -> int:
        return self._progress.pending

    @property
    def expected(self) -> int:
        return self._progress.expected

    @property
    def finished(self) -> int:
        return self.expected - self.pending

    def state(self, system: str, measure: Measure) -> str:
        """`pending`, `failed`, `unasked`, or empty when nothing is missing."""
        return self._progress.state((system, self._metric_of.get(measure.name, "")))

    @cached_property
    def folder(self) -> WatchedFolder | None:
        """Where new versions come from, if the set is watched."""
        return self.eval_set.folders.order_by("changed_at").last()

    @cached_property
    def unattended(self) -> bool:
        return are_unattended(self._progress.jobs.values())


def are_unattended(jobs: Iterable[Job]) -> bool:
    """Whether some of the jobs have been waiting while no worker has shown a sign of life."""
    since = timezone.now() - _PICKED_UP_WITHIN
    waiting = any(not job.finished and job.created_at < since for job in jobs)
    return waiting and not Job.objects.filter(heartbeat__gte=since).exists()
