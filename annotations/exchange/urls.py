from django.urls import path

from annotations.exchange import api

urlpatterns = [path("api/v1/sessions/<int:id>/labels/", api.SessionLabels.as_view(), name="api-session-labels")]
