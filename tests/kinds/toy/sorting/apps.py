"""The one registration with the site."""

from django.apps import AppConfig

from evalhub.registration import Routes, SiteApp, Stylesheet


class SortingConfig(SiteApp, AppConfig):
    name = "sorting"
    kinds = ("sorting",)

    def parts(self):
        from evalhub.analysis.extensions import Tab

        return [Routes("sorting.urls"), Stylesheet("kinds/sorting/sorting.css"), Tab("Largest", "largest-number", 50)]
