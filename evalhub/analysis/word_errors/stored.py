"""The aligned errors of some runs, as far as the workers have got."""

from collections.abc import Hashable, Mapping

from evalhub.analysis.awaited_work import AwaitedWork
from evalhub.benchmarks.models import AlignedRun, EvalSet, Job, Run
from evalhub.scores import aligned_runs
from scoring.errors import InputError
from scoring.text.word_errors import Alignment, RunErrors


class StoredErrors(AwaitedWork):
    def __init__(self, eval_set: EvalSet, runs: Mapping[str, Run]) -> None:
        if not (metric := aligned_runs.aligning_metric(eval_set)):
            raise InputError("This set has no confusions, since it is not scored by WER or CER.")
        self.eval_set, self.metric = eval_set, metric
        self.runs = {system: run for system, run in runs.items() if run.is_scored_by(metric, eval_set)}
        self._keys = {system: aligned_runs.job_key(eval_set, metric, run) for system, run in self.runs.items()}
        stored = {each.basis: each for each in AlignedRun.objects.filter(run__in=self.runs.values())}
        self.ready = {system: stored[key] for system, key in self._keys.items() if key in stored}
        self._jobs = self._await_missing()

    @property
    def _awaited(self) -> list[Job]:
        return self._jobs

    def _await_missing(self) -> list[Job]:
        """An earlier version, or a set that an earlier release stored, is queued when it is first looked at."""
        missing = {key: self.runs[system] for system, key in self._keys.items() if system not in self.ready}
        awaited = {job.key: job for job in Job.objects.filter(key__in=missing).exclude(state=Job.State.DONE)}
        if unqueued := [run for key, run in missing.items() if key not in awaited]:
            awaited |= {job.key: job for job in aligned_runs.start_aligning(eval_set=self.eval_set, runs=unqueued)}
        return list(awaited.values())

    @property
    def done(self) -> int:
        return len(self.ready)

    @property
    def pending(self) -> int:
        return len(self.runs) - len(self.ready) - len(self.failures)

    @property
    def stamp(self) -> Hashable:
        return tuple((system, aligned.stamp) for system, aligned in self.ready.items())

    def require_all(self) -> None:
        if missing := [system for system in self.runs if system not in self.ready]:
            reason = self.failures[0].reason if self.failures else "Try again in a moment."
            raise InputError(f"The errors of {missing[0]} are not counted yet. {reason}")

    def errors(self, system: str) -> RunErrors:
        return aligned_runs.load_errors(self.ready[system])

    def alignment(self, system: str, position: int) -> Alignment:
        return self.errors(system).alignment(position, aligned_runs.load_words(self.ready[system]))
