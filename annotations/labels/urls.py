from django.urls import path

from annotations.labels import api, views
from evalhub.api.urls import SET

LABELS = f"api/v1/{SET}labels/"

urlpatterns = [
    path("tasks/<str:task>/<str:eval_set>/labels/", views.summary, name="labels"),
    path(LABELS, api.Labels.as_view(), name="api-labels"),
    path(LABELS + "<uuid:key>/", api.LabelDetail.as_view(), name="api-label"),
    path(LABELS + "<uuid:key>/restore/", api.LabelRestoring.as_view(), name="api-label-restore"),
    path(LABELS + "<uuid:key>/history/", api.LabelHistory.as_view(), name="api-label-history"),
]
