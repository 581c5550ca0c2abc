from collections.abc import Iterable

from django.apps import AppConfig

from evalhub.registration import SiteApp


class AnalysisConfig(SiteApp, AppConfig):
    name = "evalhub.analysis"

    def parts(self) -> Iterable[object]:
        from evalhub.analysis import (
            common,
            first_view,
            reason_panel,
            right_and_wrong,
            scored_examples,
            similarity,
            text_filters,
            unscored,
            versions,
        )
        from evalhub.analysis.documents import index as documents
        from evalhub.analysis.extensions import Tab
        from evalhub.analysis.word_errors import choice, panel
        from evalhub.scores.aligned_runs import aligning_metric

        return [
            Tab("Leaderboard", "leaderboard", 10, without_gold=True),
            Tab("Examples", "examples", 20, without_gold=True),
            Tab("Documents", "documents", 25, lambda eval_set, user, rights: documents.has_documents(eval_set)),
            Tab("Compare", "compare", 30),
            Tab("Head to head", "head-to-head", 31, without_gold=True),
            Tab("Versions", "versions", 32, lambda eval_set, user, rights: versions.has_versions(eval_set, user)),
            Tab("Agreement", "agreement", 33),
            Tab("Statistics", "stats", 34),
            Tab("N-grams", "ngrams", 35, needs_texts=True),
            Tab("Confusions", "confusions", 36, lambda eval_set, user, rights: bool(aligning_metric(eval_set))),
            common.FILTER,
            documents.FILTER,
            scored_examples.FILTER,
            unscored.FILTER,
            *text_filters.FILTERS,
            *right_and_wrong.FILTERS,
            choice.FILTER,
            panel.PANEL,
            reason_panel.PANEL,
            similarity.PANEL,
            first_view.JOB_HANDLER,
        ]
