from django.urls import path

from annotations.checking import api, views

PAGE = "tasks/<str:task>/<str:eval_set>/judge-check/"
REST = "api/v1/tasks/<str:task>/sets/<str:set>/judge-check/"

urlpatterns = [
    path(PAGE, views.report, name="judge-check"),
    path(PAGE + "new/", views.new_check, name="new-judge-check"),
    path(REST, api.JudgeCheck.as_view(), name="api-judge-check"),
    path(REST + "new/", api.NewCheck.as_view(), name="api-new-judge-check"),
]
