from django.urls import path

from annotations.rating import api, views

urlpatterns = [
    path("sessions/<int:id>/label/", views.rating_page, name="session-rating"),
    path("api/v1/sessions/<int:id>/items/", api.SessionItems.as_view(), name="api-session-items"),
    path("api/v1/sessions/<int:id>/documents/", api.SessionDocuments.as_view(), name="api-session-documents"),
    path("api/v1/sessions/<int:id>/documents/<int:index>/", api.SessionDocument.as_view(), name="api-session-document"),
    path("api/v1/assignments/<int:id>/labels/", api.AssignmentLabels.as_view(), name="api-assignment-labels"),
    path("api/v1/assignments/<int:id>/draft/", api.AssignmentDraft.as_view(), name="api-assignment-draft"),
]
