from django.urls import path

from evalhub.api.urls import SET
from evalhub.kinds.oie.api import relations, tuples
from evalhub.kinds.oie.api.dashboard import SetDashboardView, TaskDashboardView
from evalhub.kinds.oie.api.files import FileLabels, LeftOut
from evalhub.kinds.oie.dashboard.views import set_dashboard, task_dashboard
from evalhub.kinds.oie.files.views import add_labels, files, left_out

API = "api/v1/" + SET
PAGE = "tasks/<str:task>/<str:eval_set>/"

urlpatterns = [
    path("tasks/<str:task>/-/dashboard/", task_dashboard, name="oie-task-dashboard"),
    path(PAGE + "dashboard/", set_dashboard, name="oie-dashboard"),
    path("api/v1/tasks/<str:task>/dashboard/", TaskDashboardView.as_view(), name="api-oie-task-dashboard"),
    path(API + "dashboard/", SetDashboardView.as_view(), name="api-oie-dashboard"),
    path(API + "relations/", relations.Relations.as_view(), name="api-relations"),
    path(API + "relations/<uuid:key>/", relations.RelationDetail.as_view(), name="api-relation"),
    path(API + "relations/<uuid:key>/restore/", relations.RelationRestoring.as_view(), name="api-relation-restore"),
    path(API + "tuples/", tuples.Tuples.as_view(), name="api-tuples"),
    path(API + "tuples/classify/", tuples.Classifying.as_view(), name="api-tuples-classify"),
    path(API + "files/left-out/", LeftOut.as_view(), name="api-left-out"),
    path(API + "files/labels/", FileLabels.as_view(), name="api-file-labels"),
    path(PAGE + "files/", files, name="oie-files"),
    path(PAGE + "files/left-out/", left_out, name="oie-left-out"),
    path(PAGE + "files/labels/", add_labels, name="oie-add-labels"),
]
