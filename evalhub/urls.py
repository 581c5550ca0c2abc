from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView

from evalhub.registration import Routes, registered
from evalhub.upkeep.health import healthz

admin.site.site_header = admin.site.site_title = "EvalHub admin"
# Django's own page would change a password without a word about API tokens.
admin.site.password_change = RedirectView.as_view(pattern_name="password")  # type: ignore[assignment,method-assign]

urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("admin/", admin.site.urls),
    path("accounts/", include("evalhub.accounts.urls")),
    path("api/v1/", include("evalhub.api.urls")),
    path("", include("evalhub.api.vizseq_urls")),
    path("", include("evalhub.jobs.urls")),
    path("", include("evalhub.analysis.urls")),
    path("", include("evalhub.importing.urls")),
    *(path("", include(routes.module)) for routes in registered(Routes)),
]
