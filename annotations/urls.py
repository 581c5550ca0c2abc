from django.urls import include, path

SUBJECTS = ("taxonomies", "labels", "sessions", "rating", "adjudication", "reports")

urlpatterns = [path("", include(f"annotations.{subject}.urls")) for subject in SUBJECTS]
