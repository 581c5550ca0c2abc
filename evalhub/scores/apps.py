from collections.abc import Iterable

from django.apps import AppConfig

from evalhub.registration import SiteApp


class ScoresConfig(SiteApp, AppConfig):
    name = "evalhub.scores"

    def parts(self) -> Iterable[object]:
        from evalhub.scores import aligned_runs, computing, joint_computing, token_counts

        return [
            *computing.JOB_HANDLERS,
            *joint_computing.JOB_HANDLERS,
            *token_counts.JOB_HANDLERS,
            *aligned_runs.JOB_HANDLERS,
        ]
