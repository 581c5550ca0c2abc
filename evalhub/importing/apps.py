from collections.abc import Iterable

from django.apps import AppConfig

from evalhub.registration import SiteApp


class ImportingConfig(SiteApp, AppConfig):
    name = "evalhub.importing"

    def parts(self) -> Iterable[object]:
        from evalhub.importing import baselines, uploads

        return [*uploads.JOB_HANDLERS, *baselines.JOB_HANDLERS]
