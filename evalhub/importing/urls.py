from django.urls import path

from evalhub.importing.views import baselines, upload

urlpatterns = [
    path("upload/", upload.upload, name="upload"),
    path("tasks/<str:task>/<str:eval_set>/runs/", upload.runs, name="runs"),
    path("tasks/<str:task>/<str:eval_set>/systems/<int:system_id>/publish/", upload.publish, name="publish-system"),
    path("tasks/<str:task>/<str:eval_set>/runs/baseline/", baselines.run_baseline, name="run-baseline"),
]
