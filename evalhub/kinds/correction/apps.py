from collections.abc import Iterable
from pathlib import Path

from django.apps import AppConfig

from evalhub.registration import SiteApp, Stylesheet


class CorrectionConfig(SiteApp, AppConfig):
    name = "evalhub.kinds.correction"
    verbose_name = "Text correction"
    kinds = ("wsc", "sec", "sedw", "seds")

    def parts(self) -> Iterable[object]:
        from evalhub.analysis.extensions import ExampleView
        from evalhub.demo.loading import Demo
        from scoring.correction.lines import TASKS

        return [
            Stylesheet("kinds/correction/correction.css"),
            ExampleView("kinds/correction/{kind}", word_diffs=False),
            *(Demo.of_folder(kind, label.lower(), Path(self.path, "demo", kind)) for kind, label in TASKS.items()),
        ]
