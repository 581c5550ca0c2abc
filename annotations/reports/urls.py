from django.urls import path

from annotations.reports import api, views

urlpatterns = [
    path("sessions/<int:id>/report/", views.report, name="session-report"),
    path("api/v1/sessions/<int:id>/report/", api.SessionReport.as_view(), name="api-session-report"),
]
