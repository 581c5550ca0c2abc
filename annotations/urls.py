from django.urls import include, path

SUBJECTS = (
    "taxonomies",
    "labels",
    "sessions",
    "rating",
    "model_raters",
    "adjudication",
    "reports",
    "checking",
    "exchange",
)

urlpatterns = [path("", include(f"annotations.{subject}.urls")) for subject in SUBJECTS]
