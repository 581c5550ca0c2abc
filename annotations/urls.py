from django.urls import include, path

SUBJECTS = ("taxonomies", "labels", "sessions", "rating", "adjudication", "reports", "exchange")

urlpatterns = [path("", include(f"annotations.{subject}.urls")) for subject in SUBJECTS]
