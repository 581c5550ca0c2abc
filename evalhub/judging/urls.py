from django.urls import path

from evalhub.judging import api, views

PAGE = "tasks/<str:task>/<str:eval_set>/judge/"
REST = "api/v1/tasks/<str:task>/sets/<str:set>/judge/"

urlpatterns = [
    path(PAGE, views.judge, name="judge"),
    path(PAGE + "stop/", views.stop, name="stop-judge"),
    path(REST, api.Judging.as_view(), name="api-judge"),
    path(REST + "estimate/", api.Estimate.as_view(), name="api-judge-estimate"),
]
