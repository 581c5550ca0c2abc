from django.urls import path
from django.views.generic import RedirectView
from drf_spectacular.views import SpectacularSwaggerSplitView
from rest_framework.negotiation import DefaultContentNegotiation

from evalhub.api.views import baselines, going_back, media, scores, standings, statistics, tasks, translation, versions
from evalhub.api.views.additions import Addition
from evalhub.api.views.agreement import Agreement
from evalhub.api.views.benchmarks import History, Publication
from evalhub.api.views.confusions import ConfusionsView
from evalhub.api.views.documents import Documents, OneDocument
from evalhub.api.views.exports import TaskFiles
from evalhub.api.views.metrics import Metrics
from evalhub.api.views.outside_scores import OutsideScores, ReplacedScores, ScoreRestoration
from evalhub.api.views.rescoring import Rescoring
from evalhub.api.views.schema import Schema

SET = "tasks/<str:task>/sets/<str:set>/"

docs = SpectacularSwaggerSplitView.as_view(url_name="api-schema", content_negotiation_class=DefaultContentNegotiation)

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="api-docs")),
    path("schema/", Schema.as_view(), name="api-schema"),
    path("docs/", docs, name="api-docs"),
    path("jobs/<int:id>/", tasks.JobDetail.as_view(), name="api-job"),
    path("imports/", tasks.Imports.as_view(), name="api-imports"),
    path("tasks/", tasks.Tasks.as_view(), name="api-tasks"),
    path("tasks/<str:task>/", tasks.TaskDetail.as_view(), name="api-task"),
    path("tasks/<str:task>/scores/", standings.TaskScores.as_view(), name="api-task-scores"),
    path("tasks/<str:task>/standings/", standings.Standings.as_view(), name="api-standings"),
    path("tasks/<str:task>/head-to-head/", standings.TaskHeadToHead.as_view(), name="api-task-head-to-head"),
    path("tasks/<str:task>/export/", TaskFiles.as_view(), name="api-export-task"),
    path("tasks/<str:task>/publish/", Publication.as_view(), name="api-publish"),
    path("tasks/<str:task>/history/", History.as_view(), name="api-history"),
    path("tasks/<str:task>/sets/", tasks.Sets.as_view(), name="api-sets"),
    path(SET, tasks.SetDetail.as_view(), name="api-set"),
    path(SET + "runs/", tasks.Runs.as_view(), name="api-runs"),
    path(SET + "add/", Addition.as_view(), name="api-add-to-set"),
    path(SET + "metrics/", Metrics.as_view(), name="api-metrics"),
    path(SET + "rescore/", Rescoring.as_view(), name="api-rescore"),
    path(SET + "baselines/", baselines.Baselines.as_view(), name="api-baselines"),
    path(SET + "scores/", scores.Scores.as_view(), name="api-scores"),
    path(SET + "outside-scores/", OutsideScores.as_view(), name="api-outside-scores"),
    path(SET + "replaced-scores/", ReplacedScores.as_view(), name="api-replaced-scores"),
    path(SET + "replaced-scores/<int:id>/restore/", ScoreRestoration.as_view(), name="api-restore-scores"),
    path(SET + "tags/", scores.TagScores.as_view(), name="api-tags"),
    path(SET + "examples/", scores.Examples.as_view(), name="api-examples"),
    path(SET + "examples/<int:index>/media/<int:place>/", media.Media.as_view(), name="api-media"),
    path(
        SET + "examples/<int:index>/sources/<int:place>/translation/",
        translation.SourceTranslation.as_view(),
        name="api-translation",
    ),
    path(SET + "documents/", Documents.as_view(), name="api-set-documents"),
    path(SET + "documents/read/", OneDocument.as_view(), name="api-set-document"),
    path(SET + "head-to-head/", standings.SetHeadToHead.as_view(), name="api-head-to-head"),
    path(SET + "compare/", scores.Compare.as_view(), name="api-compare"),
    path(SET + "agreement/", Agreement.as_view(), name="api-agreement"),
    path(SET + "differences/", statistics.DifferencesView.as_view(), name="api-differences"),
    path(SET + "stats/", statistics.Stats.as_view(), name="api-stats"),
    path(SET + "ngrams/", statistics.Ngrams.as_view(), name="api-ngrams"),
    path(SET + "confusions/", ConfusionsView.as_view(), name="api-confusions"),
    path(SET + "versions/", versions.Versions.as_view(), name="api-versions"),
    path(SET + "versions/restore/", going_back.VersionRestoration.as_view(), name="api-restore-version"),
    path(SET + "replaced-gold/", going_back.ReplacedGoldList.as_view(), name="api-replaced-gold"),
    path(SET + "replaced-gold/<int:id>/restore/", going_back.GoldRestoration.as_view(), name="api-restore-gold"),
    path(SET + "references/remove/", going_back.ReferenceRemoval.as_view(), name="api-remove-reference"),
    path(SET + "waiting-gold/", going_back.WaitingGoldList.as_view(), name="api-waiting-gold"),
    path(SET + "waiting-gold/<int:id>/", going_back.GoldDecision.as_view(), name="api-decide-gold"),
    path("folders/problems/", versions.FolderProblems.as_view(), name="api-folder-problems"),
]
