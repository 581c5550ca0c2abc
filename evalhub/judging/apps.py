from collections.abc import Iterable

from django.apps import AppConfig

from evalhub.registration import Routes, SiteApp, Stylesheet


class JudgingConfig(SiteApp, AppConfig):
    name = "evalhub.judging"

    def parts(self) -> Iterable[object]:
        from evalhub.accounts.roles import Right
        from evalhub.analysis.extensions import Addition, Tab
        from evalhub.judging import allowances, backlog, jobs, plans
        from evalhub.scores.on_request import ScoredOnRequest
        from scoring.judge.metrics.judge import Judge

        return [
            Routes("evalhub.judging.urls"),
            Stylesheet("css/judge.css"),
            Tab(
                "Judge",
                "judge",
                55,
                lambda eval_set, user, rights: Right.MANAGE in rights and plans.can_be_judged(eval_set),
            ),
            Addition("status", "judging/unjudged.html"),
            ScoredOnRequest(Judge.name, backlog.awaited, allowances.keep_up),
            *jobs.JOB_HANDLERS,
        ]
