"""How a set stands with the judge, for its page and its route."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Sum
from django.utils.functional import cached_property

from evalhub.analysis.results import are_unattended
from evalhub.benchmarks.caching import cached
from evalhub.benchmarks.models import EvalSet, Job, Run, Score
from evalhub.benchmarks.run_names import Runs
from evalhub.judging import allowances, backlog, plans
from evalhub.judging.models import Consent
from scoring.errors import Unavailable
from scoring.evaluation.coverage import are_too_few
from scoring.judge.endpoint import Endpoint, configured_endpoint
from scoring.judge.metrics.judge import Judge
from scoring.judge.questions import Cost

_CAUSES, _REQUESTS = 10, 10


@dataclass(frozen=True)
class SystemRow:
    name: str
    run: Run
    # `judged`, `waiting` or `unjudged`.
    state: str
    score: Score | None
    failed: int
    # Whether it has too few scores to be ranked.
    is_partial: bool


class Overview:
    def __init__(self, eval_set: EvalSet) -> None:
        self.eval_set = eval_set
        self.judge = plans.stored_judge(eval_set)
        self.endpoint: Endpoint | None = None
        # What whoever runs the server has to set.
        self.missing = ""
        try:
            self.endpoint = configured_endpoint()
        except Unavailable as error:
            self.missing = str(error)
        self.job = backlog.open_job(eval_set, backlog.SCORING)
        self.trial_job = backlog.open_job(eval_set, backlog.TRIAL)

    @cached_property
    def under_way(self) -> list[Job]:
        return [job for job in (self.job, self.trial_job) if job and not job.finished]

    @property
    def is_working(self) -> bool:
        return bool(self.under_way)

    @property
    def unattended(self) -> bool:
        return are_unattended(self.under_way)

    @property
    def stopped(self) -> str:
        return self.job.reason if self.job and self.job.finished else ""

    @property
    def stopped_scope(self) -> plans.Scope:
        """What goes on from where it stopped."""
        is_retry = not backlog.unfinished(self.eval_set).filter(retries_failures=False).exists()
        return plans.Scope.FAILED if is_retry and self.failed else plans.Scope.UNJUDGED

    @cached_property
    def _scores(self) -> dict[int, Score]:
        return plans.judged_scores(self.eval_set, self.judge) if Judge.name in self.eval_set.metrics else {}

    @cached_property
    def systems(self) -> list[SystemRow]:
        waiting = {run for run, job in backlog.awaited(self.eval_set).items() if not job.finished}
        runs = Runs.of(self.eval_set).newest
        return [
            SystemRow(
                name,
                run,
                "waiting" if run.pk in waiting else "judged" if run.pk in self._scores else "unjudged",
                self._scores.get(run.pk),
                self._causes_of(run).total(),
                run.pk in self._scores and are_too_few(self._scores[run.pk].covered, self.eval_set.size),
            )
            for name, run in runs.items()
            if run.is_scored_by(self.judge, self.eval_set)
        ]

    @property
    def can_ask(self) -> bool:
        return bool(self.endpoint and self.systems)

    @property
    def has_scores(self) -> bool:
        return any(row.score for row in self.systems)

    @property
    def failed(self) -> int:
        return sum(row.failed for row in self.systems)

    @cached_property
    def causes(self) -> list[dict[str, Any]]:
        """The commonest, each as `text` and `count`."""
        causes = sum((self._causes_of(row.run) for row in self.systems), Counter[str]())
        return [{"text": text, "count": count} for text, count in causes.most_common(_CAUSES)]

    def _causes_of(self, run: Run) -> Counter[str]:
        score = self._scores.get(run.pk)
        if score is None or score.covered == self.eval_set.size:
            return Counter()
        counts = score.reasons.filter(is_cause=True).values_list("text").annotate(Count("pk")).order_by("text")
        return Counter(dict(cached(("judge's causes", score.stamp), lambda: list(counts))))

    @cached_property
    def allowance(self) -> Consent | None:
        return allowances.present(self.eval_set)

    @cached_property
    def allowance_paused(self) -> str:
        return allowances.why_paused(self.allowance, self.eval_set) if self.allowance else ""

    @property
    def keeps_up(self) -> bool:
        return bool(self.allowance and not self.allowance_paused)

    @cached_property
    def requests(self) -> list[Consent]:
        """The latest, newest first."""
        return list(self.eval_set.consents.order_by("-pk")[:_REQUESTS])

    @cached_property
    def spent(self) -> Cost:
        sums = self.eval_set.consents.aggregate(requests=Sum("spent_requests"), tokens=Sum("spent_tokens"))
        return Cost(sums["requests"] or 0, sums["tokens"] or 0)

    @cached_property
    def trial(self) -> Consent | None:
        return self.eval_set.consents.filter(purpose=Consent.Purpose.TRIAL).order_by("pk").last()

    @property
    def trial_failure(self) -> str:
        return self.trial_job.reason if self.trial_job and self.trial_job.finished else ""

    @cached_property
    def tried(self) -> list[dict[str, Any]]:
        """The last trial's verdicts, each with its texts."""
        verdicts = self.trial.verdicts if self.trial else []
        runs = self.eval_set.runs.select_related("system").in_bulk({each["run"] for each in verdicts})
        examples = self.eval_set.examples.filter(position__in=[each["position"] for each in verdicts])
        sources = dict(examples.values_list("position", "sources"))
        return [
            {
                "index": each["position"],
                "system": run.system.name,
                "sources": sources.get(each["position"], []),
                "output": run.predictions.get(position=each["position"]).text,
                "score": each["score"],
                "reason": each["reason"],
            }
            for each in verdicts
            if (run := runs.get(each["run"]))
        ]
