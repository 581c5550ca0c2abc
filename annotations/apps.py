from collections.abc import Iterable

from django.apps import AppConfig

from evalhub.registration import Routes, SiteApp


class AnnotationsConfig(SiteApp, AppConfig):
    name = "annotations"

    def parts(self) -> Iterable[object]:
        from annotations.exchange.exports.formats import USUAL_FORMATS
        from annotations.exchange.imports.importer import IMPORTER
        from annotations.labels import filters, history, panel
        from annotations.labels.targets import TEXT_TARGETS
        from annotations.model_raters import job as model_job
        from annotations.model_raters import panel as model_panel
        from annotations.rating.protocols.correctness import Correctness
        from annotations.rating.protocols.esa import SpansAndScore
        from annotations.rating.protocols.mqm import ErrorSpans
        from annotations.rating.protocols.pairwise import Pairwise
        from annotations.sessions import panel as session_panel
        from annotations.sessions.access import is_assigned
        from annotations.sessions.results import scores
        from evalhub.accounts.roles import Right
        from evalhub.analysis.extensions import Addition, Tab
        from evalhub.benchmarks.media import MediaGrant

        return [
            Routes("annotations.urls"),
            Tab("Labels", "labels", 60, lambda eval_set, user, rights: Right.LABEL in rights, needs_texts=True),
            Tab(
                "Sessions", "set-sessions", 65, lambda eval_set, user, rights: Right.MANAGE in rights, needs_texts=True
            ),
            Addition("above_leaderboard", "annotations/checking/checked.html"),
            Addition("leaderboard", "annotations/checking/offers.html"),
            Addition("judge", "annotations/checking/start.html"),
            panel.PANEL,
            model_panel.PANEL,
            session_panel.PANEL,
            *filters.FILTERS,
            *TEXT_TARGETS,
            ErrorSpans(),
            SpansAndScore(),
            Pairwise(),
            Correctness(),
            IMPORTER,
            *USUAL_FORMATS,
            history.LOG,
            MediaGrant(is_assigned),
            *scores.JOB_HANDLERS,
            *model_job.JOB_HANDLERS,
        ]
