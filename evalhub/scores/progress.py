"""Which scores of a set are still to come, and which have failed."""

from collections.abc import Container, Iterable, Mapping

from django.db.models import Q

from evalhub.benchmarks.models import EvalSet, Job, Run, Score
from evalhub.jobs import queue
from evalhub.scores import joint_jobs, on_request, scheduling
from scoring.metric import Metric

# The names of a system and a metric. A job that scores the whole set has no system, and its title for a metric.
Place = tuple[str, str]


class Progress:
    """`stored` has the run's id and the metric's name of each present score. A failure's reason may quote the gold."""

    def __init__(
        self,
        eval_set: EvalSet,
        runs: Mapping[str, Run],
        metrics: Iterable[Metric],
        stored: Container[tuple[int, str]],
        *,
        hides_gold: bool,
    ) -> None:
        whole_set = [action for action, handler in queue.handlers().items() if handler.scores_whole_set]
        relevant = Q(action__in=[scheduling.ACTION, joint_jobs.ACTION]) | Q(
            action__in=whole_set, state=Job.State.FAILED
        )
        by_key = {job.key: job for job in eval_set.jobs.filter(relevant).exclude(state=Job.State.DONE).order_by("pk")}
        self.expected = 0
        self.missing: set[Place] = set()
        # The scores that are missing because nobody has asked for them, so that nothing waits for them.
        self.unasked: set[Place] = set()
        self._on_request: set[str] = set()
        self.jobs: dict[Place, Job] = {("", job.title): job for job in by_key.values() if job.action in whole_set}
        for metric in metrics:
            if metric.sends_text:
                self._add_requested(eval_set, runs, metric, stored)
                continue
            joint = joint_jobs.jobs_under(metric, eval_set, by_key.values())
            for system, run in runs.items():
                if not run.is_scored_by(metric, eval_set):
                    continue
                self.expected += 1
                place = (system, metric.name)
                if (run.pk, metric.name) not in stored:
                    self.missing.add(place)
                job = by_key.get(scheduling.job_key(run, metric, eval_set)) if by_key else None
                job = job or joint_jobs.newest_for(run, joint, has_score=place not in self.missing)
                if job and (place in self.missing or not job.dismissed):
                    self.jobs[place] = job
        self.failures = {place: job for place, job in self.jobs.items() if job.state == Job.State.FAILED}
        for job, place in {job: place for place, job in self.failures.items()}.items():
            if hides_gold:
                job.reason = "The task's managers can see why."
            if place not in self.missing:
                job.reason += " What is shown may be out of date."

    def _add_requested(
        self, eval_set: EvalSet, runs: Mapping[str, Run], metric: Metric, stored: Container[tuple[int, str]]
    ) -> None:
        self._on_request.add(metric.name)
        awaited = on_request.awaited_runs(eval_set, metric.name)
        # A run that was finished after `stored` was read is no longer awaited, but must not pass for unasked.
        lacking = [run for run in runs.values() if (run.pk, metric.name) not in stored]
        since = Score.objects.filter(run__in=lacking, name=metric.name)
        just_done = {score.run_id for score in since if scheduling.is_current(score, metric, eval_set)}
        for system, run in runs.items():
            place, job, is_stored = (system, metric.name), awaited.get(run.pk), (run.pk, metric.name) in stored
            if job and not (job.finished and (is_stored or job.dismissed)):
                self.expected += 1
                self.jobs[place] = job
                if not is_stored:
                    self.missing.add(place)
            elif is_stored:
                self.expected += 1
            elif run.pk in just_done:
                self.expected += 1
                self.missing.add(place)
            elif run.is_scored_by(metric, eval_set):
                self.unasked.add(place)

    @property
    def pending(self) -> int:
        return len({*self.missing, *self.jobs} - self.failures.keys())

    @property
    def failures_by_cause(self) -> list[list[Job]]:
        """A metric that is not installed fails for every system, which needs saying only once.

        A dismissed failure is left out, unless it has left scores that are out of date. So is that of a metric on
        request, which cannot be retried without being asked for.
        """
        groups: dict[tuple[str, str], list[Job]] = {}
        for place, job in self.failures.items():
            if not (job.dismissed and place in self.missing) and place[1] not in self._on_request:
                groups.setdefault((place[1], job.reason), []).append(job)
        return [list(dict.fromkeys(jobs)) for jobs in groups.values()]

    def state(self, place: Place) -> str:
        """Why a score is missing: `pending`, `failed` or `unasked`. Empty for one that is there."""
        if place in self.unasked or (place in self.failures and place[1] in self._on_request):
            return "unasked"
        if place not in self.missing:
            return ""
        return "failed" if place in self.failures else "pending"
