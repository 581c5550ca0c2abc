from collections.abc import Iterable

from django.apps import AppConfig

from evalhub.registration import SiteApp, Stylesheet


class CorrectionConfig(SiteApp, AppConfig):
    name = "evalhub.kinds.correction"
    verbose_name = "Text correction"
    kinds = ("wsc", "sec", "sedw", "seds")

    def parts(self) -> Iterable[object]:
        from evalhub.analysis.extensions import ExampleView
        from evalhub.kinds.correction.demos import DEMOS

        return [
            Stylesheet("kinds/correction/correction.css"),
            ExampleView("kinds/correction/{kind}", word_diffs=False),
            *DEMOS,
        ]
