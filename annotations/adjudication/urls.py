from django.urls import path

from annotations.adjudication import views

urlpatterns = [path("sessions/<int:id>/adjudicate/", views.adjudicate, name="session-adjudicate")]
