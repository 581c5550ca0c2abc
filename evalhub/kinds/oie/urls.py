from django.urls import path

from evalhub.api.urls import SET
from evalhub.kinds.oie.api import relations, tuples
from evalhub.kinds.oie.api.dashboard import SetDashboardView, TaskDashboardView
from evalhub.kinds.oie.views import dashboard, files

API = "api/v1/" + SET
PAGE = "tasks/<str:task>/<str:eval_set>/"

urlpatterns = [
    path("tasks/<str:task>/-/dashboard/", dashboard.task_dashboard, name="oie-task-dashboard"),
    path(PAGE + "dashboard/", dashboard.set_dashboard, name="oie-dashboard"),
    path("api/v1/tasks/<str:task>/dashboard/", TaskDashboardView.as_view(), name="api-oie-task-dashboard"),
    path(API + "dashboard/", SetDashboardView.as_view(), name="api-oie-dashboard"),
    path(API + "relations/", relations.Relations.as_view(), name="api-relations"),
    path(API + "relations/<uuid:key>/", relations.RelationDetail.as_view(), name="api-relation"),
    path(API + "relations/<uuid:key>/restore/", relations.RelationRestoring.as_view(), name="api-relation-restore"),
    path(API + "tuples/", tuples.Tuples.as_view(), name="api-tuples"),
    path(API + "tuples/classify/", tuples.Classifying.as_view(), name="api-tuples-classify"),
    path(API + "files/left-out/", tuples.LeftOut.as_view(), name="api-left-out"),
    path(API + "files/labels/", tuples.FileLabels.as_view(), name="api-file-labels"),
    path(PAGE + "files/", files.files, name="oie-files"),
    path(PAGE + "files/left-out/", files.left_out, name="oie-left-out"),
    path(PAGE + "files/labels/", files.add_labels, name="oie-add-labels"),
]
