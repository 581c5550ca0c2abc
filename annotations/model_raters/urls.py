from django.urls import path

from annotations.model_raters import api, views

urlpatterns = [
    path("sessions/<int:id>/model/", views.model_rating, name="session-model"),
    path("sessions/<int:id>/model/stop/", views.stop, name="session-model-stop"),
    path("sessions/<int:id>/model/leaderboard/", views.on_leaderboard, name="session-model-leaderboard"),
    path("api/v1/sessions/<int:id>/model/", api.ModelRating.as_view(), name="api-session-model"),
]
