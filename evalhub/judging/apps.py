from django.apps import AppConfig

from evalhub.registration import SiteApp


class JudgingConfig(SiteApp, AppConfig):
    name = "evalhub.judging"
