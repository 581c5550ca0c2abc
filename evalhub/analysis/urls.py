from django.urls import path

from evalhub.analysis.views import (
    across,
    compare,
    examples,
    exports,
    history,
    leaderboard,
    manage,
    publishing,
    statistics,
    tags,
    tasks,
    translation,
    versions,
)

urlpatterns = [
    path("", tasks.task_list, name="tasks"),
    path("tasks/<str:task>/", tasks.task_page, name="task"),
    path("tasks/<str:task>/-/scores/", across.task_scores, name="task-scores"),
    path("tasks/<str:task>/-/export/", exports.export_task, name="export-task"),
    path("tasks/<str:task>/-/settings/", manage.task_settings, name="task-settings"),
    path("tasks/<str:task>/-/history/", history.task_history, name="task-history"),
    path("tasks/<str:task>/-/members/", manage.add_member, name="add-member"),
    path("tasks/<str:task>/-/members/<int:membership_id>/remove/", manage.remove_member, name="remove-member"),
    path("tasks/<str:task>/<str:eval_set>/settings/", manage.set_settings, name="set-settings"),
    path("tasks/<str:task>/<str:eval_set>/rescore/", manage.rescore, name="rescore"),
    path("tasks/<str:task>/<str:eval_set>/", leaderboard.leaderboard, name="leaderboard"),
    path("tasks/<str:task>/<str:eval_set>/examples/", examples.examples, name="examples"),
    path(
        "tasks/<str:task>/<str:eval_set>/examples/<int:index>/sources/<int:place>/translation/",
        translation.translate_source,
        name="translate-source",
    ),
    path("tasks/<str:task>/<str:eval_set>/systems/<int:system_id>/publish/", publishing.publish, name="publish-system"),
    path("tasks/<str:task>/<str:eval_set>/compare/", compare.compare, name="compare"),
    path("tasks/<str:task>/<str:eval_set>/stats/", statistics.stats, name="stats"),
    path("tasks/<str:task>/<str:eval_set>/ngrams/", statistics.ngrams, name="ngrams"),
    path("tasks/<str:task>/<str:eval_set>/tags/save/", tags.save_tag, name="save-tag"),
    path("tasks/<str:task>/<str:eval_set>/tags/delete/", tags.delete_tag, name="delete-tag"),
    path("tasks/<str:task>/<str:eval_set>/versions/", versions.versions, name="versions"),
]
