from django.urls import path

from evalhub.importing.views import additions, baselines, going_back, runs, upload

urlpatterns = [
    path("upload/", upload.upload, name="upload"),
    path("upload/<uuid:key>/", upload.review, name="review-upload"),
    path("tasks/<str:task>/<str:eval_set>/runs/", runs.runs, name="runs"),
    path("tasks/<str:task>/<str:eval_set>/add/", additions.add, name="add-to-set"),
    path("tasks/<str:task>/<str:eval_set>/runs/baseline/", baselines.run_baseline, name="run-baseline"),
    path("tasks/<str:task>/<str:eval_set>/versions/restore/", going_back.restore_version, name="restore-version"),
    path(
        "tasks/<str:task>/<str:eval_set>/replaced-gold/<int:id>/restore/", going_back.restore_gold, name="restore-gold"
    ),
    path("tasks/<str:task>/<str:eval_set>/references/remove/", going_back.remove_reference, name="remove-reference"),
    path("tasks/<str:task>/<str:eval_set>/waiting-gold/<int:id>/", going_back.decide_gold, name="decide-gold"),
]
