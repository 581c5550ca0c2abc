from django.urls import path

from evalhub.api.urls import SET
from evalhub.kinds.interactive import api, views

urlpatterns = [
    path("tasks/<str:task>/<str:eval_set>/adaptation/", views.adaptation, name="adaptation"),
    path(f"api/v1/{SET}events/", api.Events.as_view(), name="api-events"),
    path(f"api/v1/{SET}adaptation/", api.AdaptationView.as_view(), name="api-adaptation"),
]
