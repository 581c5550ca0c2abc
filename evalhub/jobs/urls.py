from django.urls import path

from evalhub.jobs import views

urlpatterns = [
    path("jobs/", views.job_list, name="jobs"),
    path("jobs/<int:job_id>/cancel/", views.cancel_job, name="cancel-job"),
    path("jobs/<int:job_id>/", views.job_page, name="job"),
    path("jobs/<int:job_id>/retry/", views.retry_job, name="retry-job"),
    path("jobs/<int:job_id>/dismiss/", views.dismiss_job, name="dismiss-job"),
]
