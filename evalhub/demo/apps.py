from collections.abc import Iterable
from pathlib import Path

from django.apps import AppConfig

from evalhub.registration import SiteApp


class DemoConfig(SiteApp, AppConfig):
    name = "evalhub.demo"

    def parts(self) -> Iterable[object]:
        from evalhub.analysis.home import Highlight
        from evalhub.demo.harness_logs import LANGUAGE_MODEL_DEMO
        from evalhub.demo.loading import Demo
        from evalhub.demo.sessions import TRANSLATION_DEMO

        return [
            TRANSLATION_DEMO,
            LANGUAGE_MODEL_DEMO,
            Demo.of_folder(
                "captioning",
                "image captioning",
                "One model describes pictures under two prompts, against three references each.",
                Highlight("See the pictures", "shapes/examples/"),
                Path(self.path, "captioning"),
            ),
            Demo.of_folder(
                "speech",
                "speech recognition",
                "Three models transcribe clean and noisy clips, and are ranked by word error rate.",
                Highlight("Listen to the clips", "announcements/examples/"),
                Path(self.path, "speech"),
            ),
        ]
